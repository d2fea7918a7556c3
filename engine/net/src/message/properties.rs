//! An object's numbered values.

use std::collections::BTreeMap;

use super::Location;
use crate::wire::{Parsed, Reader};

macro_rules! properties {
    ($($kind:ident($type:ty) in $table:ident by $read:expr,)*) => {
        /// The kinds of property. Each has its own [keys](super::key).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum PropertyKind { $($kind),* }

        /// One property's value.
        #[derive(Clone, Debug, PartialEq)]
        #[allow(missing_docs)]
        pub enum Value { $($kind($type)),* }

        /// Values by kind and [key](super::key).
        #[derive(Clone, Debug, Default, PartialEq)]
        #[allow(missing_docs)]
        pub struct Properties { $(pub $table: BTreeMap<u32, $type>),* }

        impl Value {
            /// Which table it belongs in.
            pub fn kind(&self) -> PropertyKind {
                match self { $(Self::$kind(_) => PropertyKind::$kind),* }
            }

            pub(super) fn read(kind: PropertyKind, r: &mut Reader) -> Parsed<Self> {
                Ok(match kind { $(PropertyKind::$kind => Self::$kind($read(r)?)),* })
            }
        }

        impl Properties {
            /// Adds or replaces one.
            pub fn set(&mut self, key: u32, value: Value) {
                match value { $(Value::$kind(value) => _ = self.$table.insert(key, value)),* }
            }

            /// Takes one away.
            pub fn remove(&mut self, kind: PropertyKind, key: u32) {
                match kind { $(PropertyKind::$kind => _ = self.$table.remove(&key)),* }
            }

            /// Keeps those that the game knows, and says how many it did not.
            pub(crate) fn retain_known(&mut self) -> usize {
                0 $(+ self.$table.extract_if(.., |&key, _| !PropertyKind::$kind.knows(key)).count())*
            }
        }
    };
}

properties! {
    Integer(i32) in integers by Reader::i32,
    Long(i64) in longs by |r: &mut Reader| r.u64().map(u64::cast_signed),
    Flag(bool) in flags by Reader::flag,
    Float(f64) in floats by Reader::f64,
    Text(String) in texts by Reader::text,
    DataId(u32) in data_ids by Reader::u32,
    Guid(u32) in guids by Reader::u32,
    Position(Location) in positions by Location::read,
}

impl PropertyKind {
    /// As tables and the opcodes of updates have them.
    pub(crate) const IN_ORDER: [Self; 8] =
        [Self::Integer, Self::Long, Self::Flag, Self::Float, Self::Text, Self::DataId, Self::Guid, Self::Position];

    /// Whether the game has such a property. Servers add their own, which mean nothing to a client.
    pub(crate) fn knows(self, key: u32) -> bool {
        const HIGHEST_KEYS: [u32; 8] = [390, 8, 130, 171, 52, 61, 45, 27];
        key <= HIGHEST_KEYS[self as usize]
    }
}

impl Properties {
    /// The flag that announces each kind's table, in their order: in the player's description, and in an appraisal.
    pub(crate) const DESCRIBED: &[u32] = &[0x1, 0x80, 0x2, 0x4, 0x10, 0x8, 0x40, 0x20];
    pub(crate) const APPRAISED: &[u32] = &[0x1, 0x2000, 0x2, 0x4, 0x8, 0x1000];

    /// 0 if it is absent, as a server means it.
    pub fn integer(&self, key: u32) -> i32 {
        self.integers.get(&key).copied().unwrap_or(0)
    }

    /// Likewise.
    pub fn long(&self, key: u32) -> i64 {
        self.longs.get(&key).copied().unwrap_or(0)
    }

    /// Unset if it is absent.
    pub fn flag(&self, key: u32) -> bool {
        self.flags.get(&key) == Some(&true)
    }

    /// Empty if it is absent. It is the server's, and may hold any character.
    pub fn text(&self, key: u32) -> &str {
        self.texts.get(&key).map_or("", String::as_str)
    }

    /// `announcing` has the flag of each table, in their order.
    pub(super) fn read(r: &mut Reader, flags: u32, announcing: &[u32]) -> Parsed<Self> {
        let mut properties = Self::default();
        for (kind, _) in PropertyKind::IN_ORDER.into_iter().zip(announcing).filter(|(_, flag)| flags & *flag != 0) {
            let [count, _buckets] = r.get::<[u16; 2]>()?;
            for _ in 0..count {
                properties.set(r.u32()?, Value::read(kind, r)?);
            }
        }
        Ok(properties)
    }
}
