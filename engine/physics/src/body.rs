//! Something that moves and collides.

use storm_dat::{Setup, Sphere};
use storm_geometry::{CellId, Plane, Pose, Position};
use ultraviolet::Vec3;

use crate::FLOOR_Z;

/// A sphere outside this range of radii is nonsense, and is left out.
const RADII: std::ops::RangeInclusive<f32> = 0.001..=100.0;
/// What is placed when a model has no spheres.
const STAND_IN: Sphere = Sphere { origin: Vec3::new(0.0, 0.0, 0.1), radius: 0.1 };

/// A floor is level, for a sled, if its normal points up by more than this: a sixth of a degree.
const LEVEL_Z: f32 = 0.999_995_4;

/// Which other players a player bumps into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// Only the impenetrable.
    Peaceful,
    /// Other killers too.
    Killer,
    /// Other "lite" killers too.
    Lite,
    /// All of them.
    Impenetrable,
}

/// What kind of thing a body or obstacle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A door, a chest, a dropped sword.
    Thing,
    /// Cannot be stood on, and does not stop the camera.
    Creature,
    /// A creature that passes through most other players.
    Player(Stance),
    /// Stops dead at whatever it hits, and is in nobody's way.
    Missile,
}

impl Role {
    pub(crate) fn is_creature(self) -> bool {
        matches!(self, Self::Creature | Self::Player(_))
    }

    pub(crate) fn passes_through(self, other: Self) -> bool {
        match (self, other) {
            (_, Self::Missile) => true,
            (Self::Player(Stance::Impenetrable), _) | (_, Self::Player(Stance::Impenetrable)) => false,
            (Self::Player(own), Self::Player(other)) => own != other || own == Stance::Peaceful,
            _ => false,
        }
    }
}

/// How a body loses speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    friction: f32,
    elasticity: f32,
    /// Whether it stops dead at whatever it hits.
    pub is_inelastic: bool,
    /// Whether it glides over level ground until it is slow.
    pub is_sledding: bool,
}

impl Default for Surface {
    fn default() -> Self {
        Self::new(None, None)
    }
}

impl Surface {
    /// `friction` is the part of its velocity that a second on the ground takes away: 0.95, unless from 0 to 1 is given.
    /// `elasticity` is the part with which it bounces: 0.05, and at most 0.1.
    pub fn new(friction: Option<f32>, elasticity: Option<f32>) -> Self {
        Self {
            friction: friction.filter(|friction| (0.0..=1.0).contains(friction)).unwrap_or(0.95),
            elasticity: elasticity.filter(|it| !it.is_nan()).map_or(0.05, |elasticity| elasticity.clamp(0.0, 0.1)),
            is_inelastic: false,
            is_sledding: false,
        }
    }

    /// As in the original, a sled glides on the level while it is fast, and stops dead once it is slow.
    pub(crate) fn friction(&self, speed: f32, floor: Vec3) -> f32 {
        match speed {
            ..1.25 if self.is_sledding => 1.0,
            2.5.. if self.is_sledding && floor.z > LEVEL_Z => 0.2,
            _ => self.friction,
        }
    }

    /// What is left of `velocity` after it meets a face with this normal.
    pub(crate) fn bounce(&self, velocity: Vec3, normal: Vec3) -> Vec3 {
        let approach = velocity.dot(normal).min(0.0);
        if self.is_inelastic { Vec3::zero() } else { velocity - normal * (approach * (1.0 + self.elasticity)) }
    }
}

/// The plane that a body rests on. It is kept as a point, because a plane's `d` is coarse far from the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub(crate) point: Vec3,
    pub(crate) normal: Vec3,
    /// The body may be sunk into it: water, or the top of something round.
    pub(crate) soft: bool,
}

impl Contact {
    /// The floor that a wedged body is given.
    pub(crate) fn level_under(foot: Sphere) -> Self {
        Self { point: foot.origin - Vec3::unit_z() * foot.radius, normal: Vec3::unit_z(), soft: false }
    }

    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.point)
    }

    pub(crate) fn is_walkable(&self) -> bool {
        self.normal.z >= FLOOR_Z
    }
}

