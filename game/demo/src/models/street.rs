//! What stands in streets, yards and fields.

use std::f32::consts::FRAC_PI_2;

use storm_geometry::Pose;
use ultraviolet::{Rotor3, Vec3};

use super::Model;
use super::furniture::{lantern, trestle};
use crate::art::material::*;
use crate::shape::mesh::{Face, Mesh, cuboid};
use crate::shape::trim::gabled_roof;
use crate::shape::{at, oblong, upright};

/// Beyond this, small things are less than a pixel.
pub(super) const SMALL_THINGS: f32 = 400.0;
pub(super) const LAMPLIGHT: u32 = 0xFFC88C;

pub(super) fn barrel() -> Model {
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::zero(), &[[0.0, 0.0], [0.35, 0.0], [0.44, 0.35], [0.44, 0.75], [0.35, 1.1]], 8, STAVES);
    mesh.lathe(Vec3::zero(), &[[0.35, 1.1], [0.0, 1.1]], 8, PALE_WOOD);
    Model::round(mesh, 0.44, 1.1).seen_within(SMALL_THINGS)
}

pub(super) fn wooden_crate() -> Model {
    let sides = cuboid(at(-0.45, -0.45, 0.0), at(0.45, 0.45, 0.9));
    Model::boxed(Mesh { faces: sides.iter().map(|side| Face::fitted(side, CRATE)).collect() }).seen_within(SMALL_THINGS)
}

pub(super) fn well() -> Model {
    let mut mesh = Mesh::default();
    let kerb = [[0.0, 0.0], [1.35, 0.0], [1.35, 0.95], [1.0, 0.95], [1.0, 0.5]];
    mesh.lathe(Vec3::zero(), &kerb, 10, STONE).lathe(Vec3::zero(), &[[1.0, 0.5], [0.0, 0.5]], 10, WELL_WATER);
    for x in [-1.15, 1.15] {
        mesh.beam([x, 0.0, 0.9], [x, 0.0, 3.3], 0.16, DARK_WOOD);
    }
    mesh.beam([-1.4, 0.0, 2.0], [1.4, 0.0, 2.0], 0.12, PALE_WOOD).beam([0.0, 0.0, 1.3], [0.0, 0.0, 2.0], 0.03, LINEN);
    mesh.lathe(at(0.0, 0.0, 1.1), &[[0.0, 0.0], [0.14, 0.0], [0.19, 0.3], [0.0, 0.3]], 6, STAVES);
    mesh.add(&gabled_roof(2.5, 1.4, 0.35, 0.14, RED_TILES), Pose::from_heading(at(-1.25, -0.7, 2.7), 0.0));
    Model::round(mesh, 1.35, 3.4)
}

/// Four metres of it.
pub(super) fn fence() -> Model {
    let mut mesh = Mesh::default();
    for x in [-1.5, -0.5, 0.5, 1.5] {
        mesh.beam([x, 0.0, 0.0], [x, 0.0, 1.15], 0.13, DARK_WOOD);
    }
    for z in [0.4, 0.85] {
        mesh.slab([4.0, 0.05], z, z + 0.14, PALE_WOOD);
    }
    Model::boxed(mesh).seen_within(SMALL_THINGS)
}

pub(super) fn lamp_post() -> Model {
    let mut mesh = Mesh::default();
    let post = [[0.0, 0.0], [0.18, 0.0], [0.14, 0.6], [0.06, 0.8], [0.05, 2.9], [0.12, 3.05], [0.0, 3.05]];
    lantern(mesh.lathe(Vec3::zero(), &post, 6, IRON), 3.0);
    Model::round(mesh, 0.18, 3.4).lit([0.0, 0.0, 3.2], LAMPLIGHT, 8.0).seen_within(SMALL_THINGS)
}

pub(super) fn cart() -> Model {
    let mut mesh = Mesh::default();
    mesh.slab([1.4, 2.4], 0.7, 0.8, BOARDS).beam([-0.9, -0.2, 0.65], [0.9, -0.2, 0.65], 0.12, DARK_WOOD);
    for side in [-1.0, 1.0] {
        mesh.block([side * 0.66, -1.25, 0.75], [side * 0.74, 1.25, 1.25], PALE_WOOD);
        mesh.beam([side * 0.5, 1.1, 0.72], [side * 0.45, 2.6, 0.08], 0.08, DARK_WOOD);
        mesh.face(Face::card(at(side * 0.84, -0.2, 0.65), at(side, 0.0, 0.0), 0.65, WHEEL));
    }
    mesh.lump(at(0.0, 0.0, 1.25), at(0.66, 1.2, 0.5), 6, THATCH, &mut crate::noise::Dice::new(5));
    Model::boxed(mesh).seen_within(SMALL_THINGS)
}

