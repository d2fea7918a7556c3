//! Particles, and the scripts that start them.

use super::Hook;
use ultraviolet::Vec3;

sequential_structs! {
    /// A source of particles. What `a`, `b` and `c` mean depends on `particle_type`.
    #[derive(Default)]
    struct ParticleEmitter {
        id: u32,
        unknown: u32,
        /// 1: births by time; 2: births by distance moved.
        emitter_type: u32,
        particle_type: u32,
        gfx_obj_id: u32,
        /// The model that particles use. If it is 0, no emitter is made.
        hw_gfx_obj_id: u32,
        birthrate: f64,
        max_particles: i32, initial_particles: i32, total_particles: i32,
        total_seconds: f64, lifespan: f64, lifespan_rand: f64,
        offset_dir: Vec3, min_offset: f32, max_offset: f32,
        a: Vec3, min_a: f32, max_a: f32,
        b: Vec3, min_b: f32, max_b: f32,
        c: Vec3, min_c: f32, max_c: f32,
        start_scale: f32, final_scale: f32, scale_rand: f32,
        start_trans: f32, final_trans: f32, trans_rand: f32,
        is_parent_local: bool,
    }

    /// Hooks to play in order of time, which need not be the stored order.
    #[derive(Default)]
    struct PhysicsScript { id: u32, script_data: Vec<ScriptStep> }

    /// A hook and the second at which it plays.
    struct ScriptStep { start_time: f64, hook: Hook }

    /// Scripts by effect number. Of a repeated key, the first counts.
    #[derive(Default)]
    struct PhysicsScriptTable { id: u32, script_table: Vec<(u32, Vec<ScriptChoice>)> }

    /// A script for effects whose intensity is at most `mod`.
    #[derive(Copy, Default)]
    struct ScriptChoice { r#mod: f32, script_id: u32 }
}
