//! What is drawn at places in the world: the selection's mark.

use egui::{Color32, Context, LayerId, Pos2, Stroke, pos2, vec2};
use storm_geometry::{ObjectId, Position};
use storm_life::{Label, Life};
use storm_physics::Pick;
use storm_visibility::Camera;
use ultraviolet::Vec3;

const GOLD: Color32 = Color32::from_rgb(255, 200, 40);
/// In points: a mark is never smaller, which is also its size on a wall or the ground.
const LEAST_RADIUS: f32 = 9.0;
const LARGEST_RADIUS: f32 = 220.0;

/// Where `position` is on the screen, in points.
fn on_screen(context: &Context, camera: &Camera, position: Position) -> Option<Pos2> {
    camera.project(position).map(|[x, y]| pos2(x, y) / context.pixels_per_point())
}

/// Four corner brackets round what was picked.
pub(super) fn selection(context: &Context, camera: &Camera, pick: &Pick, life: &Life) {
    let picked = pick
        .sphere
        .map_or((pick.position, 0.0), |sphere| (Position { point: sphere.origin, ..pick.position }, sphere.radius));
    let (centre, metres) = match pick.object {
        // The mark follows it, and goes when it does.
        ObjectId::Live(guid) => match life.label(guid) {
            Some(Label { position, height, .. }) => {
                (Position { point: position.point + Vec3::unit_z() * height / 2.0, ..position }, picked.1)
            }
            None => return,
        },
        _ => picked,
    };
    let rim = Position { point: centre.point + camera.up * metres, ..centre };
    let Some((centre, rim)) = on_screen(context, camera, centre).zip(on_screen(context, camera, rim)) else { return };
    let radius = (0.8 * centre.distance(rim)).clamp(LEAST_RADIUS, LARGEST_RADIUS);
    let (painter, arm) = (context.layer_painter(LayerId::background()), (radius * 0.6).min(14.0));
    for sign in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)] {
        let corner = centre + sign * radius;
        painter.line(
            vec![corner - vec2(sign.x * arm, 0.0), corner, corner - vec2(0.0, sign.y * arm)],
            Stroke::new(2.5, GOLD),
        );
    }
}
