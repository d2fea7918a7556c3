//! The offline world's rules: the protocol's actions in, and its messages out.

mod character;
mod doors;
mod handling;
mod items;
mod market;
mod messages;
mod townsfolk;
mod trading;
mod using;
mod wares;

use std::collections::{BTreeMap, VecDeque};

use storm_demo::{Body, Market, Population};
use storm_geometry::{Landblock, Place, Position, behaviour, state};
use storm_net::{
    Action, BookAction, Change, ChatKind, CombatAction, CombatNews, Description, Object, Vital, WorldMessage,
};
use ultraviolet::Vec3;

use crate::doors::Door;
use crate::items::Item;
use crate::messages::{appearance, change, creature, door_motion, marked, said, teleport, thing};
use crate::townsfolk::{Walker, standing};
use crate::trading::Trade;
use crate::using::Approach;

/// The player's guid.
pub const PLAYER: u32 = 0x5000_0001;
/// The guid of the one who trades as a player does.
pub const PEDLAR: u32 = 0x5000_0002;
/// The vendor's.
pub const MERCHANT: u32 = 0x7200_0000;
/// The chest's.
pub const CHEST: u32 = MERCHANT + 1;
/// The signpost's.
pub const SIGN: u32 = MERCHANT + 2;
/// That of the book on its stand.
pub const BOOK: u32 = MERCHANT + 3;
/// The game's own.
pub const HUMAN: Body = Body { setup: 0x0200_0001, motion_table: 0x0900_0001, sound_table: 0 };
const FIRST_DOOR: u32 = 0x7000_0000;
const FIRST_PORTAL: u32 = 0x7100_0000;
const FIRST_ITEM: u32 = 0x7400_0000;
const FIRST_PERSON: u32 = 0x8000_0000;
/// The original's colour for those who do not fight.
const YELLOW: u8 = 8;
/// A portal takes a player whose feet are this near its own.
const PORTAL_REACH: f32 = 1.0;

/// A host has no physics, so whoever shows its world tells it where things have got to.
pub struct Sightings<'a> {
    /// The player's feet, or the eye where there is no player.
    pub viewer: Position,
    /// Where the object with a guid is shown.
    pub of: &'a dyn Fn(u32) -> Option<Position>,
}

/// A world's people, doors and portals, and a player among them.
#[derive(Default)]
pub struct Host {
    population: Population,
    doors: Vec<Door>,
    walkers: Vec<Walker>,
    /// Where the player was at the last update. Only what is in that landblock or next to it exists.
    viewer: Option<Position>,
    /// Where it entered.
    start: Option<Place>,
    teleports: u16,
    approach: Option<Approach>,
    /// Whether the player has been in a portal ever since the last teleport.
    is_in_portal: bool,
    messages: VecDeque<WorldMessage>,
    /// `None` unless the player has a character.
    market: Option<Market>,
    character: Description,
    /// Seconds since its vitals last mended.
    resting: f32,
    items: BTreeMap<u32, Item>,
    items_made: u32,
    is_chest_open: bool,
    trade: Option<Trade>,
}

fn between(from: Position, to: Position) -> Vec3 {
    to.seen_from(from.cell.landblock()) - from.point
}

impl Host {
    /// With no player yet. The default has nobody and nothing in it.
    pub fn new(population: Population) -> Self {
        let (doors, walkers) = (population.doors.len(), population.townsfolk.len());
        let messages = VecDeque::with_capacity(4 * (doors + walkers) + 1);
        let (doors, walkers) = (vec![Door::default(); doors], vec![Walker::default(); walkers]);
        Self { population, doors, walkers, messages, ..Self::default() }
    }

    /// Puts the player at `start`, as the game's human if the dats have that.
    pub fn with_player(mut self, start: Place, has_human: bool) -> Self {
        self.enter(thing(PLAYER, "You", if has_human { HUMAN } else { Body::default() }, start), start);
        self
    }

    /// Puts the player at `start` as a traveller with a character and belongings, and the demo's market in the town. Its
    /// packs are filled up to `least_items`, as far as they have room.
    pub fn with_traveller(mut self, start: Place, least_items: usize) -> Self {
        (self.market, self.character) = (Some(storm_demo::market()), character::traveller());
        self.equip(least_items);
        let mut player = thing(PLAYER, "You", HUMAN, start);
        (player.appearance, player.weenie.icon) = (appearance(&self.outfit()), storm_demo::Good::Backpack.icon());
        self.enter(player, start);
        self.describe_player();
        self
    }

    /// The next message, if there is one.
    pub fn poll(&mut self) -> Option<WorldMessage> {
        self.messages.pop_front()
    }

