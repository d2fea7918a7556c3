//! Named places, and walks that start from them.

use storm_geometry::Place;
use ultraviolet::Vec3;

use crate::dungeon;
use crate::map::TOWN_LEVEL;
use crate::shape::at;
use crate::town::{COTTAGE_CORNER, INN_CORNER};

/// How far above a level floor the game puts a human's feet.
pub(crate) const FEET: Vec3 = at(0.0, 0.0, 0.005);

/// Each named place, with a `/loc` line that gives the feet and the facing. The first is where a player starts.
pub fn places() -> &'static [(&'static str, &'static str)] {
    &[
        ("town", "0x80800024 [115 76 44.005] 0.913545 0 0 0.406737"),
        ("inn", "0x80800100 [82.75 102.7 44.005] 0.866025 0 0 0.5"),
        ("inn-upstairs", "0x80800102 [88 105.5 47.505] 0.766044 0 0 0.642788"),
        ("cottage", "0x8080012A [63 101.6 44.005] 0.819152 0 0 0.573576"),
        ("cellar", "0x8080012C [63.5 100.5 40.505] 0.819152 0 0 0.573576"),
        ("dungeon", "0x02800100 [0 0 0.005] 0 0 0 -1"),
        ("big-dungeon", "0x02400100 [0 0 0.005] 0 0 0 -1"),
        ("cavern", "0x02C00100 [0 0 0.005] 0.382683 0 0 -0.92388"),
        ("lake", "0x80800014 [52 85 44.005] 0.819152 0 0 0.573576"),
        ("forest", "0x9E700025 [96 96 60.005] 1 0 0 0"),
        ("horizon", "0x7A8D0025 [96 96 560.005] 0.21644 0 0 -0.976296"),
    ]
}

/// One of [`places`].
pub fn place(name: &str) -> Option<Place> {
    places().iter().find(|place| place.0 == name)?.1.parse().ok()
}

/// Round the square, down to the lake and up the north street.
#[rustfmt::skip]
const TOWN: &[[f32; 3]] = &[
    [115.0, 76.0, 0.0], [104.0, 90.0, 0.0], [84.0, 89.0, 0.0], [82.0, 95.0, 0.0], [68.0, 91.0, 0.0], [54.0, 88.0, 0.0],
    [60.0, 81.0, 0.0], [72.0, 82.0, 0.0], [94.0, 81.0, 0.0], [108.0, 76.0, 0.0], [119.0, 84.0, 0.0], [120.0, 130.0, 0.0],
    [119.0, 84.0, 0.0], [115.0, 76.0, 0.0],
];
/// Upstairs into two bedrooms, down again, out through the kitchen and back in at the front door.
#[rustfmt::skip]
const INN: &[[f32; 3]] = &[
    [8.75, 3.7, 0.0], [1.2, 3.7, 0.0], [1.2, 8.75, 0.0], [2.0, 8.75, 0.0], [8.0, 8.75, 3.5], [9.0, 8.75, 3.5],
    [8.75, 6.3, 3.5], [8.75, 3.0, 3.5], [8.75, 6.3, 3.5], [16.25, 6.3, 3.5], [16.25, 3.0, 3.5], [16.25, 6.3, 3.5],
    [9.0, 6.8, 3.5], [9.0, 8.75, 3.5], [8.0, 8.75, 3.5], [2.0, 8.75, 0.0], [1.2, 8.75, 0.0], [1.2, 3.7, 0.0],
    [15.0, 3.75, 0.0], [18.0, 6.25, 0.0], [21.0, 6.25, 0.0], [21.0, -2.2, 0.0], [8.75, -2.2, 0.0], [8.75, 3.7, 0.0],
];
/// Up the stairs, into the bedroom and out of the door.
#[rustfmt::skip]
const CELLAR: &[[f32; 3]] = &[
    [8.5, 2.5, -3.5], [1.2, 3.5, -3.5], [1.2, 6.25, -3.5], [2.0, 6.25, -3.5], [8.0, 6.25, 0.0], [9.0, 6.25, 0.0],
    [9.0, 3.75, 0.0], [12.0, 3.75, 0.0], [3.75, 3.75, 0.0], [3.75, -4.0, 0.0],
];

/// A walk from the place `town`, `inn`, `cellar`, `dungeon` or `big-dungeon`, as positions of the feet in that place's
/// landblock. The straight line between two of them follows the floor and passes only through open doorways.
pub fn route(name: &str) -> Option<Vec<Vec3>> {
    let from = |[x, y]: [f32; 2], points: &[[f32; 3]]| {
        points.iter().map(|&point| at(x, y, TOWN_LEVEL) + point.into()).collect()
    };
    let floor: Vec<Vec3> = match name {
        "town" => from([0.0; 2], TOWN),
        "inn" => from(INN_CORNER, INN),
        "cellar" => from(COTTAGE_CORNER, CELLAR),
        "dungeon" => dungeon::SMALL.route(),
        "big-dungeon" => dungeon::BIG.route(),
        _ => return None,
    };
    Some(floor.into_iter().map(|point| point + FEET).collect())
}
