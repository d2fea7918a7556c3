//! Detail levels that do not pop. Near the distance at which a part's level changes, the level on the other side is
//! blended over it, the more the nearer. So both sides of the change look alike, and no frame depends on the last.

use storm_assets::{Cover, Instance, Level, Look, Mesh, Shape, to_byte};

use crate::{FIRST_LIVE_INSTANCE, View};

/// On each side of a change, at most. A runner crosses both in about a second.
pub(crate) const FADE_METRES: f32 = 4.0;
/// In one frame. The parts past these change their level with no fade.
pub(crate) const MOST_FADING: usize = 2048;

/// The level for `range`, and the ranges between which it is shown.
#[inline]
pub(crate) fn level_round(levels: &[Level], range: f32) -> (usize, f32, f32) {
    let mut from = f32::NEG_INFINITY;
    for (index, level) in levels.iter().enumerate() {
        if range < level.until {
            return (index, from, level.until);
        }
        from = if level.until > from { level.until } else { from };
    }
    (levels.len() - 1, range, range)
}

/// A range just across the change that is nearest to `range`, and the opacity of the level there.
fn across_nearest_change(levels: &[Level], range: f32, inverse_scale: f32) -> (f32, u8) {
    let (_, from, until) = level_round(levels, range);
    // A level that ends at 0 is never shown.
    let from = if from > 0.0 { from } else { f32::NEG_INFINITY };
    // Between two changes that lie close together, one fade must have ended where the next begins.
    let width = (FADE_METRES * inverse_scale).min((until - from) / 2.0);
    let (gap, across) =
        if range - from < until - range { (range - from, from.next_down()) } else { (until - range, until) };
    (across, to_byte(1.0 - gap / width))
}

/// The mesh across the change that is nearest to `range`, and its opacity, if that shows.
pub(crate) fn other_level(shape: &Shape, range: f32, inverse_scale: f32) -> Option<(&Mesh, u8)> {
    let (across, opacity) = across_nearest_change(&shape.levels, range, inverse_scale);
    Some((shape.mesh_at(across).filter(|_| opacity > 0)?, opacity))
}

/// Adds `mesh` to the view's fades, placed as `instance` is.
pub(crate) fn add_fade((mesh, opacity): (&Mesh, u8), instance: Instance, live: &mut Vec<Instance>, view: &mut View) {
    let number = FIRST_LIVE_INSTANCE + live.len() as u32;
    live.push(Instance { look: Look { opacity, ..instance.look }, ..instance });
    for run in mesh.runs().filter(|run| run.cover() != Cover::Blended) {
        view.fading.add(&run.without_depth(), number..number + 1, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_levels_share_of_the_picture_jumps_however_close_the_changes_lie() {
        let levels = [0.0, 53.0, 55.0, 56.5, 70.0, f32::MAX, f32::INFINITY].map(|until| Level { until, mesh: None });
        // The level that is drawn counts whole.
        let shares = |centimetres: u16| {
            let (range, mut shares) = (f32::from(centimetres) / 100.0, [0; 7]);
            let (across, opacity) = across_nearest_change(&levels, range, 1.0);
            shares[level_round(&levels, across).0] = opacity;
            shares[level_round(&levels, range).0] = u8::MAX;
            shares
        };
        for at in 0..10_000 {
            assert!(shares(at).into_iter().zip(shares(at + 1)).all(|(a, b)| a.abs_diff(b) <= 4), "{at} cm");
        }
        assert_eq!([100, 5100].map(shares), [[0, 255, 0, 0, 0, 0, 0], [0, 255, 128, 0, 0, 0, 0]]);
    }
}
