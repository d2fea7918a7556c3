//! Choosing, creating, deleting and restoring characters.

use std::time::Duration;

use super::Session;
use crate::ending::{account_error, creation_error, is_about_entering};
use crate::login::character_name;
use crate::{Choice, ClientMessage, Ending, Event, Ledger, LobbyMessage, NewCharacter, Phase};

impl Session {
    pub(super) fn hear_lobby(&mut self, now: Duration, message: LobbyMessage) {
        match (message, self.phase) {
            (_, Phase::Ended) => {}
            (LobbyMessage::DataQuestion { with_highres }, _) => {
                self.tell_versions(with_highres).unwrap_or_else(|ending| self.end(now, ending));
            }
            (LobbyMessage::DataAccepted, _) => self.hear_acceptance(),
            (LobbyMessage::Patch(message), _) => {
                self.hear_patch(message).unwrap_or_else(|ending| self.end(now, ending))
            }
            (LobbyMessage::WorldName(name), _) => self.events.push_back(Event::WorldName(name)),
            (LobbyMessage::Characters(list), _) => {
                self.characters = list;
                if !self.must_check_first(now) {
                    self.offer_characters();
                }
            }
            (LobbyMessage::Created(Ok(character)), Phase::Creating) => {
                // As in the original, it goes straight in. The server may have spelled the name its own way.
                self.login.choice = Choice::Named(character.name.clone());
                self.characters.characters.push(character);
                self.offer_characters();
            }
            // A restored character comes back as a new one does.
            (LobbyMessage::Created(Ok(restored)), Phase::Choosing) => {
                if let Some(listed) = self.characters.characters.iter_mut().find(|it| it.guid == restored.guid) {
                    *listed = restored;
                }
                self.offer_characters();
            }
            (LobbyMessage::Created(Err(code)), Phase::Creating | Phase::Choosing) => self.refuse(creation_error(code)),
            (LobbyMessage::ReadyToEnter, Phase::Entering) => {
                self.send(ClientMessage::Enter { guid: self.character, account: self.characters.account.clone() });
            }
            (LobbyMessage::LoggedOff, Phase::Playing | Phase::LoggingOff)
                if !self.pilot.is_adrift() || self.phase == Phase::LoggingOff =>
            {
                self.set_phase(Phase::Choosing)
            }
            (LobbyMessage::LoggedOff, Phase::Entering | Phase::Playing) => {
                self.refuse("the server logged the character off before it had arrived".into())
            }
            (LobbyMessage::Error(code), Phase::Choosing | Phase::Creating | Phase::Entering)
                if is_about_entering(code) =>
            {
                self.refuse(account_error(code));
            }
            (LobbyMessage::Error(code), _) => self.end(now, Ending::from_code(code)),
            (LobbyMessage::Booted(reason), _) => {
                let ending = self.patching.explain(Ending::booted(&reason));
                self.end(now, ending);
            }
            (LobbyMessage::Banned { seconds, reason }, _) => self.end(now, Ending::banned(seconds, &reason)),
            _ => {}
        }
    }

    pub(super) fn offer_characters(&mut self) {
        self.events.push_back(Event::Characters(self.characters.clone()));
        if matches!(self.phase, Phase::Entering | Phase::Playing) {
            return;
        }
        let is_named = |name: &str, wanted: &str| {
            name.trim_start_matches('+').eq_ignore_ascii_case(wanted.trim().trim_start_matches('+'))
        };
        let mut usable = self.characters.characters.iter().filter(|character| !character.being_deleted);
        let may_create = matches!(self.login.choice, Choice::NamedOrNew(_));
        match self.login.choice.clone() {
            Choice::Ask => self.set_phase(Phase::Choosing),
            Choice::First => match usable.next() {
                Some(character) => self.enter(character.guid),
                None => self.refuse("the account has no characters yet".into()),
            },
            Choice::Named(name) | Choice::NamedOrNew(name) => {
                let names: Vec<&str> = usable.clone().map(|character| character.name.as_str()).collect();
                match (usable.find(|character| is_named(&character.name, &name)), character_name(&name)) {
                    (Some(character), _) => self.enter(character.guid),
                    (None, Ok(name)) if may_create => self.create(self.login.rules.new_character(&name)),
                    (None, Ok(name)) => {
                        let others = if names.is_empty() { "none".into() } else { names.join(", ") };
                        self.refuse(format!("there is no character called {name:?}; the account has {others}"));
                    }
                    (None, Err(error)) => self.refuse(error.0),
                }
            }
        }
    }

    fn refuse(&mut self, reason: String) {
        self.login.choice = Choice::Ask;
        self.set_phase(Phase::Choosing);
        self.events.push_back(Event::Refused(reason));
    }

    pub(super) fn create(&mut self, character: NewCharacter) {
        let slot = self.characters.characters.len() as u32;
        if slot >= self.characters.slots {
            return self.refuse(format!("the account already has {slot} characters, which is all that it may have"));
        }
        let account = self.characters.account.clone();
        self.send(ClientMessage::Create(Box::new(NewCharacter { slot, account, ..character })));
        self.set_phase(Phase::Creating);
    }

    pub(super) fn enter(&mut self, guid: u32) {
        (self.login.choice, self.character, self.actions_sent) = (Choice::Ask, guid, 0);
        (self.ledger, self.questions, self.rooms) = (Ledger::for_playing(), Vec::new(), [0; 10]);
        self.pilot.restart();
        self.send(ClientMessage::AskToEnter);
        self.set_phase(Phase::Entering);
    }

    pub(super) fn delete(&mut self, guid: u32) {
        // ACE takes the place in its list, and fails on one that is not there.
        if let Some(slot) = self.characters.characters.iter().position(|it| it.guid == guid && !it.being_deleted) {
            self.send(ClientMessage::Delete { account: self.characters.account.clone(), slot: slot as u32 });
        }
    }
}
