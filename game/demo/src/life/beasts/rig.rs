//! What the monsters are put together with.

use storm_dat::{AnimFrame, GfxObj, MotionData, MotionTable, Setup, Sphere};
use storm_geometry::Pose;
use ultraviolet::{Rotor3, Vec3};

use crate::art::encode::Format;
use crate::art::material::{Finish, Look, Material};
use crate::command::*;
use crate::life::animator::{Animator, blow_cues, sounding};
use crate::life::motions::TURN_SPIN;
use crate::life::skeleton::PARTS;
use crate::life::{Body, human, motion_key};
use crate::records::{Records, frame, gfx_obj_id};
use crate::shape::at;
use crate::shape::loft::loft;
use crate::shape::mesh::Mesh;
use crate::shape::store::gfx_obj;

/// What a monster with its own joints is doing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Act {
    Rest,
    /// With the metres that one cycle covers.
    Travel(f32),
    Strike,
    Flinch,
    Die,
}

pub(super) fn painted(records: &mut Records, number: u16, finish: Finish, pattern: crate::art::Pattern) -> Material {
    let material = Material { number, metres: [0.8; 2] };
    records.add_material(material, finish, Look::Image(64, Format::Argb, pattern));
    material
}

pub(super) fn plain(records: &mut Records, number: u16, finish: Finish, colour: u32) -> Material {
    let material = Material { number, metres: [1.0; 2] };
    records.add_material(material, finish, Look::Flat(colour));
    material
}

pub(super) fn egg(middle: Vec3, radii: [f32; 3], sides: usize, material: Material) -> Mesh {
    let ring = |[z, out]: [f32; 2]| [z * radii[2], out * radii[0], out * radii[1], 0.0];
    let rings = [[1.0, 0.0], [0.8, 0.6], [0.3, 0.95], [-0.3, 0.95], [-0.8, 0.6], [-1.0, 0.0]].map(ring);
    let mut mesh = Mesh::default();
    mesh.add(&Mesh { faces: loft(&rings, sides, material) }, Pose { origin: middle, ..Pose::default() });
    mesh
}

/// At `from`, with what hangs below it turned towards `to`.
pub(super) fn spanning(from: Vec3, to: Vec3) -> Pose {
    Pose { origin: from, rotation: Rotor3::from_rotation_between(-Vec3::unit_z(), (to - from).normalized()) }
}

pub(super) fn joined(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    Mesh { faces: meshes.into_iter().flat_map(|mesh| mesh.faces).collect() }
}

/// Numbers them from `first`, and gives their ids.
pub(super) fn add_parts<const N: usize>(records: &mut Records, first: u16, meshes: [Mesh; N]) -> [u32; N] {
    std::array::from_fn(|index| {
        let id = gfx_obj_id(first + index as u16);
        records.add(&gfx_obj(id, &meshes[index].faces, 0, &[], &[]));
        id
    })
}

/// The human's Setup with other parts, which are its hips, thigh, shin, foot, chest, upper arm, forearm, hand and head.
pub(super) fn add_manlike(body: Body, number: u16, meshes: [Mesh; 9], records: &mut Records) {
    let [hips, thigh, shin, foot, chest, upper_arm, forearm, hand, head] = add_parts(records, number, meshes);
    let (leg, arm) = ([thigh, shin, foot, GfxObj::FILLER], [upper_arm, forearm, hand]);
    let mut parts = [&[hips][..], &leg, &leg, &[chest], &arm, &arm, &[head]].concat();
    parts.resize(PARTS, GfxObj::FILLER);
    records.add(&Setup { id: body.setup, parts, default_sound_table: body.sound_table, ..human::setup() });
}

/// Of a creature that collides as one sphere.
pub(super) fn setup(body: Body, parts: Vec<u32>, rest: &[Pose], radius: f32, height: f32) -> Setup {
    let whole = Sphere { origin: at(0.0, 0.0, height / 2.0), radius: height.max(2.0 * radius) * 0.75 };
    Setup {
        id: body.setup,
        parts,
        placement_frames: vec![(0, AnimFrame { frames: rest.iter().copied().map(frame).collect(), hooks: Vec::new() })],
        spheres: [radius, height - radius].map(|z| Sphere { origin: at(0.0, 0.0, z.max(radius)), radius }).into(),
        height,
        radius,
        step_up_height: 0.6,
        step_down_height: 1.5,
        sorting_sphere: whole,
        selection_sphere: whole,
        default_sound_table: body.sound_table,
        ..Setup::default()
    }
}

/// A motion table with the human's speeds and timing, and the same motions in every stance.
pub(super) fn add_motions(body: Body, poses: fn(Act, f32) -> Vec<Pose>, records: &mut Records) {
    let mut animator = Animator { records, last_id: 0x0300_0000 | (body.motion_table & 0xFFF) << 4 };
    let of = |act: Act| move |phase: f32| Vec::from_iter(poses(act, phase).into_iter().map(frame));
    let mut travel = |frames: usize, speed: f32| {
        let moment = of(Act::Travel(speed * frames as f32 / crate::life::FRAME_RATE));
        animator.clip(frames, &[], |phase| (moment(phase), at(0.0, speed, 0.0)))
    };
    let (walk, run, turn) = (travel(12, 2.54), travel(10, 4.0), travel(12, 0.0));
    let cycles = [
        (READY, animator.in_place(2.0, &[], of(Act::Rest))),
        (WALK, walk),
        (RUN, run),
        (TURN_RIGHT, MotionData { omega: Some(TURN_SPIN), ..turn }),
        (DEAD, animator.held(&of(Act::Die)(1.0))),
    ];
    let strike = animator.in_place(seconds::BLOW, &blow_cues(0, 0.6), of(Act::Strike));
    let mut links = vec![
        (DEAD, animator.in_place(seconds::DEATH, &[sounding(1, sound::DEATH)], of(Act::Die))),
        (FLINCH, animator.in_place(0.4, &[], of(Act::Flinch))),
    ];
    links.extend(UNARMED_BLOWS.into_iter().chain([WIND_UP, CAST_BOLT]).map(|command| (command, strike.clone())));
    let mut table = MotionTable { id: body.motion_table, default_style: AT_PEACE, ..MotionTable::default() };
    for stance in [AT_PEACE, FISTS, MAGIC] {
        table.style_defaults.push((stance, READY));
        table.cycles.extend(cycles.iter().map(|(command, data)| (motion_key(stance, *command), data.clone())));
        table
            .modifiers
            .push((motion_key(stance, TURN_RIGHT), MotionData { omega: Some(TURN_SPIN), ..MotionData::default() }));
        table.links.push((motion_key(stance, READY), links.clone()));
    }
    records.add(&table);
}
