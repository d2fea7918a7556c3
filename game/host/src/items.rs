//! Where each item is, and the messages that say so.

use storm_demo::{Good, Outfit};
use storm_geometry::{Place, state};
use storm_net::key::integer;
use storm_net::{
    Change, Content, ErrorCode, Hold, ItemNews, Location, MagicNews, Object, Stowage, Update, Value, Weenie,
    WorldMessage, slot,
};

use crate::messages::{appearance, change, put_at};
use crate::{CHEST, FIRST_ITEM, Host, PLAYER, wares};

/// The items and the packs that the player and the chest have room for.
pub(crate) const ROOM: [u8; 2] = [102, 7];
// Where the human holds things.
pub(crate) const RIGHT_HAND: u32 = 1;
pub(crate) const LEFT_HAND: u32 = 2;
const LEFT_ARM: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Site {
    In(u32),
    /// By the player, in these slots.
    Worn(u32),
    Ground(Place),
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub(crate) good: Good,
    pub(crate) count: u32,
    pub(crate) site: Site,
}

impl Item {
    pub(crate) fn weenie(&self) -> Weenie {
        wares::weenie(self.good, self.count)
    }

    fn is_held(&self) -> bool {
        matches!(self.site, Site::Worn(slots) if slots & (slot::MAIN_HAND | slot::SHIELD | slot::AMMUNITION) != 0)
    }

    fn hold(&self) -> Option<Hold> {
        let location = match self.site {
            Site::Worn(slot::SHIELD) if self.good == Good::Shield => LEFT_ARM,
            Site::Worn(slot::SHIELD | slot::MISSILE_WEAPON) => LEFT_HAND,
            Site::Worn(slots) if slots & slot::MAIN_HAND != 0 => RIGHT_HAND,
            _ => return None,
        };
        Some(Hold { guid: PLAYER, location })
    }

    pub(crate) fn creation(&self, guid: u32) -> WorldMessage {
        WorldMessage::Create(Box::new(self.object(guid)))
    }

    pub(crate) fn object(&self, guid: u32) -> Object {
        let mut it = Object { guid, weenie: self.weenie(), ..Object::default() };
        (it.physics.setup, it.physics.state, it.physics.parent) =
            (Some(self.good.make().setup()), state::ETHEREAL, self.hold());
        match self.site {
            Site::In(container) => it.weenie.container = Some(container),
            Site::Worn(slots) => (it.weenie.wielder, it.weenie.slot) = (Some(PLAYER), Some(slots)),
            Site::Ground(place) => it.physics.location = Some(Location::new(place.cell, &place.pose)),
        }
        it
    }
}

impl Host {
    pub(crate) fn item(&self, guid: u32) -> Result<Item, ErrorCode> {
        self.items.get(&guid).copied().ok_or(ErrorCode::GONE)
    }

    /// The player, the chest, a corpse, a person or an item on the ground: what all of it is with.
    pub(crate) fn root(&self, guid: u32) -> u32 {
        match self.items.get(&guid).map(|item| item.site) {
            Some(Site::In(container)) => self.root(container),
            Some(Site::Worn(_)) => PLAYER,
            _ => guid,
        }
    }

    /// What the player has in any of these slots, with its guid.
    pub(crate) fn worn_in(&self, wanted: u32) -> Option<(u32, Item)> {
        let is_there = |(_, item): &(&u32, &Item)| matches!(item.site, Site::Worn(slots) if slots & wanted != 0);
        self.items.iter().find(is_there).map(|(&guid, &item)| (guid, item))
    }

    pub(crate) fn contents(&self, container: u32) -> Vec<Content> {
        let inside = self.items.iter().filter(|(_, item)| item.site == Site::In(container));
        inside.map(|(&guid, item)| Content { guid, stowage: item.weenie().stowage() }).collect()
    }

    pub(crate) fn has_room(&self, container: u32, stowage: Stowage) -> bool {
        let side_pack = || [self.items.get(&container).and_then(|it| it.weenie().item_capacity).unwrap_or(0), 0];
        let room = if [PLAYER, CHEST].contains(&container) || self.corpses.contains_key(&container) {
            ROOM
        } else {
            side_pack()
        };
        self.contents(container).iter().filter(|it| it.stowage == stowage).count()
            < room[usize::from(stowage != Stowage::Item)].into()
    }

    /// The first of the player's packs with room for it.
    pub(crate) fn pack_for(&self, good: Good) -> Option<u32> {
        let side_packs = self.contents(PLAYER).into_iter().map(|it| it.guid);
        [PLAYER].into_iter().chain(side_packs).find(|&pack| self.has_room(pack, wares::weenie(good, 1).stowage()))
    }

    /// Tells nobody.
    pub(crate) fn stock(&mut self, good: Good, count: u32, site: Site) -> u32 {
        self.items_made += 1;
        self.items.insert(FIRST_ITEM + self.items_made, Item { good, count, site });
        FIRST_ITEM + self.items_made
    }

