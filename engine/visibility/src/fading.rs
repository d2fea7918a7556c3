//! Detail levels that do not pop. Near the distance at which a part's level changes, the level on the other side is
//! blended over it, the more the nearer. So both sides of the change look alike, and no frame depends on the last.

use storm_assets::{Cover, Instance, Look, Mesh, Shape, to_byte};

use crate::{FIRST_LIVE_INSTANCE, View};

/// On each side of a change. A runner crosses both in about a second.
pub(crate) const FADE_METRES: f32 = 4.0;
/// Any more change at once.
pub(crate) const MOST_FADING: usize = 2048;

/// The mesh across the change that is nearest to `range`, and its opacity, if that shows.
pub(crate) fn other_level(shape: &Shape, range: f32, inverse_scale: f32) -> Option<(&Mesh, u8)> {
    let changes = shape.levels.iter().map(|level| level.until).filter(|&until| until > 0.0);
    let change = changes.min_by(|a, b| (a - range).abs().total_cmp(&(b - range).abs()))?;
    let opacity = to_byte(1.0 - (change - range).abs() / inverse_scale / FADE_METRES);
    let other = shape.level_at(if range < change { change } else { change.next_down() });
    let mesh = shape.levels[other].mesh.as_deref().filter(|_| opacity > 0 && other != shape.level_at(range))?;
    Some((mesh, opacity))
}

/// Adds `mesh` to the view's fades, placed as `instance` is.
pub(crate) fn add_fade((mesh, opacity): (&Mesh, u8), instance: Instance, live: &mut Vec<Instance>, view: &mut View) {
    let number = FIRST_LIVE_INSTANCE + live.len() as u32;
    live.push(Instance { look: Look { opacity, ..instance.look }, ..instance });
    for run in mesh.runs().filter(|run| run.cover() != Cover::Blended) {
        view.fading.add(&run.without_depth(), number..number + 1, false);
    }
}
