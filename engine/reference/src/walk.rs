//! Follows one ray from space to space. All distances here are depths along the view axis, unless they say otherwise.

use storm_geometry::CellId;

use crate::Shown;
use crate::cutout::Cover;
use crate::mesh::ScreenPlane;
use crate::part::Space;
use crate::stage::{Hit, Kind, Stage};
use crate::tree::Ray;

const NEAR_PLANE: f64 = 0.0001;
/// A portal wins over a surface this much nearer, and the space behind it begins this much before it.
pub(crate) const PORTAL_BIAS: f64 = 0.002;
/// Exits with planes up to this far apart, but more than the bias in depth, nearly coincide.
const NEARLY_COINCIDING: f64 = 0.01;
/// Surfaces with planes this near each other tie.
const COPLANAR: f64 = 0.001;
/// The relative error of a coordinate after the few `f32` steps that bring it to the screen.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// This crossing between outdoors and indoors shows fog.
const LAST_CROSSING: u8 = 16;

/// One thing that a pixel may rightly show.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub(crate) shown: Shown,
    pub(crate) depth: f64,
    pub(crate) cover: Cover,
    pub(crate) plane: ScreenPlane,
    pub(crate) is_coarse_ground: bool,
    pub(crate) turns: bool,
    pub(crate) is_outdoors: bool,
}

impl Outcome {
    fn backdrop(shown: Shown, depth: f64, cover: Cover) -> Self {
        Self {
            shown,
            depth,
            cover,
            plane: ScreenPlane::default(),
            is_coarse_ground: false,
            turns: false,
            is_outdoors: false,
        }
    }

    fn of(&Hit { shown, depth, cover, plane, is_coarse_ground, turns, .. }: &Hit, leg: &Leg) -> Self {
        Self { shown, depth, cover, plane, is_coarse_ground, turns, is_outdoors: leg.space.is_none() }
    }
}

/// How a ray left a room through no polygon or portal, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leak {
    #[default]
    None,
    /// With an edge within its blur.
    Pinhole,
    Open,
}

/// The stretch of a ray that lies in one space.
#[derive(Clone, Copy)]
struct Leg {
    space: Space,
    /// The depth of the portal that led here.
    entered: f64,
    /// How many metres the ray closes on that portal's plane for each metre of depth.
    closing: f64,
    /// The depth of the last crossing between outdoors and indoors.
    changed: f64,
    /// How many of those there were.
    crossings: u8,
    /// Those, and the portals into and out of overlapping rooms.
    layers: u8,
}

/// What a ray found. It is reused from ray to ray.
#[derive(Default)]
pub(crate) struct Sight {
    /// Near to far, if the ray has no blur.
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) blended: Vec<Outcome>,
    /// The rooms entered, with the crossings so far.
    pub(crate) rooms: Vec<(CellId, u8)>,
    pub(crate) leak: Leak,
    /// Set where the rules give no answer: portals nearly coincide, or form a loop of no length.
    pub(crate) is_unsettled: bool,
    hits: Vec<Hit>,
    /// A blurred ray forks at the edge of a portal.
    legs: Vec<Leg>,
    crossed: Vec<Shown>,
}

impl Sight {
    /// What the pixel shows if no texture is filtered.
    pub(crate) fn likeliest(&self) -> (Shown, f32) {
        let first = self.outcomes.iter().find(|outcome| outcome.cover >= Cover::Likely);
        first.map_or((Shown::Nothing, f32::INFINITY), |outcome| (outcome.shown, outcome.depth as f32))
    }

    /// Follows `ray` as far as the depth `far`. It ends on any graph, since it crosses no portal twice.
    pub(crate) fn look(&mut self, stage: &Stage, ray: &Ray, far: f64) {
        self.outcomes.clear();
        self.blended.clear();
        self.rooms.clear();
        self.crossed.clear();
        (self.leak, self.is_unsettled) = (Leak::None, !stage.scene.has(stage.home));
        if !self.is_unsettled {
            let never = f64::NEG_INFINITY;
            self.legs.push(Leg {
                space: stage.home,
                entered: never,
                closing: 1.0,
                changed: never,
                crossings: 0,
                layers: 0,
            });
        }
        let mut hits = std::mem::take(&mut self.hits);
        while let Some(leg) = self.legs.pop() {
            self.rooms.extend(leg.space.map(|cell| (cell, leg.crossings)));
            self.gather(stage, ray, &leg, far, &mut hits);
            self.settle(stage, ray, &leg, &hits);
        }
        self.hits = hits;
    }

    /// Lists what counts in this leg, near to far, up to a little beyond the first thing that certainly ends it.
    fn gather(&mut self, stage: &Stage, ray: &Ray, leg: &Leg, far: f64, hits: &mut Vec<Hit>) {
        hits.clear();
        let start = (leg.entered - PORTAL_BIAS).max(NEAR_PLANE);
        let is_outdoors = leg.space.is_none();
        // Just outside an exit, a way in that lies a little before it matters too.
        let doubt = if is_outdoors { NEARLY_COINCIDING / leg.closing } else { 0.0 };
        stage.meet(leg.space, ray, (leg.entered - doubt).max(NEAR_PLANE).min(start), far, |hit, far| {
            let is_portal = matches!(hit.kind, Kind::Portal(_));
            if is_portal && is_outdoors && hit.depth < start {
                self.is_unsettled |= nearly_coincide(leg.entered - hit.depth, leg.closing.max(hit.closing));
            }
            if hit.depth < start || (is_portal && !is_outdoors && hit.depth <= leg.changed + PORTAL_BIAS) {
                return;
            }
            if hit.cover == Cover::Certain && hit.kind != Kind::Blended {
                let gap = if is_portal { NEARLY_COINCIDING } else { 0.0 }.max(tie_distance(ray, hit.depth));
                // A blurred ray looks well beyond, for a plane that cuts through this one.
                let gap = gap / hit.closing + if ray.blur > 0.0 { hit.depth } else { 0.0 };
                *far = far.min(hit.depth + PORTAL_BIAS + gap);
            }
            hits.push(hit);
        });
        hits.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    }

