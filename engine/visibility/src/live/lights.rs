//! The moving lights.

use storm_assets::PointLight;
use storm_geometry::{Pose, Position};
use storm_world::Live;
use ultraviolet::Vec3;

use crate::{DrawLists, MOST_MOVING_LIGHTS};

/// Lights farther than this beyond their own range are not considered.
const LIGHT_SEARCH_METRES: f32 = 100.0;

pub(super) fn add_lights(live: &Live, viewer: Position, lists: &mut DrawLists) {
    let (landblock, eye) = (lists.camera.eye.cell.landblock(), lists.camera.eye.point);
    let lights = &mut lists.moving_lights;
    lights.clear();
    // The one that the viewer carries in the original.
    lights.push(PointLight {
        position: viewer.seen_from(landblock),
        colour: Vec3::one(),
        intensity: 2.25,
        falloff: 10.0,
    });
    for entity in live.lamps().filter(|entity| !entity.rooms().is_empty()) {
        let pose = Pose { origin: entity.position.seen_from(landblock), rotation: entity.rotation };
        let placed = entity.model.lights_at(pose, entity.scale);
        lights.extend(placed.filter(|light| (light.position - eye).mag() < light.range() + LIGHT_SEARCH_METRES));
    }
    lights[1..].sort_unstable_by(|a, b| (a.position - eye).mag_sq().total_cmp(&(b.position - eye).mag_sq()));
    lights.truncate(MOST_MOVING_LIGHTS);
}
