//! Moves a body in steps no longer than its radius, testing where each one ends.
//!
//! The sweep keeps an accepted spot and a candidate. The contact plane is forgotten at every step, and comes back in
//! one of three ways only: a test finds it again, a refused step restores it, or a wedged body is given one.

mod barrier;
mod insert;
mod place;
mod solid;
mod trees;

use storm_dat::Sphere;
use storm_geometry::EPSILON;
use ultraviolet::Vec3;

pub use place::PlacementError;

use crate::body::Contact;
use crate::cells::{Cell, Scope};
use crate::face::Face;
use crate::tree::PlacedTree;
use crate::{Body, LANDING_Z, Role, Space, direction_of};

/// At this many stalls a body loses its velocity.
pub(crate) const STALLS_TO_STOP: u8 = 2;
/// At this many it is given a floor, so that it can walk or jump out.
const STALLS_TO_STAND: u8 = 3;
/// A move of more steps is refused.
const MOST_STEPS: f32 = 1000.0;
/// A walker that is stopped ends no farther than this from what stopped it.
const CLOSEST_APPROACH: f32 = 0.015;
/// A step off a ledge is lengthened by up to so many sixteenths of the radius to clear the ledge's face.
const LEDGE_STRETCHES: u8 = 4;

/// What a test makes of the candidate.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Clear,
    /// It was moved: test again.
    Adjusted,
    /// It was moved along a wall: forget the contact plane and test again.
    Slid,
    /// This step is refused.
    Collided,
}

/// The question that is put to the geometry.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// An ordinary step, on the ground or in the air.
    Move,
    /// Lift the foot onto whatever floor it is sunk into, by about this much at most.
    Rest(f32),
    /// Is the foot over a floor? `Collided` means yes.
    Support,
    /// Does the body overlap anything?
    Overlap,
    /// Move the body out of the cell's own walls.
    PushOut,
}

#[derive(Clone, Copy)]
struct Spot<'a> {
    origin: Vec3,
    cell: Cell<'a>,
}

/// A polygon brushed by a sphere that was not moving against it.
#[derive(Clone, Copy)]
struct Graze {
    normal: Vec3,
    by_foot: bool,
}

/// What a sweep ran into.
#[derive(Clone, Copy, Default)]
pub(crate) struct Met {
    pub(crate) normal: Option<Vec3>,
    pub(crate) obstacle: Option<u32>,
}

/// A copy is a save point: trial steps are made on one.
#[derive(Clone, Copy)]
struct Sweep<'a> {
    scope: Scope<'a>,
    body: &'a Body,
    /// From the body's origin, along the world's axes.
    spheres: [Sphere; 2],
    accepted: Spot<'a>,
    candidate: Spot<'a>,
    /// The contact plane of the candidate.
    contact: Option<Contact>,
    /// The contact plane at the accepted spot, even while jumping from it.
    last_contact: Option<Contact>,
    /// Whether the body rests on that plane.
    in_contact: bool,
    sliding: Option<Vec3>,
    stalls: u8,
    stopped: bool,
    met: Met,
    /// The polygon that the foot was last rested on.
    floor: Option<(&'a Face, PlacedTree<'a>)>,
    /// Set when a foot in the air touches something, to the normal of that.
    landing: Option<Vec3>,
    graze: Option<Graze>,
    /// The part of a probe or a landing step that resting has not yet taken back.
    budget: f32,
    /// The least upward part of a normal that counts as a floor just now.
    slope_limit: f32,
    /// Whether the candidate reaches a room, so that the inside of a building's shell is not solid.
    reaches_room: bool,
    /// Whether this step found a floor below, but no space to stand on it.
    cramped: bool,
    /// Whether the body is being put somewhere, and so comes from nowhere.
    is_placing: bool,
}

