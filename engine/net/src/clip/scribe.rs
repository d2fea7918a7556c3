//! Events back into messages. Each kind that may be shared has an arm here, and any other is left out.

use std::collections::HashMap;
use std::time::Duration;

use crate::message::{ACTION, GAME_EVENT, ObjectCounters};
use crate::wire::{Reader, Writer};
use crate::{Action, Counters, Event, ItemAction, Location, Note, OptionAction};

/// A message's time in microseconds, and its length.
const HEADING: usize = 12;

/// Writes messages one after another, each with its time, for a [`CaptureWriter`](super::CaptureWriter).
///
/// While they fit the room that it was given, only a new object or a line of chat allocates.
pub struct Scribe {
    /// Of the messages that follow.
    pub now: Duration,
    w: Writer,
    room: usize,
    pub(super) player: u32,
    pub(super) known: HashMap<u32, Known>,
}

/// What has been written of an object. Events have lost their counters, so it gets new ones.
#[derive(Default)]
pub(super) struct Known {
    pub(super) counters: ObjectCounters,
    /// The teleport counter as the events have it.
    pub(super) teleports_heard: u16,
    pub(super) location: Option<Location>,
}

/// The times and messages in what a scribe has written.
pub(super) fn messages(written: &[u8]) -> impl Iterator<Item = (Duration, &[u8])> {
    let mut r = Reader::new(written);
    std::iter::from_fn(move || {
        let (microseconds, length) = (r.u64().ok()?, r.u32().ok()?);
        Some((Duration::from_micros(microseconds), r.take(length as usize).ok()?))
    })
}

impl Scribe {
    /// With room for so many bytes.
    pub fn new(room: usize) -> Self {
        Self { now: Duration::ZERO, w: Writer(Vec::with_capacity(room)), room, player: 0, known: HashMap::new() }
    }

    /// Since it was last cleared.
    pub fn written(&self) -> &[u8] {
        &self.w.0
    }

    /// Keeps what it knows of the objects, and gives back any memory beyond its room.
    pub fn clear(&mut self) {
        self.w.0.clear();
        self.w.0.shrink_to(self.room);
    }

    /// For a world that has been emptied.
    pub fn forget_objects(&mut self) {
        self.known.clear();
    }

    /// Writes one of our own messages.
    pub fn note(&mut self, note: Note) {
        self.message(|w| note.write(w));
    }

    /// Writes what would give this event again, if it may be shared.
    pub fn hear(&mut self, event: &Event) {
        match event {
            &Event::Time(seconds) => self.note(Note::Time(seconds)),
            &Event::Sky(sky) => self.note(Note::Sky(sky)),
            &Event::Overlay(mark) => self.note(Note::Overlay(mark)),
            &Event::Player(guid) => {
                self.player = guid;
                self.message(|w| _ = w.words(&[0xF746, guid]));
            }
            Event::Create(object) => {
                let known = self.known.entry(object.guid).or_default();
                (known.teleports_heard, known.location) = (object.physics.counters.teleport, object.physics.location);
                self.create(object, &object.physics, object.rebuild);
            }
            Event::Change(guid, change) => self.change(*guid, change),
            Event::Teleporting => {
                let counter = self.known.get(&self.player).map_or(0, |known| known.counters.teleport);
                self.message(|w| _ = w.words(&[0xF751, counter.into()]));
            }
            &Event::Placed { location, teleported } => self.place_player(location, teleported),
            &Event::Reported(location) => self.send(&Action::Position { location, on_ground: true }),
            Event::Acted(action) => self.act(action),
            Event::Update(update) => self.update(None, update),
            Event::News(news) => self.news(news),
            Event::Chat(chat) => self.chat(chat),
            Event::UseDone => self.event(0x01C7, |w| _ = w.words(&[0])),
            _ => {}
        }
    }

    /// Writes what the player does, if it may be shared. Nothing that is typed may: it could be a password.
    pub fn act(&mut self, action: &Action) {
        match action {
            Action::Options(OptionAction::Save(_)) => {}
            Action::Use(_) | Action::Combat(_) | Action::Options(_) | Action::Item(ItemAction::Appraise(_)) => {
                self.send(action);
            }
            _ => {}
        }
    }

    fn send(&mut self, action: &Action) {
        self.message(|w| action.write(w.words(&[ACTION, 0]), Counters::default()));
    }

    /// A game event. Like an action, it gets its number in the file.
    pub(super) fn event(&mut self, kind: u32, write: impl FnOnce(&mut Writer)) {
        let player = self.player;
        self.message(|w| write(w.words(&[GAME_EVENT, player, 0, kind])));
    }

    pub(super) fn message(&mut self, write: impl FnOnce(&mut Writer)) {
        let start = self.w.0.len() + HEADING;
        write(self.w.bytes(&(self.now.as_micros() as u64).to_le_bytes()).words(&[0]));
        let length = self.w.align().0.len() - start;
        self.w.patch(start - 4, length as u32);
    }
}
