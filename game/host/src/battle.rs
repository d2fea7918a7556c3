//! A battle to measure with, as a server would tell it. It has no rules: each fighter keeps to its own beat for ever.

use std::collections::VecDeque;

use storm_demo::command::{self, effect, sound};
use storm_demo::{Beast, Bolt, EFFECTS, Good, Magic, Outfit};
use storm_geometry::{Place, Pose, Position, behaviour, heading_of, state};
use storm_net::{Change, Chat, ChatKind, CombatNews, ErrorCode, Hit, Hold, Motion, Object, WorldMessage};
use ultraviolet::Vec3;

use crate::bestiary::SLASHING;
use crate::items::{LEFT_HAND, RIGHT_HAND};
use crate::messages::*;
use crate::{HUMAN, PLAYER, Sightings, between};

/// With the user's own, which is the first.
const PLAYERS: usize = 40;
const FIGHTERS: usize = PLAYERS + 110;
const FIRST_FIGHTER: u32 = 0x9000_0000;
const FIRST_WEAPON: u32 = 0x9100_0000;
const FIRST_MISSILE: u32 = 0x9200_0000;
/// In seconds. A blow takes two, and a spell four.
const BEAT: f32 = 1.0;
/// A monster lives for so many beats.
const LIFE: u32 = 60;
/// In metres.
const FIELD_RADIUS: f32 = 12.0;
const REACH: f32 = 2.5;
/// Turning by this for each puts them evenly over a disc.
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Clone, Copy, PartialEq)]
enum Arm {
    Sword,
    Bow,
    Wand,
}

/// 40 players and 110 monsters, three at most on each player.
pub struct Battle {
    places: Vec<Place>,
    /// In beats.
    time: f64,
    messages: VecDeque<WorldMessage>,
}

fn guid(fighter: usize) -> u32 {
    if fighter == 0 { PLAYER } else { FIRST_FIGHTER + fighter as u32 }
}

fn beast(fighter: usize) -> Option<Beast> {
    let kinds =
        [Beast::Skeleton, Beast::Spider, Beast::Golem, Beast::Skeleton, Beast::Spider, Beast::Golem, Beast::Wisp];
    (fighter >= PLAYERS).then(|| kinds[fighter % kinds.len()])
}

fn arm(fighter: usize) -> Arm {
    match beast(fighter) {
        Some(Beast::Wisp) => Arm::Wand,
        Some(_) => Arm::Sword,
        None => [Arm::Sword, Arm::Wand, Arm::Sword, Arm::Bow, Arm::Sword][fighter % 5],
    }
}

fn stance(fighter: usize) -> u32 {
    beast(fighter).map_or([command::SWORD, command::BOW, command::MAGIC][arm(fighter) as usize], |_| command::FISTS)
}

/// Those who shoot and cast aim across the field.
fn foe(fighter: usize) -> usize {
    let across = if arm(fighter) == Arm::Sword { 0 } else { 13 };
    (fighter + across) % PLAYERS + if fighter < PLAYERS { PLAYERS } else { 0 }
}

impl Battle {
    /// The guid of the monster that the user's player fights.
    pub const OWN_FOE: u32 = FIRST_FIGHTER + PLAYERS as u32;

    /// Round a player who stands outdoors at `centre`. `ground` gives the height at any position near it.
    pub fn new(centre: Position, ground: impl Fn(Position) -> f32) -> Self {
        let towards =
            |index: usize| Vec3::new((index as f32 * GOLDEN_ANGLE).cos(), (index as f32 * GOLDEN_ANGLE).sin(), 0.0);
        let place = |fighter: usize| {
            let player =
                towards(fighter % PLAYERS) * FIELD_RADIUS * ((fighter % PLAYERS) as f32 / PLAYERS as f32).sqrt();
            let offset = player + towards(fighter) * beast(fighter).map_or(0.0, |_| REACH);
            let it = Position::outdoors(centre.cell.landblock(), centre.point + offset).unwrap_or(centre);
            Place { cell: it.cell, pose: Pose::from_heading(Vec3 { z: ground(it), ..it.point }, 0.0), on_ground: false }
        };
        let mut battle = Self { places: (0..FIGHTERS).map(place).collect(), time: 0.0, messages: VecDeque::new() };
        battle.messages.push_back(moves(PLAYER, doing(stance(0), None)));
        (1..FIGHTERS).for_each(|fighter| battle.raise(fighter));
        battle
    }

    /// The next message, if there is one.
    pub fn poll(&mut self) -> Option<WorldMessage> {
        self.messages.pop_front()
    }

    /// Lets `dt` seconds pass.
    pub fn update(&mut self, dt: f32, sightings: &Sightings<'_>) {
        let before = self.time;
        self.time += f64::from(dt / BEAT);
        for fighter in 0..FIGHTERS {
            // No two keep step.
            let beats = |time: f64| (time + fighter as f64 * std::f64::consts::GOLDEN_RATIO) as u32;
            if beats(self.time) != beats(before) {
                let [here, there] =
                    [fighter, foe(fighter)].map(|it| (sightings.of)(guid(it)).unwrap_or(self.places[it].position()));
                self.act(fighter, beats(self.time), here, there);
            }
        }
    }

