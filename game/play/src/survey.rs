//! What the player sees from where it is, for the panels. It is done in every frame, and so takes turns at what is dear.

use storm_actors::Figure;
use storm_geometry::{Position, behaviour};
use storm_state::{Blow, Floater, Mark, Outlook, Ring, State};
use storm_visibility::Camera;
use ultraviolet::Vec3;

use crate::Scene;
use crate::mirror::{is_listed, whereabouts};
use crate::scene::PICKING_METRES;
use crate::sightlines::{MOST_WATCHED, Pointing, Sightlines, Watched};

const NAME_METRES: f32 = 30.0;
/// The original's range outdoors.
pub(crate) const RADAR_METRES: f32 = 75.0;
/// Only the nearest so many are looked at for a name.
const MOST_NAMED: usize = 32;
/// In seconds: how often all objects are gone through for those that are near, and each of those is looked at.
const ROUND: f32 = 0.2;
/// However slow the frames are, so many rays do for one.
const MOST_RAYS: f32 = 8.0;
/// In seconds: how often a pointer at rest is asked what it is over.
const POINTING_PERIOD: f32 = 0.03;
/// Up its height: what must be seen of an object for it to have its name.
const LOOKED_AT: f32 = 0.8;
/// In metres: from the top of a head to its name, and from a body to its ring.
const OVERHEAD: f32 = 0.15;
const RING_MARGIN: f32 = 0.05;
/// In shares of the screen: where the player's own wounds show if its head does not,
const OWN_WOUNDS: [f32; 2] = [0.5, 0.65];
/// and where a head still has its name.
const NAMED_AREA: std::ops::Range<f32> = -0.05..1.05;

fn raised(figure: &Figure, metres: f32) -> Position {
    Position { cell: figure.place.cell, point: figure.place.pose.origin + Vec3::unit_z() * metres }
}

fn way_to(figure: &Figure, from: Position) -> Vec3 {
    figure.place.position().seen_from(from.cell.landblock()) - from.point
}

fn on_screen(camera: &Camera, position: Position) -> Option<[f32; 2]> {
    camera.project(position).map(|[x, y]| [x / camera.size[0] as f32, y / camera.size[1] as f32])
}

fn over_head(camera: &Camera, figure: &Figure) -> Option<[f32; 2]> {
    on_screen(camera, raised(figure, figure.height + OVERHEAD))
}

fn ring(camera: &Camera, guid: u32, figure: &Figure) -> Option<Ring> {
    let middle = raised(figure, figure.height / 2.0);
    let (centre, above) =
        on_screen(camera, middle).zip(on_screen(camera, Position { point: middle.point + camera.up, ..middle }))?;
    Some(Ring {
        guid,
        centre,
        radii: [figure.radius, figure.height / 2.0].map(|metres| (metres + RING_MARGIN) * (centre[1] - above[1]).abs()),
    })
}

