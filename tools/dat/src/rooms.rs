//! A landblock's rooms and their shapes. What is damaged or missing is left out, with one warning.

use crate::id::Id;
use crate::output::{note, or_warn};
use std::collections::{HashMap, HashSet};
use storm_dat::{CellStruct, Dats, EnvCell, Environment};
use storm_geometry::{Landblock, by_key};

pub(crate) fn rooms_of(dats: &Dats, landblock: Landblock) -> impl Iterator<Item = EnvCell> {
    let entries = dats.cell().entries(landblock.room_ids()).map_while(or_warn);
    entries.filter_map(|entry| or_warn(dats.get(entry.id)))
}

/// The shapes of rooms. Each Environment is decoded once.
#[derive(Default)]
pub(crate) struct Structures {
    environments: HashMap<u32, Option<Environment>>,
    missing: HashSet<(u32, u16)>,
}

impl Structures {
    pub(crate) fn of(&mut self, dats: &Dats, room: &EnvCell) -> Option<&CellStruct> {
        let (id, key) = (room.environment_id, room.cell_structure);
        let environment = self.environments.entry(id).or_insert_with(|| or_warn(dats.get(id))).as_ref()?;
        let structure = by_key(&environment.cells, key.into());
        if structure.is_none() && self.missing.insert((id, key)) {
            note(format_args!("warning: environment {} has no structure {key}", Id(id)));
        }
        structure
    }
}
