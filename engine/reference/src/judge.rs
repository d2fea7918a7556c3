//! Whole pictures: casting them, and judging those of the renderer.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use storm_geometry::{CellId, ObjectId};
use storm_jobs::Pool;

use crate::cutout::Cover;
use crate::stage::Stage;
use crate::tree::Ray;
use crate::walk::{Leak, Outcome, PORTAL_BIAS, Sight};
use crate::{Details, Scene, Shown, View};

/// A drawn depth may be out by this many metres,
const DEPTH_ERROR: f64 = 0.005;
/// and this share of itself,
const RELATIVE_DEPTH_ERROR: f64 = 0.002;
/// and what the surface's slope gives over this many pixels.
const SLOPE_PIXELS: f64 = 1.0 / 16.0;
/// An edge this many pixels from a pixel's centre can explain what it shows.
const CRACK_PIXELS: f64 = 1.0 / 64.0;
const NEIGHBOURS: [[f64; 2]; 8] =
    [[1., 0.], [-1., 0.], [0., 1.], [0., -1.], [1., 1.], [-1., 1.], [1., -1.], [-1., -1.]];

/// What the reference makes of one drawn pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The reference shows that surface there or at one of the eight neighbours, and the depth is that of its plane.
    Right,
    /// Not right, but a sliver or pinhole at an edge within 1/64 pixel of the centre explains it.
    Crack,
    /// The ray leaves a room through no polygon or portal, or meets portals that nearly coincide.
    Unjudged,
    /// None of these.
    Wrong,
}

/// What the reference makes of a drawn picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// One for each pixel.
    pub verdicts: Vec<Verdict>,
}

impl Judgement {
    /// How many pixels have this verdict.
    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.iter().filter(|&&it| it == verdict).count()
    }
}

impl Scene<'_> {
    /// Judges what the renderer says that each pixel shows, and at what depth. The depth of sky and fog is ignored.
    ///
    /// # Panics
    /// If `drawn` does not have the view's size.
    pub fn judge(&self, view: &View, details: &dyn Details, drawn: &[(Shown, f32)], pool: &Pool) -> Judgement {
        let [width, height] = view.size.map(|side| side as usize);
        assert_eq!(drawn.len(), width * height, "the drawn picture must have the view's size");
        let stage = Stage::new(self, view, details);
        let rows = by_rows(view, pool, |sight, row: &mut Vec<Verdict>, [x, y]| {
            let (shown, depth) = drawn[y as usize * width + x as usize];
            let pixel = Pixel { stage: &stage, at: [x.into(), y.into()], shown, depth: depth.into() };
            row.push(if pixel.is_plainly_right(sight) { Verdict::Right } else { pixel.examine(sight) });
        });
        Judgement { verdicts: rows.concat() }
    }

    /// What each pixel shows and at what depth, with clip maps unfiltered. The sky's depth is infinite, and fog has
    /// that of its portal. A ray that leaves a room through no polygon or portal shows the sky.
    pub fn cast(&self, view: &View, details: &dyn Details, pool: &Pool) -> Vec<(Shown, f32)> {
        let stage = Stage::new(self, view, details);
        let rows = by_rows(view, pool, |sight, row: &mut Vec<_>, at| {
            sight.look(&stage, &stage.ray(at.map(f64::from)), f64::INFINITY);
            row.push(sight.likeliest());
        });
        rows.concat()
    }

    /// Every room that some pixel's ray is in, with how often that ray has crossed between outdoors and indoors by
    /// then. Sorted, with no pair twice.
    pub fn cells_reached(&self, view: &View, details: &dyn Details, pool: &Pool) -> Vec<(CellId, u8)> {
        let stage = Stage::new(self, view, details);
        let rows = by_rows(view, pool, |sight, row: &mut FxHashSet<(CellId, u8)>, at| {
            sight.look(&stage, &stage.ray(at.map(f64::from)), f64::INFINITY);
            row.extend(&sight.rooms);
        });
        Vec::from_iter(rows.into_iter().flatten().collect::<BTreeSet<_>>())
    }

    /// The blended surfaces before what [`cast`](Self::cast) shows at one pixel: near to far, each once.
    pub fn blended_along(&self, view: &View, details: &dyn Details, x: u32, y: u32) -> Vec<(Shown, f32)> {
        let (stage, mut sight) = (Stage::new(self, view, details), Sight::default());
        sight.look(&stage, &stage.ray([x.into(), y.into()]), f64::INFINITY);
        let (end, mut seen) = (sight.likeliest().1, FxHashSet::default());
        sight.blended.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        sight.blended.retain(|it| it.cover >= Cover::Likely && it.depth as f32 <= end && seen.insert(it.shown));
        sight.blended.iter().map(|it| (it.shown, it.depth as f32)).collect()
    }
}

