//! Which cells some spheres reach, and what is solid in them.

use std::ops::ControlFlow;
use std::ptr;

use smallvec::SmallVec;
use storm_dat::Sphere;
use storm_geometry::{BLOCK_SIDE, Bounds, CELL_SIDE, CellId, EPSILON, Ground, Landblock, Pose, Position};
use ultraviolet::Vec3;

use crate::Space;
use crate::lists::Listed;
use crate::live::Obstacle;
use crate::object::Object;
use crate::round::Round;
use crate::solids::Chamber;
use crate::space::{Block, LAND_CELLS};
use crate::tree::PlacedTree;

/// Spheres that reach more cells than this do not collide with the farthest.
const CELLS_REACHED: usize = 32;
/// Nothing is looked for more than this many landblocks from where a query began.
const RINGS: f32 = 4.0;

/// The land cells act as one: which of them a body is in follows from its position.
#[derive(Clone, Copy)]
pub(crate) enum Cell<'a> {
    Outdoors,
    Room(&'a Block, u16),
}

impl PartialEq for Cell<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Outdoors, Self::Outdoors) => true,
            (Self::Room(block, index), Self::Room(other_block, other)) => ptr::eq(block, other_block) && index == other,
            _ => false,
        }
    }
}

pub(crate) type Cells<'a> = SmallVec<[Cell<'a>; CELLS_REACHED]>;

#[derive(Clone, Copy)]
pub(crate) enum Solid<'a> {
    Terrain,
    Tree(PlacedTree<'a>),
    Round(Round),
}

/// What a solid belongs to.
#[derive(Clone, Copy)]
pub(crate) enum Owner<'a> {
    Cell(Cell<'a>),
    Building,
    Static,
    Live(&'a Obstacle),
}

/// The ground at one spot.
pub(crate) struct Soil {
    pub(crate) ground: Ground,
    pub(crate) water_depth: f32,
    pub(crate) is_sea: bool,
}

pub(crate) fn bounds_of(spheres: &[Sphere]) -> Bounds {
    spheres.iter().fold(Bounds::EMPTY, |all, sphere| all.union(&Bounds::around([sphere.origin]).grown(sphere.radius)))
}

/// The squares of a grid from the home landblock's corner that a box overlaps.
fn squares(bounds: Bounds, side: f32) -> impl Iterator<Item = (i32, i32)> {
    let index =
        move |metres: f32| (metres.clamp(-RINGS * BLOCK_SIDE, (RINGS + 1.0) * BLOCK_SIDE) / side).floor() as i32;
    let rows = index(bounds.min.y)..index(bounds.max.y) + 1;
    (index(bounds.min.x)..index(bounds.max.x) + 1).flat_map(move |x| rows.clone().map(move |y| (x, y)))
}

/// A space seen from one landblock: all points count from its corner.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) space: &'a Space,
    pub(crate) home: Landblock,
}

impl<'a> Scope<'a> {
    /// From the landblock of `id`, with that cell; `None` if it is not loaded.
    pub(crate) fn at(space: &'a Space, id: CellId) -> Option<(Self, Cell<'a>)> {
        let block = space.blocks.get(&id.landblock())?;
        let cell =
            if id.is_indoor() { Cell::Room(block, block.solids.room_index(id.number())?) } else { Cell::Outdoors };
        Some((Self { space, home: id.landblock() }, cell))
    }

    /// `None` off the map.
    pub(crate) fn position(self, cell: Cell, point: Vec3) -> Option<Position> {
        match cell {
            Cell::Outdoors => Position::outdoors(self.home, point),
            Cell::Room(block, index) => {
                Some(Position { cell: block.solids.chamber(index).room.id, point: point - self.offset(block) })
            }
        }
    }

    pub(crate) fn offset(self, block: &Block) -> Vec3 {
        block.solids.landblock.offset_from(self.home)
    }

