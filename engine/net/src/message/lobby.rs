//! What a server says about the account and its characters.

use super::PatchMessage;
use crate::wire::{Parsed, Reader};

const CHARACTER_ERROR: u32 = 0xF659;
const BOOTED: u32 = 0xF7DC;
const BANNED: u32 = 0xF7C1;
/// In the product that a server offers.
const HIGHRES: u32 = 4;

pub(crate) fn is_refusal(opcode: u32) -> bool {
    [CHARACTER_ERROR, BOOTED, BANNED].contains(&opcode)
}

/// One of an account's characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Character {
    /// Its guid in the world too.
    pub guid: u32,
    /// ACE puts `+` before an administrator's.
    pub name: String,
    /// Such a character cannot enter the world.
    pub being_deleted: bool,
}

/// An account's characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharacterList {
    /// In the server's order.
    pub characters: Vec<Character>,
    /// How many the account may have.
    pub slots: u32,
    /// As the server spells it.
    pub account: String,
}

/// A message about the account and its characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LobbyMessage {
    /// Asks for the versions of the client's dats.
    DataQuestion {
        /// Whether that includes the high-resolution file.
        with_highres: bool,
    },
    /// The dats' versions will do.
    DataAccepted,
    /// They will not, and the server changes them.
    Patch(PatchMessage),
    /// The characters to choose from.
    Characters(CharacterList),
    /// The world's name.
    WorldName(String),
    /// A new character, or the code of the reason why not.
    Created(Result<Character, u32>),
    /// The client may name the character that enters.
    ReadyToEnter,
    /// The character has left the world.
    LoggedOff,
    /// An error code about the account or a character.
    Error(u32),
    /// The server ends the connection. The reason continues a sentence, and may be empty.
    Booted(String),
    /// The account is banned.
    Banned {
        /// How long the ban has left to run.
        seconds: u32,
        /// May be empty.
        reason: String,
    },
}

impl LobbyMessage {
    pub(super) fn read(opcode: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        let reason = |r: &mut Reader| if r.left() == 0 { Ok(String::new()) } else { r.text() };
        Ok(Some(match opcode {
            0xF7E5 => {
                Self::DataQuestion { with_highres: r.array::<_, 3>(Reader::u32).is_ok_and(|it| it[2] & HIGHRES != 0) }
            }
            0xF7EA => Self::DataAccepted,
            0xF658 => Self::Characters(read_list(r)?),
            0xF7E1 => r.skip(8).and_then(|()| r.text()).map(Self::WorldName)?,
            0xF643 => Self::Created(match r.u32()? {
                1 => Ok(read_character(r)?),
                code => Err(code),
            }),
            0xF7DF => Self::ReadyToEnter,
            0xF653 => Self::LoggedOff,
            CHARACTER_ERROR => Self::Error(r.u32()?),
            BOOTED => Self::Booted(reason(r)?),
            BANNED => Self::Banned { seconds: r.u32()?, reason: reason(r)? },
            _ => return Ok(PatchMessage::read(opcode, r)?.map(Self::Patch)),
        }))
    }
}

fn read_character(r: &mut Reader) -> Parsed<Character> {
    Ok(Character { guid: r.u32()?, name: r.text()?, being_deleted: r.u32()? != 0 })
}

fn read_list(r: &mut Reader) -> Parsed<CharacterList> {
    r.skip(4)?;
    let characters = r.counted(read_character)?;
    let _deleted = r.counted(read_character)?;
    Ok(CharacterList { characters, slots: r.u32()?, account: r.text()? })
}
