//! What spells and blows show, and the bolts that fly.

use storm_dat::{HookKind, ParticleEmitter, PhysicsScript, PhysicsScriptTable, ScriptChoice, ScriptStep};
use ultraviolet::Vec3;

use super::effects::{BURST, GRAVITY, Recipe, SWARM, THROWN, UP, WHOLE_OBJECT};
use super::sounds::Sound;
use super::sprites::Sprite;
use super::{FIRST_BOLT, hook, shifted};
use crate::art::material::{Finish, Look, Material};
use crate::command::effect::*;
use crate::models::{Model, Script};
use crate::records::{Records, frame, setup_id};
use crate::shape::at;
use crate::shape::mesh::Mesh;

/// The script table of every creature, with the id of the game's own for players.
pub const EFFECTS: u32 = 0x3400_0004;
const FIRST_EMITTER: u32 = 0x3200_0100;
const FIRST_SCRIPT: u32 = 0x3300_0200;

/// A spell in flight. It flies towards its own +y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Bolt {
    Flame,
    Frost,
}

impl Bolt {
    /// Its default script leaves a trail.
    pub fn setup(self) -> u32 {
        setup_id(FIRST_BOLT + self as u16)
    }

    /// It has the effects of launching and exploding.
    pub fn script_table(self) -> u32 {
        EFFECTS + 1 + self as u32
    }
}

fn burst(sprite: Sprite, count: i32, speed: f32, fall: f32, sizes: [f32; 2]) -> ParticleEmitter {
    let path = [at(speed, 0.0, 0.5), GRAVITY * fall, Vec3::one()];
    let emitter = Recipe::new(BURST, sprite, count, 0.55).path(path, [0.4, 0.0, 0.0]).look(sizes, [0.0, 1.0]);
    ParticleEmitter { initial_particles: count, total_particles: count, ..emitter }
}

/// Winds round the body, up or down.
fn spiral(sprite: Sprite, rise: f32) -> ParticleEmitter {
    let path = [UP * rise, at(7.0, 7.0, 0.0), at(0.6, 0.6, 0.0)];
    let emitter = Recipe::new(SWARM, sprite, 36, 1.2).path(path, [0.2, 0.3, 0.1]).look([0.4, 0.18], [0.0, 0.8]);
    ParticleEmitter { initial_particles: 6, total_particles: 30, is_parent_local: true, ..emitter }
}

fn fountain(sprite: Sprite) -> ParticleEmitter {
    let recipe = Recipe::new(THROWN, sprite, 45, 1.5)
        .ring(UP, 0.5, 0.8)
        .path([UP * 1.7, Vec3::zero(), Vec3::zero()], [0.5, 0.0, 0.0]);
    ParticleEmitter { initial_particles: 16, total_particles: 56, ..recipe.look([0.45, 0.15], [0.0, 0.9]) }
}

pub(super) fn add(records: &mut Records) {
    let mut count = 0;
    // Each emitter has its height.
    let mut script = |emitters: Vec<(ParticleEmitter, f32)>, sound: Option<Sound>| {
        let step = |kind| ScriptStep { start_time: 0.0, hook: hook(kind) };
        let play = |sound: Sound| HookKind::SoundTweaked {
            sound_id: sound.id(),
            probability: 1.0,
            priority: 0.0,
            volume: 0.5,
        };
        let mut script_data = Vec::from_iter(sound.map(play).map(step));
        for (emitter, z) in emitters {
            count += 1;
            records.add(&ParticleEmitter { id: FIRST_EMITTER + count, ..emitter });
            let (emitter_info_id, offset) = (FIRST_EMITTER + count, frame(shifted(UP * z)));
            script_data.push(step(HookKind::CreateParticle {
                emitter_info_id,
                part_index: WHOLE_OBJECT,
                offset,
                emitter_id: 0,
            }));
        }
        records.add(&PhysicsScript { id: FIRST_SCRIPT + count, script_data });
        vec![ScriptChoice { r#mod: 1.0, script_id: FIRST_SCRIPT + count }]
    };
    let mut creatures = vec![
        (STRENGTHEN, script(vec![(spiral(Sprite::Spark, 1.6), 0.1)], Some(Sound::Chime))),
        (HEAL, script(vec![(fountain(Sprite::Firefly), 0.1)], Some(Sound::Chime))),
        (PROTECT, script(vec![(spiral(Sprite::Glint, 1.6), 0.1)], Some(Sound::Chime))),
        (EXPOSE, script(vec![(spiral(Sprite::Mote, -1.5), 1.9)], Some(Sound::Fizz))),
        (ENCHANT, script(vec![(burst(Sprite::Glint, 14, 1.2, 0.0, [0.4, 0.1]), 1.1)], Some(Sound::Chime))),
        (FIZZLE, script(vec![(burst(Sprite::Smoke, 8, 0.7, -0.05, [0.3, 0.8]), 1.4)], Some(Sound::Fizz))),
        (
            LEVEL_UP,
            script(vec![(fountain(Sprite::Glint), 0.0), (spiral(Sprite::Spark, 2.2), 0.0)], Some(Sound::Fanfare)),
        ),
    ];
    for (first, z) in SPLATTERS.into_iter().zip([1.3, 0.9, 0.5]) {
        let choices = script(vec![(burst(Sprite::Spark, 10, 2.2, 0.3, [0.22, 0.1]), z)], None);
        creatures.extend((first..first + 4).map(|key| (key, choices.clone())));
    }
    let mut tables = vec![PhysicsScriptTable { id: EFFECTS, script_table: creatures }];
    for (bolt, sprite) in [(Bolt::Flame, Sprite::Flame), (Bolt::Frost, Sprite::Glint)] {
        let launch = script(vec![(burst(sprite, 5, 1.0, 0.0, [0.4, 0.1]), 0.0)], Some(Sound::Whoosh));
        let explode = script(vec![(burst(sprite, 24, 3.0, 0.1, [0.9, 0.3]), 0.0)], Some(Sound::Boom));
        tables.push(PhysicsScriptTable {
            id: bolt.script_table(),
            script_table: vec![(LAUNCH, launch), (EXPLODE, explode)],
        });
    }
    tables.iter().for_each(|table| records.add(table));

    for (bolt, colour, trail) in
        [(Bolt::Flame, 0xFFC860, Script::FlameTrail), (Bolt::Frost, 0xC8F0FF, Script::FrostTrail)]
    {
        let (material, mut drawn) = (Material { number: FIRST_BOLT + bolt as u16, metres: [1.0; 2] }, Mesh::default());
        records.add_material(material, Finish::Glowing, Look::Flat(colour));
        let mut dart = Mesh::default();
        dart.lathe(Vec3::zero(), &[[0.0, -0.55], [0.11, 0.0], [0.08, 0.1], [0.0, 0.16]], 6, material);
        drawn.add(&dart, super::turned(Vec3::zero(), Vec3::unit_x(), -std::f32::consts::FRAC_PI_2));
        Model { drawn, ball: Some(0.1), ..Model::default() }.running(trail).store(material.number, records);
    }
}
