//! What hills and houses hide in an outdoor view.
//!
//! The directions round the eye are cut into upright columns. For each of some distances, each column holds the slope
//! below which all its rays have ended by then. It is made anew in each frame, so it is never out of date.

mod compass;
mod ridges;

use std::ops::Range;

use storm_geometry::BLOCK_SIDE;
use storm_world::{Wall, World};
use ultraviolet::{Vec2, Vec3};

use self::compass::{SIDE, bearing, distance, distances, outermost, turn};
use crate::flood::{Window, block_and_eye};
use crate::{Camera, Frustum, Rect};

/// Their distances are 8, 12, 16, 24 and so on to 2,048 m.
const ROWS: usize = 17;
const FIRST_ROW: u32 = 8.0_f32.to_bits() >> 22;
/// A view that is wider, as one is that looks steeply up or down, has no skyline.
const MOST_COLUMNS: usize = 2 * SIDE as usize;
/// The houses of so many landblocks round the eye's count.
const RINGS_OF_HOUSES: usize = 1;
/// Coarse ground may lie a pixel too low.
const MARGIN_PIXELS: f32 = 1.5;
/// Nearer than this, the eye may be taken for being on either side of the ground or a wall.
const CLOSE_METRES: f32 = 0.01;

#[derive(Default)]
pub(crate) struct Skyline {
    /// Row after row; empty if nothing is hidden.
    slopes: Vec<f32>,
    columns: usize,
    /// The bearing of its middle.
    middle: f32,
    /// The steepest slope of each row, in the columns that anything is seen through.
    steepest: [f32; ROWS],
    margin: f32,
    /// Scratch space.
    line: Vec<f32>,
}

fn distance_of(row: usize) -> f32 {
    f32::from_bits((FIRST_ROW + row as u32) << 22)
}

/// The last row that is no farther than `distance`.
#[inline(always)]
fn row_before(distance: f32) -> Option<usize> {
    (distance >= distance_of(0)).then(|| (((distance.to_bits() >> 22) - FIRST_ROW) as usize).min(ROWS - 1))
}

/// `f32::max`, without its care for what is not a number.
#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The steepest slope to a height that is somewhere between two distances.
#[inline(always)]
fn slope_to(height: f32, [near, far]: [f32; 2]) -> f32 {
    height / if height > 0.0 { near } else { far }
}

impl Skyline {
    pub(crate) fn reserve(&mut self) {
        self.slopes.reserve((ROWS + 1) * MOST_COLUMNS);
        self.line.reserve(MOST_COLUMNS + 1);
    }

    pub(crate) fn clear(&mut self) {
        self.slopes.clear();
    }

    /// For the view in `rect`, which is seen through `windows` unless the eye is in it.
    pub(crate) fn draw(&mut self, world: &World, camera: &Camera, rect: Rect, windows: Option<&[Window]>) {
        // A ray below a ridge has met the ground, if it began above it and the ground has no gap.
        let eye = camera.eye.seen_from(world.centre());
        let starts_above = match windows {
            None => (world.slots().first().and_then(|block| block.as_ref()?.ground.as_ref()))
                .is_some_and(|ground| eye.z > ground.terrain.ground(eye.x, eye.y).height + CLOSE_METRES),
            Some(windows) => windows.iter().any(|window| window.is_above_ground),
        };
        let outside = distances(eye.xy() - Vec2::broadcast(BLOCK_SIDE / 2.0), Vec2::zero())[0] - BLOCK_SIDE / 2.0;
        let farthest = world.rings_of_ground() as f32 * BLOCK_SIDE - outside;
        if !starts_above || outside > 0.0 && windows.is_none() || farthest < distance_of(0) || !self.aim(camera, rect) {
            return;
        }
        // What stands before a doorway belongs to an earlier layer.
        let far_side = |window: &Window| distances(window.bounds.centre().xy(), window.bounds.half_size().xy())[1];
        let within = windows.into_iter().flatten().map(far_side).fold(0.0, f32::max) + CLOSE_METRES..farthest;
        self.add_ridges(world, eye, within.clone());
        self.add_houses(world, camera, &Frustum::new(camera, rect, 0.0), within);
        for row in 0..ROWS {
            let (before, rest) = self.slopes.split_at_mut(row * self.columns);
            let (before, this) = (&before[row.saturating_sub(1) * self.columns..], &mut rest[..self.columns]);
            this.iter_mut().zip(before).for_each(|(slope, &nearer)| *slope = greater(*slope, nearer));
        }
        self.steepest = [f32::INFINITY; ROWS];
        match windows {
            Some(windows) => self.look_through(windows),
            None => {
                let rows = self.steepest.iter_mut().zip(self.slopes.chunks(self.columns));
                rows.for_each(|(steepest, row)| *steepest = row.iter().copied().fold(f32::NEG_INFINITY, greater));
            }
        }
    }

