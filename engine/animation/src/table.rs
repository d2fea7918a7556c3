//! A MotionTable record with its animations, keyed as servers name commands: by their low 16 bits.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_dat::MotionData;
use storm_geometry::finite;
use ultraviolet::Vec3;

use crate::playback::Clip;
use crate::{Animation, Command};

const FORBIDS_MODIFIERS: u8 = 1;
const ONLY_FROM_REST: u8 = 2;

/// What one command plays.
pub(crate) struct Entry {
    pub(crate) clips: Vec<Clip>,
    pub(crate) velocity: Vec3,
    pub(crate) spin: Vec3,
    pub(crate) forbids_modifiers: bool,
    pub(crate) is_only_from_rest: bool,
}

/// A creature's motions: a cycle for each stance and command, and the links between them.
pub struct MotionTable {
    pub(crate) default_style: u16,
    rests: FxHashMap<u16, u16>,
    cycles: FxHashMap<(u16, u16), Entry>,
    modifiers: FxHashMap<(u16, u16), Entry>,
    links: FxHashMap<(u16, u16), FxHashMap<u16, Entry>>,
}

impl MotionTable {
    pub(crate) fn new(record: &storm_dat::MotionTable, load: impl Fn(u32) -> Option<Arc<Animation>>) -> Self {
        // So that a missing animation is looked for, and warned of, once.
        let mut loaded = FxHashMap::default();
        let mut entry = |data: &MotionData| Entry {
            clips: Vec::from_iter(data.anims.iter().filter_map(|stretch| {
                let animation = loaded.entry(stretch.anim_id).or_insert_with(|| load(stretch.anim_id));
                Clip::new(animation.clone()?, stretch)
            })),
            velocity: finite(data.velocity.unwrap_or_default()),
            spin: finite(data.omega.unwrap_or_default()),
            forbids_modifiers: data.bitfield & FORBIDS_MODIFIERS != 0,
            is_only_from_rest: data.bitfield & ONLY_FROM_REST != 0,
        };
        let split = |key: &u32| ((key >> 16) as u16, *key as u16);
        Self {
            default_style: record.default_style as u16,
            rests: record.style_defaults.iter().map(|&(style, rest)| (style as u16, rest as u16)).collect(),
            cycles: record.cycles.iter().map(|(key, data)| (split(key), entry(data))).collect(),
            modifiers: record.modifiers.iter().map(|(key, data)| (split(key), entry(data))).collect(),
            links: FxHashMap::from_iter(record.links.iter().map(|(key, links)| {
                (split(key), links.iter().map(|(next, data)| (*next as u16, entry(data))).collect())
            })),
        }
    }

    /// What a stance does when it is told nothing.
    pub(crate) fn rest(&self, style: u16) -> Option<Command> {
        self.rests.get(&style).map(|&rest| Command::new(rest))
    }

    pub(crate) fn cycle(&self, style: u16, command: u16) -> Option<&Entry> {
        self.cycles.get(&(style, command)).or_else(|| self.cycles.get(&(self.default_style, command)))
    }

    pub(crate) fn modifier(&self, style: u16, command: u16) -> Option<&Entry> {
        self.modifiers.get(&(style, command)).or_else(|| self.modifiers.get(&(0, command)))
    }

    /// With a negative speed on either side it is the opposite link, which is then played backwards.
    pub(crate) fn link(&self, style: u16, from: Command, to: Command) -> Option<&Entry> {
        let find = |from: u16, to: u16| self.links.get(&(style, from))?.get(&to);
        if from.is_backwards() || to.is_backwards() {
            find(to.id, from.id).or_else(|| find(from.id, self.rest(style)?.id))
        } else {
            find(from.id, to.id).or_else(|| find(0, to.id))
        }
    }
}
