//! A loaded scene with its device, which both designs draw in turn.

use std::f32::consts::TAU;

use anyhow::{Context, Result};
use storm_assets::Upload;
use storm_geometry::{BLOCK_SIDE, Position};
use storm_jobs::Pool;
use storm_render::{Delivery, Options, Renderer};
use storm_visibility::{Camera, Draw, DrawLists};
use storm_world::{Atmosphere, Live, SkyTime, World};
use ultraviolet::Vec3;

use portalstorm_benches::crowd::{Crowd, FRAME_SECONDS};
use portalstorm_benches::{demo, scene};

const SIZE: [u32; 2] = [1280, 720];
const QUICK_SIZE: [u32; 2] = [320, 180];
/// A quick run takes one of so many cameras.
const QUICK_STRIDE: usize = 10;
const VERTICAL_FOV: f32 = 0.935;
const EYE: Vec3 = Vec3::new(0.0, 0.0, 1.6);

const RUNNING_METRES_PER_SECOND: f32 = 10.0;

/// A way of getting from a camera to recorded commands.
pub(super) trait Design {
    fn pool(&self) -> &Pool;
    /// Gives the number of draw commands.
    fn record(&mut self, stage: &mut Stage, camera: &Camera) -> Result<u32>;
    /// What it last recorded.
    fn lists(&self) -> &DrawLists;
    /// Each run in that, but the sky's, with its view and its instances.
    fn contents(&self) -> Vec<(usize, Draw)>;
    /// Whether it leaves out what hills and houses hide, if it can.
    fn set_skyline(&mut self, _is_on: bool) {}
    /// Whether it draws its solids last to first, if it can. That changes only the pixels where two have the same depth.
    fn set_backwards(&mut self, _is_on: bool) {}
}

/// The places, radii and crowd of `portalstorm bench`. No camera stands still, which would flatter our side.
#[derive(Clone, Copy)]
pub(crate) enum Scene {
    Town,
    Forest,
    Crowd,
}

pub(super) struct Stage {
    pub(super) world: World,
    pub(super) live: Live,
    pub(super) renderer: Renderer,
    /// One for each frame.
    pub(super) cameras: Vec<Camera>,
    radius: u32,
    crowd: Option<Crowd>,
}

fn upload(renderer: &mut Renderer, uploads: &[Upload]) -> Result<()> {
    renderer.begin()?;
    renderer.upload(uploads)?;
    Ok(renderer.deliver(Delivery::Discard)?)
}

/// So many evenly spaced points of the straight legs between `corners`.
fn along(corners: &[Vec3], count: usize) -> impl Iterator<Item = Vec3> {
    let legs = move || corners.windows(2).map(|leg| (leg[0], leg[1] - leg[0]));
    let step = legs().map(|(_, leg)| leg.mag()).sum::<f32>() / count as f32;
    legs().flat_map(move |(start, leg)| {
        let points = (leg.mag() / step).round() as usize;
        (0..points).map(move |point| start + leg * (point as f32 / points as f32))
    })
}

impl Scene {
    /// Where the eye goes, in the landblock of `start`. It looks where it is going.
    fn path(self, start: Vec3) -> Result<Vec<Vec3>> {
        Ok(match self {
            Self::Town => along(&storm_demo::route("town").context("the town has no route")?, 1000)
                .map(|feet| feet + EYE)
                .collect(),
            Self::Forest => {
                const FRAMES: usize = 240;
                let radius = FRAMES as f32 * FRAME_SECONDS * RUNNING_METRES_PER_SECOND / TAU;
                let round = (0..=FRAMES).map(|frame| (TAU * frame as f32 / FRAMES as f32).sin_cos());
                round.map(|(sin, cos)| start + EYE + Vec3::new(sin, cos, 0.0) * radius).collect()
            }
            Self::Crowd => {
                let away = Vec3::new(0.0, -22.0, 24.0);
                along(&[start + EYE + away, start + EYE + away * 0.98], 60).collect()
            }
        })
    }
}

impl Stage {
    pub(super) fn new(scene: Scene, is_quick: bool, pool: &Pool) -> Result<Self> {
        let (name, radius) = if matches!(scene, Scene::Forest) { ("forest", 12) } else { ("town", 8) };
        let (size, stride) = if is_quick { (QUICK_SIZE, QUICK_STRIDE) } else { (SIZE, 1) };
        let (start, mut renderer) = (demo::place(name)?.position(), Renderer::offscreen(&Options::default(), pool)?);
        let (limits, mut uploaded) = (renderer.limits(), Ok(()));
        let world = scene::load(demo::land(pool)?, start.cell, radius, limits, pool, |uploads| {
            if uploaded.is_ok() {
                uploaded = upload(&mut renderer, uploads);
            }
        })?;
        uploaded?;
        let camera = |step: &[Vec3]| {
            let eye = Position::outdoors(start.cell.landblock(), step[0]).context("the path leaves the map")?;
            Ok(Camera::new(world.clear_of_portals(eye), step[1] - step[0], VERTICAL_FOV, size))
        };
        let cameras = scene.path(start.point)?.windows(2).step_by(stride).map(camera).collect::<Result<_>>()?;
        let mut stage = Self { world, live: Live::default(), renderer, cameras, radius, crowd: None };
        if matches!(scene, Scene::Crowd) {
            stage.crowd = Some(Crowd::gather(&stage.world, start)?);
            (0..Crowd::SETTLING_FRAMES).try_for_each(|_| stage.simulate(pool))?;
        }
        Ok(stage)
    }

    /// What comes before the camera in a frame, and is not timed.
    pub(super) fn simulate(&mut self, pool: &Pool) -> Result<()> {
        let Some(crowd) = &mut self.crowd else { return Ok(()) };
        let uploads = crowd.advance(&self.world, &mut self.live, self.cameras[0].eye, pool);
        if uploads.is_empty() { Ok(()) } else { upload(&mut self.renderer, &uploads) }
    }

    pub(super) fn pose(&mut self, seen: &[u32], pool: &Pool) {
        self.crowd.iter_mut().for_each(|crowd| crowd.actors.pose(&mut self.live, seen, pool));
    }

    pub(super) fn atmosphere(&self) -> Atmosphere {
        self.world.sky.atmosphere(SkyTime::NOON).closed_at(self.radius as f32 * BLOCK_SIDE)
    }
}
