//! `portalstorm render`: one frame, offscreen and fully loaded.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;
use storm_config::Provenance;
use storm_frame::{Engine, Shot};
use storm_launch::{Launch, aim, behind_player};
use storm_play::Mirror;
use storm_render::Picture;
use storm_settings::DEFAULT_FOV;
use ultraviolet::Vec3;

use crate::common::Common;
use crate::values;
use crate::{output, pictures};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The picture to write
    #[arg(short, long, value_name = "F.png", value_parser = values::output())]
    output: PathBuf,
    /// Its size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: [u32; 2],
    /// Aim at this point of the same landblock. PLACE is then the eye itself, not the feet
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    look: Option<Vec3>,
    /// The vertical angle of view
    #[arg(long, value_name = "DEG", default_value_t = DEFAULT_FOV, value_parser = values::field_of_view)]
    fov: f32,
    /// Also write each pixel's metres along the view axis
    #[arg(long, value_name = "F.pfm", value_parser = values::output(), conflicts_with = "msaa")]
    depth: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    viewer_cell: String,
    visible_cells: Vec<String>,
    layers: usize,
    flood_steps: u32,
    draw_commands: u32,
    instances: u64,
    triangles: u64,
    validation_messages: u32,
    #[serde(flatten)]
    provenance: Provenance,
    warnings: Vec<String>,
    #[serde(skip)]
    file: PathBuf,
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { viewer_cell, layers, draw_commands, instances, triangles, .. } = self;
        write!(
            formatter,
            "{}: from {viewer_cell}, {} rooms in {layers} layers, ",
            self.file.display(),
            self.visible_cells.len()
        )?;
        write!(formatter, "{draw_commands} draw commands, {instances} instances, {triangles} triangles")?;
        write!(formatter, "\nin {}", self.provenance)
    }
}

/// The picture, with its number of draw commands, and the engine that drew it.
fn draw(common: &Common, launch: &Launch, options: &Options) -> Result<((Picture, u32), Engine)> {
    let mut rendering = launch.rendering.clone();
    rendering.probe = options.depth.is_some();
    let mut engine = launch.offscreen(&rendering)?;
    let shift = common.at.map_or(Vec3::zero(), |at| at.shift());
    let drawn = match options.look {
        Some(look) => {
            aim(&mut engine, &launch.start, Some(look + shift), options.fov, options.size).and_then(|camera| {
                let mut mirror = Mirror::new(&engine.world, launch.offline(None)?)?;
                mirror.settle(camera.eye, true, &mut engine)?;
                engine.photograph(&mut mirror.before(&mut Shot::from(camera), 0.0))
            })
        }
        None => behind_player(launch, &mut engine, options.fov, options.size),
    };
    Ok((drawn.with_context(|| format!("in {}", launch.provenance))?, engine))
}

pub(crate) fn run(common: &Common, options: &Options) -> Result<()> {
    [&options.output].into_iter().chain(&options.depth).try_for_each(|path| output::ensure_writable(path))?;
    let launch = common.launch()?;
    let ((picture, draw_commands), engine) = launch.undisturbed(|| draw(common, &launch, options))?;
    // Such a place still has a sky, and may have a view of other land.
    let warnings = Vec::from_iter(launch.ensure_land(&launch.start).err().map(|why| why.to_string()));
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let depth = options.depth.as_deref().map(|path| (path, pictures::depth(&picture)));
    output::save([(&*options.output, pictures::png(picture.size, &picture.rgba)?)].into_iter().chain(depth))?;

    let (flood, lists) = (&engine.sight.flood, &engine.sight.lists);
    let (instances, triangles) = lists.totals();
    let report = Report {
        viewer_cell: lists.camera.eye.cell.to_string(),
        visible_cells: flood.cells(&engine.world).iter().map(ToString::to_string).collect(),
        layers: lists.layer_count(),
        flood_steps: flood.steps(),
        draw_commands,
        instances,
        triangles,
        validation_messages: engine.renderer.validation_messages(),
        provenance: launch.provenance,
        warnings,
        file: options.output.clone(),
    };
    output::report(common.json, &report)
}