    /// Decides what ends this leg.
    fn settle(&mut self, stage: &Stage, ray: &Ray, leg: &Leg, hits: &[Hit]) {
        let is_solid = |hit: &&Hit| hit.kind == Kind::Opaque && hit.cover == Cover::Certain;
        let solid = hits.iter().find(is_solid);
        let in_time = hits.iter().take_while(|hit| solid.is_none_or(|solid| hit.depth <= solid.depth + PORTAL_BIAS));
        let is_open = |portal: &&Hit| !hits.iter().filter(is_solid).any(|own| own.shown == portal.shown);
        let portals = in_time.filter(|hit| matches!(hit.kind, Kind::Portal(_))).filter(is_open);
        let door = portals.clone().find(|portal| portal.cover == Cover::Certain);
        let counts = |hit: &&Hit| match (door, solid) {
            (Some(door), _) => hit.depth < door.depth - PORTAL_BIAS || hit.shown == door.shown,
            (None, Some(solid)) => hit.depth <= solid.depth || tie(ray, solid, hit),
            (None, None) => true,
        };
        let cuts_end = |hit: &&Hit| door.or(solid).is_some_and(|end| cut_within_blur(ray, end, hit));
        for hit in hits.iter().filter(|hit| counts(hit) || cuts_end(hit)) {
            match hit.kind {
                Kind::Opaque => self.outcomes.push(Outcome::of(hit, leg)),
                Kind::Blended => self.blended.push(Outcome::of(hit, leg)),
                Kind::Portal(_) => {}
            }
        }
        if ray.blur > 0.0 {
            let forks = portals.filter(|portal| portal.grazes).chain(hits.iter().filter(cuts_end).filter(is_open));
            forks.for_each(|portal| self.cross(stage, leg, portal));
        }
        match (door, solid, leg.space) {
            (Some(door), ..) => {
                self.is_unsettled |= hits.iter().any(|other| are_rivals(ray, leg, door, other));
                self.is_unsettled |= self.crossed.contains(&door.shown) && ray.blur == 0.0;
                self.cross(stage, leg, door);
            }
            (None, Some(_), _) => {}
            (None, None, None) => self.outcomes.push(Outcome::backdrop(Shown::Nothing, f64::INFINITY, Cover::Certain)),
            (None, None, Some(_)) => {
                self.leak = self.leak.max(if hits.iter().any(|hit| hit.grazes) { Leak::Pinhole } else { Leak::Open });
            }
        }
    }

    fn cross(&mut self, stage: &Stage, leg: &Leg, portal: &Hit) {
        let Kind::Portal(space) = portal.kind else { return };
        if self.crossed.contains(&portal.shown) {
            return;
        }
        self.crossed.push(portal.shown);
        if leg.space.is_none() {
            self.is_unsettled |= nearly_coincide(portal.depth - leg.entered, leg.closing.max(portal.closing));
        }
        let changes = leg.space.is_none() || space.is_none();
        let overlaps = [leg.space, space].iter().flatten().any(|cell| stage.scene.overlapping.contains(cell));
        let next = Leg {
            space,
            entered: portal.depth,
            closing: portal.closing,
            changed: if changes { portal.depth } else { leg.changed },
            crossings: leg.crossings + u8::from(changes),
            layers: leg.layers.saturating_add(u8::from(changes || overlaps)),
        };
        if next.crossings == LAST_CROSSING || !stage.scene.has(space) {
            self.outcomes.push(Outcome::backdrop(Shown::Fog, portal.depth, Cover::Certain));
        } else {
            if next.layers == LAST_CROSSING {
                self.outcomes.push(Outcome::backdrop(Shown::Fog, portal.depth, Cover::Unlikely));
            }
            self.legs.push(next);
        }
    }
}

fn nearly_coincide(depth_apart: f64, closing: f64) -> bool {
    depth_apart > PORTAL_BIAS && depth_apart * closing <= NEARLY_COINCIDING
}

/// Whether the rules cannot say that a ray takes `door` rather than `other`.
fn are_rivals(ray: &Ray, leg: &Leg, door: &Hit, other: &Hit) -> bool {
    let (Kind::Portal(to), Kind::Portal(other_to)) = (door.kind, other.kind) else { return false };
    let are_exits = leg.space.is_none() || (to.is_none() && other_to.is_none());
    let are_near = nearly_coincide(other.depth - door.depth, door.closing.max(other.closing));
    !other.grazes && ((are_exits && are_near) || (to != other_to && tie(ray, door, other)))
}

/// How far apart, square to them, two planes can be at this depth and still tie.
fn tie_distance(ray: &Ray, depth: f64) -> f64 {
    COPLANAR + ROUNDING * depth * ray.direction.abs().component_max()
}

fn tie(ray: &Ray, one: &Hit, other: &Hit) -> bool {
    (other.depth - one.depth).abs() * one.closing.max(other.closing) <= tie_distance(ray, one.depth)
}

/// Whether the line where two planes cut each other passes within the ray's blur. On the screen it is an edge too.
fn cut_within_blur(ray: &Ray, one: &Hit, other: &Hit) -> bool {
    let [across, down] = [0, 1].map(|axis| one.plane.slope[axis] - other.plane.slope[axis]);
    ray.blur > 0.0 && (one.plane.inverse - other.plane.inverse).abs() < ray.blur * across.hypot(down)
}