    /// Takes what the player does.
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Use(_) | Action::Item(_) | Action::Trade(_) => self.set_out(action),
            Action::Move { .. } => self.turn_back(),
            Action::Book(BookAction::ReadPage { book, page }) => self.show_page(book, page),
            Action::Character(action) => _ = self.advance(action),
            Action::Combat(CombatAction::WatchHealth(guid @ 1..)) => {
                let own = self.character.vitals[0].current as f32 / self.most(Vital::Health).max(1) as f32;
                self.messages
                    .push_back(CombatNews::Health { guid, share: if guid == PLAYER { own } else { 1.0 } }.into());
            }
            Action::Recall(_) => self.start.into_iter().for_each(|start| self.send_player_to(start)),
            Action::Talk(_) | Action::Tell { .. } | Action::Chat(_) => {
                let advice = said(ChatKind::Notice, "", "Nobody hears you: F2 connects to a server.");
                self.messages.push_back(WorldMessage::Chat(advice));
            }
            _ => {}
        }
    }

    /// Moves on by `dt` seconds.
    pub fn update(&mut self, dt: f32, sightings: &Sightings<'_>) {
        let viewer = sightings.viewer;
        let old = self.viewer.replace(viewer).map(|old| old.cell.landblock());
        if old != Some(viewer.cell.landblock()) {
            self.follow(old, viewer.cell.landblock());
        }
        self.approach(dt, sightings);
        self.resting += dt;
        if self.resting > character::MENDING {
            self.resting = 0.0;
            Vital::ALL.into_iter().for_each(|vital| _ = self.restore(vital, 1));
        }
        for index in 0..self.walkers.len() {
            if let Some(position) = (sightings.of)(FIRST_PERSON + index as u32) {
                self.walk(index, position, dt);
            }
        }
        (0..self.doors.len()).for_each(|index| self.swing(index, dt));
        let mut portals = self.population.portals.iter();
        let entered = portals.find(|portal| between(viewer, portal.place.position()).mag() < PORTAL_REACH);
        let (destination, was_in_portal) = (entered.map(|it| it.destination), self.is_in_portal);
        self.is_in_portal = destination.is_some();
        destination.filter(|_| !was_in_portal).into_iter().for_each(|place| self.send_player_to(place));
    }

    fn enter(&mut self, player: Object, start: Place) {
        self.start = Some(start);
        self.messages.extend([
            WorldMessage::Player(PLAYER),
            WorldMessage::Create(Box::new(creature(player, behaviour::PLAYER))),
        ]);
    }

    fn send_player_to(&mut self, place: Place) {
        self.messages.push_back(teleport(PLAYER, place, &mut self.teleports));
    }

    /// Creates what comes within range of `centre`, and removes what leaves it.
    fn follow(&mut self, old: Option<Landblock>, centre: Landblock) {
        let messages = &mut self.messages;
        let mut sync = |guid: u32, home: Position, create: &dyn Fn() -> Object| match [old, Some(centre)]
            .map(|from| from.is_some_and(|from| from.rings_from(home.cell.landblock()) <= 1))
        {
            [false, true] => messages.push_back(WorldMessage::Create(Box::new(create()))),
            [true, false] => messages.push_back(change(guid, Change::Delete)),
            _ => {}
        };
        for ((guid, it), door) in (FIRST_DOOR..).zip(&self.population.doors).zip(&self.doors) {
            sync(guid, it.place.position(), &|| {
                let mut object = thing(guid, &it.name, it.body, it.place);
                (object.physics.motion, object.weenie.behaviour) = (Some(door_motion(door.is_open())), behaviour::DOOR);
                object.physics.state = if door.is_open() { state::ETHEREAL } else { 0 };
                object
            });
        }
        for (guid, it) in self.market.iter().flat_map(market::fixtures) {
            sync(guid, it.place.position(), &|| market::creation(guid, it));
        }
        for (guid, it) in (FIRST_PORTAL..).zip(&self.population.portals) {
            let portal = || thing(guid, &it.name, it.body, it.place);
            sync(guid, it.place.position(), &|| marked(portal(), state::ETHEREAL | state::LIT, behaviour::PORTAL));
        }
        for ((guid, it), walker) in (FIRST_PERSON..).zip(&self.population.townsfolk).zip(&mut self.walkers) {
            let Some(first) = it.route.first() else { continue };
            sync(guid, first.position, &|| {
                let mut person = creature(thing(guid, &it.name, it.body, standing(&it.route, walker.stop)), 0);
                person.weenie.radar_colour = Some(YELLOW);
                (person.appearance, person.physics.counters.teleport) = (appearance(&it.outfit), walker.teleports);
                person
            });
            if centre.rings_from(first.position.cell.landblock()) > 1 {
                (walker.is_walking, walker.timer) = (false, 0.0);
            }
        }
    }
}
