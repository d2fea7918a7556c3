//! The script of the scenes that run the window's whole frame: a player, a link, the interface, sound and submitting.

use anyhow::Result;
use storm_frame::{Director, Engine};
use storm_geometry::{Place, Position};
use storm_launch::Launch;
use storm_link::{Link, Recorder};
use storm_play::{FIXED_STEP, Play};
use storm_render::{Delivery, Overlay};
use storm_settings::DEFAULT_FOV;
use ultraviolet::Vec3;

use super::flyby::add_crowd;
use super::script::Script;

/// From the player to the middle of a crowd.
const CROWD_METRES: f32 = 12.0;

/// What the program adds to a game's frame.
pub trait Fittings {
    /// Those that only a player opens.
    fn open_panels(&mut self, play: &Play);
    /// Whether something in the interface has changed.
    fn is_due(&self, play: &Play) -> bool;
    /// Runs the frame's jobs, with the interface's among them if it `lays_out`.
    fn record(&mut self, engine: &mut Engine, play: &mut Play, lays_out: bool) -> Result<u32>;
    /// The interface as last laid out.
    fn overlay(&mut self) -> &mut Overlay;
    /// Plays the frame's sounds.
    fn sound(&mut self, engine: &Engine, play: &mut Play);
}

/// Makes them for a new engine.
pub type Fit<'a> = &'a dyn Fn(&Engine) -> Box<dyn Fittings>;

/// A player who stands and looks from side to side.
pub(super) struct Played {
    pub(super) play: Play,
    pub(super) fittings: Box<dyn Fittings>,
    /// Whether every frame is to lay the interface out.
    pub(super) is_restless: bool,
    /// Whether the last did because something had changed.
    has_changed: bool,
    /// Of the look, to each side.
    degrees: f32,
    /// How far the look has gone.
    turned: f32,
}

/// Where a [`Played`] scene is.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// One of the demo's.
    pub(super) place: &'static str,
    pub(super) degrees: f32,
    /// Figures and particles round the place, besides the townsfolk.
    pub(super) crowd: [usize; 2],
    /// Part of its name.
    pub(super) weather: Option<&'static str>,
}

impl Setting {
    /// For the scenes whose camera is on a route.
    pub(super) const TOWN: Self = Self { place: "town", degrees: 0.0, crowd: [0; 2], weather: None };
}

impl Played {
    /// Delivers the frame with the interface over it.
    pub(super) fn paint(&mut self, engine: &mut Engine, delivery: Delivery<'_>) -> Result<()> {
        let overlay = self.fittings.overlay();
        engine.renderer.deliver(match delivery {
            Delivery::Discard => Delivery::Discard,
            Delivery::Offscreen | Delivery::Overlaid(_) => Delivery::Overlaid(overlay),
            Delivery::Window { size, mode, .. } => Delivery::Window { size, mode, overlay },
        })?;
        Ok(())
    }

    pub(super) fn new(
        launch: &Launch,
        engine: &mut Engine,
        link: Box<dyn Link>,
        place: Place,
        setting: Setting,
        fit: Fit<'_>,
    ) -> Result<Self> {
        let mut play = Play::new(&mut engine.world, link, place, DEFAULT_FOV)?;
        play.mirror.record_with(Recorder::new(true, None)?);
        if let Some(name) = setting.weather {
            engine.time.weather = storm_launch::find_weather(&engine.world.sky, name)?;
        }
        let feet = launch.arrive(engine, &place)?;
        let ahead = Position { point: feet.point + place.pose.rotation * Vec3::unit_y() * CROWD_METRES, ..feet };
        add_crowd(&mut play.mirror, engine, setting.crowd, ahead);
        play.settle(feet, engine)?;
        play.seconds = FIXED_STEP;
        // The player is placed, and comes to rest.
        for _ in 0..(1.0 / FIXED_STEP) as u32 {
            let eye = play.advance(&engine.world, &mut engine.live, &engine.pool).camera.eye;
            play.mirror.finish_loading(eye, engine)?;
        }
        Ok(Self {
            play,
            fittings: fit(engine),
            is_restless: false,
            has_changed: false,
            degrees: setting.degrees,
            turned: 0.0,
        })
    }
}

impl Script for Played {
    const TIMES_DELIVERY: bool = true;

    fn rewind(&mut self) {}

    fn load(&mut self, engine: &mut Engine, _: f32) -> Result<bool> {
        let Some(camera) = self.play.camera() else { return Ok(true) };
        self.play.mirror.finish_loading(camera.eye, engine)
    }

    fn record(&mut self, engine: &mut Engine, progress: f32, size: [u32; 2]) -> Result<u32> {
        let turned = (progress * std::f32::consts::TAU).sin() * self.degrees;
        (self.play.controls.look[0], self.play.size) = (turned - std::mem::replace(&mut self.turned, turned), size);
        self.has_changed = !self.is_restless && self.fittings.is_due(&self.play);
        self.fittings.record(engine, &mut self.play, self.is_restless || self.has_changed)
    }

    fn was_steady(&self) -> bool {
        !self.is_restless && !self.has_changed
    }

    fn deliver(&mut self, engine: &mut Engine, delivery: Delivery<'_>) -> Result<()> {
        self.paint(engine, delivery)?;
        self.fittings.sound(engine, &mut self.play);
        Ok(())
    }
}
