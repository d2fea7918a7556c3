//! The collision shapes near a point, for a debug view.

use std::ops::ControlFlow;

use storm_dat::{CylSphere, Sphere};
use storm_geometry::Position;
use ultraviolet::Vec3;

use crate::Space;
use crate::cells::{Owner, Scope, Solid, bounds_of};
use crate::round::Round;

/// Something solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline<'a> {
    /// Its corners, counter-clockwise from the front.
    Polygon(&'a [Vec3]),
    /// Upright.
    Cylinder(CylSphere),
    /// A ball.
    Sphere(Sphere),
}

impl Space {
    /// Shows what is solid within about `radius` of `near`, in up to 32 cells, counted from the landblock of `near`.
    /// An object comes once for each cell that lists it.
    pub fn outlines(&self, near: Position, radius: f32, mut show: impl FnMut(Outline)) {
        let Some((scope, cell)) = Scope::at(self, near.cell) else { return };
        let sphere = Sphere { origin: near.point, radius };
        let (bounds, mut corners) = (bounds_of(&[sphere]), Vec::new());
        for cell in scope.reached(cell, &[sphere]) {
            let _ = scope.each_solid(cell, bounds, true, |owner, solid| {
                match solid {
                    _ if matches!(owner, Owner::Live(obstacle) if obstacle.is_ethereal()) => {}
                    Solid::Round(Round::Cylinder(cylinder)) => show(Outline::Cylinder(cylinder)),
                    Solid::Round(Round::Ball(ball)) => show(Outline::Sphere(ball)),
                    Solid::Tree(tree) => {
                        for face in tree.tree.faces.iter().filter(|face| face.touches(tree.sphere_in(sphere))) {
                            corners.clear();
                            corners.extend(face.corners.iter().map(|&corner| tree.point_out(corner)));
                            show(Outline::Polygon(&corners));
                        }
                    }
                    Solid::Terrain => {
                        for (block, cell) in scope.land_cells(bounds) {
                            let Some(terrain) = &block.solids.terrain else { continue };
                            for triangle in terrain.cell_triangles(cell / 8, cell % 8) {
                                show(Outline::Polygon(
                                    &triangle.map(|index| terrain.vertex(index) + scope.offset(block)),
                                ));
                            }
                        }
                    }
                }
                ControlFlow::<()>::Continue(())
            });
        }
    }
}
