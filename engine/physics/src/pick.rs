//! What is under the cursor: the first drawn polygon along a ray that changes cell at each portal.

use storm_dat::Sphere;
use storm_geometry::{BLOCK_SIDE, Bounds, EPSILON, ObjectId, Polygon, Pose, Position};
use ultraviolet::Vec3;

use crate::cells::{Cell, Scope};
use crate::lists::Listed;
use crate::live::Obstacle;
use crate::object::Object;
use crate::space::{Block, LAND_CELLS};
use crate::{Space, direction_of};

/// A longer reach is cut short.
const LONGEST_REACH: f32 = 3.0 * BLOCK_SIDE;
/// A ray that passes through more portals finds nothing.
const MOST_PORTALS: usize = 256;
/// A portal wins over an object that is less than this much nearer, such as a shell's pane in the same plane.
const PORTAL_BIAS: f32 = 0.002;

/// What a ray met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// Whose polygon it was.
    pub object: ObjectId,
    /// Where, and in which cell the ray was by then.
    pub position: Position,
    /// From the eye.
    pub distance: f32,
    /// Round the object as drawn, counted from the landblock of `position`. The ground and rooms have none.
    pub sphere: Option<Sphere>,
}

impl Space {
    /// The nearest drawn polygon within `reach` (at most 576 m) of `eye` along `direction`.
    pub fn pick(&self, eye: Position, direction: Vec3, reach: f32) -> Option<Pick> {
        self.cast(eye, direction, reach, |_| true, None)
    }

    /// Whether the obstacle `guid` can be seen from `eye` at the end of `way`. Creatures hide nothing.
    pub fn is_in_sight(&self, guid: u32, eye: Position, way: Vec3) -> bool {
        let hit = self.cast(eye, way, way.mag(), |obstacle| !obstacle.role.is_creature(), None);
        hit.is_none_or(|hit| hit.object == ObjectId::Live(guid))
    }

    /// The guid of the obstacle that a click along this ray means: the one picked, or else the nearest that the ray only
    /// just missed on its way. That finds what is thin, moving, or only particles.
    pub fn select(&self, eye: Position, direction: Vec3, reach: f32) -> Option<u32> {
        let mut missed = NearMiss::default();
        match self.cast(eye, direction, reach, Obstacle::is_selectable, Some(&mut missed)) {
            Some(Pick { object: ObjectId::Live(guid), .. }) => Some(guid),
            _ => missed.0.map(|(guid, _)| guid),
        }
    }

    /// It passes through the obstacles that it does not `heed`.
    fn cast(
        &self,
        eye: Position,
        direction: Vec3,
        reach: f32,
        heeds: fn(&Obstacle) -> bool,
        mut missed: Option<&mut NearMiss>,
    ) -> Option<Pick> {
        let (scope, mut cell) = Scope::at(self, eye.cell)?;
        let (line, reach) = (Line { origin: eye.point, direction: direction_of(direction)? }, reach.min(LONGEST_REACH));
        let mut near = 0.0;
        for _ in 0..MOST_PORTALS {
            let mut ray = Ray {
                scope,
                line,
                near,
                far: reach,
                met: None,
                heeds,
                missed: missed.is_some().then(NearMiss::default),
            };
            match cell {
                Cell::Outdoors => ray.cross_outdoors(),
                Cell::Room(block, index) => ray.cross_room(block, index),
            }
            if let Some(missed) = &mut missed {
                missed.0 = missed.0.or(ray.missed.and_then(|it| it.0).filter(|&(_, distance)| distance <= ray.far));
            }
            match ray.met? {
                Met::Portal(next) => (cell, near) = (next?, (ray.far - PORTAL_BIAS).max(0.0)),
                Met::Surface(object, bounds) => {
                    let position = scope.position(cell, line.at(ray.far))?;
                    let shift = scope.home.offset_from(position.cell.landblock());
                    let sphere = bounds
                        .map(|bounds| Sphere { origin: bounds.centre() + shift, radius: bounds.half_size().mag() });
                    return Some(Pick { object, position, distance: ray.far, sphere });
                }
            }
        }
        None
    }
}

/// An obstacle's guid, and how far along a ray its outline begins.
#[derive(Clone, Copy, Default)]
struct NearMiss(Option<(u32, f32)>);

