//! Arrows and bolts in flight.

use storm_demo::command::effect;
use storm_demo::{Bolt, Magic};
use storm_geometry::{Place, Pose, Position, heading_of, state};
use storm_net::{Change, WorldMessage};
use ultraviolet::Vec3;

use crate::bestiary::Kind;
use crate::blows::Blow;
use crate::messages::{bursts, change, missile, put_at, shows};
use crate::{FIRST_MISSILE, Host, between};

/// In metres a second.
const ARROW_SPEED: f32 = 28.0;
const BOLT_SPEED: f32 = 14.0;
const GRAVITY: f32 = 9.8;
/// It starts so far ahead of the feet, clear of the body,
const MUZZLE_AHEAD: f32 = 0.8;
/// and so far above them.
const MUZZLE_HEIGHT: f32 = 1.35;
/// Above the target's feet.
const MARK: f32 = 0.8;
/// A player who has moved this far from where a bolt was aimed is missed.
const DODGE: f32 = 1.2;
/// Seconds that a bolt stays, unseen, while its explosion plays.
const AFTERGLOW: f32 = 1.0;

#[derive(Clone, Copy)]
enum Load {
    Arrow(Blow, u32),
    Spell(Magic, u32),
    /// With where the player stood.
    AtPlayer(&'static Kind, Position),
    Spent,
}

pub(crate) struct Missile {
    guid: u32,
    load: Load,
    /// Where it arrives; `None` if a wall is in its way.
    end: Option<Place>,
    /// Seconds until it arrives.
    left: f32,
}

impl Host {
    pub(crate) fn loose_arrow(&mut self, blow: Blow, target: u32, there: Position) {
        self.viewer
            .inspect(|&here| self.launch(None, Load::Arrow(blow, target), [here, there], self.is_in_sight(there)));
    }

    pub(crate) fn hurl(&mut self, magic: Magic, target: u32, there: Position) {
        let bolt = Some(if magic == Magic::FrostBolt { Bolt::Frost } else { Bolt::Flame });
        self.viewer
            .inspect(|&here| self.launch(bolt, Load::Spell(magic, target), [here, there], self.is_in_sight(there)));
    }

    pub(crate) fn launch_at_player(&mut self, bolt: Bolt, caster: &'static Kind, from: Position, to: Position) {
        self.launch(Some(bolt), Load::AtPlayer(caster, to), [from, to], true);
    }

    fn launch(&mut self, bolt: Option<Bolt>, load: Load, [from, to]: [Position; 2], is_clear: bool) {
        let heading = heading_of(between(from, to));
        let ahead = Pose::from_heading(from.point, heading).apply(Vec3::unit_y() * MUZZLE_AHEAD);
        // Against a wall, it starts from the feet's own room.
        let under = self.dungeon.as_ref().and_then(|it| it.lair.floor(ahead, 0.0)).unwrap_or(from);
        let start = under.point + Vec3::unit_z() * MUZZLE_HEIGHT;
        let (way, speed) =
            (to.point + Vec3::unit_z() * MARK - start, if bolt.is_some() { BOLT_SPEED } else { ARROW_SPEED });
        let seconds = (way.mag() / speed).max(0.02);

        self.missiles_made = self.missiles_made.wrapping_add(1);
        let guid = FIRST_MISSILE + u32::from(self.missiles_made);
        let place = Place { cell: under.cell, pose: Pose::from_heading(start, heading), on_ground: false };
        let (falls, lift) = if bolt.is_some() { (0, 0.0) } else { (state::GRAVITY, GRAVITY * seconds / 2.0) };
        let mut it = missile(guid, bolt, place, way / seconds + Vec3::unit_z() * lift);
        it.physics.state |= falls;
        self.messages.push_back(WorldMessage::Create(Box::new(it)));
        self.messages.extend(bolt.map(|_| shows(guid, effect::LAUNCH)));
        let end = is_clear.then_some(Place {
            cell: to.cell,
            pose: Pose::from_heading(start + way, heading),
            on_ground: false,
        });
        self.missiles.push(Missile { guid, load, end, left: seconds });
    }

    pub(crate) fn fly_missiles(&mut self, dt: f32) {
        self.missiles.iter_mut().for_each(|it| it.left -= dt);
        while let Some(index) = self.missiles.iter().position(|it| it.left <= 0.0) {
            let Missile { guid, load, end, .. } = self.missiles.swap_remove(index);
            if matches!(load, Load::Arrow(..) | Load::Spent) {
                self.messages.push_back(change(guid, Change::Delete));
            } else {
                // A slow frame or a late message has carried it too far.
                self.messages.extend(end.map(|place| put_at(guid, place, 0)));
                self.messages.extend(bursts(guid));
                self.missiles.push(Missile { guid, load: Load::Spent, end, left: AFTERGLOW });
            }
            let is_there =
                |aimed| self.is_alive() && self.viewer.is_some_and(|feet| between(aimed, feet).mag() < DODGE);
            match load {
                Load::Arrow(blow, target) if end.is_some() => self.land(blow, target),
                Load::Spell(magic, target) if end.is_some() => self.scorch(magic, target),
                Load::AtPlayer(caster, aimed) if is_there(aimed) => self.suffer_bolt(caster),
                _ => {}
            }
        }
    }
}
