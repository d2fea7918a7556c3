//! What is drawn at places in the world: the selection's mark, names and the radar.

use egui::{Align2, Color32, Context, FontId, LayerId, Pos2, Sense, Stroke, Ui, pos2, vec2};
use storm_geometry::{ObjectId, Position, behaviour};
use storm_life::{Label, Life};
use storm_physics::Pick;
use storm_visibility::Camera;
use ultraviolet::Vec3;

use crate::engine::Engine;
use crate::game::Game;

const NAME_METRES: f32 = 30.0;
/// The original's range outdoors.
const RADAR_METRES: f32 = 75.0;
const RADAR_POINTS: f32 = 55.0;
const GOLD: Color32 = Color32::from_rgb(255, 200, 40);
/// In points: a mark is never smaller, which is also its size on a wall or the ground.
const LEAST_RADIUS: f32 = 9.0;
const LARGEST_RADIUS: f32 = 220.0;

/// Where `position` is on the screen, in points.
pub(super) fn on_screen(context: &Context, camera: &Camera, position: Position) -> Option<Pos2> {
    let (screen, [width, height]) = (context.viewport_rect().size(), camera.size.map(|side| side as f32));
    camera.project(position).map(|[x, y]| pos2(x / width * screen.x, y / height * screen.y))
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

fn colour_of(label: &Label<'_>) -> Color32 {
    match () {
        () if label.behaviour & behaviour::PLAYER != 0 => Color32::WHITE,
        () if label.behaviour & behaviour::PORTAL != 0 => Color32::from_rgb(200, 130, 255),
        () => Color32::from_rgb(255, 225, 120),
    }
}

/// Creatures and portals other than the player; doors and loose things have no tag and no blip.
pub(super) fn is_marked(label: &Label<'_>, player: u32) -> bool {
    label.guid != player
        && label.behaviour & behaviour::UNLISTED == 0
        && (label.is_creature || label.behaviour & behaviour::PORTAL != 0)
}

/// Names over the heads of those nearby that the flood has found.
pub(super) fn names(context: &Context, engine: &Engine, game: &Game) {
    let (camera, painter) = (&engine.sight.lists.camera, context.layer_painter(LayerId::background()));
    let seen = engine.world.live.entities().iter().zip(engine.sight.live.seen()).filter(|(_, is_seen)| **is_seen);
    for label in
        seen.filter_map(|(entity, _)| game.living.life.label(entity.guid())).filter(|label| is_marked(label, game.guid))
    {
        let head = Position { point: label.position.point + Vec3::unit_z() * (label.height + 0.15), ..label.position };
        let is_near = (head.seen_from(camera.eye.cell.landblock()) - camera.eye.point).mag() < NAME_METRES;
        if let Some(at) = on_screen(context, camera, head).filter(|_| is_near) {
            for (shift, colour) in [(1.0, Color32::BLACK), (0.0, colour_of(&label))] {
                painter.text(
                    at + vec2(shift, shift),
                    Align2::CENTER_BOTTOM,
                    label.name,
                    FontId::proportional(14.0),
                    colour,
                );
            }
        }
    }
}

/// What is round the player, with straight ahead at the top.
pub(super) fn radar(ui: &mut Ui, camera: &Camera, game: &Game) {
    let (area, painter) = ui.allocate_painter(vec2(2.0, 2.0) * RADAR_POINTS, Sense::hover());
    let (middle, centre) = (area.rect.center(), game.place().map_or(camera.eye, |place| place.position()));
    let (right, ahead) = (camera.right, Vec3::unit_z().cross(camera.right));
    let blip = |way: Vec3| middle + vec2(way.dot(right), -way.dot(ahead)) * (RADAR_POINTS - 3.0) / RADAR_METRES;
    painter.circle_stroke(middle, RADAR_POINTS - 1.0, Stroke::new(1.0, Color32::GRAY));
    painter.text(
        blip(Vec3::unit_y() * 0.87 * RADAR_METRES),
        Align2::CENTER_CENTER,
        "N",
        FontId::proportional(11.0),
        Color32::GRAY,
    );
    painter.circle_filled(middle, 2.0, Color32::LIGHT_GREEN);
    for label in game.living.life.labels().filter(|label| is_marked(label, game.guid)) {
        let way = label.position.seen_from(centre.cell.landblock()) - centre.point;
        if way.mag() < RADAR_METRES {
            painter.circle_filled(blip(way), 2.0, colour_of(&label));
        }
    }
}