#[derive(Clone, Copy)]
struct Line {
    origin: Vec3,
    direction: Vec3,
}

impl Line {
    fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    fn less(self, offset: Vec3) -> Self {
        Self { origin: self.origin - offset, ..self }
    }

    /// How far along it enters the ball round `bounds`. An eye within that ball would meet it in every direction.
    fn enters(self, bounds: Bounds) -> Option<f32> {
        let (way, radius) = (bounds.centre() - self.origin, bounds.half_size().component_max());
        let nearest = way.dot(self.direction);
        let distance = nearest - (radius * radius - (way - self.direction * nearest).mag_sq()).sqrt();
        (!bounds.is_empty() && distance > 0.0).then_some(distance)
    }

    /// How far along it meets a polygon from the side that `facing` says: 1 the front, -1 the back, 0 either.
    fn meets(self, polygon: &Polygon, facing: f32, range: (f32, f32)) -> Option<f32> {
        let approach = -polygon.normal.dot(self.direction);
        let distance = polygon.distance(self.origin) / approach;
        let is_due = approach * facing >= 0.0 && (range.0..=range.1).contains(&distance);
        // The margin closes the cracks between polygons.
        (is_due && polygon.covers(self.at(distance), EPSILON)).then_some(distance)
    }
}

#[derive(Clone, Copy)]
enum Met<'a> {
    Surface(ObjectId, Option<Bounds>),
    /// Into this cell, if it exists.
    Portal(Option<Cell<'a>>),
}

/// The part of a line that is in one cell, shortened to the nearest thing met so far.
struct Ray<'a> {
    scope: Scope<'a>,
    line: Line,
    near: f32,
    far: f32,
    met: Option<Met<'a>>,
    heeds: fn(&Obstacle) -> bool,
    /// Set when selecting.
    missed: Option<NearMiss>,
}

impl<'a> Ray<'a> {
    fn note(&mut self, distance: Option<f32>, met: Met<'a>) {
        if let Some(distance) = distance {
            (self.far, self.met) = (distance, Some(met));
        }
    }

    /// Portals come last, once the nearest surface is known.
    fn try_portal(&mut self, line: Line, polygon: &Polygon, facing: f32, next: Option<Cell<'a>>) {
        let bias = if matches!(self.met, Some(Met::Surface(_, Some(_)))) { PORTAL_BIAS } else { 0.0 };
        // The eye's cell holds points just beyond its portals.
        self.note(line.meets(polygon, facing, (self.near - PORTAL_BIAS, self.far + bias)), Met::Portal(next));
    }

    fn cross_room(&mut self, block: &'a Block, index: u16) {
        let (solids, offset) = (&block.solids, self.scope.offset(block));
        let (chamber, line) = (solids.chamber(index), self.line.less(offset));
        for wall in &chamber.room.walls {
            self.note(
                line.meets(wall, 1.0, (self.near, self.far)),
                Met::Surface(ObjectId::Room(chamber.room.id), None),
            );
        }
        for &object in &chamber.objects {
            _ = self.try_object(&solids.objects[object as usize], offset);
        }
        self.try_obstacles(&block.live[LAND_CELLS + usize::from(index)]);
        for portal in &chamber.room.portals {
            let room = |number| solids.room_index(number).map(|index| Cell::Room(block, index));
            self.try_portal(line, &portal.polygon, 1.0, portal.to.map_or(Some(Cell::Outdoors), room));
        }
    }

    fn cross_outdoors(&mut self) {
        let span = |ray: &Self| Bounds::around([ray.line.at(ray.near), ray.line.at(ray.far)]).grown(PORTAL_BIAS);
        for (block, cell) in self.scope.land_cells(span(self)) {
            self.try_ground(block, cell);
            self.try_obstacles(&block.live[cell]);
        }
        // What is drawn of an object can overhang its landblock farther than what is solid.
        for block in self.scope.blocks(span(self).grown(BLOCK_SIDE / 4.0)) {
            let shells = block.solids.buildings.iter().filter_map(|building| building.shell.as_ref());
            for object in shells.chain(block.solids.outdoors.iter().map(|&index| &block.solids.objects[index as usize]))
            {
                _ = self.try_object(object, self.scope.offset(block));
            }
        }
        for entry in self.scope.entries(span(self)) {
            if let Some((chamber, origin)) = self.scope.within(entry, self.line.origin) {
                chamber.exits().for_each(|exit| self.try_portal(Line { origin, ..self.line }, exit, -1.0, Some(entry)));
            }
        }
    }

