//! Models: parts in their rest pose, each with its detail levels.

use std::sync::Arc;

use storm_dat::Setup;
use storm_geometry::{Bounds, Pose};
use ultraviolet::Vec3;

use crate::layout::{Transform, to_rgb};
use crate::library::Form;
use crate::light::PointLight;
use crate::mesh::{Facing, Mesh};

/// Within this distance the original shows every model's first level.
const FULL_DETAIL_METRES: f32 = 50.0;

/// One detail level.
pub struct Level {
    /// It is shown nearer than this, at scale 1.
    pub until: f32,
    /// `None` draws nothing.
    pub mesh: Option<Arc<Mesh>>,
}

impl Level {
    /// From a degrade record's greatest distance, which is the original's limit at any modern frame rate.
    pub(crate) fn new(max_distance: f32, mesh: Option<Arc<Mesh>>) -> Self {
        Self { until: if max_distance > 0.0 { max_distance + FULL_DETAIL_METRES } else { 0.0 }, mesh }
    }
}

/// A GfxObj at every distance.
pub struct Shape {
    /// Near to far, and never empty; the last has no end.
    pub levels: Vec<Level>,
    /// Distances are measured to here.
    pub sort_centre: Vec3,
    /// Round the vertices of the GfxObj itself.
    pub named_bounds: Bounds,
    /// Round every level and its doorways, however it turns. Empty if none draws anything.
    pub bounds: Bounds,
    /// What its instances hold as their [`materials`](crate::Instance::materials).
    pub materials: u16,
    /// So that the next finish finds the same triangles.
    _form: Option<Arc<Form>>,
}

impl Shape {
    pub(crate) fn new(
        mut levels: Vec<Level>,
        materials: u16,
        sort_centre: Vec3,
        named_bounds: Bounds,
        form: Option<Arc<Form>>,
    ) -> Self {
        match levels.last_mut() {
            Some(last) => last.until = f32::INFINITY,
            None => levels.push(Level::new(f32::INFINITY, None)),
        }
        let bounds = levels
            .iter()
            .filter_map(|level| level.mesh.as_deref())
            .map(swept)
            .fold(Bounds::EMPTY, |all, one| all.union(&one));
        Self { levels, sort_centre, named_bounds, bounds, materials, _form: form }
    }

    /// The level for `distance`: from the eye to the sort centre, over the part's scale along z.
    #[inline]
    pub fn level_at(&self, distance: f32) -> usize {
        self.levels.iter().position(|level| distance < level.until).unwrap_or(self.levels.len() - 1)
    }

    /// The mesh for `distance`; see [`Self::level_at`].
    #[inline]
    pub fn mesh_at(&self, distance: f32) -> Option<&Mesh> {
        self.levels[self.level_at(distance)].mesh.as_deref()
    }

    /// The centre and radius of a sphere round [`Self::bounds`], for a part with this transform and scale.
    #[inline]
    pub fn sphere(&self, transform: &Transform, scale: Vec3) -> (Vec3, f32) {
        (transform.apply(self.bounds.centre()), self.bounds.half_size().mag() * scale.abs().component_max())
    }
}

fn swept(mesh: &Mesh) -> Bounds {
    let doorways = Bounds::around(mesh.facade.openings.iter().flat_map(|opening| &opening.polygon.corners).copied());
    let bounds = mesh.bounds.union(&doorways);
    let kept_axis = match mesh.facing {
        _ if bounds.is_empty() => return bounds,
        Facing::Fixed => return bounds,
        Facing::Freely => None,
        Facing::AboutX => Some(0),
        Facing::AboutY => Some(1),
        Facing::AboutZ => Some(2),
    };
    let mut farthest = bounds.min.abs().max_by_component(bounds.max.abs());
    kept_axis.inspect(|&axis| farthest[axis] = 0.0);
    let mut swept = Bounds::around([Vec3::zero()]).grown(farthest.mag());
    kept_axis.inspect(|&axis| (swept.min[axis], swept.max[axis]) = (bounds.min[axis], bounds.max[axis]));
    swept
}

/// One rigid piece of a model.
#[derive(Clone)]
pub struct Part {
    /// What it looks like.
    pub shape: Arc<Shape>,
    /// Relative to the object, not to any other part.
    pub pose: Pose,
    /// Along its own axes.
    pub scale: Vec3,
}

impl Part {
    /// Its pose and scale in the landblock, when its object stands at `object` with `scale`.
    #[inline]
    pub fn placed(&self, object: &Pose, scale: f32) -> (Pose, Vec3) {
        (object.compose(&Pose { origin: self.pose.origin * scale, rotation: self.pose.rotation }), self.scale * scale)
    }
}

/// A Setup, or a GfxObj on its own.
pub struct Model {
    /// In their rest pose.
    pub parts: Vec<Part>,
    /// In the model's own space.
    pub lights: Vec<PointLight>,
    /// Round its parts at rest. The cells that an object is listed in are found with this box.
    pub reach: Bounds,
    /// The record, for a Setup.
    pub setup: Option<Arc<Setup>>,
}

impl Model {
    pub(crate) fn new(shapes: Vec<Arc<Shape>>, setup: Option<Arc<Setup>>) -> Self {
        let mut at_rest = setup.iter().flat_map(|setup| setup.parts_at_rest());
        let part = |shape: Arc<Shape>| match at_rest.next() {
            Some((_, frame, scale)) => Part { shape, pose: Pose::new(frame.origin, frame.orientation), scale },
            None => Part { shape, pose: Pose::default(), scale: Vec3::one() },
        };
        let parts: Vec<Part> = shapes.into_iter().map(part).collect();
        drop(at_rest);
        let solid_parts = parts.iter().filter(|part| !part.shape.named_bounds.is_empty());
        let corners = solid_parts
            .flat_map(|part| part.shape.named_bounds.corners().map(|corner| part.pose.apply(corner * part.scale)));
        let lights = setup.iter().flat_map(|setup| &setup.lights).map(|(_, light)| PointLight {
            position: light.view_space_location.origin,
            colour: to_rgb(light.color),
            intensity: light.intensity,
            falloff: light.falloff,
        });
        Self { reach: Bounds::around(corners), lights: lights.collect(), parts, setup }
    }

    /// Its lights, when it stands at `pose` with `scale`.
    pub fn lights_at(&self, pose: Pose, scale: f32) -> impl Iterator<Item = PointLight> {
        self.lights.iter().map(move |light| PointLight { position: pose.apply(light.position * scale), ..*light })
    }
}
