//! Mazes of several levels, with halls, ramps and loops.

use std::collections::VecDeque;

use storm_geometry::{Landblock, Pose};
use ultraviolet::Vec3;

use crate::build::tiles::{CORRIDOR_HEIGHT, DROP, Form, JUNCTION_HEIGHT, SIDES, SOUTH, TILE, Tile};
use crate::measures::HALL_HEIGHT;
use crate::models::Thing;
use crate::noise::Dice;
use crate::shape::at;

/// The share of the maze's walls that are opened afterwards, to make loops.
const LOOPS: f32 = 0.12;
/// Halls and ramps recur on a lattice of this many tiles.
const QUARTER: usize = 8;

/// Rows run south from y = 0, as in the game's dungeons. A ramp takes the place of the tile below it.
pub(crate) struct Dungeon {
    pub(crate) landblock: Landblock,
    /// Columns, rows and levels.
    size: [usize; 3],
    ramps: usize,
}

/// 400 cells.
pub(crate) const SMALL: Dungeon = Dungeon { landblock: Landblock { x: 0x02, y: 0x80 }, size: [9, 15, 3], ramps: 5 };
/// 4,200 cells.
pub(crate) const BIG: Dungeon = Dungeon { landblock: Landblock { x: 0x02, y: 0x40 }, size: [26, 27, 6], ramps: 12 };

/// One hall of 196 cells.
pub(crate) const CAVERN: Landblock = Landblock { x: 0x02, y: 0xC0 };

/// Cells that are each wholly open to their four neighbours.
pub(crate) fn hall(columns: usize, rows: usize) -> Vec<Tile> {
    let tile = |index: usize| {
        let (x, y) = (index % columns, index / columns);
        let origin = at(x as f32 * TILE, -(y as f32) * TILE, 0.0);
        let (north, east) = ((y > 0).then(|| index - columns), (x + 1 < columns).then_some(index + 1));
        let (south, west) = ((y + 1 < rows).then_some(index + columns), (x > 0).then(|| index - 1));
        let statics = [(Thing::Pillar, at(TILE / 2.0, -TILE / 2.0, 0.0)), (Thing::HallLamp, at(0.0, 0.0, HALL_HEIGHT))];
        let statics = statics.into_iter().filter(|_| x % 3 == 1 && y % 3 == 1 && x + 1 < columns && y + 1 < rows);
        let statics = statics.map(|(thing, offset)| (thing.id(), Pose::from_heading(origin + offset, 0.0))).collect();
        Tile { origin, form: Form::Hall, links: [north, east, south, west], statics }
    };
    (0..columns * rows).map(tile).collect()
}

pub(crate) fn cavern() -> Vec<Tile> {
    hall(14, 14)
}

impl Dungeon {
    pub(crate) fn tiles(&self) -> Vec<Tile> {
        let mut dice = Dice::new(self.size[0] as u32);
        let (mut tiles, mut walls) = self.grid();
        // Halls and ramps are joined up first, and so is the way on from the entrance.
        let urgency = |tiles: &[Tile], (from, side, to): (usize, usize, usize), dice: &mut Dice| {
            let forms = [tiles[from].form, tiles[to].form];
            if forms == [Form::Hall; 2] || forms.contains(&Form::Ramp) || (from, side) == (0, SOUTH) {
                return 0;
            }
            // Alternate lines are favoured, which makes long corridors.
            let line = tiles[from].origin[side % 2] / TILE;
            1 + dice.below(if line % 2.0 == 0.0 { 500 } else { 1000 })
        };
        let mut ranked: Vec<_> = walls.drain(..).map(|wall| (urgency(&tiles, wall, &mut dice), wall)).collect();
        ranked.sort_unstable();
        let mut leaders: Vec<usize> = (0..tiles.len()).collect();
        for (urgency, (from, side, to)) in ranked {
            let [one, other] = [from, to].map(|tile| leader(&mut leaders, tile));
            if one != other || urgency == 0 || dice.chance(LOOPS) {
                leaders[one] = other;
                tiles[from].links[side] = Some(to);
                tiles[to].links[(side + 2) % 4] = Some(from);
            }
        }
        for index in 0..tiles.len() {
            let hall_at = |side: usize| tiles[index].links[side].is_some_and(|other| tiles[other].form == Form::Hall);
            let has_pillar = hall_at(1) && hall_at(SOUTH);
            finish(&mut tiles[index], has_pillar, &mut dice);
        }
        tiles
    }

