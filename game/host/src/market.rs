//! What the player starts with, and the merchant, the chest and the writings by the start.

use storm_demo::{Fixture, Good, Market};
use storm_geometry::{behaviour, state};
use storm_net::key::{integer, text};
use storm_net::{
    Appraisal, Belongings, CreatureProfile, ErrorCode, Lot, Object, Shortcut, Vendor, Vital, Ware, item_type, slot,
};

use crate::items::{ROOM, Site};
use crate::messages::{appearance, creature, marked, thing};
use crate::{BOOK, CAPTAIN, CHEST, FIRST_PERSON, Host, LIFESTONE, MERCHANT, PEDLAR, PLAYER, SIGN, wares};

/// The original's colours for those who do not fight, and for lifestones.
pub(crate) const YELLOW: u8 = 8;
const BLUE: u8 = 1;
const FIRST_WARE: u32 = 0x7300_0000;
const STOCK: [Good; 28] = {
    use Good::*;
    [
        Sword,
        Staff,
        Dagger,
        Shield,
        Surcoat,
        Jerkin,
        Boots,
        Tunic,
        Hat,
        WizardsHat,
        Bread,
        Apple,
        HealingPotion,
        ManaPotion,
        Bandage,
        Backpack,
        Bow,
        Arrow,
        Wand,
        LeadScarab,
        IronScarab,
        Sage,
        Nettle,
        Chalk,
        Sulphur,
        OakCharm,
        AshCharm,
        ThornCharm,
    ]
};
const SIGN_TEXT: &[&str] =
    &["Welcome, traveller.\n\nMirela buys and sells. Sable swaps one thing for another. What is in \
    the chest is free to all.\n\nThe portal leads to the dungeon. See Captain Aldis before you go."];
const CHRONICLE: &[&str] = &[
    "The town began as one hut by the lake, which is now the inn's kitchen.",
    "In the year of the two red moons a portal opened by the market. The council voted to ignore it.",
    "The mill on the hill has been turning ever since, although nobody remembers bringing it any grain.",
];

pub(crate) fn pages(guid: u32) -> &'static [&'static str] {
    match guid {
        SIGN => SIGN_TEXT,
        BOOK => CHRONICLE,
        _ => &[],
    }
}

pub(crate) fn fixtures(market: &Market) -> [(u32, &Fixture); 7] {
    [
        (MERCHANT, &market.merchant),
        (PEDLAR, &market.pedlar),
        (CHEST, &market.chest),
        (SIGN, &market.sign),
        (BOOK, &market.book),
        (CAPTAIN, &market.captain),
        (LIFESTONE, &market.lifestone),
    ]
}

pub(crate) fn creation(guid: u32, fixture: &Fixture) -> Object {
    let mut it = thing(guid, fixture.name, fixture.body, fixture.place);
    (it.appearance, it.weenie.icon, it.weenie.behaviour) =
        (appearance(&fixture.outfit), fixture.icon, behaviour::STUCK);
    match guid {
        MERCHANT => return creature(it, behaviour::STUCK | behaviour::VENDOR),
        PEDLAR => return creature(it, behaviour::STUCK | behaviour::PLAYER),
        CAPTAIN => {
            it.weenie.radar_colour = Some(YELLOW);
            return creature(it, behaviour::STUCK);
        }
        LIFESTONE => {
            it.weenie.radar_colour = Some(BLUE);
            return marked(it, state::LIT, behaviour::STUCK | behaviour::LIFESTONE);
        }
        CHEST => {
            (it.weenie.item_type, it.weenie.behaviour) = (item_type::CONTAINER, behaviour::STUCK | behaviour::OPENABLE);
            [it.weenie.item_capacity, it.weenie.container_capacity] = ROOM.map(Some);
        }
        _ => it.weenie.item_type = item_type::WRITING,
    }
    it.physics.state = state::LIT;
    it
}

fn vendor() -> Vendor {
    let ware = |(guid, good)| Ware { guid, amount: None, weenie: wares::weenie(good, 1) };
    let stock = (FIRST_WARE..).zip(STOCK).map(ware).collect();
    Vendor {
        guid: MERCHANT,
        types_bought: !item_type::MONEY,
        paying_rate: 0.9,
        charging_rate: 1.35,
        stock,
        ..Vendor::default()
    }
}

