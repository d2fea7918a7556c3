//! What is added to the outside of a house. Each piece sinks a little into what carries it, and pieces that touch
//! differ in depth, so no two faces share a plane.

use storm_geometry::Pose;
use ultraviolet::Vec3;

use super::mesh::{Face, Mesh, prism};
use super::{at, normal_of, oblong, upright};
use crate::art::material::*;

/// The end wall of a house `depth` across, roofed at 45 degrees, with its corner at `x` on the x axis.
pub(crate) fn gable(x: f32, [south, north]: [f32; 2], floor: f32, eave: f32) -> Vec<Vec3> {
    let ridge = [(south + north) / 2.0, eave + (north - south) / 2.0];
    upright(at(x, 0.0, 0.0), Vec3::unit_y(), &[[south, floor], [north, floor], [north, eave], ridge, [south, eave]])
}

/// Covers walls whose tops run from the origin to `(length, depth, 0)`, with its ridge along x.
pub(crate) fn gabled_roof(length: f32, depth: f32, overhang: f32, thickness: f32, covering: Material) -> Mesh {
    const SUNK: f32 = 0.06;
    let (mut mesh, half) = (Mesh::default(), depth / 2.0);
    let edging = if covering == THATCH { THATCH } else { DARK_WOOD };
    for eave in [-overhang, depth + overhang] {
        let (low, high) = (-overhang - SUNK, half - SUNK);
        let profile = [[eave, low], [half, high], [half, high + thickness], [eave, low + thickness]];
        let end = upright(at(-overhang, 0.0, 0.0), Vec3::unit_y(), &profile);
        for outline in prism(&end, at(length + 2.0 * overhang, 0.0, 0.0)) {
            mesh.face(Face::flat(&outline, if normal_of(&outline).z > 0.5 { covering } else { edging }));
        }
    }
    let (top, past) = (half + thickness - 0.1, overhang + 0.05);
    mesh.beam([-past, half, top], [length + past, half, top], 0.7 * thickness, edging);
    mesh
}

/// Round an opening in a wall that lies on the x axis and faces -y. It stays clear of the portal's rim.
pub(crate) fn frame(width: f32, bottom: f32, top: f32) -> Mesh {
    let (mut mesh, inner) = (Mesh::default(), width / 2.0 + 0.02);
    mesh.block([-inner - 0.2, -0.12, top + 0.02], [inner + 0.2, 0.05, top + 0.2], DARK_WOOD);
    for side in [-1.0, 1.0] {
        mesh.block([side * inner, -0.07, bottom - 0.06], [side * (inner + 0.12), 0.03, top + 0.1], DARK_WOOD);
    }
    mesh
}

pub(crate) fn window(width: f32, [bottom, top]: [f32; 2], shutters: Option<Material>, flowers: bool) -> Mesh {
    let (mut mesh, half) = (frame(width, bottom, top), width / 2.0);
    mesh.block([-half - 0.2, -0.16, bottom - 0.12], [half + 0.2, 0.05, bottom - 0.02], DARK_WOOD);
    let middle = (bottom + top) / 2.0 + 0.15;
    mesh.block([-0.03, -0.06, bottom - 0.05], [0.03, -0.02, top + 0.05], PALE_WOOD);
    mesh.block([-half - 0.05, -0.05, middle - 0.025], [half + 0.05, -0.03, middle + 0.025], PALE_WOOD);
    for (side, boards) in shutters.into_iter().flat_map(|boards| [(-1.0, boards), (1.0, boards)]) {
        mesh.block([side * (half + 0.16), -0.05, bottom + 0.02], [side * (half + 0.52), 0.02, top - 0.02], boards);
    }
    if flowers {
        mesh.block([-half, -0.36, bottom - 0.3], [half, -0.02, bottom - 0.08], BOARDS);
        let blooms = upright(at(0.0, -0.26, bottom), Vec3::unit_x(), &oblong(width + 0.2, -0.1, 0.4));
        mesh.face(Face::sheet(&blooms, POPPIES));
    }
    mesh
}

/// A door leaf standing open against the wall, beside a doorway this wide.
pub(crate) fn open_door(width: f32, height: f32, boards: Material) -> Mesh {
    let mut mesh = frame(width, 0.0, height);
    for side in [-1.0, 1.0] {
        mesh.block([side * (width / 2.0 + 0.16), -0.09, 0.04], [side * (width / 2.0 + 0.62), 0.04, height], boards);
    }
    mesh
}

/// Stands on the origin and faces -y.
pub(crate) fn dormer(covering: Material, shutters: Material) -> Mesh {
    let mut sideways = gabled_roof(2.6, 1.8, 0.25, 0.2, covering);
    let mut mesh = Mesh::default();
    sideways.outlines(&prism(&gable(0.0, [0.0, 1.8], -1.5, 0.0), at(2.6, 0.0, 0.0)), LINEN);
    mesh.add(&sideways, Pose::from_heading(at(0.9, 0.0, 1.5), 270.0));
    mesh.add(&frame(0.9, 0.45, 1.3), Pose::default()).block([-0.5, -0.04, 0.42], [0.5, 0.02, 1.36], shutters);
    mesh
}

pub(crate) fn chimney(x: f32, y: f32, bottom: f32, top: f32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block([x - 0.55, y - 0.45, bottom], [x + 0.55, y + 0.45, top], BRICK);
    mesh.block([x - 0.65, y - 0.55, top - 0.1], [x + 0.65, y + 0.55, top + 0.1], STONE);
    mesh.lathe(at(x, y, top), &[[0.0, 0.0], [0.24, 0.0], [0.18, 0.6], [0.0, 0.6]], 6, IRON);
    mesh
}

/// A square bell tower with a spire, on the origin.
pub(crate) fn tower(stone: Material, covering: Material) -> Mesh {
    const TOP: f32 = 17.0;
    let mut mesh = Mesh::default();
    mesh.slab([5.0, 5.0], -0.5, TOP, stone).slab([5.3, 5.3], TOP - 4.6, TOP - 4.3, STONE);
    mesh.lathe(at(0.0, 0.0, TOP), &[[0.0, -0.2], [4.3, -0.2], [2.6, 1.8], [0.0, 10.0]], 4, covering);
    let arch = [[-0.7, 0.0], [0.7, 0.0], [0.7, 1.9], [0.0, 2.7], [-0.7, 1.9]];
    for (along, across) in [(Vec3::unit_x(), Vec3::unit_y()), (Vec3::unit_y(), Vec3::unit_x())] {
        let louvres = upright(at(0.0, 0.0, TOP - 3.7 + 0.05 * along.x) - across * 2.55, along, &arch);
        mesh.outlines(&prism(&louvres, across * 5.1), DARK_WOOD);
    }
    mesh
}

/// Hangs from a wall that faces -y.
pub(crate) fn sign() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.beam([0.0, 0.1, 0.0], [0.0, -1.7, 0.0], 0.08, IRON);
    mesh.face(Face::card(at(0.0, -1.05, -0.6), Vec3::unit_x(), 0.55, SIGN));
    mesh
}
