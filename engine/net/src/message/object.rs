//! An object's three descriptions: its looks, its body and what it is.

use super::{Appearance, Physics, Weenie};
use crate::wire::{Parsed, Reader};

/// All that a server says when it creates an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// Player characters are 0x5xxxxxxx.
    pub guid: u32,
    /// Set if an object with this guid must be built afresh, rather than have this merged in.
    pub rebuild: bool,
    /// How it differs from its Setup.
    pub appearance: Appearance,
    /// Its model, place and motion.
    pub physics: Physics,
    /// Its name and kind.
    pub weenie: Weenie,
}

impl Object {
    pub(super) fn read(r: &mut Reader, rebuild: bool) -> Parsed<Self> {
        let (guid, appearance) = (r.u32()?, Appearance::read(r)?);
        Ok(Self { guid, rebuild, appearance, physics: Physics::read(r)?, weenie: Weenie::read(r)? })
    }
}
