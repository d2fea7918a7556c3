//! What keys, clicks and panels ask of the game.

use storm_actors::{Command, Event};
use storm_geometry::{Position, behaviour};
use storm_net::{Action, ChatAction, CombatMode, Object};
use storm_state::{Deed, Wish};
use storm_visibility::Camera;
use ultraviolet::Vec3;

use crate::Play;
use crate::chat_file::ChatFile;
use crate::emotes::Emote;
use crate::flyer::Flyer;
use crate::mirror::is_listed;
use crate::play::Vantage;
use crate::scene::PICKING_METRES;
use crate::typed::Typed;

/// With nothing selected, what is this near can be used.
const REACH_METRES: f32 = 3.5;
/// What is open and farther has been left.
const PARTING_METRES: f32 = 12.0;

/// A bit of an object's usability.
const UNUSABLE: u32 = 0x1;

impl Play {
    /// Does it, or says why not.
    pub fn grant(&mut self, wish: Wish) {
        let source = self.mirror.state.source;
        match wish {
            Wish::Request(request) => _ = self.request(request),
            Wish::Do(Deed::StopAttacking) => {
                // A charge ends with it.
                let charger = self.mirror.state.player.filter(|_| self.mirror.state.attacked().is_some());
                charger.inspect(|&guid| self.mirror.actors.apply(guid, Event::Halt));
                self.mirror.state.attempt(Deed::StopAttacking);
            }
            Wish::Do(deed) => self.mirror.state.attempt(deed),
            Wish::Say(line) => self.say(&line),
            Wish::Select(guid) => self.mirror.state.select(guid),
            Wish::Seek(quarry, step) => {
                self.mirror.state.selection = self.sought(quarry, step).or(self.mirror.state.selection)
            }
            Wish::Use => self.use_something(),
            Wish::Teleport(_) if !source.lets_roam() => self.note("There is no local teleport on a server."),
            Wish::Teleport(place) => {
                if !source.is_steered() {
                    self.vantage = Vantage::TakingOff(place);
                }
                self.portal_space.enter();
                self.mirror.state.selection = None;
                self.go(place);
            }
            Wish::FlyOrLand if !source.lets_roam() => self.note("There is no flying on a server."),
            Wish::FlyOrLand => self.fly_or_land(),
            Wish::Cue(cue) => self.mirror.cue(cue),
            Wish::DismissRefusal => self.refusal = None,
        }
        self.mirror.pass_on_requests();
    }

    fn note(&mut self, words: impl std::fmt::Display) {
        self.mirror.state.chat.note(words);
    }

    fn say(&mut self, line: &str) {
        match Typed::parse(line, &self.mirror.state, self.last_told.as_deref()) {
            Err(why) => self.note(why),
            Ok(Typed::Location) => {
                if let Some(place) = self.place() {
                    self.mirror.state.chat.announce(format_args!("Your location is: {place}"));
                }
            }
            Ok(Typed::Log(name)) => ChatFile::switch(&mut self.chat_file, &mut self.mirror.state.chat, &name),
            Ok(Typed::Answer(words)) => self.mirror.state.chat.announce(words),
            Ok(Typed::Deed(deed)) => self.mirror.state.attempt(deed),
            Ok(Typed::Emote(emote, words)) => {
                self.strike_pose(emote);
                if !words.is_empty() {
                    self.request(Action::Talk(words));
                }
            }
            Ok(Typed::Action(action)) => {
                if let Action::Tell { to, .. } = &action {
                    self.last_told = Some(to.clone());
                }
                if self.request(action) && self.mirror.state.is_quiet {
                    self.note(format_args!("Waiting for the server to take: {line}"));
                }
            }
        }
    }

    fn strike_pose(&mut self, (_, command, words): Emote) {
        let state = &self.mirror.state;
        let Some(guid) = state.player.filter(|&guid| state.source.is_steered() && state.is_alive(guid)) else { return };
        if state.mode() != CombatMode::Peace || [self.controls.forward, self.controls.sideways] != [0.0; 2] {
            return self.note("Stand still, and at peace, to do that.");
        }
        self.mirror.actors.apply(guid, Event::Action(Command::new(command as u16)));
        self.reporter.emote = Some(command);
        self.request(Action::from(ChatAction::Pose(words.into())));
    }

    fn fly_or_land(&mut self) {
        let is_steered = self.mirror.state.source.is_steered();
        match (&self.vantage, self.camera()) {
            (Vantage::Following, _) if is_steered && self.player.is_teleporting() => {
                self.vantage = Vantage::TakingOff(self.destination)
            }
            (Vantage::Following, Some(camera)) => {
                self.vantage = Vantage::Flying(Flyer::new(camera.eye, camera.forward))
            }
            (Vantage::Flying(flyer), _) => {
                let place = flyer.place();
                self.vantage = Vantage::Following;
                self.go(place);
            }
            _ => {}
        }
    }

    /// A second click on the same object uses it, and a click on anything that is no object clears the selection.
    pub(crate) fn click(&mut self, [x, y]: [f32; 2], camera: &Camera) {
        let ray = camera.ray(x * camera.size[0] as f32, y * camera.size[1] as f32);
        let clicked = self.mirror.surroundings.space().select(camera.eye, ray, PICKING_METRES);
        let state = &self.mirror.state;
        let is_second = clicked.is_some() && state.selection == clicked && state.aiming().is_none();
        self.grant(if is_second { Wish::Use } else { Wish::Select(clicked) });
    }

    /// Leaves a vendor, a sign or a container that the player has walked away from. No server says so.
    pub(crate) fn leave_what_is_far(&mut self, feet: Position) {
        let state = &self.mirror.state;
        let open = [
            (state.vendor.as_ref().map(|it| it.guid), Deed::CloseVendor),
            (state.book.as_ref().map(|it| it.guid), Deed::CloseBook),
            (state.open_container().map(|it| it.guid), Deed::CloseContainer),
        ];
        for (guid, closing) in open {
            let figure = guid
                .filter(|&guid| !self.mirror.state.is_carried(guid))
                .and_then(|guid| self.mirror.actors.figure(guid));
            if figure.is_some_and(|it| {
                (it.place.position().seen_from(feet.cell.landblock()) - feet.point).mag() > PARTING_METRES
            }) {
                self.mirror.state.attempt(closing);
            }
        }
    }

    fn use_something(&mut self) {
        self.mirror.state.selection = self.mirror.state.selection.or_else(|| self.within_reach());
        match self.mirror.state.selection {
            Some(guid) => self.mirror.state.attempt(Deed::Use(guid)),
            None => self.note("There is nothing within reach. Click on something to select it."),
        }
    }

    /// The nearest thing that can be used and seen. What is behind counts as farther.
    fn within_reach(&self) -> Option<u32> {
        let ahead = self.place()?.pose.rotation * Vec3::unit_y();
        let is_usable = |it: &&Object| {
            let has_use = it.weenie.usability != Some(UNUSABLE) || self.mirror.state.is_loose(it.guid);
            has_use && !it.weenie.is(behaviour::PLAYER) && is_listed(it) && !self.mirror.state.is_carried(it.guid)
        };
        let near = self.mirror.state.objects.iter().filter(is_usable).filter_map(|object| {
            let way = self.way_in_sight(object.guid, REACH_METRES)?;
            Some((object.guid, way.mag() - way.dot(ahead) / 2.0))
        });
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(guid, _)| guid)
    }
}
