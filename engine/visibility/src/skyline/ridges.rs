//! The terrain's part of a skyline: for each row and each side of the square, the last line of the grid before it.

use std::ops::Range;

use storm_geometry::CELL_SIDE;
use storm_world::World;
use ultraviolet::Vec3;

use super::compass::SIDE;
use super::{ROWS, Skyline, distance_of, greater};

/// The longest line that one side of the square can see.
const MOST_VERTICES: usize = 2 * 2048 / CELL_SIDE as usize + 4;

/// A line of the grid that runs north or east, and some of its vertices. All count from the viewer's landblock.
struct Ridge {
    runs_north: bool,
    line: i32,
    vertices: Range<i32>,
}

impl Ridge {
    /// Fills `heights`, if the ground is there.
    fn read(&self, world: &World, heights: &mut [f32]) -> Option<()> {
        // A line on a border belongs to both landblocks, and only the nearer need be loaded.
        let across = if self.line > 0 { self.line - 1 } else { self.line }.div_euclid(8);
        let (line, mut next) = ((self.line - 8 * across) as usize, self.vertices.start);
        while next < self.vertices.end {
            let along = next.min(self.vertices.end - 2).div_euclid(8);
            let (east, north) = if self.runs_north { (across, along) } else { (along, across) };
            let terrain = &world.block(world.centre().step(east, north)?)?.ground.as_ref()?.terrain;
            let end = self.vertices.end.min(8 * along + 9);
            for vertex in next..end {
                let place = (vertex - 8 * along) as usize;
                let height = if self.runs_north { terrain.height(line, place) } else { terrain.height(place, line) };
                heights[(vertex - self.vertices.start) as usize] = height;
            }
            next = end;
        }
        Some(())
    }
}

impl Skyline {
    /// `eye` counts from the viewer's landblock.
    pub(super) fn add_ridges(&mut self, world: &World, eye: Vec3, within: Range<f32>) {
        let first = self.middle - self.columns as f32 / 2.0;
        let side_of = |bearing: f32| (bearing / SIDE + 0.5).floor() as i32;
        for side in side_of(first + 0.5)..=side_of(first + self.columns as f32 - 0.5) {
            // The middle of the side among the columns, and those that it has.
            let middle = side as f32 * SIDE - first;
            let columns = (middle - SIDE / 2.0) as usize..((middle + SIDE / 2.0) as usize).min(self.columns);
            self.add_side(world, eye, &within, side.rem_euclid(4), middle, columns);
        }
    }

    fn add_side(
        &mut self,
        world: &World,
        eye: Vec3,
        within: &Range<f32>,
        side: i32,
        middle: f32,
        columns: Range<usize>,
    ) {
        let runs_north = side % 2 == 0;
        let (across, along) = if runs_north { (eye.x, eye.y) } else { (eye.y, eye.x) };
        // Which way the side lies, and which way its lines run as the columns go on.
        let (outward, onward) = (if side < 2 { 1.0 } else { -1.0 }, if side == 0 || side == 3 { 1.0 } else { -1.0 });
        let (mut heights, mut last_line) = ([0.0; MOST_VERTICES], None);
        for row in 0..ROWS {
            let line = ((across * outward + distance_of(row).min(within.end)) / CELL_SIDE).floor() * outward;
            let distance = (line * CELL_SIDE - across) * outward;
            if distance < within.start.max(1.0) || last_line.replace(line) == Some(line) {
                continue;
            }
            // In cells along the line.
            let step = onward * distance / (SIDE / 2.0 * CELL_SIDE);
            let start = along / CELL_SIDE + step * (columns.start as f32 - middle);
            let end = start + step * columns.len() as f32;
            let vertices = start.min(end).floor() as i32..start.max(end).floor() as i32 + 2;
            let origin = vertices.start as f32;
            if (Ridge { runs_north, line: line as i32, vertices }).read(world, &mut heights).is_none() {
                continue;
            }
            let at = |edge: usize| {
                let place = start - origin + step * edge as f32;
                let cell = (place as i32 as usize).min(MOST_VERTICES - 2);
                (cell, heights[cell] + (heights[cell + 1] - heights[cell]) * (place - cell as f32))
            };
            let (mut before, per_metre) = (at(0), distance.recip());
            for (edge, slope) in (1..).zip(&mut self.slopes[row * self.columns..][columns.clone()]) {
                // A column is narrower than a cell, so at most one vertex lies in it.
                let after = at(edge);
                let vertex = if after.0 == before.0 { after.1 } else { heights[after.0.max(before.0)] };
                *slope = (-greater(greater(-before.1, -after.1), -vertex) - eye.z) * per_metre;
                before = after;
            }
        }
    }
}
