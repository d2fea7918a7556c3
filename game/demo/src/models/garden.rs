//! What makes a green and a beach of bare ground. Walkers pass through or over all of it.

use std::f32::consts::TAU;

use storm_geometry::Pose;
use ultraviolet::{Rotor3, Vec3};

use super::Model;
use super::furniture::lantern;
use super::plants::blades;
use super::street::{LAMPLIGHT, SMALL_THINGS, hull};
use crate::art::material::*;
use crate::noise::Dice;
use crate::shape::mesh::{Face, Mesh};
use crate::shape::{at, rectangle};

/// How far paving stands above the land: too little for a foot in it to show.
const PAVING: f32 = 0.02;
/// Between the two poles of [`bunting`].
const BUNTING_SPAN: f32 = 12.0;

/// A spot within `radius` of the origin. All are equally likely.
fn within(radius: f32, dice: &mut Dice) -> Vec3 {
    let ((sin, cos), out) = (dice.between(0.0, TAU).sin_cos(), radius * dice.between(0.0, 1.0).sqrt());
    at(out * cos, out * sin, 0.0)
}

/// `count` clumps of about `height`, within `radius` of the origin.
fn clumps(mesh: &mut Mesh, material: Material, count: usize, radius: f32, height: f32) {
    let mut dice = Dice::new(material.number.into());
    for _ in 0..count {
        let (reach, (sin, cos)) = (0.5 * height * dice.between(0.7, 1.3), dice.between(0.0, TAU).sin_cos());
        let middle = within(radius, &mut dice) + at(0.0, 0.0, 0.9 * reach);
        for normal in [at(cos, sin, 0.0), at(-sin, cos, 0.0)] {
            mesh.faces.extend(blades(Face::card(middle, normal, reach, material)));
        }
    }
}

/// Flowers or long grass, run wild.
pub(super) fn drift(material: Material, height: f32) -> Model {
    let mut mesh = Mesh::default();
    clumps(&mut mesh, material, 16, 1.3, height);
    Model::intangible(mesh).seen_within(40.0)
}

pub(super) fn flower_bed() -> Model {
    let (mut mesh, mut dice) = (Mesh::default(), Dice::new(21));
    for stone in 0..18 {
        let (sin, cos) = (TAU * stone as f32 / 18.0).sin_cos();
        mesh.lump(at(1.15 * cos, 1.15 * sin, 0.02), at(0.2, 0.2, 0.13), 4, ROCK, &mut dice);
    }
    for (material, radius, height) in [(LUPINS, 0.45, 0.95), (BUTTERCUPS, 0.85, 0.55), (ROSES, 0.75, 0.65)] {
        clumps(&mut mesh, material, 9, radius, height);
    }
    Model::intangible(mesh).seen_within(80.0)
}

/// Four metres of a footpath, along y.
pub(super) fn stepping_stones() -> Model {
    let (mut mesh, mut dice) = (Mesh::default(), Dice::new(22));
    for (row, side) in (0..6).flat_map(|row| [(row, -1.0), (row, 1.0)]) {
        let (middle, turn) = (at(0.36 * side, (row as f32 + 0.2 * side - 2.5) / 1.5, PAVING), dice.between(0.0, TAU));
        let radii = at(dice.between(0.28, 0.35), dice.between(0.26, 0.32), 0.0);
        let corner = |index: u8| {
            let (sin, cos) = (turn + TAU * (f32::from(index) + dice.between(-0.25, 0.25)) / 7.0).sin_cos();
            middle + at(cos, sin, 0.0) * radii
        };
        mesh.face(Face::flat(&(0..7).map(corner).collect::<Vec<_>>(), WORN_STONE));
    }
    Model::intangible(mesh).seen_within(80.0)
}

/// The paving round a well or a fountain.
pub(super) fn roundel() -> Model {
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::zero(), &[[3.4, 1.5 * PAVING], [3.1, 1.5 * PAVING]], 20, WORN_STONE);
    mesh.lathe(Vec3::zero(), &[[3.1, 1.5 * PAVING], [0.0, 1.5 * PAVING]], 20, COBBLES);
    Model::intangible(mesh).seen_within(SMALL_THINGS)
}

