//! Statistics: all of the player's at once, and anyone's as they change.

use std::collections::BTreeMap;

use super::objects::Flagged;
use super::scribe::Scribe;
use crate::key::text;
use crate::wire::{Sent, Writer};
use crate::{Belongings, Options, Progress, Properties, PropertyKind, SkillRecord, Update, Value, VitalRecord};

/// The texts that the game itself gives a thing. Among the others are inscriptions, a scribe's or an owner's account,
/// an away message, and the names of a fellowship and a patron.
const PUBLIC_TEXTS: [u32; 4] = [text::NAME, text::USE, text::SHORT_DESCRIPTION, text::DESCRIPTION];

/// A [`Description`](crate::Description) whose parts are borrowed. The enchantments follow in a message of their own.
#[expect(missing_docs, reason = "a description has the same fields")]
pub struct Portrait<'a> {
    pub player: u32,
    pub properties: &'a Properties,
    pub attributes: [Progress; 6],
    pub vitals: [VitalRecord; 3],
    pub skills: &'a mut dyn Iterator<Item = (u32, SkillRecord)>,
    pub spells: &'a mut dyn Iterator<Item = u32>,
    pub options: &'a Options,
    pub belongings: &'a Belongings,
}

fn write_progress(it: Progress, w: &mut Writer) -> &mut Writer {
    w.words(&[it.ranks, it.innate, it.experience])
}

fn write_skill(SkillRecord { progress, training }: SkillRecord, w: &mut Writer) {
    w.halves(&[progress.ranks as u16, 1]).words(&[training as u32, progress.experience, progress.innate, 0, 0, 0]);
}

/// `announcing` has the flag of each table, in their order.
pub(super) fn write_properties(it: &Properties, announcing: &[u32], fields: &mut Flagged<'_>) {
    fn all<T: Sent>(table: &BTreeMap<u32, T>, w: &mut Writer) {
        w.table(table, |(key, value), w| _ = w.put(key).put(value));
    }
    for (kind, &flag) in PropertyKind::IN_ORDER.into_iter().zip(announcing) {
        fields.with(flag, Some(kind), |kind, w| match kind {
            PropertyKind::Integer => all(&it.integers, w),
            PropertyKind::Long => all(&it.longs, w),
            PropertyKind::Flag => all(&it.flags, w),
            PropertyKind::Float => all(&it.floats, w),
            PropertyKind::Text => {
                let public = it.texts.iter().filter(|(key, _)| PUBLIC_TEXTS.contains(key));
                w.table(public, |(key, text), w| _ = w.put(key).text(text));
            }
            PropertyKind::DataId => all(&it.data_ids, w),
            PropertyKind::Guid => all(&it.guids, w),
            PropertyKind::Position => w.table(&it.positions, |(key, location), w| location.write(w.put(key))),
        });
    }
}

fn write_value(value: &Value, w: &mut Writer) {
    match value {
        Value::Integer(it) => it.write(w),
        Value::Long(it) => it.write(w),
        Value::Flag(it) => it.write(w),
        Value::Float(it) => it.write(w),
        Value::Text(it) => it.write(w.align()),
        Value::DataId(it) | Value::Guid(it) => it.write(w),
        Value::Position(it) => it.write(w),
    }
}

impl Scribe {
    /// Describes the player.
    pub fn describe(&mut self, it: Portrait<'_>) {
        self.player = it.player;
        self.event(0x0013, |w| {
            let mut fields = Flagged::new(w);
            // The weenie type of a creature.
            fields.always().words(&[10]);
            write_properties(it.properties, Properties::DESCRIBED, &mut fields);
            // All attributes and vitals, the skills and the spells.
            w.words(&[0x103, 1, 0x1FF]);
            it.attributes.into_iter().for_each(|attribute| _ = write_progress(attribute, w));
            it.vitals.into_iter().for_each(|vital| _ = write_progress(vital.progress, w).put(&vital.current));
            w.table(it.skills, |(id, skill), w| write_skill(skill, w.put(&id)));
            w.table(it.spells, |id, w| _ = w.put(&id).floats(&[2.0]));
            it.options.write_with(None, w);
            w.counted(&it.belongings.main_pack, |item, w| _ = w.put(&item.guid).put(&item.stowage));
            w.counted(&it.belongings.worn, |item, w| _ = w.words(&[item.guid, item.slots, item.clothing_priority]));
        });
    }

    /// With no `guid` it is about the player. A counter that stays at 0 is never stale.
    pub(super) fn update(&mut self, guid: Option<u32>, update: &Update) {
        let of_value = |pair: u32| 0x02CD + 2 * pair;
        let (opcode, key) = match *update {
            Update::Set(key, Value::Text(_)) if !PUBLIC_TEXTS.contains(&key) => return,
            Update::Set(key, ref value) => (of_value(value.kind() as u32), key),
            Update::Remove(PropertyKind::Long, key) => (0x02B8, key),
            Update::Remove(kind, key) => (0x01D1 + 2 * (kind as u32).saturating_sub(1), key),
            Update::Stack { .. } if guid.is_none() => return,
            // It has only the form that names an object, and its size stands where the others have a key.
            Update::Stack { size, .. } => (0x0196, size),
            Update::Skill(id, _) => (of_value(8), id),
            Update::SkillRanks(id, _) => (of_value(9), id),
            Update::Training(id, _) => (of_value(10), id),
            Update::Attribute(which, _) => (of_value(11), which as u32),
            Update::AttributeRanks(which, _) => (of_value(12), which as u32),
            Update::Vital(which, _) => (of_value(13), which as u32),
            Update::Current(which, _) => (of_value(14), which as u32 + 1),
        };
        self.message(|w| {
            w.words(&[opcode + u32::from(guid.is_some())]).bytes(&[0]).words(guid.as_slice()).put(&key);
            match *update {
                Update::Set(_, ref value) => write_value(value, w),
                Update::Remove(..) => {}
                Update::Stack { value: number, .. }
                | Update::SkillRanks(_, number)
                | Update::AttributeRanks(_, number)
                | Update::Current(_, number) => number.write(w),
                Update::Skill(_, skill) => write_skill(skill, w),
                Update::Training(_, training) => training.write(w),
                Update::Attribute(_, progress) => _ = write_progress(progress, w),
                Update::Vital(_, vital) => _ = write_progress(vital.progress, w).put(&vital.current),
            }
        });
    }
}
