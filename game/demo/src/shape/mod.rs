//! Polygons and solids, and the trees that the dats keep of them.

pub(crate) mod loft;
pub(crate) mod mesh;
pub(crate) mod seal;
pub(crate) mod store;
pub(crate) mod trees;
pub(crate) mod trim;

use ultraviolet::Vec3;

/// Points nearer to each other, or to a plane, than this count as being on it.
const TOLERANCE: f32 = 0.0001;

pub(crate) const fn at(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// The unit normal of a flat outline, which need not be convex.
pub(crate) fn normal_of(outline: &[Vec3]) -> Vec3 {
    outline[1..].windows(2).map(|pair| (pair[0] - outline[0]).cross(pair[1] - outline[0])).sum::<Vec3>().normalized()
}

pub(crate) fn middle_of(outline: &[Vec3]) -> Vec3 {
    outline.iter().copied().sum::<Vec3>() / outline.len() as f32
}

/// Facing the other way, with the same fan of triangles.
pub(crate) fn reversed(outline: &[Vec3]) -> Vec<Vec3> {
    outline[..1].iter().chain(outline[1..].iter().rev()).copied().collect()
}

/// The outline, reversed if need be so that its front is towards `direction`.
pub(crate) fn facing(outline: &[Vec3], direction: Vec3) -> Vec<Vec3> {
    if normal_of(outline).dot(direction) > 0.0 { outline.to_vec() } else { reversed(outline) }
}

pub(crate) fn moved(outline: &[Vec3], offset: Vec3) -> Vec<Vec3> {
    outline.iter().map(|&point| point + offset).collect()
}

/// A level rectangle, facing up.
pub(crate) fn rectangle([west, south]: [f32; 2], [east, north]: [f32; 2], z: f32) -> Vec<Vec3> {
    vec![at(west, south, z), at(east, south, z), at(east, north, z), at(west, north, z)]
}

/// An upright outline from (across, up) pairs, measured from `foot` along the level direction `along`.
pub(crate) fn upright(foot: Vec3, along: Vec3, profile: &[[f32; 2]]) -> Vec<Vec3> {
    profile.iter().map(|&[across, up]| foot + along * across + at(0.0, 0.0, up)).collect()
}

/// A rectangular profile for [`upright`], centred on the foot.
pub(crate) const fn oblong(width: f32, bottom: f32, top: f32) -> [[f32; 2]; 4] {
    [[-width / 2.0, bottom], [width / 2.0, bottom], [width / 2.0, top], [-width / 2.0, top]]
}

fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}
