//! The usual portal flood, as a baseline: a room is entered once for each way to it, with the exact convex polygon
//! that is left of the screen. It stays indoors.

use storm_geometry::clip_to_front;
use storm_visibility::Camera;
use storm_world::{Interior, Leads};
use ultraviolet::{Vec2, Vec3};

/// Corners nearer to each other than this many pixels are merged: the direction of an edge between them is noise.
const MERGE_PIXELS: f32 = 1.0;

/// Keeps its lists between runs, so it allocates nothing after the first.
#[derive(Default)]
pub(crate) struct ExactFlood {
    /// The rooms in view, each once.
    pub(crate) rooms: Vec<u32>,
    pub(crate) steps: u64,
    is_reached: Vec<bool>,
    /// The edges of the polygons on the way to the present room, as planes through the eye that face inwards.
    edges: Vec<Vec3>,
    /// Corners as pixel x and y times depth, and depth.
    clipped: Vec<Vec3>,
    spare: Vec<Vec3>,
    on_screen: Vec<Vec2>,
}

struct Sight<'a> {
    interior: &'a Interior,
    eye: Vec3,
    axes: [Vec3; 3],
}

impl ExactFlood {
    /// Floods from `room`, which holds the camera.
    pub(crate) fn run(&mut self, interior: &Interior, room: u32, camera: &Camera) {
        self.is_reached.resize(interior.cells.len(), false);
        self.rooms.drain(..).for_each(|room| self.is_reached[room as usize] = false);
        let ([x, y, w], [width, height]) = (camera.clip_axes(), camera.size.map(|pixels| pixels as f32));
        let axes = [(x + w) * width / 2.0, (y + w) * height / 2.0, w];
        self.steps = 0;
        self.edges.clear();
        self.edges.extend([[1.0, 0.0, 0.0], [-1.0, 0.0, width], [0.0, 1.0, 0.0], [0.0, -1.0, height]].map(Vec3::from));
        self.enter(&Sight { interior, eye: camera.eye.point, axes }, room, 0);
    }

    /// The room's polygon is the edges from `first_edge` on.
    fn enter(&mut self, sight: &Sight, room: u32, first_edge: usize) {
        self.steps += 1;
        if !std::mem::replace(&mut self.is_reached[room as usize], true) {
            self.rooms.push(room);
        }
        let end = self.edges.len();
        for (portal, link) in sight.interior.cells[room as usize].ways() {
            if let Leads::Room(next) = link.leads
                && portal.polygon.distance(sight.eye) > 0.0
                && self.clip(sight, &portal.polygon.corners, first_edge)
                && self.push_edges()
            {
                self.enter(sight, next, end);
                self.edges.truncate(end);
            }
        }
    }

    /// Says whether any of a portal lies within the polygon. Its edges meet at the eye, so no near plane is needed.
    fn clip(&mut self, sight: &Sight, corners: &[Vec3], first_edge: usize) -> bool {
        self.clipped.clear();
        self.clipped
            .extend(corners.iter().map(|&corner| Vec3::from(sight.axes.map(|axis| axis.dot(corner - sight.eye)))));
        for edge in &self.edges[first_edge..] {
            match self.clipped.iter().filter(|&&corner| edge.dot(corner) < 0.0).count() {
                0 => {}
                outside if outside == self.clipped.len() => return false,
                _ => {
                    clip_to_front(&self.clipped, |corner| edge.dot(corner), &mut self.spare);
                    std::mem::swap(&mut self.clipped, &mut self.spare);
                }
            }
        }
        true
    }

    /// Makes what is left of the portal the next polygon, unless it is a sliver.
    fn push_edges(&mut self) -> bool {
        let is_near = |a: Vec2, b: Vec2| (a - b).abs().component_max() < MERGE_PIXELS;
        let corners = &mut self.on_screen;
        corners.clear();
        corners.extend(self.clipped.iter().map(|corner| corner.xy() / corner.z));
        corners.dedup_by(|a, b| is_near(*a, *b));
        if is_near(corners[0], corners[corners.len() - 1]) {
            corners.pop();
        }
        if corners.len() < 3 {
            return false;
        }
        // A portal that faces the eye runs counter-clockwise, and y is downwards.
        let mut from = corners[corners.len() - 1];
        for &to in corners.iter() {
            let inward = Vec2::new(to.y - from.y, from.x - to.x);
            self.edges.push(Vec3::new(inward.x, inward.y, -inward.dot(from)));
            from = to;
        }
        true
    }
}