    fn raise(&mut self, fighter: usize) {
        let (name, body) = beast(fighter).map_or(("Adventurer", HUMAN), |beast| ("Monster", beast.body()));
        let behaviour = beast(fighter).map_or(behaviour::PLAYER, |_| behaviour::ATTACKABLE);
        let mut it = creature(thing(guid(fighter), name, body, self.places[fighter]), behaviour);
        (it.physics.script_table, it.physics.motion) = (Some(EFFECTS), Some(doing(stance(fighter), None)));
        if fighter < PLAYERS {
            it.appearance = appearance(&Outfit::numbered(fighter as u32));
            let (good, hand) =
                [(Good::Sword, RIGHT_HAND), (Good::Bow, LEFT_HAND), (Good::Wand, RIGHT_HAND)][arm(fighter) as usize];
            let mut weapon = Object { guid: FIRST_WEAPON + fighter as u32, ..Object::default() };
            (weapon.physics.setup, weapon.physics.state) = (Some(good.make().setup()), state::ETHEREAL);
            weapon.physics.parent = Some(Hold { guid: it.guid, location: hand });
            self.messages.push_back(WorldMessage::Create(Box::new(weapon)));
        }
        self.messages.push_back(WorldMessage::Create(Box::new(it)));
    }

    fn order(&mut self, fighter: usize, motion: Motion) {
        self.messages.push_back(moves(guid(fighter), motion));
    }

    fn act(&mut self, fighter: usize, beat: u32, here: Position, there: Position) {
        let (own, target, stance, way) = (guid(fighter), guid(foe(fighter)), stance(fighter), between(here, there));
        let (missile, age) = (FIRST_MISSILE + fighter as u32, beat % LIFE);
        if beast(fighter).is_some() && own != Self::OWN_FOE && arm(fighter) == Arm::Sword && age >= LIFE - 2 {
            if age == LIFE - 2 {
                return self.order(fighter, doing(command::AT_PEACE, Some(command::DEAD)));
            }
            self.messages.push_back(change(own, Change::Delete));
            return self.raise(fighter);
        }
        let place = Place { cell: here.cell, pose: Pose::from_heading(here.point, heading_of(way)), on_ground: false };
        self.messages.extend((fighter != 0).then(|| put_at(own, place, 0)));
        match (arm(fighter), beat % 4) {
            (Arm::Sword, 0 | 2) if way.mag() > REACH => self.order(fighter, charge(stance, there, Some(target), 1.0)),
            (Arm::Sword, 0 | 2) => {
                let blows = beast(fighter).map_or(command::SLASHES, |_| command::UNARMED_BLOWS);
                self.order(fighter, gesture(stance, blows[beat as usize % 3], 1.0, beat as u16, Some(target)));
                self.messages.extend((fighter == 0).then(|| CombatNews::Swinging.into()));
            }
            (Arm::Sword, _) => self.wound(fighter, beat),
            (Arm::Bow, 0) => self.order(fighter, doing(stance, Some(command::RELOAD))),
            (Arm::Bow, 1) => self.order(fighter, doing(stance, Some(command::AIM_LEVEL))),
            (Arm::Wand, 0) => {
                let words =
                    || Chat { guid: own, ..said(ChatKind::Incantation, "Adventurer", &Magic::FrostBolt.words()) };
                self.messages.extend((fighter < PLAYERS).then(|| words().into()));
                self.messages.extend((beat > 4).then(|| change(missile, Change::Delete)));
                self.order(fighter, gesture(stance, command::WIND_UP, 1.0, beat as u16, None));
            }
            (Arm::Wand, 1) => self.order(fighter, doing(stance, Some(command::CAST_BOLT))),
            (arm, 2) => {
                self.order(fighter, doing(stance, None));
                self.launch(missile, (arm == Arm::Wand).then_some([Bolt::Flame, Bolt::Frost][fighter % 2]), place, way);
            }
            (Arm::Bow, _) => {
                self.messages.push_back(change(missile, Change::Delete));
                self.wound(fighter, beat);
            }
            (Arm::Wand, _) => {
                self.messages.extend(bursts(missile));
                self.messages.push_back(shows(own, effect::PROTECT));
            }
        }
    }

    fn wound(&mut self, fighter: usize, beat: u32) {
        let victim = guid(foe(fighter));
        self.messages.extend([shows(victim, effect::SPLATTERS[beat as usize % 3]), sounds(victim, sound::WOUND)]);
        let hit = Hit { name: "Monster".into(), damage_type: SLASHING, damage: 5 + beat % 9, ..Hit::default() };
        if fighter == 0 {
            let health = CombatNews::Health { guid: victim, share: 1.0 - (beat % LIFE) as f32 / LIFE as f32 };
            self.messages.extend([CombatNews::Dealt(hit), health, CombatNews::Swung(ErrorCode::NONE)].map(Into::into));
        } else if victim == PLAYER {
            self.messages.push_back(CombatNews::Taken(hit).into());
        }
    }

    /// It takes one beat to go its `way`.
    fn launch(&mut self, guid: u32, bolt: Option<Bolt>, mut from: Place, way: Vec3) {
        from.pose.origin.z += 1.3;
        self.messages.push_back(WorldMessage::Create(Box::new(missile(guid, bolt, from, way / BEAT))));
        self.messages.extend(bolt.map(|_| shows(guid, effect::LAUNCH)));
    }
}
