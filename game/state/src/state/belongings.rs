//! What the player carries and wears, and what is in the open container.

use storm_geometry::behaviour;
use storm_net::{Belongings, ItemAction, ItemNews, Object, Stowage, Weenie, slot};

use super::State;
use crate::inventory::Spot;

/// What a player has room for, if its creation does not say.
const PLAYERS_ROOM: [u8; 2] = [102, 7];
const FIXTURES: u32 = behaviour::STUCK
    | behaviour::DOOR
    | behaviour::PORTAL
    | behaviour::CORPSE
    | behaviour::LIFESTONE
    | behaviour::VENDOR;

fn lowest_bit(bits: u32) -> u32 {
    bits & bits.wrapping_neg()
}

/// Whether something held in `slots` leaves no hand for a shield.
fn takes_both_hands(item: &Weenie, slots: u32) -> bool {
    let is_launcher = slots & slot::MISSILE_WEAPON != 0 && item.ammunition_type.is_some_and(|bits| bits != 0);
    slots & (slot::TWO_HANDED | slot::CASTER) != 0 || is_launcher
}

fn conflicts(a: (&Weenie, u32), b: (&Weenie, u32)) -> bool {
    let excludes = |(one, slots): (&Weenie, u32), (other, others): (&Weenie, u32)| {
        let ammunition = one.ammunition_type.filter(|&bits| bits != 0).zip(other.ammunition_type);
        let is_misfit = ammunition.is_some_and(|(shot, held)| shot != held);
        others & slot::SHIELD != 0 && takes_both_hands(one, slots)
            || slots & slot::MISSILE_WEAPON != 0 && others & slot::AMMUNITION != 0 && is_misfit
    };
    let are_both = |kind: u32| a.1 & kind != 0 && b.1 & kind != 0;
    match (a.0.clothing_priority, b.0.clothing_priority) {
        // A shirt and trousers both have the abdomen's slot.
        (Some(one @ 1..), Some(other @ 1..)) if are_both(slot::GARMENTS) => one & other != 0,
        _ => a.1 & b.1 != 0 || are_both(slot::MAIN_HAND) || excludes(a, b) || excludes(b, a),
    }
}

impl State {
    /// An object's description, or that of one of the open vendor's wares.
    pub fn weenie(&self, guid: u32) -> Option<&Weenie> {
        let ware = || Some(&self.vendor.as_ref()?.ware(guid)?.weenie);
        self.objects.get(guid).map(|object| &object.weenie).or_else(ware)
    }

    /// `None` for what lies in the world.
    pub fn spot(&self, item: u32) -> Option<Spot> {
        self.inventory.spot(item)
    }

    /// Whether the player wears it, or has it in any pack.
    pub fn is_carried(&self, item: u32) -> bool {
        self.player.is_some_and(|player| self.inventory.is_with(item, player))
    }

    /// Where the player wears it.
    pub fn worn_slots(&self, item: u32) -> Option<u32> {
        match self.spot(item)? {
            Spot::Worn { by, slots } if Some(by) == self.player => Some(slots),
            _ => None,
        }
    }

    /// Whether it lies in the world or in the open container, and could be picked up.
    pub fn is_loose(&self, item: u32) -> bool {
        let Some(Object { weenie, physics, .. }) = self.objects.get(item) else { return false };
        let is_at_hand = match self.spot(item) {
            Some(_) => self.opened.is_some_and(|container| self.inventory.is_with(item, container)),
            None => physics.location.is_some() && physics.parent.is_none(),
        };
        is_at_hand && weenie.item_type != 0 && !weenie.is_creature() && !weenie.is(FIXTURES)
    }

    fn described<'a>(&'a self, guids: &'a [u32]) -> impl Iterator<Item = &'a Object> + Clone {
        guids.iter().filter_map(|&guid| self.objects.get(guid))
    }

    /// In order, without packs. The player's guid stands for the main pack.
    pub fn items_in(&self, container: u32) -> impl Iterator<Item = &Object> + Clone {
        self.described(&self.inventory.of(container).items)
    }

    /// In order, with foci, which take a pack's place but hold nothing.
    pub fn packs_in(&self, container: u32) -> impl Iterator<Item = &Object> + Clone {
        self.described(&self.inventory.of(container).packs)
    }

    /// What the player wears and holds, each with its slots.
    pub fn worn(&self) -> impl Iterator<Item = (&Object, u32)> + Clone {
        let worn = self.player.into_iter().flat_map(|player| self.described(&self.inventory.of(player).worn));
        worn.filter_map(|item| Some((item, self.worn_slots(item.guid)?)))
    }

    /// All that is in a container: its items, and each pack followed by that pack's items.
    pub fn contents(&self, container: u32) -> impl Iterator<Item = &Object> + Clone {
        let packs = self.packs_in(container).flat_map(|pack| std::iter::once(pack).chain(self.items_in(pack.guid)));
        self.items_in(container).chain(packs)
    }

    /// Whether all that a container is said to hold has been described.
    pub fn knows_contents(&self, container: u32) -> bool {
        let holdings = self.inventory.of(container);
        holdings.items.iter().chain(&holdings.packs).all(|&guid| self.objects.get(guid).is_some())
    }

    /// All that the player has, worn things last.
    pub fn carried(&self) -> impl Iterator<Item = &Object> + Clone {
        self.player.into_iter().flat_map(|player| self.contents(player)).chain(self.worn().map(|worn| worn.0))
    }

