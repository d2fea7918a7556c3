//! The player's progress as it is stored. The fields' names are part of the format, and so are the items' names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use storm_demo::{Good, Magic};
use storm_geometry::Place;
use storm_net::key::{integer, long};
use storm_net::{Enchantment, Options, Shortcut, Training, Vital};

use crate::bestiary::KINDS;
use crate::death::Corpse;
use crate::dice::Dice;
use crate::items::{Item, Site};
use crate::monster::Mood;
use crate::task::{Hint, Task};
use crate::{CHEST, FIRST_CORPSE, FIRST_ITEM, Host, PLAYER, casting, character};

const VERSION: u64 = 1;
/// Guids of items and corpses are counted in so many bits.
const SERIAL: u32 = 0xFF_FFFF;
/// More than anyone can earn, and far from overflowing.
const MOST_EXPERIENCE: i64 = 1 << 40;

/// Why saved progress cannot be taken up.
#[derive(Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// It has this version, which is that of a later release.
    Newer(u64),
    /// With what is wrong.
    Damaged(String),
}

/// All that is kept of an adventure.
#[derive(Serialize, Deserialize)]
pub struct Progress {
    version: u64,
    /// As `/loc` prints it. Absent for a player who was dead.
    place: Option<String>,
    task: Task,
    hints: Vec<Hint>,
    experience: i64,
    unspent_experience: i64,
    skill_credits: u16,
    /// The experience that is owed for deaths.
    vitae: i64,
    /// The experience spent on each.
    attributes: [u32; 6],
    vitals: [u32; 3],
    /// Only those that are trained.
    skills: BTreeMap<u32, u32>,
    current_vitals: [u32; 3],
    spells: Vec<u32>,
    /// The seconds that each has left.
    enchantments: BTreeMap<u32, f64>,
    items: BTreeMap<u32, StoredItem>,
    corpses: BTreeMap<u32, StoredCorpse>,
    /// The numbers of the monsters' posts.
    slain: Vec<usize>,
    options: StoredOptions,
}

#[derive(Serialize, Deserialize)]
struct StoredItem {
    name: String,
    count: u32,
    #[serde(flatten)]
    site: StoredSite,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSite {
    In(u32),
    Worn(u32),
    At(String),
}

#[derive(Serialize, Deserialize)]
struct StoredCorpse {
    /// A monster's name; absent for the player's own.
    of: Option<String>,
    at: String,
}

#[derive(Serialize, Deserialize)]
struct StoredOptions {
    switches: u64,
    /// Guids by place.
    shortcuts: BTreeMap<u32, u32>,
    spell_bars: [Vec<u32>; 8],
    wanted_components: Vec<(u32, u32)>,
    spellbook_filter: u32,
}

fn damaged(why: impl ToString) -> Unreadable {
    Unreadable::Damaged(why.to_string())
}

/// Flying leads to places that cannot be read back, any one of which would cost the whole file. They become the
/// lifestone's.
fn written(place: Place) -> String {
    let text = place.to_string();
    if text.parse::<Place>().is_ok() { text } else { storm_demo::market().sanctuary.to_string() }
}

impl Progress {
    /// Reads what [`Self::to_json`] has written, in this release or an earlier one.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        // An editor may have put a byte order mark first.
        let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
        let it: Self = match serde_json::from_slice(bytes).map_err(damaged)? {
            Versioned { version: VERSION } => serde_json::from_slice(bytes).map_err(damaged)?,
            Versioned { version: 0 } => return Err(damaged("there is no version 0")),
            Versioned { version } => return Err(Unreadable::Newer(version)),
        };
        it.place.as_deref().map(str::parse::<Place>).transpose().map_err(damaged)?;
        it.items().and(it.corpses()).map(|_| it)
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("its keys are numbers and texts") + "\n"
    }

    /// Where the player was, unless it was dead.
    pub fn place(&self) -> Option<Place> {
        self.place.as_ref()?.parse().ok()
    }

