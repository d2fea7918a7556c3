//! A game as the user sees and steers it, frame by frame.

mod filming;
mod walking;

use anyhow::{Result, bail};
use storm_frame::{Director, Engine, Shot};
use storm_geometry::{Place, Position};
use storm_jobs::Pool;
use storm_link::Link;
use storm_net::{Request, Summary};
use storm_physics::Body;
use storm_state::State;
use storm_visibility::Camera;
use storm_walker::{ChaseCamera, Intent, Player};
use storm_world::World;

use self::walking::Footing;
use crate::chat_file::ChatFile;
use crate::flyer::Flyer;
use crate::portal_space::PortalSpace;
use crate::reporter::Reporter;
use crate::scene::Lookout;
use crate::sightlines::Sightlines;
use crate::{Controls, Mirror, Scene};

/// The player's guid until a link gives one. Any other could be somebody else's.
const NOBODY: u32 = 0;

/// Where the camera is.
pub(crate) enum Vantage {
    /// Behind the player, also while its body waits for its landblock.
    Following,
    Flying(Flyer),
    /// About to fly from here, once it has loaded.
    TakingOff(Place),
}

/// A game as the user sees and steers it.
pub struct Play {
    /// What the link has said.
    pub mirror: Mirror,
    /// The body that the user steers.
    pub player: Player,
    /// The camera behind it.
    pub chase: ChaseCamera,
    /// What the next frame is to do.
    pub controls: Controls,
    /// Over how long.
    pub seconds: f32,
    /// Of the picture, in pixels.
    pub size: [u32; 2],
    /// The vertical angle of view, in degrees.
    pub fov: f32,
    /// Why the player is not where it was meant to be.
    pub refusal: Option<String>,
    /// Counts the player's teleports.
    pub teleports: u32,
    /// While this is set, all is seen from there and loaded round there. The player goes on where it is.
    pub staged_shot: Option<Shot>,
    /// Whether teleports lead through portal space.
    pub has_portal_space: bool,
    pub(crate) portal_space: PortalSpace,
    pub(crate) vantage: Vantage,
    /// Where the last teleport was meant to go.
    pub(crate) destination: Place,
    /// The last that showed anything; `None` until the first arrival.
    shot: Option<Shot>,
    sightlines: Sightlines,
    footing: Footing,
    pub(crate) reporter: Reporter,
    /// Those that moved the player in the last frame: none, if a server led it.
    keys: Intent,
    pub(crate) chat_file: Option<ChatFile>,
    /// The name of the last to whom the player sent a tell.
    pub(crate) last_told: Option<String>,
    was_orbiting: bool,
    /// The heading of the new character that is on show.
    pub(crate) preview: Option<f32>,
}

impl Play {
    /// Before `world` has loaded anything. The camera waits at `start` until `link` says where the player is.
    pub fn new(world: &mut World, link: Box<dyn Link>, start: Place, fov: f32) -> Result<Self> {
        world.leave_out_animated_statics();
        Ok(Self {
            mirror: Mirror::new(world, link)?,
            player: Player::new(Body::human(), start),
            chase: ChaseCamera::default(),
            controls: Controls::default(),
            seconds: 0.0,
            size: [1, 1],
            fov,
            refusal: None,
            teleports: 0,
            staged_shot: None,
            has_portal_space: false,
            portal_space: PortalSpace::default(),
            vantage: Vantage::Following,
            destination: start,
            shot: None,
            sightlines: Sightlines::default(),
            footing: Footing::Adrift,
            reporter: Reporter::default(),
            keys: Intent::default(),
            chat_file: None,
            last_told: None,
            was_orbiting: false,
            preview: None,
        })
    }

    /// Empties the world, and takes it from `link` from now on. Gives the one that it had.
    pub fn join(&mut self, link: Box<dyn Link>) -> Box<dyn Link> {
        (self.vantage, self.refusal, self.footing, self.reporter) =
            (Vantage::Following, None, Footing::Adrift, Reporter::default());
        self.mirror.join(link)
    }

    /// Goes on in a world that has loaded nothing yet, as after the device or the files have changed.
    pub fn move_into(&mut self, world: &mut World) -> Result<()> {
        world.leave_out_animated_statics();
        if let (Vantage::Following, Some(place)) = (&self.vantage, self.place()) {
            self.destination = place;
            self.player.teleport_as_told(place);
        }
        self.mirror.move_into(world)
    }

    /// Lets a few seconds pass in fixed steps before the player sets foot in the world, whose place is `feet`.
    pub fn settle(&mut self, feet: Position, engine: &mut Engine) -> Result<()> {
        self.listen(feet);
        self.mirror.settle(feet, true, engine)
    }

