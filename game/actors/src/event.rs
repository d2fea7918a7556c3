//! What goes into [`Actors`](crate::Actors), and what comes out.

use storm_animation::{Command, Motion};
use storm_assets::Appearance;
use storm_geometry::{Place, Position, behaviour, state};
use storm_physics::Surface;
use ultraviolet::Vec3;

/// Something that happens to the object with some guid.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// It comes to be, in place of any other with its guid.
    Create(Box<Creation>),
    /// It is gone.
    Remove,
    /// It is here now, and no longer held. It is shown gliding there, unless that is far.
    Move {
        /// Where.
        place: Place,
        /// From a jump or a throw; walking is not part of it.
        velocity: Vec3,
        /// The key of the Setup's pose to lie in, if not the resting one.
        placement: Option<u32>,
    },
    /// It is here at once.
    Teleport(Place),
    /// It jumps or is thrown.
    Velocity {
        /// Metres a second.
        linear: Vec3,
        /// Radians a second about the world's axes.
        angular: Vec3,
    },
    /// What it keeps doing. This ends any journey or turn.
    Motion(Motion),
    /// The style of whatever it does next.
    Stance(u16),
    /// What it does once.
    Action(Command),
    /// It walks or runs somewhere.
    GoTo(Journey),
    /// For a second it faces this object, and slides up to it.
    Stick(u32),
    /// It gives up walking somewhere, but finishes a turn.
    Halt,
    /// It turns on the spot.
    Face {
        /// Towards this object, if that is known.
        object: Option<u32>,
        /// Otherwise to this many degrees clockwise from north.
        heading: f32,
        /// A factor on the usual rate.
        speed: f32,
    },
    /// Its new [state](storm_geometry::state).
    State(u32),
    /// Its new [behaviour](storm_geometry::behaviour).
    Behaviour(u32),
    /// Its new size and translucency.
    Resize {
        /// Uniform.
        scale: f32,
        /// From 0 to 1.
        translucency: f32,
    },
    /// Its new looks. The old ones are shown until these have loaded.
    Appearance(Appearance),
    /// Another takes hold of it.
    Attach(Holder),
    /// It leaves the scene, as into a pack, until it is moved or attached.
    Detach,
    /// It makes a sound from its sound table.
    Sound {
        /// Which.
        key: u32,
        /// From 0 to 1.
        volume: f32,
    },
    /// It plays a script from its script table.
    Script {
        /// The key there.
        effect: u32,
        /// Chooses among the effect's scripts.
        intensity: f32,
    },
    /// It plays the PhysicsScript with this id.
    ScriptById(u32),
}

/// A new object. A table id of 0 means the Setup's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Creation {
    /// Bits of [`behaviour`].
    pub behaviour: u32,
    /// Players are creatures too.
    pub is_creature: bool,
    /// The id of a Setup or a GfxObj.
    pub setup: u32,
    /// How it differs from that.
    pub appearance: Appearance,
    /// Its motions.
    pub motion_table: u32,
    /// Its sounds.
    pub sound_table: u32,
    /// Its scripts.
    pub script_table: u32,
    /// The effect and intensity that a hook means by "the default script".
    pub default_script: Option<(u32, f32)>,
    /// Uniform.
    pub scale: f32,
    /// From 0 to 1. Hooks can add to it, but not take from it.
    pub translucency: f32,
    /// Bits of [`state`].
    pub state: u32,
    /// Its friction and elasticity.
    pub surface: Surface,
    /// With neither this nor a holder, it is not in the scene.
    pub place: Option<Place>,
    /// The key of the Setup's pose to lie in, if not the resting one.
    pub placement: Option<u32>,
    /// Who holds it.
    pub holder: Option<Holder>,
    /// What it is already doing: a door that is created open does not swing.
    pub motion: Motion,
}

impl Creation {
    /// A solid, weightless thing, as its Setup has it.
    pub fn new(setup: u32, place: Option<Place>) -> Self {
        Self {
            behaviour: 0,
            is_creature: false,
            setup,
            appearance: Appearance::default(),
            motion_table: 0,
            sound_table: 0,
            script_table: 0,
            default_script: None,
            scale: 1.0,
            translucency: 0.0,
            state: state::LIT,
            surface: Surface::default(),
            place,
            placement: None,
            holder: None,
            motion: Motion::default(),
        }
    }

    /// The game's human, as a player's character.
    pub fn player(place: Place) -> Self {
        let body = Self::new(0x0200_0001, Some(place));
        Self {
            behaviour: behaviour::PLAYER,
            is_creature: true,
            motion_table: 0x0900_0001,
            state: state::CREATURE,
            ..body
        }
    }
}

/// How one object is held by another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    /// Who holds it. Until that object is there, neither is this.
    pub guid: u32,
    /// A key of the holder's holding locations.
    pub location: u32,
    /// The key of the held Setup's pose.
    pub placement: u32,
}

/// Where to go, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Journey {
    /// The end.
    pub point: Position,
    /// While this object is known, the end is wherever it is, and distances count between the two bodies' edges.
    pub object: Option<u32>,
    /// How near is there.
    pub stop_within: f32,
    /// It runs if it is farther than this from being there.
    pub run_beyond: f32,
    /// A factor on walking, running and turning.
    pub speed: f32,
    /// A further factor on running.
    pub run_rate: f32,
    /// Degrees clockwise to face on arriving: from north, or from the way to the object.
    pub heading: Option<f32>,
    /// It gives up when it is this far from where it set off.
    pub longest: f32,
    /// Whether it [sticks](Event::Stick) to the object on arriving.
    pub sticks: bool,
}

impl Journey {
    /// An ordinary walk right up to `point`.
    pub fn walk(point: Position) -> Self {
        Self {
            point,
            object: None,
            stop_within: 0.0,
            run_beyond: f32::INFINITY,
            speed: 1.0,
            run_rate: 1.0,
            heading: None,
            longest: f32::INFINITY,
            sticks: false,
        }
    }
}

/// Which sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    /// The id of a Wave.
    Wave(u32),
    /// An entry of a SoundTable.
    Table {
        /// The table's id.
        table: u32,
        /// The entry's key.
        key: u32,
    },
}

/// A sound to be played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundRequest {
    /// Which.
    pub sound: Sound,
    /// Where.
    pub position: Position,
    /// From 0 to 1.
    pub volume: f32,
    /// The chance that it is played at all.
    pub probability: f32,
}

/// Where an object is shown, and how large it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// Of its origin.
    pub place: Place,
    /// From there to the top of its head; 0 without a model.
    pub height: f32,
    /// Likewise to its side.
    pub radius: f32,
}
