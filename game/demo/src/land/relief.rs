//! The height of the land, and where the water is.

use storm_geometry::{CELL_SIDE, Landblock};
use ultraviolet::Vec2;

use super::VERTICES;
use crate::map::{HOME, OTHER_TOWNS, TOWN_LEVEL};
use crate::noise::{ramp, rolling};

const FOREST: Landblock = Landblock { x: 0x9E, y: 0x70 };
const FOREST_LEVEL: f32 = 60.0;
const SUMMIT: Landblock = Landblock { x: 0x7A, y: 0x8D };
const SUMMIT_LEVEL: f32 = 560.0;
/// A windmill stands in the middle of this landblock, across the lake from the home town.
pub(crate) const MILL_HILL: Landblock = Landblock { x: 0x7D, y: 0x81 };
pub(crate) const MILL_LEVEL: f32 = 80.0;

/// From the middle of the home town: east, north, radius, and height in metres.
const MOUNTAINS: [[f32; 4]; 16] = [
    [-43.0, 12.0, 24.0, 250.0],
    [-6.0, 26.0, 22.0, 110.0],
    [-30.0, 28.0, 20.0, 120.0],
    [-48.0, 104.0, 70.0, 430.0],
    [-92.0, 30.0, 56.0, 540.0],
    [12.0, 125.0, 55.0, 400.0],
    [-150.0, -20.0, 70.0, 520.0],
    [-150.0, 170.0, 100.0, 560.0],
    [-250.0, 280.0, 140.0, 680.0],
    [-120.0, 430.0, 130.0, 600.0],
    [90.0, 480.0, 120.0, 520.0],
    [-420.0, 120.0, 130.0, 560.0],
    [480.0, -380.0, 130.0, 600.0],
    [300.0, -480.0, 110.0, 500.0],
    [-330.0, -470.0, 130.0, 540.0],
    [50.0, -85.0, 34.0, 220.0],
];

#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// In metres.
    pub(super) height: f32,
    /// Roughly how many vertices it is to the water's edge; negative in the water.
    pub(super) shore: f32,
    /// How many vertices it is to the middle of a town, if that is near.
    pub(super) town: f32,
}

pub(super) fn middle_of(landblock: Landblock) -> Vec2 {
    Vec2::new(landblock.x.into(), landblock.y.into()) * 8.0 + Vec2::broadcast(4.0)
}

/// From the middle of the great forest, along the farther axis.
pub(super) fn forest_distance(point: Vec2) -> f32 {
    (point - middle_of(FOREST)).abs().component_max()
}

/// Whether a named place or the windmill is here.
pub(super) fn is_clearing(point: Vec2) -> bool {
    point == middle_of(FOREST) || (point - middle_of(MILL_HILL)).mag_sq() < 3.0
}

pub(super) fn column(x: usize) -> Vec<Spot> {
    const TOWN_REACH: f32 = 20.0;
    let x = x as f32;
    let towns = OTHER_TOWNS.iter().map(|&(town, _)| town).chain([HOME]).map(middle_of);
    let towns: Vec<_> = towns.filter(|town| (town.x - x).abs() < TOWN_REACH).collect();
    let mountains: Vec<_> =
        MOUNTAINS.into_iter().filter(|peak| (middle_of(HOME).x + peak[0] - x).abs() < peak[2]).collect();
    let spot = |y: usize| {
        let point = Vec2::new(x, y as f32);
        let (coast, town) =
            (coast(point), towns.iter().fold(TOWN_REACH, |nearest, &town| nearest.min((town - point).mag())));
        if coast < 0.0 {
            return Spot { height: 0.0, shore: coast, town };
        }
        let wild = (hills(point) + range(point, &mountains)) * ramp(1.0, 50.0, coast);
        let lake = lake(point);
        let settled = ramp(14.0, 4.3, town).max(ramp(8.0, 1.5, lake));
        Spot { height: landmarks(point, wild + (TOWN_LEVEL - wild) * settled), shore: coast.min(lake), town }
    };
    (0..VERTICES).map(spot).collect()
}

/// Negative at sea. The outer five landblocks always are, for the dungeons.
fn coast(point: Vec2) -> f32 {
    let middle = (VERTICES / 2) as f32;
    let squared = (point - Vec2::broadcast(middle)).map(|offset| offset * offset);
    let out = squared.mag().sqrt();
    match out {
        ..480.0 => 100.0,
        980.0.. => -100.0,
        _ => 790.0 - out + 260.0 * rolling(point.x, point.y, 240.0, 6, 90) - 100.0 * ramp(900.0, 980.0, out),
    }
}

fn hills(point: Vec2) -> f32 {
    62.0 + 58.0 * rolling(point.x, point.y, 30.0, 3, 91)
}

fn range(point: Vec2, mountains: &[[f32; 4]]) -> f32 {
    let bulk = |&[east, north, radius, height]: &[f32; 4]| {
        height * ramp(radius, -0.15 * radius, (point - middle_of(HOME) - Vec2::new(east, north)).mag())
    };
    let bulk = mountains.iter().map(bulk).fold(0.0, f32::max);
    if bulk == 0.0 {
        return 0.0;
    }
    let ridge = |size: f32, seed: u32| 1.0 - 1.8 * rolling(point.x, point.y, size, 1, seed).abs();
    bulk * (0.62 + 0.24 * ridge(26.0, 92) + 0.1 * ridge(11.0, 93) + 0.04 * ridge(4.5, 94))
}

/// Negative in the lake west of the home town.
fn lake(point: Vec2) -> f32 {
    let offset = point - middle_of(HOME);
    if offset.abs().component_max() > 48.0 {
        return f32::MAX;
    }
    let basin = |east: f32, north: f32, radius: f32| (offset - Vec2::new(east, north)).mag() - radius;
    basin(-7.0, 0.0, 4.7).min(basin(-13.0, -1.0, 6.5)).min(basin(-11.0, -8.0, 4.0))
}

/// Brings the land to known heights where places are named.
fn landmarks(point: Vec2, height: f32) -> f32 {
    let from = |landblock: Landblock| (point - middle_of(landblock)).mag();
    let mut height = height;
    for (landblock, level, reach) in [(FOREST, FOREST_LEVEL, 10.0), (MILL_HILL, MILL_LEVEL, 6.0)] {
        height += (level - height) * ramp(reach, 0.0, from(landblock));
    }
    let out = from(SUMMIT);
    if out > 60.0 {
        return height;
    }
    // Only the summit's own ridges may stand in the view from it.
    let fall = CELL_SIDE * out * (0.62 + 0.25 * rolling(point.x, point.y, 8.0, 2, 95));
    height.min(SUMMIT_LEVEL - 0.3 * CELL_SIDE * out.min(10.0)).max(SUMMIT_LEVEL - fall)
}
