//! The camera's sweep, which also says which cell to draw from.

use std::ops::ControlFlow;

use storm_dat::Sphere;
use storm_geometry::{EPSILON, Position};
use ultraviolet::Vec3;

use crate::cells::{Cell, Owner, Scope, Solid, bounds_of};
use crate::{Role, Space, direction_of};

/// The radius of the sphere round the eye, and the length of its steps.
const RADIUS: f32 = 0.3;
/// Halving a step so often finds the first touch to under 0.1 mm, so that the eye does not shiver along a wall.
const HALVINGS: usize = 12;
/// A longer way is cut short.
const LONGEST_WAY: f32 = 200.0;

impl Space {
    /// Moves the camera's sphere, 0.3 m in radius, by `offset` or until it first touches something other than a
    /// creature. It stays at `from` if that cell is not loaded.
    pub fn sweep_eye(&self, from: Position, offset: Vec3) -> Position {
        self.travel(from, offset, true).unwrap_or(from)
    }

    /// The point `offset` away, in the cell that the portals on the way lead to. Nothing stops it.
    pub fn follow(&self, from: Position, offset: Vec3) -> Position {
        self.travel(from, offset, false).unwrap_or(Position { point: from.point + offset, ..from })
    }

    fn travel(&self, from: Position, offset: Vec3, collides: bool) -> Option<Position> {
        let (scope, mut cell) = Scope::at(self, from.cell)?;
        let (direction, length) = (direction_of(offset)?, offset.mag().min(LONGEST_WAY));
        let at = |distance: f32| from.point + direction * distance;
        let mut free = 0.0;
        while free < length {
            let (start, start_cell) = (at(free), cell);
            let enter = |distance: f32| {
                let sphere = Sphere { origin: at(distance), radius: RADIUS };
                let cells = scope.reached(start_cell, &[sphere]);
                // From indoors, terrain that the eye is already under is the roof of a cellar or cave.
                let with_terrain = || start_cell == Cell::Outdoors || !is_in_terrain(scope, start);
                let is_blocked = collides && cells.iter().any(|&cell| touches(scope, cell, sphere, with_terrain));
                (!is_blocked).then(|| scope.holder(&cells, sphere.origin).unwrap_or(start_cell))
            };
            let mut blocked = (free + RADIUS).min(length);
            if let Some(entered) = enter(blocked) {
                (cell, free) = (entered, blocked);
                continue;
            }
            for _ in 0..HALVINGS {
                let middle = (free + blocked) / 2.0;
                match enter(middle) {
                    Some(entered) => (cell, free) = (entered, middle),
                    None => blocked = middle,
                }
            }
            break;
        }
        scope.position(cell, at(free))
    }
}

fn is_in_terrain(scope: Scope, centre: Vec3) -> bool {
    scope.soil(centre).is_some_and(|soil| (centre.z - soil.ground.height) * soil.ground.normal.z <= RADIUS - EPSILON)
}

fn touches<'a>(scope: Scope<'a>, cell: Cell<'a>, sphere: Sphere, with_terrain: impl Fn() -> bool) -> bool {
    let flow = scope.each_solid(cell, bounds_of(&[sphere]), false, |owner, solid| {
        let is_touched = match (owner, solid) {
            (Owner::Live(obstacle), _) if obstacle.is_ethereal() || obstacle.role != Role::Thing => false,
            (_, Solid::Terrain) => is_in_terrain(scope, sphere.origin) && with_terrain(),
            (_, Solid::Tree(tree)) => tree.touches(sphere),
            (_, Solid::Round(round)) => round.overlaps(sphere),
        };
        if is_touched { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    flow.is_break()
}
