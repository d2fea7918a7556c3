//! The houses of the demo world, and where they stand.

use storm_geometry::{Landblock, Pose};

use crate::art::material::*;
use crate::build::house::{EAST, Kind, NORTH, Plan, SOUTH, Style, WEST};
use crate::build::layout::{Layout, Site};
use crate::map::{HOME, TOWN_LEVEL};
use crate::models::Thing::{self, *};
use crate::shape::at;

pub(crate) const INN_CORNER: [f32; 2] = [74.0, 99.0];
pub(crate) const COTTAGE_CORNER: [f32; 2] = [55.0, 98.0];

#[rustfmt::skip]
const INN: Plan = Plan {
    kind: Kind::Inn,
    bays: [8, 4],
    storeys: 2,
    rooms: &[
        (0, [0, 0], [5, 4]), (0, [5, 0], [8, 4]),
        (1, [0, 2], [8, 4]), (1, [0, 0], [3, 2]), (1, [3, 0], [5, 2]), (1, [5, 0], [8, 2]),
    ],
    doors: &[
        (0, [3, 0], SOUTH), (0, [4, 1], EAST), (0, [7, 2], EAST),
        (1, [1, 1], NORTH), (1, [3, 1], NORTH), (1, [6, 1], NORTH),
    ],
    stairs: Some((0, 2.0)),
    furniture: &[
        (0, Table, [1.6, 1.5], 0.0), (0, Table, [5.4, 1.5], 0.0), (0, Table, [5.2, 5.7], 0.0),
        (0, Hearth, [11.97, 6.2], 270.0), (0, Counter, [9.7, 9.15], 180.0), (0, Barrel, [11.85, 9.1], 0.0),
        (0, Rug, [9.6, 6.0], 90.0), (0, Barrel, [11.85, 0.9], 0.0),
        (0, Hearth, [13.03, 6.2], 90.0), (0, Counter, [16.5, 9.15], 180.0), (0, Table, [16.5, 1.5], 0.0),
        (0, Barrel, [19.1, 9.1], 0.0), (0, Crate, [13.15, 9.1], 0.0), (0, Marker, [15.0, 6.0], 0.0),
        (1, Bookcase, [11.25, 9.38], 180.0), (1, Bench, [16.25, 9.3], 180.0), (1, Rug, [13.0, 7.0], 0.0),
        (1, Bed, [1.15, 1.5], 0.0), (1, Chest, [6.7, 0.75], 0.0), (1, Rug, [4.0, 2.4], 0.0),
        (1, Bed, [11.6, 1.5], 0.0), (1, Bed, [18.85, 1.5], 0.0), (1, Bed, [13.4, 1.5], 0.0), (1, Rug, [16.2, 2.4], 0.0),
    ],
};

#[rustfmt::skip]
const COTTAGE: Plan = Plan {
    kind: Kind::Home,
    bays: [6, 3],
    storeys: 1,
    rooms: &[(0, [0, 0], [4, 3]), (0, [4, 0], [6, 3]), (-1, [0, 0], [5, 3])],
    doors: &[(0, [1, 0], SOUTH), (0, [3, 1], EAST)],
    stairs: Some((-1, 2.0)),
    furniture: &[
        (0, Hearth, [1.5, 6.72], 180.0), (0, Table, [7.2, 1.4], 0.0), (0, Rug, [2.2, 4.0], 0.0), (0, Barrel, [0.9, 0.9], 0.0),
        (0, Bed, [13.85, 6.0], 180.0), (0, Chest, [13.9, 0.75], 0.0), (0, Bookcase, [11.05, 6.88], 180.0),
        (-1, Barrel, [0.9, 0.9], 0.0), (-1, Barrel, [1.85, 0.9], 40.0), (-1, Barrel, [2.8, 0.9], 80.0),
        (-1, Crate, [8.5, 6.6], 0.0), (-1, Chest, [11.7, 6.75], 180.0), (-1, Crate, [6.0, 0.9], 0.0),
    ],
};

#[rustfmt::skip]
const TOWNHOUSE: Plan = Plan {
    kind: Kind::Home,
    bays: [4, 3],
    storeys: 2,
    rooms: &[(0, [0, 0], [4, 3]), (1, [0, 0], [4, 3])],
    doors: &[(0, [1, 0], SOUTH)],
    stairs: Some((0, 2.0)),
    furniture: &[
        (0, Table, [8.4, 1.4], 0.0), (0, Barrel, [0.9, 0.9], 0.0), (0, Rug, [4.0, 3.2], 0.0),
        (1, Bed, [1.15, 1.5], 0.0), (1, Chest, [8.9, 0.75], 0.0), (1, Bookcase, [1.3, 6.88], 180.0),
    ],
};

