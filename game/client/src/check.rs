//! `portalstorm check`: random views against the ray reference, and the files that a wrong one leaves.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use storm_files::cannot_write;
use storm_launch::Launch;
use storm_measure::check::{self, Failure, Trial};
use ultraviolet::Vec3;

use crate::common::Common;
use crate::pictures::png;
use crate::{output, values};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// How many views to try
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    views: u32,
    /// The same seed gives the same views
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Each view's size in pixels
    #[arg(long, value_name = "WxH", default_value = "320x200", value_parser = values::size)]
    size: [u32; 2],
    /// Where to save each failure's picture, difference and `render` command
    #[arg(short, long, value_name = "DIR", default_value = "check-failures")]
    output: PathBuf,
    /// Break the picture on purpose, to see the check fail
    #[arg(long)]
    no_depth_punch: bool,
}

/// Quoted for this platform's usual shell.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The command that draws the same frame. Every number is printed with all its digits.
fn render_command(launch: &Launch, Failure { view, radius, picture, .. }: &Failure, stem: &Path) -> String {
    let folder = launch.folder();
    let files = if launch.provenance.is_demo { "--demo".to_owned() } else { format!("--dat-dir {}", quoted(folder)) };
    let (Vec3 { x, y, z }, look, [width, height]) = (view.place.pose.origin, view.look, picture.size);
    let objects = launch.object_radius.map(|radius| format!(" --object-radius {radius}")).unwrap_or_default();
    let effects = Some(launch.rendering.effects.names().join(",")).filter(|names| !names.is_empty());
    let effects = effects.map(|names| format!(" --effects {names}")).unwrap_or_default();
    let minutes = launch.day_share.map(|share| (share * 1440.0).round() as u32);
    let time = minutes.map(|it| format!(" --time {}:{:02}", it / 60, it % 60)).unwrap_or_default();
    format!(
        "portalstorm render {files} --radius {radius}{objects}{effects}{time} --at \"{} [{x} {y} {z}]\" --look {},{},{} --fov {} --size {width}x{height} -o {}",
        view.place.cell,
        look.x,
        look.y,
        look.z,
        view.fov,
        quoted(&stem.with_extension("again.png")),
    )
}

/// Gives the command that draws it again.
fn save(common: &Common, launch: &Launch, folder: &Path, failure: &Failure) -> Result<String> {
    let stem = folder.join(format!("view-{}", failure.index));
    let paths = ["png", "difference.png", "txt"].map(|ending| stem.with_extension(ending));
    fs::create_dir_all(folder).with_context(|| cannot_write(&paths[0]))?;
    paths.iter().try_for_each(|path| output::ensure_free(path, common.trace.as_deref()))?;
    let (command, Failure { picture, difference, explanation, .. }) = (render_command(launch, failure, &stem), failure);
    let text = format!("{command}\n\n{explanation}");
    let contents = [png(picture.size, &picture.rgba)?, png(picture.size, difference)?, text.into()];
    output::save(paths.iter().map(|path| &**path).zip(contents)).map(|()| command)
}

pub(crate) fn run(common: &Common, options: &Options) -> Result<()> {
    let (launch, &Options { views, seed, size, output: ref folder, no_depth_punch }) = (common.launch()?, options);
    let trial = Trial { views, seed, size, skips_depth_punch: no_depth_punch };
    let findings =
        launch.undisturbed(|| check::run(&launch, &trial, |failure| save(common, &launch, folder, &failure)))?;
    output::report(common.json, &findings)?;
    findings.ensure_passed(folder)
}
