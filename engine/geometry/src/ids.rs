//! The ids of landblocks, cells and objects.

use std::fmt;

use ultraviolet::Vec3;

use crate::{BLOCK_SIDE, Terrain};

/// A 192 m square of the map, counted from the south-west.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Landblock {
    /// Eastward.
    pub x: u8,
    /// Northward.
    pub y: u8,
}

impl Landblock {
    /// The landblock so many steps east and north, if that is on the 255 x 255 map.
    #[inline]
    pub fn step(self, east: i32, north: i32) -> Option<Self> {
        let (x, y) = (i32::from(self.x).checked_add(east)?, i32::from(self.y).checked_add(north)?);
        ((0..255).contains(&x) && (0..255).contains(&y)).then_some(Self { x: x as u8, y: y as u8 })
    }

    /// This one first, and then those round it that are on the map.
    #[inline]
    pub fn and_neighbours(self) -> impl Iterator<Item = Self> {
        const STEPS: [(i32, i32); 9] = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        STEPS.iter().filter_map(move |&(east, north)| self.step(east, north))
    }

    /// This landblock's corner, seen from the corner of `other`.
    #[inline]
    pub fn offset_from(self, other: Self) -> Vec3 {
        Vec3::new(f32::from(self.x) - f32::from(other.x), f32::from(self.y) - f32::from(other.y), 0.0) * BLOCK_SIDE
    }

    /// Which square ring round `other` this landblock lies in.
    pub fn rings_from(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)).into()
    }

    /// The cell with this number.
    pub fn cell(self, number: u16) -> CellId {
        CellId(u32::from(self.x) << 24 | u32::from(self.y) << 16 | u32::from(number))
    }

    /// The land cell under `point`, or the nearest one if it lies outside the landblock.
    pub fn land_cell(self, point: Vec3) -> CellId {
        let (x, y) = Terrain::cell_at(point.x, point.y);
        self.cell((1 + 8 * x + y) as u16)
    }

    /// The id of the record with the terrain.
    pub fn terrain_id(self) -> u32 {
        self.cell(0xFFFF).0
    }

    /// The id of the record with the objects and buildings.
    pub fn info_id(self) -> u32 {
        self.cell(0xFFFE).0
    }

    /// The ids that this landblock's rooms can have.
    pub fn room_ids(self) -> std::ops::RangeInclusive<u32> {
        self.cell(0x0100).0..=self.cell(0xFFFD).0
    }
}

impl fmt::Display for Landblock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "0x{:02X}{:02X}", self.x, self.y)
    }
}

impl fmt::Debug for Landblock {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// A land cell (numbers 1 to 64) or a room (from 0x100) of some landblock.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellId(pub u32);

impl CellId {
    /// The landblock that the cell belongs to.
    pub fn landblock(self) -> Landblock {
        Landblock { x: (self.0 >> 24) as u8, y: (self.0 >> 16) as u8 }
    }

    /// The cell's number within its landblock.
    pub fn number(self) -> u16 {
        self.0 as u16
    }

    /// Whether this is a room of a building, cave or dungeon.
    pub fn is_indoor(self) -> bool {
        self.number() >= 0x100
    }
}

impl fmt::Display for CellId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "0x{:08X}", self.0)
    }
}

impl fmt::Debug for CellId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Something in the world that can be seen, named by where it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ObjectId {
    /// The ground of a land cell.
    Ground(CellId),
    /// A room's own polygons.
    Room(CellId),
    /// An entry of a room's static objects.
    Furniture(CellId, u32),
    /// An entry of a landblock's buildings.
    Building(Landblock, u32),
    /// An entry of a landblock's objects.
    Fixture(Landblock, u32),
    /// A landblock's generated scenery, in the order of placing.
    Scenery(Landblock, u32),
    /// Whatever has this guid.
    Live(u32),
}
