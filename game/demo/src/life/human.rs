//! The human's parts and Setup. Each part has its origin at the joint that it hangs or rises from, and faces +y.

use storm_dat::{AnimFrame, GfxObj, Location, Setup, Sphere};
use strum::VariantArray;
use ultraviolet::Vec3;

use super::posture::Posture;
use super::skeleton::{CHEST, HIPS, LEFT_FOREARM, LEFT_HAND, PARTS, RIGHT_HAND};
use super::wardrobe::*;
use super::{Body, FIRST_BODY_PART, shifted, sounds};
use crate::art::material::{Material, OPENING};
use crate::records::{FIXED, Records, frame, gfx_obj_id, level};
use crate::shape::at;
use crate::shape::loft::loft;
use crate::shape::mesh::Face;
use crate::shape::store::gfx_obj;

/// With the game's own ids for the Setup and the motion table.
pub(super) const HUMAN: Body = Body { setup: 0x0200_0001, motion_table: 0x0900_0001, sound_table: sounds::HUMAN_TABLE };

#[derive(Clone, Copy, VariantArray)]
pub(super) enum Piece {
    Hips,
    Thigh,
    Shin,
    Foot,
    Toes,
    Chest,
    UpperArm,
    Forearm,
    Hand,
    Head,
    LongHairedHead,
    Tunic,
    SkirtedThigh,
    BrimmedHat,
    Cap,
    PointedHat,
}

/// Round in section, from (height, radius) pairs, and closed at both ends.
fn limb(profile: &[[f32; 2]], material: Material) -> Vec<Face> {
    loft(&profile.iter().map(|&[z, radius]| [z, radius, radius * 1.08, 0.0]).collect::<Vec<_>>(), 6, material)
}

#[rustfmt::skip]
fn head() -> Vec<Face> {
    let skull = [
        [0.285, 0.0, 0.0, 0.0], [0.265, 0.06, 0.072, 0.0], [0.21, 0.09, 0.106, 0.0], [0.14, 0.088, 0.104, 0.004],
        [0.08, 0.074, 0.088, 0.016], [0.035, 0.052, 0.068, 0.026], [0.02, 0.05, 0.05, 0.0], [-0.04, 0.054, 0.054, -0.004],
    ];
    let nose = [[0.165, 0.0, 0.0, 0.1], [0.112, 0.019, 0.026, 0.102], [0.1, 0.0, 0.0, 0.1]];
    [loft(&skull, 10, FACE), loft(&nose, 4, SKIN)].concat()
}

impl Piece {
    pub(super) fn id(self) -> u32 {
        gfx_obj_id(FIRST_BODY_PART + self as u16)
    }

    #[rustfmt::skip]
    fn faces(self) -> Vec<Face> {
        match self {
            Self::Hips => loft(&[
                [0.16, 0.0, 0.0, 0.0], [0.13, 0.155, 0.112, 0.0], [0.05, 0.172, 0.124, -0.004], [-0.04, 0.186, 0.128, -0.01],
                [-0.13, 0.0, 0.0, 0.0],
            ], 8, BELTED),
            Self::Thigh => limb(&[[0.04, 0.0], [-0.03, 0.088], [-0.16, 0.092], [-0.44, 0.066], [-0.49, 0.0]], TROUSERS),
            Self::Shin => limb(&[[0.05, 0.0], [0.0, 0.063], [-0.14, 0.072], [-0.4, 0.05], [-0.46, 0.0]], BOOT_LEG),
            Self::Foot => loft(&[
                [0.06, 0.0, 0.0, 0.0], [0.03, 0.05, 0.058, 0.0], [-0.03, 0.057, 0.108, 0.04], [-0.078, 0.058, 0.115, 0.042],
                [-0.08, 0.0, 0.0, 0.04],
            ], 6, BOOT),
            Self::Toes => loft(&[
                [0.045, 0.0, 0.0, 0.0], [0.025, 0.048, 0.07, 0.015], [-0.018, 0.056, 0.085, 0.02], [-0.02, 0.0, 0.0, 0.02],
            ], 6, BOOT),
            Self::Chest => loft(&[
                [0.5, 0.0, 0.0, -0.005], [0.49, 0.075, 0.068, -0.005], [0.43, 0.2, 0.1, -0.008], [0.3, 0.2, 0.135, 0.01],
                [0.12, 0.165, 0.118, 0.004], [0.0, 0.15, 0.106, 0.0], [-0.06, 0.0, 0.0, 0.0],
            ], 8, SHIRT),
            Self::UpperArm => limb(&[[0.04, 0.0], [0.018, 0.052], [-0.06, 0.068], [-0.29, 0.05], [-0.33, 0.0]], SLEEVE),
            Self::Forearm => limb(&[[0.04, 0.0], [0.0, 0.048], [-0.08, 0.053], [-0.25, 0.042], [-0.255, 0.0]], CUFF),
            Self::Hand => loft(&[
                [0.02, 0.0, 0.0, 0.0], [0.0, 0.026, 0.03, 0.0], [-0.06, 0.028, 0.052, 0.008], [-0.13, 0.022, 0.038, 0.002],
                [-0.155, 0.0, 0.0, 0.0],
            ], 6, SKIN),
            Self::Head => head(),
            Self::LongHairedHead => [head(), loft(&[
                [0.28, 0.0, 0.0, -0.02], [0.22, 0.098, 0.09, -0.025], [0.08, 0.108, 0.082, -0.045],
                [-0.06, 0.09, 0.05, -0.085], [-0.18, 0.0, 0.0, -0.125],
            ], 8, HAIR)].concat(),
            Self::Tunic => [Self::Hips.faces(), loft(&[
                [0.06, 0.17, 0.122, -0.003], [0.0, 0.205, 0.148, -0.003], [-0.12, 0.215, 0.15, -0.005], [-0.17, 0.0, 0.0, 0.0],
            ], 8, SLEEVE)].concat(),
            // The tunic's skirt goes with the thighs, which would otherwise swing through it.
            Self::SkirtedThigh => [limb(&[[-0.25, 0.082], [-0.44, 0.066], [-0.49, 0.0]], TROUSERS), loft(&[
                [0.05, 0.0, 0.0, 0.0], [0.0, 0.098, 0.12, 0.0], [-0.3, 0.142, 0.165, 0.0], [-0.302, 0.0, 0.0, 0.0],
            ], 8, SKIRT)].concat(),
            Self::BrimmedHat => loft(&[
                [0.35, 0.0, 0.0, 0.0], [0.335, 0.078, 0.09, 0.0], [0.245, 0.1, 0.116, 0.0], [0.215, 0.2, 0.215, 0.005],
                [0.212, 0.0, 0.0, 0.0],
            ], 10, FELT),
            Self::Cap => loft(&[
                [0.335, 0.0, 0.0, -0.03], [0.3, 0.105, 0.118, -0.018], [0.255, 0.112, 0.126, -0.008],
                [0.208, 0.098, 0.114, 0.0], [0.205, 0.0, 0.0, 0.0],
            ], 10, FELT),
            Self::PointedHat => loft(&[
                [0.5, 0.0, 0.0, -0.1], [0.39, 0.05, 0.055, -0.03], [0.25, 0.098, 0.112, 0.0], [0.21, 0.16, 0.175, 0.0],
                [0.207, 0.0, 0.0, 0.0],
            ], 10, FELT),
        }
    }
}

