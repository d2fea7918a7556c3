//! A door of two leaves that fills a house's doorway and opens inward.

use std::f32::consts::PI;

use storm_dat::{AnimData, AnimFrame, Animation, Frame, Hook, HookKind, MotionData, MotionTable, Setup, Sphere};
use ultraviolet::Vec3;

use super::{Body, FIRST_DOOR, FRAME_RATE, HAS_HOOKS, motion_key, sounds, turned};
use crate::art::material::{DARK_WOOD, IRON, OPENING, PALE_WOOD};
use crate::build::house::DOOR as DOORWAY;
use crate::command::AT_PEACE;
use crate::noise::ramp;
use crate::records::{HAS_PHYSICS_TREE, Records, frame, gfx_obj_id};
use crate::shape::at;
use crate::shape::mesh::Mesh;
use crate::shape::store::gfx_obj;

pub(super) const DOOR: Body =
    Body { setup: 0x0200_0000 + FIRST_DOOR as u32, motion_table: 0x0900_0002, sound_table: sounds::DOOR_TABLE };
const ANIMATION: u32 = 0x0300_0001;
const ON: u32 = 0x4000_000B;
const OFF: u32 = 0x4000_000C;

const LAST_FRAME: i32 = 20;
/// From the door's middle to a hinge. It leaves room for the heel of a leaf to swing past the wall.
const HINGE: f32 = DOORWAY[0] / 2.0 - 0.058;
/// What a leaf keeps from the lintel, the floor and the other leaf.
const GAP: f32 = 0.005;

/// Reaches along +x from its hinge, and looks the same from both sides.
fn leaf() -> (Mesh, Mesh) {
    let (mut drawn, mut solid) = (Mesh::default(), Mesh::default());
    let (heel, tip, top) = (-0.04, HINGE - GAP, DOORWAY[1] - GAP);
    solid.block([heel, -0.04, GAP], [tip, 0.04, top], OPENING);
    drawn.block([heel, -0.025, GAP], [tip, 0.025, top], PALE_WOOD);
    for z in [0.3, 1.15, 2.1] {
        drawn.block([heel + 0.02, -0.04, z - 0.09], [tip - 0.03, 0.04, z + 0.09], DARK_WOOD);
    }
    for z in [0.3, 2.1] {
        drawn.block([heel + 0.015, -0.05, z - 0.03], [0.55, 0.05, z + 0.03], IRON);
    }
    drawn.beam([tip - 0.12, -0.09, 1.15], [tip - 0.12, 0.09, 1.15], 0.06, IRON);
    (drawn, solid)
}

fn leaves(openness: f32) -> Vec<Frame> {
    let angle = openness * 0.49 * PI;
    [(-HINGE, -angle), (HINGE, PI + angle)].map(|(x, turn)| frame(turned(at(x, 0.0, 0.0), Vec3::unit_z(), turn))).into()
}

/// As in the game, one animation opens the door, and shuts it when played backwards.
fn swing() -> Animation {
    let pose = |index: i32| {
        let hooks = match index {
            1 => vec![(1, HookKind::Ethereal { ethereal: true }), (-1, HookKind::Ethereal { ethereal: false })],
            0 => vec![(1, HookKind::SoundTable { sound_type: sounds::OPEN })],
            2 => vec![(-1, HookKind::SoundTable { sound_type: sounds::CLOSE })],
            _ => Vec::new(),
        };
        let hooks = hooks.into_iter().map(|(direction, kind)| Hook { direction, kind }).collect();
        AnimFrame { frames: leaves(ramp(0.0, LAST_FRAME as f32, index as f32)), hooks }
    };
    let part_frames = (0..=LAST_FRAME).map(pose).collect();
    Animation { id: ANIMATION, flags: HAS_HOOKS, num_parts: 2, pos_frames: None, part_frames }
}

pub(super) fn add(records: &mut Records) {
    let (drawn, solid) = leaf();
    records.add(&gfx_obj(gfx_obj_id(FIRST_DOOR), &drawn.faces, 0, &solid.faces, &[]));
    records.add(&swing());
    let play = |low_frame, high_frame, framerate| MotionData {
        anims: vec![AnimData { anim_id: ANIMATION, low_frame, high_frame, framerate }],
        ..MotionData::default()
    };
    records.add(&MotionTable {
        id: DOOR.motion_table,
        default_style: AT_PEACE,
        style_defaults: vec![(AT_PEACE, OFF)],
        cycles: vec![
            (motion_key(AT_PEACE, OFF), play(0, 0, 0.0)),
            (motion_key(AT_PEACE, ON), play(LAST_FRAME, LAST_FRAME, 0.0)),
        ],
        modifiers: Vec::new(),
        links: vec![
            (motion_key(AT_PEACE, OFF), vec![(ON, play(0, -1, FRAME_RATE))]),
            (motion_key(AT_PEACE, ON), vec![(OFF, play(0, -1, -FRAME_RATE))]),
        ],
    });
    let whole = Sphere { origin: at(0.0, 0.0, DOORWAY[1] / 2.0), radius: 1.8 };
    records.add(&Setup {
        id: DOOR.setup,
        flags: HAS_PHYSICS_TREE,
        parts: vec![gfx_obj_id(FIRST_DOOR); 2],
        placement_frames: vec![(0, AnimFrame { frames: leaves(0.0), hooks: Vec::new() })],
        height: DOORWAY[1],
        radius: DOORWAY[0] / 2.0,
        sorting_sphere: whole,
        selection_sphere: whole,
        default_motion_table: DOOR.motion_table,
        default_sound_table: DOOR.sound_table,
        ..Setup::default()
    });
}
