//! Judges shadows, by a ray from the sun to the point that each pixel shows.

use std::ops::Range;

use storm_jobs::Pool;
use ultraviolet::{DVec3, Vec3};

use crate::cutout::Cover;
use crate::judge::by_rows;
use crate::mesh::{ScreenPlane, widen};
use crate::stage::{Kind, Stage};
use crate::tree::Ray;
use crate::walk::{Outcome, Sight};
use crate::{Details, Judgement, Scene, Shown, Verdict, View};

/// Rays start this far away, where the sun's are as good as parallel.
const SUN_METRES: f64 = 20_000.0;
/// A shadow's edge is this many texels wide on either side: a point is lifted off its surface, filtered and rounded.
const EDGE_TEXELS: f64 = 3.5;
/// A polygon that passes near the point is found by where its plane is met, which may be this much farther on.
const OVERSHOOT_METRES: f64 = 100.0;
/// A surface this little above the point's own lies in it.
const COPLANAR_METRES: f64 = 0.002;
/// The sine of the lowest sun that is judged to light a surface. Lower, its edge is the whole surface.
const GRAZING: f64 = 0.1;

/// The sun, for the points at some distances from the eye.
pub struct Sunlight<'a> {
    /// Those distances.
    pub metres: Range<f32>,
    /// Of unit length.
    pub towards_sun: Vec3,
    /// The side of a shadow map's texel there.
    pub texel: f32,
    /// What casts the shadows.
    pub casters: &'a dyn Details,
}

/// A plane's depth at a ray's middle, and what a step across and one down add to it.
fn depths(plane: ScreenPlane) -> (f64, [f64; 2]) {
    (plane.inverse.recip(), plane.slope.map(|slope| -slope / (plane.inverse * plane.inverse)))
}

/// The unit normal, on the ray's side, of a plane that it meets.
fn normal_of(plane: ScreenPlane, Ray { direction, steps: [across, down], .. }: Ray) -> DVec3 {
    let duals = [across.cross(down), down.cross(direction), direction.cross(across)];
    let away = duals[0] * plane.inverse + duals[1] * plane.slope[0] + duals[2] * plane.slope[1];
    -(away / direction.dot(duals[0])).normalized()
}

impl Sunlight<'_> {
    /// Whether `point` is in shadow; `None` within the edge of one. Either side of a polygon casts a shadow.
    fn shades(&self, stage: &Stage, point: DVec3, normal: DVec3) -> Option<bool> {
        let (sun, edge) = (widen(self.towards_sun).normalized(), EDGE_TEXELS * f64::from(self.texel));
        let across = if sun.x.abs() < 0.9 { DVec3::unit_x() } else { DVec3::unit_y() }.cross(sun).normalized();
        // The ray's pixel is the edge's whole width, so that a cut-out is certain only where it is so all round.
        let sides = [across, sun.cross(across)].map(|axis| axis * 2.0 * edge);
        let ray = Ray {
            origin: point + sun * SUN_METRES,
            direction: -sun,
            steps: sides.map(|it| it / SUN_METRES),
            blur: 0.5,
        };
        let facing = normal.dot(sun);
        let own_slope = sides.map(|side| normal.dot(side) / facing.max(GRAZING));
        let (mut is_shaded, mut is_clear) = (false, facing > GRAZING);
        stage.meet(None, &ray, 0.0, SUN_METRES + OVERSHOOT_METRES, |hit, _| {
            if hit.kind != Kind::Opaque {
                return;
            }
            let (depth, slope) = depths(hit.plane);
            let rise = SUN_METRES - depth + ray.blur * (slope[0] - own_slope[0]).hypot(slope[1] - own_slope[1]);
            let own_farthest = SUN_METRES + ray.blur * own_slope[0].hypot(own_slope[1]);
            is_clear &= rise <= COPLANAR_METRES || hit.plane.sliver.is_some_and(|[nearest, _]| nearest > own_farthest);
            is_shaded |= hit.cover == Cover::Certain
                && !hit.skirts
                && depth + ray.blur * slope[0].hypot(slope[1]) < SUN_METRES - edge;
        });
        (is_shaded || is_clear).then_some(is_shaded)
    }
}

impl Scene<'_> {
    /// Judges how much of the sun each pixel is said to lose, from 0 to 255, beside what it is said to show. A room must
    /// lose none. Pixels that show anything but the reference's own surface, or a card, are not judged.
    pub fn judge_shadows(
        &self,
        view: &View,
        details: &dyn Details,
        suns: &[Sunlight<'_>],
        drawn: &[(Shown, u8)],
        pool: &Pool,
    ) -> Judgement {
        let stage = Stage::new(self, view, details);
        let sunny = Vec::from_iter(suns.iter().map(|sun| Stage::new(self, view, sun.casters).two_sided()));
        let is_in_shadow = |sight: &mut Sight, ray: Ray, shown: Shown| {
            sight.look(&stage, &ray, f64::INFINITY);
            let is_drawn = |it: &&Outcome| it.shown == shown && matches!(shown, Shown::Surface { .. });
            let met = sight.outcomes.iter().find(is_drawn).filter(|_| !sight.is_unsettled)?;
            if !met.is_outdoors {
                return Some(false);
            }
            let (along, normal) = (ray.direction * met.depth, normal_of(met.plane, ray));
            let which =
                suns.iter().position(|sun| sun.metres.contains(&(along.mag() as f32))).filter(|_| !met.turns)?;
            // Seen edge-on, the rounding of its corners can put a pixel anywhere on a surface.
            (normal.dot(ray.direction.normalized()) < -0.01).then_some(())?;
            suns[which].shades(&sunny[which], ray.origin + along, normal)
        };
        let rows = by_rows(view, pool, |sight, row: &mut Vec<Verdict>, [x, y]| {
            let (shown, darkness) = drawn[(y * view.size[0] + x) as usize];
            row.push(match is_in_shadow(sight, stage.ray([x.into(), y.into()]), shown) {
                Some(is_dark) if darkness == if is_dark { u8::MAX } else { 0 } => Verdict::Right,
                Some(_) => Verdict::Wrong,
                None => Verdict::Unjudged,
            });
        });
        Judgement { verdicts: rows.concat() }
    }
}
