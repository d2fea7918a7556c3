//! A loaded landblock. It never changes, so any job may read it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_assets::{PointLight, Shape, Span};
use storm_geometry::{Bounds, CellId, Landblock, ObjectId, Placement, Terrain};

use crate::{Interior, Leads, Parts, Wall};

/// A landblock's terrain.
pub struct BlockGround {
    /// Its vertices.
    pub terrain: Terrain,
    /// Round them.
    pub bounds: Bounds,
    /// How far the coarse triangles stray from the true ones.
    pub coarse_error: f32,
    /// Its [`wet_cells`](storm_assets::wet_cells).
    pub wet_cells: u64,
    /// Its data on the device.
    pub words: Arc<Span>,
}

/// Outdoor parts of one shape that lie together among the instances, and can be drawn as one.
pub struct Group {
    /// What they look like.
    pub shape: Arc<Shape>,
    /// Which parts: the largest first, which is the order in which they lose detail.
    pub parts: Range<u32>,
    /// The least and greatest of one over their scales.
    pub inverse_scales: (f32, f32),
}

/// A part of a shell that has openings.
pub struct Building {
    /// Its index among the parts.
    pub part: u32,

    /// For each building portal: where it leads, and whether the outdoors is in front of its polygon.
    pub portals: Vec<(Leads, bool)>,
    /// For each of its detail levels.
    pub walls: Vec<Vec<Wall>>,
}

/// A static whose Setup has a default script or animation.
pub struct Lively {
    /// Which it is.
    pub id: ObjectId,
    /// Its room or land cell.
    pub cell: CellId,
    /// Its Setup, and where it stands.
    pub placement: Placement,
    /// Whether its parts are missing from the landblock's; see [`World::leave_out_animated_statics`](crate::World::leave_out_animated_statics).
    pub is_left_out: bool,
}

/// All that is static in a landblock.
pub struct Block {
    /// Which it is.
    pub landblock: Landblock,
    /// `None` where the record is missing or broken.
    pub ground: Option<BlockGround>,
    /// Round the ground and all that stands outdoors, however tall.
    pub bounds: Bounds,
    /// Round the sort centres of the outdoor parts.
    pub ranging_bounds: Bounds,
    /// The outdoor parts, which come first.
    pub groups: Vec<Group>,
    /// The number on the device of its first part's instance.
    pub first_instance: u32,
    /// Every static part, outdoors and in.
    pub parts: Parts,
    /// The ways in from outdoors.
    pub buildings: Vec<Building>,
    /// The statics that move or have effects.
    pub lively: Vec<Lively>,
    /// Its rooms.
    pub interior: Interior,
    /// The lights of the statics in its rooms, and of those outdoors.
    pub lamps: [Vec<PointLight>; 2],
    /// Rooms that no building leads to are loaded only for a viewer who is among them.
    pub(crate) has_rooms_loaded: bool,
    pub(crate) _instances: Option<Arc<Span>>,
}

impl Block {
    /// How many parts stand outdoors.
    #[inline]
    pub fn outdoor_parts(&self) -> usize {
        self.groups.last().map_or(0, |group| group.parts.end as usize)
    }

    /// The instance that all rooms share: they are meshed in landblock coordinates.
    pub fn room_instance(&self) -> u32 {
        self.first_instance + self.parts.shapes.len() as u32
    }
}

pub(crate) type Blocks = FxHashMap<Landblock, Arc<Block>>;

pub(crate) fn home_and_neighbours(home: Landblock, blocks: &Blocks) -> impl Iterator<Item = &Arc<Block>> {
    home.and_neighbours().filter_map(|landblock| blocks.get(&landblock))
}