    /// `index` is its place in a container. Gives its guid.
    pub(crate) fn create(&mut self, item: Item, index: u32) -> u32 {
        let guid = self.stock(item.good, item.count, item.site);
        self.messages.push_back(item.creation(guid));
        if let Site::In(container) = item.site {
            self.messages
                .push_back(ItemNews::Stowed { item: guid, container, index, stowage: item.weenie().stowage() }.into());
        }
        guid
    }

    /// Onto a stack that has room, or into a pack, or else onto the ground.
    pub(crate) fn hand_over(&mut self, good: Good, count: u32) {
        let largest = u32::from(good.make().largest_stack);
        for count in (0..count).step_by(largest as usize).map(|given| largest.min(count - given)) {
            let fits = |(guid, it): &(&u32, &Item)| {
                it.good == good && it.count + count <= largest && self.root(**guid) == PLAYER
            };
            match self.items.iter().find(fits).map(|(&guid, it)| (guid, it.count)) {
                Some((stack, old)) => self.resize(stack, old + count),
                None => {
                    _ = self.create(Item { good, count, site: self.pack_for(good).map_or(self.at_feet(), Site::In) }, 0)
                }
            }
        }
    }

    /// With none left it is gone, and so is all that it held.
    pub(crate) fn resize(&mut self, guid: u32, count: u32) {
        let Some(item) = self.items.get_mut(&guid) else { return };
        item.count = count;
        if count > 0 {
            let stack = Update::Stack { size: count, value: count * item.good.make().value };
            return self.messages.push_back(change(guid, Change::Update(stack)));
        }
        self.contents(guid).into_iter().for_each(|inside| self.resize(inside.guid, 0));
        self.take_off(guid);
        self.items.remove(&guid);
        self.messages.push_back(change(guid, Change::Delete));
    }

    fn take_off(&mut self, guid: u32) {
        let Some(item) = self.items.get_mut(&guid).filter(|item| matches!(item.site, Site::Worn(_))) else { return };
        let was_held = item.is_held();
        item.site = Site::In(PLAYER);
        self.messages.extend(wares::enchantment(guid, item.good).map(|it| MagicNews::Dispelled(vec![it.id]).into()));
        self.redress();
        was_held.then(|| self.suit_stance());
    }

    pub(crate) fn outfit(&self) -> Outfit {
        Outfit::of(self.items.values().filter(|item| matches!(item.site, Site::Worn(_))).map(|item| item.good))
    }

    fn redress(&mut self) {
        self.messages.push_back(change(PLAYER, Change::Appearance(appearance(&self.outfit()))));
    }

    pub(crate) fn put(&mut self, guid: u32, site: Site, index: u32) {
        self.take_off(guid);
        let Some(item) = self.items.get_mut(&guid) else { return };
        item.site = site;
        let item = *item;
        self.messages.push_back(change(guid, Change::PickUp));
        match site {
            Site::In(container) => self
                .messages
                .push_back(ItemNews::Stowed { item: guid, container, index, stowage: item.weenie().stowage() }.into()),
            Site::Ground(place) => self.messages.extend([ItemNews::Dropped(guid).into(), put_at(guid, place, 0)]),
            Site::Worn(slots) => {
                self.messages.push_back(ItemNews::Worn { item: guid, slots }.into());
                let attach = |parent| change(guid, Change::Attach { parent, parent_instance: 0, placement: 0 });
                self.messages.extend(item.hold().map(attach));
                self.messages
                    .extend(wares::enchantment(guid, item.good).map(|it| MagicNews::Enchanted(vec![it]).into()));
                self.redress();
                item.is_held().then(|| self.suit_stance());
            }
        }
    }

    /// Lists a container and creates what is in it, and then likewise its packs.
    pub(crate) fn show_contents(&mut self, container: u32) {
        let contents = self.contents(container);
        self.messages.push_back(ItemNews::Contents { container, contents: contents.clone() }.into());
        self.messages.extend(contents.iter().map(|it| self.items[&it.guid].creation(it.guid)));
        contents.iter().filter(|it| it.stowage == Stowage::Pack).for_each(|pack| self.show_contents(pack.guid));
    }

    pub(crate) fn carried(&self) -> impl Iterator<Item = (u32, Item)> {
        self.items.iter().filter(|(guid, _)| self.root(**guid) == PLAYER).map(|(&guid, &item)| (guid, item))
    }

    /// Tells the player its burden and its coins, if they have changed.
    pub(crate) fn tally(&mut self) {
        self.has_progressed = true;
        let burden = self.carried().map(|(_, it)| u32::from(it.good.make().burden) * it.count).sum::<u32>();
        let coins = self.carried().filter(|(_, it)| it.good == Good::Coin).map(|(_, it)| it.count).sum();
        for (key, sum) in [(integer::BURDEN, burden as i32), (integer::COINS, u32::cast_signed(coins))] {
            if self.character.properties.integer(key) != sum {
                self.set(key, Value::Integer(sum));
            }
        }
    }
}
