//! What stands indoors.

use ultraviolet::Vec3;

use super::Model;
use crate::art::material::*;
use crate::measures::{FLIGHT_OPEN_FROM, FLIGHT_RUN, FLIGHT_WIDTH, HALL_HEIGHT, STOREY};
use crate::shape::mesh::{Face, Mesh, prism};
use crate::shape::seal::seal;
use crate::shape::{at, facing, oblong, rectangle, upright};

/// What built-in things keep from walls, so that no two faces share a plane.
const GAP: f32 = 1.0 / 32.0;
const FIRELIGHT: u32 = 0xFF9850;

/// A top on four legs.
pub(super) fn trestle(size: [f32; 2], height: f32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.slab(size, height - 0.07, height, PALE_WOOD);
    for [x, y] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        let (x, y) = (x * (size[0] / 2.0 - 0.12), y * (size[1] / 2.0 - 0.1));
        mesh.beam([x, y, 0.0], [x, y, height - 0.03], 0.1, DARK_WOOD);
    }
    mesh
}

/// With a bench on either side, and mugs.
pub(super) fn table() -> Model {
    let mut mesh = trestle([2.0, 0.9], 0.8);
    for y in [-0.72, 0.72] {
        mesh.add(&trestle([1.8, 0.34], 0.45), storm_geometry::Pose::from_heading(at(0.0, y, 0.0), 0.0));
        mesh.lathe(at(y * 0.6, y * 0.3, 0.8), &[[0.0, 0.0], [0.07, 0.0], [0.055, 0.16], [0.0, 0.16]], 5, IRON);
    }
    Model::boxed(mesh)
}

pub(super) fn bench() -> Model {
    let mut mesh = trestle([1.9, 0.45], 0.45);
    mesh.block([-0.92, -0.25, 0.6], [0.92, -0.19, 0.95], PALE_WOOD);
    for x in [-0.7, 0.7] {
        mesh.beam([x, -0.27, 0.4], [x, -0.27, 0.9], 0.08, DARK_WOOD);
    }
    Model::boxed(mesh)
}

pub(super) fn bed() -> Model {
    let mut mesh = Mesh::default();
    mesh.block([-0.7, -1.05, 0.0], [0.7, -0.95, 1.1], DARK_WOOD).block([-0.7, 0.95, 0.0], [0.7, 1.05, 0.7], DARK_WOOD);
    mesh.slab([1.3, 2.0], 0.25, 0.5, LINEN).block([-0.68, -0.4, 0.2], [0.68, 0.98, 0.56], RED_STRIPES);
    mesh.block([-0.4, -0.9, 0.45], [0.4, -0.52, 0.64], LINEN);
    Model::boxed(mesh)
}

pub(super) fn chest() -> Model {
    let mut mesh = Mesh::default();
    let profile = [[-0.3, 0.0], [0.3, 0.0], [0.3, 0.5], [0.15, 0.68], [-0.15, 0.68], [-0.3, 0.5]];
    mesh.outlines(&prism(&upright(at(-0.55, 0.0, 0.0), Vec3::unit_y(), &profile), at(1.1, 0.0, 0.0)), BOARDS);
    mesh.block([-0.07, 0.25, 0.32], [0.07, 0.33, 0.48], IRON);
    Model::boxed(mesh)
}

/// A box whose front shows `picture`.
fn fronted(size: [f32; 2], bottom: f32, top: f32, sides: Material, picture: Material) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.slab(size, bottom, top, sides);
    for face in mesh.faces.iter_mut().filter(|face| face.normal().y > 0.5) {
        *face = Face::fitted(&face.outline(), picture);
    }
    mesh
}

pub(super) fn bookcase() -> Model {
    Model::boxed(fronted([1.6, 0.4], 0.0, 2.1, DARK_WOOD, BOOKS))
}

pub(super) fn counter() -> Model {
    let mut mesh = Mesh::default();
    mesh.slab([3.0, 0.6], 0.0, 1.05, BOARDS).slab([3.2, 0.8], 1.0, 1.1, DARK_WOOD);
    Model::boxed(mesh)
}

pub(super) fn hearth() -> Model {
    let mut mesh = fronted([1.2, 0.4], 0.05, 1.2, BRICK, FIRE);
    mesh.block([-0.95, -0.35, 0.0], [-0.55, 0.35, 1.2 - GAP], STONE);
    mesh.block([0.55, -0.35, 0.0], [0.95, 0.35, 1.2 - GAP], STONE);
    mesh.block([-1.05, -0.37, 1.1], [1.05, 0.45, 1.3], DARK_WOOD);
    mesh.block([-0.8, -0.33, 1.25], [0.8, 0.25, 3.25 - GAP], STONE);
    Model::boxed(mesh).lit([0.0, 0.8, 0.6], FIRELIGHT, 3.0)
}

pub(super) fn rug() -> Model {
    let mut mesh = Mesh::default();
    mesh.face(Face::fitted(&rectangle([-1.3, -0.9], [1.3, 0.9], 0.02), RUG));
    Model::intangible(mesh)
}

