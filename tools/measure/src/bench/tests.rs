//! A script from outside the bench. The program's tests cover the bench's own scenes.

use std::sync::Arc;

use storm_dat::Dats;
use storm_jobs::Pool;
use storm_launch::Provenance;
use storm_play::{FIXED_STEP, Play};
use storm_world::Land;

use super::*;
use crate::test_files::demo_folder;

/// A player who runs forward, and a log of what the bench asks.
struct Runner<'a> {
    play: Play,
    log: &'a mut String,
}

impl Script for Runner<'_> {
    fn rewind(&mut self) {
        self.log.push('|');
    }

    fn load(&mut self, engine: &mut Engine, progress: f32) -> Result<bool> {
        *self.log += &format!(" {progress}");
        let eye = self.play.camera().map_or(demo_town().position(), |camera| camera.eye);
        self.play.mirror.finish_loading(eye, engine)
    }

    fn record(&mut self, engine: &mut Engine, _: f32, size: [u32; 2]) -> Result<u32> {
        self.log.push('r');
        (self.play.size, self.play.seconds, self.play.controls.forward) = (size, FIXED_STEP, 1.0);
        engine.record(&mut self.play)
    }

    fn deliver(&mut self, engine: &mut Engine, delivery: Delivery<'_>) -> Result<()> {
        self.log.push(if matches!(delivery, Delivery::Offscreen) { 'D' } else { 'd' });
        Ok(engine.renderer.deliver(delivery)?)
    }
}

fn demo_town() -> storm_geometry::Place {
    storm_demo::place("town").unwrap()
}

#[test]
fn a_callers_script_is_rehearsed_warmed_up_timed_and_reported() {
    let launch = Launch {
        pool: Arc::new(Pool::new(1)),
        land: Arc::new(Land::open(Dats::open(demo_folder()).unwrap().into()).unwrap()),
        provenance: Provenance::named(None),
        start: demo_town(),
        radius: None,
        object_radius: None,
        day_share: None,
        weather: None,
        rendering: Default::default(),
        interrupt: Default::default(),
    };
    let graphics = Graphics { render_scale: 50, ..Graphics::default() };
    let (options, allocator) = (
        Options { frames: None, size: [64, 40], graphics, submits: true, without: Vec::new(), keeps_shots: true },
        CountingAllocator::new(),
    );
    let (mut bench, mut log) = (Bench::new(options, &allocator, None), String::new());
    let plan = Plan { name: "runner", frames: 4, rehearsed: 2, radius: 0 };
    let measured = bench.measure(&launch, plan, |engine| {
        let play = Play::new(&mut engine.world, launch.offline(Some(launch.start))?, launch.start, 60.0)?;
        Ok(Runner { play, log: &mut log })
    });

    measured.unwrap();
    assert_eq!(log, "| 0rd 0.25rd| 0rD| 0rD 0.25rD 0.5rD 0.75rD");
    let eyes: Vec<_> = bench.shots().map(|shot| shot.camera.eye.point).collect();
    assert!(eyes.len() == 4 && eyes[0] != eyes[3], "{eyes:?}");
    let report = serde_json::to_value(bench.report(&launch, Conditions::default())).unwrap();
    let scene = &report["scenes"][0];
    assert!(scene["name"] == "runner" && scene["frames"] == 4 && scene["instances"].as_u64() > Some(0), "{report}");
    assert_eq!(report["settings"]["picture_size"], serde_json::json!([32, 20]));
}
