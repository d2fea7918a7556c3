//! Where an actor's parts are, and how large it is.

use storm_dat::Frame;
use storm_geometry::{Place, Pose, by_key};
use storm_world::Entity;

use super::Actor;
use crate::Figure;

impl Actor {
    /// The poses of the placement that it was asked to lie in.
    fn placement_frames(&self) -> &[Frame] {
        let key = self.placement();
        let placements = self.setup().filter(|_| key.is_some()).map_or(&[][..], |setup| &setup.placement_frames);
        key.and_then(|key| by_key(placements, key)).or_else(|| by_key(placements, 0)).map_or(&[], |pose| &pose.frames)
    }

    pub(crate) fn placement(&self) -> Option<u32> {
        self.facts.holder.map(|holder| holder.placement).or(self.facts.placement)
    }

    /// A part's pose in the unscaled object, whether or not the entity has been posed.
    pub(crate) fn part(&self, index: usize) -> Option<Pose> {
        let rest = self.records.as_ref()?.model.as_ref()?.parts.get(index)?.pose;
        let placed = || self.placement_frames().get(index).map(|frame| Pose::new(frame.origin, frame.orientation));
        Some(self.animator.as_ref().and_then(|animator| animator.part(index)).or_else(placed).unwrap_or(rest))
    }

    /// Where a part is when the object is at `place`. An index that names no part means the object itself.
    pub(crate) fn anchor(&self, place: &Place, index: u32) -> Pose {
        let scaled = |part: Pose| Pose { origin: part.origin * self.facts.scale, ..part };
        self.part(index as usize).map_or(place.pose, |part| place.pose.compose(&scaled(part)))
    }

    pub(crate) fn radius(&self) -> f32 {
        self.setup().map_or(0.0, |setup| setup.radius * self.facts.scale)
    }

    pub(crate) fn pose(&self, entity: &mut Entity, now: f64) {
        if let Some(animator) = &self.animator {
            entity.pose_drawn(animator.poses());
        }
        self.tints.paint(&mut entity.parts, self.facts.translucency, now);
    }

    pub(crate) fn figure(&self) -> Option<Figure> {
        let height = self.setup().map_or(0.0, |setup| setup.height * self.facts.scale);
        (self.facts.place.is_some() && self.facts.holder.is_none()).then(|| Figure {
            place: *self.trajectory.shown(),
            height,
            radius: self.radius(),
        })
    }
}
