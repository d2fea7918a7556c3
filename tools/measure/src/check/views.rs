//! Random views round a place, most of them where pictures go wrong: in rooms, and at portals.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use storm_geometry::{BLOCK_SIDE, Bounds, Place, Pose, Position};
use storm_world::{Block, Cell, World};
use ultraviolet::Vec3;

/// Views are taken this near the place, and in its landblock.
const RANGE_METRES: f32 = 80.0;
/// After this many eyes that fell into walls, the place itself will do.
const MOST_TRIES: usize = 100;

/// As `render` is told it.
pub struct View {
    /// The eye.
    pub place: Place,
    /// The point that it aims at.
    pub look: Vec3,
    /// Vertical, in degrees.
    pub fov: f32,
}

pub(super) struct Views {
    random: Pcg64,
    centre: Position,
    /// Indices of the rooms in range.
    rooms: Vec<u32>,
}

impl Views {
    pub(super) fn new(world: &World, centre: Position, seed: u64) -> Self {
        let range = Bounds::around([centre.point]).grown(RANGE_METRES);
        let near = world.block(centre.cell.landblock()).into_iter().flat_map(|block| block.interior.near(range));
        let mut rooms: Vec<u32> = near.map(|(index, _)| index).collect();
        rooms.sort_unstable();
        Self { random: Pcg64::seed_from_u64(seed), centre, rooms }
    }

    pub(super) fn next(&mut self, world: &World) -> View {
        let found = world
            .block(self.centre.cell.landblock())
            .and_then(|block| (0..MOST_TRIES).find_map(|_| self.attempt(world, block)));
        let (eye, look) = found.unwrap_or_else(|| (self.centre, self.centre.point + self.direction()));
        let place = Place { cell: eye.cell, pose: Pose::from_heading(eye.point, 0.0), on_ground: false };
        View { place, look, fov: self.random.random_range(25_u8..=100).into() }
    }

    fn attempt(&mut self, world: &World, block: &Block) -> Option<(Position, Vec3)> {
        let has_outdoors = !self.centre.cell.is_indoor() || block.interior.has_exits;
        let cell = self.rooms.choose(&mut self.random).map(|&index| &block.interior.cells[index as usize]);
        let (eye, target) = match (self.random.random_range(0..10), cell) {
            (0..3, Some(cell)) => (self.inside(cell)?, None),
            (3..5, Some(cell)) => (self.inside(cell)?, Some(self.on_portal(cell)?.0)),
            (5..8, Some(cell)) => self.at_portal(world, cell)?,
            (8, Some(cell)) if has_outdoors => (self.outdoors(world, block)?, Some(self.on_portal(cell)?.0)),
            _ if has_outdoors => (self.outdoors(world, block)?, None),
            _ => return None,
        };
        // An eye that a wall has pushed out of its room, or that has left the landblock, is no view that a player has.
        let is_sound = world
            .cell(eye.cell)
            .map_or(has_outdoors && self.is_above_ground(block, eye.point), |cell| cell.room.contains(eye.point));
        let towards = target.map_or(Vec3::zero(), |target| target - eye.point);
        let aim = if towards.mag() > 0.3 { towards.normalized() + self.direction() * 0.3 } else { self.direction() };
        (is_sound && eye.cell.landblock() == block.landblock).then_some((eye, eye.point + aim * 10.0))
    }

    fn is_above_ground(&self, block: &Block, point: Vec3) -> bool {
        block.ground.as_ref().is_none_or(|ground| point.z > ground.terrain.ground(point.x, point.y).height)
    }

    /// Of unit length, and more often level than steep.
    fn direction(&mut self) -> Vec3 {
        let (sin, cos) = self.random.random_range(0.0..std::f32::consts::TAU).sin_cos();
        Vec3::new(sin, cos, 2.0 * self.random.random_range(-1.0_f32..1.0).powi(3)).normalized()
    }

    fn inside(&mut self, cell: &Cell) -> Option<Position> {
        let Bounds { min, max } = cell.room.bounds;
        let point = min + (max - min) * Vec3::from(self.random.random::<[f32; 3]>());
        cell.room.encloses(point).then_some(Position { cell: cell.room.id, point })
    }

    /// A point of one of the room's portals, and that portal's normal.
    fn on_portal(&mut self, cell: &Cell) -> Option<(Vec3, Vec3)> {
        let polygon = &cell.room.portals.choose(&mut self.random)?.polygon;
        let weights: Vec<f32> =
            polygon.corners.iter().map(|_| self.random.random_range(0.1_f32..1.0).powi(3)).collect();
        let sum: Vec3 =
            polygon.corners.iter().zip(&weights).map(|(&corner, &weight)| (corner - polygon.corners[0]) * weight).sum();
        Some((polygon.corners[0] + sum / weights.iter().sum::<f32>(), polygon.normal))
    }

    /// From a tenth of a millimetre to ten metres to either side of a portal.
    fn at_portal(&mut self, world: &World, cell: &Cell) -> Option<(Position, Option<Vec3>)> {
        let (point, normal) = self.on_portal(cell)?;
        let away = 10_f32.powf(self.random.random_range(-4.0..1.0)) * if self.random.random() { 1.0 } else { -1.0 };
        let start = Position { cell: cell.room.id, point: point + normal * 0.01 };
        Some((world.travel(start, normal * (away - 0.01)), Some(point)))
    }

    fn outdoors(&mut self, world: &World, block: &Block) -> Option<Position> {
        let mut near = |metres: f32| {
            (metres + self.random.random_range(-RANGE_METRES..RANGE_METRES)).clamp(0.01, BLOCK_SIDE - 0.01)
        };
        let (x, y) = (near(self.centre.point.x), near(self.centre.point.y));
        let ground = block.ground.as_ref().map_or(0.0, |ground| ground.terrain.ground(x, y).height);
        let height = 0.3 * 100_f32.powf(self.random.random::<f32>().powi(2));
        Some(world.locate(Position::outdoors(block.landblock, Vec3::new(x, y, ground + height))?))
    }
}