    /// Lays out empty columns over the view, if it is narrow enough.
    fn aim(&mut self, camera: &Camera, rect: Rect) -> bool {
        let (across, down) = ([rect.left, rect.right], [rect.top, rect.bottom]);
        let rays = [0, 1, 2, 3].map(|corner| camera.ray(across[corner % 2] as f32, down[corner / 2] as f32).xy());
        let ahead: Vec2 = rays.into_iter().sum();
        if !rays.iter().all(|ray| ray.dot(ahead) > 0.1 * ray.mag() * ahead.mag()) {
            return false;
        }
        let turns = rays.map(|ray| turn(bearing(ray) - bearing(ahead)));
        let first = (bearing(ahead) + turns.into_iter().fold(0.0, f32::min)).floor();
        self.columns = ((bearing(ahead) + turns.into_iter().fold(0.0, f32::max)).ceil() - first) as usize;
        self.middle = first + self.columns as f32 / 2.0;
        // A pixel is most slope at the top or bottom of a view.
        let least_level = rays.into_iter().map(distance).fold(1.0, f32::min);
        self.margin = MARGIN_PIXELS / (camera.focal_pixels() * least_level * least_level);
        let fits = (1..=MOST_COLUMNS).contains(&self.columns);
        self.slopes.resize(if fits { ROWS * self.columns } else { 0 }, f32::NEG_INFINITY);
        fits
    }

    /// Where among the columns a bearing falls; it may be outside them.
    #[inline(always)]
    fn column_of(&self, bearing: f32) -> f32 {
        turn(bearing - self.middle) + self.columns as f32 / 2.0
    }

    /// The columns at which the line between two points starts and ends, going anticlockwise.
    #[inline(always)]
    fn span_of(&self, [from, to]: [Vec2; 2]) -> [f32; 2] {
        let (start, end) = (bearing(from), bearing(to));
        let half = turn(end - start) / 2.0;
        let middle = self.column_of(start + half);
        [middle - half, middle + half]
    }

    /// The columns that a span touches.
    #[inline(always)]
    fn touched(&self, [start, end]: [f32; 2]) -> Range<usize> {
        let end = ((end + 1.0) as usize).min(self.columns);
        (start as usize).min(end)..end
    }

    fn add_houses(&mut self, world: &World, camera: &Camera, frustum: &Frustum, within: Range<f32>) {
        for &slot in world.roomy_slots().iter().take_while(|&&slot| slot < (2 * RINGS_OF_HOUSES + 1).pow(2)) {
            let Some((block, eye)) = block_and_eye(world, camera, slot) else { continue };
            for building in &block.buildings {
                let (part, (centre, radius)) = (building.part as usize, block.parts.bounds.get(building.part as usize));
                if frustum.meets(centre - eye, radius) {
                    let level = block.parts.shapes[part].level_at(block.parts.range_from(part, eye));
                    building.walls[level].iter().for_each(|wall| self.add_wall(wall, eye, &within));
                }
            }
        }
    }

    fn add_wall(&mut self, wall: &Wall, eye: Vec3, within: &Range<f32>) {
        let ([left, right], height) = (wall.ends.map(|end| end - eye.xy()), wall.top - eye.z);
        let half = (right - left).abs() / 2.0;
        if right.x * left.y - right.y * left.x < 4.0 * CLOSE_METRES * distance(half) {
            return;
        }
        let [near, far] = distances((left + right) / 2.0, half);
        let row = row_before(far).map_or(0, |before| before + 1);
        // Only the eye's own view starts so near, and there a wall's box may hold the eye.
        let is_beyond = near > within.start || within.start <= CLOSE_METRES && height > 0.0;
        if !is_beyond || far > within.end || row == ROWS {
            return;
        }
        // Its top is straight along a side of the square, and bows away from the level round a corner.
        let [first, last] = [right, left].map(|end| height / if height > 0.0 { distance(end) } else { near });
        let [start, end] = self.span_of([right, left]);
        let rise = (last - first) / (end - start);
        let lowest = first + rise.min(0.0);
        let whole = (start + 1.0) as usize..(end as usize).min(self.columns);
        for column in whole {
            let slope = &mut self.slopes[row * self.columns + column];
            *slope = greater(*slope, lowest + rise * (column as f32 - start));
        }
    }