/// Drawn as steps, and walked as a ramp.
pub(super) fn stairs() -> Model {
    const RISERS: usize = 16;
    let (rise, tread) = (STOREY / RISERS as f32, (FLIGHT_RUN - GAP) / RISERS as f32);
    let sweep = |profile: &[[f32; 2]]| {
        let side = upright(at(GAP - FLIGHT_WIDTH / 2.0, 0.0, 0.0), Vec3::unit_y(), profile);
        prism(&side, at(FLIGHT_WIDTH - 2.0 * GAP, 0.0, 0.0))
    };
    let steps = (1..RISERS).map(|step| step as f32);
    let mut profile: Vec<_> = steps.flat_map(|n| [[n * tread, (n - 1.0) * rise], [n * tread, n * rise]]).collect();
    profile.extend([[FLIGHT_RUN - GAP, STOREY - rise], [FLIGHT_RUN - GAP, 0.0]]);
    let paint = |outline: &Vec<Vec3>| {
        let normal = crate::shape::normal_of(outline);
        Face::flat(
            outline,
            if normal.z > 0.5 {
                PALE_WOOD
            } else if normal.y < -0.5 {
                DARK_WOOD
            } else {
                BOARDS
            },
        )
    };
    let drawn = Mesh { faces: seal(&sweep(&profile).iter().map(paint).collect::<Vec<_>>(), &[], None) };
    let mut solid = Mesh::default();
    solid.outlines(&sweep(&[[0.0, 0.0], [FLIGHT_RUN - GAP, 0.0], [FLIGHT_RUN - GAP, STOREY - GAP]]), OPENING);
    Model { drawn, solid, ..Model::default() }
}

/// Guards the right side and the low end of the hole over a flight; it stands one storey above the flight's foot.
pub(super) fn railing() -> Model {
    let (left, right, near) = (GAP - FLIGHT_WIDTH / 2.0, FLIGHT_WIDTH / 2.0 + 0.06, FLIGHT_OPEN_FROM - 0.06);
    let (mut drawn, mut solid) = (Mesh::default(), Mesh::default());
    let runs = [([right, near], [right, FLIGHT_RUN], 10, 0.1), ([left, near], [right - 0.02, near], 4, 0.08)];
    for ([x0, y0], [x1, y1], balusters, width) in runs {
        drawn.beam([x0, y0, 1.0], [x1, y1, 1.0], width, DARK_WOOD);
        for share in (0..balusters).map(|index| (index as f32 + 0.15) / (balusters as f32 - 0.6)) {
            let (x, y) = (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share);
            drawn.beam([x, y, 0.0], [x, y, 1.0], 0.05, DARK_WOOD);
        }
    }
    solid.block([right - 0.05, near - 0.05, 0.0], [right + 0.05, FLIGHT_RUN, 1.05], OPENING);
    solid.block([left, near - 0.05, 0.0], [right - 0.05, near + 0.05, 1.05], OPENING);
    Model { drawn, solid, ..Model::default() }
}

/// A lantern whose base is at this height.
pub(super) fn lantern(mesh: &mut Mesh, base: f32) {
    for outline in &prism(&rectangle([-0.13, -0.13], [0.13, 0.13], base), at(0.0, 0.0, 0.34)) {
        mesh.face(Face::fitted(outline, LANTERN));
    }
    mesh.lathe(at(0.0, 0.0, base + 0.32), &[[0.0, 0.0], [0.27, 0.0], [0.0, 0.16]], 4, IRON);
}

/// Hangs from its origin, which may be on a ridge.
pub(super) fn hanging_lamp(chain: f32, colour: u32) -> Model {
    let mut mesh = Mesh::default();
    mesh.beam([0.0, 0.0, -chain], [0.0, 0.0, -GAP], 0.03, IRON);
    lantern(&mut mesh, -chain - 0.42);
    Model::intangible(mesh).lit([0.0, 0.0, -chain - 0.6], colour, 9.0)
}

pub(super) fn brazier() -> Model {
    let mut mesh = Mesh::default();
    let profile = [[0.0, 0.0], [0.3, 0.0], [0.08, 0.15], [0.08, 0.8], [0.42, 1.1], [0.0, 1.1]];
    mesh.lathe(Vec3::zero(), &profile, 6, IRON);
    for along in [Vec3::unit_x(), Vec3::unit_y()] {
        let flame = upright(at(0.0, 0.0, 1.1), along, &oblong(0.7, 0.0, 0.8));
        mesh.face(Face::sheet(&facing(&flame, at(1.0, 1.0, 0.0)), FLAME));
    }
    Model::round(mesh, 0.42, 1.1).lit([0.0, 0.0, 1.7], FIRELIGHT, 8.0)
}

/// As tall as a dungeon's hall.
pub(super) fn pillar() -> Model {
    let (mut mesh, top) = (Mesh::default(), HALL_HEIGHT - GAP);
    let profile = [[0.0, 0.0], [0.9, 0.0], [0.9, 0.4], [0.6, 0.7], [0.55, top - 0.8], [1.0, top], [0.0, top]];
    mesh.lathe(Vec3::zero(), &profile, 8, SANDSTONE);
    Model::round(mesh, 0.85, top)
}
