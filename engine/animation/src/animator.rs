//! Turns what an object is told to do into a play list, and plays it.

use std::sync::Arc;

use storm_dat::{AnimData, HookKind};
use storm_geometry::{Bounds, Pose};
use ultraviolet::Vec3;

use crate::animation::{blend, turn_by};
use crate::command::{STEP_LEFT, STEP_RIGHT, TURN_LEFT, TURN_RIGHT, WALK, WALK_BACK};
use crate::playback::{Clip, Playback, Purpose};
use crate::table::Entry;
use crate::{Animation, MotionTable, TICK};

/// Walking backwards is walking at this speed.
const BACKWARDS: f32 = -0.65;
/// A greater speed factor, either way, counts as this.
const FASTEST: f32 = 1000.0;

/// A motion command, and the factor on its rate, velocity and spin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command {
    /// Its low 16 bits; see [`command`](crate::command).
    pub id: u16,
    /// Negative plays it backwards.
    pub speed: f32,
}

impl Command {
    /// At speed 1.
    pub const fn new(id: u16) -> Self {
        Self { id, speed: 1.0 }
    }

    pub(crate) fn is_backwards(self) -> bool {
        self.speed < 0.0
    }

    /// Tables hold only the forward and rightward commands.
    fn as_stored(self) -> Self {
        let (id, factor) = match self.id {
            WALK_BACK => (WALK, BACKWARDS),
            TURN_LEFT => (TURN_RIGHT, -1.0),
            STEP_LEFT => (STEP_RIGHT, -1.0),
            id => (id, 1.0),
        };
        Self { id, speed: if self.speed.is_nan() { 1.0 } else { self.speed.clamp(-FASTEST, FASTEST) } * factor }
    }
}

/// All that an object keeps doing, as a server states it. The default stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// The stance; 0, or one that the table lacks, leaves it as it is.
    pub style: u16,
    /// Such as walking, sitting or being open.
    pub forward: Option<Command>,
    /// A sidestep.
    pub side: Option<Command>,
    /// A turn.
    pub turn: Option<Command>,
}

/// One object's animation.
pub struct Animator {
    table: Option<Arc<MotionTable>>,
    playback: Playback,
    style: u16,
    /// The command whose cycle loops.
    substate: Command,
    velocity: Vec3,
    spin: Vec3,
}

impl Animator {
    fn with(table: Option<Arc<MotionTable>>) -> Self {
        let (velocity, spin) = Default::default();
        Self { table, playback: Playback::new(), style: 0, substate: Command::new(0), velocity, spin }
    }

    /// At rest in the table's default stance.
    pub fn new(table: Arc<MotionTable>) -> Self {
        let mut animator = Self::with(Some(table.clone()));
        animator.style = table.default_style;
        animator.substate = table.rest(table.default_style).unwrap_or(animator.substate);
        animator.append_cycle(&table);
        animator.set_motion(&Motion::default());
        animator
    }

    /// Loops a Setup's default animation, and ignores commands.
    pub fn looping(animation: Arc<Animation>) -> Self {
        let mut animator = Self::with(None);
        let whole = AnimData { anim_id: 0, low_frame: 0, high_frame: -1, framerate: TICK.recip() };
        animator.playback.append(Clip::new(animation, &whole).as_slice(), 1.0, Purpose::Cycle);
        animator
    }

    /// Plays the links that lead to `motion`, and then its cycle. The first of forward, side and turn that has a
    /// cycle gets it; the others only add their velocity and spin.
    pub fn set_motion(&mut self, motion: &Motion) {
        let Some(table) = self.table.clone() else { return };
        self.change_style(&table, motion.style);
        let Some(rest) = table.rest(self.style) else { return };
        let [forward, side, turn] = [motion.forward, motion.side, motion.turn].map(|it| it.map(Command::as_stored));
        let has_cycle = |command: &Command| table.cycle(self.style, command.id).is_some();
        // Servers also put actions in the forward place.
        let (forward, action) = (forward.filter(has_cycle), forward.filter(|command| !has_cycle(command)));
        let wanted = [forward.filter(|command| command.id != rest.id), side, turn];
        match wanted.into_iter().flatten().find(has_cycle).or(forward).unwrap_or(rest) {
            next if Some(next) == forward && !self.may_enter(&table, next, rest) => {}
            next => self.change_substate(&table, next, rest),
        }
        self.set_drift(&table, [side, turn]);
        action.inspect(|&action| self.play_action(&table, action, rest));
    }

    /// Plays an action once, and goes back to the cycle. A command that has a cycle of its own stays.
    pub fn act(&mut self, action: Command) {
        let (Some(table), action) = (self.table.clone(), action.as_stored()) else { return };
        let Some(rest) = table.rest(self.style) else { return };
        if table.cycle(self.style, action.id).is_some() {
            self.set_motion(&Motion { forward: Some(action), ..Motion::default() });
        } else {
            self.play_action(&table, action, rest);
        }
    }

    /// Whether the present stance has a cycle or a modifier for `command`.
    pub fn can(&self, command: u16) -> bool {
        let has =
            |table: &MotionTable| table.cycle(self.style, command).or(table.modifier(self.style, command)).is_some();
        self.table.as_deref().is_some_and(has)
    }

    /// Drops the links and actions that are still to play, as on leaving or reaching the ground.
    pub fn skip_links(&mut self) {
        self.playback.skip_to_loop();
    }