/// Its door is in its west gable.
#[rustfmt::skip]
const GABLE_HOUSE: Plan = Plan {
    kind: Kind::Home,
    bays: [5, 3],
    storeys: 2,
    rooms: &[(0, [0, 0], [5, 3]), (1, [0, 0], [5, 3])],
    doors: &[(0, [0, 1], WEST)],
    stairs: Some((0, 3.5)),
    furniture: &[
        (0, Counter, [6.0, 0.85], 0.0), (0, Hearth, [11.72, 1.5], 270.0), (0, Crate, [0.9, 0.9], 0.0),
        (1, Bed, [1.15, 1.5], 0.0), (1, Table, [6.0, 1.4], 0.0), (1, Bookcase, [1.3, 6.88], 180.0),
    ],
};

#[rustfmt::skip]
const WORKSHOP: Plan = Plan {
    kind: Kind::Home,
    bays: [4, 3],
    storeys: 1,
    rooms: &[(0, [0, 0], [4, 3])],
    doors: &[(0, [2, 0], SOUTH)],
    stairs: None,
    furniture: &[
        (0, Hearth, [6.25, 6.72], 180.0), (0, Counter, [2.05, 6.65], 180.0), (0, Barrel, [9.1, 0.9], 0.0),
        (0, Crate, [0.9, 0.9], 0.0),
    ],
};

#[rustfmt::skip]
const CHAPEL: Plan = Plan {
    kind: Kind::Chapel,
    bays: [6, 3],
    storeys: 2,
    rooms: &[(0, [0, 0], [6, 3])],
    doors: &[(0, [0, 1], WEST)],
    stairs: None,
    furniture: &[
        (0, Bench, [4.0, 1.4], 90.0), (0, Bench, [6.5, 1.4], 90.0), (0, Bench, [9.0, 1.4], 90.0),
        (0, Bench, [4.0, 6.1], 90.0), (0, Bench, [6.5, 6.1], 90.0), (0, Bench, [9.0, 6.1], 90.0),
        (0, Counter, [14.15, 3.75], 270.0), (0, Brazier, [14.1, 0.9], 0.0), (0, Brazier, [14.1, 6.6], 0.0),
    ],
};

const fn style(walls: [Material; 3], roof: Material, shutters: Material, glazed: bool) -> Style {
    Style { walls, roof, shutters, glazed }
}

/// The plan, its style, and the place and heading of its corner. No two share a land cell, as in the game.
#[rustfmt::skip]
pub(crate) const HOUSES: [(&Plan, Style, [f32; 2], f32); 12] = [
    (&INN, style([STONE, TIMBER_WHITE, TIMBER_WHITE], RED_TILES, GREEN_BOARDS, true), INN_CORNER, 0.0),
    (&COTTAGE, style([TIMBER_WHITE, TIMBER_WHITE, BOARDS], THATCH, BLUE_BOARDS, false), COTTAGE_CORNER, 0.0),
    (&GABLE_HOUSE, style([SANDSTONE, TIMBER_RED, TIMBER_RED], SLATES, GREEN_BOARDS, false), [106.0, 98.0], 270.0),
    (&CHAPEL, style([SANDSTONE; 3], SLATES, BOARDS, true), [134.0, 98.0], 270.0),
    (&TOWNHOUSE, style([STONE, TIMBER_OCHRE, BOARDS], RED_TILES, BLUE_BOARDS, false), [124.0, 92.0], 90.0),
    (&TOWNHOUSE, style([TIMBER_WHITE; 3], SHINGLES, GREEN_BOARDS, true), [88.0, 69.0], 180.0),
    (&GABLE_HOUSE, style([STONE, TIMBER_OCHRE, TIMBER_OCHRE], RED_TILES, GREEN_BOARDS, false), [104.0, 69.0], 90.0),
    (&WORKSHOP, style([STONE, STONE, BOARDS], SHINGLES, BOARDS, false), [136.0, 66.0], 180.0),
    (&TOWNHOUSE, style([STONE; 3], SLATES, BLUE_BOARDS, false), [147.0, 78.0], 0.0),
    (&TOWNHOUSE, style([SANDSTONE, TIMBER_RED, BOARDS], THATCH, BLUE_BOARDS, false), [114.0, 123.0], 270.0),
    (&WORKSHOP, style([BOARDS; 3], THATCH, GREEN_BOARDS, false), [68.0, 56.0], 255.0),
    (&COTTAGE, style([TIMBER_OCHRE, TIMBER_OCHRE, BOARDS], THATCH, GREEN_BOARDS, false), [127.0, 141.0], 97.0),
];

