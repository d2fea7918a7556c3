//! New values of an object's statistics.

use super::{Attribute, Progress, PropertyKind, SkillRecord, Training, Value, Vital, VitalRecord, key};
use crate::wire::{Parsed, Reader};

const STACK: u32 = 0x0197;
const TEXT_OF_ANOTHER: u32 = 0x02D6;

/// One statistic's new value.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Update {
    /// A property, by its key.
    Set(u32, Value),
    /// A property is gone.
    Remove(PropertyKind, u32),
    /// How many an item is now, and what they are worth together.
    Stack { size: u32, value: u32 },
    /// All of an attribute.
    Attribute(Attribute, Progress),
    /// Only its ranks.
    AttributeRanks(Attribute, u32),
    /// All of a vital.
    Vital(Vital, VitalRecord),
    /// Only what is left of it.
    Current(Vital, u32),
    /// All of the skill with this id.
    Skill(u32, SkillRecord),
    /// Only its ranks.
    SkillRanks(u32, u32),
    /// Only its training.
    Training(u32, Training),
}

/// The updates that share a counter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Series {
    Property(PropertyKind, u32),
    Attribute(Attribute),
    Vital(Vital),
    Current(Vital),
    Skill(u32),
}

pub(super) struct Numbered {
    pub(super) counter: u8,
    /// `None` for the player.
    pub(super) guid: Option<u32>,
    pub(super) update: Update,
}

impl Update {
    /// Sets an integer property.
    pub fn integer(key: u32, value: i32) -> Self {
        Self::Set(key, Value::Integer(value))
    }

    pub(crate) fn is_known(&self) -> bool {
        match self.series() {
            Series::Property(kind, key) => kind.knows(key),
            _ => true,
        }
    }

    pub(crate) fn series(&self) -> Series {
        match *self {
            Self::Set(key, ref value) => Series::Property(value.kind(), key),
            Self::Remove(kind, key) => Series::Property(kind, key),
            Self::Stack { .. } => Series::Property(PropertyKind::Integer, key::integer::STACK_SIZE),
            Self::Attribute(attribute, _) | Self::AttributeRanks(attribute, _) => Series::Attribute(attribute),
            Self::Vital(vital, _) => Series::Vital(vital),
            Self::Current(vital, _) => Series::Current(vital),
            Self::Skill(id, _) | Self::SkillRanks(id, _) | Self::Training(id, _) => Series::Skill(id),
        }
    }
}

/// `None` for another opcode, and for an attribute or vital that does not exist. Opcodes come in pairs: the first is
/// about the player, and the second names its object.
pub(super) fn read_update(opcode: u32, r: &mut Reader) -> Parsed<Option<Numbered>> {
    let first = match opcode {
        STACK => STACK - 1,
        0x01D1..=0x01DE => 0x01D1,
        0x02B8..=0x02B9 => 0x02B8,
        0x02CD..=0x02EA => 0x02CD,
        _ => return Ok(None),
    };
    let (pair, names_object) = ((opcode - first) as usize / 2, (opcode - first) % 2);
    let (counter, mut guid, mut key) = (r.u8()?, r.when(names_object, Reader::u32)?, r.u32()?);
    // ACE alone puts the key first. No guid is as small as a key.
    if let Some(guid) = guid.as_mut().filter(|guid| opcode == TEXT_OF_ANOTHER && **guid < key) {
        std::mem::swap(guid, &mut key);
    }
    let update = match first {
        0x01D1 => Some(Update::Remove(PropertyKind::IN_ORDER[pair + usize::from(pair > 0)], key)),
        0x02B8 => Some(Update::Remove(PropertyKind::Long, key)),
        0x02CD => read_value(pair, key, r)?,
        _ => Some(Update::Stack { size: key, value: r.u32()? }),
    };
    Ok(update.map(|update| Numbered { counter, guid, update }))
}

fn read_value(pair: usize, key: u32, r: &mut Reader) -> Parsed<Option<Update>> {
    if let Some(&kind) = PropertyKind::IN_ORDER.get(pair) {
        if kind == PropertyKind::Text {
            r.align();
        }
        return Ok(Some(Update::Set(key, Value::read(kind, r)?)));
    }
    let (attribute, vital) = (Attribute::numbered(key), Vital::numbered(key.wrapping_sub(1) | 1));
    Ok(match (pair - PropertyKind::IN_ORDER.len(), attribute, vital) {
        (0, ..) => Some(Update::Skill(key, r.get()?)),
        (1, ..) => Some(Update::SkillRanks(key, r.get()?)),
        (2, ..) => Training::numbered(r.get()?).map(|training| Update::Training(key, training)),
        (3, Some(attribute), _) => Some(Update::Attribute(attribute, r.get()?)),
        (4, Some(attribute), _) => Some(Update::AttributeRanks(attribute, r.get()?)),
        (5, _, Some(vital)) => Some(Update::Vital(vital, r.get()?)),
        (6, _, Some(vital)) => Some(Update::Current(vital, r.get()?)),
        _ => None,
    })
}
