//! `forks-*`: the frame that is played, with its interface, against the same jobs in turn.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use storm_frame::{Engine, Panels};
use storm_geometry::Position;
use storm_host::Host;
use storm_jobs::{Forks, Pool};
use storm_link::Offline;
use storm_play::{FIXED_STEP, Play, Scene};
use storm_render::{Delivery, Options, Renderer};
use storm_settings::{DEFAULT_FOV, DEFAULT_RADIUS};
use storm_state::{Outlook, State};
use storm_ui::{Choices, Figures, Interface, Status, View};
use storm_world::World;

use portalstorm_benches::demo;

use crate::measure::{Bench, Comparison, timed};

const SIZE: [u32; 2] = [1280, 720];
/// Enough to include a frame that the schedule runs the other way.
const FRAMES_PER_SAMPLE: u32 = 32;
/// Stands for the wait for the device, in which the workers fall asleep.
const BETWEEN_FRAMES: Duration = Duration::from_millis(1);

/// The window's panels, with no window.
#[derive(Default)]
struct Hud {
    context: egui::Context,
    interface: Interface,
    outlook: Outlook,
    vertices: usize,
}

impl Panels<Play> for Hud {
    fn survey(&mut self, scene: &mut Scene<'_>, state: &State, _: &World) {
        scene.survey(state, None, &mut self.outlook);
    }

    fn lay_out(&mut self, state: &State) {
        let view = View { state, outlook: &self.outlook, status: &Status::default(), figures: &Figures::default() };
        let (graphics, sound, input, window, places, servers, switches) = &mut Default::default();
        let mut choices = Choices { graphics, sound, input, window, places, servers, switches };
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, SIZE.map(|side| side as f32).into());
        let input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
        let show = |ui: &mut egui::Ui| self.interface.show(ui.ctx(), view, &mut choices, &mut Vec::new());
        let mut output = self.context.run_ui(input, show);
        output.textures_delta.clear();
        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        let vertices = |it: &egui::ClippedPrimitive| match &it.primitive {
            egui::epaint::Primitive::Mesh(mesh) => mesh.vertices.len(),
            egui::epaint::Primitive::Callback(_) => 0,
        };
        self.vertices = primitives.iter().map(vertices).sum();
    }
}

/// A player who stands in the town.
struct Game {
    engine: Engine,
    play: Play,
    hud: Hud,
    feet: Position,
    forked_frames: u64,
    frames: u64,
}

impl Game {
    fn new(pool: &Arc<Pool>, forks: Forks, has_crowd: bool, radius: u32) -> Result<Self> {
        let (start, renderer) = (demo::place("town")?, Renderer::offscreen(&Options::default(), pool)?);
        let mut engine = Engine::new(pool.clone(), demo::land(pool)?, renderer, radius)?;
        engine.graph.forks = forks;
        let link = Box::new(Offline::new(Host::new(storm_demo::population()).with_player(start, true)));
        let mut play = Play::new(&mut engine.world, link, start, DEFAULT_FOV)?;
        let feet = engine.arrive(&start)?;
        if has_crowd {
            let crowd = storm_measure::crowd(150, 2000, feet, |_| feet.point.z);
            crowd.into_iter().for_each(|(guid, event)| play.mirror.actors.apply(guid, event));
        }
        play.settle(feet, &mut engine)?;
        (play.size, play.seconds) = (SIZE, FIXED_STEP);
        Ok(Self { engine, play, hud: Hud::default(), feet, forked_frames: 0, frames: 0 })
    }

    /// The mean time from input to recorded commands and laid-out panels.
    fn sample(&mut self) -> Result<Duration> {
        let Self { engine, play, hud, .. } = self;
        let mut total = Duration::ZERO;
        for _ in 0..FRAMES_PER_SAMPLE {
            play.mirror.finish_loading(self.feet, engine)?;
            play.mirror.actors.take_sounds().for_each(drop);
            engine.begin()?;
            std::thread::sleep(BETWEEN_FRAMES);
            let (time, recorded) = timed(|| engine.record_with(play, Some(hud)));
            recorded?;
            engine.renderer.deliver(Delivery::Discard)?;
            total += time;
            (self.frames, self.forked_frames) =
                (self.frames + 1, self.forked_frames + u64::from(engine.graph.has_forked()));
        }
        Ok(total / FRAMES_PER_SAMPLE)
    }

    /// What the last frame showed, less the addresses on the device.
    fn shown(&self) -> impl PartialEq {
        let lists = &self.engine.sight.lists;
        let poses = Vec::from_iter(lists.live.iter().map(|instance| instance.transform.0));
        let marks = Vec::from_iter(self.hud.outlook.marks.iter().map(|mark| (mark.guid, mark.way, mark.head)));
        (lists.totals(), poses, marks, self.hud.vertices)
    }

    fn forked_percent(&self) -> u64 {
        100 * self.forked_frames / self.frames
    }
}

pub(crate) fn compare(bench: &Bench, has_crowd: bool) -> Result<Vec<Comparison>> {
    let pool = Arc::new(Pool::new(bench.pool.workers().max(2)));
    // A quick run is there to check what forks give, so it does not leave them to the clock.
    let (forks, radius) = if bench.is_quick { (Forks::Always, 1) } else { (Forks::WhenTheyPay, DEFAULT_RADIUS) };
    let mut ours = Game::new(&pool, forks, has_crowd, radius)?;
    let mut in_turn = Game::new(&pool, Forks::Never, has_crowd, radius)?;
    let comparison = bench.compare("the jobs in turn", || ours.sample(), || in_turn.sample())?;
    ensure!(!ours.hud.outlook.marks.is_empty() && ours.hud.vertices > 0, "the panels show nobody");
    ensure!(ours.shown() == in_turn.shown(), "the frames differ");
    Ok(vec![comparison.with_count("forked_percent", ours.forked_percent(), in_turn.forked_percent())])
}
