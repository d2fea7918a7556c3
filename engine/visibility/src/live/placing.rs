//! Turns a live entity's parts into instances, four at a time.

use std::convert::identity;

use storm_assets::{Instance, Transform};
use storm_geometry::Position;
use storm_world::Entity;
use ultraviolet::{Bivec3x4, Rotor3, Rotor3x4, Vec3, Vec3x4, f32x4};

/// A part of an entity that is in view.
#[derive(Clone, Copy, Default)]
pub(super) struct Placed {
    pub(super) distance: f32,
    pub(super) level: u8,
    pub(super) opacity: u8,
    /// How many runs its first level has.
    pub(super) first_runs: u16,
}

// `map` on arrays is often left as a call, which here would cost more than the arithmetic.
#[inline(always)]
fn lanes<T>(each: [T; 4], row: impl Fn(T) -> [f32; 4]) -> [f32x4; 4] {
    let [a, b, c, d] = each;
    f32x4::transpose([f32x4::new(row(a)), f32x4::new(row(b)), f32x4::new(row(c)), f32x4::new(row(d))])
}

#[inline(always)]
fn vectors<T>(each: [T; 4], vector: impl Fn(T) -> Vec3) -> Vec3x4 {
    let row = |it: Vec3| [it.x, it.y, it.z, 0.0];
    let [x, y, z, _] = lanes(each, |it| row(vector(it)));
    Vec3x4::new(x, y, z)
}

#[inline(always)]
fn rotors<T>(each: [T; 4], rotor: impl Fn(T) -> Rotor3) -> Rotor3x4 {
    let row = |it: Rotor3| [it.s, it.bv.xy, it.bv.xz, it.bv.yz];
    let [s, xy, xz, yz] = lanes(each, |it| row(rotor(it)));
    Rotor3x4::new(s, Bivec3x4::new(xy, xz, yz))
}

/// Fills one of `placed` and of `instances` for each of [`Entity::drawn`]. The steps are those of
/// [`Part::placed`](storm_assets::Part::placed) and [`Transform::new`], so the bits are the same.
pub(super) fn place(entity: &Entity, eye: Position, placed: &mut [Placed], instances: &mut [Instance]) {
    let (landblock, drawn, firsts) = (entity.position.cell.landblock(), entity.drawn(), entity.first_levels());
    let blank = Instance::new(Transform::IDENTITY, landblock, 0, entity.lighting());
    let (eye, size) = (vectors([eye.seen_from(landblock); 4], identity), f32x4::new([entity.scale; 4]));
    let (position, rotation) = (vectors([entity.position.point; 4], identity), rotors([entity.rotation; 4], identity));
    for start in (0..drawn.len()).step_by(4) {
        let last = drawn.len() - 1;
        let four = [start, last.min(start + 1), last.min(start + 2), last.min(start + 3)];
        let part = |lane: usize| &entity.parts[usize::from(drawn[four[lane]])];
        let live = [part(0), part(1), part(2), part(3)];
        let origin = position + rotation * (vectors(live, |it| it.part.pose.origin) * size);
        let scale = vectors(live, |it| it.part.scale) * size;
        let [x, y, z] = (rotation * rotors(live, |it| it.part.pose.rotation)).into_matrix().cols;
        let (x, y, z) = (x * scale.x, y * scale.y, z * scale.z);
        let centre = vectors(four, |index| firsts[index].sort_centre);
        let distances = (x * centre.x + y * centre.y + z * centre.z + origin - eye).mag();
        let (distances, ranges) = (distances.to_array(), (distances / scale.z.abs()).to_array());
        let first = f32x4::transpose([x.x, y.x, z.x, origin.x]);
        let second = f32x4::transpose([x.y, y.y, z.y, origin.y]);
        let third = f32x4::transpose([x.z, y.z, z.z, origin.z]);
        for lane in 0..(drawn.len() - start).min(4) {
            let (index, live) = (start + lane, live[lane]);
            let transform = Transform([first[lane].to_array(), second[lane].to_array(), third[lane].to_array()]);
            instances[index] = Instance { transform, materials: firsts[index].materials, look: live.look, ..blank };
            let (range, opacity, first_runs) = (ranges[lane], live.look.opacity, firsts[index].runs);
            let level = if range < firsts[index].until { 0 } else { live.part.shape.level_at(range) as u8 };
            placed[index] = Placed { distance: distances[lane], level, opacity, first_runs };
        }
    }
}
