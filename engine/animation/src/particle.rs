//! The path of one particle: drawn by lot at its birth, and a closed form of its age from then on.

use std::f32::consts::PI;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use storm_dat::ParticleEmitter;
use storm_geometry::{Bounds, EPSILON, Pose, finite};
use ultraviolet::{Rotor3, Vec3};

use crate::animation::turn_by;
use crate::{MOST_PARTICLES, TICK};

const SCALES: (f32, f32) = (0.1, 10.0);

#[derive(Clone, Copy, PartialEq)]
enum Path {
    /// `a t + b t² / 2`, turning by `c t`.
    Thrown,
    Swarm,
    Explode,
    Implode,
}

/// How one of the record's three vectors is taken.
#[derive(Clone, Copy, PartialEq)]
enum Axes {
    Unused,
    /// It turns with the emitter.
    Local,
    Global,
}

/// A vector, times a number drawn from a range.
#[derive(Clone, Copy)]
struct Spread {
    vector: Vec3,
    range: [f32; 2],
    axes: Axes,
}

impl Spread {
    fn new(vector: Vec3, range: [f32; 2], axes: Axes) -> Self {
        let vector = if axes == Axes::Unused { Vec3::zero() } else { finite(vector) };
        Self { vector, range: range.map(|end| if end.is_finite() { end } else { 0.0 }), axes }
    }

    fn at(&self, share: f32, rotation: Rotor3) -> Vec3 {
        let vector = self.vector * (self.range[0] + (self.range[1] - self.range[0]) * share);
        if self.axes == Axes::Local { rotation * vector } else { vector }
    }

    /// The largest size of each component, before any turn.
    fn largest(&self) -> Vec3 {
        self.vector.abs() * self.range[0].abs().max(self.range[1].abs())
    }

    /// Round it times anything from 0 to `factor`; with no rotation given, however the emitter is turned.
    fn bounds(&self, factor: f32, rotation: Option<Rotor3>) -> Bounds {
        if rotation.is_none() && self.axes == Axes::Local {
            return ball(self.largest().mag() * factor);
        }
        let end = |share: f32| self.at(share, rotation.unwrap_or_default()) * factor;
        Bounds::around([Vec3::zero(), end(0.0), end(1.0)])
    }
}

fn ball(radius: f32) -> Bounds {
    Bounds::around([Vec3::zero()]).grown(radius)
}

fn sum<const N: usize>(boxes: [Bounds; N]) -> Bounds {
    Bounds { min: boxes.iter().map(|bounds| bounds.min).sum(), max: boxes.iter().map(|bounds| bounds.max).sum() }
}

fn unit_or_zero(vector: Vec3) -> Vec3 {
    if vector.mag() >= EPSILON { finite(vector.normalized()) } else { Vec3::zero() }
}

/// A particle at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    /// In the space of the emitter's anchor poses.
    pub pose: Pose,
    /// Uniform.
    pub scale: f32,
    /// From 0 to 1.
    pub opacity: f32,
}

/// All that is settled at a particle's birth.
#[derive(Clone, Copy, Default)]
pub(crate) struct Birth {
    pub(crate) born: f64,
    pub(crate) lifespan: f32,
    /// The emitter's anchor at that time.
    pub(crate) anchor: Pose,
    offset: Vec3,
    vectors: [Vec3; 3],
    scales: [f32; 2],
    translucencies: [f32; 2],
}

/// A ParticleEmitter record: what its emitters have in common.
pub struct Source {
    pub(crate) record: ParticleEmitter,
    path: Path,
    spreads: [Spread; 3],
}

impl Source {
    /// A kind of particle that is not one of the twelve stays still.
    pub fn new(record: ParticleEmitter) -> Self {
        use Axes::{Global, Local, Unused};
        let (path, [a, b, c]) = match record.particle_type {
            2 => (Path::Thrown, [Local, Unused, Unused]),
            3 => (Path::Thrown, [Local, Global, Unused]),
            4 => (Path::Thrown, [Local, Global, Global]),
            5 => (Path::Swarm, [Local, Global, Global]),
            6 => (Path::Explode, [Global; 3]),
            7 => (Path::Implode, [Global; 3]),
            8 => (Path::Thrown, [Local, Local, Unused]),
            9 => (Path::Thrown, [Local; 3]),
            10 => (Path::Thrown, [Global, Global, Unused]),
            11 => (Path::Thrown, [Global; 3]),
            12 => (Path::Thrown, [Global, Unused, Unused]),
            _ => (Path::Thrown, [Unused; 3]),
        };
        let spreads = [
            Spread::new(record.a, [record.min_a, record.max_a], a),
            Spread::new(record.b, [record.min_b, record.max_b], b),
            Spread::new(record.c, [record.min_c, record.max_c], c),
        ];
        Self { record, path, spreads }
    }

    /// The id of the GfxObj that each particle shows; with 0, no emitter is to be made.
    pub fn model(&self) -> u32 {
        self.record.hw_gfx_obj_id
    }

    /// Whether particles move with their emitter, instead of staying where they were born.
    pub fn follows_anchor(&self) -> bool {
        self.record.is_parent_local
    }