    /// How many places of a kind a container has filled, and how many it has.
    pub fn fullness(&self, container: u32, stowage: Stowage) -> (usize, usize) {
        let (holdings, weenie) = (self.inventory.of(container), self.weenie(container));
        let usual = if Some(container) == self.player { PLAYERS_ROOM } else { [0; 2] };
        let (list, said, usual) = match stowage {
            Stowage::Item => (&holdings.items, weenie.and_then(|it| it.item_capacity), usual[0]),
            _ => (&holdings.packs, weenie.and_then(|it| it.container_capacity), usual[1]),
        };
        (list.len(), said.unwrap_or(usual).into())
    }

    /// The chest or corpse that the player is looking into.
    pub fn open_container(&self) -> Option<&Object> {
        self.objects.get(self.opened?)
    }

    /// The slots to ask for, to wear an item among those `wanted`, or anywhere if that is 0. `None` if it cannot be.
    pub fn slots_for(&self, item: u32, wanted: u32) -> Option<u32> {
        let valid = self.weenie(item)?.valid_slots?;
        let second_weapon = if valid & slot::MELEE_WEAPON != 0 && wanted == slot::SHIELD { slot::SHIELD } else { 0 };
        let allowed = Some(if wanted == 0 { valid } else { (valid | second_weapon) & wanted }).filter(|&it| it != 0)?;
        if valid & slot::GARMENTS != 0 {
            return Some(valid);
        }
        // Only jewellery and sigils go to whichever of their slots is free.
        let taken = self.worn().fold(0, |taken, worn| taken | worn.1) & !(slot::MAIN_HAND | slot::SHIELD);
        Some(lowest_bit(if allowed & !taken == 0 { allowed } else { allowed & !taken }))
    }

    /// What must come off for an item to be worn in these slots.
    pub fn in_the_way(&self, item: u32, slots: u32) -> impl Iterator<Item = &Object> {
        let new = self.weenie(item);
        let is_in_the_way = move |&(old, taken): &(&Object, u32)| {
            old.guid != item && new.is_some_and(|new| conflicts((new, slots), (&old.weenie, taken)))
        };
        self.worn().filter(is_in_the_way).map(|worn| worn.0)
    }

    fn place(&mut self, item: u32, spot: Spot, stowage: Stowage, index: usize) {
        self.inventory.put(item, spot, stowage, index);
        self.objects.entrust(item, Some(spot.holder()));
        self.opened.take_if(|opened| *opened == item);
    }

    fn put_on(&mut self, item: u32, slots: u32) {
        if let Some(by) = self.player {
            self.place(item, Spot::Worn { by, slots }, Stowage::Item, usize::MAX);
        }
    }

    pub(super) fn take_stock(&mut self, player: u32, belongings: &Belongings) {
        self.hear_of_items(ItemNews::Contents { container: player, contents: belongings.main_pack.clone() });
        belongings.worn.iter().for_each(|worn| self.put_on(worn.guid, worn.slots));
    }

    /// Takes an object's place from its creation, unless that only repeats what is known.
    pub(super) fn stow_new(&mut self, guid: u32) {
        let Some(Object { weenie, physics, .. }) = self.objects.get(guid) else { return };
        let said = match (weenie.wielder, weenie.slot, weenie.container) {
            (Some(by @ 1..), Some(slots @ 1..), _) => Some(Spot::Worn { by, slots }),
            (_, _, Some(container @ 1..)) => Some(Spot::In(container)),
            _ => None,
        };
        match (said, self.spot(guid)) {
            (Some(said), known) if Some(said) != known => self.place(guid, said, weenie.stowage(), usize::MAX),
            (None, _) if physics.location.is_some() && physics.parent.is_none() => self.inventory.take(guid),
            (_, Some(known)) => self.objects.entrust(guid, Some(known.holder())),
            _ => {}
        }
    }

    /// Until a server is told, it keeps others out, and takes the next use to mean closing.
    pub(super) fn close_container(&mut self) {
        if let Some(container) = self.opened.take() {
            self.send(ItemAction::Close(container));
        }
    }

    /// No deletes come for what a container held, so the objects are left to be forgotten as out of view.
    pub(super) fn forget_contents(&mut self, container: u32) {
        self.opened.take_if(|opened| *opened == container);
        for item in self.inventory.empty(container) {
            self.objects.entrust(item, None);
            self.selection.take_if(|selected| *selected == item);
        }
    }

    pub(super) fn hear_of_items(&mut self, news: ItemNews) {
        match news {
            ItemNews::Stowed { item, container, index, stowage } => {
                self.place(item, Spot::In(container), stowage, index as usize);
                self.errands.answer(item);
            }
            ItemNews::Worn { item, slots } => {
                self.put_on(item, slots);
                self.errands.answer(item);
            }
            ItemNews::Dropped(item) => {
                self.inventory.take(item);
                self.errands.answer(item);
            }
            ItemNews::Contents { container, contents } => {
                if self.spot(container).is_none() && Some(container) != self.player {
                    self.opened = Some(container);
                }
                self.inventory.list(container, &contents);
                contents.iter().for_each(|it| self.objects.entrust(it.guid, Some(container)));
                self.opened.take_if(|opened| contents.iter().any(|it| it.guid == *opened));
            }
            ItemNews::Closed(container) if self.is_carried(container) || Some(container) == self.player => {}
            ItemNews::Closed(container) => self.forget_contents(container),
            ItemNews::Refused { error, .. } => {
                self.chat.add_error(error);
                self.errands.fail();
            }
        }
    }
}
