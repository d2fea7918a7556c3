//! Staying at a foe for the length of a swing.

use storm_geometry::{Position, heading_of};

/// Between the two bodies.
const GAP: f32 = 0.3;
const SECONDS: f32 = 1.0;
/// It slides at so many times its top speed.
const HASTE: f32 = 5.0;

pub(crate) struct Stick {
    pub(crate) object: u32,
    /// Where that is, and the two bodies' radii together.
    pub(crate) sighted: Option<(Position, f32)>,
    seconds_left: f32,
}

/// What sticking wants of one who is somewhere.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    pub(crate) heading: f32,
    /// Forwards. Two who stick to each other would swing to and fro if either backed off for less than touching.
    pub(crate) distance: f32,
}

impl Stick {
    pub(crate) fn to(object: u32) -> Self {
        Self { object, sighted: None, seconds_left: SECONDS }
    }

    /// Lets `dt` pass, and ends `stick` when its time is up.
    pub(crate) fn pull(stick: &mut Option<Self>, here: Position, dt: f32) -> Option<Pull> {
        stick.take_if(|it| it.seconds_left <= 0.0);
        let it = stick.as_mut()?;
        it.seconds_left -= dt;
        let (there, radii) = it.sighted?;
        let way = there.seen_from(here.cell.landblock()) - here.point;
        let gap = way.xy().mag() - radii;
        way.xy().mag().is_normal().then(|| Pull { heading: heading_of(way), distance: gap - gap.clamp(0.0, GAP) })
    }
}

impl Pull {
    /// Takes off, and gives, as much as one with this top speed slides in `dt`.
    pub(crate) fn slide(&mut self, top_speed: f32, dt: f32) -> f32 {
        let slid = self.distance.abs().min(HASTE * top_speed * dt).copysign(self.distance);
        self.distance -= slid;
        slid
    }
}
