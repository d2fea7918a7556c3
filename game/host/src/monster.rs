//! One monster: how it notices, chases and strikes, and goes home again.

use std::collections::VecDeque;

use storm_demo::command::{self, seconds, sound};
use storm_demo::{Beast, Good, Lair};
use storm_geometry::{Place, Pose, Position, behaviour, heading_of, state, turn_between};
use storm_net::{Change, Hold, Object, WorldMessage};
use ultraviolet::Vec3;

use crate::bestiary::{Kind, Post};
use crate::items::RIGHT_HAND;
use crate::messages::{change, charge, creature, doing, gesture, moves, put_at, sounds, thing};
use crate::{PLAYER, wares};

/// It sees a player so many metres away.
const SIGHT: f32 = 15.0;
/// It gives up so many rooms from its post.
const LEASH: u16 = 5;
/// Seconds between its decisions, and between reports of where it has got to.
const THOUGHT: f32 = 0.25;
/// Seconds from being roused until it may attack.
const STARTLE: f32 = 0.7;
const RADIUS: f32 = 0.6;
/// It comes no nearer to the player than its reach or this, less [`NEAR`].
const CLOSE_QUARTERS: f32 = 2.0;
/// Metres that count as being there.
const NEAR: f32 = 0.3;
/// It walks on while it faces its goal to within so many degrees.
const STRIDING_DEGREES: f32 = 40.0;
/// Degrees a second, as a client turns it.
const TURN_RATE: f32 = 129.0;
/// Of a motion table's run, in metres a second.
const RUN_SPEED: f32 = 4.0;
/// From its guid to its weapon's.
const WEAPON: u32 = 0x1_0000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mood {
    Watching,
    Hunting,
    /// With the seconds until the blow lands.
    Striking(f32),
    Returning,
    /// With the seconds until it is a corpse.
    Dying(f32),
    Slain,
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Player,
    Point(Position),
}

/// The player as monsters know it.
#[derive(Clone, Copy)]
pub(crate) struct Quarry<'a> {
    pub(crate) feet: Position,
    pub(crate) is_alive: bool,
    /// Each room's distance from it.
    pub(crate) steps: &'a [u16],
}

pub(crate) struct Monster {
    pub(crate) guid: u32,
    pub(crate) post: Post,
    pub(crate) feet: Position,
    pub(crate) health: u32,
    pub(crate) mood: Mood,
    /// Whether the player has been told of it. Only then does it do anything.
    pub(crate) is_shown: bool,
    /// Seconds for which its armour stays lowered.
    pub(crate) sundered_for: f32,
    heading: f32,
    /// Each room's distance from its post.
    homeward: Vec<u16>,
    goal: Option<Goal>,
    /// Seconds until it thinks, and until it may attack.
    next_thought: f32,
    next_attack: f32,
    reported: Vec3,
    gestures: u16,
}

impl Monster {
    pub(crate) fn new(guid: u32, post: Post, lair: &Lair) -> Self {
        let (feet, mut homeward) = (post.place.position(), Vec::new());
        lair.measure(lair.room(feet.cell).unwrap_or(0), &mut homeward, &mut VecDeque::new());
        Self {
            guid,
            feet,
            health: post.kind.health,
            mood: Mood::Watching,
            is_shown: false,
            sundered_for: 0.0,
            heading: post.place.pose.heading(),
            homeward,
            goal: None,
            next_thought: 0.0,
            next_attack: 0.0,
            reported: feet.point,
            gestures: 0,
            post,
        }
    }

    /// Back at its post and unhurt. Tells nobody.
    pub(crate) fn reset(&mut self) {
        (self.feet, self.heading) = (self.post.place.position(), self.post.place.pose.heading());
        (self.health, self.mood, self.goal, self.sundered_for) = (self.kind().health, Mood::Watching, None, 0.0);
    }

