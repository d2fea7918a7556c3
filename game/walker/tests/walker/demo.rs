//! The demo world, with its scenery.

use std::collections::HashSet;
use std::sync::Arc;

use storm_dat::Dats;
use storm_geometry::{Place, Position};
use storm_physics::{Body, TICK};
use storm_walker::{Scenery, Surroundings, walk};
use ultraviolet::Vec3;

use crate::bot::{Tally, roam};
use crate::oracle::Oracle;

const ROUTES: [&str; 5] = ["town", "inn", "cellar", "dungeon", "big-dungeon"];

fn demo() -> (Arc<Dats>, Scenery) {
    let pool = storm_jobs::Pool::new(2);
    let folder = storm_demo::cached(env!("CARGO_TARGET_TMPDIR").as_ref(), storm_demo::Scale::Normal, &pool).unwrap();
    let dats = Arc::new(Dats::open(folder).unwrap());
    let land = storm_world::Land::open(dats.clone()).unwrap();
    (dats, Arc::new(move |landblock| land.scenery(landblock)))
}

fn named(name: &str) -> Place {
    storm_demo::places().iter().find(|place| place.0 == name).unwrap().1.parse().unwrap()
}

fn roam_demo(seed: u64, ticks: u32) -> Tally {
    let ((dats, scenery), places) = (demo(), storm_demo::places().iter().map(|place| place.1.parse().unwrap()));
    roam(&dats, &scenery, &places.collect::<Vec<_>>(), seed, ticks)
}

#[test]
fn the_bot_comes_to_no_harm() {
    let tally = roam_demo(1, 50_000);
    assert!(tally.cells.len() > 80 && tally.jumps > 300, "{tally:?}");
}

#[test]
#[ignore = "a million ticks"]
fn the_bot_comes_to_no_harm_in_a_million_ticks() {
    let tally = roam_demo(2, 1_000_000);
    println!("demo: {} cells, {} jumps", tally.cells.len(), tally.jumps);
}

#[test]
fn every_route_is_walked_there_and_back() {
    let (dats, scenery) = demo();
    for name in ROUTES {
        let route = storm_demo::route(name).unwrap();
        for points in [route.clone(), route.iter().chain(route.iter().rev()).copied().collect()] {
            let targets: Vec<_> = points.iter().map(Vec3::xy).collect();
            let walked = walk(dats.clone(), scenery.clone(), named(name), &targets).unwrap();
            let miss = (walked.position - points[points.len() - 1]).mag();
            assert!(walked.arrived && walked.on_ground && miss < 0.021, "{name}: {walked:?}");
        }
    }
}

/// Spreads over the floor in steps of 0.2 m, each of which must be made in full unless the oracle sees a reason.
#[test]
fn nothing_unseen_blocks_the_inns_common_room() {
    let ((dats, scenery), inn, mut start) = (demo(), named("inn"), Body::human());
    let oracle = Oracle::new(&dats, inn.cell.landblock(), &[]);
    let mut world = Surroundings::new(dats, scenery).unwrap();
    world.load_now(inn.cell);
    world.space().place(&mut start, inn).unwrap();
    let (mut seen, mut open) = (HashSet::from([(0, 0)]), vec![((0, 0), start)]);
    while let Some(((x, y), from)) = open.pop() {
        for (east, north) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let step = Vec3::new(east as f32, north as f32, 0.0) * 0.2;
            // The oracle allows a sphere 2 mm into a wall.
            let is_clear = |share: f32| {
                oracle
                    .fault(from.pose.origin, Position { cell: inn.cell, point: from.pose.origin + step * share })
                    .is_none()
            };
            if !is_clear(1.0) || !is_clear(1.2) {
                continue;
            }
            let mut body = from;
            world.space().step(&mut body, step, TICK);
            assert!(
                (body.pose.origin - from.pose.origin - step).xy().mag() < 0.0001,
                "{step:?} from {from:?} to {body:?}"
            );
            let is_on_floor = body.cell == inn.cell && (body.pose.origin.z - inn.pose.origin.z).abs() < 0.001;
            if is_on_floor && seen.insert((x + east, y + north)) {
                open.push(((x + east, y + north), body));
            }
        }
    }
    assert!(seen.len() > 1000, "{}", seen.len());
}