/// Moves `body` by `offset` as far as the world allows. `None` if the sweep could not begin.
pub(crate) fn sweep(space: &Space, body: &mut Body, offset: Vec3) -> Option<Met> {
    let steps = (offset.mag() / body.spheres[0].radius).ceil();
    if body.sphere_count == 0 || !(1.0..=MOST_STEPS).contains(&steps) {
        return None;
    }
    let (scope, cell) = Scope::at(space, body.cell)?;
    let before = *body;
    let mut sweep = Sweep::new(scope, &before, Spot { origin: body.pose.origin, cell });
    for step in 0..steps as u32 {
        let Some(offset) = sweep.bend(offset / steps, step == 0) else {
            if step == 0 {
                return None;
            }
            break;
        };
        sweep.advance(offset);
        if sweep.stalls != 0 || (before.role == Role::Missile && sweep.met.normal.is_some()) {
            break;
        }
    }
    sweep.store(body)?;
    Some(sweep.met)
}

impl<'a> Sweep<'a> {
    fn new(scope: Scope<'a>, body: &'a Body, spot: Spot<'a>) -> Self {
        let contact = body.contact.filter(|contact| body.velocity.dot(contact.normal) <= EPSILON);
        Self {
            scope,
            body,
            spheres: body.spheres.map(|sphere| Sphere { origin: body.pose.rotation * sphere.origin, ..sphere }),
            accepted: spot,
            candidate: spot,
            contact,
            last_contact: body.contact,
            in_contact: contact.is_some(),
            sliding: body.sliding,
            stalls: body.stalls,
            stopped: false,
            met: Met::default(),
            floor: None,
            landing: None,
            graze: None,
            budget: 1.0,
            slope_limit: LANDING_Z,
            reaches_room: false,
            cramped: false,
            is_placing: false,
        }
    }

    fn store(&self, body: &mut Body) -> Option<()> {
        let position = self.scope.position(self.accepted.cell, self.accepted.origin)?;
        let shift = self.scope.home.offset_from(position.cell.landblock());
        (body.cell, body.pose.origin) = (position.cell, position.point);
        body.contact = self.contact.map(|contact| Contact { point: contact.point + shift, ..contact });
        (body.sliding, body.stalls) = (self.sliding, self.stalls);
        if self.stopped {
            body.velocity = Vec3::zero();
        }
        Some(())
    }

    fn sphere_count(&self) -> usize {
        self.body.sphere_count.max(1).into()
    }

    /// The candidate's foot and head; only the first [`Self::sphere_count`] are real.
    fn placed_spheres(&self) -> [Sphere; 2] {
        self.spheres.map(|sphere| Sphere { origin: sphere.origin + self.candidate.origin, ..sphere })
    }

    fn foot(&self) -> Sphere {
        self.placed_spheres()[0]
    }

    /// The foot and the way up, in the frame of `tree`.
    #[inline]
    fn foot_in(&self, tree: PlacedTree) -> (Sphere, Vec3) {
        (tree.sphere_in(self.foot()), tree.direction_in(Vec3::unit_z()))
    }

    fn head(&self) -> Option<Sphere> {
        (self.sphere_count() == 2).then(|| self.placed_spheres()[1])
    }

    fn travel(&self) -> Vec3 {
        self.candidate.origin - self.accepted.origin
    }

    fn is_walking(&self) -> bool {
        self.in_contact && self.last_contact.is_some_and(|contact| contact.is_walkable())
    }

    /// Turns a step along the floor and the last wall. `None` if nothing is left of it.
    fn bend(&mut self, offset: Vec3, is_first: bool) -> Option<Vec3> {
        let along_floor = match self.contact.map(|contact| (contact.normal, contact.normal.dot(offset))) {
            Some((normal, into)) if into <= 0.0 => offset - normal * into,
            Some((normal, out)) => offset - Vec3::unit_z() * (out / normal.z),
            None => offset,
        };
        let along_wall = self.sliding.filter(|wall| wall.dot(offset) < 0.0).map(|wall| match self.contact {
            Some(floor) => {
                direction_of(floor.normal.cross(wall)).map_or(Vec3::zero(), |crease| crease * crease.dot(offset))
            }
            None => offset - wall * wall.dot(offset),
        });
        let is_a_move = |offset: &Vec3| offset.mag() >= EPSILON;
        // Pressed squarely against a wall, test it again: it may be a door that has opened, or a stair not yet reached.
        match along_wall {
            Some(offset) if is_a_move(&offset) || !is_first => Some(offset),
            _ => Some(along_floor),
        }
        .filter(is_a_move)
    }

