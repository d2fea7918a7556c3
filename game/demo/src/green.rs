//! What only the home town has: the green in its square, which a newcomer sees first, and the shore of the lake.

use ultraviolet::Vec2;

use crate::build::layout::Site;
use crate::map::TOWN_LEVEL;
use crate::models::Thing::{self, *};
use crate::noise::Dice;
use crate::shape::at;

/// Each with its heading. What is solid stands clear of the routes and the townsfolk's rounds.
#[rustfmt::skip]
const GREEN: &[(Thing, [f32; 2], f32)] = &[
    (Roundel, [100.0, 84.0], 0.0), (Roundel, [88.0, 85.2], 0.0),
    (LampPost, [106.5, 82.2], 0.0), (LampPost, [116.4, 88.0], 0.0), (LampPost, [123.2, 75.4], 0.0), (LampPost, [116.2, 68.7], 0.0),
    (LampPost, [93.6, 87.4], 0.0), (LampPost, [78.0, 86.0], 0.0), (LampPost, [123.5, 118.0], 0.0),
    (LampPost, [143.0, 68.0], 0.0), (LampPost, [62.0, 87.0], 0.0),
    (Bunting, [103.0, 91.2], 72.0), (Bunting, [84.0, 92.6], 96.0),
    (FlowerBed, [106.4, 78.6], 0.0), (FlowerBed, [109.9, 86.4], 70.0), (FlowerBed, [97.0, 90.4], 140.0),
    (FlowerBed, [97.2, 78.6], 200.0), (FlowerBed, [80.0, 84.6], 0.0),
    (Daisies, [112.0, 76.2], 0.0), (Buttercups, [114.0, 79.0], 0.0), (Cornflowers, [110.8, 80.6], 0.0),
    (LongGrass, [115.8, 77.8], 0.0), (Daisies, [115.9, 78.4], 200.0), (LongGrass, [110.4, 76.4], 90.0), (LongGrass, [112.6, 76.0], 30.0),
    (Daisies, [113.8, 81.8], 90.0), (Buttercups, [107.0, 76.6], 50.0), (Cornflowers, [114.2, 84.6], 120.0),
    (Cherry, [98.6, 93.4], 0.0), (Cherry, [110.6, 100.2], 220.0), (Cherry, [112.0, 65.0], 100.0),
];
#[rustfmt::skip]
const SHORE: &[(Thing, [f32; 2], f32)] = &[
    (Pier, [26.0, 88.0], 270.0), (LampPost, [45.0, 89.9], 0.0), (LampPost, [45.0, 86.1], 0.0),
    (PierLamp, [26.6, 89.28], 180.0), (PierLamp, [8.6, 86.72], 0.0),
    (Boat, [14.0, 84.6], 275.0), (Boat, [3.0, 101.0], 20.0), (Boat, [12.0, 62.0], 200.0),
    (RowingBoat, [39.5, 94.0], 290.0), (RowingBoat, [40.5, 82.6], 245.0), (RowingBoat, [38.0, 64.0], 260.0),
    (Barrel, [45.6, 91.4], 0.0), (Crate, [44.5, 91.6], 25.0), (Stone, [36.0, 97.0], 80.0), (Stone, [34.5, 69.0], 200.0),
    (Boulder, [33.0, 113.0], 120.0), (Boulder, [35.0, 56.0], 40.0), (Stone, [38.0, 111.0], 10.0),
    (Reeds, [34.0, 108.0], 30.0), (Reeds, [35.0, 76.0], 160.0), (Reeds, [36.0, 60.0], 90.0),
];
/// From the start to the well, the fountain and the pier, and from the well to the inn.
const PATHS: [[[f32; 2]; 2]; 5] = [
    [[116.8, 74.9], [102.8, 82.8]],
    [[96.8, 84.3], [91.2, 84.9]],
    [[84.8, 85.6], [74.0, 87.6]],
    [[69.0, 88.6], [44.5, 88.0]],
    [[100.6, 87.0], [101.8, 94.0]],
];
const PATH_PIECE: f32 = 4.0;
/// The south-west and north-east corners of where grass grows long, and how many drifts there are.
const LAWNS: [([f32; 2], [f32; 2], u32); 3] =
    [([102.0, 76.0], [115.5, 92.0], 30), ([76.5, 76.0], [102.0, 92.0], 34), ([56.0, 74.0], [66.0, 95.0], 14)];

fn distance_to_path(spot: Vec2, [from, to]: [[f32; 2]; 2]) -> f32 {
    let (offset, along) = (spot - from.into(), Vec2::from(to) - from.into());
    (offset - along * (offset.dot(along) / along.mag_sq()).clamp(0.0, 1.0)).mag()
}

pub(crate) fn plant(town: &mut Site) {
    let mut put = |thing: Thing, spot: Vec2, heading| town.put(thing.id(), at(spot.x, spot.y, TOWN_LEVEL), heading);
    GREEN.iter().chain(SHORE).for_each(|&(thing, spot, heading)| put(thing, spot.into(), heading));
    for step in 0..7u8 {
        put(Pavement, Vec2::new(78.0 + 6.0 * f32::from(step), 96.5), 0.0);
    }
    for [from, to] in PATHS {
        let along = Vec2::from(to) - from.into();
        let (pieces, heading) = ((along.mag() / PATH_PIECE).round(), along.x.atan2(along.y).to_degrees());
        for piece in (0..pieces as u32).map(|piece| piece as f32) {
            let middle = along / 2.0 + along.normalized() * PATH_PIECE * (piece + 0.5 - pieces / 2.0);
            put(SteppingStones, middle + from.into(), heading);
        }
    }
    let is_paved = |spot: Vec2| {
        PATHS.iter().any(|&path| distance_to_path(spot, path) < 1.8)
            || GREEN.iter().any(|&(thing, middle, _)| thing == Roundel && (spot - middle.into()).mag() < 4.6)
    };
    let mut dice = Dice::new(23);
    for (least, most, drifts) in LAWNS {
        for _ in 0..drifts {
            let spot = Vec2::from([0, 1].map(|axis| dice.between(least[axis], most[axis])));
            let thing = [LongGrass, LongGrass, Daisies, Buttercups, Cornflowers][dice.below(5)];
            if !is_paved(spot) {
                put(thing, spot, dice.between(0.0, 360.0));
            }
        }
    }
}