fn ware(guid: u32) -> Option<Good> {
    STOCK.get(guid.wrapping_sub(FIRST_WARE) as usize).copied()
}

impl Host {
    /// Fills the player's packs, with odds and ends until it has `least` items or no more room, and the chest.
    pub(crate) fn equip(&mut self, least: usize) {
        use Good::*;
        for (good, slots) in [(Shirt, 0x1E), (Breeches, 0xC4), (Boots, slot::FEET), (Dagger, slot::MELEE_WEAPON)] {
            self.stock(good, 1, Site::Worn(slots));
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

    pub(crate) fn show_stock(&mut self) {
        self.messages.push_back(vendor().into());
    }

    /// From the player's coins.
    pub(crate) fn pay(&mut self, mut owed: u32) {
        for (guid, coins) in Vec::from_iter(self.carried().filter(|(_, item)| item.good == Good::Coin)) {
            let paid = owed.min(coins.count);
            owed -= paid;
            self.resize(guid, coins.count - paid);
        }
    }

    pub(crate) fn sell_to_player(&mut self, lots: &[Lot]) -> Result<(), ErrorCode> {
        let goods = lots
            .iter()
            .map(|lot| Some((ware(lot.guid)?, lot.amount)))
            .collect::<Option<Vec<_>>>()
            .ok_or(ErrorCode::GONE)?;
        let price: u64 = goods.iter().map(|&(good, amount)| vendor().price(&wares::weenie(good, 1), amount)).sum();
        if price > self.character.properties.integer(integer::COINS) as u64 {
            return Err(ErrorCode::CANCELLED);
        }
        self.pay(price as u32);
        goods.into_iter().for_each(|(good, amount)| self.hand_over(good, amount));
        self.show_stock();
        Ok(())
    }

    /// Like ACE, it takes whole stacks, and no pack that holds anything.
    pub(crate) fn buy_from_player(&mut self, lots: &[Lot]) -> Result<(), ErrorCode> {
        for &Lot { guid, .. } in lots {
            let item = self.item(guid)?;
            let is_for_sale = self.root(guid) == PLAYER && self.contents(guid).is_empty();
            let offer =
                vendor().offer(&item.weenie(), item.count).filter(|_| is_for_sale).ok_or(ErrorCode::NOT_WANTED)?;
            self.resize(guid, 0);
            self.hand_over(Good::Coin, offer as u32);
        }
        self.show_stock();
        Ok(())
    }

    pub(crate) fn appraise(&mut self, guid: u32) {
        let mut it = Appraisal { guid, has_succeeded: true, ..Appraisal::default() };
        match self.item(guid).map(|item| item.good).ok().or(ware(guid)) {
            Some(good) => {
                it = wares::appraisal(guid, good);
                it.weapon
                    .iter_mut()
                    .filter(|_| self.is_keen(guid))
                    .for_each(|weapon| weapon.damage += crate::blows::KEENNESS);
            }
            None if let Some(monster) = self.monster(guid) => {
                it.properties.integers.insert(integer::LEVEL, monster.kind().level);
                it.creature = Some(CreatureProfile {
                    health: monster.health,
                    most_health: monster.kind().health,
                    ..CreatureProfile::default()
                });
            }
            None if guid == 0 => return,
            None if guid == PLAYER => {
                let (health, most_health) = (self.character.vitals[0].current, self.most(Vital::Health));
                it.creature = Some(CreatureProfile { health, most_health, ..CreatureProfile::default() });
            }
            None if guid >= FIRST_PERSON || [MERCHANT, PEDLAR, CAPTAIN].contains(&guid) => {
                it.creature = Some(CreatureProfile { health: 60, most_health: 60, ..CreatureProfile::default() });
            }
            None => _ = it.properties.texts.insert(text::USE, "Use it by double-clicking it.".into()),
        }
        self.messages.push_back(it.into());
    }
}
