//! What the user is doing in the world.

use anyhow::{Result, bail};
use storm_geometry::{Place, Position};
use storm_jobs::Pool;
use storm_visibility::Camera;
use storm_world::{LARGEST_RADIUS, World};
use ultraviolet::Vec3;

use super::flyer::Flyer;
use super::input::Controls;
use super::keys::Action;
use crate::engine::{Director, Engine, Shot};
use crate::session::Session;

pub(super) struct Play {
    flyer: Option<Flyer>,
    /// Where a teleport is going, until that has loaded.
    destination: Option<Place>,
    /// Why the last teleport failed.
    pub(super) refusal: Option<String>,
    pub(super) is_demo: bool,
    controls: Controls,
    seconds: f32,
    size: [u32; 2],
    fov: f32,
}

impl Play {
    pub(super) fn new(session: &Session, _: &Engine, fov: f32) -> Result<Self> {
        let (controls, is_demo) = (Controls::default(), session.is_demo);
        Ok(Self {
            flyer: None,
            destination: Some(session.start),
            refusal: None,
            is_demo,
            controls,
            seconds: 0.0,
            size: [1, 1],
            fov,
        })
    }

    pub(super) fn act(&mut self, action: Action, engine: &mut Engine) {
        let time = &mut engine.time;
        match action {
            Action::Earlier => time.day_share = (time.day_share - 1.0 / 24.0).rem_euclid(1.0),
            Action::Later => time.day_share = (time.day_share + 1.0 / 24.0).rem_euclid(1.0),
            Action::Weather => time.weather = (time.weather + 1) % engine.world.sky.weathers().len().max(1),
            Action::Nearer => engine.radius = engine.radius.saturating_sub(1),
            Action::Farther => engine.radius = (engine.radius + 1).min(LARGEST_RADIUS),
            _ => {}
        }
    }

    pub(super) fn teleport(&mut self, place: Place) {
        (self.destination, self.refusal) = (Some(place), None);
    }

    /// Sets what the next frame is to do.
    pub(super) fn steer(&mut self, controls: Controls, seconds: f32, size: [u32; 2], engine: &mut Engine) {
        (self.controls, self.seconds, self.size) = (controls, seconds, size);
        engine.time.seconds += f64::from(seconds);
        engine.time.day_share =
            (engine.time.day_share + seconds / engine.world.sky.day_length() as f32).rem_euclid(1.0);
    }

    /// As `/loc` would print it.
    pub(super) fn place(&self) -> Option<Place> {
        self.flyer.map(|flyer| flyer.place())
    }

    /// Fails if the place to start at does not exist.
    pub(super) fn ensure_arrived(&self) -> Result<()> {
        match (&self.refusal, &self.flyer) {
            (Some(why), None) => bail!("{why}"),
            _ => Ok(()),
        }
    }
}

impl Director for Play {
    fn advance(&mut self, world: &mut World, _: &Pool) -> Shot {
        if let Some(place) = self.destination.take_if(|place| world.has_arrived(place.cell)) {
            match place.cell.is_indoor() && world.cell(place.cell).is_none() {
                true => self.refusal = Some(format!("these files have no usable cell {}", place.cell)),
                false => self.flyer = Some(Flyer::above(&place, world)),
            }
        }
        if let Some(flyer) = self.flyer.as_mut().filter(|_| self.destination.is_none()) {
            flyer.fly(&self.controls, self.seconds, world);
        }
        let waiting = self.destination.map(|place| Flyer::new(place.position(), place.pose.rotation * Vec3::unit_y()));
        let flyer = waiting.or(self.flyer).unwrap_or(Flyer::new(Position::default(), Default::default()));
        Camera::new(flyer.eye, flyer.direction(), self.fov.to_radians(), self.size).into()
    }
}