    fn items(&self) -> Result<BTreeMap<u32, Item>, Unreadable> {
        let good = |it: &StoredItem| Good::ALL.iter().copied().find(|good| good.make().name == it.name);
        let is_pack =
            |it: &StoredItem| good(it).is_some_and(|good| matches!(good.make().role, storm_demo::Role::Pack(_)));
        let item = |(&guid, it): (&u32, &StoredItem)| {
            let good = good(it).ok_or_else(|| damaged(format!("there is no item called {:?}", it.name)))?;
            let is_in_pack = |pack| !is_pack(it) && self.items.get(pack).is_some_and(is_pack);
            let site = match &it.site {
                StoredSite::In(other)
                    if [PLAYER, CHEST].contains(other) || self.corpses.contains_key(other) || is_in_pack(other) =>
                {
                    Site::In(*other)
                }
                StoredSite::In(_) => return Err(damaged(format!("item {guid} is in nothing that can hold it"))),
                StoredSite::Worn(slots) => Site::Worn(*slots),
                StoredSite::At(place) => Site::Ground(place.parse().map_err(damaged)?),
            };
            let is_sound = guid & !SERIAL == FIRST_ITEM && (1..=good.make().largest_stack.into()).contains(&it.count);
            is_sound
                .then_some((guid, Item { good, count: it.count, site }))
                .ok_or_else(|| damaged(format!("item {guid} has an impossible number or count")))
        };
        self.items.iter().map(item).collect()
    }

    fn corpses(&self) -> Result<BTreeMap<u32, Corpse>, Unreadable> {
        let corpse = |(&guid, it): (&u32, &StoredCorpse)| {
            let kind = it.of.as_ref().and_then(|name| KINDS.iter().find(|kind| kind.name == name));
            let is_sound = guid & !SERIAL == FIRST_CORPSE && kind.is_some() == it.of.is_some();
            let corpse = Corpse { kind, place: it.at.parse().map_err(damaged)? };
            is_sound
                .then_some((guid, corpse))
                .ok_or_else(|| damaged(format!("corpse {guid} has an impossible number or name")))
        };
        self.corpses.iter().map(corpse).collect()
    }
}

impl Host {
    /// Whether anything worth saving soon has happened since this was last asked. Walking is not.
    pub fn take_progressed(&mut self) -> bool {
        std::mem::take(&mut self.has_progressed)
    }

    /// `None` unless the player has a character and has been in the world.
    pub fn progress(&self) -> Option<Progress> {
        let (dungeon, place, it) = (self.dungeon.as_ref()?, self.whereabouts()?, &self.character);
        let item = |(&guid, item): (&u32, &Item)| {
            let site = match item.site {
                Site::In(container) => StoredSite::In(container),
                Site::Worn(slots) => StoredSite::Worn(slots),
                Site::Ground(place) => StoredSite::At(written(place)),
            };
            (guid, StoredItem { name: item.good.make().name.into(), count: item.count, site })
        };
        let corpse = |(&guid, it): (&u32, &Corpse)| {
            (guid, StoredCorpse { of: it.kind.map(|kind| kind.name.into()), at: written(it.place) })
        };
        let Options { switches, shortcuts, spell_bars, wanted_components, spellbook_filter, .. } = it.options.clone();
        let shortcuts = shortcuts.iter().map(|it| (it.index, it.guid)).collect();
        let trained = it.skills.iter().filter(|(_, skill)| skill.training >= Training::Trained);
        Some(Progress {
            version: VERSION,
            place: self.is_alive().then(|| written(place)),
            task: self.task,
            hints: self.hints.clone(),
            experience: it.properties.long(long::EXPERIENCE),
            unspent_experience: it.properties.long(long::UNSPENT_EXPERIENCE),
            skill_credits: it.properties.integer(integer::SKILL_CREDITS) as u16,
            vitae: self.vitae_debt,
            attributes: it.attributes.map(|it| it.experience),
            vitals: it.vitals.map(|it| it.progress.experience),
            skills: trained.map(|(id, skill)| (*id, skill.progress.experience)).collect(),
            current_vitals: it.vitals.map(|it| it.current),
            spells: it.spells.clone(),
            enchantments: it
                .enchantments
                .iter()
                .map(|it| (it.id.spell.into(), (it.start + it.duration).round()))
                .collect(),
            // What the pedlar has on offer is not the player's.
            items: self.items.iter().filter(|(guid, _)| self.root(**guid) != crate::PEDLAR).map(item).collect(),
            corpses: self.corpses.iter().map(corpse).collect(),
            slain: (0..dungeon.monsters.len()).filter(|&post| dungeon.monsters[post].mood == Mood::Slain).collect(),
            options: StoredOptions { switches, shortcuts, spell_bars, wanted_components, spellbook_filter },
        })
    }

