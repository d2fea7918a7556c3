//! Turns a live entity's parts into instances, four at a time.

use storm_assets::{Instance, Run, Transform};
use storm_geometry::Position;
use storm_world::{Entity, LivePart};
use ultraviolet::{Bivec3x4, Rotor3, Rotor3x4, Vec3, Vec3x4, f32x4};

/// What a part draws. Noting it while the shape is at hand spares the serial step its cache misses.
#[derive(Clone, Copy, Default)]
pub(super) enum Shows {
    #[default]
    Nothing,
    Solid(Run),
    Blended(Run),
    /// Each run of this detail level.
    Level(u16),
}

/// A part of an entity that is in view.
#[derive(Clone, Copy, Default)]
pub(super) struct Placed {
    pub(super) shows: Shows,
    pub(super) distance: f32,
}

#[inline(always)]
fn vectors(each: [Vec3; 4]) -> Vec3x4 {
    let [x, y, z, _] = f32x4::transpose(each.map(|it| [it.x, it.y, it.z, 0.0].into()));
    Vec3x4::new(x, y, z)
}

#[inline(always)]
fn rotors(each: [Rotor3; 4]) -> Rotor3x4 {
    let [s, xy, xz, yz] = f32x4::transpose(each.map(|it| [it.s, it.bv.xy, it.bv.xz, it.bv.yz].into()));
    Rotor3x4::new(s, Bivec3x4::new(xy, xz, yz))
}

#[inline(always)]
fn shows(LivePart { part, look }: &LivePart, range: f32) -> Shows {
    let index = part.shape.level_at(range);
    let level = &part.shape.levels[index];
    match level.only_run {
        _ if look.opacity == 0 => Shows::Nothing,
        Some((run, false)) if look.opacity == u8::MAX => Shows::Solid(run),
        Some((run, _)) => Shows::Blended(run),
        None => Shows::Level(index as u16),
    }
}

/// Fills one of `placed` and of `instances` for each of [`Entity::drawn`]. The steps are those of
/// [`Part::placed`](storm_assets::Part::placed) and [`Transform::new`], so the bits are the same.
pub(super) fn place(entity: &Entity, eye: Position, placed: &mut [Placed], instances: &mut [Instance]) {
    let landblock = entity.position.cell.landblock();
    let (eye, blank) =
        (Vec3x4::splat(eye.seen_from(landblock)), Instance::new(Transform::IDENTITY, landblock, entity.lighting()));
    let (position, rotation, size) =
        (Vec3x4::splat(entity.position.point), rotors([entity.rotation; 4]), f32x4::splat(entity.scale));
    for ((four, placed), instances) in entity.drawn().chunks(4).zip(placed.chunks_mut(4)).zip(instances.chunks_mut(4)) {
        let live = [0, 1, 2, 3].map(|lane| &entity.parts[usize::from(four[lane.min(four.len() - 1)])]);
        let origin = position + rotation * (vectors(live.map(|it| it.part.pose.origin)) * size);
        let scale = vectors(live.map(|it| it.part.scale)) * size;
        let [x, y, z] = (rotation * rotors(live.map(|it| it.part.pose.rotation))).into_matrix().cols;
        let (x, y, z) = (x * scale.x, y * scale.y, z * scale.z);
        let centre = vectors(live.map(|it| it.part.shape.sort_centre));
        let distances = (x * centre.x + y * centre.y + z * centre.z + origin - eye).mag();
        let (distances, ranges) = (distances.to_array(), (distances / scale.z.abs()).to_array());
        let first = f32x4::transpose([x.x, y.x, z.x, origin.x]);
        let second = f32x4::transpose([x.y, y.y, z.y, origin.y]);
        let third = f32x4::transpose([x.z, y.z, z.z, origin.z]);
        for (lane, (placed, instance)) in (0..4).zip(placed.iter_mut().zip(instances)) {
            let transform = Transform([first[lane].to_array(), second[lane].to_array(), third[lane].to_array()]);
            *instance = Instance { transform, look: live[lane].look, ..blank };
            *placed = Placed { shows: shows(live[lane], ranges[lane]), distance: distances[lane] };
        }
    }
}