impl Scene<'_> {
    /// Brings `outlook` up to where all has moved. `pointer` is where a click would land, in shares of the screen.
    pub fn survey(&mut self, state: &State, pointer: Option<[f32; 2]>, outlook: &mut Outlook) {
        let Self { actors, lookout, .. } = self;
        // A player that is only watched has moved with the rest of the scene.
        let is_watched = !lookout.is_flying && !state.source.is_steered();
        outlook.place = if is_watched { whereabouts(state, actors) } else { lookout.place };
        (outlook.is_flying, outlook.jump_power) = (lookout.is_flying, lookout.jump_power);
        outlook.refusal.clone_from(lookout.refusal);
        outlook.marks.clear();
        outlook.marks.reserve(MOST_WATCHED);
        outlook.floaters.clear();
        outlook.floaters.reserve(Blow::MOST);
        (outlook.selection, outlook.hovered) = (None, None);
        let Some((camera, centre)) = lookout.camera.zip(outlook.place.map(|place| place.position())) else { return };
        let in_world = |guid: u32| ring(&camera, guid, &self.actors.figure(guid)?);
        outlook.selection = state.selection.and_then(in_world);
        outlook.floaters.extend(state.blows().filter_map(|&blow| self.floater(blow, state, &camera)));
        let hovered = self.point_at(pointer, &camera).filter(|&guid| Some(guid) != state.player);
        outlook.hovered = hovered.and_then(|guid| ring(&camera, guid, &self.actors.figure(guid)?));
        self.lookout.sightlines.until_round -= self.seconds;
        if self.lookout.sightlines.until_round <= 0.0 {
            self.find_near(state, centre);
        }
        self.look_at_some(&camera);

        let axes = [camera.right, Vec3::unit_z().cross(camera.right), Vec3::unit_z()];
        outlook.north = [axes[0].y, axes[1].y];
        for &Watched { guid, is_in_sight, .. } in &self.lookout.sightlines.near {
            let Some(figure) = self.actors.figure(guid) else { continue };
            let head = is_in_sight.then(|| over_head(&camera, &figure)).flatten();
            let head = head.filter(|head| head.iter().all(|share| NAMED_AREA.contains(share)));
            let way = way_to(&figure, centre);
            outlook.marks.push(Mark { guid, way: axes.map(|axis| axis.dot(way)), head });
        }
    }

    fn floater(&self, blow: Blow, state: &State, camera: &Camera) -> Option<Floater> {
        let head = over_head(camera, &self.actors.figure(blow.victim)?);
        // The player's own head may be where the camera is.
        let head = match Some(blow.victim) == state.player {
            true => head.filter(|it| it.iter().all(|share| (0.0..1.0).contains(share))).unwrap_or(OWN_WOUNDS),
            false => head?,
        };
        Some(Floater { blow, head, age: state.now().saturating_sub(blow.time).div_duration_f32(Blow::LIFE) })
    }

    fn point_at(&mut self, pointer: Option<[f32; 2]>, camera: &Camera) -> Option<u32> {
        let Pointing { pointer: last, found, age } = &mut self.lookout.sightlines.pointing;
        *age += self.seconds;
        if std::mem::replace(last, pointer) != pointer || *age > POINTING_PERIOD {
            let ray = pointer.map(|[x, y]| camera.ray(x * camera.size[0] as f32, y * camera.size[1] as f32));
            (*found, *age) = (ray.and_then(|ray| self.space.select(camera.eye, ray, PICKING_METRES)), 0.0);
        }
        *found
    }

    fn find_near(&mut self, state: &State, centre: Position) {
        let Sightlines { near, were_in_sight, until_round, .. } = self.lookout.sightlines;
        were_in_sight.clear();
        were_in_sight.extend(near.drain(..).filter(|it| it.is_in_sight).map(|it| it.guid));
        *until_round = ROUND;
        for object in state
            .objects
            .iter()
            .filter(|it| it.physics.location.is_some() && Some(it.guid) != state.player && is_listed(it))
        {
            let Some(metres) = self.actors.figure(object.guid).map(|it| way_to(&it, centre).mag()) else { continue };
            let may_have_name =
                metres < NAME_METRES && (object.weenie.is_creature() || object.weenie.is(behaviour::PORTAL));
            let index = near.partition_point(|it| it.metres < metres);
            if metres < RADAR_METRES && index < MOST_WATCHED {
                near.truncate(MOST_WATCHED - 1);
                near.insert(index, Watched { guid: object.guid, metres, may_have_name, is_in_sight: false });
            }
        }
        for (index, it) in near.iter_mut().filter(|it| it.may_have_name).enumerate() {
            it.may_have_name = index < MOST_NAMED;
            it.is_in_sight = it.may_have_name && were_in_sight.contains(&it.guid);
        }
    }

    /// So that each has its turn once in a round.
    fn look_at_some(&mut self, camera: &Camera) {
        let Sightlines { near, rays_owed: owed, turn, .. } = self.lookout.sightlines;
        let count = near.iter().filter(|it| it.may_have_name).count();
        *owed = (*owed + count as f32 * (self.seconds / ROUND).min(1.0)).min(MOST_RAYS);
        while *owed >= 1.0 && count > 0 {
            (*owed, *turn) = (*owed - 1.0, (*turn + 1) % count);
            let Some(it) = near.iter_mut().filter(|it| it.may_have_name).nth(*turn) else { break };
            it.is_in_sight = self.actors.figure(it.guid).is_some_and(|figure| {
                let way = way_to(&figure, camera.eye) + Vec3::unit_z() * figure.height * LOOKED_AT;
                self.space.is_in_sight(it.guid, camera.eye, way)
            });
        }
    }
}
