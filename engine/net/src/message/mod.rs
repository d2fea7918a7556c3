//! Whole messages, typed. Every `f32` in them is finite.

mod action;
mod appearance;
mod chat;
mod client;
mod lobby;
mod location;
mod motion;
mod object;
mod physics;
mod question;
mod stats;
mod weenie;
mod world;

pub use action::{Action, Counters, Drive, RawMotion};
pub use appearance::{Appearance, SubPalette};
pub use chat::{Chat, ChatKind};
pub use client::{ClientMessage, DataVersion, NewCharacter};
pub(crate) use lobby::is_refusal;
pub use lobby::{Character, CharacterList, LobbyMessage};
pub use location::Location;
pub use motion::{Command, Gesture, GoTo, Motion, Movement};
pub use object::Object;
pub use physics::{Hold, ObjectCounters, Physics};
pub use question::{Question, QuestionId};
pub use stats::{Enchantment, Stat, Stats};
pub use weenie::{HouseAccess, Weenie};
pub use world::{Change, PositionUpdate, WorldMessage};

use crate::wire::{Malformed, Reader};

const GAME_EVENT: u32 = 0xF7B0;

/// Something that a server said.
#[derive(Clone, Debug, PartialEq)]
pub enum ServerMessage {
    /// About the account and its characters.
    Lobby(LobbyMessage),
    /// About the world.
    World(WorldMessage),
    /// Of a kind that this crate does not read, such as combat or inventory.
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
        if let Some(message) = LobbyMessage::read(opcode, r)? {
            return Ok(Self::Lobby(message));
        }
        let message = if opcode == GAME_EVENT { WorldMessage::read_event(r) } else { WorldMessage::read(opcode, r) };
        Ok(message?.map_or(Self::Other, Self::World))
    }
}
