//! Emitters of all twelve kinds, and the scripts that start them.

use storm_dat::{HookKind, ParticleEmitter, PhysicsScript, PhysicsScriptTable, ScriptChoice, ScriptStep};
use storm_geometry::Pose;
use strum::VariantArray;
use ultraviolet::Vec3;

use super::sounds::Sound;
use super::sprites::Sprite;
use super::{hook, shifted};
use crate::models::Script;
use crate::records::{Records, frame};
use crate::shape::at;

const BY_TIME: u32 = 1;
pub(super) const WHOLE_OBJECT: u32 = u32::MAX;
pub(super) const UP: Vec3 = at(0.0, 0.0, 1.0);
pub(super) const GRAVITY: Vec3 = at(0.0, 0.0, -9.8);

// Kinds of particle.
const STILL: u32 = 1;
pub(super) const THROWN: u32 = 2;
pub(super) const SWARM: u32 = 5;
pub(super) const BURST: u32 = 6;

/// The first twelve have the numbers of their kinds of particle.
#[derive(Clone, Copy, VariantArray)]
pub(super) enum Emitter {
    Glints = 1,
    Flames,
    Jet,
    Leaves,
    Fireflies,
    Sparks,
    Inrush,
    Embers,
    Runes,
    Smoke,
    Petals,
    Mist,
    Vortex,
    Sparkler,
    FlameTrail,
    FrostTrail,
}
use Emitter::*;

/// Builds an emitter that runs for ever.
pub(super) struct Recipe(ParticleEmitter);

impl Recipe {
    /// About `count` particles are alive at a time.
    pub(super) fn new(particle_type: u32, sprite: Sprite, count: i32, lifespan: f64) -> Self {
        Self(ParticleEmitter {
            emitter_type: BY_TIME,
            particle_type,
            gfx_obj_id: sprite.id(),
            hw_gfx_obj_id: sprite.id(),
            birthrate: lifespan / f64::from(count),
            max_particles: count + count / 4,
            lifespan,
            lifespan_rand: 0.1 * lifespan,
            offset_dir: UP,
            ..ParticleEmitter::default()
        })
    }

    /// Born in a ring about this axis.
    pub(super) fn ring(self, offset_dir: Vec3, min_offset: f32, max_offset: f32) -> Self {
        Self(ParticleEmitter { offset_dir, min_offset, max_offset, ..self.0 })
    }

    /// Each of the vectors A, B and C varies by `spread` of itself, either way.
    pub(super) fn path(self, [a, b, c]: [Vec3; 3], spread: [f32; 3]) -> Self {
        let ([min_a, min_b, min_c], [max_a, max_b, max_c]) = (spread.map(|by| 1.0 - by), spread.map(|by| 1.0 + by));
        Self(ParticleEmitter { a, b, c, min_a, min_b, min_c, max_a, max_b, max_c, ..self.0 })
    }

    /// The size in metres and the translucency, at birth and at death.
    pub(super) fn look(
        self,
        [start_scale, final_scale]: [f32; 2],
        [start_trans, final_trans]: [f32; 2],
    ) -> ParticleEmitter {
        ParticleEmitter { start_scale, final_scale, scale_rand: 0.15 * start_scale, start_trans, final_trans, ..self.0 }
    }
}

impl Emitter {
    pub(super) fn id(self) -> u32 {
        0x3200_0000 + self as u32
    }

    #[rustfmt::skip]
    fn record(self) -> ParticleEmitter {
        let (none, of) = (Vec3::zero(), |sprite, count, lifespan| Recipe::new(self as u32, sprite, count, lifespan));
        let record = match self {
            Glints => of(Sprite::Glint, 5, 1.2).ring(at(0.6, 0.0, 0.8), 0.3, 0.9).look([0.5, 0.1], [0.0, 0.6]),
            Flames => of(Sprite::Flame, 10, 0.7).ring(UP, 0.0, 0.17)
                .path([UP * 0.75, none, none], [0.3, 0.0, 0.0]).look([0.6, 0.2], [0.0, 0.8]),
            Jet => of(Sprite::Spray, 20, 1.05).ring(UP, 0.0, 0.03)
                .path([at(0.0, 1.25, 3.5), GRAVITY, none], [0.05, 0.0, 0.0]).look([0.12, 0.3], [0.0, 0.35]),
            Leaves => of(Sprite::Leaf, 14, 7.0).ring(UP, 1.0, 4.0)
                .path([at(0.3, 0.1, -0.6), UP * -0.06, at(2.0, 1.2, 0.7)], [0.2, 0.0, 0.6]).look([0.24; 2], [0.0; 2]),
            Fireflies => of(Sprite::Firefly, 24, 6.0).ring(UP, 1.0, 6.0)
                .path([UP * 0.1, at(0.9, 1.3, 1.7), at(0.8, 0.8, 0.35)], [1.0, 0.5, 0.5]).look([0.25, 0.1], [0.0, 0.7]),
            Sparks => of(Sprite::Spark, 16, 0.7)
                .path([at(1.3, 0.0, 2.2), GRAVITY * 0.5, at(1.0, 1.0, 0.4)], [0.3, 0.0, 0.0]).look([0.14, 0.1], [0.0, 0.7]),
            Inrush => of(Sprite::Mote, 30, 1.5).ring(Vec3::unit_y(), 0.6, 0.85)
                .path([at(2.0, 0.0, 0.0), none, at(1.0, 1.0, 1.2)], [0.0; 3]).look([0.12, 0.4], [0.5, 0.1]),
            Embers => of(Sprite::Spark, 3, 1.2).ring(UP, 0.0, 0.2)
                .path([UP * 0.6, at(0.1, 0.0, 0.4), none], [0.4, 1.0, 0.0]).look([0.1; 2], [0.1, 1.0]),
            Runes => of(Sprite::Rune, 6, 4.0).ring(UP, 0.7, 1.1)
                .path([UP * 0.25, UP * 0.12, UP * 1.5], [0.3, 0.3, 0.5]).look([0.35, 0.5], [0.0, 1.0]),
            Smoke => of(Sprite::Smoke, 12, 7.0).ring(UP, 0.0, 0.08)
                .path([UP * 0.9, at(0.2, 0.07, -0.06), none], [0.15, 0.4, 0.0]).look([0.6, 3.8], [0.35, 1.0]),
            Petals => of(Sprite::Petal, 8, 4.0).ring(UP, 0.3, 1.5)
                .path([at(0.25, 0.1, 0.1), UP * -0.4, at(1.0, 2.5, 1.5)], [0.6, 0.0, 0.5]).look([0.12; 2], [0.0; 2]),
            Mist => of(Sprite::Spray, 10, 2.0).ring(UP, 1.0, 1.4)
                .path([at(0.12, 0.04, 0.2), none, none], [0.5, 0.0, 0.0]).look([0.4, 1.1], [0.6, 1.0]),
            Vortex => Recipe::new(SWARM, Sprite::Mote, 30, 2.4).ring(UP, 0.0, 0.1)
                .path([UP * 1.1, at(4.0, 4.0, 0.0), at(0.9, 0.9, 0.0)], [0.1, 0.15, 0.2]).look([0.3, 0.12], [0.0, 0.8]),
            Sparkler => Recipe::new(BURST, Sprite::Spark, 100, 4.0)
                .path([at(0.6, 0.0, 1.8), UP * -0.45, Vec3::one()], [0.2, 0.0, 0.0]).look([0.25, 0.1], [0.0, 0.8]),
            FlameTrail => Recipe::new(STILL, Sprite::Flame, 12, 0.4).look([0.8, 0.2], [0.0, 0.9]),
            FrostTrail => Recipe::new(STILL, Sprite::Glint, 12, 0.4).look([0.8, 0.2], [0.0, 0.9]),
        };
        ParticleEmitter { id: self.id(), ..record }
    }
}

