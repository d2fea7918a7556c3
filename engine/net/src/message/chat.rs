//! Text from a server.

use std::fmt;

use crate::wire::{Parsed, Reader};

/// Something for the chat window. It displays as a whole line. The text is the server's, and may hold any character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chat {
    /// How it was said.
    pub kind: ChatKind,
    /// Empty if nobody said it.
    pub speaker: String,
    /// The speaker's guid, or 0.
    pub guid: u32,
    /// What was said.
    pub text: String,
}

/// How something was said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChatKind {
    /// By the server, with its chat type: 0 broadcast, 4 the player's own tell, 5 system, and others.
    System(u32),
    /// Aloud.
    Speech,
    /// To the player alone.
    Tell,
    /// Acted out.
    Emote,
    /// In a chat room, fellowship or allegiance.
    Channel,
    /// The original shows it in a box.
    Popup,
    /// The original shows it for a moment.
    Notice,
    /// An error or notice that was sent as this code.
    Code(u32),
}

impl Chat {
    fn unspoken(kind: ChatKind, text: String) -> Self {
        Self { kind, speaker: String::new(), guid: 0, text }
    }

    /// Text, speaker and guid, then `rest` bytes that are not needed.
    fn read_spoken(r: &mut Reader, kind: ChatKind, rest: usize) -> Parsed<Self> {
        let chat = Self { kind, text: r.text()?, speaker: r.text()?, guid: r.u32()? };
        r.skip(rest).map(|()| chat)
    }

    pub(super) fn read(opcode: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match opcode {
            0xF7E0 => {
                let text = r.text()?;
                Self::unspoken(ChatKind::System(r.u32()?), text)
            }
            0x019E => Self::unspoken(ChatKind::System(0), r.text()?),
            0x02BB => Self::read_spoken(r, ChatKind::Speech, 4)?,
            0x02BC => Self::read_spoken(r, ChatKind::Speech, 8)?,
            0x01E0 | 0x01E2 => Self { kind: ChatKind::Emote, guid: r.u32()?, speaker: r.text()?, text: r.text()? },
            0xF7DE => return read_room(r),
            _ => return Ok(None),
        }))
    }

    pub(super) fn read_event(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x02BD => Self::read_spoken(r, ChatKind::Tell, 8)?,
            0x0147 => {
                let _channel = r.u32()?;
                Self { kind: ChatKind::Channel, guid: 0, speaker: r.text()?, text: r.text()? }
            }
            0x0004 => Self::unspoken(ChatKind::Popup, r.text()?),
            0x02EB => Self::unspoken(ChatKind::Notice, r.text()?),
            0x01AC | 0x01AD => Self::unspoken(ChatKind::System(0), r.text()?),
            0x028A => return Ok(Self::error(r.u32()?, "")),
            0x028B => return Ok(Self::error(r.u32()?, &r.text()?)),
            _ => return Ok(None),
        }))
    }

    /// Words for a code; `None` for those that are no news to a player.
    pub(super) fn error(code: u32, detail: &str) -> Option<Self> {
        let text = match code {
            // Success, and the server's notes that a move was cut short by logging off or by a portal.
            0 | 0x003B | 0x003C => return None,
            0x051B => format!("You have joined the {detail} channel."),
            0x051C => format!("You have left the {detail} channel."),
            0x051F | 0x055E => detail.to_owned(),
            _ => match CODES.iter().find(|(codes, _)| codes.contains(&code)) {
                Some((_, words)) => (*words).to_owned(),
                None => format!("The server reports code 0x{code:04X}. {detail}").trim_end().to_owned(),
            },
        };
        Some(Self::unspoken(ChatKind::Code(code), text))
    }
}

const CODES: &[(&[u32], &str)] = &[
    (&[0x001D], "You are too busy."),
    (&[0x0024, 0x0048], "You cannot jump from here."),
    (&[0x002A, 0x0049], "You are carrying too much."),
    (&[0x0036], "The action was cancelled."),
    (&[0x0037, 0x0038], "It is no longer there."),
    (&[0x0039], "You cannot get there."),
    (&[0x003A], "You are dead."),
    (&[0x003D, 0x0498], "You have moved too far."),
    (&[0x003E], "You are too tired."),
    (&[0x03EE], "It is closed."),
    (&[0x045C, 0x04F3], "Player killers may not use this portal."),
    (&[0x045D], "Only player killers may use this portal."),
    (&[0x0466, 0x0554], "This portal needs an expansion that the account does not have."),
    (&[0x0474], "This portal opens to you after a quest."),
    (&[0x04A7], "You have been teleported too recently."),
    (&[0x04A8, 0x04AA, 0x04C4, 0x058F, 0x0590, 0x0591, 0x0592], "You may not use this portal."),
    (&[0x04AB], "Your level is too low for this portal."),
    (&[0x04AC], "Your level is too high for this portal."),
    (&[0x04CC], "You have fought another player too recently."),
    (&[0x055D], "You must leave the Training Academy first."),
    (&[0x051D], "Chat channels are on."),
    (&[0x052B], "Nobody of that name is in the world."),
];

/// A chat room's message, which has its own envelope and UTF-16 text. The envelope also carries mere receipts.
fn read_room(r: &mut Reader) -> Parsed<Option<Chat>> {
    let [_size, kind, method] = r.array(Reader::u32)?;
    if (kind, method) != (1, 1) {
        return Ok(None);
    }
    r.skip(28)?;
    let mut wide = || {
        let length = r.compressed()?;
        r.list(length, Reader::u16).map(|units| String::from_utf16_lossy(&units))
    };
    let (speaker, text) = (wide()?, wide()?);
    let [_size, guid, _result, _chat_type] = r.array(Reader::u32)?;
    Ok(Some(Chat { kind: ChatKind::Channel, speaker, guid, text }))
}

impl fmt::Display for Chat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // These marks tell the original whose language the speaker has.
        let (speaker, text) = (self.speaker.trim_end_matches(['^', '&']), &self.text);
        match self.kind {
            ChatKind::Speech => write!(formatter, "{speaker} says, \"{text}\""),
            ChatKind::Tell => write!(formatter, "{speaker} tells you, \"{text}\""),
            ChatKind::Emote => {
                // The original's own emotes leave the pronoun to whoever reads them.
                let (gap, text) = (if text.starts_with('\'') { "" } else { " " }, text.replace("%p", "their"));
                write!(formatter, "{speaker}{gap}{text}")
            }
            ChatKind::Channel if speaker.is_empty() => write!(formatter, "[Channel] You say, \"{text}\""),
            ChatKind::Channel => write!(formatter, "[Channel] {speaker} says, \"{text}\""),
            _ => formatter.write_str(text.trim_end()),
        }
    }
}