    /// The most particles that one emitter has at a time.
    pub fn capacity(&self) -> usize {
        usize::try_from(self.record.max_particles).unwrap_or(0).min(MOST_PARTICLES)
    }

    /// No particle lives more seconds.
    pub fn longest_life(&self) -> f32 {
        ((self.record.lifespan + self.record.lifespan_rand.abs()) as f32).max(0.0)
    }

    /// Seconds between births. The original has at most one in each step, and the data relies on that.
    pub(crate) fn interval(&self) -> f64 {
        self.record.birthrate.max(TICK.into())
    }

    /// Round all that a particle can ever draw, from the anchor's origin at its birth. `offset` is the emitter's on
    /// the anchor, `radius` the model's, and `rotation` the anchor's if that never changes.
    pub fn bounds(&self, offset: Vec3, radius: f32, rotation: Option<Rotor3>) -> Bounds {
        let ([a, b, c], record, life) = (&self.spreads, &self.record, self.longest_life());
        let scatter = record.min_offset.abs().max(record.max_offset.abs());
        let centre = rotation.map_or(ball(offset.mag()), |rotation| Bounds::around([rotation * offset]));
        let start = sum([centre, ball(scatter)]);
        let travel = match self.path {
            Path::Thrown => sum([start, a.bounds(life, rotation), b.bounds(life * life / 2.0, rotation)]),
            Path::Swarm => sum([start, a.bounds(life, rotation), Bounds::around([c.largest(), -c.largest()])]),
            Path::Explode => {
                let rise = Spread { vector: Vec3::unit_z() * a.vector.z, ..*a }.bounds(life, None);
                sum([start, ball(a.largest().x * life), rise, b.bounds(life * life, None)])
            }
            Path::Implode => {
                let widest = c.largest() * (offset.mag() + scatter) * 2.0;
                sum([Bounds::around([widest, -widest]), b.bounds(life * life, None)])
            }
        };
        let scale = record.start_scale.max(record.final_scale) + record.scale_rand.abs();
        travel.grown(radius * scale.clamp(SCALES.0, SCALES.1))
    }

    /// The same `lot` always gives the same particle.
    pub(crate) fn birth(&self, lot: u64, born: f64, anchor: &Pose, offset: Vec3) -> Birth {
        let (record, mut random) = (&self.record, Pcg64Mcg::seed_from_u64(lot));
        let [a, b, mut c] = self.spreads.map(|spread| spread.at(random.random(), anchor.rotation));
        let length = record.min_offset + (record.max_offset - record.min_offset) * random.random::<f32>();
        let mut either_way = || random.random::<f32>() * 2.0 - 1.0;
        let (any, axis) = (Vec3::new(either_way(), either_way(), either_way()), record.offset_dir);
        let mut offset = anchor.rotation * finite(offset + unit_or_zero(any - axis * any.dot(axis)) * length);
        match self.path {
            Path::Explode => {
                let ((north, east), (up, level)) = ((either_way() * PI).sin_cos(), (either_way() * PI).sin_cos());
                c = unit_or_zero(c * Vec3::new(east * level, north * level, up));
            }
            Path::Implode => offset *= c,
            Path::Thrown | Path::Swarm => {}
        }
        let mut vary =
            |value: f32, by: f32, (least, most): (f32, f32)| (value + by * either_way()).max(least).min(most);
        Birth {
            born,
            lifespan: vary(record.lifespan as f32, record.lifespan_rand as f32, (0.0, f32::MAX)),
            anchor: *anchor,
            offset,
            vectors: [a, b, c],
            scales: [record.start_scale, record.final_scale].map(|scale| vary(scale, record.scale_rand, SCALES)),
            translucencies: [record.start_trans, record.final_trans].map(|it| vary(it, record.trans_rand, (0.0, 1.0))),
        }
    }

    /// `None` once it is dead. `anchor` is the emitter's at `now`.
    #[inline]
    pub(crate) fn particle(&self, birth: &Birth, now: f64, anchor: &Pose) -> Option<Particle> {
        let age = Some((now - birth.born) as f32).filter(|&age| age < birth.lifespan)?;
        let ([a, b, c], mut pose) = (birth.vectors, if self.follows_anchor() { *anchor } else { birth.anchor });
        pose.origin += birth.offset;
        pose.origin += match self.path {
            Path::Thrown => (a + b * (age / 2.0)) * age,
            Path::Swarm => a * age + c * Vec3::new((b.x * age).cos(), (b.y * age).sin(), (b.z * age).cos()),
            Path::Explode => (c * a.x + b * age + Vec3::unit_z() * a.z) * age,
            Path::Implode => birth.offset * (a.x * age).cos() + b * (age * age),
        };
        if self.path == Path::Thrown && self.spreads[2].axes != Axes::Unused {
            // The original takes the axis through the particle's own frame, even where it has been turned once.
            pose.rotation = pose.rotation * turn_by(c * age);
        }
        let share = age / birth.lifespan;
        let between = |[start, end]: [f32; 2]| start + (end - start) * share;
        Some(Particle { pose, scale: between(birth.scales), opacity: 1.0 - between(birth.translucencies) })
    }
}