impl Script {
    fn emitters(self) -> Vec<(Emitter, Pose)> {
        let over = |emitter, z: f32| (emitter, shifted(UP * z));
        match self {
            Self::Hearth => [-0.22, 0.22].map(|x| (Flames, shifted(at(x, 0.34, 0.28)))).into(),
            Self::Brazier => vec![over(Flames, 1.3), over(Embers, 1.4)],
            Self::Chimney => vec![over(Smoke, 0.25)],
            Self::Fountain => {
                let jets = (0..6).map(|jet| (Jet, Pose::from_heading(UP * 2.2, 60.0 * jet as f32)));
                jets.chain([over(Mist, 0.55)]).collect()
            }
            Self::Shrine => vec![
                over(Glints, 1.9),
                over(Runes, 0.5),
                over(Petals, 3.0),
                over(Fireflies, 1.2),
                (Leaves, shifted(at(5.0, -5.0, 5.5))),
            ],
            Self::Anvil => vec![over(Sparks, 0.95)],
            Self::Portal => vec![over(Inrush, 1.45), over(Vortex, 0.1)],
            Self::Sparkler => vec![over(Sparkler, 1.0)],
            Self::FlameTrail => vec![over(FlameTrail, 0.0)],
            Self::FrostTrail => vec![over(FrostTrail, 0.0)],
            Self::Lifestone => vec![over(Glints, 1.5)],
        }
    }

    /// With its volume.
    fn noise(self) -> Option<(Sound, f32)> {
        match self {
            Self::Hearth => Some((Sound::Fire, 0.15)),
            Self::Fountain => Some((Sound::Fountain, 0.35)),
            Self::Portal => Some((Sound::Hum, 0.4)),
            _ => None,
        }
    }

    /// As in the game, a sound goes on for ever through a second script that calls itself.
    fn add(self, records: &mut Records) {
        let step = |start_time: f32, kind| ScriptStep { start_time: start_time.into(), hook: hook(kind) };
        let start = |(emitter_id, (emitter, pose)): (u32, (Emitter, Pose))| {
            let (emitter_info_id, offset) = (emitter.id(), frame(pose));
            step(0.0, HookKind::CreateParticle { emitter_info_id, part_index: WHOLE_OBJECT, offset, emitter_id })
        };
        let mut script_data: Vec<_> = (1..).zip(self.emitters()).map(start).collect();
        if let Some((sound, volume)) = self.noise() {
            let id = self.id() + 0x100;
            let play = HookKind::SoundTweaked { sound_id: sound.id(), probability: 1.0, priority: 0.0, volume };
            let again = |after| step(after, HookKind::CallScript { pes: id, pause: 0.0 });
            records.add(&PhysicsScript { id, script_data: vec![step(0.0, play), again(sound.period())] });
            script_data.push(again(0.0));
        }
        records.add(&PhysicsScript { id: self.id(), script_data });
    }
}

pub(super) fn add(records: &mut Records) {
    Emitter::VARIANTS.iter().for_each(|emitter| records.add(&emitter.record()));
    for &script in Script::VARIANTS {
        script.add(records);
    }
    // For a server to name: effect 1 is smoke up to half intensity, and a fountain above that.
    let choices =
        [(0.5, Script::Chimney), (1.0, Script::Fountain)].map(|(r#mod, it)| ScriptChoice { r#mod, script_id: it.id() });
    records.add(&PhysicsScriptTable { id: 0x3400_0001, script_table: vec![(1, choices.into())] });
}
