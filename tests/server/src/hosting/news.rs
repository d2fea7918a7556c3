//! The bytes of what a host tells the player about itself: updates, text and game events.

use std::collections::BTreeMap;

use storm_host::PLAYER;
use storm_net::{
    Appraisal, BookNews, Chat, ChatKind, CombatNews, Content, Description, Enchantment, Hit, ItemNews, Layer,
    MagicNews, News, Page, Progress, Properties, SkillRecord, TradeNews, Update, Value, Vendor, WorldMessage,
};

use super::objects::{optional, weenie};
use crate::bytes::{Out, words};

fn list<'a, T: 'a>(
    items: impl IntoIterator<Item = &'a T, IntoIter: ExactSizeIterator>,
    each: impl Fn(&T) -> Out,
) -> Out {
    let items = items.into_iter();
    let count = words(&[items.len() as u32]);
    items.fold(count, |out, item| out.raw(&each(item).0))
}

/// `None` if it is empty.
fn table<T>(entries: &BTreeMap<u32, T>, each: impl Fn(Out, &T) -> Out) -> Option<Out> {
    let head = Out::default().u16s(&[entries.len() as u16, 32]);
    (!entries.is_empty()).then(|| entries.iter().fold(head, |out, (&key, value)| each(out.u32s(&[key]), value)))
}

fn progress(it: Progress) -> Out {
    words(&[it.ranks, it.innate, it.experience])
}

fn skill(out: Out, &SkillRecord { progress, training }: &SkillRecord) -> Out {
    out.u16s(&[progress.ranks as u16, 1]).u32s(&[training as u32, progress.experience, progress.innate, 0]).f64s(&[0.0])
}

fn layer(it: &Layer) -> Out {
    Out::default().u16s(&[it.spell, it.layer])
}

fn enchantment(it: &Enchantment) -> Out {
    let out = layer(&it.id).u16s(&[it.category, 0]).u32s(&[it.power]).f64s(&[it.start, it.duration]).u32s(&[it.caster]);
    out.f32s(&[0.0, -666.0]).f64s(&[0.0]).u32s(&[it.flags, it.key]).f32s(&[it.value])
}

fn content(it: &Content) -> Out {
    words(&[it.guid, it.stowage as u32])
}

/// The tables of integers, longs and texts, each announced by its flag.
fn properties(it: &Properties, flags: [u32; 3]) -> (u32, Out) {
    optional([
        (flags[0], table(&it.integers, |out, value| out.raw(&value.to_le_bytes()))),
        (flags[1], table(&it.longs, |out, value| out.raw(&value.to_le_bytes()))),
        (flags[2], table(&it.texts, |out, text| out.text(text))),
    ])
}

fn description(it: &Description) -> Out {
    let (tables, values) = properties(&it.properties, [0x1, 0x80, 0x10]);
    let attributes = it.attributes.iter().fold(words(&[0x1FF]), |out, &it| out.raw(&progress(it).0));
    let (vitae, adding): (Vec<_>, Vec<_>) = it.enchantments.iter().partition(|it| it.is(Enchantment::VITAE));
    let (lists, enchantments) =
        optional([(0x2, Some(list(adding, enchantment))), (0x4, vitae.first().copied().map(enchantment))]);
    let (parts, statistics) = optional([
        (0x1, Some(it.vitals.iter().fold(attributes, |out, it| out.raw(&progress(it.progress).0).u32s(&[it.current])))),
        (0x2, table(&it.skills.iter().copied().collect(), skill)),
        (0x100, table(&it.spells.iter().map(|&spell| (spell, 2.0)).collect(), |out, &chance| out.f32s(&[chance]))),
        (0x200, Some(words(&[lists]).raw(&enchantments.0))),
    ]);
    let options = &it.options;
    let shortcuts = list(&options.shortcuts, |it| words(&[it.index, it.guid, it.spell]));
    let bars = options.spell_bars.iter().fold(shortcuts, |out, bar| out.raw(&list(bar, |&spell| words(&[spell])).0));
    let main_pack = it.belongings.as_ref().map_or(&[][..], |it| &it.main_pack);
    words(&[0x0013, tables, 10])
        .raw(&values.0)
        .u32s(&[parts, 1])
        .raw(&statistics.0)
        .u32s(&[0x461, options.switches as u32])
        .raw(&bars.0)
        .u32s(&[options.spellbook_filter, (options.switches >> 32) as u32])
        .raw(&list(main_pack, content).0)
        .u32s(&[0])
}

