//! The player in the world: walking, flying or being watched, and the camera that follows.

use anyhow::{Result, bail};
use storm_frame::{Director, Engine, Shot};
use storm_geometry::{Place, Position};
use storm_jobs::Pool;
use storm_link::Link;
use storm_net::{Action, Event, Location, Phase, Request, Summary};
use storm_physics::{Body, PlacementError};
use storm_state::State;
use storm_visibility::Camera;
use storm_walker::{ChaseCamera, Intent, Jump, Player, Skills, View};
use storm_world::World;
use ultraviolet::Vec3;

use crate::chat_file::ChatFile;
use crate::controls::DEGREES_PER_SECOND;
use crate::flyer::Flyer;
use crate::portal_space::PortalSpace;
use crate::reporter::Reporter;
use crate::scene::Lookout;
use crate::sightlines::Sightlines;
use crate::{Controls, Mirror, Scene, recording};

/// The original's step for one notch of the wheel.
const ZOOM_STEP: f32 = 1.2;
/// Of a key that zooms.
const NOTCHES_PER_SECOND: f32 = 6.0;
/// Above the feet, as in the original.
const VIEWER_LIGHT_HEIGHT: f32 = 2.0;
/// How far it hangs back towards the camera. Straight overhead, as in the original, it gives the player's back no
/// light, and whatever the room's lamps miss there is black beside what they saturate.
const VIEWER_LIGHT_BEHIND: f32 = 1.25;
/// Nearer than this, the camera would be looking through the player's own head.
const CONCEALING_METRES: f32 = 0.7;
/// The player's guid until a link gives one. Any other could be somebody else's.
const NOBODY: u32 = 0;

pub(crate) enum Motion {
    /// Behind the player, also while its body waits for its landblock.
    Following,
    Flying(Flyer),
    /// About to fly from here, once it has loaded.
    TakingOff(Place),
}

