//! People who walk their rounds, and open the doors ahead of them.

use storm_demo::Stop;
use storm_geometry::{Place, Pose, Position, heading_of};

use crate::messages::{moves, teleport, walk_to, wave};
use crate::{FIRST_PERSON, Host, between};

/// Seconds that a door stays open after one of them has passed.
const OPEN_BEHIND: f32 = 2.0;
/// A walker this near a stop has reached it.
const ARRIVED: f32 = 0.25;
/// A walker who takes this many seconds longer than one a metre is put at its stop.
const PATIENCE: f32 = 10.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Walker {
    /// The last that it reached.
    pub(crate) stop: usize,
    pub(crate) is_walking: bool,
    /// Seconds until it sets off, or is given up on.
    pub(crate) timer: f32,
    pub(crate) teleports: u16,
}

/// At one stop, facing the next.
pub(crate) fn standing(route: &[Stop], stop: usize) -> Place {
    let (here, next) = (route[stop].position, route[(stop + 1) % route.len()].position);
    Place { cell: here.cell, pose: Pose::from_heading(here.point, heading_of(between(here, next))), on_ground: false }
}

impl Host {
    pub(crate) fn walk(&mut self, index: usize, position: Position, dt: f32) {
        let (guid, route, mut walker) =
            (FIRST_PERSON + index as u32, &self.population.townsfolk[index].route, self.walkers[index]);
        walker.timer -= dt;
        let reached = (walker.stop + 1) % route.len();
        let has_arrived = between(position, route[reached].position).xy().mag() < ARRIVED;
        if walker.is_walking && (has_arrived || walker.timer < 0.0) {
            walker = Walker { stop: reached, is_walking: false, timer: route[reached].pause, ..walker };
            self.messages
                .extend((!has_arrived).then(|| teleport(guid, standing(route, reached), &mut walker.teleports)));
            self.messages.extend(route[reached].waves.then(|| moves(guid, wave())));
        }
        let (door, next) = (route[walker.stop].door, route[(walker.stop + 1) % route.len()].position);
        let is_ready = walker.is_walking || walker.timer <= 0.0;
        door.filter(|_| is_ready).inspect(|&door| self.hold_open(door, OPEN_BEHIND));
        if is_ready && !walker.is_walking && door.is_none_or(|door| !self.doors[door].is_swinging()) {
            (walker.is_walking, walker.timer) = (true, between(position, next).mag() + PATIENCE);
            self.messages.push_back(moves(guid, walk_to(next)));
        }
        self.walkers[index] = walker;
    }
}
