//! Directions round the eye, as places on a square. Unlike angles they take one division, and a straight line stays
//! straight along each side.

use ultraviolet::Vec2;

/// Along one side of the square.
pub(super) const SIDE: f32 = 192.0;
const ROUND: f32 = 4.0 * SIDE;

/// The half side of the square through `point`.
#[inline(always)]
pub(super) fn distance(point: Vec2) -> f32 {
    if point.x.abs() > point.y.abs() { point.x.abs() } else { point.y.abs() }
}

/// The least and greatest [`distance`] of a box.
#[inline(always)]
pub(super) fn distances(centre: Vec2, half_size: Vec2) -> [f32; 2] {
    let (near, far) = (centre.abs() - half_size, centre.abs() + half_size);
    [if near.x > near.y { near.x } else { near.y }, distance(far)]
}

/// In columns, anticlockwise from the east.
#[inline(always)]
pub(super) fn bearing(point: Vec2) -> f32 {
    let (along, across, side) =
        if point.x.abs() > point.y.abs() { (point.x, point.y, 0.0) } else { (point.y, -point.x, 1.0) };
    (side + if along < 0.0 { 2.0 } else { 0.0 }) * SIDE + across / along * (SIDE / 2.0)
}

/// A difference of two bearings, the shorter way round.
#[inline(always)]
pub(super) fn turn(difference: f32) -> f32 {
    difference + if difference < -ROUND / 2.0 { ROUND } else { 0.0 }
        - if difference > ROUND / 2.0 { ROUND } else { 0.0 }
}

/// The two corners between which a box is seen, the clockwise one first. The eye must be outside it.
#[inline(always)]
pub(super) fn outermost(centre: Vec2, half: Vec2) -> [Vec2; 2] {
    // For each axis: 1 or -1 if the box lies wholly on that side.
    let side = |centre: f32, half: f32| if centre.abs() > half { centre.signum() } else { 0.0 };
    let (x, y) = (side(centre.x, half.x), side(centre.y, half.y));
    let or = |first: f32, second: f32| if first == 0.0 { second } else { first };
    [centre + half * Vec2::new(or(y, -x), or(-x, -y)), centre + half * Vec2::new(or(-y, -x), or(x, -y))]
}
