//! Trees, bushes and rocks.

use std::f32::consts::{PI, TAU};

use ultraviolet::Vec3;

use super::{Detail, Model};
use crate::art::material::*;
use crate::noise::Dice;
use crate::shape::at;
use crate::shape::mesh::{Face, Mesh};

/// Where a tree's full model, coarse model and card end.
const TREE_DISTANCES: [f32; 3] = [110.0, 280.0, 5000.0];

fn tree(full: Mesh, coarse: Mesh, trunk_radius: f32) -> Model {
    let details = [Detail::Full, Detail::Coarse(coarse), Detail::Card].into_iter().zip(TREE_DISTANCES).collect();
    let height = full.bounds().max.z;
    Model { details, ..Model::round(full, trunk_radius, height) }
}

/// It starts below the ground, for slopes.
fn trunk(radius: f32, height: f32, sides: usize, bark: Material) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::zero(), &[[1.9 * radius, -1.0], [radius, 0.9], [0.4 * radius, height]], sides, bark);
    mesh
}

/// A ball of leaves with `sprays` breaking its outline, lit softly as a part of the crown round `heart`.
fn clump(
    middle: Vec3,
    radius: f32,
    heart: Vec3,
    sprays: usize,
    [leaves, spray]: [Material; 2],
    seed: u32,
) -> Vec<Face> {
    let (mut mesh, mut dice) = (Mesh::default(), Dice::new(seed));
    let (sides, core) = if sprays == 0 { (3, 1.22) } else { (5, 0.9) };
    mesh.lump(middle, at(1.0, 1.0, 0.85) * radius * core, sides, leaves, &mut dice);
    for _ in 0..sprays {
        let out = (dice.direction() + 0.5 * (middle - heart).normalized()).normalized();
        let normal = (out + 0.7 * dice.direction()).normalized();
        mesh.face(Face::card(middle + out * radius * 0.8, normal, radius * 0.85, spray));
    }
    let soft = |point: Vec3| (point - heart).normalized() + 0.5 * (point - middle).normalized() + at(0.0, 0.0, 0.8);
    mesh.faces.into_iter().map(|face| face.shaded(soft)).collect()
}

pub(super) fn broadleaf(height: f32, spread: f32, [bark, leaves, spray]: [Material; 3]) -> Model {
    const CLUMPS: u32 = 7;
    let (heart, girth) = (at(0.0, 0.0, 0.55 * height), 0.085 * spread);
    let (mut full, mut coarse) = (trunk(girth, 0.8 * height, 6, bark), trunk(girth, 0.8 * height, 3, bark));
    let mut dice = Dice::new(leaves.number.into());
    for index in 0..CLUMPS {
        let rank = index as f32 / (CLUMPS - 1) as f32;
        let ((sin, cos), out) = ((2.4 * index as f32).sin_cos(), 0.55 * spread * (1.0 - rank * rank));
        let middle = at(out * cos, out * sin, height * (0.44 + 0.38 * rank));
        let radius = spread * dice.between(0.44, 0.54);
        full.faces.extend(clump(middle, radius, heart, 7, [leaves, spray], index));
        coarse.faces.extend(clump(middle, radius, heart, 0, [leaves, spray], index));
        if index < 3 {
            full.beam([0.0, 0.0, height * (0.2 + 0.1 * rank)], middle.into(), 0.6 * girth, bark);
        }
    }
    tree(full, coarse, girth * 1.3)
}

pub(super) fn fir() -> Model {
    const HEIGHT: f32 = 21.0;
    let build = |tiers: usize, sides: usize| {
        let mut mesh = trunk(0.4, 0.7 * HEIGHT, sides - 2, BARK);
        for tier in 0..tiers {
            let rank = tier as f32 / (tiers - 1) as f32;
            let (hem, radius, rise) = (2.4 + 14.0 * rank, 4.8 - 3.3 * rank, 7.0 - 2.4 * rank);
            let rim = |side: usize| {
                let (sin, cos) = (TAU * (side % sides) as f32 / sides as f32 + tier as f32).sin_cos();
                at(radius * cos, radius * sin, hem)
            };
            for side in 0..sides {
                let face = Face::sheet(&[rim(side), rim(side + 1), at(0.0, 0.0, hem + rise)], BOUGHS);
                mesh.face(face.shaded(|point| at(point.x, point.y, 0.8 * radius)));
            }
        }
        mesh
    };
    tree(build(7, 8), build(5, 5), 0.5)
}

pub(super) fn bush() -> Model {
    let faces = clump(at(0.0, 0.0, 0.5), 1.1, at(0.0, 0.0, -0.5), 9, [OAK_FOLIAGE, OAK_SPRAY], 9);
    Model { details: vec![(Detail::Full, 60.0), (Detail::Card, 600.0)], ..Model::intangible(Mesh { faces }) }
}

/// A card of grass as one face each way, because the back of a two-sided face would be lit from below.
pub(super) fn blades(card: Face) -> [Face; 2] {
    let front = Face { two_sided: false, ..card.shaded(|_| Vec3::unit_z()) };
    let mut back = front.clone();
    back.corners[1..].reverse();
    [front, back]
}

/// A patch of upright cards.
pub(super) fn tuft(material: Material, reach: f32) -> Model {
    let mut dice = Dice::new(3);
    let card = |index: usize| {
        let (sin, cos) = (PI * index as f32 * 0.37).sin_cos();
        let middle = at(dice.between(-1.5, 1.5), dice.between(-1.5, 1.5), 0.9 * reach);
        Face::card(middle, at(cos, sin, 0.0), reach, material)
    };

    Model::intangible(Mesh { faces: (0..7).map(card).flat_map(blades).collect() }).seen_within(80.0)
}

/// Widest below the ground, so that it has no overhang to be caught under.
pub(crate) fn rock(seed: u32, size: f32, material: Material) -> Model {
    let mut drawn = Mesh::default();
    drawn.lump(at(0.0, 0.0, -0.35 * size), at(1.3, 1.0, 1.15) * size, 6, material, &mut Dice::new(seed));
    Model { solid: drawn.clone(), drawn, ..Model::default() }.seen_within(500.0 * size)
}