pub(super) fn add(records: &mut Records) {
    Piece::VARIANTS.iter().for_each(|piece| records.add(&gfx_obj(piece.id(), &piece.faces(), 0, &[], &[])));
    add_filler(records);
    records.add(&setup());
}

pub(super) fn setup() -> Setup {
    use Piece::*;

    let (leg, arm) = ([Thigh, Shin, Foot, Toes], [UpperArm, Forearm, Hand]);
    let mut parts: Vec<_> =
        [&[Hips][..], &leg, &leg, &[Chest], &arm, &arm, &[Head]].concat().into_iter().map(Piece::id).collect();
    parts.resize(PARTS, GfxObj::FILLER);
    let grip = at(0.0, 0.01, -0.08);
    // Right hand, left hand, shield, belt, quiver, and the left hand's weapon and fist.
    let holds = [
        (1, RIGHT_HAND, grip),
        (2, LEFT_HAND, grip),
        (3, LEFT_FOREARM, at(-0.06, 0.0, -0.14)),
        (4, HIPS, at(-0.19, 0.0, 0.08)),
        (5, CHEST, at(0.05, -0.14, 0.3)),
        (8, LEFT_HAND, grip),
        (9, LEFT_HAND, grip),
    ];
    let hold =
        |(key, part, origin): (u32, u8, Vec3)| (key, Location { part_id: part.into(), frame: frame(shifted(origin)) });
    let whole = Sphere { origin: at(0.0, 0.0, 0.95), radius: 1.2 };
    Setup {
        id: HUMAN.setup,
        parts,
        holding_locations: holds.map(hold).into(),
        placement_frames: vec![(0, AnimFrame { frames: Posture::standing(0.0).frames(), hooks: Vec::new() })],
        spheres: [0.475, 1.35].map(|z| Sphere { origin: at(0.0, 0.0, z), radius: 0.48 }).into(),
        height: 1.835,
        radius: 0.68,
        step_up_height: 0.6,
        step_down_height: 1.5,
        sorting_sphere: whole,
        selection_sphere: whole,
        default_sound_table: HUMAN.sound_table,
        ..Setup::default()
    }
}

/// What the game puts in the slots that clothes may fill. It is never drawn.
fn add_filler(records: &mut Records) {
    let id = records.add_levels(FIRST_BODY_PART, vec![level(GfxObj::FILLER, FIXED, 0.0)]);
    let speck = Face::flat(&[at(0.0, 0.0, 0.0), at(0.01, 0.0, 0.0), at(0.0, 0.01, 0.0)], OPENING);
    records.add(&GfxObj { did_degrade: Some(id), ..gfx_obj(GfxObj::FILLER, &[speck], 0, &[], &[]) });
}