    pub(crate) fn kind(&self) -> &'static Kind {
        self.post.kind
    }

    pub(crate) fn is_alive(&self) -> bool {
        !matches!(self.mood, Mood::Dying(_) | Mood::Slain)
    }

    pub(crate) fn place(&self) -> Place {
        Place { cell: self.feet.cell, pose: Pose::from_heading(self.feet.point, self.heading), on_ground: false }
    }

    fn is_armed(&self) -> bool {
        self.kind().beast == Beast::Skeleton
    }

    fn stance(&self) -> u32 {
        match self.kind().beast {
            Beast::Skeleton => command::SWORD,
            Beast::Wisp => command::MAGIC,
            Beast::Spider | Beast::Golem => command::FISTS,
        }
    }

    pub(crate) fn show(&mut self, messages: &mut VecDeque<WorldMessage>) {
        let kind = self.kind();
        let mut it = creature(
            thing(self.guid, kind.name, kind.beast.body(), self.place()),
            behaviour::STUCK | behaviour::ATTACKABLE,
        );
        (it.physics.scale, it.weenie.icon, it.physics.motion) =
            (Some(kind.scale), kind.beast.icon(), Some(doing(self.stance(), None)));
        messages.push_back(WorldMessage::Create(Box::new(it)));
        if self.is_armed() {
            let mut sword =
                Object { guid: self.guid + WEAPON, weenie: wares::weenie(Good::RustySword, 1), ..Object::default() };
            (sword.physics.setup, sword.physics.state) = (Some(Good::RustySword.make().setup()), state::ETHEREAL);
            (sword.physics.parent, sword.weenie.wielder) =
                (Some(Hold { guid: self.guid, location: RIGHT_HAND }), Some(self.guid));
            messages.push_back(WorldMessage::Create(Box::new(sword)));
        }
        (self.is_shown, self.reported) = (true, self.feet.point);
    }

    pub(crate) fn hide(&mut self, messages: &mut VecDeque<WorldMessage>) {
        messages.extend(self.is_armed().then(|| change(self.guid + WEAPON, Change::Delete)));
        messages.push_back(change(self.guid, Change::Delete));
        self.is_shown = false;
    }

    pub(crate) fn rouse(&mut self, messages: &mut VecDeque<WorldMessage>) {
        if matches!(self.mood, Mood::Watching | Mood::Returning) {
            (self.mood, self.next_thought, self.next_attack) = (Mood::Hunting, 0.0, STARTLE);
            messages.push_back(sounds(self.guid, sound::ATTACK));
        }
    }

    pub(crate) fn die(&mut self, messages: &mut VecDeque<WorldMessage>) {
        (self.mood, self.goal) = (Mood::Dying(seconds::DEATH), None);
        messages
            .extend([put_at(self.guid, self.place(), 0), moves(self.guid, doing(self.stance(), Some(command::DEAD)))]);
    }

    /// Moves on by `dt` seconds, `shove` being how fast others push it aside. Says whether its blow or bolt is due.
    pub(crate) fn live(
        &mut self,
        dt: f32,
        shove: Vec3,
        quarry: Quarry,
        lair: &Lair,
        messages: &mut VecDeque<WorldMessage>,
    ) -> bool {
        [&mut self.next_thought, &mut self.next_attack, &mut self.sundered_for].into_iter().for_each(|it| *it -= dt);
        if let Mood::Striking(left) = self.mood {
            self.mood = if left > dt { Mood::Striking(left - dt) } else { Mood::Hunting };
            self.next_thought = seconds::BLOW / 2.0;
            return left <= dt;
        }
        self.advance(dt, shove, quarry.feet, lair);
        if self.next_thought <= 0.0 {
            self.next_thought = THOUGHT;
            if (self.feet.point - self.reported).mag() > 0.1 {
                self.reported = self.feet.point;
                messages.push_back(put_at(self.guid, self.place(), 0));
            }
            self.think(quarry, lair, messages);
        }
        false
    }

    fn advance(&mut self, dt: f32, shove: Vec3, player: Position, lair: &Lair) {
        let mut step = shove * dt;
        if let Some(goal) = self.goal {
            let (point, gap) = if let Goal::Point(it) = goal {
                (it.point, 0.0)
            } else {
                (player.point, self.kind().reach.min(CLOSE_QUARTERS) - NEAR)
            };
            let way = (point - self.feet.point) * Vec3::new(1.0, 1.0, 0.0);
            if way.mag() > gap + 0.01 {
                let off = turn_between(self.heading, heading_of(way));
                self.heading += off.clamp(-TURN_RATE * dt, TURN_RATE * dt);
                step += way.normalized()
                    * if off.abs() < STRIDING_DEGREES { (self.kind().speed * dt).min(way.mag() - gap) } else { 0.0 };
            }
        }
        let onward = self.feet.point + step;
        if step != Vec3::zero() && lair.is_clear(self.feet.point, onward, 0.0) {
            self.feet = lair.floor(onward, 0.0).unwrap_or(self.feet);
        }
    }

    fn think(&mut self, quarry: Quarry, lair: &Lair, messages: &mut VecDeque<WorldMessage>) {
        let (room, way) = (lair.room(self.feet.cell).unwrap_or(0), quarry.feet.point - self.feet.point);
        let sees = quarry.is_alive && way.mag() < SIGHT && lair.is_clear(self.feet.point, quarry.feet.point, 0.0);
        let home = self.post.place.position();
        match self.mood {
            Mood::Watching if sees => self.rouse(messages),
            Mood::Hunting if !quarry.is_alive || self.homeward[room] > LEASH => self.mood = Mood::Returning,
            Mood::Hunting if sees && way.mag() <= self.kind().reach && self.next_attack <= 0.0 => {
                self.strike(way, messages)
            }
            Mood::Hunting if sees && way.mag() <= self.kind().reach => self.head_for(None, quarry.feet, messages),
            Mood::Hunting => {
                let goal = self.waypoint(quarry.feet, quarry.steps, lair).map_or(Goal::Player, Goal::Point);
                self.head_for(Some(goal), quarry.feet, messages);
            }
            Mood::Returning if (home.point - self.feet.point).mag() < NEAR => {
                self.head_for(None, quarry.feet, messages);
                self.reset();
                messages.push_back(put_at(self.guid, self.place(), 0));
            }
            Mood::Returning => {
                let goal = self.waypoint(home, &self.homeward, lair).unwrap_or(home);
                self.head_for(Some(Goal::Point(goal)), quarry.feet, messages);
            }
            _ => {}
        }
    }

    /// At a player who is that `way`.
    fn strike(&mut self, way: Vec3, messages: &mut VecDeque<WorldMessage>) {
        self.gestures = self.gestures.wrapping_add(1);
        let blows = if self.is_armed() { command::SLASHES } else { command::UNARMED_BLOWS };
        let blow = if self.kind().casts() { command::CAST_BOLT } else { blows[usize::from(self.gestures) % 3] };
        (self.mood, self.goal, self.heading) = (Mood::Striking(seconds::BLOW / 2.0), None, heading_of(way));
        self.next_attack = self.kind().period;
        let sticks_to = (!self.kind().casts()).then_some(PLAYER);
        let motion = gesture(self.stance(), blow, 1.0, self.gestures, sticks_to);
        messages.extend([put_at(self.guid, self.place(), 0), moves(self.guid, motion)]);
    }

    /// The middle of a room on the way to `goal`, or `None` if it can go straight there.
    fn waypoint(&self, goal: Position, steps: &[u16], lair: &Lair) -> Option<Position> {
        let (room, middle) = (lair.room(self.feet.cell)?, |room| lair.place(room, [0.0; 2], 0.0).position());
        let is_open = |it: &Position| lair.is_clear(self.feet.point, it.point, RADIUS);
        let next = lair.onward(room, steps).map(middle);
        let is_in_middle = (middle(room).point - self.feet.point).mag() < RADIUS;
        if is_open(&goal) {
            None
        } else if is_in_middle {
            next
        } else {
            next.filter(is_open).or(Some(middle(room)))
        }
    }

    fn head_for(&mut self, goal: Option<Goal>, player: Position, messages: &mut VecDeque<WorldMessage>) {
        if std::mem::replace(&mut self.goal, goal) != goal {
            let rate = self.kind().speed / RUN_SPEED / self.kind().scale;
            messages.push_back(moves(
                self.guid,
                match goal {
                    None => doing(self.stance(), None),
                    Some(Goal::Player) => charge(self.stance(), player, Some(PLAYER), rate),
                    Some(Goal::Point(point)) => charge(self.stance(), point, None, rate),
                },
            ));
        }
    }
}
