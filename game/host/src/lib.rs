//! The offline world's rules: the protocol's actions in, and its messages out.

mod appraising;
mod battle;
mod bestiary;
mod blows;
mod casting;
mod character;
mod death;
mod dice;
mod doors;
mod dungeon;
mod fighting;
mod handling;
mod items;
mod market;
mod messages;
mod missiles;
mod monster;
mod progress;
mod scene;
mod task;
mod townsfolk;
mod trading;
mod traveller;
mod using;
mod vendor;
mod wares;

use std::collections::{BTreeMap, VecDeque};

use storm_dat::SkillTable;
use storm_demo::{Body, Market, Population};
use storm_geometry::{Place, Pose, Position, behaviour};
use storm_net::{Action, BookAction, CharacterAction, ChatKind, CombatMode, Description, Motion, Object, WorldMessage};
use ultraviolet::Vec3;

pub use crate::battle::Battle;
use crate::casting::Cast;
use crate::death::{Corpse, Fate};
use crate::dice::Dice;
use crate::doors::Door;
use crate::dungeon::Dungeon;
use crate::fighting::Attack;
use crate::items::Item;
use crate::messages::{appearance, creature, gesture, moves, said, teleport, thing};
use crate::missiles::Missile;
pub use crate::progress::{Progress, Unreadable};
pub use crate::task::Task;
use crate::task::{Hint, RESTART};
use crate::townsfolk::Walker;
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
/// That of the one who has a task for the player.
pub const CAPTAIN: u32 = MERCHANT + 4;
/// The lifestone's.
pub const LIFESTONE: u32 = MERCHANT + 5;
/// The game's own.
pub const HUMAN: Body = Body { setup: 0x0200_0001, motion_table: 0x0900_0001, sound_table: 0 };
const FIRST_DOOR: u32 = 0x7000_0000;
const FIRST_PORTAL: u32 = 0x7100_0000;
const FIRST_ITEM: u32 = 0x7400_0000;
const FIRST_CORPSE: u32 = 0x7500_0000;
const FIRST_WAYMARK: u32 = 0x7600_0000;
const FIRST_PERSON: u32 = 0x8000_0000;
const FIRST_MONSTER: u32 = 0x8100_0000;
const FIRST_MISSILE: u32 = 0x8200_0000;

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
    /// The chest or corpse that the player is looking into.
    open: Option<u32>,
    trade: Option<Trade>,
    /// The player's, as it last reported.
    heading: f32,
    skills: SkillTable,
    dice: Dice,
    /// `None` unless the player has a character.
    dungeon: Option<Dungeon>,
    corpses: BTreeMap<u32, Corpse>,
    mode: CombatMode,
    attack: Option<Attack>,
    cast: Option<Cast>,
    fate: Option<Fate>,
    missiles: Vec<Missile>,
    missiles_made: u16,
    /// Counts those of the player and the townsfolk.
    gestures: u16,
    /// The guid whose health the player has asked for.
    watched: u32,
    /// Seconds since the player last fought or cast.
    calm: f32,
    /// The weapon that has Keen Edge, and the seconds left.
    keen: Option<(u32, f32)>,
    /// The experience that is owed for deaths.
    vitae_debt: i64,
    task: Task,
    /// Those that have been given.
    hints: Vec<Hint>,
    has_progressed: bool,
    wants_restart: bool,
    lag: f32,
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
        self.set_stage();
        self.equip(least_items);
        self.enter_as_traveller(start)
    }

    /// The same, with the traveller and the world as they were saved.
    pub fn with_progress(mut self, start: Place, saved: Progress) -> Self {
        self.set_stage();
        self.take_up(saved);
        self.enter_as_traveller(start)
    }

    /// For a player at the far end of a network: it is waited for so many seconds longer.
    pub fn with_lag(self, lag: f32) -> Self {
        Self { lag, ..self }
    }

    /// A new adventure from the town's start, if the player has asked for one with `/restart` and confirmed it.
    pub fn restarted(&self) -> Option<Self> {
        let start = self.wants_restart.then(|| storm_demo::place("town")).flatten()?;
        Some(Self::new(self.population.clone()).with_traveller(start, 0))
    }

    /// How far the captain's task has got.
    pub fn task(&self) -> Task {
        self.task
    }

    /// The next message, if there is one.
    pub fn poll(&mut self) -> Option<WorldMessage> {
        self.messages.pop_front()
    }

    /// Takes what the player does.
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Use(_) | Action::Item(_) | Action::Trade(_) => self.set_out(action),
            Action::Move { motion, location, .. } => {
                self.heading = location.pose().heading();
                self.turn_back();
                motion.is_moving().then(|| self.stop_closing());
            }
            Action::Position { location, .. } => self.heading = location.pose().heading(),
            Action::Options(action) => {
                self.character.options.apply(&action);
                self.has_progressed = true;
            }
            Action::Character(CharacterAction::Die) if self.market.is_some() && self.is_alive() => {
                self.die("You have died.".into())
            }
            Action::Character(CharacterAction::ForgetSpell(spell)) => self.forget(spell),
            Action::Talk(text) if text.eq_ignore_ascii_case("@restart") && self.market.is_some() => {
                self.ask_about_restart()
            }
            Action::Answer(RESTART, is_yes) => self.wants_restart = is_yes && self.market.is_some(),
            Action::Book(BookAction::ReadPage { book, page }) => self.show_page(book, page),
            Action::Character(action) => _ = self.advance(action),
            Action::Combat(action) => self.fight(action),
            Action::Recall(_) if self.market.is_some() => self.start_recall(),
            Action::Recall(_) => self.send_home(),
            Action::Talk(_) | Action::Tell { .. } | Action::Chat(_) => {
                let advice = "Nobody hears you. Play online, at the bottom right, connects to a server.";
                self.messages.push_back(said(ChatKind::Notice, "", advice).into());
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
        self.mend(dt);
        self.wear_off(dt);
        self.press_attack(dt);
        self.go_on_casting(dt);
        self.fly_missiles(dt);
        self.stir_dungeon(dt, viewer);
        self.meet_fate(dt);
        for index in 0..self.walkers.len() {
            // One that has just been deleted is still shown.
            let is_near = |it: &Position| it.cell.landblock().rings_from(viewer.cell.landblock()) <= 1;
            if let Some(position) = (sightings.of)(FIRST_PERSON + index as u32).filter(is_near) {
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

    fn set_stage(&mut self) {
        (self.market, self.dungeon) = (Some(storm_demo::market()), Some(Dungeon::new()));
        (self.character, self.skills, self.calm) = (traveller::description(), SkillTable::usual(), f32::INFINITY);
    }

    fn enter_as_traveller(mut self, start: Place) -> Self {
        let mut player = thing(PLAYER, "You", HUMAN, start);
        (player.appearance, player.weenie.icon) = (appearance(&self.outfit()), storm_demo::Good::Backpack.icon());
        self.enter(player, start);
        self.describe_player();
        self
    }

    /// Where the player was at the last update.
    fn whereabouts(&self) -> Option<Place> {
        self.viewer.map(|feet| Place {
            cell: feet.cell,
            pose: Pose::from_heading(feet.point, self.heading),
            on_ground: false,
        })
    }

    fn enter(&mut self, player: Object, start: Place) {
        (self.start, self.heading) = (Some(start), start.pose.heading());
        self.messages.extend([
            WorldMessage::Player(PLAYER),
            WorldMessage::Create(Box::new(creature(player, behaviour::PLAYER))),
        ]);
    }

    /// Has the player or the captain do something once.
    fn make_gesture(&mut self, guid: u32, stance: u32, command: u32) {
        let motion = self.gesture(stance, command, 1.0, None);
        self.messages.push_back(moves(guid, motion));
    }

    fn gesture(&mut self, stance: u32, command: u32, speed: f32, sticks_to: Option<u32>) -> Motion {
        self.gestures = self.gestures.wrapping_add(1);
        gesture(stance, command, speed, self.gestures, sticks_to)
    }

    fn send_player_to(&mut self, place: Place) {
        self.end_attack();
        self.heading = place.pose.heading();
        self.messages.push_back(teleport(PLAYER, place, &mut self.teleports));
    }
}
