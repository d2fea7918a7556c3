//! Carrying out what the panels ask.

use std::time::Duration;

use anyhow::Result;
use storm_state::{Deed, Wish};
use storm_ui::Action;

use super::{Game, Running};
use crate::places::PlaceOption;
use crate::settings::Bindings;

impl Running {
    pub(super) fn carry_out_actions(&mut self) -> Result<()> {
        let game = &mut self.game;

        if let Some(guid) = game.mouse.appraised.take() {
            game.actions.extend([Wish::Select(Some(guid)).into(), Deed::Appraise(Some(guid)).into()]);
        }
        for action in std::mem::take(&mut game.actions) {
            self.hud.screen.wake(Duration::ZERO);
            match action {
                Action::Play(wish) => game.play.grant(wish),
                Action::Connect { server, account, password } => game.connect(server, account, password),
                Action::GoBackIn => game.go_back_in(),
                Action::ForgetPassword { server, account } => game.chores.keep(server, account, None),
                Action::ListServers { afresh } => game.chores.list_servers(game.common.server_list.clone(), afresh),
                Action::Disconnect => game.disconnect()?,
                Action::Teleport(typed) => game.teleport(typed),
                Action::PickFolder => game.files.open_picker(),
                Action::OpenFolder(typed) => game.open_folder(storm_config::typed_path(&typed)),
                Action::Unbind(action) => game.preferences.settings.keys.unbind(action),
                Action::ResetKeys => game.preferences.settings.keys = Bindings::default(),
                Action::Quit => game.is_closed = true,
            }
        }
        Ok(())
    }
}

impl Game {
    fn teleport(&mut self, typed: String) {
        let resolve = |asked: PlaceOption| asked.resolve(self.launch.provenance.is_demo).map_err(|why| why.to_string());
        match typed.parse().and_then(resolve) {
            Ok(place) => {
                self.keyboard.stop_autorun();
                self.play.grant(Wish::Teleport(place));
            }
            Err(why) => {
                self.play.refusal = Some(why);
                self.interface.ask_for_place(typed);
            }
        }
    }
}
