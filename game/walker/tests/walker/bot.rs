//! A seeded bot runs and jumps at random, and each tick is judged by the oracle.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_dat::Dats;
use storm_geometry::{CellId, Place, Position};
use storm_physics::{Body, TICK};
use storm_walker::{Intent, Player, Scenery, Surroundings};
use ultraviolet::Vec3;

use crate::oracle::Oracle;
use crate::{MAIN_ROOM, RUN, STREET, hold, holtburg, no_scenery};

/// After so many ticks the bot starts again from the next place.
const SPELL: u32 = 500;
/// A bot that stays within half a metre for so many ticks has to show that it can get away.
const LINGER: u32 = 45;
/// No jump or fall in these worlds lasts so many ticks.
const LONGEST_FLIGHT: u32 = 400;

const HOLTBURG: [&str; 9] = [
    STREET,
    MAIN_ROOM,
    "0xA9B40172 [161 8.4 94.005]",
    "0xA9B40174 [153.9 5.1 90.006]",
    "0xA9B40178 [158.6 33.93 94.005]",
    "0xA9B40031 [158 8 110]",
    "0x01D90100 [20 0 0.005]",
    "0x01D90108 [20 -42 0.005]",
    "0x01D90112 [22 -72 -5.995]",
];

/// What a run came to. It holds the whole trace, folded, so that two runs can be compared.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub(crate) cells: BTreeSet<CellId>,
    pub(crate) jumps: u32,
    escapes: u32,
    trace: u64,
}

fn gap(from: Position, to: Position) -> f32 {
    (to.seen_from(from.cell.landblock()) - from.point).mag()
}

fn can_get_away(player: &Player, world: &Surroundings) -> bool {
    let escapes = |way: u32| {
        let mut trial = player.clone();
        trial.set_heading(way as f32 * 45.0);
        (0..60).any(|tick| {
            // Out of a pit, a jump is the way.
            hold(&mut trial, world, Intent { jump_held: way >= 8 && tick < 30, ..RUN }, 1);
            gap(player.body().position(), trial.body().position()) > 0.5
        })
    };
    (0..16).any(escapes)
}

fn whim(random: &mut Pcg32, player: &mut Player) -> Intent {
    if random.random_bool(0.6) {
        player.set_heading(random.random_range(0.0..360.0));
    }
    let mut pick = |choices: &[f32]| choices[random.random_range(0..choices.len())];
    let (forward, sideways, turn) =
        (pick(&[1.0, 1.0, 1.0, 1.0, 0.0, -1.0]), pick(&[0.0, 0.0, 1.0, -1.0]), pick(&[0.0, 0.0, 0.5, -1.0]));
    Intent { forward, sideways, turn, walk: random.random_bool(0.25), jump_held: random.random_bool(0.25) }
}

/// # Panics
/// At the first fault.
pub(crate) fn roam(dats: &Arc<Dats>, scenery: &Scenery, places: &[Place], seed: u64, ticks: u32) -> Tally {
    let mut world = Surroundings::new(dats.clone(), scenery.clone()).unwrap();
    let (mut oracles, mut tally) = (HashMap::new(), Tally::default());
    let spells = ticks / SPELL;
    for spell in 0..spells {
        // One place after another, so that landblocks are seldom loaded again.
        let place = places[spell as usize * places.len() / spells as usize];
        let (mut random, mut player) =
            (Pcg32::seed_from_u64(seed << 32 | u64::from(spell)), Player::new(Body::human(), place));
        (player.skills.run, player.skills.jump) = (random.random_range(0..=900), random.random_range(0..500));
        world.load_now(place.cell);
        player.advance(0.0, RUN, world.space()).unwrap();
        let (mut intent, mut anchor, mut flight) = (RUN, (player.body().position(), 0), 0);
        for tick in 0..SPELL {
            if random.random_ratio(1, 15) {
                intent = whim(&mut random, &mut player);
            }
            let before = *player.body();
            tally.jumps += u32::from(player.advance(TICK, intent, world.space()).unwrap().is_some());
            let (now, landblock) = (player.body().position(), player.body().cell.landblock());
            world.load_now(now.cell);
            let oracle = oracles.entry(landblock).or_insert_with(|| Oracle::new(dats, landblock, &scenery(landblock)));
            let mut fault = oracle.fault(before.position().seen_from(landblock), now);

            flight = if player.body().on_ground() { 0 } else { flight + 1 };
            if gap(anchor.0, now) > 0.5 {
                anchor = (now, tick);
            } else if tick - anchor.1 >= LINGER {
                (anchor, tally.escapes) = ((now, tick), tally.escapes + 1);
                fault = fault.or((!can_get_away(&player, &world)).then_some("unable to move"));
            }
            if let Some(fault) = fault.or((flight > LONGEST_FLIGHT).then_some("falling for ever")) {
                panic!(
                    "{fault}: seed {seed}, spell {spell}, tick {tick}, {intent:?}\nfrom {before:?}\nto {:?}",
                    player.body()
                );
            }
            tally.cells.insert(now.cell);
            tally.trace = now
                .point
                .as_array()
                .iter()
                .fold(tally.trace, |trace, metres| trace.rotate_left(7) ^ u64::from(metres.to_bits()));
        }
    }
    tally
}

fn roam_holtburg(dats: &Arc<Dats>, seed: u64, ticks: u32) -> Tally {
    roam(dats, &no_scenery(), &HOLTBURG.map(|place| place.parse().unwrap()), seed, ticks)
}

#[test]
fn the_bot_comes_to_no_harm_and_does_the_same_every_time() {
    let Some(dats) = holtburg() else { return };
    let tally = roam_holtburg(&dats, 1, 36_000);
    assert!(tally.cells.len() > 40 && tally.jumps > 200 && tally.escapes > 0, "{tally:?}");
    assert_eq!(tally, roam_holtburg(&dats, 1, 36_000));
}

#[test]
#[ignore = "a million ticks"]
fn the_bot_comes_to_no_harm_in_a_million_ticks() {
    let Some(dats) = holtburg() else { return };
    let Tally { cells, jumps, escapes, .. } = roam_holtburg(&dats, 2, 1_000_000);
    println!("{} cells, {jumps} jumps, {escapes} escapes", cells.len());
}

#[test]
fn the_oracle_knows_a_fault_when_it_sees_one() {
    let Some(dats) = holtburg() else { return };
    let oracle = Oracle::new(&dats, CellId(0xA9B4_0000).landblock(), &[]);
    let fault = |before: [f32; 3], cell: u32, now: [f32; 3]| {
        oracle.fault(before.into(), Position { cell: CellId(cell), point: Vec3::from(now) })
    };
    let room = [155.4, 12.0, 94.005];
    assert_eq!(fault(room, 0xA9B4_0171, [153.41, 12.0, 94.005]), None);
    assert_eq!(fault(room, 0xA9B4_0171, [153.40, 12.0, 94.005]), Some("inside a wall"));
    assert_eq!(fault(room, 0xA9B4_0171, [155.4, 12.0, 93.99]), Some("inside a wall"));
    assert_eq!(fault([153.5, 12.0, 94.005], 0xA9B4_0171, [152.0, 12.0, 94.005]), Some("through a wall"));
    assert_eq!(fault([156.0, 13.0, 91.0], 0xA9B4_0171, [156.0, 13.0, 91.0]), Some("under the world"));
    assert_eq!(fault([100.0, 70.0, 94.005], 0xA9B4_0023, [100.0, 70.0, 93.9]), Some("under the world"));
}