    /// Makes a new traveller what `saved` says. Tells nobody.
    pub(crate) fn take_up(&mut self, saved: Progress) {
        (self.items, self.corpses) = (saved.items().unwrap_or_default(), saved.corpses().unwrap_or_default());
        self.items_made = self.items.keys().chain(self.corpses.keys()).map(|guid| guid & SERIAL).max().unwrap_or(0);
        (self.task, self.hints, self.dice) = (saved.task, saved.hints, Dice::new(saved.experience as u64));
        self.owe_vitae(saved.vitae);
        let monsters = self.dungeon.iter_mut().flat_map(|it| &mut it.monsters).enumerate();
        monsters.filter(|(post, _)| saved.slain.contains(post)).for_each(|(_, it)| it.mood = Mood::Slain);

        let (table, it) = (storm_demo::experience(), &mut self.character);
        let [experience, unspent] = [saved.experience, saved.unspent_experience].map(|it| it.clamp(0, MOST_EXPERIENCE));
        it.properties.longs.extend([(long::EXPERIENCE, experience), (long::UNSPENT_EXPERIENCE, unspent)]);
        it.properties.integers.extend([
            (integer::LEVEL, character::level_at(&table, experience)),
            (integer::SKILL_CREDITS, saved.skill_credits.into()),
        ]);
        it.attributes
            .iter_mut()
            .zip(saved.attributes)
            .for_each(|(it, spent)| character::invest(it, &table.attributes, spent));
        it.vitals
            .iter_mut()
            .zip(saved.vitals)
            .for_each(|(it, spent)| character::invest(&mut it.progress, &table.vitals, spent));
        for (skill, &spent) in it.skills.iter_mut().filter_map(|(id, skill)| Some((skill, saved.skills.get(id)?))) {
            skill.training = skill.training.max(Training::Trained);
            character::invest(&mut skill.progress, character::skill_totals(&table, skill.training), spent);
        }
        it.spells = saved.spells;
        let enchantment = |(spell, left): (u32, f64)| {
            let fresh = casting::enchantment(Magic::numbered(spell)?)?;
            Some(Enchantment { start: left.clamp(0.0, fresh.duration) - fresh.duration, ..fresh })
        };
        it.enchantments = saved.enchantments.into_iter().filter_map(enchantment).collect();
        let StoredOptions { switches, shortcuts, spell_bars, wanted_components, spellbook_filter } = saved.options;
        let shortcuts = shortcuts.into_iter().map(|(index, guid)| Shortcut { index, guid, spell: 0 }).collect();
        it.options =
            Options { switches, shortcuts, spell_bars, wanted_components, spellbook_filter, window_settings: None };
        for (vital, current) in Vital::ALL.into_iter().zip(saved.current_vitals) {
            self.character.vitals[vital.index()].current =
                if saved.current_vitals[0] == 0 { self.on_waking(vital) } else { current.min(self.most(vital)) };
        }
    }
}