/// Six metres of the pavement before a row of houses, which lie to the north.
pub(super) fn pavement() -> Model {
    let mut mesh = Mesh::default();
    mesh.face(Face::flat(&rectangle([-3.0, -2.0], [3.0, 2.0], 1.5 * PAVING), COBBLES));
    mesh.face(Face::flat(&rectangle([-3.0, -2.3], [3.0, -2.0], 1.5 * PAVING), WORN_STONE));
    Model::intangible(mesh).seen_within(SMALL_THINGS)
}

/// Hangs from a wall that is behind its origin.
pub(super) fn door_lantern() -> Model {
    let mut mesh = Mesh::default();
    mesh.beam([0.0, 0.01, 0.62], [0.0, 0.56, 0.62], 0.04, IRON).beam([0.0, 0.03, 0.3], [0.0, 0.3, 0.61], 0.03, IRON);
    mesh.beam([0.0, 0.5, 0.45], [0.0, 0.5, 0.61], 0.02, IRON);
    let mut body = Mesh::default();
    lantern(&mut body, 0.0);
    mesh.add(&body, Pose::from_heading(at(0.0, 0.5, 0.0), 0.0));
    Model::intangible(mesh).lit([0.0, 0.75, 0.15], LAMPLIGHT, 5.0).seen_within(SMALL_THINGS)
}

/// On a post at the edge of a pier, reaching over its deck.
pub(super) fn pier_lamp() -> Model {
    let (hung, mut mesh) = (door_lantern(), Mesh::default());
    mesh.beam([0.0, -0.05, -0.5], [0.0, -0.05, 3.3], 0.14, DARK_WOOD);
    mesh.add(&hung.drawn, Pose::from_heading(at(0.0, 0.0, 2.5), 0.0));
    Model::intangible(mesh).lit([0.0, 0.75, 2.6], LAMPLIGHT, 7.0).seen_within(SMALL_THINGS)
}

/// Pennants and paper lanterns on a line along y, between two poles.
pub(super) fn bunting() -> Model {
    const LENGTHS: usize = 20;
    let line = |step: f32| {
        let along = 2.0 * step / LENGTHS as f32 - 1.0;
        at(0.0, 0.5 * BUNTING_SPAN * along, 3.5 + 0.9 * along * along)
    };
    let mut mesh = Mesh::default();
    for index in 0..LENGTHS {
        let [from, left, middle, right, to] = [0.0, 0.15, 0.5, 0.85, 1.0].map(|share| line(index as f32 + share));
        let rope = [from, to, to + at(0.0, 0.0, 0.025), from + at(0.0, 0.0, 0.025)];
        mesh.face(Face::sheet(&rope, DARK_WOOD));
        if index % 4 == 2 {
            let globe = [[0.0, -0.36], [0.12, -0.32], [0.17, -0.19], [0.12, -0.05], [0.0, 0.0]];
            mesh.lathe(middle, &globe, 6, PAPER_LANTERN);
        } else {
            let cloth = [RED_STRIPES, LINEN, BLUE_STRIPES][index % 3];
            mesh.face(Face::sheet(&[left, middle - at(0.0, 0.0, 0.48), right], cloth).shaded(|_| Vec3::unit_z()));
        }
    }
    for end in [0.0, LENGTHS as f32].map(line) {
        mesh.beam([0.0, end.y, 0.0], [0.0, end.y, end.z + 0.2], 0.09, DARK_WOOD);
    }
    Model::intangible(mesh).lit([0.0, 0.0, 3.2], 0xFFB070, 6.0).seen_within(150.0)
}

/// Drawn up on the sand, and leaning on its bilge.
pub(super) fn rowing_boat() -> Model {
    let mut upright = hull(BLUE_BOARDS, 2.3);
    for y in [-0.8, 0.7] {
        upright.block([-0.68, y - 0.14, 0.32], [0.68, y + 0.14, 0.37], PALE_WOOD);
    }
    upright.beam([0.3, -1.5, 0.42], [-0.2, 2.3, 0.62], 0.06, PALE_WOOD);
    let mut mesh = Mesh::default();
    mesh.add(&upright, Pose { origin: at(0.0, 0.0, 0.22), rotation: Rotor3::from_rotation_xz(0.2) });
    Model::intangible(mesh).seen_within(SMALL_THINGS)
}
