//! Whole messages, typed. Every `f32` and `f64` in them is finite. A subject's file has both what a client sends of it
//! and what a server does; things and people are named by their guids.

mod action;
mod allegiance;
mod appearance;
mod appraisal;
mod bits;
mod book;
mod channel;
mod character;
mod chat;
mod client;
mod combat;
mod description;
mod error_code;
mod fellowship;
mod house;
mod items;
mod lobby;
mod location;
mod magic;
mod motion;
mod new_character;
mod news;
mod note;
mod notices;
mod object;
mod options;
mod patch;
mod physics;
mod properties;
mod question;
mod social;
mod steering;
mod trade;
mod update;
mod vendor;
mod weenie;
mod window_settings;
mod world;

pub mod key;

pub use patch::{PatchMessage, Revision, SentRecord};

pub use {
    action::*, allegiance::*, appearance::*, appraisal::*, bits::*, book::*, channel::*, character::*, chat::*,
    client::*, combat::*, description::*, error_code::*, fellowship::*, house::*, items::*, lobby::*, location::*,
    magic::*, motion::*, new_character::*, news::*, note::*, object::*, options::*, physics::*, properties::*,
    question::*, social::*, steering::*, trade::*, update::*, vendor::*, weenie::*, world::*,
};

use crate::wire::{Malformed, Reader};

pub(crate) const GAME_EVENT: u32 = 0xF7B0;

/// Something that a server said.
#[derive(Clone, Debug, PartialEq)]
pub enum ServerMessage {
    /// About the account and its characters.
    Lobby(LobbyMessage),
    /// About the world.
    World(WorldMessage),
    /// In a capture of our own.
    Note(Note),
    /// Of a kind that this crate does not read, and no game event.
    Other,
}

impl ServerMessage {
    /// Reads a whole message, from its opcode. Bytes after the known fields are ignored.
    ///
    /// # Errors
    /// If it is of a known kind and ends too soon.
    pub fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let r = &mut Reader::new(bytes);
        let opcode = r.u32()?;
        if opcode == note::NOTE {
            return Ok(Note::read(r)?.map_or(Self::Other, Self::Note));
        }
        if let Some(message) = LobbyMessage::read(opcode, r)? {
            return Ok(Self::Lobby(message));
        }
        let message = if opcode == GAME_EVENT { WorldMessage::read_event(r) } else { WorldMessage::read(opcode, r) };
        Ok(message?.map_or(Self::Other, Self::World))
    }
}