pub(super) fn stall(awning: Material) -> Model {
    let mut mesh = trestle([3.0, 1.7], 0.9);
    for (x, y, top) in [(-1.55, -0.9, 2.84), (1.55, -0.9, 2.84), (-1.55, 0.9, 2.4), (1.55, 0.9, 2.4)] {
        mesh.beam([x, y, 0.0], [x, y, top], 0.09, DARK_WOOD);
    }
    let mut dice = crate::noise::Dice::new(6);
    for (x, produce) in [(-0.95, MAPLE_FOLIAGE), (0.0, BIRCH_FOLIAGE), (0.95, THATCH)] {
        mesh.block([x - 0.4, 0.0, 0.88], [x + 0.4, 0.75, 1.06], BOARDS);
        mesh.lump(at(x, 0.38, 1.1), at(0.38, 0.35, 0.16), 5, produce, &mut dice);
    }
    let mut model = Model::boxed(mesh);
    let canopy = [at(-1.75, -1.1, 2.95), at(-1.75, 1.3, 2.35), at(1.75, 1.3, 2.35), at(1.75, -1.1, 2.95)];
    let hem = upright(at(0.0, 1.3, 0.0), -Vec3::unit_x(), &oblong(3.5, 2.1, 2.35));
    model.drawn.face(Face::sheet(&crate::shape::reversed(&canopy), awning)).face(Face::sheet(&hem, awning));
    model
}

pub(super) fn haystack() -> Model {
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::zero(), &[[0.0, 0.0], [1.6, 0.0], [1.7, 1.2], [1.1, 2.5], [0.0, 3.3]], 8, THATCH);
    Model::round(mesh, 1.65, 3.0)
}

/// Its deck is low enough to step onto from the shallows.
pub(super) fn pier() -> Model {
    let mut mesh = Mesh::default();
    mesh.block([-1.25, 0.0, -1.0], [1.25, 18.0, 0.3], BOARDS);
    let mut model = Model::boxed(mesh);
    for (x, y) in (0..5).flat_map(|post| [-1.28, 1.28].map(|x| (x, 1.0 + 4.1 * post as f32))) {
        model.drawn.beam([x, y, -0.5], [x, y, 1.0], 0.2, DARK_WOOD);
    }
    model
}

/// About `length` times as long as it is wide.
pub(super) fn hull(planks: Material, length: f32) -> Mesh {
    let mut mesh = Mesh::default();
    let profile = [[0.0, -0.2], [0.6, -0.2], [0.95, 0.5], [0.85, 0.5], [0.65, 0.1], [0.0, 0.1]];
    mesh.lathe(Vec3::zero(), &profile, 10, planks);
    mesh.faces.iter_mut().flat_map(|face| &mut face.corners).for_each(|corner| corner.point.y *= length);
    mesh
}

pub(super) fn boat() -> Model {
    let mut mesh = hull(PALE_WOOD, 2.8);
    mesh.beam([0.0, 0.6, 0.05], [0.0, 0.6, 5.5], 0.1, DARK_WOOD);
    mesh.face(Face::sheet(&[at(0.0, 0.55, 1.1), at(0.7, -2.2, 1.2), at(0.0, 0.55, 5.3)], LINEN));
    Model::intangible(mesh)
}

/// Its footing goes deep, for it stands on a hill.
pub(super) fn windmill() -> Model {
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::zero(), &[[0.0, -4.0], [4.6, -4.0], [2.8, 13.0], [0.0, 13.0]], 10, SANDSTONE);
    mesh.lathe(Vec3::zero(), &[[0.0, 12.8], [3.4, 12.8], [2.2, 15.6], [0.0, 17.0]], 10, RED_TILES);
    mesh.beam([0.0, 0.0, 13.8], [0.0, 4.7, 13.8], 0.6, DARK_WOOD);
    let mut sail = Mesh::default();
    sail.beam([0.0, 0.0, 0.2], [0.0, 0.0, 10.0], 0.25, DARK_WOOD);
    sail.face(Face::sheet(&upright(at(1.1, 0.0, 0.0), Vec3::unit_x(), &oblong(2.0, 2.0, 9.9)), LINEN));
    for quarter in 0..4 {
        let rotation = Rotor3::from_rotation_xz(0.5 + FRAC_PI_2 * quarter as f32);
        mesh.add(&sail, Pose { origin: at(0.0, 4.4, 13.8), rotation });
    }
    Model::round(mesh, 4.2, 13.0)
}

/// Shown by a world editor, and never in the game.
pub(super) fn marker() -> Model {
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::zero(), &[[0.0, 0.0], [0.5, 1.0], [0.0, 2.0]], 4, MARKER_PINK);
    Model::intangible(mesh).seen_within(0.0)
}
