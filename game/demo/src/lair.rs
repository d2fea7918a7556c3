//! The small dungeon as its dwellers know it: where there is floor, what is in sight, and the way from room to room.

use std::collections::{HashMap, VecDeque};

use storm_geometry::{CellId, Place, Pose, Position};
use ultraviolet::Vec3;

use crate::build::layout::FIRST_ROOM;
use crate::build::tiles::{DROP, Form, SIDES, TILE, Tile};
use crate::dungeon::SMALL;
use crate::places::FEET;
use crate::shape::at;

/// Lines are tried at points this far apart, which is less than any wall is thick.
const STEP: f32 = 0.25;
/// Half the width of an archway.
const ARCH: f32 = 2.0;

/// The rooms of the place `dungeon`, numbered from its entrance, which is 0.
pub struct Lair {
    tiles: Vec<Tile>,
    /// By column, row and level.
    grid: HashMap<[i32; 3], usize>,
}

fn square_of(point: Vec3) -> [i32; 3] {
    [point.x / TILE, -point.y / TILE, -point.z / DROP].map(|it| it.round() as i32)
}

impl Default for Lair {
    fn default() -> Self {
        let tiles = SMALL.tiles();
        Self { grid: tiles.iter().enumerate().map(|(room, tile)| (square_of(tile.origin), room)).collect(), tiles }
    }
}

impl Lair {
    /// How many rooms it has.
    pub fn rooms(&self) -> usize {
        self.tiles.len()
    }

    /// The room that a cell is, if it is one of these.
    pub fn room(&self, cell: CellId) -> Option<usize> {
        let room = usize::from((cell.0 as u16).checked_sub(FIRST_ROOM)?);
        (cell.landblock() == SMALL.landblock && room < self.tiles.len()).then_some(room)
    }

    /// The rooms that open into this one.
    pub fn neighbours(&self, room: usize) -> impl Iterator<Item = usize> {
        self.tiles[room].links.into_iter().flatten()
    }

    /// Whether it is part of a hall.
    fn is_hall(&self, room: usize) -> bool {
        self.tiles[room].form == Form::Hall
    }

    /// Whether its floor slopes.
    pub fn is_ramp(&self, room: usize) -> bool {
        self.tiles[room].form == Form::Ramp
    }

    /// On a room's floor, so far east and north of its middle, and facing `heading`.
    pub fn place(&self, room: usize, [east, north]: [f32; 2], heading: f32) -> Place {
        let sunk = if self.is_ramp(room) { DROP * (0.5 - north / TILE) } else { 0.0 };
        let pose = Pose::from_heading(self.tiles[room].origin + at(east, north, -sunk) + FEET, heading);
        Place { cell: SMALL.landblock.cell(FIRST_ROOM + room as u16), pose, on_ground: false }
    }

    /// The floor within half a level of `point`, if a body of this radius has room there.
    pub fn floor(&self, point: Vec3, radius: f32) -> Option<Position> {
        let [column, row, level] = square_of(point);
        [level, level - 1].into_iter().find_map(|level| {
            let room = *self.grid.get(&[column, row, level])?;
            let offset = (point - self.tiles[room].origin) * at(1.0, 1.0, 0.0);
            let feet = self.place(room, [offset.x, offset.y], 0.0).position();
            ((feet.point.z - point.z).abs() < DROP / 2.0 && self.has_room(room, offset, radius)).then_some(feet)
        })
    }

    fn has_room(&self, room: usize, offset: Vec3, radius: f32) -> bool {
        let Tile { form, links, .. } = &self.tiles[room];
        let (x, y) = (offset.x.abs() + radius, offset.y.abs() + radius);
        let is_in_middle = match form {
            Form::Corridor | Form::Ramp => x.max(y) <= ARCH,
            Form::Junction => x.max(y) <= 3.0,
            Form::Chamber => x.max(y) <= 4.5 && x + y <= 7.0,
            Form::Hall => x.max(y) <= TILE / 2.0,
        };
        let is_in_opening = |(way, link): (&Vec3, &Option<usize>)| {
            let half = |other: usize| if *form == Form::Hall && self.is_hall(other) { TILE / 2.0 } else { ARCH };
            link.is_some_and(|other| offset.dot(*way) >= 0.0 && offset.cross(*way).mag() + radius <= half(other))
        };
        is_in_middle || SIDES.iter().zip(links).any(is_in_opening)
    }

    /// Whether a body of this radius can go straight from one point of the floor to another. The last metre needs room
    /// only for a line of sight, since whoever is there may stand against a wall.
    pub fn is_clear(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        let way = (to - from) * at(1.0, 1.0, 0.0);
        let steps = (way.mag() / STEP).ceil().max(1.0);
        let onward = |here: Vec3, left: u32| {
            let radius = if left as f32 * STEP < 1.0 { 0.0 } else { radius };
            Some(self.floor(here + way / steps, radius)?.point)
        };
        (0..steps as u32).rev().try_fold(from, onward).is_some_and(|end| (end.z - to.z).abs() < DROP / 2.0)
    }

    /// Fills `steps` with each room's distance from `goal`, in rooms. `queue` is scratch space.
    pub fn measure(&self, goal: usize, steps: &mut Vec<u16>, queue: &mut VecDeque<usize>) {
        steps.clear();
        steps.resize(self.tiles.len(), u16::MAX);
        steps[goal] = 0;
        queue.push_back(goal);
        while let Some(room) = queue.pop_front() {
            for next in self.neighbours(room) {
                if steps[next] == u16::MAX {
                    steps[next] = steps[room] + 1;
                    queue.push_back(next);
                }
            }
        }
    }

    /// The next room towards the goal of `steps`; `None` at the goal.
    pub fn onward(&self, room: usize, steps: &[u16]) -> Option<usize> {
        self.neighbours(room).find(|&next| steps[next] < steps[room])
    }

    /// The rooms from the entrance to the hall that is farthest from it.
    pub fn way(&self) -> Vec<usize> {
        let mut steps = Vec::new();
        self.measure(0, &mut steps, &mut VecDeque::new());
        let goal = (0..self.rooms()).filter(|&room| self.is_hall(room)).max_by_key(|&room| steps[room]);
        let mut way: Vec<_> = std::iter::successors(goal, |&room| self.onward(room, &steps)).collect();
        way.reverse();
        way
    }
}
