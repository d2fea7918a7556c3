//! The text that may be shared: what anyone who stood by, or was in a public room, could have read, and the course of
//! a fight.

use super::Scribe;
use crate::chat_type::{ADVANCEMENT, COMBAT, MAGIC, OTHERS_BLOWS, OWN_BLOWS, SPEECH, SPELL_WORDS};
use crate::message::ROOM_MESSAGE;
use crate::{Channel, Chat, ChatKind, RoomLine};

/// The others carry tells, the answers to commands, and the news of fellows and friends.
const PUBLIC_TYPES: [u32; 6] = [COMBAT, MAGIC, ADVANCEMENT, SPELL_WORDS, OTHERS_BLOWS, OWN_BLOWS];

impl Scribe {
    pub(super) fn chat(&mut self, Chat { kind, speaker, guid, text }: &Chat) {
        // A server that does not know a command may take it for speech.
        if text.trim_start().starts_with(['@', '/']) {
            return;
        }
        match *kind {
            ChatKind::Speech | ChatKind::Incantation => {
                let chat_type = if *kind == ChatKind::Speech { SPEECH } else { SPELL_WORDS };
                self.message(|w| _ = w.words(&[0x02BB]).text(text).text(speaker).words(&[*guid, chat_type]));
            }
            ChatKind::Emote => self.message(|w| _ = w.words(&[0x01E0, *guid]).text(speaker).text(text)),
            ChatKind::Channel(
                channel @ (Channel::General | Channel::Trade | Channel::GroupFinding | Channel::RolePlay),
            ) => {
                let line = RoomLine { number: 0, room: 0, text: text.clone(), speaker: *guid, channel };
                self.message(|w| line.write_heard(speaker, w.words(&[ROOM_MESSAGE])));
            }
            ChatKind::System(chat_type) if PUBLIC_TYPES.contains(&chat_type) => {
                self.message(|w| _ = w.words(&[0xF7E0]).text(text).words(&[chat_type]));
            }
            // One that comes with words may name a fellow, or repeat what was typed.
            ChatKind::Code(code) if text.is_empty() => self.event(0x028A, |w| _ = w.words(&[code.0])),
            _ => {}
        }
    }
}
