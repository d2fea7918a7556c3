//! The figure beside the list of characters.

use storm_net::Appearance;
use storm_state::{Draft, Source};

use super::Game;
use crate::window::likeness::{Likeness, path_of};

/// A character whose looks are not known is a ghost, so that nobody takes the stand-in for it.
const STAND_IN_TRANSLUCENCY: f32 = 0.6;

#[derive(Default)]
pub(super) struct Portraits {
    /// The guid of the listed character that is on show.
    shown: Option<u32>,
    /// The player's guid and looks, as last saved.
    saved: Option<(u32, Appearance)>,
}

impl Game {
    /// After a layout: shows the character that is pointed at. Says whether that is another.
    pub(super) fn show_likeness(&mut self) -> bool {
        let (lobby, state) = (&mut self.interface.lobby, &self.play.mirror.state);
        let wanted = lobby.listed_preview();
        if std::mem::replace(&mut self.portraits.shown, wanted) == wanted || lobby.is_creating() {
            return false;
        }
        let listed = state.lobby.characters.characters.iter().find(|it| Some(it.guid) == wanted);
        let known =
            listed.and_then(|it| Likeness::figure(&path_of(&storm_config::cache_folder(), &lobby.server, it.guid), it));
        lobby.shows_stand_in = known.is_none();
        let stand_in = || {
            let mut figure = listed.and_then(|_| Draft::new(&state.tables).figure(&self.launch.land.dats))?;
            figure.physics.translucency = Some(STAND_IN_TRANSLUCENCY);
            Some(figure)
        };
        let figure = known.or_else(stand_in);
        self.play.show_preview(figure);
        true
    }

    /// Saves the player's looks whenever a server has changed them.
    pub(super) fn keep_likeness(&mut self) {
        let (state, saved) = (&self.play.mirror.state, &mut self.portraits.saved);
        let Some(own) = state.own().filter(|_| state.source == Source::Server) else { return *saved = None };
        if saved.as_ref().is_none_or(|(guid, looks)| (*guid, looks) != (own.guid, &own.appearance)) {
            *saved = Some((own.guid, own.appearance.clone()));
            let path = path_of(&storm_config::cache_folder(), &self.interface.lobby.server, own.guid);
            let likeness = Likeness::of(own);
            self.launch.pool.spawn_background("save a character's looks", move || {
                likeness.save(&path).unwrap_or_else(|why| tracing::debug!("{} is not saved: {why}", path.display()));
            });
        }
    }
}