    fn block(self, east: i32, north: i32) -> Option<&'a Block> {
        self.space.blocks.get(&self.home.step(east, north)?).map(|block| &**block)
    }

    /// The loaded landblocks whose outdoor things may overlap `bounds`.
    pub(crate) fn blocks(self, bounds: Bounds) -> impl Iterator<Item = &'a Block> {
        squares(bounds.grown(self.space.overhang), BLOCK_SIDE).filter_map(move |(east, north)| self.block(east, north))
    }

    /// The loaded land cells under `bounds`, each as a landblock and its number there less one.
    pub(crate) fn land_cells(self, bounds: Bounds) -> impl Iterator<Item = (&'a Block, usize)> {
        squares(bounds, CELL_SIDE)
            .filter_map(move |(x, y)| Some((self.block(x >> 3, y >> 3)?, (8 * (x & 7) + (y & 7)) as usize)))
    }

    /// `None` where no terrain is loaded.
    pub(crate) fn soil(self, point: Vec3) -> Option<Soil> {
        let block = self.block((point.x / BLOCK_SIDE).floor() as i32, (point.y / BLOCK_SIDE).floor() as i32)?;
        let (terrain, Vec3 { x, y, .. }) = (block.solids.terrain.as_ref()?, point - self.offset(block));
        Some(Soil { ground: terrain.ground(x, y), water_depth: terrain.water_depth(x, y), is_sea: block.solids.is_sea })
    }

    /// A room, and a point as that room counts it.
    pub(crate) fn within(self, cell: Cell<'a>, point: Vec3) -> Option<(&'a Chamber, Vec3)> {
        let Cell::Room(block, index) = cell else { return None };
        Some((block.solids.chamber(index), point - self.offset(block)))
    }

    /// `start`, then the cells that the spheres reach from it through portals.
    pub(crate) fn reached(self, start: Cell<'a>, spheres: &[Sphere]) -> Cells<'a> {
        let mut cells = Cells::new();
        cells.push(start);
        let add = |cells: &mut Cells<'a>, cell| {
            let reaches = |sphere: &Sphere| {
                self.within(cell, sphere.origin)
                    .is_none_or(|(chamber, origin)| chamber.is_reached_by(Sphere { origin, ..*sphere }))
            };
            if cells.len() < CELLS_REACHED && !cells.contains(&cell) && spheres.iter().any(reaches) {
                cells.push(cell);
            }
        };
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            next += 1;
            let Cell::Room(block, index) = cell else {
                self.entries(bounds_of(spheres)).for_each(|entry| add(&mut cells, entry));
                continue;
            };
            let (chamber, offset) = (block.solids.chamber(index), self.offset(block));
            chamber.neighbours.iter().for_each(|&neighbour| add(&mut cells, Cell::Room(block, neighbour)));
            let at_exit = |sphere: &Sphere| {
                chamber.exits().any(|exit| exit.distance(sphere.origin - offset).abs() < sphere.radius + EPSILON)
            };
            if spheres.iter().any(at_exit) {
                add(&mut cells, Cell::Outdoors);
            }
        }
        cells
    }

    /// The rooms behind the portals of the buildings that overlap `bounds`.
    pub(crate) fn entries(self, bounds: Bounds) -> impl Iterator<Item = Cell<'a>> {
        self.blocks(bounds).flat_map(move |block| {
            let local = bounds.moved(-self.offset(block));
            let near = block.solids.buildings.iter().filter(move |building| building.bounds.overlaps(&local));
            near.flat_map(|building| &building.entries).map(move |&entry| Cell::Room(block, entry))
        })
    }

    /// The first of `cells` that is a room and holds `point`, or else the outdoors if it is among them.
    pub(crate) fn holder(self, cells: &[Cell<'a>], point: Vec3) -> Option<Cell<'a>> {
        let holds = |cell: &Cell<'a>| self.within(*cell, point).is_some_and(|(chamber, point)| chamber.holds(point));
        cells.iter().copied().find(holds).or(cells.contains(&Cell::Outdoors).then_some(Cell::Outdoors))
    }

    /// Offers what is solid in `cell` near `bounds`, in the original's order: the cell itself, buildings, objects.
    pub(crate) fn each_solid<B>(
        self,
        cell: Cell<'a>,
        bounds: Bounds,
        with_creatures: bool,
        mut visit: impl FnMut(Owner<'a>, Solid<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let wanted = |list: &'a [Listed]| &list[..list.partition_point(|listed| with_creatures || !listed.is_creature)];
        if let Cell::Room(block, index) = cell {
            let (chamber, offset) = (block.solids.chamber(index), self.offset(block));
            let pose = Pose { origin: chamber.pose.origin + offset, ..chamber.pose };
            visit(Owner::Cell(cell), Solid::Tree(PlacedTree { tree: &chamber.tree, pose, scale: 1.0 }))?;
            if let Some(tree) = &chamber.seals {
                let pose = Pose { origin: offset, ..Pose::default() };
                visit(Owner::Cell(cell), Solid::Tree(PlacedTree { tree, pose, scale: 1.0 }))?;
            }
            for &object in &chamber.objects {
                each_shape(&block.solids.objects[object as usize], Owner::Static, offset, bounds, &mut visit)?;
            }
            return self.each_live_solid(wanted(&block.live[LAND_CELLS + usize::from(index)]), bounds, &mut visit);
        }
        visit(Owner::Cell(cell), Solid::Terrain)?;
        for block in self.blocks(bounds) {
            let (solids, offset) = (&block.solids, self.offset(block));
            for shell in solids.buildings.iter().filter_map(|building| building.shell.as_ref()) {
                each_shape(shell, Owner::Building, offset, bounds, &mut visit)?;
            }
            for found in solids.outdoor_index.overlapping(bounds.moved(-offset)) {
                each_shape(
                    &solids.objects[solids.outdoors[found] as usize],
                    Owner::Static,
                    offset,
                    bounds,
                    &mut visit,
                )?;
            }
        }
        self.land_cells(bounds)
            .try_for_each(|(block, cell)| self.each_live_solid(wanted(&block.live[cell]), bounds, &mut visit))
    }

    /// The obstacles that a list names, each with the offset of its landblock.
    pub(crate) fn obstacles(self, list: &'a [Listed]) -> impl Iterator<Item = (&'a Obstacle, Vec3)> {
        let found = list.iter().filter_map(move |listed| self.space.obstacles.get(&listed.guid));
        found.map(move |obstacle| (obstacle, obstacle.cell.landblock().offset_from(self.home)))
    }

    fn each_live_solid<B>(
        self,
        list: &'a [Listed],
        bounds: Bounds,
        visit: &mut impl FnMut(Owner<'a>, Solid<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut tangible = self.obstacles(list).filter(|(obstacle, _)| !obstacle.is_intangible());
        tangible.try_for_each(|(obstacle, offset)| {
            each_shape(&obstacle.object, Owner::Live(obstacle), offset, bounds, visit)
        })
    }
}

#[inline]
fn each_shape<'a, B>(
    object: &'a Object,
    owner: Owner<'a>,
    offset: Vec3,
    bounds: Bounds,
    visit: &mut impl FnMut(Owner<'a>, Solid<'a>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    if !object.solid_bounds.overlaps(&bounds.moved(-offset)) {
        return ControlFlow::Continue(());
    }
    // A building collides by its first part alone.
    let parts = if matches!(owner, Owner::Building) { 1 } else { usize::MAX };
    object.trees(offset).take(parts).try_for_each(|tree| visit(owner, Solid::Tree(tree)))?;
    object.rounds(offset).try_for_each(|round| visit(owner, Solid::Round(round)))
}
