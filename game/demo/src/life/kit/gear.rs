//! The models of what is held, lies on the ground or stands in the market. A weapon rises ahead of its grip.

use storm_geometry::Pose;
use strum::VariantArray;
use ultraviolet::Vec3;

use crate::art::encode::Format;
use crate::art::material::*;
use crate::art::{mix, rgb};
use crate::life::{FIRST_GEAR, turned};
use crate::models::{Model, Script};
use crate::noise::tiled;
use crate::records::{Records, setup_id};
use crate::shape::mesh::{Face, Mesh, prism};
use crate::shape::{at, facing};

const STEEL: Material = Material { number: FIRST_GEAR, metres: [1.0; 2] };
const BRASS: Material = Material { number: FIRST_GEAR + 1, metres: [1.0; 2] };
const AZURE: Material = Material { number: FIRST_GEAR + 2, metres: [0.8; 2] };
const AMBER: Material = Material { number: FIRST_GEAR + 3, metres: [1.0; 2] };

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(super) enum Gear {
    Bundle,
    Dagger,
    Sword,
    Staff,
    Shield,
    Signpost,
    Lectern,
    Bow,
    Arrow,
    Wand,
    Lifestone,
    Waymark,
}

impl Gear {
    pub(super) fn setup(self) -> u32 {
        setup_id(FIRST_GEAR + self as u16)
    }

    fn model(self) -> Model {
        match self {
            Self::Bundle => bundle(),
            Self::Dagger => raised(&blade(0.38)),
            Self::Sword => raised(&blade(0.92)),
            Self::Staff => raised(&staff()),
            Self::Shield => shield(),
            Self::Signpost => signpost(),
            Self::Lectern => lectern(),
            Self::Bow => bow(),
            Self::Arrow => arrow(),
            Self::Wand => raised(&wand()),
            Self::Lifestone => lifestone(),
            Self::Waymark => waymark(),
        }
    }
}

/// Held level, a weapon would be hidden from a camera behind.
fn raised(weapon: &Mesh) -> Model {
    let mut drawn = Mesh::default();
    drawn.add(weapon, turned(Vec3::zero(), Vec3::unit_x(), 0.6));
    Model::intangible(drawn)
}

fn blade(length: f32) -> Mesh {
    let mut mesh = Mesh::default();
    let outline = [[0.1, -0.028], [length - 0.08, -0.022], [length, 0.0], [length - 0.08, 0.022], [0.1, 0.028]];
    mesh.outlines(&prism(&outline.map(|[y, z]| at(-0.006, y, z)), at(0.012, 0.0, 0.0)), STEEL);
    mesh.block([-0.016, -0.09, -0.016], [0.016, 0.08, 0.016], DARK_WOOD);
    mesh.block([-0.02, 0.08, -0.05 - 0.06 * length], [0.02, 0.1, 0.05 + 0.06 * length], BRASS);
    mesh
}

fn bundle() -> Model {
    let mut drawn = Mesh::default();
    let profile = [[0.0, 0.0], [0.15, 0.0], [0.2, 0.1], [0.16, 0.22], [0.05, 0.3], [0.1, 0.38], [0.0, 0.36]];
    drawn.lathe(Vec3::zero(), &profile, 8, LINEN);
    Model::intangible(drawn)
}

fn staff() -> Mesh {
    let mut staff = Mesh::default();
    staff.beam([0.0, -0.5, 0.0], [0.0, 0.95, 0.0], 0.035, DARK_WOOD).beam(
        [0.0, 0.95, 0.0],
        [0.0, 1.04, 0.0],
        0.08,
        BRASS,
    );
    staff
}

fn shield() -> Model {
    let mut drawn = Mesh::default();
    let mut disc = Mesh::default();
    disc.lathe(Vec3::zero(), &[[0.0, 0.0], [0.3, 0.0], [0.3, 0.02], [0.07, 0.05]], 12, BLUE_BOARDS);
    disc.lathe(Vec3::zero(), &[[0.07, 0.05], [0.05, 0.09], [0.0, 0.1]], 12, STEEL);
    drawn.add(&disc, turned(Vec3::zero(), Vec3::unit_y(), -std::f32::consts::FRAC_PI_2));
    Model::intangible(drawn)
}

fn signpost() -> Model {
    let mut drawn = Mesh::default();
    drawn.slab([0.1, 0.1], 0.0, 1.9, DARK_WOOD).block([-0.5, 0.05, 1.15], [0.5, 0.09, 1.75], PALE_WOOD);
    for (z, half) in [(1.6, 0.36), (1.45, 0.3), (1.3, 0.34)] {
        drawn.block([-half, 0.09, z - 0.02], [half, 0.095, z + 0.02], DARK_WOOD);
    }
    Model::round(drawn, 0.2, 1.9)
}

