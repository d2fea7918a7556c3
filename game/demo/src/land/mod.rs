//! The map: an island of hills, mountains and forests. Coordinates here count terrain vertices, 24 m apart.

pub(crate) mod ground;
pub(crate) mod region;
mod relief;
mod sky;

use std::collections::HashSet;

use storm_dat::LandBlock;
use storm_geometry::{CELL_SIDE, Landblock};
use storm_jobs::Pool;
use ultraviolet::Vec2;

use crate::map::{HOME, OTHER_TOWNS};
use crate::noise::{hash, rolling};
use crate::records::Records;
use ground::{Cover, Growth};
pub(crate) use relief::{MILL_HILL, MILL_LEVEL};
use relief::{Spot, forest_distance, middle_of};

const BLOCKS: usize = 255;
const VERTICES: usize = 8 * BLOCKS + 1;
/// Nothing grows wild this near to a town's middle.
const TOWN_RADIUS: f32 = 3.7;
const ROAD: u16 = 1;

/// The game's own: steps of 2 m up to 400 m, then ever larger ones up to 700 m.
pub(crate) fn height_table() -> [f32; 256] {
    std::array::from_fn(|index| match index {
        ..=200 => 2 * index,
        201..=240 => 400 + 4 * (index - 200),
        241..=250 => 560 + 8 * (index - 240),
        251..=254 => 640 + 10 * (index - 250),
        _ => 700,
    } as f32)
}

pub(crate) fn terrain_word(cover: Cover, growth: Growth) -> u16 {
    (cover as u16) << 2 | (growth as u16) << 11
}

/// All landblocks. `built` are those that have an info record.
pub(crate) fn landblocks(built: &HashSet<Landblock>, pool: &Pool) -> Vec<Records> {
    let columns: Vec<usize> = (0..VERTICES).collect();
    let spots = pool.map("demo relief", &columns, |&x| relief::column(x));
    let table = height_table();
    let mut vertices = pool.map("demo ground", &columns, |&x| {
        let height = |y: usize| table.partition_point(|&step| step < spots[x][y].height - 1.0).min(255) as u8;
        (0..VERTICES).map(|y| (word(&spots, x, y), height(y))).collect::<Vec<_>>()
    });
    for [x, y] in roads() {
        vertices[x][y].0 |= ROAD;
    }
    pool.map("demo landblocks", &columns[..BLOCKS], |&x| {
        let mut records = Records::default();
        for y in 0..BLOCKS {
            let landblock = Landblock { x: x as u8, y: y as u8 };
            let here: [_; 81] = std::array::from_fn(|index| vertices[8 * x + index / 9][8 * y + index % 9]);
            let (terrain, height) = (here.map(|vertex| vertex.0), here.map(|vertex| vertex.1));
            records.add(&LandBlock {
                id: landblock.terrain_id(),
                has_objects: built.contains(&landblock),
                terrain,
                height,
            });
        }
        records
    })
}

/// What covers a vertex and what grows there.
fn word(spots: &[Vec<Spot>], x: usize, y: usize) -> u16 {
    let Spot { height, shore, town } = spots[x][y];
    if shore < 0.0 {
        let cover = match shore {
            ..-1.0 if height > 0.0 => Cover::Lake,
            -4.0.. => Cover::Shallows,
            _ => Cover::Sea,
        };
        return terrain_word(cover, Growth::Nothing);
    }
    let (point, lot) = (Vec2::new(x as f32, y as f32), hash(x as i32, y as i32, 80));
    let rise =
        Vec2::new(spots[x + 1][y].height - spots[x - 1][y].height, spots[x][y + 1].height - spots[x][y - 1].height);
    let (slope, patch) = (rise.mag() / (2.0 * CELL_SIDE), rolling(point.x, point.y, 5.0, 2, 81));
    let altitude = height + 50.0 * patch;
    let wooded = || {
        town > 6.0 && (forest_distance(point) < 108.0 + 4.0 * patch || rolling(point.x, point.y, 22.0, 2, 82) > 0.08)
    };
    let (cover, growth) = match () {
        () if shore < 0.9 => (Cover::Sand, if height > 10.0 { Growth::Reeds } else { Growth::Nothing }),
        () if town < TOWN_RADIUS => (Cover::Grass, Growth::Nothing),
        () if altitude > 430.0 && slope < 0.95 => (Cover::Snow, Growth::Nothing),
        () if altitude > 340.0 || slope > 0.75 => (Cover::Crag, Growth::Rocks),
        () if altitude > 270.0 => (Cover::Moor, if lot < 0.3 { Growth::Conifers } else { Growth::Rocks }),
        () if wooded() => (Cover::ForestFloor, if altitude > 100.0 { Growth::Conifers } else { Growth::Broadleaves }),
        () if town < 16.0 && slope < 0.12 && patch > 0.25 => (Cover::Field, Growth::Nothing),
        () => (if patch < -0.15 { Cover::Meadow } else { Cover::Grass }, Growth::Pasture),
    };
    terrain_word(cover, if relief::is_clearing(point) { Growth::Nothing } else { growth })
}

/// Each town's paved square and its three streets, and winding roads on from those.
fn roads() -> Vec<[usize; 2]> {
    const SQUARE: [[f32; 2]; 6] = [[-1.0, -1.0], [0.0, -1.0], [1.0, -1.0], [-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]];
    /// The first and last vertex of the streets to the east, south and north.
    const STREETS: [[[f32; 2]; 2]; 3] =
        [[[1.0, -1.0], [4.0, -1.0]], [[0.0, -1.0], [0.0, -4.0]], [[1.0, 0.0], [1.0, 4.0]]];
    let mut paved = Vec::new();
    for town in OTHER_TOWNS.iter().map(|&(town, _)| town).chain([HOME]).map(middle_of) {
        paved.extend(SQUARE.map(|offset| town + offset.into()));
        paved.extend(STREETS.iter().flat_map(|&[from, to]| winding(town + from.into(), town + to.into(), 0.0)));
    }
    let gate = |town: Vec2, towards: Vec2| {
        let gates = STREETS.iter().map(|street| town + street[1].into());
        gates.min_by_key(|&gate| (gate - towards).mag_sq() as u32).unwrap_or(town)
    };
    for (town, link) in OTHER_TOWNS {
        let [from, to] = [town, link.map_or(HOME, |index| OTHER_TOWNS[index].0)].map(middle_of);
        paved.extend(winding(gate(from, to), gate(to, from), 0.1));
    }
    // Without this corner, the home town's square is a green with streets on three sides.
    paved.retain(|&point| point != middle_of(HOME));
    paved.into_iter().map(|point| [point.x as usize, point.y as usize]).collect()
}

/// Vertices from one point to another, each beside or diagonal to the last, straying by this share of the length.
fn winding(from: Vec2, to: Vec2, straying: f32) -> Vec<Vec2> {
    let (along, mut path) = (to - from, vec![from]);
    let steps = (4.0 * along.mag()) as u32;
    for share in (1..=steps).map(|step| step as f32 / steps as f32) {
        let stray = straying * 4.0 * share * (1.0 - share) * rolling(share * 4.0, from.x, 1.0, 2, 83);
        let point = (from + along * share + Vec2::new(-along.y, along.x) * stray).map(f32::round);
        if path.last() == Some(&point) {
            continue;
        }
        // A corner that a diagonal can cut would pave three corners of a cell.
        if path.len() > 1 && (path[path.len() - 2] - point).abs().component_max() <= 1.0 {
            path.pop();
        }
        path.push(point);
    }
    path
}