    /// One step. The original refuses a step whole, and is saved from stopping short or sticking at a ledge by its
    /// uneven frames. Ticks here are all alike, so a walker's obstructed step is tried at other lengths.
    fn advance(&mut self, offset: Vec3) {
        let start = *self;
        if self.try_step(offset) || !start.is_walking() {
            return;
        }
        let length = offset.mag();
        let unobstructed = |metres: f32| {
            let mut trial = start;
            trial.try_step(offset * (metres / length)).then_some(trial)
        };
        if self.cramped {
            let stretch = |times: u8| length + f32::from(times) * self.spheres[0].radius / 16.0;
            if let Some(clear) = (1..=LEDGE_STRETCHES).map(stretch).find_map(unobstructed) {
                *self = clear;
                return;
            }
        }
        let (mut free, mut blocked) = (CLOSEST_APPROACH, length);
        let Some(mut closest) = (free < blocked).then(|| unobstructed(free)).flatten() else { return };
        while blocked - free > CLOSEST_APPROACH {
            let middle = (free + blocked) / 2.0;
            match unobstructed(middle) {
                Some(trial) => (closest, free) = (trial, middle),
                None => blocked = middle,
            }
        }
        *self = closest;
        self.try_step(offset * (1.0 - free / length));
    }

    /// Makes and settles one step, and says whether nothing was in its way.
    fn try_step(&mut self, offset: Vec3) -> bool {
        self.lift_out_of_floor();
        self.candidate.origin += offset;
        let earlier_hit = self.met.normal.take();
        (self.contact, self.floor, self.landing, self.graze, self.cramped) = (None, None, None, None, false);
        let accepted = self.insert(Mode::Move, 3) == Answer::Clear;
        let unobstructed = accepted && self.met.normal.is_none() && (self.contact.is_some() || !self.cramped);
        self.met.normal = self.met.normal.or(earlier_hit);
        let is_free = if accepted { self.accept() } else { self.refuse() };
        self.sliding = self.met.normal.and_then(|normal| direction_of(normal.xy().xyz()));
        if self.body.has_gravity {
            self.count_stall(is_free);
        }
        (self.last_contact, self.in_contact) = (self.contact, self.contact.is_some());
        unobstructed
    }

    fn lift_out_of_floor(&mut self) {
        let Some(floor) = self.contact.filter(|contact| !contact.soft) else { return };
        let foot = self.foot();
        let sunk = foot.radius - floor.distance(foot.origin);
        if sunk > EPSILON && sunk / floor.normal.z < foot.radius {
            self.candidate.origin.z += sunk / floor.normal.z;
        }
    }

    /// Says whether the body moved.
    fn accept(&mut self) -> bool {
        let moved = self.travel().mag() >= EPSILON;
        self.accepted = self.candidate;
        moved
    }

    /// Goes back to the accepted spot, and says whether the body still stands on its floor there.
    fn refuse(&mut self) -> bool {
        self.candidate = self.accepted;
        self.met.normal.get_or_insert(Vec3::unit_z());
        self.stopped |= self.last_contact.is_some();
        let foot = self.foot();
        self.contact = self.last_contact.filter(|floor| floor.distance(foot.origin).abs() < foot.radius + EPSILON);
        self.contact.is_some() && self.is_walking()
    }

    fn count_stall(&mut self, is_free: bool) {
        self.stalls = if is_free { 0 } else { (self.stalls + 1).min(STALLS_TO_STAND) };
        if self.stalls == STALLS_TO_STAND {
            self.contact = Some(Contact::level_under(self.foot()));
        }
    }
}
