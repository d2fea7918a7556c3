//! Where the towns are, for the land that is levelled there and for what stands on it.

use storm_geometry::Landblock;

pub(crate) const HOME: Landblock = Landblock { x: 0x80, y: 0x80 };
/// Each has a road to the home town, or to the town at the given index of this list.
pub(crate) const OTHER_TOWNS: [(Landblock, Option<usize>); 6] = [
    (Landblock { x: 0x87, y: 0x7B }, None),
    (Landblock { x: 0x7E, y: 0x6A }, None),
    (Landblock { x: 0x90, y: 0x92 }, None),
    (Landblock { x: 0x58, y: 0x62 }, Some(1)),
    (Landblock { x: 0x86, y: 0x44 }, Some(1)),
    (Landblock { x: 0xB2, y: 0x9A }, Some(2)),
];
/// Of every town's streets and floors.
pub(crate) const TOWN_LEVEL: f32 = 44.0;