    /// Unlinked tiles, and each wall that could be opened as (tile, side, neighbour).
    fn grid(&self) -> (Vec<Tile>, Vec<(usize, usize, usize)>) {
        let [columns, rows, levels] = self.size;
        let ramp = |index: usize| {
            let (level, round) = (index % (levels - 1), index / (levels - 1));
            [(1 + 6 * level + QUARTER * round) % (columns / QUARTER * QUARTER), 7 + 2 * level + 3 * round, level]
        };
        let ramps: Vec<_> = (0..self.ramps).map(ramp).collect();
        let under_ramp = |[x, y, level]: [usize; 3]| level > 0 && ramps.contains(&[x, y, level - 1]);
        let spots = (0..levels).flat_map(|level| (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y, level])));
        let spots: Vec<_> = spots.filter(|&spot| !under_ramp(spot)).collect();
        let find =
            |[x, y, level]: [usize; 3]| spots.binary_search_by_key(&[level, y, x], |&[x, y, level]| [level, y, x]).ok();

        let (mut tiles, mut walls) = (Vec::new(), Vec::new());
        for (index, &spot @ [x, y, level]) in spots.iter().enumerate() {
            let is_ramp = ramps.contains(&spot);
            let in_hall =
                (2..5).contains(&(x % QUARTER)) && (2..4 + (y / QUARTER + level) % 2).contains(&(y % QUARTER));
            let form = if is_ramp {
                Form::Ramp
            } else if in_hall {
                Form::Hall
            } else {
                Form::Junction
            };
            let origin = at(x as f32 * TILE, -(y as f32) * TILE, -(level as f32) * DROP);
            tiles.push(Tile { origin, form, links: [None; 4], statics: Vec::new() });
            let east = Some([x + 1, y, level]).filter(|east| !is_ramp && !ramps.contains(east));
            walls.extend(east.and_then(find).map(|other| (index, 1, other)));
            walls.extend(find([x, y + 1, level + usize::from(is_ramp)]).map(|other| (index, SOUTH, other)));
        }
        (tiles, walls)
    }

    /// The shortest way from the entrance to the tile that is farthest from it.
    pub(crate) fn route(&self) -> Vec<Vec3> {
        let tiles = self.tiles();
        let (mut came_from, mut queue, mut last) = (vec![None; tiles.len()], VecDeque::from([0]), 0);
        while let Some(tile) = queue.pop_front() {
            last = tile;
            for next in tiles[tile].links.into_iter().flatten() {
                if next != 0 && came_from[next].is_none() {
                    came_from[next] = Some(tile);
                    queue.push_back(next);
                }
            }
        }
        let mut route = Vec::new();
        for index in std::iter::successors(Some(last), |&tile| came_from[tile]) {
            let Tile { origin, form, links, .. } = tiles[index];
            let (top, foot) = (origin + SIDES[0] * TILE / 2.0, origin + SIDES[SOUTH] * TILE / 2.0 - at(0.0, 0.0, DROP));
            match form {
                Form::Ramp if came_from[index] == links[SOUTH] => route.extend([top, foot]),
                Form::Ramp => route.extend([foot, top]),
                _ => route.push(origin),
            }
        }
        route.reverse();
        route
    }
}

/// The tile that stands for all those joined to this one.
fn leader(leaders: &mut [usize], mut tile: usize) -> usize {
    while leaders[tile] != tile {
        leaders[tile] = leaders[leaders[tile]];
        tile = leaders[tile];
    }
    tile
}

/// Settles a tile's form, and furnishes it clear of the lines between its openings and its middle.
fn finish(tile: &mut Tile, has_pillar: bool, dice: &mut Dice) {
    if tile.form == Form::Junction {
        tile.form = match tile.links.map(|link| link.is_some()) {
            [true, false, true, false] | [false, true, false, true] if dice.chance(0.85) => Form::Corridor,
            open if open.iter().filter(|&&open| open).count() == 1 || dice.chance(0.25) => Form::Chamber,
            _ => Form::Junction,
        };
    }
    let lamp = if dice.chance(0.25) { Thing::ColdLamp } else { Thing::DungeonLamp };
    let mut put = |thing: Thing, x: f32, y: f32, z: f32, heading: f32| {
        tile.statics.push((thing.id(), Pose::from_heading(tile.origin + at(x, y, z), heading)));
    };
    match tile.form {
        Form::Corridor if dice.chance(0.5) => put(lamp, 0.0, 0.0, CORRIDOR_HEIGHT, 0.0),
        Form::Junction if dice.chance(0.7) => put(lamp, 0.0, 0.0, JUNCTION_HEIGHT, 0.0),
        Form::Chamber => {
            put(Thing::Brazier, 3.1, -3.1, 0.0, 0.0);
            put([Thing::Chest, Thing::Barrel, Thing::Crate, Thing::Bookcase][dice.below(4)], -3.1, -3.1, 0.0, 45.0);
        }
        Form::Hall => {
            put(Thing::HallLamp, 0.0, 0.0, HALL_HEIGHT, 0.0);
            if has_pillar {
                put(Thing::Pillar, TILE / 2.0, -TILE / 2.0, 0.0, 0.0);
            } else if dice.chance(0.4) {
                put(Thing::Table, -2.5, 2.5, 0.0, 0.0);
            }
        }
        _ => {}
    }
}