fn appraisal(it: &Appraisal) -> Out {
    let (tables, values) = properties(&it.properties, [0x1, 0x2000, 0x8]);
    let weapon = |it: storm_net::WeaponProfile| {
        let factors = [it.variance, it.damage_factor, it.length, it.launch_speed, it.attack_factor];
        words(&[it.damage_type, it.speed, it.skill, it.damage]).f64s(&factors).u32s(&[0])
    };
    let (parts, profiles) = optional([
        (0x10, (!it.spells.is_empty()).then(|| list(&it.spells, |&spell| words(&[spell])))),
        (0x80, it.protections.map(|factors| Out::default().f32s(&factors))),
        (0x100, it.creature.map(|it| words(&[0, it.health, it.most_health]))),
        (0x20, it.weapon.map(weapon)),
    ]);
    words(&[0x00C9, it.guid, tables | parts, it.has_succeeded.into()]).raw(&values.0).raw(&profiles.0)
}

fn vendor(it: &Vendor) -> Out {
    let terms = words(&[
        0x0062,
        it.guid,
        it.types_bought,
        it.least_value as u32,
        it.greatest_value as u32,
        it.buys_magic.into(),
    ]);
    let stock =
        list(&it.stock, |it| words(&[0xFF00_0000 | it.amount.unwrap_or(u32::MAX), it.guid]).raw(&weenie(&it.weenie).0));
    terms
        .f32s(&[it.paying_rate, it.charging_rate])
        .u32s(&[it.currency, it.currency_held])
        .text(&it.currency_name)
        .raw(&stock.0)
}

fn page(it: &Page) -> Out {
    let out = words(&[0]).text(&it.author).text("").u32s(&[0xFFFF_0002, it.text.is_some().into(), 0]);
    it.text.iter().fold(out, |out, text| out.text(text))
}

fn hit(event: u32, it: &Hit) -> Out {
    let out = words(&[event]).text(&it.name).u32s(&[it.damage_type]).f64s(&[it.share]).u32s(&[it.damage]);
    out.u32s(it.body_part.as_slice()).u32s(&[it.is_critical.into()]).raw(&it.conditions.to_le_bytes())
}

/// Its opcode and key, and what follows them.
pub(super) fn update(update: &Update) -> Option<([u32; 2], Out)> {
    Some(match *update {
        Update::Set(key, Value::Integer(value)) => ([0x02CD, key], Out(value.to_le_bytes().into())),
        Update::Set(key, Value::Long(value)) => ([0x02CF, key], Out(value.to_le_bytes().into())),
        Update::Set(key, Value::Guid(guid)) => ([0x02D9, key], words(&[guid])),
        Update::Skill(id, record) => ([0x02DD, id], skill(Out::default(), &record)),
        Update::Attribute(which, it) => ([0x02E3, which as u32], progress(it)),
        Update::Vital(which, it) => ([0x02E7, which as u32], progress(it.progress).u32s(&[it.current])),
        Update::Current(which, left) => ([0x02E9, which as u32 + 1], words(&[left])),
        _ => return None,
    })
}

/// `None` for the kinds that are game events.
pub(super) fn speech(Chat { kind, speaker, guid, text }: &Chat) -> Option<Out> {
    match *kind {
        ChatKind::System(chat_type) => Some(words(&[0xF7E0]).text(text).u32s(&[chat_type])),
        ChatKind::Incantation => Some(words(&[0x02BB]).text(text).text(speaker).u32s(&[*guid, 0x11])),
        _ => None,
    }
}