/// How far the link and the player agree on where that is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Footing {
    /// The link is yet to say, or the player cannot be put where it said.
    #[default]
    Adrift,
    /// It is waiting to hear that the place has loaded.
    Arriving,
    Sure,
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
    pub(crate) motion: Motion,
    /// Where the last teleport was meant to go.
    pub(crate) destination: Place,
    /// The last that showed anything; `None` until the first arrival.
    pub(crate) shot: Option<Shot>,
    pub(crate) sightlines: Sightlines,
    footing: Footing,
    pub(crate) reporter: Reporter,
    /// Those that moved the player in the last frame; `None` if a server led it.
    keys: Option<Intent>,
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
            motion: Motion::Following,
            destination: start,
            shot: None,
            sightlines: Sightlines::default(),
            footing: Footing::Adrift,
            reporter: Reporter::default(),
            keys: None,
            chat_file: None,
            last_told: None,
            was_orbiting: false,
            preview: None,
        })
    }

    /// Empties the world, and takes it from `link` from now on. Gives the one that it had.
    pub fn join(&mut self, link: Box<dyn Link>) -> Box<dyn Link> {
        (self.motion, self.refusal, self.footing, self.reporter) =
            (Motion::Following, None, Footing::Adrift, Reporter::default());
        self.mirror.join(link)
    }

    /// Goes on in a world that has loaded nothing yet, as after the device or the files have changed.
    pub fn move_into(&mut self, world: &mut World) -> Result<()> {
        world.leave_out_animated_statics();
        if let (Motion::Following, Some(place)) = (&self.motion, self.place()) {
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
        !matches!(self.motion, Motion::Following)
    }

    /// Whether the player stands where the link has put it, and may act.
    pub fn has_arrived(&self) -> bool {
        self.footing == Footing::Sure && !self.player.is_teleporting()
    }

    /// As `/loc` would print it; `None` during a teleport.
    pub fn place(&self) -> Option<Place> {
        match &self.motion {
            Motion::Following if !self.mirror.state.source.is_steered() => self.mirror.whereabouts(),
            Motion::Following => self.player.place().filter(|_| !self.player.is_teleporting()),
            Motion::Flying(flyer) => Some(flyer.place()),
            Motion::TakingOff(_) => None,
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
            camera: self.camera(),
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

        match self.motion {
            Motion::Following if self.mirror.state.source.lets_roam() => self.player.teleport(place),
            Motion::Following => self.player.teleport_as_told(place),
            _ => self.motion = Motion::TakingOff(place),
        }
    }

    /// Tells the user if the link cannot take it.
    pub(crate) fn request(&mut self, request: impl Into<Request>) -> bool {
        self.mirror.request(request.into()).inspect_err(|why| self.mirror.state.chat.note(why)).is_ok()
    }

    fn guid(&self) -> u32 {
        self.mirror.state.player.unwrap_or(NOBODY)
    }

    fn seen_from(&self, eye: Position, direction: Vec3) -> Camera {
        Camera::new(eye, direction, self.fov.to_radians(), self.size)
    }

    /// Where the player is, or is about to be.
    fn viewer(&self) -> Position {
        self.place().unwrap_or(self.destination).position()
    }

    fn listen(&mut self, viewer: Position) {
        let (mut placed, is_seeking) = (None, self.mirror.is_seeking);
        let Self { mirror, footing, reporter, teleports, portal_space, .. } = self;
        mirror.listen(self.seconds, viewer, |event| match *event {
            Event::Phase(Phase::Choosing) | Event::Ended(_) => (*footing, *reporter) = Default::default(),
            Event::Teleporting => {
                *footing = Footing::Adrift;
                portal_space.enter();
            }
            Event::Placed { location, teleported } => {
                *footing = if teleported || *footing == Footing::Arriving { Footing::Arriving } else { Footing::Sure };
                (placed, *teleports) = (Some(location), *teleports + u32::from(teleported));
                if teleported {
                    portal_space.enter();
                }
            }
            _ => {}
        });
        // A seek is a cut, whatever teleports it passes.
        if is_seeking {
            self.portal_space = PortalSpace::default();
        }
        if let Some(location) = placed.filter(|_| self.mirror.state.source.is_steered()) {
            // The place that the user gave may say more: that it is on the ground, however high that is.
            let is_as_asked = location == Location::new(self.destination.cell, &self.destination.pose);
            self.go(if is_as_asked { self.destination } else { location.place() });
        }
        let own =
            |it: storm_state::Abilities| Skills { run: it.run, jump: it.jump, burden: it.burden, stamina: it.stamina };
        self.player.skills = self.mirror.state.character.abilities().map(own).unwrap_or_default();
    }

    /// Gives the degrees by which the body is to turn with the camera.
    fn aim_camera(&mut self) -> f32 {
        let Controls { look, tilt, swing, zoom, approach, orbits, resets_camera, .. } = self.controls;
        let (turns_body, degrees) =
            (!orbits && self.mirror.state.source.is_steered(), DEGREES_PER_SECOND * self.seconds);
        let (of_body, of_camera) = if turns_body { (look[0], 0.0) } else { (0.0, look[0]) };
        self.chase.turn(of_camera + swing * degrees, look[1] + tilt * degrees);
        self.chase.zoom(ZOOM_STEP.powf(-zoom - approach * NOTCHES_PER_SECOND * self.seconds));
        if resets_camera {
            self.chase.reset();
        }
        let has_let_go = std::mem::replace(&mut self.was_orbiting, orbits) && turns_body;
        of_body + if has_let_go { self.chase.take_yaw() } else { 0.0 }
    }

    fn walk(&mut self, world: &World) -> Option<View> {
        let (turned, guid) = (self.aim_camera(), self.guid());
        self.player.set_heading(self.player.heading() + turned);
        let Controls { forward, sideways, turn, walk, jump, was_interrupted, .. } = self.controls;
        let keys = Intent { forward, sideways, turn, walk, jump_held: jump };
        let is_held_still = self.footing != Footing::Sure;
        if was_interrupted || is_held_still {
            self.player.cancel_jump();
        }
        let Mirror { actors, surroundings, .. } = &mut self.mirror;
        let (was_on_errand, intent) = (actors.is_on_errand(guid), if is_held_still { Intent::default() } else { keys });
        let outcome = actors.drive(guid, &mut self.player, self.seconds, intent, surroundings.space());
        // The server is waiting to see the player arrive.
        self.reporter.is_urgent |= was_on_errand && !actors.is_on_errand(guid);
        let keys = (!actors.is_player_led()).then_some(keys);
        // A stick that only trembles is no new move.
        let moves = |it: Intent| ([it.forward, it.sideways, it.turn].map(|axis| axis.partial_cmp(&0.0)), it.jump_held);
        if keys.is_some_and(|keys| moves(keys) != moves(self.keys.unwrap_or_default())) {
            self.mirror.state.stop_attacking();
        }
        self.keys = keys;
        match outcome {
            Ok(jump) => self.report(keys, jump, world),
            Err(why) => self.fail_to_arrive(why),
        }
        self.place()?;
        self.chase.update(self.seconds, &self.player, self.mirror.surroundings.space())
    }

    /// Tells the link what the player has done in this frame, and which `keys` the user holds.
    fn report(&mut self, keys: Option<Intent>, jump: Option<Jump>, world: &World) {
        if self.footing == Footing::Arriving && !self.player.is_teleporting() && world.has_arrived(self.player.focus())
        {
            self.footing = Footing::Sure;
            self.request(Action::Arrived);
        }
        if self.has_arrived() {
            let (guid, body) = (self.guid(), self.player.body());
            if let Some((playing, recorder)) = self.mirror.actors.motion(guid).zip(self.mirror.live_recorder()) {
                recorder.follow(guid, recording::stride(body, playing));
            }
            self.reporter
                .actions(self.mirror.now, &self.player, keys, self.mirror.state.stance(), jump)
                .for_each(|action| _ = self.request(action));
        }
    }

    fn fail_to_arrive(&mut self, why: PlacementError) {
        if !self.mirror.state.source.lets_roam() {
            // Until it hears this, a server hides the player, refuses a recall, and in the end logs it off.
            self.request(Action::Arrived);
            self.footing = Footing::Adrift;
            self.refusal = Some(format!("the server's place for you cannot be used: {why}. Try /lifestone"));
        } else if matches!(why, PlacementError::NoSuchRoom(_)) {
            self.refusal = Some(why.to_string());
        } else {
            // Any other place can at least be looked at.
            (self.refusal, self.motion) = (Some(format!("flying, because {why}")), Motion::TakingOff(self.destination));
        }
    }

    fn watch(&mut self, world: &World) -> Option<View> {
        self.aim_camera();
        let old = std::mem::replace(&mut self.destination, self.mirror.whereabouts()?).cell;
        let cell = self.destination.cell;
        let has_land = || world.block(cell.landblock()).is_some_and(|block| block.ground.is_some());
        let is_missing =
            world.has_arrived(cell) && !if cell.is_indoor() { world.cell(cell).is_some() } else { has_land() };
        if is_missing != self.refusal.is_some() || (is_missing && cell != old) {
            self.refusal = is_missing
                .then(|| format!("the recording is at {cell}, which these files lack; it needs the game's own"));
        }
        Some(self.chase.follow(self.seconds, &self.destination, self.mirror.surroundings.space()))
    }

    fn follow(&mut self, world: &World) -> Option<Shot> {
        let view = if self.mirror.state.source.is_steered() { self.walk(world) } else { self.watch(world) }?;
        let (feet, guid) = (self.place()?.position(), self.guid());
        self.mirror.actors.conceal(guid, view.distance < CONCEALING_METRES);
        let behind = view.direction.xy() * -view.distance.min(VIEWER_LIGHT_BEHIND);
        let light = Position { point: feet.point + Vec3::new(behind.x, behind.y, VIEWER_LIGHT_HEIGHT), ..feet };
        Some(Shot { camera: self.seen_from(view.eye, view.direction), light, portal_space: 0.0 })
    }

    fn through_portal_space(&mut self, shot: Shot, has_arrived: bool) -> Shot {
        let is_stranded = self.refusal.is_some() || self.mirror.state.player.is_none();
        let passing = self.portal_space.pass(shot, has_arrived || is_stranded, self.seconds);
        if self.has_portal_space { passing } else { shot }
    }

    fn fly(&mut self, world: &World) -> Option<Shot> {
        if let Motion::TakingOff(place) = self.motion
            && world.has_arrived(place.cell)
        {
            self.motion = Motion::Flying(Flyer::above(&place, world));
            if place.cell.is_indoor() && world.cell(place.cell).is_none() {
                self.refusal = Some(PlacementError::NoSuchRoom(place.cell).to_string());
                let back = |camera: Camera| Motion::Flying(Flyer::new(camera.eye, camera.forward));
                self.motion = self.camera().map_or(Motion::Following, back);
            }
        }
        self.mirror.actors.conceal(self.guid(), self.mirror.state.source.is_steered());
        let Motion::Flying(flyer) = &mut self.motion else { return None };
        flyer.fly(&self.controls, self.seconds, world);
        let (eye, direction) = (flyer.eye, flyer.direction());
        Some(self.seen_from(eye, direction).into())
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
            // The world streams round the camera, so that waits at the destination.
            let (cell, waiting) =
                (if is_walking { self.player.focus() } else { focus }, Flyer::above(&self.destination, world));
            let eye = Position { cell, point: waiting.eye.seen_from(cell.landblock()) };
            let shot = self.through_portal_space(self.seen_from(eye, waiting.direction()).into(), false);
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