/// Gathers a result for each row, rows in parallel and pixels from left to right.
pub(crate) fn by_rows<R: Default + Send>(
    view: &View,
    pool: &Pool,
    pixel: impl Fn(&mut Sight, &mut R, [u32; 2]) + Sync,
) -> Vec<R> {
    pool.map("cast rays", &Vec::from_iter(0..view.size[1]), |&y| {
        let (mut sight, mut row) = (Sight::default(), R::default());
        (0..view.size[0]).for_each(|x| pixel(&mut sight, &mut row, [x, y]));
        row
    })
}

/// A pixel as the renderer drew it.
struct Pixel<'a> {
    stage: &'a Stage<'a>,
    at: [f64; 2],
    shown: Shown,
    depth: f64,
}

impl Pixel<'_> {
    /// Settles most pixels with one ray, which need go no farther than the surface that was drawn.
    fn is_plainly_right(&self, sight: &mut Sight) -> bool {
        let is_surface = matches!(self.shown, Shown::Surface { .. }) && self.depth > 0.0;
        let end = if is_surface { self.depth * (1.0 + RELATIVE_DEPTH_ERROR) + DEPTH_ERROR } else { f64::INFINITY };
        sight.look(self.stage, &self.stage.ray(self.at), end + PORTAL_BIAS);
        !sight.is_unsettled && sight.outcomes.iter().any(|it| it.depth <= end && self.agrees(it, [0.0; 2]))
    }

    fn examine(&self, sight: &mut Sight) -> Verdict {
        let ray = self.stage.ray(self.at);
        let is_right_here = self.is_seen(sight, &ray, [0.0; 2]);
        let leaks = sight.leak != Leak::None;
        if sight.is_unsettled {
            return Verdict::Unjudged;
        } else if is_right_here {
            return Verdict::Right;
        }
        let is_at_edge = self.is_seen(sight, &Ray { blur: CRACK_PIXELS, ..ray }, [0.0; 2]);
        let is_at_edge = is_at_edge || sight.leak != Leak::None || sight.is_unsettled;
        if leaks && sight.leak == Leak::Open {
            return Verdict::Unjudged;
        }
        let [x, y] = self.at;
        if NEIGHBOURS.iter().any(|&step| self.is_seen(sight, &self.stage.ray([x + step[0], y + step[1]]), step)) {
            Verdict::Right
        } else if is_at_edge {
            Verdict::Crack
        } else {
            Verdict::Wrong
        }
    }

    /// Whether a ray `step` pixels from this one may show what was drawn.
    fn is_seen(&self, sight: &mut Sight, ray: &Ray, step: [f64; 2]) -> bool {
        sight.look(self.stage, ray, f64::INFINITY);
        sight.outcomes.iter().any(|outcome| self.agrees(outcome, step))
    }

    fn agrees(&self, outcome: &Outcome, step: [f64; 2]) -> bool {
        let ground = |shown: Shown| match shown {
            Shown::Surface { object: ObjectId::Ground(cell), .. } => Some(cell.landblock()),
            _ => None,
        };
        // A coarse triangle spans several land cells.
        let is_same =
            outcome.shown == self.shown || (outcome.is_coarse_ground && ground(outcome.shown) == ground(self.shown));
        if !is_same || matches!(self.shown, Shown::Nothing | Shown::Fog) {
            return is_same;
        }
        let [across, down] = outcome.plane.slope;
        let inverse = outcome.plane.inverse - across * step[0] - down * step[1];
        let play = SLOPE_PIXELS * across.hypot(down);
        let nearest = (1.0 - RELATIVE_DEPTH_ERROR) / (inverse + play).max(0.0) - DEPTH_ERROR;
        let farthest = (1.0 + RELATIVE_DEPTH_ERROR) / (inverse - play).max(0.0) + DEPTH_ERROR;
        let is_on_sliver = outcome.plane.sliver.is_some_and(|[near, far]| (near..=far).contains(&self.depth));
        self.depth.is_finite() && ((nearest..=farthest).contains(&self.depth) || is_on_sliver)
    }
}
