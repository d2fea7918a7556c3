//! `portalstorm check`: random views, compared pixel by pixel with the ray reference.

mod compare;
mod failure;
#[cfg(test)]
mod tests;
mod views;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;
use storm_config::Provenance;
use storm_frame::{Engine, Shot};
use storm_play::Mirror;
use storm_reference::{Judgement, Verdict};

use self::compare::Referee;
use self::views::Views;
use crate::cli::{self, Common};

use crate::launch::Launch;
use crate::{camera, output};

/// Pictures are saved for no more failures than this; the rest are only counted.
const MOST_SAVED: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How many views to try
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    views: u32,
    /// The same seed gives the same views
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Each view's size in pixels
    #[arg(long, value_name = "WxH", default_value = "320x200", value_parser = cli::size)]
    size: [u32; 2],
    /// Where to save each failure's picture, difference and `render` command
    #[arg(short, long, value_name = "DIR", default_value = "check-failures")]
    output: PathBuf,
    /// Break the picture on purpose, to see the check fail
    #[arg(long)]
    no_depth_punch: bool,
}

#[derive(Debug, Default, Serialize)]
struct Report {
    views: u32,
    pixels: u64,
    wrong_pixels: u64,
    crack_pixels: u64,
    unjudged_pixels: u64,
    wrong_views: u32,
    /// Summed over the views: the rooms that the flood admitted, and those that some pixel's ray enters.
    cells_admitted: u64,
    cells_needed: u64,
    cells_omitted: u64,
    validation_messages: u32,
    failures: Vec<String>,
}

impl Report {
    fn add(&mut self, judgement: &Judgement) {
        let count = |verdict: Verdict| judgement.count(verdict) as u64;
        self.views += 1;
        self.pixels += judgement.verdicts.len() as u64;
        self.wrong_pixels += count(Verdict::Wrong);
        self.crack_pixels += count(Verdict::Crack);
        self.unjudged_pixels += count(Verdict::Unjudged);
        self.wrong_views += u32::from(count(Verdict::Wrong) > 0);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            views,
            pixels,
            wrong_pixels,
            crack_pixels,
            unjudged_pixels,
            cells_admitted,
            cells_needed,
            cells_omitted,
            ..
        } = self;
        writeln!(
            formatter,
            "{views} views, {pixels} pixels: {wrong_pixels} wrong, {crack_pixels} cracks, {unjudged_pixels} not judged"
        )?;
        write!(
            formatter,
            "the flood admitted {cells_admitted} rooms where rays enter {cells_needed}, and omitted {cells_omitted}"
        )?;
        self.failures.iter().try_for_each(|command| write!(formatter, "\n{command}"))
    }
}

/// The counts, and what they are of.
#[derive(Serialize)]
struct Findings<'a> {
    #[serde(flatten)]
    report: &'a Report,
    at: String,
    #[serde(flatten)]
    source: &'a Provenance,
}

impl fmt::Display for Findings<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "round {} in {}\n{}", self.at, self.source, self.report)
    }
}

pub(crate) fn run(common: &Common, options: &Options) -> Result<()> {
    let launch = Launch::open(common)?;
    let (report, engine) = launch.undisturbed(|| judge(&launch, options))?;
    output::report(common.json, &Findings { report: &report, at: launch.start.to_string(), source: &launch.source })?;
    ensure!(
        report.wrong_views == 0,
        "{} views have wrong pixels; see {}",
        report.wrong_views,
        options.output.display()
    );
    ensure!(report.unjudged_pixels < report.pixels, "no pixel could be judged");
    engine.ensure_valid()
}

fn judge(launch: &Launch, options: &Options) -> Result<(Report, Engine)> {
    let mut rendering = launch.render_options();
    // The reference's margins for cut-outs are those of plain trilinear filtering.
    (rendering.probe, rendering.anisotropy, rendering.skip_depth_punch) = (true, 1, options.no_depth_punch);
    let mut engine = launch.offscreen(&rendering)?;
    let centre = launch.arrive(&mut engine, &launch.start)?;
    let mut mirror = Mirror::new(&engine.world, launch.offline(None)?)?;
    mirror.settle(centre, true, &mut engine)?;
    let referee = Referee::new(&launch.land, &engine)?;
    let (mut views, mut report) = (Views::new(&engine.world, centre, options.seed), Report::default());

    let bar = output::progress("check", options.views.into());
    for index in 0..options.views {
        let view = views.next(&engine.world);
        let camera = camera::aim(&mut engine, &view.place, Some(view.look), view.fov, options.size)?;
        let (picture, _) = engine.photograph(&mut mirror.before(&mut Shot::from(camera), 0.0))?;
        let judgement = referee.judge(&engine, &picture);
        launch.ensure_undisturbed()?;
        report.add(&judgement);
        let [admitted, needed, omitted] = referee.count_cells(&engine);
        report.cells_admitted += admitted;
        report.cells_needed += needed;
        report.cells_omitted += omitted;
        if judgement.count(Verdict::Wrong) > 0 && report.failures.len() < MOST_SAVED {
            let stem = options.output.join(format!("view-{index}"));
            let command = failure::render_command(launch, &view, &engine, &stem);
            let text = format!("{command}\n\n{}", referee.explain(&engine, &picture, &judgement));
            failure::save(launch, &stem, text, &picture, &judgement)?;
            report.failures.push(command);
        }
        bar.inc(1);
    }
    drop(bar);
    report.validation_messages = engine.renderer.validation_messages();
    Ok((report, engine))
}
