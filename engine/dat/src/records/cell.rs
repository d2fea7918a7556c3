//! The records of the cell file. A 16-bit cell number is the low half of an id in the same landblock.

use super::Frame;
use crate::Fault;
use crate::wire::{Reader, Wire, Writer, with_presence};

structs! {
    /// A square of terrain with 9 × 9 vertices, indexed `x * 9 + y` from the south-west corner.
    struct LandBlock {
        id: u32,
        /// Whether there is a [`LandBlockInfo`].
        has_objects: bool,
        /// Bits 0-1 are road, 2-6 the terrain type and 11-15 the scenery type.
        terrain: [u16; 81],
        /// Indices into the region's height table.
        height: [u8; 81],
    }

    /// What stands on a landblock.
    #[derive(Default)]
    struct LandBlockInfo {
        id: u32,
        /// Can be too low: find a landblock's cells in the directory.
        num_cells: u32,
        objects: Vec<Stab>,
        buildings: Vec<Building>,
        /// Cell id to the server object that guards its entry.
        restriction_table: Option<Vec<(u32, u32)>>,
        /// The size of the hash table that the client keeps the restrictions in.
        #[cfg_attr(feature = "serde", serde(skip))]
        restriction_buckets: u16,
    }

    /// An opening from the outdoors into a building.
    #[derive(Default)]
    struct BuildingPortal {
        /// As those of a [`CellPortal`], with the outdoors as owner.
        flags: u16,
        other_cell_id: u16,
        other_portal_id: u16,
        /// The cells to consider through this opening.
        stab_list: Vec<u16>,
    }
}

/// One room, or piece of a dungeon.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "PascalCase"))]
#[allow(missing_docs, reason = "a field is described where its name is not enough")]
pub struct EnvCell {
    pub id: u32,
    /// 1: seen from outside; 2: has static objects; 8: has a restriction object.
    pub flags: u32,
    /// Whole ids, of which the low halves are stored and serialised. The structure's polygons index this list.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::show::low_halves"))]
    pub surfaces: Vec<u32>,
    /// A whole id, likewise.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::show::low_half"))]
    pub environment_id: u32,
    /// A key of that environment's cells.
    pub cell_structure: u16,
    /// Places the structure in the landblock.
    pub position: Frame,
    pub cell_portals: Vec<CellPortal>,
    pub visible_cells: Vec<u16>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub static_objects: Option<Vec<Stab>>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub restriction_obj: Option<u32>,
}

sequential_structs! {
    /// A static object: a GfxObj or Setup, placed relative to the landblock.
    #[derive(Copy, Default)]
    struct Stab { id: u32, frame: Frame }

    /// The shell of a building, and the ways into it.
    #[derive(Default)]
    struct Building { model_id: u32, frame: Frame, num_leaves: u32, portals: Vec<BuildingPortal> }

    /// An opening out of a cell.
    #[derive(Copy, Default)]
    struct CellPortal {
        /// 1: both openings match exactly; 2: the owner is on the polygon's positive side; 4: leads outdoors.
        flags: u16,
        /// The key of one of the structure's drawing polygons.
        polygon_id: u16,
        /// Can be [`Self::OUTDOORS`].
        other_cell_id: u16,
        /// An index into the other cell's portals. It can be wrong or out of range.
        other_portal_id: u16,
    }
}

impl CellPortal {
    /// The `other_cell_id` of an exit.
    pub const OUTDOORS: u16 = 0xFFFF;
}

impl Default for LandBlock {
    fn default() -> Self {
        Self { id: 0, has_objects: false, terrain: [0; 81], height: [0; 81] }
    }
}

impl Wire for LandBlock {
    const MIN_SIZE: usize = 252;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let block = Self { id: r.read()?, has_objects: r.read()?, terrain: r.read()?, height: r.read()? };
        r.align()?;
        Ok(block)
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.id).put(&self.has_objects).put(&self.terrain).put(&self.height).align();
    }
}

impl Wire for LandBlockInfo {
    const MIN_SIZE: usize = 16;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let (id, num_cells, objects) = (r.read()?, r.read()?, r.read()?);
        let [building_count, mask]: [u16; 2] = r.read()?;
        let buildings = r.many(building_count)?;
        let table: Option<[u16; 2]> = r.read_if(mask & 1 != 0)?;
        let restriction_table = table.map(|[count, _]| r.many(count)).transpose()?;
        let restriction_buckets = table.map_or(0, |[_, buckets]| buckets);
        Ok(Self { id, num_cells, objects, buildings, restriction_table, restriction_buckets })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.id).put(&self.num_cells).put(&self.objects);
        w.count::<u16>(self.buildings.len()).put(&u16::from(self.restriction_table.is_some())).many(&self.buildings);
        if let Some(table) = &self.restriction_table {
            w.count::<u16>(table.len()).put(&self.restriction_buckets).many(table);
        }
    }
}

impl Wire for BuildingPortal {
    const MIN_SIZE: usize = 8;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [flags, other_cell_id, other_portal_id, count]: [u16; 4] = r.read()?;
        let stab_list = r.many(count)?;
        r.align()?;
        Ok(Self { flags, other_cell_id, other_portal_id, stab_list })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&[self.flags, self.other_cell_id, self.other_portal_id]);
        w.count::<u16>(self.stab_list.len()).many(&self.stab_list).align();
    }
}

const HAS_STATIC_OBJECTS: u32 = 2;
const HAS_RESTRICTION: u32 = 8;
const FIRST_SURFACE: u32 = 0x0800_0000;
const FIRST_ENVIRONMENT: u32 = 0x0D00_0000;

impl Wire for EnvCell {
    const MIN_SIZE: usize = 48;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [id, flags, _id_again]: [u32; 3] = r.read()?;
        let [surface_count, portal_count]: [u8; 2] = r.read()?;
        let visible_count: u16 = r.read()?;
        let whole_id = |low: &[u8; 2]| FIRST_SURFACE + u32::from(u16::from_le_bytes(*low));
        Ok(Self {
            id,
            flags,
            surfaces: r.chunks(surface_count.into())?.iter().map(whole_id).collect(),
            environment_id: FIRST_ENVIRONMENT + u32::from(r.read::<u16>()?),
            cell_structure: r.read()?,
            position: r.read()?,
            cell_portals: r.many(portal_count)?,
            visible_cells: r.many(visible_count)?,
            static_objects: r.read_if(flags & HAS_STATIC_OBJECTS != 0)?,
            restriction_obj: r.read_if(flags & HAS_RESTRICTION != 0)?,
        })
    }

    fn write(&self, w: &mut Writer) {
        let sections =
            [(HAS_STATIC_OBJECTS, self.static_objects.is_some()), (HAS_RESTRICTION, self.restriction_obj.is_some())];
        w.put(&[self.id, with_presence(self.flags, sections), self.id]);
        w.count::<u8>(self.surfaces.len()).count::<u8>(self.cell_portals.len()).count::<u16>(self.visible_cells.len());
        for id in self.surfaces.iter().chain([&self.environment_id]) {
            w.count::<u16>((id & 0x00FF_FFFF) as usize);
        }
        w.put(&self.cell_structure).put(&self.position).many(&self.cell_portals).many(&self.visible_cells);
        w.put_some(&self.static_objects).put_some(&self.restriction_obj);
    }
}
