//! The player in the world: walking or flying, the camera, and what is selected.

mod controls;
mod errand;
mod flyer;
mod link;
#[cfg(test)]
pub(crate) mod tests;

use anyhow::{Result, bail};
use storm_geometry::{ObjectId, Place, Position};
use storm_jobs::Pool;
use storm_life::{Creation, Event};
use storm_physics::{Body, Pick, PlacementError};
use storm_sim::{ChaseCamera, Intent, Player};
use storm_visibility::Camera;
use storm_world::{Live, World};
use ultraviolet::Vec3;

pub(crate) use self::controls::Controls;
use self::controls::DEGREES_PER_SECOND;
pub(crate) use self::errand::{Errand, turn_between};
use self::flyer::Flyer;
pub(crate) use self::link::Link;
use crate::engine::{Director, Shot};
use crate::living::{Living, OFFLINE_PLAYER};
use crate::net::chat::Log;

/// The original's step for one notch of the wheel.
const ZOOM_STEP: f32 = 1.2;
/// Above the feet, as in the original.
const VIEWER_LIGHT_HEIGHT: f32 = 2.0;
/// Nearer than this, the camera would be looking through the player's own head.
const CONCEALING_METRES: f32 = 0.7;
/// A click on anything farther selects nothing.
const PICKING_METRES: f32 = 300.0;

enum Motion {
    /// Also while the body waits for its landblock.
    Walking,
    Flying(Flyer),
    /// About to fly from here, once it has loaded.
    TakingOff(Place),
    /// Following a recorded player, and looking this way from it.
    Watching(Flyer),
}

pub(crate) struct Game {
    pub(crate) living: Living,
    pub(crate) link: Link,
    pub(crate) chat: Log,
    /// The player's.
    pub(crate) guid: u32,
    pub(crate) player: Player,
    pub(crate) chase: ChaseCamera,
    motion: Motion,
    /// Where the last teleport was meant to go.
    destination: Place,
    /// Why it did not.
    pub(crate) refusal: Option<String>,
    pub(crate) selection: Option<Pick>,
    /// The last that showed anything; `None` until the first arrival.
    shot: Option<Shot>,
    /// What the next frame is to do, over how many seconds.
    pub(crate) controls: Controls,
    pub(crate) seconds: f32,
    pub(crate) size: [u32; 2],
    /// In degrees.
    pub(crate) fov: f32,
}

impl Game {
    /// Before `world` has loaded anything.
    pub(crate) fn new(world: &mut World, is_demo: bool, start: Place, size: [u32; 2], fov: f32) -> Result<Self> {
        world.leave_out_animated_statics();
        let (mut living, body) = (Living::new(world, is_demo)?, Creation::player(start));
        if world.land.dats.portal().entry(body.setup)?.is_some() {
            living.life.apply(OFFLINE_PLAYER, Event::Create(Box::new(body)));
        }
        Ok(Self {
            living,
            link: Link::None,
            chat: Log::default(),
            guid: OFFLINE_PLAYER,
            player: Player::new(Body::human(), start),
            chase: ChaseCamera::default(),
            motion: Motion::Walking,
            destination: start,
            refusal: None,
            selection: None,
            shot: None,
            controls: Controls::default(),
            seconds: 0.0,
            size,
            fov,
        })
    }

    pub(crate) fn teleport(&mut self, place: Place) {
        if self.is_refused_online("local teleport") {
            return;
        }
        (self.destination, self.refusal, self.selection) = (place, None, None);
        match self.motion {
            Motion::Walking => self.player.teleport(place),
            _ => self.motion = Motion::TakingOff(place),
        }
    }

    pub(crate) fn is_flying(&self) -> bool {
        matches!(self.motion, Motion::Flying(_) | Motion::TakingOff(_))
    }

    /// Takes off from where the camera is, or lets the body fall from there.
    pub(crate) fn fly_or_land(&mut self) {
        if self.is_refused_online("flying") {
            return;
        }
        match (&self.motion, self.shot) {
            (Motion::Flying(_), _) if matches!(self.link, Link::Recording(_)) => self.motion = Motion::watching(),
            (Motion::Walking, _) if self.player.is_teleporting() => self.motion = Motion::TakingOff(self.destination),
            (Motion::Walking | Motion::Watching(_), Some(Shot { camera, .. })) => {
                self.motion = Motion::Flying(Flyer::new(camera.eye, camera.forward))
            }
            (Motion::Flying(flyer), _) => {
                let place = flyer.place();
                self.motion = Motion::Walking;
                self.teleport(place);
            }
            _ => {}
        }
    }

    /// As `/loc` would print it; `None` during a teleport.
    pub(crate) fn place(&self) -> Option<Place> {
        match &self.motion {
            Motion::Walking => self.player.place().filter(|_| !self.player.is_teleporting()),
            Motion::Flying(flyer) => Some(flyer.place()),
            Motion::TakingOff(_) => None,
            Motion::Watching(_) => Some(self.destination),
        }
    }

    /// Uses what is selected, as a door or a portal.
    pub(crate) fn use_selection(&mut self) {
        if let (Some(Pick { object: ObjectId::Live(guid), .. }), Some(place)) = (self.selection, self.place()) {
            self.use_object(guid, place);
        }
    }

