//! Draws a cut-out polygon's edges in to what shows of its image. It keeps its number of corners.

use ultraviolet::{Vec2, Vec3};

use crate::layout::{Vertex, pack_normal};
use crate::texture::{Line, Outline};

/// A polygon that would keep more of its area is left alone, and goes on sharing its corners.
const LARGEST_SHARE: f32 = 0.92;
/// A card has no more.
const MOST_CORNERS: usize = 8;
/// In texture coordinates.
const TOLERANCE: f32 = 1e-4;

fn wedge(a: Vec2, b: Vec2) -> f32 {
    a.x * b.y - a.y * b.x
}

/// Positive if they go round anticlockwise.
fn area(corners: &[Vec2]) -> f32 {
    (0..corners.len()).map(|index| wedge(corners[index], corners[(index + 1) % corners.len()])).sum::<f32>() / 2.0
}

/// The corners between `lines`, if each is inside all of those and of `limits`. Line `n` runs from corner `n`.
fn corners_between(lines: &[Line], limits: &[Line], winding: f32) -> Option<Vec<Vec2>> {
    let corner = |index: usize| {
        let (a, b) = (lines[(index + lines.len() - 1) % lines.len()], lines[index]);
        let turn = wedge(a.outward, b.outward);
        let across = |line: Line| Vec2::new(line.outward.y, -line.outward.x);
        let point = (across(b) * a.reach - across(a) * b.reach) / turn;
        let is_inside = |line: &Line| line.outward.dot(point) <= line.reach + TOLERANCE;
        (turn * winding > 0.01 && lines.iter().chain(limits).all(is_inside)).then_some(point)
    };
    (0..lines.len()).map(corner).collect()
}

/// A smaller polygon inside the convex `whole` that holds all of it that is inside `outline`.
fn smaller(whole: &[Vec2], outline: &Outline) -> Option<Vec<Vec2>> {
    let winding = area(whole).signum();
    let edge = |index: usize| {
        let along = (whole[(index + 1) % whole.len()] - whole[index]).normalized();
        let outward = Vec2::new(along.y, -along.x) * winding;
        Line { outward, reach: outward.dot(whole[index]) }
    };
    let limits: Vec<Line> = (0..whole.len()).map(edge).collect();
    let (mut lines, mut best) = (limits.clone(), corners_between(&limits, &limits, winding)?);
    // Each edge in turn takes the line that leaves least, and again once its neighbours have moved.
    for index in (0..whole.len()).cycle().take(3 * whole.len()) {
        for line in outline.0 {
            let before = std::mem::replace(&mut lines[index], line);
            match corners_between(&lines, &limits, winding) {
                Some(corners) if (TOLERANCE..area(&best).abs() - TOLERANCE).contains(&area(&corners).abs()) => {
                    best = corners
                }
                _ => lines[index] = before,
            }
        }
    }
    (area(&best) / area(whole) < LARGEST_SHARE).then_some(best)
}

/// `None` unless it gains, and the image lies flat and once on the polygon.
pub(super) fn trimmed(corners: &[Vertex], outline: &Outline) -> Option<Vec<Vertex>> {
    let uvs: Vec<Vec2> = corners.iter().map(|corner| corner.uv.into()).collect();
    let is_within_image = uvs.iter().all(|uv| uv.component_min() >= 0.0 && uv.component_max() <= 1.0);
    ((3..=MOST_CORNERS).contains(&corners.len()) && is_within_image).then_some(())?;
    let weights = |point: Vec2, fan: usize| {
        let (second, third, point) = (uvs[fan] - uvs[0], uvs[fan + 1] - uvs[0], point - uvs[0]);
        let (b, c) = (wedge(point, third) / wedge(second, third), wedge(second, point) / wedge(second, third));
        Vec3::new(1.0 - b - c, b, c)
    };
    let mix = |point: Vec2, fan: usize, value: fn(&Vertex) -> Vec3| {
        let weights = weights(point, fan);
        value(&corners[0]) * weights.x + value(&corners[fan]) * weights.y + value(&corners[fan + 1]) * weights.z
    };
    let position = |point: Vec2| mix(point, 1, |corner| corner.position);
    corners.iter().all(|corner| (position(corner.uv.into()) - corner.position).mag() < 1e-4).then_some(())?;
    let moved = |(uv, corner): (Vec2, &Vertex)| {
        let fan = (1..corners.len() - 1).find(|&fan| weights(uv, fan).y >= 0.0).unwrap_or(corners.len() - 2);
        let mut normal = pack_normal(mix(uv, fan, |it| [0, 1, 2].map(|axis| f32::from(it.normal[axis])).into()));
        normal[3] = corner.normal[3];
        Vertex { position: position(uv), normal, uv: uv.into(), ..*corner }
    };
    Some(smaller(&uvs, outline)?.into_iter().zip(corners).map(moved).collect())
}

#[cfg(test)]
mod tests {
    use storm_dat::Pixels;

    use super::*;

    const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

    fn share_kept(is_solid: fn(f32, f32) -> bool, whole: &[[f32; 2]]) -> f32 {
        let centres =
            (0..128 * 128).map(|index| Vec2::new((index % 128) as f32 + 0.5, (index / 128) as f32 + 0.5) / 128.0);
        let rgba = centres.clone().flat_map(|uv| [255 * u8::from(is_solid(uv.x, uv.y)); 4]).collect();
        let outline = Outline::of(Pixels { width: 128, height: 128, rgba }, 200).unwrap();
        let whole = Vec::from_iter(whole.iter().map(|&corner| Vec2::from(corner)));
        let Some(kept) = smaller(&whole, &outline) else { return 1.0 };
        for centre in centres.filter(|uv| is_solid(uv.x, uv.y)) {
            let inside = |at: usize| wedge(kept[(at + 1) % 4] - kept[at], centre - kept[at]) * area(&kept) > 0.0;
            assert!((0..4).all(inside), "{centre:?} is outside {kept:?}");
        }
        area(&kept) / area(&whole)
    }

    #[test]
    fn it_keeps_every_solid_texel_and_little_else() {
        let mut backwards = SQUARE;
        backwards.reverse();
        for whole in [SQUARE, backwards] {
            assert!(share_kept(|u, v| (u - 0.5).hypot(v - 0.5) < 0.3, &whole) < 0.42);
            assert!(share_kept(|u, v| (u - 0.5).abs() < 0.41 * v, &whole) < 0.56);
            assert_eq!(share_kept(|_, _| true, &whole), 1.0);
        }
    }
}
