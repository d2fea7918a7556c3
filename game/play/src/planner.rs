//! The plan of a dungeon, drawn as its rooms come into view.

use rustc_hash::FxHashSet;
use storm_frame::Engine;
use storm_geometry::{CellId, Polygon, Room};
use storm_state::{Outlook, SeenRoom};
use ultraviolet::Vec3;

/// The upward part of a floor's normal is more than this, and a wall's less.
const LEVELNESS: f32 = 0.5;
/// A wall that begins higher above a room's lowest point is over a doorway, and would seem to shut it.
const LINTEL_METRES: f32 = 1.6;

/// Knows which rooms are in the plans.
#[derive(Default)]
pub struct Planner(FxHashSet<CellId>);

fn flat(corner: Vec3) -> [f32; 2] {
    [corner.x, corner.y]
}

/// From one end to the other.
fn line_of(wall: &Polygon) -> Option<[[f32; 2]; 2]> {
    let along = |a: &&Vec3, b: &&Vec3| (**a - **b).dot(wall.normal.cross(Vec3::unit_z())).total_cmp(&0.0);
    Some([flat(*wall.corners.iter().min_by(along)?), flat(*wall.corners.iter().max_by(along)?)])
}

fn from_above(room: &Room) -> SeenRoom {
    let mut seen = SeenRoom { least: room.bounds.min.into(), most: room.bounds.max.into(), ..SeenRoom::default() };
    for face in &room.walls {
        if face.normal.z > LEVELNESS {
            seen.floors.extend(face.corners[1..].windows(2).map(|pair| [face.corners[0], pair[0], pair[1]].map(flat)));
        } else if face.normal.z > -LEVELNESS && face.corners.iter().any(|it| it.z < seen.least[2] + LINTEL_METRES) {
            seen.walls.extend(line_of(face));
        }
    }
    seen
}

impl Planner {
    /// Adds what the last frame showed for the first time.
    pub fn note(&mut self, engine: &Engine, outlook: &mut Outlook) {
        outlook.is_underground = outlook.place.is_some_and(|place| engine.world.is_underground(place.cell));
        // With the portals' culling off, the flood reaches what nobody sees.
        if outlook.is_underground && engine.culling.portals {
            for (_, cell) in engine.rooms_in_view() {
                if !self.0.contains(&cell.room.id) && self.0.insert(cell.room.id) {
                    outlook.plans.add(cell.room.id.landblock(), from_above(&cell.room));
                }
            }
        }
    }
}
