//! How much one landblock may hold. Records multiply each other, so a few small ones could ask for any memory.

use storm_dat::CellStruct;

use crate::Landblock;

/// Parts of all objects. The game's landblock with the most rooms has 5,999.
const MOST_PARTS: usize = 1 << 17;
/// Vertices, polygon corners and planes of all rooms. The game's most rooms are 4,213, typically of 10 vertices.
const MOST_ROOM_ITEMS: usize = 1 << 22;

/// What a landblock that is being read may still take. Whoever is refused stops there.
#[derive(Debug)]
pub struct Allowance {
    landblock: Landblock,
    parts: usize,
    room_items: usize,
}

/// A landblock is past its [`Allowance`].
#[derive(Debug, thiserror::Error)]
#[error("landblock {0} is over the limit of {1} {2}; the rest are left out")]
pub struct Overfull(Landblock, usize, &'static str);

impl Allowance {
    /// With nothing taken.
    pub fn new(landblock: Landblock) -> Self {
        Self { landblock, parts: 0, room_items: 0 }
    }

    /// Counts an object of so many parts.
    pub fn add_object(&mut self, parts: usize) -> Result<(), Overfull> {
        self.parts += parts.max(1);
        if self.parts > MOST_PARTS { Err(Overfull(self.landblock, MOST_PARTS, "parts of objects")) } else { Ok(()) }
    }

    /// Counts a room of this shape.
    pub fn add_room(&mut self, shape: &CellStruct) -> Result<(), Overfull> {
        let corners: usize = shape.polygons.iter().map(|(_, polygon)| 1 + polygon.vertex_ids.len()).sum();
        self.room_items += corners + shape.vertex_array.vertices.len() + shape.cell_bsp.nodes.len();
        if self.room_items > MOST_ROOM_ITEMS {
            return Err(Overfull(self.landblock, MOST_ROOM_ITEMS, "corners and planes of rooms"));
        }
        Ok(())
    }
}