fn lectern() -> Model {
    let mut drawn = Mesh::default();
    let mut book = Mesh::default();
    book.block([-0.32, -0.22, 0.0], [0.32, 0.22, 0.04], DARK_WOOD);
    book.block([-0.26, -0.17, 0.04], [-0.01, 0.17, 0.08], LINEN).block([0.01, -0.17, 0.04], [0.26, 0.17, 0.08], LINEN);
    drawn.lathe(Vec3::zero(), &[[0.0, 0.0], [0.26, 0.0], [0.07, 0.14], [0.05, 1.07], [0.0, 1.07]], 8, DARK_WOOD);
    drawn.add(&book, turned(at(0.0, 0.0, 1.05), Vec3::unit_x(), -0.45));
    Model::round(drawn, 0.3, 1.2)
}

fn bow() -> Model {
    let mut drawn = Mesh::default();
    // Its belly faces along the arm that holds it.
    let limb = [[0.0, 0.0, 0.0], [0.0, 0.25, 0.03], [0.0, 0.48, 0.11], [0.0, 0.64, 0.22]];
    for (pair, width) in limb.windows(2).zip([0.036, 0.028, 0.02]) {
        drawn.beam(pair[0], pair[1], width, PALE_WOOD);
        drawn.beam([0.0, -pair[0][1], pair[0][2]], [0.0, -pair[1][1], pair[1][2]], width - 0.002, PALE_WOOD);
    }
    drawn.beam([0.0, -0.64, 0.22], [0.0, 0.64, 0.22], 0.008, LINEN);
    Model::intangible(drawn)
}

fn arrow() -> Model {
    let mut drawn = Mesh::default();
    drawn.beam([0.0, -0.05, 0.0], [0.0, 0.7, 0.0], 0.016, PALE_WOOD);
    drawn.outlines(
        &prism(&[at(-0.003, 0.68, -0.03), at(-0.003, 0.8, 0.0), at(-0.003, 0.68, 0.03)], at(0.006, 0.0, 0.0)),
        STEEL,
    );
    drawn.block([-0.04, -0.02, -0.002], [0.04, 0.1, 0.002], LINEN).block(
        [-0.002, -0.03, -0.04],
        [0.002, 0.11, 0.04],
        LINEN,
    );
    // A server takes the size of what it shoots from a sphere.
    Model { drawn, ball: Some(0.05), ..Model::default() }
}

fn wand() -> Mesh {
    let mut wand = Mesh::default();
    wand.beam([0.0, -0.08, 0.0], [0.0, 0.4, 0.0], 0.022, PALE_WOOD);
    wand.lathe(at(0.0, 0.42, 0.0), &[[0.0, -0.05], [0.05, 0.0], [0.0, 0.05]], 4, AZURE);
    wand
}

fn lifestone() -> Model {
    let mut drawn = Mesh::default();
    drawn.lathe(Vec3::zero(), &[[0.0, 0.0], [0.62, 0.0], [0.55, 0.25], [0.3, 0.4], [0.0, 0.4]], 6, MOSSY_STONE);
    drawn.lathe(Vec3::zero(), &[[0.0, 0.5], [0.4, 1.25], [0.3, 1.8], [0.0, 2.4]], 4, AZURE);
    for heading in [0.0, 120.0, 240.0] {
        let mut claw = Mesh::default();
        claw.beam([0.0, 0.42, 0.2], [0.0, 0.62, 0.85], 0.16, ROCK).beam([0.0, 0.62, 0.8], [0.0, 0.5, 1.4], 0.1, ROCK);
        drawn.add(&claw, Pose::from_heading(Vec3::zero(), heading));
    }
    Model::round(drawn, 0.6, 2.4).running(Script::Lifestone)
}

fn waymark() -> Model {
    let mut drawn = Mesh::default();
    for [y, side] in [[0.0, -1.0], [0.0, 1.0], [0.45, -1.0], [0.45, 1.0]] {
        let arm = [[0.0, 0.0], [0.0, 0.18], [0.4 * side, -0.17], [0.4 * side, -0.35]]
            .map(|[x, along]| at(x, y + along, 0.02));
        drawn.face(Face::flat(&facing(&arm, Vec3::unit_z()), AMBER));
    }
    Model::intangible(drawn)
}

pub(super) fn add(records: &mut Records) {
    records.add_material(STEEL, Finish::Opaque, Look::Flat(0xC4CCD8));
    records.add_material(BRASS, Finish::Opaque, Look::Flat(0xD8B050));
    let facets = |u, v| mix(rgb(0x1848E0), rgb(0xA0E0FF), 0.35 + tiled(u, v, [4, 2], 3, 222));
    records.add_material(AZURE, Finish::Glowing, Look::Image(64, Format::Argb, facets));
    records.add_material(AMBER, Finish::Glowing, Look::Flat(0xF0B848));
    Gear::VARIANTS.iter().for_each(|&gear| gear.model().store(FIRST_GEAR + gear as u16, records));
}
