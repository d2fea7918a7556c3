//! A mesh, or a choice of meshes, standing somewhere in the scene.

use std::sync::Arc;

use storm_geometry::{CellId, ObjectId, Pose};
use ultraviolet::{DMat3, DRotor3, DVec3};

use crate::mesh::{Mesh, widen};
use crate::tree::{Extent, Ray};

/// A part that is scaled flat keeps this much thickness, so that rays can be taken into its frame.
const LEAST_SCALE: f64 = 1e-6;

/// A room, or `None` for the outdoors.
pub(crate) type Space = Option<CellId>;

/// A rigid placement in the scene's frame, which is that of its middle landblock.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    pub(crate) origin: DVec3,
    pub(crate) axes: DMat3,
}

impl Stance {
    pub(crate) fn at(origin: DVec3) -> Self {
        Self { origin, axes: DMat3::identity() }
    }

    pub(crate) fn apply(&self, point: DVec3) -> DVec3 {
        self.origin + self.axes * point
    }

    /// Where `inner`, given relative to this, ends up.
    pub(crate) fn then(&self, inner: &Pose) -> Self {
        let [w, x, y, z] = inner.quaternion().map(f64::from);
        let rotation = DRotor3::from_quaternion_array([x, y, z, w]).normalized().into_matrix();
        Self { origin: self.apply(widen(inner.origin)), axes: self.axes * rotation }
    }

    /// The axes once a billboard mode has turned them; unturned where the mode gives no direction.
    #[inline]
    fn facing(&self, eye: DVec3, mode: u32) -> DMat3 {
        let away = self.origin - eye;
        let [x, y, z] = self.axes.cols;
        let unit = |vector: DVec3| (vector.mag_sq() > 1e-18).then(|| vector.normalized());
        let across = |axis: DVec3| unit(away - axis * away.dot(axis));
        let turned = match mode {
            2 => unit(away).map(|y| {
                let x = unit(DVec3::new(y.y, -y.x, 0.0)).unwrap_or(DVec3::unit_x());
                DMat3::new(x, y, x.cross(y))
            }),
            3 => across(x).map(|z| DMat3::new(x, z.cross(x), z)),
            4 => across(y).map(|x| DMat3::new(x, y, x.cross(y))),
            5 => across(z).map(|y| DMat3::new(y.cross(z), y, z)),
            _ => None,
        };
        turned.unwrap_or(self.axes)
    }
}

pub(crate) struct Level {
    pub(crate) model: u32,
    pub(crate) mode: u32,
    pub(crate) mesh: Option<Arc<Mesh>>,
}

impl Level {
    pub(crate) const FIXED: u32 = 1;
}

/// A portal record of a room or building.
#[derive(Clone, Copy)]
pub(crate) struct Door {
    pub(crate) to: Space,
    pub(crate) owner_is_in_front: bool,
}

pub(crate) struct Part {
    pub(crate) stance: Stance,
    inverse_scale: DVec3,
    pub(crate) levels: Arc<[Level]>,
    pub(crate) object: ObjectId,
    pub(crate) index: u16,
    pub(crate) doors: Box<[Door]>,
}

impl Part {
    pub(crate) fn new(object: ObjectId, index: u16, stance: Stance, scale: DVec3, levels: Arc<[Level]>) -> Self {
        let inverse_scale = scale.map(|scale| scale.abs().max(LEAST_SCALE).copysign(scale).recip());
        Self { stance, inverse_scale, levels, object, index, doors: Box::default() }
    }

    /// Ground or a room, whose meshes are in the scene's frame already.
    pub(crate) fn in_place(object: ObjectId, meshes: impl IntoIterator<Item = Mesh>) -> Self {
        let level = |mesh| Level { model: 0, mode: Level::FIXED, mesh: Some(Arc::new(mesh)) };
        Self::new(object, 0, Stance::at(DVec3::zero()), DVec3::one(), meshes.into_iter().map(level).collect())
    }

    /// Round every level, however it turns.
    pub(crate) fn extent(&self) -> Extent {
        let of_level = |level: &Level| {
            let local = level.mesh.as_ref().map(|mesh| mesh.tree.extent).filter(|extent| !extent.is_empty())?;
            let mut local = Extent::around([local.min, local.max].map(|corner| corner / self.inverse_scale));
            let swung: &[usize] = match level.mode {
                2 => &[0, 1, 2],
                3 => &[1, 2],
                4 => &[0, 2],
                5 => &[0, 1],
                _ => &[],
            };
            let radius = swung.iter().map(|&axis| local.max[axis].max(-local.min[axis])).fold(0.0, f64::hypot);
            for &axis in swung {
                (local.min[axis], local.max[axis]) = (-radius, radius);
            }
            Some(Extent::around(local.corners().map(|corner| self.stance.apply(corner))))
        };
        self.levels.iter().filter_map(of_level).fold(Extent::EMPTY, Extent::union)
    }

    /// Takes a ray from the eye into the frame of a level with this mode.
    #[inline]
    pub(crate) fn take_in(&self, ray: &Ray, mode: u32) -> Ray {
        let [x, y, z] = self.stance.facing(ray.origin, mode).cols;
        let local = |vector: DVec3| DVec3::new(x.dot(vector), y.dot(vector), z.dot(vector)) * self.inverse_scale;
        let steps = [local(ray.steps[0]), local(ray.steps[1])];
        Ray { origin: local(ray.origin - self.stance.origin), direction: local(ray.direction), steps, blur: ray.blur }
    }

    /// How many metres a ray closes on a plane for each metre of depth, both given in the part's frame.
    pub(crate) fn closing(&self, ray: &Ray, normal: DVec3) -> f64 {
        normal.dot(ray.direction).abs() / (normal * self.inverse_scale).mag()
    }

    /// -1 if it is mirrored, else 1.
    pub(crate) fn handedness(&self) -> f64 {
        1.0_f64.copysign(self.inverse_scale.x * self.inverse_scale.y * self.inverse_scale.z)
    }
}
