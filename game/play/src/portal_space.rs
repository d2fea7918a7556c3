//! The way through portal space: it closes over the old place, stays until the new one is there, and opens again.

use storm_frame::Shot;

const CLOSING_SECONDS: f32 = 0.3;
const OPENING_SECONDS: f32 = 0.6;
/// From the teleport until it may open. A mere flash would be worse than a cut.
const LEAST_SECONDS: f32 = 0.9;

#[derive(Default)]
pub(crate) struct PortalSpace {
    /// From 0 to 1.
    closed: f32,
    /// Since the teleport, until it starts to open.
    seconds: Option<f32>,
    /// The last that was not hidden by it.
    before: Option<Shot>,
}

impl PortalSpace {
    pub(crate) fn enter(&mut self) {
        self.seconds = Some(0.0);
    }

    pub(crate) fn is_shown(&self) -> bool {
        self.closed > 0.0
    }

    /// What is seen after so many more `seconds`, where it would be `shot` without portal space.
    pub(crate) fn pass(&mut self, shot: Shot, has_arrived: bool, seconds: f32) -> Shot {
        self.seconds = self.seconds.map(|since| since + seconds).filter(|&since| since < LEAST_SECONDS || !has_arrived);
        self.closed = match self.seconds {
            Some(_) if self.before.is_none() => 1.0,
            Some(_) => (self.closed + seconds / CLOSING_SECONDS).min(1.0),
            None => (self.closed - seconds / OPENING_SECONDS).max(0.0),
        };
        let mut shown = self.before.filter(|_| self.seconds.is_some() && self.closed < 1.0).unwrap_or(shot);
        (shown.camera.size, shown.portal_space) = (shot.camera.size, self.closed);
        *self.before.insert(shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_changes_only_while_it_is_closed_and_it_waits_for_the_new_one() {
        let [old, mut new] = [Shot::default(); 2];
        new.camera.eye.point.x = 100.0;
        let mut space = PortalSpace::default();
        assert_eq!(space.pass(old, true, 0.05).portal_space, 0.0);
        space.enter();
        let frames = Vec::from_iter((0..70).map(|frame| space.pass(new, frame >= 50, 0.05)));
        let change = frames.iter().position(|it| it.camera == new.camera).unwrap();
        assert!(change > 3 && frames[change..50].iter().all(|it| it.portal_space == 1.0));
        assert!(frames.windows(2).all(|pair| (pair[0].portal_space - pair[1].portal_space).abs() < 0.2));
        assert!(frames[69].portal_space == 0.0 && frames[69].camera == new.camera);
    }
}