    /// Logs off, and gives what a server sent if that was counted.
    pub fn close(self) -> Option<Summary> {
        self.mirror.link.close()
    }

    /// Whether the camera has left the player.
    pub fn is_flying(&self) -> bool {
        !matches!(self.vantage, Vantage::Following)
    }

    /// Whether the player stands where the link has put it, and may act.
    pub fn has_arrived(&self) -> bool {
        self.footing == Footing::Sure && !self.player.is_teleporting()
    }

    /// As `/loc` would print it; `None` during a teleport.
    pub fn place(&self) -> Option<Place> {
        match &self.vantage {
            Vantage::Following if !self.mirror.state.source.is_steered() => self.mirror.whereabouts(),
            Vantage::Following => self.player.place().filter(|_| !self.player.is_teleporting()),
            Vantage::Flying(flyer) => Some(flyer.place()),
            Vantage::TakingOff(_) => None,
        }
    }

    /// The camera of the last frame that showed anything.
    pub fn camera(&self) -> Option<Camera> {
        self.shot.map(|shot| shot.camera)
    }

    /// Fails if the user has asked to start at a place that does not exist.
    pub fn ensure_started(&self) -> Result<()> {
        let source = self.mirror.state.source;
        match &self.refusal {
            Some(why) if self.shot.is_none() && !self.is_flying() && source.lets_roam() && source.is_steered() => {
                bail!("{why}")
            }
            _ => Ok(()),
        }
    }

    /// Its scene and its state, to be used at the same time.
    pub fn split(&mut self) -> (Scene<'_>, &State) {
        let lookout = Lookout {
            place: self.place(),
            is_flying: self.is_flying(),
            jump_power: self.player.jump_power(),
            // Names and marks would show through portal space.
            camera: self.camera().filter(|_| !(self.has_portal_space && self.portal_space.is_shown())),
            refusal: &self.refusal,
            sightlines: &mut self.sightlines,
        };
        let seconds = self.mirror.scaled(self.seconds);
        let Mirror { actors, surroundings, state, .. } = &mut self.mirror;
        (Scene { actors, space: surroundings.space_mut(), seconds, viewer: None, lookout }, state)
    }

    /// Puts the player or the flying camera there.
    pub(crate) fn go(&mut self, place: Place) {
        (self.destination, self.refusal) = (place, None);
        match self.vantage {
            Vantage::Following if self.mirror.state.source.lets_roam() => self.player.teleport(place),
            Vantage::Following => self.player.teleport_as_told(place),
            _ => self.vantage = Vantage::TakingOff(place),
        }
    }

    /// Tells the user if the link cannot take it.
    pub(crate) fn request(&mut self, request: impl Into<Request>) -> bool {
        self.mirror.request(request.into()).inspect_err(|why| self.mirror.state.chat.note(why)).is_ok()
    }

    fn guid(&self) -> u32 {
        self.mirror.state.player.unwrap_or(NOBODY)
    }

    /// Where the player is, or is about to be.
    fn viewer(&self) -> Position {
        self.place().unwrap_or(self.destination).position()
    }
}

impl Director for Play {
    type Animation<'a> = Scene<'a>;
    type State = State;

    fn simulate(&mut self, world: &World, pool: &Pool) -> (Shot, Scene<'_>, &State) {
        self.listen(self.viewer());
        self.leave_what_is_far(self.viewer());
        self.turn_preview();
        self.choose_next_target();
        ChatFile::copy(&mut self.chat_file, &mut self.mirror.state.chat);
        let is_walking = !self.is_flying() && self.mirror.state.source.is_steered();
        let focus = if is_walking { self.player.focus() } else { self.viewer().cell };
        let staged_eye = self.staged_shot.map(|shot| shot.camera.eye);
        self.mirror.surroundings.update(staged_eye.map_or(focus, |eye| eye.cell), pool);
        let Some(shot) = (if self.is_flying() { self.fly(world) } else { self.follow(world) }) else {
            let shot = self.wait_in(if is_walking { self.player.focus() } else { focus }, world);
            let (scene, state) = self.split();
            return (shot, scene, state);
        };
        let shot = self.staged_shot.unwrap_or(shot);
        self.controls.click.take().inspect(|&click| self.click(click, &shot.camera));
        self.shot = Some(shot);
        let near = world.progress(1);
        let shot = self.through_portal_space(shot, near.loaded == near.wanted);
        let (viewer, (mut scene, state)) = (self.place().map_or(shot.camera.eye, |it| it.position()), self.split());
        scene.viewer = staged_eye.or(Some(viewer));
        (shot, scene, state)
    }
}
