//! A new character, turning on the spot while it is being chosen.

use storm_actors::Event;
use storm_geometry::{Place, Pose, state};
use storm_net::{Location, Object};

use crate::{Play, translate};

/// No server gives out this guid.
const GUID: u32 = 1;

const DEGREES_PER_SECOND: f32 = 30.0;

impl Play {
    /// Shows a figure where the camera would have the player, or takes it away. It goes when a player comes.
    pub fn show_preview(&mut self, figure: Option<Object>) {
        self.mirror.actors.apply(GUID, Event::Remove);
        let heading = self.preview.take().unwrap_or(self.player.heading() + 180.0);
        let Some(mut figure) = figure else { return };
        let place = self.stage(heading);
        (figure.physics.location, figure.physics.state) =
            (Some(Location::new(place.cell, &place.pose)), state::ETHEREAL);
        translate::creation(&figure, |event| self.mirror.actors.apply(GUID, event));
        self.preview = Some(heading);
    }

    pub(crate) fn turn_preview(&mut self) {
        let Some(old) = self.preview else { return };
        let heading = *self.preview.insert((old + DEGREES_PER_SECOND * self.seconds) % 360.0);
        if self.mirror.state.player.is_some() {
            return self.show_preview(None);
        }
        self.mirror.actors.apply(GUID, Event::Teleport(self.stage(heading)));
    }

    fn stage(&self, heading: f32) -> Place {
        let place = self.place().unwrap_or(self.destination);
        Place { pose: Pose::from_heading(place.pose.origin, heading), ..place }
    }
}