    /// Fails if the place to start at does not exist.
    pub(crate) fn ensure_started(&self) -> Result<()> {
        match &self.refusal {
            Some(why) if self.shot.is_none() && !self.is_flying() && matches!(self.link, Link::None) => bail!("{why}"),
            _ => Ok(()),
        }
    }

    fn camera(&self, eye: Position, direction: Vec3) -> Camera {
        Camera::new(eye, direction, self.fov.to_radians(), self.size)
    }

    fn walk(&mut self, world: &World) -> Option<Shot> {
        let Controls { forward, sideways, turn, walk, jump, look, .. } = self.controls;
        self.chase.turn(look[0], look[1] + self.controls.tilt * DEGREES_PER_SECOND * self.seconds);
        self.chase.zoom(ZOOM_STEP.powf(-self.controls.zoom));
        if !self.controls.orbits {
            self.player.set_heading(self.player.heading() + self.chase.take_yaw());
        }
        if self.controls.was_interrupted {
            self.player.cancel_jump();
        }
        let (wish, life) = (Intent { forward, sideways, turn, walk, jump_held: jump }, &mut self.living.life);
        let intent = match &mut self.link {
            Link::Server(online) => online.steer(wish, &mut self.player, life, self.seconds),
            _ => wish,
        };
        match (
            life.drive(self.guid, &mut self.player, self.seconds, intent, self.living.surroundings.space()),
            &mut self.link,
        ) {
            (Ok(jump), Link::Server(online)) => {
                online.report(&self.player, wish, jump, world.has_arrived(self.player.focus()), life)
            }
            (Ok(_), _) => {}
            (Err(why), Link::Server(online)) => {
                online.lose_place();
                self.refusal = Some(format!("the server's place for you cannot be used: {why}"));
            }
            (Err(why @ PlacementError::NoSuchRoom(_)), _) => self.refusal = Some(why.to_string()),
            // Any other place can at least be looked at.
            (Err(why), _) => {
                (self.refusal, self.motion) =
                    (Some(format!("flying, because {why}")), Motion::TakingOff(self.destination))
            }
        }
        let feet = self.place()?.position();
        let view = self.chase.update(self.seconds, &self.player, self.living.surroundings.space())?;
        self.living.life.conceal(self.guid, view.distance < CONCEALING_METRES);
        let light = Position { point: feet.point + Vec3::unit_z() * VIEWER_LIGHT_HEIGHT, ..feet };
        Some(Shot { camera: self.camera(view.eye, view.direction), light })
    }

    fn fly(&mut self, world: &World) -> Option<Shot> {
        if let Motion::TakingOff(place) = self.motion
            && world.has_arrived(place.cell)
        {
            self.motion = Motion::Flying(Flyer::above(&place, world));
            if place.cell.is_indoor() && world.cell(place.cell).is_none() {
                self.refusal = Some(PlacementError::NoSuchRoom(place.cell).to_string());
                self.motion = self
                    .shot
                    .map_or(Motion::Walking, |shot| Motion::Flying(Flyer::new(shot.camera.eye, shot.camera.forward)));
            }
        }
        let Motion::Flying(flyer) = &mut self.motion else { return None };
        self.living.life.conceal(self.guid, matches!(self.link, Link::None));
        flyer.fly(&self.controls, self.seconds, world);
        let (eye, direction) = (flyer.eye, flyer.direction());
        Some(self.camera(eye, direction).into())
    }

    /// A second click on the same object uses it.
    fn select(&mut self, camera: &Camera) {
        let Some([x, y]) = self.controls.click.take() else { return };
        let pick = self.living.surroundings.space().pick(camera.eye, camera.ray(x, y), PICKING_METRES);
        if std::mem::replace(&mut self.selection, pick).map(|old| old.object) == pick.map(|new| new.object) {
            self.use_selection();
        }
    }
}

impl Director for Game {
    fn advance(&mut self, world: &mut World, pool: &Pool) -> Shot {
        self.listen(world);
        let focus = match &self.motion {
            Motion::Walking => self.player.focus(),
            Motion::Flying(flyer) => flyer.eye.cell,
            Motion::TakingOff(place) => place.cell,
            Motion::Watching(_) => self.destination.cell,
        };
        self.living.surroundings.update(focus, pool);
        let shot = match self.motion {
            Motion::Walking => self.walk(world),
            Motion::Flying(_) | Motion::TakingOff(_) => self.fly(world),
            Motion::Watching(_) => self.watch(),
        };
        let Some(shot) = shot else {
            // The world streams round the camera, so that waits at the destination.
            let cell = if self.is_flying() { self.destination.cell } else { self.player.focus() };
            let waiting = Flyer::above(&self.destination, world);
            return self
                .camera(Position { cell, point: waiting.eye.seen_from(cell.landblock()) }, waiting.direction())
                .into();
        };
        self.select(&shot.camera);
        self.living.advance(self.seconds, self.place().map_or(shot.camera.eye, |place| place.position()), world, pool);
        *self.shot.insert(shot)
    }

    fn pose(&mut self, live: &mut Live, seen: &[bool], pool: &Pool) {
        self.living.life.pose(live, seen, pool);
    }
}
