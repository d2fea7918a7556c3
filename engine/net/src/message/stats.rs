//! The player's statistics, and changes to them.

use crate::wire::{Parsed, Reader};

/// Some of the player's statistics.
#[derive(Clone, Debug, PartialEq)]
pub struct Stats(pub Vec<Stat>);

/// One statistic, or a change to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Stat {
    /// What follows replaces all that was known.
    Reset,
    /// An integer property.
    Property { id: u32, value: i32 },
    /// 1 strength, 2 endurance, 3 quickness, 4 coordination, 5 focus, 6 self.
    Attribute { id: u32, level: u32 },
    /// The ids of the most health, stamina and mana are 1, 3 and 5. `bonus` is added to the attributes' share.
    Vital { id: u32, bonus: u32, current: u32 },
    /// The ids are one above those of the most.
    Current { id: u32, value: u32 },
    /// `training` is 1 untrained, 2 trained, 3 specialised.
    Skill { id: u32, training: u32, bonus: u32 },
    /// A spell is on the player.
    Enchant(Enchantment),
    /// The enchantment with this id has ended.
    Disenchant { id: u32 },
    /// All that expire have ended.
    Purge { harmful_only: bool },
}

/// A spell that is on the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enchantment {
    /// The spell and its layer.
    pub id: u32,
    /// Only the most powerful of a category counts.
    pub category: u16,
    /// Ranks it within its category.
    pub power: u32,
    /// Not so for vitae and the spells of worn items.
    pub expires: bool,
    /// What kind of statistic it changes, and how.
    pub flags: u32,
    /// Which one.
    pub key: u32,
    /// By how much.
    pub value: f32,
}

impl Stats {
    pub(super) fn read(opcode: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        let read: fn(&mut Reader, u32) -> Parsed<Stat> = match opcode {
            0x02CD => |r, id| Ok(Stat::Property { id, value: r.i32()? }),
            0x02DD => read_skill,
            0x02E3 => read_attribute,
            0x02E7 => read_vital,
            0x02E9 => |r, id| Ok(Stat::Current { id, value: r.u32()? }),
            _ => return Ok(None),
        };
        let (_counter, id) = (r.u8()?, r.u32()?);
        Ok(Some(Self(vec![read(r, id)?])))
    }

    pub(super) fn read_event(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        let disenchant = |r: &mut Reader| Ok(Stat::Disenchant { id: r.u32()? });
        Ok(Some(Self(match event {
            0x0013 => read_description(r)?,
            0x02C2 => vec![read_enchantment(r)?],
            0x02C4 => r.counted(read_enchantment)?,
            0x02C3 | 0x02C7 => vec![disenchant(r)?],
            0x02C5 | 0x02C8 => r.counted(disenchant)?,
            0x02C6 | 0x0312 => vec![Stat::Purge { harmful_only: event == 0x0312 }],
            _ => return Ok(None),
        })))
    }
}

/// Stops before the options and the inventory.
fn read_description(r: &mut Reader) -> Parsed<Vec<Stat>> {
    let mut stats = vec![Stat::Reset];
    let [tables, _weenie_type] = r.array(Reader::u32)?;
    let properties = r.when(tables & 0x1, |r| r.table(Reader::i32))?.unwrap_or_default();
    stats.extend(properties.into_iter().map(|(id, value)| Stat::Property { id, value }));
    // Long integers, booleans, floats, text, dat ids, guids and positions.
    for (flag, size) in [(0x80, 8), (0x2, 4), (0x4, 8), (0x10, 0), (0x8, 4), (0x40, 4), (0x20, 32)] {
        r.when(tables & flag, |r| r.table(|r| if size == 0 { r.text().map(drop) } else { r.skip(size) }))?;
    }

    let [parts, _has_health] = r.array(Reader::u32)?;
    let present = r.when(parts & 0x1, Reader::u32)?.unwrap_or(0);
    for bit in (0..9).filter(|bit| present & 1 << bit != 0) {
        stats.push(if bit < 6 { read_attribute(r, bit + 1)? } else { read_vital(r, 2 * (bit - 6) + 1)? });
    }
    if parts & 0x2 != 0 {
        let [count, _buckets] = r.array(Reader::u16)?;
        stats.extend(r.list(count, |r| r.u32().and_then(|id| read_skill(r, id)))?);
    }
    let _spell_book = r.when(parts & 0x100, |r| r.table(Reader::u32))?;
    let lists = r.when(parts & 0x200, Reader::u32)?.unwrap_or(0);
    // Those that multiply, those that add, cooldowns, and then vitae.
    for flag in [0x1, 0x2, 0x8] {
        stats.extend(r.when(lists & flag, |r| r.counted(read_enchantment))?.unwrap_or_default());
    }
    stats.extend(r.when(lists & 0x4, read_enchantment)?);
    Ok(stats)
}

fn read_attribute(r: &mut Reader, id: u32) -> Parsed<Stat> {
    let [ranks, innate, _experience] = r.array(Reader::u32)?;
    Ok(Stat::Attribute { id, level: ranks.saturating_add(innate) })
}

fn read_vital(r: &mut Reader, id: u32) -> Parsed<Stat> {
    let [ranks, innate, _experience, current] = r.array(Reader::u32)?;
    Ok(Stat::Vital { id, bonus: ranks.saturating_add(innate), current })
}

fn read_skill(r: &mut Reader, id: u32) -> Parsed<Stat> {
    let [ranks, _version] = r.array(Reader::u16)?;
    let [training, _experience, innate] = r.array(Reader::u32)?;
    r.skip(12)?;
    Ok(Stat::Skill { id, training, bonus: innate.saturating_add(ranks.into()) })
}

fn read_enchantment(r: &mut Reader) -> Parsed<Stat> {
    let (id, category, has_set, power) = (r.u32()?, r.u16()?, r.u16()?, r.u32()?);
    let (_start, duration) = (r.f64()?, r.f64()?);
    // The caster, and how the spell fades.
    r.skip(20)?;
    let (flags, key, value) = (r.u32()?, r.u32()?, r.f32()?);
    r.when(has_set.into(), Reader::u32)?;
    Ok(Stat::Enchant(Enchantment { id, category, power, expires: duration >= 0.0, flags, key, value }))
}
