//! An Animation record, laid out for playing.

use storm_dat::{Frame, Hook, HookKind};
use storm_geometry::{Bounds, Pose, finite};
use ultraviolet::{Rotor3, Vec3};

/// A sequence of poses, with the hooks and root motion of each.
pub struct Animation {
    parts: usize,
    /// Frame by frame, `parts` at a time.
    poses: Vec<Pose>,
    /// Empty if the object stays where it is.
    roots: Vec<Pose>,
    hooks: Vec<Vec<Hook>>,
    bounds: Bounds,
}

impl Animation {
    pub(crate) fn new(record: storm_dat::Animation) -> Self {
        let pose = |frame: &Frame| Pose::new(finite(frame.origin), frame.orientation);
        let poses: Vec<Pose> = record.part_frames.iter().flat_map(|frame| &frame.frames).map(pose).collect();
        Self {
            parts: record.num_parts as usize,
            bounds: Bounds::around(poses.iter().map(|pose| pose.origin)),
            poses,
            roots: record.pos_frames.iter().flatten().map(pose).collect(),
            hooks: record.part_frames.into_iter().map(|frame| frame.hooks).collect(),
        }
    }

    pub(crate) fn frames(&self) -> usize {
        self.hooks.len()
    }

    pub(crate) fn poses(&self, frame: usize) -> &[Pose] {
        &self.poses[frame * self.parts..][..self.parts]
    }

    pub(crate) fn root(&self, frame: usize) -> Option<&Pose> {
        self.roots.get(frame)
    }

    /// `direction` is 1 or -1.
    pub(crate) fn hooks(&self, frame: usize, direction: i32) -> impl Iterator<Item = &HookKind> {
        let fires = move |hook: &&Hook| hook.direction == 0 || hook.direction == direction;
        self.hooks[frame].iter().filter(fires).map(|hook| &hook.kind)
    }

    /// Round the origins of all parts in all frames.
    pub(crate) fn bounds(&self) -> Bounds {
        self.bounds
    }
}

/// `share` of the way from one pose to another, turning the short way round.
#[inline]
pub(crate) fn blend(from: &Pose, to: &Pose, share: f32) -> Pose {
    let rotation = from.rotation * (1.0 - share) + to.rotation * share.copysign(from.rotation.dot(to.rotation));
    Pose {
        origin: from.origin + (to.origin - from.origin) * share,
        rotation: rotation * rotation.mag_sq().sqrt().recip(),
    }
}

/// The right-handed rotation about `vector` by its length in radians; none if that is zero or not finite.
pub fn turn_by(vector: Vec3) -> Rotor3 {
    if !vector.mag_sq().is_normal() {
        return Rotor3::identity();
    }
    let angle = vector.mag();
    let (sin, cos) = (angle / 2.0).sin_cos();
    let axis = vector * (sin / angle);
    Rotor3::from_quaternion_array([axis.x, axis.y, axis.z, cos])
}
