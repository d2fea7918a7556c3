//! The game events that may be shared. Those of fellows, allegiances, friends, squelches, trades and books may not.

use super::objects::{Flagged, write_weenie};
use super::player::{Portrait, write_properties};
use super::scribe::Scribe;
use crate::message::ENCHANTMENT;
use crate::wire::Writer;
use crate::{
    Appraisal, Belongings, Changes, CombatNews, Enchantment, Hit, ItemNews, Layer, MagicNews, News, Properties, Vendor,
};

fn write_hit(it: &Hit, w: &mut Writer) {
    w.text(&it.name).put(&it.damage_type).put(&it.share).put(&it.damage).words(it.body_part.as_slice());
    w.put(&it.is_critical).put(&it.conditions);
}

fn write_layer(it: &Layer, w: &mut Writer) {
    w.halves(&[it.spell, it.layer]);
}

fn write_appraisal(it: &Appraisal, w: &mut Writer) {
    let some = |it: Changes| (it != Changes::default()).then_some(it);
    let changes = |it: Changes, w: &mut Writer| _ = w.halves(&[it.enchanted, it.improved]);
    let mut fields = Flagged::new(w.put(&it.guid));
    fields.always().put(&it.has_succeeded);
    write_properties(&it.properties, Properties::APPRAISED, &mut fields);
    let spells = it.spells.iter().copied().chain(it.enchantments.iter().map(|id| id | ENCHANTMENT));
    fields.with(0x10, Some(spells), |spells, w| w.counted(spells, |id, w| _ = w.put(&id)));
    fields.with(0x80, it.protections, |factors, w| _ = w.floats(&factors));
    fields.with(0x100, it.creature, |it, w| {
        let mut fields = Flagged::new(w);
        fields.always().words(&[it.health, it.most_health]);
        fields.with(0x8, it.details, |it, w| {
            w.words(&it.attributes).words(&[it.stamina, it.mana, it.most_stamina, it.most_mana]);
        });
        fields.with(0x1, some(it.changes), changes);
    });
    fields.with(0x20, it.weapon, |it, w| {
        w.words(&[it.damage_type, it.speed, it.skill, it.damage]).put(&it.variance).put(&it.damage_factor);
        w.put(&it.length).put(&it.launch_speed).put(&it.attack_factor).put(&it.is_launch_speed_estimated);
    });
    fields.with(0x40, it.hook, |hook, w| _ = w.words(&hook));
    for (flag, changed) in [(0x200, it.armour_changes), (0x800, it.weapon_changes), (0x400, it.other_changes)] {
        fields.with(flag, some(changed), changes);
    }
    fields.with(0x4000, it.armour_levels, |levels, w| _ = w.words(&levels));
}

fn write_vendor(it: &Vendor, w: &mut Writer) {
    w.words(&[it.guid, it.types_bought]).put(&it.least_value).put(&it.greatest_value).put(&it.buys_magic);
    w.floats(&[it.paying_rate, it.charging_rate]).words(&[it.currency, it.currency_held]).text(&it.currency_name);
    w.counted(&it.stock, |ware, w| {
        write_weenie(&ware.weenie, w.words(&[ware.amount.unwrap_or(u32::MAX) | 0xFF00_0000, ware.guid]));
    });
}

impl Scribe {
    pub(super) fn news(&mut self, news: &News) {
        match news {
            News::Appraisal(appraisal) => self.event(0x00C9, |w| write_appraisal(appraisal, w)),
            News::Combat(news) => self.combat(news),
            News::Description(it) => {
                self.describe(Portrait {
                    player: it.player,
                    properties: &it.properties,
                    attributes: it.attributes,
                    vitals: it.vitals,
                    skills: &mut it.skills.iter().copied(),
                    spells: &mut it.spells.iter().copied(),
                    options: &it.options,
                    belongings: it.belongings.as_ref().unwrap_or(&Belongings::default()),
                });
                self.enchant(it.enchantments.iter().copied());
            }
            News::Item(news) => self.items(news),
            News::Magic(news) => self.magic(news),
            News::Vendor(vendor) => self.event(0x0062, |w| write_vendor(vendor, w)),
            _ => {}
        }
    }

    /// Puts spells on the player.
    pub fn enchant(&mut self, spells: impl Iterator<Item = Enchantment>) {
        let write = |it: Enchantment, w: &mut Writer| {
            write_layer(&it.id, w);
            w.halves(&[it.category, 1]).put(&it.power).put(&it.start).put(&it.duration).put(&it.caster);
            w.bytes(&[0; 16]).words(&[it.flags, it.key, it.value.to_bits(), it.set]);
        };
        self.event(0x02C4, |w| w.counted(spells, write));
    }

    fn magic(&mut self, news: &MagicNews) {
        match *news {
            MagicNews::Learned(spell) => self.event(0x02C1, |w| _ = w.put(&spell)),
            MagicNews::Forgotten(spell) => self.event(0x01A8, |w| _ = w.put(&spell)),
            MagicNews::Enchanted(ref spells) => self.enchant(spells.iter().copied()),
            MagicNews::Expired(ref ids) => self.event(0x02C5, |w| w.counted(ids, write_layer)),
            MagicNews::Dispelled(ref ids) => self.event(0x02C8, |w| w.counted(ids, write_layer)),
            MagicNews::Purged { harmful_only } => self.event(if harmful_only { 0x0312 } else { 0x02C6 }, |_| {}),
        }
    }

    /// Says where items are.
    pub fn items(&mut self, news: &ItemNews) {
        let (kind, words): (_, &[u32]) = match *news {
            ItemNews::Stowed { item, container, index, stowage } => (0x0022, &[item, container, index, stowage as u32]),
            ItemNews::Worn { item, slots } => (0x0023, &[item, slots]),
            ItemNews::Dropped(item) => (0x019A, &[item]),
            ItemNews::Closed(container) => (0x0052, &[container]),
            ItemNews::Refused { item, error } => (0x00A0, &[item, error.0]),
            ItemNews::Contents { container, ref contents } => {
                return self.event(0x0196, |w| {
                    w.put(&container).counted(contents, |it, w| _ = w.put(&it.guid).put(&it.stowage));
                });
            }
        };
        self.event(kind, |w| _ = w.words(words));
    }

    fn combat(&mut self, news: &CombatNews) {
        match news {
            CombatNews::Swinging => self.event(0x01B8, |_| {}),
            CombatNews::Swung(error) => self.event(0x01A7, |w| _ = w.put(&error.0)),
            CombatNews::Dealt(hit) => self.event(0x01B1, |w| write_hit(&Hit { body_part: None, ..hit.clone() }, w)),
            CombatNews::Taken(hit) => {
                self.event(0x01B2, |w| write_hit(&Hit { body_part: hit.body_part.or(Some(0)), ..hit.clone() }, w));
            }
            CombatNews::Missed(name) => self.event(0x01B3, |w| _ = w.text(name)),
            CombatNews::Evaded(name) => self.event(0x01B4, |w| _ = w.text(name)),
            CombatNews::Killed(text) => self.event(0x01AD, |w| _ = w.text(text)),
            CombatNews::Died(text) => self.event(0x01AC, |w| _ = w.text(text)),
            CombatNews::Death { text, victim, killer } => {
                self.message(|w| _ = w.words(&[0x019E]).text(text).words(&[*victim, *killer]));
            }
            CombatNews::Health { guid, share } => self.event(0x01C0, |w| _ = w.put(guid).put(share)),
        }
    }
}
