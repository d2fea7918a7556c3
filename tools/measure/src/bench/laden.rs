//! The script of `town` with every panel open. The player stays at the market, and the camera flies the town's route.

use anyhow::{Result, ensure};
use storm_frame::{Director, Engine, Viewpoint};
use storm_geometry::Place;
use storm_host::{BOOK, CHEST, Host, MERCHANT, PEDLAR};
use storm_link::{Link, Offline};
use storm_play::{FIXED_STEP, Play};
use storm_render::Delivery;
use storm_state::{Deed, State, Wish};

use super::played::Played;
use super::script::Script;
use crate::route::Route;

/// What the player carries.
const ITEMS: usize = 300;
/// For walking up to one thing and opening it.
const ERRAND_SECONDS: f32 = 10.0;

/// Its CPU time ends with the recorded commands, as that of `town` does. Like that, it has no sound.
pub(super) struct Laden {
    played: Played,
    route: Route,
    start: Route,
}

/// Only the player and the market, since `town` has no townsfolk either.
pub(super) fn world(start: Place) -> Box<dyn Link> {
    Box::new(Offline::new(Host::default().with_traveller(start, ITEMS)))
}

/// Each thing to use, and whether its panel is open.
fn dealings(state: &State) -> [(u32, bool); 4] {
    [
        (BOOK, state.book.is_some()),
        (MERCHANT, state.vendor.is_some()),
        (PEDLAR, state.trade.is_some()),
        (CHEST, state.open_container().is_some()),
    ]
}

fn open_all(play: &mut Play, engine: &mut Engine) -> Result<()> {
    for (index, (guid, _)) in dealings(&play.mirror.state).into_iter().enumerate() {
        play.grant(Wish::Do(Deed::Use(guid)));
        for _ in 0..(ERRAND_SECONDS / FIXED_STEP) as u32 {
            let eye = play.advance(&engine.world, &mut engine.live, &engine.pool).camera.eye;
            play.mirror.finish_loading(eye, engine)?;
            if dealings(&play.mirror.state)[index].1 {
                break;
            }
        }
    }
    let state = &play.mirror.state;
    ensure!(dealings(state).iter().all(|it| it.1), "not every panel has opened");
    let gear = state.carried().map(|it| it.guid).find(|&guid| state.rival(guid).is_some());
    [Wish::Do(Deed::Appraise(gear)), Wish::Select(Some(MERCHANT))].into_iter().for_each(|wish| play.grant(wish));
    (1..=20).for_each(|line| {
        play.mirror.state.chat.note(format_args!("A line of chat of about the usual length, number {line}."))
    });
    Ok(())
}

impl Laden {
    pub(super) fn new(mut played: Played, route: Route, is_restless: bool, engine: &mut Engine) -> Result<Self> {
        open_all(&mut played.play, engine)?;
        played.fittings.open_panels(&played.play);
        played.is_restless = is_restless;
        Ok(Self { played, start: route.clone(), route })
    }
}

impl Script for Laden {
    fn rewind(&mut self) {
        self.route = self.start.clone();
    }

    fn load(&mut self, engine: &mut Engine, progress: f32) -> Result<bool> {
        let mut scout = self.route.clone();
        scout.progress = progress;
        scout.travel(&engine.world);
        self.played.play.mirror.finish_loading(scout.eye, engine)
    }

    fn record(&mut self, engine: &mut Engine, progress: f32, size: [u32; 2]) -> Result<u32> {
        (self.route.progress, self.route.size) = (progress, size);
        self.played.play.staged_shot = Some(self.route.shot(&engine.world));
        self.played.record(engine, progress, size)
    }

    fn was_steady(&self) -> bool {
        self.played.was_steady()
    }

    fn deliver(&mut self, engine: &mut Engine, delivery: Delivery<'_>) -> Result<()> {
        self.played.paint(engine, delivery)
    }
}
