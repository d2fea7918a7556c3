//! What is saved for a view with wrong pixels.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use storm_frame::Engine;
use storm_reference::{Judgement, Verdict};
use storm_render::Picture;
use ultraviolet::Vec3;

use super::views::View;
use crate::output::cannot_write;
use crate::pictures::save_png;
use crate::session::Session;

/// Quoted for this platform's usual shell.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if cfg!(windows) { format!("\"{text}\"") } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The command that draws the same frame. Every number is printed with all its digits.
pub(super) fn render_command(session: &Session, view: &View, engine: &Engine, stem: &Path) -> String {
    let folder = session.folder();
    let files = if session.is_demo { "--demo".to_owned() } else { format!("--dat-dir {}", quoted(folder)) };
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

/// The picture; the same dimmed, with wrong pixels in red and cracks in yellow; and the command with `notes`.
pub(super) fn save(stem: &Path, command: &str, picture: &Picture, judgement: &Judgement, notes: &str) -> Result<()> {
    let text = stem.with_extension("txt");
    let written = stem
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&text, format!("{command}\n\n{notes}")));
    written.with_context(|| cannot_write(&text))?;
    let marked = picture.rgba.chunks_exact(4).zip(&judgement.verdicts).flat_map(|(pixel, verdict)| match verdict {
        Verdict::Wrong => [255, 0, 0, 255],
        Verdict::Crack => [255, 255, 0, 255],
        Verdict::Right | Verdict::Unjudged => [pixel[0] / 3, pixel[1] / 3, pixel[2] / 3, 255],
    });
    save_png(&stem.with_extension("difference.png"), picture.size, &marked.collect::<Vec<u8>>())?;
    save_png(&stem.with_extension("png"), picture.size, &picture.rgba)
}
