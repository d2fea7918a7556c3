//! `portalstorm render`: one frame, offscreen and fully loaded.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;
use storm_geometry::{Place, Position};
use storm_render::Picture;
use storm_visibility::Camera;
use ultraviolet::Vec3;

use crate::cli::{self, Common};
use crate::engine::{Director, Engine, Shot};
use crate::game::Game;
use crate::living::{FIXED_STEP, Living};
use crate::session::Session;
use crate::{output, pictures};

/// The original's vertical angle at 16:9.
pub(crate) const DEFAULT_FOV: f32 = 53.6;
/// Above the feet.
pub(crate) const EYE_HEIGHT: f32 = 1.6;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The picture to write
    #[arg(short, long, value_name = "F.png", value_parser = cli::output())]
    output: PathBuf,
    /// Its size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = cli::size)]
    size: [u32; 2],
    /// Aim at this point of the same landblock. PLACE is then the eye itself, not the feet
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = cli::point)]
    look: Option<Vec3>,
    /// The vertical angle of view
    #[arg(long, value_name = "DEG", default_value_t = DEFAULT_FOV, value_parser = cli::field_of_view)]
    fov: f32,
    /// Also write each pixel's metres along the view axis
    #[arg(long, value_name = "F.pfm", value_parser = cli::output(), conflicts_with = "msaa")]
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
        write!(formatter, "{draw_commands} draw commands, {instances} instances, {triangles} triangles")
    }
}

/// The camera that `--at`, `--look` and `--fov` describe, with the world loaded round it.
pub(crate) fn aim(engine: &mut Engine, place: &Place, look: Option<Vec3>, fov: f32, size: [u32; 2]) -> Result<Camera> {
    let mut eye: Position = engine.arrive(place)?;
    if look.is_none() || place.on_ground {
        eye.point.z += EYE_HEIGHT;
    }
    let direction = look.map_or(place.pose.rotation * Vec3::unit_y(), |target| target - eye.point);
    ensure!(direction.mag_sq().is_normal(), "--look must differ from the eye");
    let eye = engine.world.locate(eye);
    engine.load_around(eye.cell)?;
    Ok(Camera::new(eye, direction, fov.to_radians(), size))
}

/// What the window shows at the session's start once all has loaded, with its number of draw commands.
pub(crate) fn behind_player(
    session: &Session,
    engine: &mut Engine,
    fov: f32,
    size: [u32; 2],
) -> Result<(Picture, u32)> {
    let mut game = Game::new(&mut engine.world, session.is_demo, session.start, size, fov)?;
    let feet = engine.arrive(&session.start)?;
    game.living.settle(feet, engine)?;
    game.seconds = FIXED_STEP;
    // One step to be placed, one to take off if nobody can stand there, and one to be posed.
    for _ in 0..3 {
        let eye = game.advance(&mut engine.world, &engine.pool).camera.eye;
        game.living.finish_loading(eye, engine)?;
    }
    engine.photograph(&mut game)
}

pub(crate) fn run(common: &Common, options: &Options) -> Result<()> {
    let session = Session::open(common)?;
    let mut rendering = session.render_options();
    rendering.probe = options.depth.is_some();
    let mut engine = session.offscreen(&rendering)?;
    let shift = common.at.map_or(Vec3::zero(), |at| at.shift());
    let (picture, draw_commands) = match options.look {
        Some(look) => {
            let camera = aim(&mut engine, &session.start, Some(look + shift), options.fov, options.size)?;
            let mut living = Living::new(&engine.world, session.is_demo)?;
            living.settle(camera.eye, &mut engine)?;
            engine.photograph(&mut living.before(&mut Shot::from(camera), 0.0))?
        }
        None => behind_player(&session, &mut engine, options.fov, options.size)?,
    };
    pictures::save_png(&options.output, picture.size, &picture.rgba)?;
    options.depth.iter().try_for_each(|path| pictures::save_depth(path, &picture))?;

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
        file: options.output.clone(),
    };
    output::report(common.json, &report)
}
