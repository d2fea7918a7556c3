//! The demo world's dats, with a probe that has a script for each kind of hook.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use storm_dat::*;
use storm_jobs::Pool;
use ultraviolet::Vec3;

/// Two parts, the second 2 m above the first, with a grip 1 m ahead of that. It has a sphere and a light.
pub(crate) const PROBE: u32 = 0x0200_F001;
/// The probe, whose second part rises 0.1 m in each of ten frames, and which spins by a hook.
pub(crate) const MILL: u32 = 0x0200_F002;
pub(crate) const GRIP: u32 = 1;
/// The placement in which the probe's second part is 5 m up.
pub(crate) const STRETCHED: u32 = 3;
pub(crate) const SOUNDS: u32 = 0x2000_F001;
/// Where a mill stands as a static: three landblocks east of the town.
pub(crate) const MILL_STEPS: i32 = 3;
const SCRIPTS: u32 = 0x3400_F001;
pub(crate) const FIRST_SCRIPT: u32 = 0x3300_F000;
/// Ten particles a second that rise at 1 m/s for a second.
const SMOKE: u32 = 0x3200_F001;

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    Fade,
    Glow,
    Grow,
    Swap,
    Vanish,
    Spin,
    Smoke,
    BlockedSmoke,
    StopSmoke,
    DestroySmoke,
    Noise,
    Echo,
    Prompt,
    Puffs,
}

fn scripts(other_part: u32) -> Vec<(Effect, Vec<HookKind>)> {
    use HookKind::*;
    let (emitter_info_id, part_index, offset, emitter_id) = (SMOKE, 1, lifted(0.5), 9);
    let smoke = CreateParticle { emitter_info_id, part_index, offset, emitter_id };
    let again = |effect: Effect, pause: f32| CallScript { pes: FIRST_SCRIPT + effect as u32, pause };
    let (start, end, time) = (0.0, 1.0, 2.0);
    let glow = vec![
        Luminous { start, end, time },
        LuminousPart { part_index, start: 0.2, end: 0.2, time: 0.0 },
        Diffuse { start: 1.0, end: 0.0, time: 4.0 },
        DiffusePart { part_index, start, end, time },
        TextureVelocity { u_speed: 1.25, v_speed: 0.0 },
        TextureVelocityPart { part_index, u_speed: 0.0, v_speed: -0.25 },
    ];
    let noise = vec![
        Sound { id: 0x0A00_0007 },
        SoundTable { sound_type: 5 },
        SoundTweaked { sound_id: 0x0A00_0008, probability: 0.25, priority: 1.0, volume: 0.5 },
    ];
    vec![
        (Effect::Fade, vec![Transparent { start, end, time }, TransparentPart { part_index, start, end: 0.1, time }]),
        (Effect::Glow, glow),
        (Effect::Grow, vec![Scale { end: 3.0, time }]),
        (Effect::Swap, vec![ReplacePart { part_index: 1, part_id: other_part }]),
        (Effect::Vanish, vec![NoDraw { no_draw: true }, SetLight { lights_on: false }]),
        (Effect::Spin, vec![SetOmega { axis: Vec3::unit_z() * -std::f32::consts::FRAC_PI_2 }]),
        (Effect::Smoke, vec![smoke.clone()]),
        (Effect::BlockedSmoke, vec![CreateBlockingParticle { emitter_info_id, part_index, offset, emitter_id }]),
        (Effect::StopSmoke, vec![StopParticle { emitter_id }]),
        (Effect::DestroySmoke, vec![DestroyParticle { emitter_id }]),
        (Effect::Noise, noise),
        (Effect::Echo, vec![Sound { id: 1 }, again(Effect::Echo, 0.0), again(Effect::Echo, 0.0), DefaultScript]),
        (Effect::Prompt, vec![DefaultScriptPart { part_index }]),
        (Effect::Puffs, vec![smoke, again(Effect::Puffs, 0.5)]),
    ]
}

fn lifted(z: f32) -> Frame {
    Frame { origin: Vec3::unit_z() * z, ..Frame::default() }
}

