//! The sky and the moving lights.

use storm_assets::{Instance, Lighting, Part, PointLight, Transform};
use storm_geometry::{Pose, Position};
use storm_world::{Live, SkyTime, World};
use ultraviolet::Vec3;

use crate::lists::FIRST_LIVE_INSTANCE;
use crate::{Draw, DrawLists, MOST_MOVING_LIGHTS, View};

/// Lights farther than this beyond their own range are not considered.
const LIGHT_SEARCH_METRES: f32 = 100.0;

pub(super) fn add_sky(world: &World, time: SkyTime, lists: &mut DrawLists) {
    lists.sky.clear();
    let (eye, is_seen) = (lists.camera.eye, lists.views().iter().any(View::is_outdoors));
    for piece in world.sky.pieces(time, eye.point).take_while(|_| is_seen) {
        for part @ Part { shape, .. } in &piece.model.parts {
            let Some(mesh) = shape.mesh_at(0.0) else { continue };
            let (instance, (pose, scale)) =
                (FIRST_LIVE_INSTANCE + lists.live.len() as u32, part.placed(&piece.pose, 1.0));
            lists.live.push(Instance {
                look: piece.look,
                ..Instance::new(Transform::new(&pose, scale), eye.cell.landblock(), Lighting::OUTDOORS)
            });
            for (ref run, _) in mesh.runs() {
                if piece.is_in_front {
                    lists
                        .views_mut()
                        .iter_mut()
                        .filter(|view| view.is_outdoors())
                        .for_each(|view| view.unsorted.add(&run.without_depth(), instance, 0.0));
                } else {
                    lists.sky.push((run.class, Draw::new(run, instance..instance + 1)));
                }
            }
        }
    }
}

pub(super) fn add_lights(live: &Live, viewer: Position, lists: &mut DrawLists) {
    let (landblock, eye) = (lists.camera.eye.cell.landblock(), lists.camera.eye.point);
    let lights = &mut lists.moving_lights;
    lights.clear();
    lights.push(PointLight {
        position: viewer.seen_from(landblock),
        colour: Vec3::one(),
        intensity: 2.25,
        falloff: 10.0,
    });
    let in_rooms = live.in_rooms().iter().map(|&index| &live.entities()[index as usize]);
    for entity in in_rooms.filter(|entity| entity.is_lit && !entity.is_hidden) {
        let pose = Pose { origin: entity.position.seen_from(landblock), rotation: entity.rotation };
        let placed = entity
            .model
            .lights
            .iter()
            .map(|light| PointLight { position: pose.apply(light.position * entity.scale), ..*light });
        lights.extend(placed.filter(|light| (light.position - eye).mag() < light.range() + LIGHT_SEARCH_METRES));
    }
    lights[1..].sort_unstable_by(|a, b| (a.position - eye).mag_sq().total_cmp(&(b.position - eye).mag_sq()));
    lights.truncate(MOST_MOVING_LIGHTS);
}
