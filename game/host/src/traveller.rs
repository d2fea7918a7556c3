//! Who the player is at the start, what it has, and how it is told of all that.

use storm_dat::SkillTable;
use storm_demo::{Good, Magic};
use storm_net::key::{integer, long, text};
use storm_net::{Belongings, Description, Progress, Shortcut, SkillRecord, Training, VitalRecord};

use crate::items::Site;
use crate::{CHEST, Host, PLAYER, wares};

/// Strength, endurance, quickness, coordination, focus and self.
const ATTRIBUTES: [u32; 6] = [100, 80, 100, 100, 40, 40];
/// Jump and run, which are raised to what a player with no character has.
const PRACTISED: [u32; 2] = [22, 24];
/// Melee and magic defence, arcane lore, healing, loyalty, salvaging and shields.
const TRAINED: [u32; 7] = [6, 14, 15, 21, 36, 40, 48];
/// The schools of magic, and missile weapons.
const STUDIED: [u32; 5] = [31, 32, 33, 34, 47];
const SPELLS: [Magic; 6] =
    [Magic::FlameBolt, Magic::Mend, Magic::Stoneskin, Magic::Vigour, Magic::Sunder, Magic::KeenEdge];
/// Heavy and finesse weapons.
const SPECIALISED: [u32; 2] = [44, 46];
const LEVEL: usize = 12;

/// A traveller with experience and credits left to spend, and a scratch to heal.
pub(crate) fn description() -> Description {
    let (table, mut it) = (storm_demo::experience(), Description { player: PLAYER, ..Description::default() });
    it.attributes = ATTRIBUTES.map(|innate| Progress { innate, ..Progress::default() });
    let vital = |innate, current| VitalRecord { progress: Progress { innate, ..Progress::default() }, current };
    it.vitals = [vital(60, 70), vital(20, 100), vital(20, 45)];
    for (id, _) in SkillTable::usual().skills {
        let (training, innate) = match id {
            _ if PRACTISED.contains(&id) => (Training::Trained, 100),
            _ if TRAINED.contains(&id) => (Training::Trained, 5),
            _ if STUDIED.contains(&id) => (Training::Trained, 35),
            _ if SPECIALISED.contains(&id) => (Training::Specialised, 10),
            _ => (Training::Untrained, 0),
        };
        it.skills.push((id, SkillRecord { training, progress: Progress { innate, ..Progress::default() } }));
    }
    it.spells = SPELLS.map(|magic| magic as u32).into();
    it.options.spell_bars[0].clone_from(&it.spells);
    it.properties.texts.insert(text::NAME, "You".into());
    it.properties.integers.extend([(integer::LEVEL, LEVEL as i32), (integer::SKILL_CREDITS, 8)]);
    it.properties
        .longs
        .extend([(long::EXPERIENCE, table.levels[LEVEL].0 as i64 + 18_000), (long::UNSPENT_EXPERIENCE, 25_000)]);
    it
}

impl Host {
    /// Fills the player's packs, with odds and ends until it has `least` items or no more room, and the chest.
    pub(crate) fn equip(&mut self, least: usize) {
        use Good::*;
        for good in [Shirt, Breeches, Boots, Dagger] {
            self.stock(good, 1, Site::Worn(wares::weenie(good, 1).valid_slots.unwrap_or(0)));
        }
        let sack = self.stock(Sack, 1, Site::In(PLAYER));
        let piles = [
            (
                PLAYER,
                &[
                    (Coin, 1500),
                    (Jerkin, 1),
                    (Sword, 1),
                    (Shield, 1),
                    (Cap, 1),
                    (Ring, 1),
                    (HealingPotion, 5),
                    (Bandage, 10),
                    (Letter, 1),
                    (Journal, 1),
                ][..],
            ),
            (sack, &[(Apple, 3), (Bread, 6), (ManaPotion, 2), (Tunic, 1)]),
            (CHEST, &[(Surcoat, 1), (OxRing, 1), (WizardsHat, 1), (GreenBreeches, 1), (Coin, 250), (Apple, 4)]),
        ];
        for (container, &(good, count)) in
            piles.into_iter().flat_map(|(it, pile)| pile.iter().map(move |lot| (it, lot)))
        {
            let guid = self.stock(good, count, Site::In(container));
            let shortcuts = &mut self.character.options.shortcuts;
            shortcuts.extend([Sword, HealingPotion, Bandage].contains(&good).then_some(Shortcut {
                index: shortcuts.len() as u32,
                guid,
                spell: 0,
            }));
        }
        let odds = Good::ALL.iter().filter(|good| ![Sack, Backpack].contains(good)).cycle();
        for &good in odds.take(least.saturating_sub(self.carried().count())) {
            let Some((good, pack)) = [good, Backpack].into_iter().find_map(|good| Some((good, self.pack_for(good)?)))
            else {
                break;
            };
            self.stock(good, good.make().largest_stack.min(3).into(), Site::In(pack));
        }
    }

    pub(crate) fn describe_player(&mut self) {
        self.character.belongings = Some(Belongings { main_pack: self.contents(PLAYER), worn: Vec::new() });
        let mut description = self.character.clone();
        let worn = self.items.iter().filter(|(_, item)| matches!(item.site, Site::Worn(_)));
        description.enchantments.extend(worn.filter_map(|(&guid, item)| wares::enchantment(guid, item.good)));
        description.enchantments.extend(Some(self.vitae_loss()).filter(|&loss| loss > 0).map(crate::death::vitae));
        self.messages.push_back(description.into());
        self.show_contents(PLAYER);
        let worn = self.items.iter().filter(|(_, item)| matches!(item.site, Site::Worn(_)));
        self.messages.extend(worn.map(|(&guid, item)| item.creation(guid)));
        self.tally();
    }
}
