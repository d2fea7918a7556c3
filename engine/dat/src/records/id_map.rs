//! Tables that lead from a number to an id.

use crate::wire::{Packed, PackedTable};

sequential_structs! {
    /// Ids by key.
    #[derive(Default)]
    struct IdMap {
        id: u32,
        ids: Vec<(u32, u32)> => PackedTable,
        names: Vec<KeyName> => PackedTable,
        server_ids: Vec<(u32, u32)> => PackedTable,
        server_names: Vec<KeyName> => PackedTable,
    }

    /// What the game's makers called a key.
    #[derive(Default)]
    struct KeyName { key: u32, name: String => Packed }
}

impl IdMap {
    /// The map that leads to the others.
    pub const ROOT: u32 = 0x2500_0000;
    /// The map from a spell component to the class of the item.
    pub const COMPONENT_CLASSES: u32 = 0x2700_0002;

    /// The id for `key`, unless it has none or 0.
    pub fn get(&self, key: u32) -> Option<u32> {
        self.ids.iter().find(|entry| entry.0 == key).map(|entry| entry.1).filter(|&id| id != 0)
    }
}
