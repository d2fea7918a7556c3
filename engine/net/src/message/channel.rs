//! Speaking to a group: the game's own channels, and the chat rooms that were added later.

use crate::wire::{Field, Parsed, Reader, Sent, Writer, actions};

pub(crate) const ROOM_MESSAGE: u32 = 0xF7DE;
// The kind and method in a room message's envelope.
const HEARD: [u32; 2] = [1, 1];
const SAID: [u32; 2] = [3, 2];
/// Speaker, result and chat type follow the text.
const TRAILER: u32 = 12;

/// Who hears a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "a channel is described where its name is not enough")]
pub enum Channel {
    Fellowship,
    Vassals,
    Patron,
    Monarch,
    /// The patron and its other vassals.
    CoVassals,
    /// The whole allegiance, from one who has rank in it.
    Broadcast,
    /// Another of the game's own, such as those of a server's staff, by its bit.
    Other(u32),
    /// The allegiance's room. It and all that follow are rooms.
    Allegiance,
    General,
    Trade,
    GroupFinding,
    RolePlay,
    Society,
    Olthoi,
}

const BITS: [(Channel, u32); 6] = [
    (Channel::Fellowship, 0x800),
    (Channel::Vassals, 0x1000),
    (Channel::Patron, 0x2000),
    (Channel::Monarch, 0x4000),
    (Channel::CoVassals, 0x100_0000),
    (Channel::Broadcast, 0x200_0000),
];
/// With their chat types, in the order of [`News::Rooms`](super::News::Rooms).
const ROOMS: [(Channel, u32); 7] = [
    (Channel::Allegiance, 1),
    (Channel::General, 2),
    (Channel::Trade, 3),
    (Channel::GroupFinding, 4),
    (Channel::RolePlay, 5),
    (Channel::Olthoi, 10),
    (Channel::Society, 6),
];

actions! {
    /// The other ways to speak.
    pub enum ChatAction {
        /// A session sends one for a room as a [`RoomLine`].
        0x0147 => Say { channel: Channel, text: String },
        /// It follows the player's name.
        0x01DF => Emote(text: String),
        /// Likewise, to go with a pose.
        0x01E1 => Pose(text: String),
        0x000F => SetAway(is_away: bool),
        /// What those who send a tell meanwhile are told.
        0x0010 => SetAwayMessage(text: String),
    }
}

/// A line in a chat room, as a client says it.
#[derive(Clone, Debug, PartialEq)]
pub struct RoomLine {
    /// The server's receipt repeats it.
    pub number: u32,
    /// The server's id for the room.
    pub room: u32,
    /// What is said.
    pub text: String,
    /// The speaker's guid.
    pub speaker: u32,
    /// One of the rooms.
    pub channel: Channel,
}

impl Channel {
    /// Its place in [`News::Rooms`](super::News::Rooms), if it is a room.
    pub fn room_index(self) -> Option<usize> {
        ROOMS.iter().position(|room| room.0 == self)
    }

    /// To put before its lines.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fellowship => "Fellowship",
            Self::Vassals => "Vassals",
            Self::Patron => "Patron",
            Self::Monarch => "Monarch",
            Self::CoVassals => "Co-vassals",
            Self::Broadcast => "Allegiance broadcast",
            Self::Other(_) => "Channel",
            Self::Allegiance => "Allegiance",
            Self::General => "General",
            Self::Trade => "Trade",
            Self::GroupFinding => "LFG",
            Self::RolePlay => "Role-play",
            Self::Society => "Society",
            Self::Olthoi => "Olthoi",
        }
    }

    fn of_chat_type(chat_type: u32) -> Self {
        let fallback = if (7..=9).contains(&chat_type) { Self::Society } else { Self::Other(0) };
        ROOMS.iter().find(|room| room.1 == chat_type).map_or(fallback, |room| room.0)
    }
}

impl Field for Channel {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let bit = r.u32()?;
        Ok(BITS.iter().find(|known| known.1 == bit).map_or(Self::Other(bit), |known| known.0))
    }
}

impl Sent for Channel {
    fn write(&self, w: &mut Writer) {
        let other = if let Self::Other(bit) = *self { bit } else { 0 };
        w.words(&[BITS.iter().find(|known| known.0 == *self).map_or(other, |known| known.1)]);
    }
}

/// Whether the envelope is of this kind and method. It also carries mere receipts.
fn read_envelope(r: &mut Reader, wanted: [u32; 2]) -> Parsed<bool> {
    let [_size, kind, method]: [u32; 3] = r.get()?;
    r.skip(24).map(|()| [kind, method] == wanted)
}

impl RoomLine {
    /// A server's: the speaker's name, and the line.
    pub(super) fn read_heard(r: &mut Reader) -> Parsed<Option<(String, Self)>> {
        let is_line = read_envelope(r, HEARD)?;
        r.when(is_line.into(), |r| {
            let (room, name) = (r.u32()?, r.wide_text()?);
            Ok((name, Self::read_rest(0, room, r)?))
        })
    }

    pub(super) fn read(r: &mut Reader) -> Parsed<Option<Self>> {
        let is_line = read_envelope(r, SAID)?;
        r.when(is_line.into(), |r| {
            let [number, _response, _method, room] = r.get()?;
            Self::read_rest(number, room, r)
        })
    }

    fn read_rest(number: u32, room: u32, r: &mut Reader) -> Parsed<Self> {
        let (text, [_trailer, speaker, _result, chat_type]) = (r.wide_text()?, r.get()?);
        Ok(Self { number, room, text, speaker, channel: Channel::of_chat_type(chat_type) })
    }

    pub(super) fn write(&self, w: &mut Writer) {
        self.write_rest(SAID, Writer::default().words(&[self.number, 2, 2, self.room]), w);
    }

    /// As a server passes it on from the speaker of this `name`.
    pub(crate) fn write_heard(&self, name: &str, w: &mut Writer) {
        self.write_rest(HEARD, Writer::default().words(&[self.room]).wide_text(name), w);
    }

    fn write_rest(&self, envelope: [u32; 2], body: &mut Writer, w: &mut Writer) {
        let chat_type = self.channel.room_index().map_or(0, |index| ROOMS[index].1);
        let size = body.wide_text(&self.text).words(&[TRAILER, self.speaker, 0, chat_type]).0.len() as u32;
        w.words(&[size + 32]).words(&envelope).words(&[1, 0, 0, 0, 0, size]).bytes(&body.0);
    }
}
