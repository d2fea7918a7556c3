//! Random views, compared pixel by pixel with the ray reference.

mod compare;
#[cfg(test)]
mod tests;
mod views;

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;
use storm_frame::Shot;
use storm_launch::{Launch, Provenance, aim};
use storm_play::Mirror;
use storm_reference::{Judgement, Verdict};
use storm_render::Picture;

use self::compare::Referee;
pub use self::views::View;
use self::views::Views;
use crate::progress;

/// Pictures are saved for no more failures than this; the rest are only counted.
const MOST_SAVED: usize = 20;

/// Which views are tried.
pub struct Trial {
    /// How many.
    pub views: u32,
    /// The same seed gives the same views.
    pub seed: u64,
    /// Of each, in pixels.
    pub size: [u32; 2],
    /// Breaks the picture on purpose.
    pub skips_depth_punch: bool,
}

/// A view with wrong pixels.
pub struct Failure {
    /// Which of the trial's it is.
    pub index: u32,
    /// Where it is from.
    pub view: View,
    /// How many landblocks were loaded on each side.
    pub radius: u32,
    /// What was drawn.
    pub picture: Picture,
    /// The same dimmed, with wrong pixels in red and cracks in yellow.
    pub difference: Vec<u8>,
    /// What the first wrong pixels show, and should.
    pub explanation: String,
}

#[derive(Debug, Default, Serialize)]
struct Report {
    views: u32,
    pixels: u64,
    wrong_pixels: u64,
    crack_pixels: u64,
    unjudged_pixels: u64,
    /// Those whose shadow was judged, those of them that lie in one, and those that are wrong, which are also wrong pixels.
    shadow_pixels: u64,
    shaded_pixels: u64,
    wrong_shadow_pixels: u64,
    wrong_views: u32,
    /// Summed over the views: the rooms that the flood admitted, and those that some pixel's ray enters.
    cells_admitted: u64,
    cells_needed: u64,
    cells_omitted: u64,
    validation_messages: u32,
    failures: Vec<String>,
}

impl Report {
    /// Also marks the wrong ones in `judgement`.
    fn add_shadows(&mut self, shadows: &Judgement, picture: &Picture, judgement: &mut Judgement) {
        let pixels = shadows.verdicts.iter().zip(&picture.probes).zip(&mut judgement.verdicts);
        for ((&shadow, probe), verdict) in pixels.filter(|it| *it.0.0 != Verdict::Unjudged) {
            self.shadow_pixels += 1;
            self.shaded_pixels += u64::from(probe.darkness > 0);
            if shadow == Verdict::Wrong {
                (*verdict, self.wrong_shadow_pixels) = (shadow, self.wrong_shadow_pixels + 1);
            }
        }
    }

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
        if self.shadow_pixels > 0 {
            let Self { shadow_pixels, shaded_pixels, wrong_shadow_pixels, .. } = self;
            writeln!(
                formatter,
                "shadows were judged at {shadow_pixels} pixels, {shaded_pixels} in shade: {wrong_shadow_pixels} wrong"
            )?;
        }
        write!(
            formatter,
            "the flood admitted {cells_admitted} rooms where rays enter {cells_needed}, and omitted {cells_omitted}"
        )?;
        self.failures.iter().try_for_each(|command| write!(formatter, "\n{command}"))
    }
}

/// The counts, and what they are of.
#[derive(Serialize)]
pub struct Findings {
    #[serde(flatten)]
    report: Report,
    at: String,
    #[serde(flatten)]
    provenance: Provenance,
}

impl Findings {
    /// The check's verdict. Its error points to the folder that the failures were `saved_in`.
    pub fn ensure_passed(&self, saved_in: &Path) -> Result<()> {
        let Report { wrong_views, unjudged_pixels, pixels, validation_messages, .. } = self.report;
        ensure!(wrong_views == 0, "{wrong_views} views have wrong pixels; see {}", saved_in.display());
        ensure!(unjudged_pixels < pixels, "no pixel could be judged");
        ensure!(validation_messages == 0, "the validation layer gave {validation_messages} messages");
        Ok(())
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "round {} in {}\n{}", self.at, self.provenance, self.report)
    }
}

fn difference(picture: &Picture, judgement: &Judgement) -> Vec<u8> {
    let marked = picture.rgba.chunks_exact(4).zip(&judgement.verdicts).flat_map(|(pixel, verdict)| match verdict {
        Verdict::Wrong => [255, 0, 0, 255],
        Verdict::Crack => [255, 255, 0, 255],
        Verdict::Right | Verdict::Unjudged => [pixel[0] / 3, pixel[1] / 3, pixel[2] / 3, 255],
    });
    marked.collect()
}

/// Judges views round the launch's start. `save` is given the first failures, and answers with the findings' line for each.
pub fn run(launch: &Launch, trial: &Trial, mut save: impl FnMut(Failure) -> Result<String>) -> Result<Findings> {
    let mut rendering = launch.rendering.clone();
    // The reference's margins for cut-outs are those of plain trilinear filtering.
    (rendering.probe, rendering.anisotropy, rendering.skip_depth_punch) = (true, 1, trial.skips_depth_punch);
    let mut engine = launch.offscreen(&rendering)?;
    let centre = launch.arrive(&mut engine, &launch.start)?;
    let mut mirror = Mirror::new(&engine.world, launch.offline(None)?)?;
    mirror.settle(centre, true, &mut engine)?;
    let referee = Referee::new(&launch.land, &engine)?;
    let (mut views, mut report) = (Views::new(&engine.world, centre, trial.seed), Report::default());

    let bar = progress::bar("check", trial.views.into());
    for index in 0..trial.views {
        let view = views.next(&engine.world);
        let camera = aim(&mut engine, &view.place, Some(view.look), view.fov, trial.size)?;
        let (picture, _) = engine.photograph(&mut mirror.before(&mut Shot::from(camera), 0.0))?;
        let mut judgement = referee.judge(&engine, &picture);
        if let Some(shadows) = referee.judge_shadows(&engine, &picture) {
            report.add_shadows(&shadows, &picture, &mut judgement);
        }
        launch.ensure_undisturbed()?;
        report.add(&judgement);
        let [admitted, needed, omitted] = referee.count_cells(&engine);
        report.cells_admitted += admitted;
        report.cells_needed += needed;
        report.cells_omitted += omitted;
        if judgement.count(Verdict::Wrong) > 0 && report.failures.len() < MOST_SAVED {
            let (difference, explanation) =
                (difference(&picture, &judgement), referee.explain(&engine, &picture, &judgement));
            report.failures.push(save(Failure {
                index,
                view,
                radius: engine.radius,
                picture,
                difference,
                explanation,
            })?);
        }
        bar.inc(1);
    }
    report.validation_messages = engine.renderer.validation_messages();
    Ok(Findings { report, at: launch.start.to_string(), provenance: launch.provenance.clone() })
}