    fn try_ground(&mut self, block: &Block, cell: usize) {
        let Some(terrain) = &block.solids.terrain else { return };
        let line = self.line.less(self.scope.offset(block));
        for triangle in terrain.cell_triangles(cell / 8, cell % 8) {
            let [a, b, c] = triangle.map(|index| terrain.vertex(index));
            let up = (b - a).cross(c - a);
            let distance = up.dot(a - line.origin) / up.dot(line.direction);
            let point = line.at(distance);
            let is_inside =
                |(from, to): (Vec3, Vec3)| (to - from).cross(point - from).z >= -EPSILON * (to - from).mag();
            let is_due = up.dot(line.direction) < 0.0 && (self.near..=self.far).contains(&distance);
            let is_met = is_due && [(a, b), (b, c), (c, a)].into_iter().all(is_inside);
            self.note(
                is_met.then_some(distance),
                Met::Surface(ObjectId::Ground(terrain.landblock.cell(cell as u16 + 1)), None),
            );
        }
    }

    fn try_obstacles(&mut self, list: &'a [Listed]) {
        for (obstacle, offset) in self.scope.obstacles(list).filter(|(obstacle, _)| obstacle.is_drawn()) {
            if !(self.heeds)(obstacle) {
                continue;
            }
            // A click through a lattice is meant for what is behind it.
            let is_seen_through = self.try_object(&obstacle.object, offset);
            if let Some(NearMiss(missed)) = self.missed.as_mut().filter(|_| !is_seen_through) {
                let distances = obstacle.object.outlines(offset).filter_map(|bounds| self.line.enters(bounds));
                let found = distances.map(|distance| (obstacle.guid, distance));
                *missed = found.chain(*missed).min_by(|a, b| a.1.total_cmp(&b.1));
            }
        }
    }

    /// Says whether the ray went through a hole in it.
    fn try_object(&mut self, object: &Object, offset: Vec3) -> bool {
        let bounds = object.drawn_bounds.moved(offset);
        let nearest = (bounds.centre() - self.line.origin).dot(self.line.direction).min(self.far).max(self.near);
        if bounds.is_empty() || (self.line.at(nearest) - bounds.centre()).mag() > bounds.half_size().mag() {
            return false;
        }
        let mut is_seen_through = false;
        let is_building = matches!(object.id, ObjectId::Building(..));
        for (part, pose) in object.parts(offset) {
            // The direction is scaled too, so that distances along the line stay in metres.
            let scale = part.scale * object.scale;
            let axes = turned(part.mesh.facing, pose, pose.origin - self.line.origin);
            let local = |vector: Vec3| Vec3::from(axes.map(|axis| axis.dot(vector))) / scale;
            let line = Line { origin: local(self.line.origin - pose.origin), direction: local(self.line.direction) };
            for face in part.mesh.drawn.iter().filter(|face| face.textured || !is_building) {
                let Some(distance) = line.meets(&face.polygon, face.side, (self.near, self.far)) else { continue };
                let is_hole = face.holes.as_ref().is_some_and(|holes| holes.has(&face.polygon, line.at(distance)));
                self.note((!is_hole).then_some(distance), Met::Surface(object.id, Some(bounds)));
                is_seen_through |= is_hole;
            }
        }
        is_seen_through
    }
}

/// The axes of a part as it is drawn for an eye that sees it along `sight`. `facing` is its detail level's mode.
fn turned(facing: u32, pose: Pose, sight: Vec3) -> [Vec3; 3] {
    let [x, y, z] = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()].map(|axis| pose.rotation * axis);
    let across = |kept: Vec3| direction_of(sight - kept * kept.dot(sight));
    let turned = match facing {
        2 => direction_of(sight).zip(direction_of(sight.cross(Vec3::unit_z()))).map(|(y, x)| [x, y, x.cross(y)]),
        3 => across(x).map(|z| [x, z.cross(x), z]),
        4 => across(y).map(|x| [x, y, x.cross(y)]),
        5 => across(z).map(|y| [y.cross(z), y, z]),
        _ => None,
    };
    turned.unwrap_or([x, y, z])
}
