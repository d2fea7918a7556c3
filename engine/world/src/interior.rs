//! A landblock's rooms and the graph of portals between them.

use storm_assets::{LampSet, Lighting, Mesh};
use storm_geometry::{Bounds, BoxTree, Portal, Room, Terrain};

use crate::Zone;

/// What is behind a portal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leads {
    /// The outdoors.
    Outdoors,
    /// The room with this index in the same landblock.
    Room(u32),
    /// A cell that the files do not have.
    Nowhere,
}

/// One way through a portal.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Where to.
    pub leads: Leads,
    /// Whether the portal's polygon is also drawn.
    pub is_glazed: bool,
    /// Whether it is an exit that lies wholly above the terrain, so that what looks out of it is too.
    pub is_above_ground: bool,
}

/// A loaded room.
pub struct Cell {
    /// Its shape.
    pub room: Room,
    /// One for each of the room's portals.
    pub links: Vec<Link>,
    /// No other room of this zone overlaps it.
    pub zone: Zone,
    /// The rooms whose volumes overlap its own.
    pub overlaps: Vec<u32>,
    /// `None` if the device had no room for it.
    pub mesh: Option<Mesh>,
    /// The static parts that touch it, in rising order.
    pub parts: Vec<u32>,
}

impl Cell {
    /// Each portal with its link.
    pub fn ways(&self) -> impl Iterator<Item = (&Portal, &Link)> {
        self.room.portals.iter().zip(&self.links)
    }

    /// The portals to the outdoors.
    pub fn exits(&self) -> impl Iterator<Item = &Portal> {
        self.room.portals.iter().filter(|portal| portal.to.is_none())
    }
}

/// The rooms of one landblock, by rising id.
#[derive(Default)]
pub struct Interior {
    /// The rooms.
    pub cells: Vec<Cell>,
    /// Whether any of them opens to the outdoors.
    pub has_exits: bool,
    pub(crate) tree: BoxTree,
    pub(crate) lamps: Option<LampSet>,
}

impl Interior {
    /// Links `rooms`, which are in order of id.
    pub fn new(rooms: Vec<Room>) -> Self {
        let numbers: Vec<u16> = rooms.iter().map(|room| room.id.number()).collect();
        let link = |portal: &Portal| {
            let inside =
                |number: u16| numbers.binary_search(&number).map_or(Leads::Nowhere, |index| Leads::Room(index as u32));
            Link { leads: portal.to.map_or(Leads::Outdoors, inside), is_glazed: false, is_above_ground: false }
        };
        let cell = |room: Room| Cell {
            links: room.portals.iter().map(link).collect(),
            room,
            zone: Zone::OUTDOORS,
            overlaps: Vec::new(),
            mesh: None,
            parts: Vec::new(),
        };
        let tree = BoxTree::new(rooms.iter().map(|room| room.bounds));
        let cells: Vec<Cell> = rooms.into_iter().map(cell).collect();
        let has_exits = cells.iter().any(|cell| cell.exits().next().is_some());
        let mut interior = Self { cells, has_exits, tree, lamps: None };
        crate::zones::assign(&mut interior);
        interior
    }

    pub(crate) fn stand_on(&mut self, terrain: &Terrain) {
        // A threshold lies level with the ground.
        const ROUNDING: f32 = 0.0005;
        let ways = self.cells.iter_mut().flat_map(|cell| cell.room.portals.iter().zip(&mut cell.links));
        for (Portal { polygon, .. }, link) in ways.filter(|(_, link)| link.leads == Leads::Outdoors) {
            let mut edges = polygon.corners.iter().zip(polygon.corners.iter().cycle().skip(1));
            link.is_above_ground = polygon.normal.z.abs() < 0.01
                && edges.all(|(&from, &to)| terrain.clearance_of(from, to).is_some_and(|[least, _]| least > -ROUNDING));
        }
    }

    /// The index of the room with this cell number.
    pub fn index_of(&self, number: u16) -> Option<u32> {
        self.cells.binary_search_by_key(&number, |cell| cell.room.id.number()).ok().map(|index| index as u32)
    }

    /// The rooms whose boxes overlap `bounds`.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = (u32, &Cell)> {
        self.tree.overlapping(bounds).map(|index| (index as u32, &self.cells[index]))
    }

    /// How an object is lit whose home is `room`.
    pub(crate) fn lighting(&self, room: Option<u32>) -> Lighting {
        self.lamps.as_ref().zip(room).map_or(Lighting::OUTDOORS, |(lamps, room)| lamps.lighting(room as usize))
    }
}