    /// Hides all that is below or beside every window, and nothing behind one that may be under the ground.
    fn look_through(&mut self, windows: &[Window]) {
        let (mut sills, mut kept) = (std::mem::take(&mut self.line), [f32::INFINITY; MOST_COLUMNS]);
        sills.clear();
        sills.resize(self.columns, f32::INFINITY);
        for Window { bounds, is_above_ground, .. } in windows {
            let (centre, half) = (bounds.centre().xy(), bounds.half_size().xy());
            let [near, far] = distances(centre, half);
            let (columns, sill) = match near > CLOSE_METRES {
                true => (self.touched(self.span_of(outermost(centre, half))), -slope_to(-bounds.min.z, [near, far])),
                false => (0..self.columns, f32::NEG_INFINITY),
            };
            sills[columns.clone()].iter_mut().for_each(|lowest| *lowest = -greater(-*lowest, -sill));
            kept[columns].iter_mut().filter(|_| !is_above_ground).for_each(|most| *most = f32::NEG_INFINITY);
        }
        for row in self.slopes.chunks_mut(self.columns) {
            for ((slope, &sill), &most) in row.iter_mut().zip(&sills).zip(&kept) {
                *slope = greater(-greater(-*slope, -most), sill);
            }
        }
        self.line = sills;
    }

    #[inline(always)]
    fn hides(&self, row: usize, slope: f32, span: impl FnOnce() -> [f32; 2]) -> bool {
        let slope = slope + self.margin;
        slope < self.steepest[row]
            && self.slopes[row * self.columns..][self.touched(span())].iter().all(|&it| it > slope)
    }

    /// Whether nothing shows of a box that is measured from the eye.
    #[inline]
    pub(crate) fn hides_box(&self, centre: Vec3, half_size: Vec3) -> bool {
        let distances = distances(centre.xy(), half_size.xy());
        !self.slopes.is_empty()
            && row_before(distances[0]).is_some_and(|row| {
                self.hides(row, slope_to(centre.z + half_size.z, distances), || {
                    self.span_of(outermost(centre.xy(), half_size.xy()))
                })
            })
    }

    /// Whether nothing shows of an upright cylinder, the middle of whose top is `top` from the eye.
    #[inline]
    pub(crate) fn hides_cylinder(&self, top: Vec3, radius: f32) -> bool {
        let middle = distance(top.xy());
        let distances = [middle - radius, middle + radius];
        !self.slopes.is_empty()
            && row_before(distances[0]).is_some_and(|row| {
                self.hides(row, slope_to(top.z, distances), || {
                    // A step sideways counts for most towards a corner of the square.
                    let off_axis = (top.x.abs() + top.y.abs()) / middle - 1.0;
                    let half = radius * (1.0 + 0.42 * off_axis) / distances[0] * (SIDE / 2.0);
                    let column = self.column_of(bearing(top.xy()));
                    if half < SIDE { [column - half, column + half] } else { [0.0, f32::MAX] }
                })
            })
    }

    /// Of things in a box: below the first slope all are hidden, and above the second none is. `None` if none can be.
    #[inline]
    pub(crate) fn slopes_over(&self, centre: Vec3, half_size: Vec3) -> Option<[f32; 2]> {
        let [near, far] = distances(centre.xy(), half_size.xy());
        let lowest = -slope_to(half_size.z - centre.z, [near.max(CLOSE_METRES), far]);
        let last = row_before(far).filter(|&row| !self.slopes.is_empty() && lowest < self.steepest[row])?;
        let columns = if near > CLOSE_METRES {
            self.touched(self.span_of(outermost(centre.xy(), half_size.xy())))
        } else {
            0..self.columns
        };
        let of_row = |row: usize| self.slopes[row * self.columns..][columns.clone()].iter().copied();
        let most = of_row(last).fold(f32::NEG_INFINITY, greater);
        let least = row_before(near)
            .map_or(f32::NEG_INFINITY, |row| -of_row(row).map(|it| -it).fold(f32::NEG_INFINITY, greater));
        (lowest < most).then_some([least - self.margin, most - self.margin])
    }
}