    /// Moves on by `seconds`, passing `fire` the hooks of each frame left behind. Returns how the object moves, in
    /// its own unscaled frame.
    pub fn advance(&mut self, seconds: f32, fire: impl FnMut(&HookKind)) -> Pose {
        let root = self.playback.advance(seconds, fire);
        Pose { origin: root.origin + self.velocity * seconds, rotation: root.rotation * turn_by(self.spin * seconds) }
    }

    /// Whether a link or an action is still to finish.
    pub fn is_before_cycle(&self) -> bool {
        self.playback.is_before_cycle()
    }

    /// Whether [`Self::advance`] would change nothing.
    pub fn is_still(&self) -> bool {
        self.playback.is_still() && self.velocity == Vec3::zero() && self.spin == Vec3::zero()
    }

    /// Gives the pose of the part with an index, blended between frames, if that part is being animated.
    #[inline]
    pub fn poses(&self) -> impl Fn(usize) -> Option<Pose> {
        let (from, to, share) = self.playback.frames();
        move |index| {
            let from = from.get(index)?;
            Some(to.get(index).map_or(*from, |to| blend(from, to, share)))
        }
    }

    /// One of [`Self::poses`].
    pub fn part(&self, index: usize) -> Option<Pose> {
        self.poses()(index)
    }

    /// Round the origins of the parts, for as long as the present clip plays.
    pub fn bounds(&self) -> Bounds {
        self.playback.bounds()
    }

    /// The memory that most calls read beyond its own, for a loop to fetch ahead.
    #[inline]
    pub fn playing(&self) -> &[impl Sized] {
        self.playback.playing()
    }

    fn may_enter(&self, table: &MotionTable, next: Command, rest: Command) -> bool {
        [rest.id, next.id].contains(&self.substate.id)
            || table.cycle(self.style, next.id).is_some_and(|cycle| !cycle.is_only_from_rest)
    }

    fn append(&mut self, link: Option<&Entry>, speed: f32, purpose: Purpose) {
        self.playback.append(link.map_or(&[], |link| &link.clips), speed, purpose);
    }

    fn append_cycle(&mut self, table: &MotionTable) {
        self.append(table.cycle(self.style, self.substate.id), self.substate.speed, Purpose::Cycle);
    }

    fn append_link_to_rest(&mut self, table: &MotionTable, rest: Command, purpose: Purpose) {
        let link = table.link(self.style, self.substate, rest).filter(|_| self.substate.id != rest.id);
        self.append(link, if self.substate.is_backwards() { -1.0 } else { 1.0 }, purpose);
    }

    fn change_style(&mut self, table: &MotionTable, style: u16) {
        let Some((rest, next_rest)) = table.rest(self.style).zip(table.rest(style)) else { return };
        if style == self.style || table.cycle(style, next_rest.id).is_none() {
            return;
        }
        self.playback.drop_loop();
        self.append_link_to_rest(table, rest, Purpose::Deed);
        let between = |from: u16, to: u16| table.link(from, table.rest(from)?, Command::new(to)).filter(|_| from != to);
        let links = match between(self.style, style) {
            None => [between(self.style, table.default_style), between(table.default_style, style)],
            direct => [direct, None],
        };
        links.into_iter().for_each(|link| self.append(link, 1.0, Purpose::Deed));
        (self.style, self.substate) = (style, next_rest);
        self.append_cycle(table);
    }

    fn change_substate(&mut self, table: &MotionTable, next: Command, rest: Command) {
        let is_same_way = next.is_backwards() == self.substate.is_backwards();
        if next.id == self.substate.id && is_same_way {
            self.substate = next;
            return self.playback.set_loop_speed(next.speed);
        }
        let purpose = Purpose::Link(next.id, next.is_backwards());
        self.playback.drop_loop();
        if !self.playback.return_to(purpose) {
            let mut link = table.link(self.style, self.substate, next).filter(|_| is_same_way);
            if link.is_none() {
                self.append_link_to_rest(table, rest, Purpose::Link(rest.id, false));
                link = table.link(self.style, rest, next).filter(|_| next.id != rest.id);
            }
            self.append(link, next.speed, purpose);
        }
        self.substate = next;
        self.append_cycle(table);
    }

    fn play_action(&mut self, table: &MotionTable, action: Command, rest: Command) {
        let direct = table.link(self.style, self.substate, action).filter(|_| !self.substate.is_backwards());
        let Some(link) = direct.or_else(|| table.link(self.style, rest, action)) else { return };
        self.playback.drop_loop();
        if direct.is_none() {
            self.append_link_to_rest(table, rest, Purpose::Deed);
        }
        self.append(Some(link), action.speed, Purpose::Deed);
        if direct.is_none() {
            self.append(table.link(self.style, rest, self.substate), self.substate.speed.signum(), Purpose::Deed);
        }
        self.append_cycle(table);
    }

    fn set_drift(&mut self, table: &MotionTable, modifiers: [Option<Command>; 2]) {
        let cycle = table.cycle(self.style, self.substate.id);
        let is_modified = cycle.is_some_and(|cycle| !cycle.forbids_modifiers);
        let modifiers = modifiers.into_iter().flatten().filter(|it| is_modified && it.id != self.substate.id);
        let entries = modifiers.filter_map(|modifier| Some((table.modifier(self.style, modifier.id)?, modifier.speed)));
        (self.velocity, self.spin) = Default::default();
        for (entry, speed) in cycle.map(|cycle| (cycle, self.substate.speed)).into_iter().chain(entries) {
            self.velocity += entry.velocity * speed;
            self.spin += entry.spin * speed;
        }
    }
}
