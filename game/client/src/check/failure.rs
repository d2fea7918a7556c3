//! What is saved for a view with wrong pixels.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use storm_frame::Engine;
use storm_reference::{Judgement, Verdict};
use storm_render::Picture;
use ultraviolet::Vec3;

use super::views::View;
use crate::launch::Launch;
use crate::output::{self, cannot_write};
use crate::pictures::png;

/// Quoted for this platform's usual shell.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The command that draws the same frame. Every number is printed with all its digits.
pub(super) fn render_command(launch: &Launch, view: &View, engine: &Engine, stem: &Path) -> String {
    let folder = launch.folder();
    let files = if launch.is_demo { "--demo".to_owned() } else { format!("--dat-dir {}", quoted(folder)) };
    let (Vec3 { x, y, z }, look, [width, height]) = (view.place.pose.origin, view.look, engine.sight.lists.camera.size);
    format!(
        "portalstorm render {files} --radius {} --at \"{} [{x} {y} {z}]\" --look {},{},{} --fov {} --size {width}x{height} -o {}",
        engine.radius,
        view.place.cell,
        look.x,
        look.y,
        look.z,
        view.fov,
        quoted(&stem.with_extension("again.png")),
    )
}

/// The picture; the same dimmed, with wrong pixels in red and cracks in yellow; and `text`.
pub(super) fn save(launch: &Launch, stem: &Path, text: String, picture: &Picture, judgement: &Judgement) -> Result<()> {
    let paths = ["png", "difference.png", "txt"].map(|ending| stem.with_extension(ending));
    stem.parent().map_or(Ok(()), fs::create_dir_all).with_context(|| cannot_write(&paths[0]))?;
    paths.iter().try_for_each(|path| output::ensure_free(path, launch.common.trace.as_deref()))?;
    let marked = picture.rgba.chunks_exact(4).zip(&judgement.verdicts).flat_map(|(pixel, verdict)| match verdict {
        Verdict::Wrong => [255, 0, 0, 255],
        Verdict::Crack => [255, 255, 0, 255],
        Verdict::Right | Verdict::Unjudged => [pixel[0] / 3, pixel[1] / 3, pixel[2] / 3, 255],
    });
    let contents = [png(picture.size, &picture.rgba)?, png(picture.size, &marked.collect::<Vec<u8>>())?, text.into()];
    output::save(paths.iter().map(|path| &**path).zip(contents))
}
