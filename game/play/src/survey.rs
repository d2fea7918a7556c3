//! What the player sees from where it is, for the panels.

use storm_actors::Figure;
use storm_geometry::{Position, behaviour};
use storm_state::{Mark, Outlook, Ring, State};
use storm_visibility::Camera;
use ultraviolet::Vec3;

use crate::Scene;
use crate::mirror::{is_listed, whereabouts};
use crate::scene::Sightlines;

const NAME_METRES: f32 = 30.0;
/// The original's range outdoors.
const RADAR_METRES: f32 = 75.0;
/// A ray costs more than a name, so a survey looks again at only so many of those in a crowd.
const SIGHTLINES_EACH: usize = 8;
/// Up its height: what must be seen of an object for it to have its name.
const LOOKED_AT: f32 = 0.8;

fn raised(figure: &Figure, metres: f32) -> Position {
    Position { cell: figure.place.cell, point: figure.place.pose.origin + Vec3::unit_z() * metres }
}

fn on_screen(camera: &Camera, position: Position) -> Option<[f32; 2]> {
    camera.project(position).map(|[x, y]| [x / camera.size[0] as f32, y / camera.size[1] as f32])
}

fn ring(camera: &Camera, figure: &Figure) -> Option<Ring> {
    let middle = raised(figure, figure.height / 2.0);
    let rim = Position { point: middle.point + camera.up * figure.radius.max(figure.height / 2.0), ..middle };
    let (centre, rim) = on_screen(camera, middle).zip(on_screen(camera, rim))?;
    Some(Ring { centre, radius: (centre[1] - rim[1]).abs() })
}

impl Scene<'_> {
    /// Brings `outlook` up to where all has moved.
    pub fn survey(&mut self, state: &State, outlook: &mut Outlook) {
        let Self { actors, space, lookout, .. } = self;
        // A player that is only watched has moved with the rest of the scene.
        let is_watched = !lookout.is_flying && !state.source.is_steered();
        outlook.place = if is_watched { whereabouts(state, actors) } else { lookout.place };
        (outlook.is_flying, outlook.jump_power) = (lookout.is_flying, lookout.jump_power);
        outlook.refusal.clone_from(lookout.refusal);
        outlook.marks.clear();
        outlook.selection = None;
        let Some((camera, centre)) = lookout.camera.zip(outlook.place.map(|place| place.position())) else { return };
        outlook.selection = state.selection.and_then(|guid| ring(&camera, &actors.figure(guid)?));
        let axes = [camera.right, Vec3::unit_z().cross(camera.right), Vec3::unit_z()];
        outlook.north = [axes[0].y, axes[1].y];
        let Sightlines { known, surveys } = lookout.sightlines;
        *surveys += 1;
        let turns = known.len().div_ceil(SIGHTLINES_EACH).max(1);
        let mut turn = *surveys;
        for object in state.objects.iter().filter(|it| Some(it.guid) != state.player && is_listed(it)) {
            let has_name = object.weenie.is_creature() || object.weenie.is(behaviour::PORTAL);
            let is_marked = has_name || object.weenie.radar_behaviour.is_some();
            let Some(figure) = is_marked.then(|| actors.figure(object.guid)).flatten() else { continue };
            let way = figure.place.position().seen_from(centre.cell.landblock()) - centre.point;
            let is_near = has_name && way.mag() < NAME_METRES;
            let head =
                is_near.then(|| on_screen(&camera, raised(&figure, figure.height + 0.15))).flatten().filter(|_| {
                    let sight = raised(&figure, figure.height * LOOKED_AT).seen_from(camera.eye.cell.landblock())
                        - camera.eye.point;
                    turn += 1;
                    let (is_in_sight, asked) = known.entry(object.guid).or_default();
                    if turn % turns == 0 {
                        *is_in_sight = space.is_in_sight(object.guid, camera.eye, sight);
                    }
                    *asked = *surveys;
                    *is_in_sight
                });
            if way.mag() < RADAR_METRES {
                outlook.marks.push(Mark { guid: object.guid, way: axes.map(|axis| axis.dot(way)), head });
            }
        }
        known.retain(|_, (_, asked)| asked == surveys);
    }
}