fn add_probe(portal: &mut DatWriter, demo: &Dats) {
    let part_of = |setup: u32| demo.get::<Setup>(setup).unwrap().parts[0];
    let population = storm_demo::population();
    let (part, other_part) = (part_of(population.sparkler), part_of(population.doors[0].body.setup));
    let mut script_table = Vec::new();
    for (effect, hooks) in scripts(other_part) {
        let script_data =
            hooks.into_iter().map(|kind| ScriptStep { start_time: 0.0, hook: Hook { direction: 0, kind } });
        let script_id = FIRST_SCRIPT + effect as u32;
        portal.insert(&PhysicsScript { id: script_id, script_data: script_data.collect() });
        script_table.push((effect as u32, vec![ScriptChoice { r#mod: 1.0, script_id }]));
    }
    // Hiding and unhiding each make a sound, whose id is their key.
    for key in [0x75, 0x76] {
        let (script_id, hook) = (FIRST_SCRIPT + key, Hook { direction: 0, kind: HookKind::Sound { id: key } });
        portal.insert(&PhysicsScript { id: script_id, script_data: vec![ScriptStep { start_time: 0.0, hook }] });
        script_table.push((key, vec![ScriptChoice { r#mod: 1.0, script_id }]));
    }
    portal.insert(&PhysicsScriptTable { id: SCRIPTS, script_table });
    portal.insert(&ParticleEmitter {
        id: SMOKE,
        emitter_type: 1,
        particle_type: 12,
        hw_gfx_obj_id: part,
        birthrate: 0.1,
        max_particles: 20,
        lifespan: 1.0,
        a: Vec3::unit_z(),
        min_a: 1.0,
        max_a: 1.0,
        ..Default::default()
    });
    let pose = |z: f32| AnimFrame { frames: vec![lifted(0.0), lifted(z)], hooks: Vec::new() };
    let probe = Setup {
        id: PROBE,
        parts: vec![part; 2],
        holding_locations: vec![(
            GRIP,
            Location { part_id: 1, frame: Frame { origin: Vec3::unit_y(), ..Frame::default() } },
        )],
        placement_frames: vec![(0, pose(2.0)), (STRETCHED, pose(5.0))],
        spheres: vec![Sphere { origin: Vec3::unit_z() * 0.2, radius: 0.2 }],
        lights: vec![(0, Light::default())],
        height: 3.0,
        default_sound_table: SOUNDS,
        default_script_table: SCRIPTS,
        ..Default::default()
    };
    let mut part_frames = Vec::from_iter((0..10).map(|frame| pose(2.0 + frame as f32 / 10.0)));
    part_frames[0]
        .hooks
        .push(Hook { direction: 0, kind: HookKind::SetOmega { axis: Vec3::unit_z() * -1_f32.to_radians() } });
    portal.insert(&Animation { id: 0x0300_F001, flags: 2, num_parts: 2, pos_frames: None, part_frames });
    portal.insert(&Setup { id: MILL, default_animation: 0x0300_F001, ..probe.clone() });
    portal.insert(&probe);
}

fn copy_of(dat: &Dat) -> DatWriter {
    let mut copy = DatWriter::new(dat.kind());
    for entry in dat.entries(0..=u32::MAX).map(Result::unwrap) {
        copy.insert_bytes(entry.id, dat.read(&entry).unwrap().into_owned());
    }
    copy
}

pub(crate) fn dats() -> Arc<Dats> {
    static DATS: OnceLock<Arc<Dats>> = OnceLock::new();
    let make = || {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let demo = Dats::open(storm_demo::cached(root, storm_demo::Scale::Normal, &Pool::new(2)).unwrap()).unwrap();
        let (mut portal, mut cell) = (copy_of(demo.portal()), copy_of(demo.cell()));
        add_probe(&mut portal, &demo);
        let id = crate::scene::town().cell.landblock().step(MILL_STEPS, 0).unwrap().info_id();
        let mut info = demo.find::<LandBlockInfo>(id).unwrap().unwrap_or(LandBlockInfo { id, ..Default::default() });
        info.objects.push(Stab { id: MILL, frame: Frame { origin: Vec3::new(50.0, 60.0, 300.0), ..Frame::default() } });
        cell.insert(&info);
        add_outside_records(&mut portal, demo.get::<Setup>(storm_demo::population().sparkler).unwrap().parts[0]);
        let folder = tempfile::tempdir_in(root).unwrap();
        portal.write(folder.path().join(DatKind::Portal.file_name())).unwrap();
        cell.write(folder.path().join(DatKind::Cell.file_name())).unwrap();
        Arc::new(Dats::open(folder.path()).unwrap())
    };
    DATS.get_or_init(make).clone()
}

/// A table whose effects 0, 1, 2 and so on are the conformance scripts, whose hooks have random values.
pub(crate) const OUTSIDE_SCRIPTS: u32 = 0x3400_F002;

fn add_outside_records(portal: &mut DatWriter, model: u32) {
    let Some(folder) = storm_testkit::outside_data("conformance") else { return };
    let (outside, mut script_table) = (Dats::open(folder).unwrap(), Vec::new());
    let ids = |kind: u32| {
        Vec::from_iter(outside.portal().entries(kind << 24..=kind << 24 | 0xFFFF).map(|entry| entry.unwrap().id))
    };
    let emitters = ids(0x32);
    for (number, &id) in (0..).zip(&emitters) {
        portal.insert(&ParticleEmitter { id: 0x3200_F100 + number, hw_gfx_obj_id: model, ..outside.get(id).unwrap() });
    }
    for (effect, id) in (0..).zip(ids(0x33)) {
        let mut script = PhysicsScript { id: 0x3300_F100 + effect, ..outside.get(id).unwrap() };
        let (emitter_info_id, offset) = (0x3200_F100 + effect % emitters.len() as u32, Frame::default());
        let kind = HookKind::CreateParticle { emitter_info_id, part_index: effect, offset, emitter_id: 0 };
        script.script_data.push(ScriptStep { start_time: 0.0, hook: Hook { direction: 0, kind } });
        script.script_data.iter_mut().for_each(|step| step.start_time = 0.0);
        portal.insert(&script);
        script_table.push((effect, vec![ScriptChoice { r#mod: 1.0, script_id: script.id }]));
    }
    portal.insert(&PhysicsScriptTable { id: OUTSIDE_SCRIPTS, script_table });
}