/// What stands in the open in every town, with its heading.
#[rustfmt::skip]
const STREET: &[(Thing, [f32; 2], f32)] = &[
    (Well, [100.0, 84.0], 20.0),
    (RedStall, [109.0, 94.0], 190.0), (BlueStall, [88.0, 77.0], 20.0), (RedStall, [80.0, 78.0], 10.0),
    (Cart, [93.0, 93.5], 115.0), (Cart, [141.0, 79.5], 80.0),
    (Barrel, [87.6, 98.3], 0.0), (Barrel, [88.55, 98.3], 30.0), (Crate, [89.5, 98.3], 0.0),
    (Barrel, [111.3, 93.9], 0.0), (Crate, [85.6, 77.4], 20.0), (Barrel, [123.3, 83.0], 0.0),
    (Bench, [78.0, 98.3], 180.0), (Bench, [66.0, 84.0], 270.0), (Bench, [64.5, 97.2], 180.0),
    (LampPost, [72.0, 95.0], 0.0), (LampPost, [96.2, 96.0], 0.0), (LampPost, [114.5, 98.0], 0.0),
    (LampPost, [72.0, 73.0], 0.0), (LampPost, [102.0, 72.0], 0.0), (LampPost, [122.0, 79.0], 0.0),
    (Oak, [111.0, 111.0], 0.0), (Maple, [60.0, 72.0], 70.0), (Birch, [72.0, 114.0], 0.0), (Birch, [50.0, 112.0], 130.0),
    (Oak, [88.0, 126.0], 200.0), (Fir, [70.0, 130.0], 0.0), (Fir, [100.0, 136.0], 50.0), (Maple, [140.0, 90.0], 0.0),
    (Oak, [76.0, 52.0], 100.0), (Birch, [118.0, 58.0], 40.0), (Oak, [150.0, 112.0], 300.0), (Birch, [150.0, 60.0], 0.0),
    (Bush, [53.0, 97.0], 0.0), (Bush, [72.0, 102.5], 60.0), (Bush, [96.2, 103.0], 120.0), (Bush, [108.0, 102.5], 0.0),
    (Poppies, [62.0, 92.0], 0.0), (Poppies, [57.0, 88.0], 70.0), (Poppies, [63.0, 78.0], 140.0), (Poppies, [110.0, 104.0], 0.0),
    (Haystack, [158.0, 98.0], 0.0), (Haystack, [163.0, 104.0], 50.0), (Marker, [104.0, 80.0], 0.0),
];
/// The middle of each run's first length, its step and its number of lengths.
const FENCES: [([f32; 2], [f32; 2], u32); 3] =
    [([150.0, 92.0], [4.0, 0.0], 5), ([168.2, 94.2], [0.0, 4.0], 5), ([51.0, 80.0], [0.0, -4.0], 4)];
#[rustfmt::skip]
const LAKESIDE: &[(Thing, [f32; 2], f32)] = &[
    (Pier, [44.0, 88.0], 270.0), (Boat, [27.0, 93.0], 250.0), (Boat, [6.0, 124.0], 320.0),
    (Reeds, [37.0, 100.0], 0.0), (Reeds, [36.0, 104.0], 50.0), (Reeds, [38.0, 78.0], 100.0), (Reeds, [36.0, 73.0], 0.0),
    (Boulder, [41.0, 108.0], 0.0), (Stone, [43.0, 81.0], 0.0),
];

/// `houses` has the layout of each of [`HOUSES`]. Away from home, each town leaves out a different third of them.
pub(crate) fn town(landblock: Landblock, houses: &[Layout]) -> Site {
    let mut site = Site::new(landblock);
    let level = |[x, y]: [f32; 2]| at(x, y, TOWN_LEVEL);
    let mut lanterns = Vec::new();
    for (index, (layout, &(plan, _, corner, heading))) in houses.iter().zip(&HOUSES).enumerate() {
        if landblock == HOME || index == 0 || !(index + usize::from(landblock.y)).is_multiple_of(3) {
            site.place(layout, level(corner), heading);
            lanterns
                .extend(plan.lanterns().map(|lantern| Pose::from_heading(level(corner), heading).compose(&lantern)));
        }
    }
    for &(thing, spot, heading) in STREET.iter().chain(if landblock == HOME { LAKESIDE } else { &[] }) {
        site.put(thing.id(), level(spot), heading);
    }
    for ([x, y], [east, north], lengths) in FENCES {
        for step in (0..lengths).map(|step| step as f32) {
            site.put(Fence.id(), level([x + east * step, y + north * step]), if east == 0.0 { 90.0 } else { 0.0 });
        }
    }
    lanterns.iter().for_each(|lantern| site.put(DoorLantern.id(), lantern.origin, lantern.heading()));
    site
}
