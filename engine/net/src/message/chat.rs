//! Text from a server.

use std::fmt;

use super::channel::ROOM_MESSAGE;
use super::chat_type::{BROADCAST, FELLOWSHIP, SPELL_WORDS};
use super::{Channel, ErrorCode, RoomLine, notices};
use crate::wire::{Parsed, Reader};

/// The channel in which the server itself speaks to a fellowship.
const FELLOWSHIP_NEWS: Channel = Channel::Other(0x400_0000);

/// Something for the chat window. It displays as a whole line. The text is the server's, and may hold any character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chat {
    /// How it was said.
    pub kind: ChatKind,
    /// Empty if nobody said it, or if the player did in a channel.
    pub speaker: String,
    /// The speaker's guid, or 0.
    pub guid: u32,
    /// What was said; for a code, the name or other detail that goes with it.
    pub text: String,
}

/// How something was said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChatKind {
    /// By the server, with its [`chat_type`](super::chat_type).
    System(u32),
    /// Aloud.
    Speech,
    /// Aloud, to cast a spell.
    Incantation,
    /// To the player alone.
    Tell,
    /// Acted out.
    Emote,
    /// In a chat room, fellowship or allegiance.
    Channel(Channel),
    /// The original shows it in a box.
    Popup,
    /// The original shows it for a moment.
    Notice,
    /// An error or notice that was sent as this code.
    Code(ErrorCode),
}

impl Chat {
    /// With no speaker.
    pub fn unspoken(kind: ChatKind, text: impl Into<String>) -> Self {
        Self { kind, speaker: String::new(), guid: 0, text: text.into() }
    }

    /// Less the marks that tell the original whose language the speaker has.
    pub fn speaker_name(&self) -> &str {
        self.speaker.trim_end_matches(['^', '&'])
    }

    /// Text, speaker and guid, then `between` bytes that are not needed, and the chat type.
    fn read_spoken(r: &mut Reader, kind: ChatKind, between: usize) -> Parsed<Self> {
        let (text, speaker, guid, (), chat_type) = (r.text()?, r.text()?, r.u32()?, r.skip(between)?, r.u32()?);
        let is_incantation = kind == ChatKind::Speech && chat_type == SPELL_WORDS;
        Ok(Self { kind: if is_incantation { ChatKind::Incantation } else { kind }, speaker, guid, text })
    }

    pub(super) fn read(opcode: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match opcode {
            0xF7E0 => {
                let text = r.text()?;
                Self::unspoken(ChatKind::System(r.u32()?), text)
            }
            0x02BB => Self::read_spoken(r, ChatKind::Speech, 0)?,
            0x02BC => Self::read_spoken(r, ChatKind::Speech, 4)?,
            0x01E0 | 0x01E2 => Self { kind: ChatKind::Emote, guid: r.u32()?, speaker: r.text()?, text: r.text()? },
            ROOM_MESSAGE => {
                let Some((speaker, line)) = RoomLine::read_heard(r)? else { return Ok(None) };
                Self { kind: ChatKind::Channel(line.channel), speaker, guid: line.speaker, text: line.text }
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn read_event(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x02BD => Self::read_spoken(r, ChatKind::Tell, 4)?,
            0x0147 => match (r.get()?, r.text()?, r.text()?) {
                (FELLOWSHIP_NEWS, _, text) => Self::unspoken(ChatKind::System(FELLOWSHIP), text),
                (channel, speaker, text) => Self { kind: ChatKind::Channel(channel), speaker, guid: 0, text },
            },
            0x0004 => Self::unspoken(ChatKind::Popup, r.text()?),
            0x02EB => Self::unspoken(ChatKind::Notice, r.text()?),
            0x028A => Self::unspoken(ChatKind::Code(r.get()?), ""),
            0x028B => Self::unspoken(ChatKind::Code(r.get()?), r.text()?),
            _ => return Ok(notices::read(event, r)?.map(|text| Self::unspoken(ChatKind::System(BROADCAST), text))),
        }))
    }
}

impl fmt::Display for Chat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (speaker, text) = (self.speaker_name(), &self.text);
        match self.kind {
            // The offline world's player has this name.
            ChatKind::Speech | ChatKind::Incantation if self.speaker == "You" => write!(out, "You say, \"{text}\""),
            ChatKind::Speech | ChatKind::Incantation => write!(out, "{speaker} says, \"{text}\""),
            ChatKind::Tell => write!(out, "{speaker} tells you, \"{text}\""),
            ChatKind::Emote => {
                let gap = if text.starts_with('\'') { "" } else { " " };
                write!(out, "{speaker}{gap}{}", text.replace("%p", "their"))
            }
            ChatKind::Channel(channel) if speaker.is_empty() => write!(out, "[{}] You say, \"{text}\"", channel.name()),
            ChatKind::Channel(channel) => write!(out, "[{}] {speaker} says, \"{text}\"", channel.name()),
            ChatKind::Code(code) => code.word(text, out),
            ChatKind::System(_) | ChatKind::Popup | ChatKind::Notice => out.write_str(text.trim_end()),
        }
    }
}