/// Its number and its body.
pub(super) fn event(message: &WorldMessage) -> Option<Out> {
    Some(match message {
        WorldMessage::UseDone(error) => words(&[0x01C7, error.0]),
        WorldMessage::Question(it) => words(&[0x0274, it.id.kind, it.id.context]).text(&it.text),
        WorldMessage::Chat(Chat { kind, speaker, guid, text }) => match kind {
            ChatKind::Tell => words(&[0x02BD]).text(text).text(speaker).u32s(&[*guid, PLAYER, 3, 0]),
            ChatKind::Popup => words(&[0x0004]).text(text),
            ChatKind::Notice => words(&[0x02EB]).text(text),
            ChatKind::Code(code) => words(&[0x028A, code.0]),
            _ => return None,
        },
        WorldMessage::News(News::Description(it)) => description(it),
        WorldMessage::News(News::Appraisal(it)) => appraisal(it),
        WorldMessage::News(News::Vendor(it)) => vendor(it),
        WorldMessage::News(News::Book(BookNews::Opened(it))) => {
            let out = words(&[0x00B4, it.guid])
                .u32s(&it.most_pages)
                .u32s(&[it.most_characters])
                .raw(&list(&it.pages, page).0);
            out.text(&it.inscription).u32s(&[it.scribe]).text(&it.scribe_name)
        }
        WorldMessage::News(News::Book(BookNews::Page { book, index, page: it })) => {
            words(&[0x00B8, *book, *index]).raw(&page(it).0)
        }
        WorldMessage::News(News::Item(news)) => match *news {
            ItemNews::Stowed { item, container, index, stowage } => {
                words(&[0x0022, item, container, index, stowage as u32])
            }
            ItemNews::Worn { item, slots } => words(&[0x0023, item, slots]),
            ItemNews::Dropped(item) => words(&[0x019A, item]),
            ItemNews::Contents { container, ref contents } => {
                words(&[0x0196, container]).raw(&list(contents, content).0)
            }
            ItemNews::Closed(container) => words(&[0x0052, container]),
            ItemNews::Refused { item, error } => words(&[0x00A0, item, error.0]),
        },
        WorldMessage::News(News::Combat(news)) => match news {
            CombatNews::Swinging => words(&[0x01B8]),
            CombatNews::Swung(error) => words(&[0x01A7, error.0]),
            CombatNews::Dealt(it) => hit(0x01B1, it),
            CombatNews::Taken(it) => hit(0x01B2, it),
            CombatNews::Missed(name) => words(&[0x01B3]).text(name),
            CombatNews::Evaded(name) => words(&[0x01B4]).text(name),
            CombatNews::Killed(text) => words(&[0x01AD]).text(text),
            CombatNews::Died(text) => words(&[0x01AC]).text(text),
            CombatNews::Health { guid, share } => words(&[0x01C0, *guid]).f32s(&[*share]),
            CombatNews::Death { .. } => return None,
        },
        WorldMessage::News(News::Magic(news)) => match news {
            MagicNews::Learned(spell) => words(&[0x02C1, *spell]),
            MagicNews::Forgotten(spell) => words(&[0x01A8, *spell]),
            MagicNews::Enchanted(all) => words(&[0x02C4]).raw(&list(all, enchantment).0),
            MagicNews::Expired(all) => words(&[0x02C5]).raw(&list(all, layer).0),
            MagicNews::Dispelled(all) => words(&[0x02C8]).raw(&list(all, layer).0),
            MagicNews::Purged { harmful_only } => words(&[if *harmful_only { 0x0312 } else { 0x02C6 }]),
        },
        WorldMessage::News(News::Trade(news)) => match *news {
            TradeNews::Opened { opener, other, stamp } => words(&[0x01FD, opener, other]).f64s(&[stamp]),
            TradeNews::Closed(reason) => words(&[0x01FF, reason]),
            TradeNews::Offered { item, is_own } => words(&[0x0200, item, if is_own { 1 } else { 2 }, 0]),
            TradeNews::Accepted(who) => words(&[0x0202, who]),
            TradeNews::Withdrawn(who) => words(&[0x0203, who]),
            TradeNews::Reset(who) => words(&[0x0205, who]),
            _ => return None,
        },
        _ => return None,
    })
}