/// A foot sphere and perhaps a head sphere, and all that they carry from one step to the next.
/// [`Space::place`](crate::Space::place) puts it in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// The room that holds the centre of the foot sphere, or else the land cell under the body.
    pub cell: CellId,
    /// From the corner of that cell's landblock. The rotation may be set at any time.
    pub pose: Pose,
    /// What it has from jumping, falling or being thrown. Walking is not part of it.
    pub velocity: Vec3,
    /// The velocity that it takes on leaving the ground, unless this is zero.
    pub stride: Vec3,
    /// Its own obstacle, which it does not collide with.
    pub guid: Option<u32>,
    /// Decides what it passes through.
    pub role: Role,
    /// Whether it ignores every creature and player, as one whose meetings a server settles.
    pub passes_creatures: bool,
    /// Whether it falls.
    pub has_gravity: bool,
    /// Whether it slides along a brink instead of walking over it.
    pub keeps_from_edges: bool,
    /// Whether it passes through every obstacle that is not static.
    pub is_ethereal: bool,
    /// Whether the houses of [`Space::bar`](crate::Space::bar) keep it out.
    pub heeds_barriers: bool,
    /// How it slows down and bounces.
    pub surface: Surface,
    /// Set by a step in which its velocity carried it into something. Whoever cares clears it.
    pub has_struck: bool,
    pub(crate) spheres: [Sphere; 2],
    /// With none, the first is a stand-in: it can be placed, but not moved.
    pub(crate) sphere_count: u8,
    pub(crate) step_up: f32,
    pub(crate) step_down: f32,
    pub(crate) contact: Option<Contact>,
    /// The level normal of what it last ran into.
    pub(crate) sliding: Option<Vec3>,
    /// How many steps in a row have got it nowhere.
    pub(crate) stalls: u8,
    /// Off the ground: a spot that it has stayed near, and for how many seconds.
    pub(crate) hang: Option<(Vec3, f32)>,
}

impl Body {
    /// A peaceful player with the figures of the game's human.
    pub fn human() -> Self {
        let spheres = [0.475, 1.35].map(|z| Sphere { origin: Vec3::new(0.0, 0.0, z), radius: 0.48 });
        Self::new(&spheres, 0.6, 1.5, 1.0, Role::Player(Stance::Peaceful))
    }

    /// From a Setup's first two spheres and its step heights.
    pub fn from_setup(setup: &Setup, scale: f32, role: Role) -> Self {
        Self::new(&setup.spheres, setup.step_up_height, setup.step_down_height, scale, role)
    }

    fn new(given: &[Sphere], step_up: f32, step_down: f32, scale: f32, role: Role) -> Self {
        let (mut spheres, mut sphere_count) = ([STAND_IN; 2], 0);
        let scaled = given.iter().map(|sphere| Sphere { origin: sphere.origin * scale, radius: sphere.radius * scale });
        let sensible = scaled.filter(|sphere| RADII.contains(&sphere.radius) && sphere.origin.mag() <= *RADII.end());
        for (slot, sphere) in spheres.iter_mut().zip(sensible) {
            *slot = sphere;
            sphere_count += 1;
        }
        let height =
            |height: f32| Some(height * scale).filter(|height| RADII.contains(height)).unwrap_or(*RADII.start());
        Self {
            cell: CellId::default(),
            pose: Pose::default(),
            velocity: Vec3::zero(),
            stride: Vec3::zero(),
            guid: None,
            role,
            passes_creatures: false,
            has_gravity: true,
            keeps_from_edges: true,
            is_ethereal: false,
            heeds_barriers: false,
            surface: Surface::default(),
            has_struck: false,
            spheres,
            sphere_count,
            step_up: height(step_up),
            step_down: height(step_down),
            contact: None,
            sliding: None,
            stalls: 0,
            hang: None,
        }
    }

    /// Whether it has spheres of its own. Without them it can be placed, but not moved.
    pub fn has_shape(&self) -> bool {
        self.sphere_count > 0
    }

    /// Takes the spheres and step heights of `other`, and says whether they differ from its own.
    pub fn take_shape(&mut self, other: &Self) -> bool {
        let shape = |body: &Self| (body.spheres, body.sphere_count, body.step_up, body.step_down);
        let differs = shape(self) != shape(other);
        (self.spheres, self.sphere_count, self.step_up, self.step_down) = shape(other);
        differs
    }

    /// Where its origin is: between the feet.
    pub fn position(&self) -> Position {
        Position { cell: self.cell, point: self.pose.origin }
    }

    /// The centre of the foot sphere: the point that is in [`Self::cell`].
    pub fn centre(&self) -> Position {
        Position { cell: self.cell, point: self.pose.apply(self.spheres[0].origin) }
    }

    /// Whether it stands on something that can be walked on.
    pub fn on_ground(&self) -> bool {
        self.contact.is_some_and(|contact| contact.is_walkable())
    }

    /// What it stands or slides on.
    pub fn contact_plane(&self) -> Option<Plane> {
        self.contact.map(|contact| Plane::through(contact.point, contact.normal))
    }

    /// Takes off with [`Self::stride`] and this upward speed. Says whether it could: it must be on the ground.
    pub fn jump(&mut self, speed: f32) -> bool {
        let can = self.on_ground() && speed > 0.0 && speed.is_finite();
        if can {
            (self.velocity, self.contact, self.stalls) = (self.stride + Vec3::unit_z() * speed, None, 0);
        }
        can
    }
}
