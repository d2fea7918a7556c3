//! A model standing in a landblock.

use std::sync::Arc;

use storm_dat::{CylSphere, Sphere};
use storm_geometry::{Bounds, ObjectId, Pose};
use ultraviolet::Vec3;

use crate::round::Round;
use crate::shapes::{Model, Part};
use crate::tree::PlacedTree;

#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) id: ObjectId,
    pub(crate) model: Arc<Model>,
    pub(crate) pose: Pose,
    pub(crate) scale: f32,
    /// The first parts' poses, relative to the object. The others are at rest.
    pub(crate) posed: Vec<Pose>,
    /// Round what collides.
    pub(crate) solid_bounds: Bounds,
    /// Round what is drawn.
    pub(crate) drawn_bounds: Bounds,
    /// Those two in the object's own frame, once it has moved.
    own_bounds: Option<[Bounds; 2]>,
}

fn placed(bounds: Bounds, pose: Pose, scale: Vec3) -> Bounds {
    if bounds.is_empty() { bounds } else { Bounds::around(bounds.corners().map(|corner| pose.apply(corner * scale))) }
}

impl Object {
    pub(crate) fn new(id: ObjectId, model: Arc<Model>, pose: Pose, scale: f32) -> Self {
        let (solid_bounds, drawn_bounds) = (Bounds::EMPTY, Bounds::EMPTY);
        let mut object =
            Self { id, model, pose, scale, posed: Vec::new(), solid_bounds, drawn_bounds, own_bounds: None };
        object.measure();
        object
    }

    /// Works out the bounds anew. An object with a nonsensical pose or scale gets none, and so is never met.
    pub(crate) fn measure(&mut self) {
        self.own_bounds = None;
        self.set_bounds(self.bounds_of_parts());
    }

    /// Its bounds become a little loose, but cost the same however many parts it has.
    pub(crate) fn move_to(&mut self, pose: Pose) {
        self.pose = Pose::default();
        let own = self.own_bounds.unwrap_or_else(|| self.bounds_of_parts());
        (self.pose, self.own_bounds) = (pose, Some(own));
        self.set_bounds(own.map(|bounds| placed(bounds, pose, Vec3::one())));
    }

    /// Round their trees, and round what they draw.
    fn bounds_of_parts(&self) -> [Bounds; 2] {
        let (mut solid, mut drawn) = (Bounds::EMPTY, Bounds::EMPTY);
        for (part, pose) in self.parts(Vec3::zero()) {
            solid = solid.union(&placed(part.mesh.tree_bounds, pose, Vec3::broadcast(part.scale.z * self.scale)));
            drawn = drawn.union(&placed(part.mesh.drawn_bounds, pose, part.scale * self.scale));
        }
        [solid, drawn]
    }

    fn set_bounds(&mut self, [trees, drawn]: [Bounds; 2]) {
        let solid = self.rounds(Vec3::zero()).fold(trees, |all, round| all.union(&round.bounds()));
        let sensible = |bounds: Bounds| self.scale > 0.0 && bounds.half_size().mag_sq().is_finite();
        [self.solid_bounds, self.drawn_bounds] =
            [solid, drawn].map(|bounds| if sensible(bounds) { bounds } else { Bounds::EMPTY });
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.solid_bounds.union(&self.drawn_bounds)
    }

    /// Each part and where it is, with the whole object moved by `offset`.
    pub(crate) fn parts(&self, offset: Vec3) -> impl Iterator<Item = (&Part, Pose)> {
        let whole = Pose { origin: self.pose.origin + offset, ..self.pose };
        self.model.parts.iter().enumerate().map(move |(index, part)| {
            let local = self.posed.get(index).unwrap_or(&part.rest);
            (part, whole.compose(&Pose { origin: local.origin * self.scale, rotation: local.rotation }))
        })
    }

    /// Rough shapes to click on: each part's box and each round solid's, or else a metre above its origin.
    pub(crate) fn outlines(&self, offset: Vec3) -> impl Iterator<Item = Bounds> {
        let parts =
            self.parts(offset).map(|(part, pose)| placed(part.mesh.drawn_bounds, pose, part.scale * self.scale));
        let stand_in = self.bounds().is_empty().then(|| self.stand_in().moved(offset));
        parts.chain(self.rounds(offset).map(|round| round.bounds())).chain(stand_in)
    }

    /// For what is only particles.
    pub(crate) fn stand_in(&self) -> Bounds {
        Bounds::around([self.pose.origin + Vec3::unit_z() * 0.5]).grown(0.5)
    }

    /// The original scales a tree evenly, by the part's scale along z.
    pub(crate) fn trees(&self, offset: Vec3) -> impl Iterator<Item = PlacedTree<'_>> {
        let has_trees = self.model.cylinders.is_empty() && self.model.spheres.is_empty();
        self.parts(offset).take_while(move |_| has_trees).filter_map(|(part, pose)| {
            let scale = part.scale.z * self.scale;
            Some(PlacedTree { tree: part.mesh.tree.as_ref().filter(|_| scale > 0.0)?, pose, scale })
        })
    }

    pub(crate) fn rounds(&self, offset: Vec3) -> impl Iterator<Item = Round> {
        let scale = self.scale;
        let place = move |point: Vec3| self.pose.apply(point * scale) + offset;
        let cylinders = self.model.cylinders.iter().map(move |&CylSphere { origin, radius, height }| {
            Round::Cylinder(CylSphere { origin: place(origin), radius: radius * scale, height: height * scale })
        });
        let ball = move |ball: &Sphere| Round::Ball(Sphere { origin: place(ball.origin), radius: ball.radius * scale });
        cylinders.chain(self.model.spheres.iter().map(ball))
    }
}
