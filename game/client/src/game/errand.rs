//! Walking and turning that a server orders for the player, as when it uses something from afar.

use storm_geometry::heading_of;
use storm_life::{Journey, Life};
use storm_sim::{Intent, Player};

/// Stands in for the two bodies' radii, between whose edges a journey to an object is measured.
const BODIES_METRES: f32 = 0.9;
/// More than a running tick is short of its goal, so that the player does not turn back and forth there.
const NEAR_ENOUGH: f32 = 0.2;

#[derive(Clone, Copy)]
pub(crate) enum Errand {
    GoTo(Journey),
    Face { object: Option<u32>, heading: f32 },
}

impl Errand {
    /// Turns the player, and gives what it is to do in this frame; `None` once the errand is done.
    pub(super) fn steer(self, player: &mut Player, life: &Life) -> Option<Intent> {
        let here = player.place()?.position();
        let towards =
            |object: Option<u32>| Some(life.label(object?)?.position.seen_from(here.cell.landblock()) - here.point);
        match self {
            Self::Face { object, heading } => player.set_heading(towards(object).map_or(heading, heading_of)),
            Self::GoTo(journey) => {
                let way =
                    towards(journey.object).unwrap_or(journey.point.seen_from(here.cell.landblock()) - here.point);
                let left = way.xy().mag()
                    - journey.stop_within.max(NEAR_ENOUGH)
                    - journey.object.map_or(0.0, |_| BODIES_METRES);
                player.set_heading(journey.heading.filter(|_| left <= 0.0).unwrap_or(heading_of(way)));
                if left > 0.0 {
                    return Some(Intent { forward: 1.0, walk: left < journey.run_beyond, ..Default::default() });
                }
            }
        }
        None
    }
}
