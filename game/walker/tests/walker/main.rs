//! The player and the camera, on real rooms and in the demo world.

mod allocation;
mod bot;
mod camera;
mod demo;
mod oracle;
mod player;
mod walks;

use std::sync::Arc;

use storm_dat::Dats;
use storm_geometry::Place;
use storm_physics::{Body, TICK};
use storm_walker::{Intent, Player, Scenery, Surroundings};

const STREET: &str = "0xA9B40031 [155.4 18.5 94.005] 0 0 0 -1";
const MAIN_ROOM: &str = "0xA9B40171 [155.4 12 94.005]";
/// Level ground, facing east, with 80 m clear ahead.
const MEADOW: &str = "0xA9B40023 [100 70 94.005] 0.707107 0 0 -0.707107";
const RUN: Intent = Intent { forward: 1.0, sideways: 0.0, turn: 0.0, walk: false, jump_held: false };

fn holtburg() -> Option<Arc<Dats>> {
    Some(Arc::new(Dats::open(storm_testkit::outside_data("holtburg/dats")?).unwrap()))
}

fn no_scenery() -> Scenery {
    Arc::new(|_| Vec::new())
}

fn spawn(dats: &Arc<Dats>, place: &str) -> (Surroundings, Player) {
    let place: Place = place.parse().unwrap();
    let (mut world, mut player) =
        (Surroundings::new(dats.clone(), no_scenery()).unwrap(), Player::new(Body::human(), place));
    world.load_now(place.cell);
    player.advance(0.0, Intent::default(), world.space()).unwrap();
    (world, player)
}

fn hold(player: &mut Player, world: &Surroundings, intent: Intent, ticks: u32) {
    for _ in 0..ticks {
        player.advance(TICK, intent, world.space()).unwrap();
    }
}
