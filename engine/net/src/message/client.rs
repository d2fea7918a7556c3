//! What a client says.

use storm_dat::{DatKind, Dats, Iteration};

use super::channel::ROOM_MESSAGE;
use super::patch::name_of;
use super::{Action, Counters, NewCharacter, RoomLine};
use crate::wire::{Malformed, Parsed, Reader, Writer};

const DATA_VERSIONS: u32 = 0xF7E6;
const DATA_DONE: u32 = 0xF7EA;
const ASK_FOR_CELL: u32 = 0xF7E3;
const CREATE: u32 = 0xF656;
const ASK_TO_ENTER: u32 = 0xF7C8;
const ENTER: u32 = 0xF657;
const LOG_OFF: u32 = 0xF653;
const DELETE: u32 = 0xF655;
const RESTORE: u32 = 0xF7D9;
pub(crate) const ACTION: u32 = 0xF7B1;
const ENGLISH: u32 = 1;

/// Something that a client says. A [`Session`](crate::Session) sends these itself; a recording holds them.
#[derive(Clone, Debug, PartialEq)]
pub enum ClientMessage {
    /// The versions of its dats.
    DataVersions(Vec<DataVersion>),
    /// The data check is over.
    DataDone,
    /// Asks for the record of the cell file with this id.
    AskForCell(u32),
    /// Asks for a new character.
    Create(Box<NewCharacter>),
    /// Marks a character for deletion.
    Delete {
        /// As the server spells it.
        account: String,
        /// Its place in the server's list.
        slot: u32,
    },
    /// Takes that back for the character with this guid.
    Restore(u32),
    /// Speaks in a chat room.
    Room(RoomLine),
    /// Asks whether a character may enter.
    AskToEnter,
    /// Enters the world.
    Enter {
        /// The character.
        guid: u32,
        /// As the server spells it.
        account: String,
    },
    /// Takes the character with this guid out of the world.
    LogOff(u32),
    /// Acts in the world.
    Action {
        /// From 1.
        sequence: u32,
        /// What is done.
        action: Action,
        /// Sent only with a position.
        counters: Counters,
    },
}

/// The patches that one dat has had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataVersion {
    /// The file's type and id.
    file: [u32; 2],
    total: u32,
    /// A negative number is the length of a run that starts at the next.
    patches: Vec<i32>,
}

impl DataVersion {
    /// The versions of the portal, language and cell files, and perhaps of the high-resolution one. One that cannot be
    /// read is left out, and so not compared.
    #[doc(hidden)]
    pub fn of(dats: &Dats, with_highres: bool) -> Vec<Self> {
        let version = |kind| {
            let iteration = match dats.file(kind) {
                Some(dat) => dat.iteration().ok()?,
                // With any patch, ACE sends the whole of a language file that is not mentioned.
                None => Some(dats.patches().iteration(kind, Iteration::none())).filter(|it| it.total > 0)?,
            };
            let words = |&(length, first)| [length, first].into_iter().skip((length == -1).into());
            let patches = iteration.runs.iter().flat_map(words).collect();
            Some(Self { file: name_of(kind), total: iteration.total as u32, patches })
        };
        let kinds = [DatKind::Portal, DatKind::Language, DatKind::Cell].into_iter();
        kinds.chain(with_highres.then_some(DatKind::HighRes)).filter_map(version).collect()
    }

    fn read(r: &mut Reader) -> Parsed<Self> {
        let mut version = Self { file: r.array(Reader::u32)?, total: r.u32()?, patches: Vec::new() };
        let mut left = i64::from(version.total);
        while left > 0 {
            let word = r.i32()?;
            left -= if word < 0 { -i64::from(word) } else { 1 };
            version.patches.push(word);
            version.patches.extend(r.when((word < 0).into(), Reader::i32)?);
        }
        Ok(version)
    }
}

impl ClientMessage {
    /// Reads a whole message, from its opcode; `None` if it is of a kind that this crate does not send.
    ///
    /// # Errors
    /// If it is of a known kind and ends too soon.
    pub fn decode(bytes: &[u8]) -> Result<Option<Self>, Malformed> {
        let r = &mut Reader::new(bytes);
        Ok(Some(match r.u32()? {
            DATA_VERSIONS => r.skip(4).and_then(|()| r.counted(DataVersion::read)).map(Self::DataVersions)?,
            DATA_DONE => Self::DataDone,
            ASK_FOR_CELL => Self::AskForCell(r.array::<_, 2>(Reader::u32)?[1]),
            CREATE => Self::Create(Box::new(NewCharacter::read(r)?)),
            DELETE => Self::Delete { account: r.text()?, slot: r.u32()? },
            RESTORE => Self::Restore(r.u32()?),
            ROOM_MESSAGE => return Ok(RoomLine::read(r)?.map(Self::Room)),
            ASK_TO_ENTER => Self::AskToEnter,
            ENTER => Self::Enter { guid: r.u32()?, account: r.text()? },
            LOG_OFF => Self::LogOff(r.u32().unwrap_or(0)),
            ACTION => {
                let (sequence, mut counters) = (r.u32()?, Counters::default());
                let Some(action) = Action::read(r, &mut counters)? else { return Ok(None) };
                Self::Action { sequence, action, counters }
            }
            _ => return Ok(None),
        }))
    }

    /// The whole message, from its opcode.
    #[doc(hidden)]
    pub fn encode(&self) -> Vec<u8> {
        let w = &mut Writer::default();
        match self {
            Self::DataVersions(versions) => {
                w.words(&[DATA_VERSIONS, ENGLISH, versions.len() as u32]);
                for version in versions {
                    let patches: Vec<_> = version.patches.iter().map(|&word| word as u32).collect();
                    w.words(&version.file).words(&[version.total]).words(&patches);
                }
                w.words(&[0, 0]);
            }
            Self::DataDone => _ = w.words(&[DATA_DONE]),
            Self::AskForCell(id) => {
                let kind = match id & 0xFFFF {
                    0xFFFF => 1,
                    0xFFFE => 2,
                    _ => 3,
                };
                w.words(&[ASK_FOR_CELL, kind, *id]);
            }
            Self::Create(character) => character.write(w.words(&[CREATE])),
            Self::Delete { account, slot } => _ = w.words(&[DELETE]).text(account).words(&[*slot]),
            Self::Restore(guid) => _ = w.words(&[RESTORE, *guid]),
            Self::Room(line) => line.write(w.words(&[ROOM_MESSAGE])),
            Self::AskToEnter => _ = w.words(&[ASK_TO_ENTER]),
            Self::Enter { guid, account } => _ = w.words(&[ENTER, *guid]).text(account),
            Self::LogOff(guid) => _ = w.words(&[LOG_OFF, *guid]),
            Self::Action { sequence, action, counters } => action.write(w.words(&[ACTION, *sequence]), *counters),
        }
        w.finish()
    }

    /// The queue that the original client sends it in.
    pub(crate) fn queue(&self) -> u16 {
        match self {
            Self::Action { .. } => 3,
            Self::DataVersions(_) | Self::DataDone | Self::AskForCell(_) => 5,
            _ => 4,
        }
    }

    /// Whether servers never send this opcode.
    pub(crate) fn is_exclusive(opcode: u32) -> bool {
        [DATA_VERSIONS, ASK_FOR_CELL, CREATE, RESTORE, ASK_TO_ENTER, ENTER, ACTION].contains(&opcode)
    }
}
