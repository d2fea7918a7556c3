//! What a server says about the world.

use ultraviolet::Vec3;

use super::location::read_position;
use super::update::{Numbered, read_update};
use super::{
    Appearance, Chat, CombatNews, ErrorCode, Hold, HouseAccess, Location, Motion, News, Object, Question, QuestionId,
    Update,
};
use crate::wire::{Parsed, Reader};

/// A message about the world.
#[derive(Clone, Debug, PartialEq)]
pub enum WorldMessage {
    /// The guid of the player's own object.
    Player(u32),
    /// A new object, or a known one described again.
    Create(Box<Object>),
    /// Something happens to one object.
    Change {
        /// The object.
        guid: u32,
        /// Which life of that guid is meant, where the message says.
        instance: Option<u16>,
        /// Orders the object's changes of this kind, where they have an order.
        counter: Option<u16>,
        /// What happens.
        change: Change,
    },
    /// The player is about to be moved; this is the teleport counter. The destination follows.
    Teleport(u16),
    /// Text for the chat window.
    Chat(Chat),
    /// The end of a use, a spell or a deal with a vendor.
    UseDone(ErrorCode),
    /// One of the player's own statistics has a new value.
    Update {
        /// Orders the updates of this statistic, where they need an order.
        counter: Option<u8>,
        /// Which, and the value.
        update: Update,
    },
    /// Anything else that the player learns.
    News(News),
    /// The player is asked something.
    Question(Question),
    /// The time to answer has run out.
    Withdrawn(QuestionId),
    /// A game event of a kind that this crate does not read, such as chess or rent.
    Unknown,
}

/// What can happen to an object.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// It ceases to exist.
    Delete,
    /// It is here, and held by nothing.
    Position(PositionUpdate),
    /// It does something else.
    Motion {
        /// What it does.
        motion: Motion,
        /// Counts the motions that the server has imposed on it.
        server_control: u16,
    },
    /// It is thrown, or jumps.
    Vector {
        /// In metres a second.
        velocity: Vec3,
        /// In radians a second.
        angular_velocity: Vec3,
    },
    /// New bits for [`Physics::state`](super::Physics::state).
    State(u32),
    /// Replaces the whole of its last appearance.
    Appearance(Appearance),
    /// Something now holds it.
    Attach {
        /// The holder.
        parent: Hold,
        /// Which life of the holder is meant.
        parent_instance: u16,
        /// A key of its own Setup's placement frames.
        placement: u32,
    },
    /// It leaves the scene for a container, and may come back.
    PickUp,
    /// It makes a sound.
    Sound {
        /// A key of its sound table.
        key: u32,
        /// 1 is normal.
        volume: f32,
    },
    /// It shows an effect.
    Effect {
        /// A key of its script table.
        key: u32,
        /// Chooses among that key's scripts.
        intensity: f32,
    },
    /// It plays the PhysicsScript with this id.
    Script(u32),
    /// One of its statistics has a new value. The counter of this has eight bits.
    Update(Update),
    /// Others may enter this house now.
    Access(HouseAccess),
}

/// Where an object is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PositionUpdate {
    /// The place.
    pub location: Location,
    /// In metres a second.
    pub velocity: Option<Vec3>,
    /// A key of the Setup's placement frames.
    pub placement: Option<u32>,
    /// Whether it stands on something.
    pub on_ground: bool,
    /// Rises each time that it is teleported.
    pub teleport: u16,
    /// Rises each time that the server overrules a client about it.
    pub force_position: u16,
}

impl<T: Into<News>> From<T> for WorldMessage {
    fn from(news: T) -> Self {
        Self::News(news.into())
    }
}

impl From<Update> for WorldMessage {
    fn from(update: Update) -> Self {
        Self::Update { counter: None, update }
    }
}

impl From<Chat> for WorldMessage {
    fn from(chat: Chat) -> Self {
        Self::Chat(chat)
    }
}

impl WorldMessage {
    pub(super) fn read(opcode: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match opcode {
            0xF746 => Self::Player(r.u32()?),
            0xF745 | 0xF7DB => Self::Create(Box::new(Object::read(r, opcode == 0xF7DB)?)),
            0xF751 => Self::Teleport(r.u16()?),
            0xF747 => Self::Change { guid: r.u32()?, instance: Some(r.u16()?), counter: None, change: Change::Delete },
            0xF748 => read_position_update(r)?,
            0xF749 => read_attach(r)?,
            0xF74C => read_motion(r)?,
            0xF74A => counted(r.u32()?, Change::PickUp, r)?,
            0xF74B => counted(r.u32()?, Change::State(r.u32()?), r)?,
            0xF74E => counted(r.u32()?, Change::Vector { velocity: r.vec3()?, angular_velocity: r.vec3()? }, r)?,
            0xF625 => counted(r.u32()?, Change::Appearance(Appearance::read(r)?), r)?,
            0x0024 => uncounted(r.u32()?, Change::Delete),
            0xF750 => uncounted(r.u32()?, Change::Sound { key: r.u32()?, volume: r.f32()? }),
            0xF754 => uncounted(r.u32()?, Change::Script(r.u32()?)),
            0xF755 => uncounted(r.u32()?, Change::Effect { key: r.u32()?, intensity: r.f32()? }),
            0x019E => CombatNews::Death { text: r.get()?, victim: r.get()?, killer: r.get()? }.into(),
            _ => match read_update(opcode, r)? {
                Some(Numbered { counter, guid: None, update }) => Self::Update { counter: Some(counter), update },
                Some(Numbered { counter, guid: Some(guid), update }) => {
                    Self::Change { guid, instance: None, counter: Some(counter.into()), change: Change::Update(update) }
                }
                None => return Ok(Chat::read(opcode, r)?.map(Self::Chat)),
            },
        }))
    }

    pub(super) fn read_event(r: &mut Reader) -> Parsed<Option<Self>> {
        let [player, _sequence, event] = r.array(Reader::u32)?;
        Ok(Some(match event {
            0x01C7 => Self::UseDone(r.get()?),
            0x0248 => r.skip(1).and_then(|()| Ok(uncounted(r.u32()?, Change::Access(HouseAccess::read(r)?))))?,
            0x0274 => Self::Question(Question { id: QuestionId::read(r)?, text: r.text()? }),
            0x0276 => Self::Withdrawn(QuestionId::read(r)?),
            _ => match News::read(event, player, r)? {
                Some(news) => Self::News(news),
                None => Chat::read_event(event, r)?.map_or(Self::Unknown, Self::Chat),
            },
        }))
    }
}

/// A change whose instance and counter come next.
fn counted(guid: u32, change: Change, r: &mut Reader) -> Parsed<WorldMessage> {
    Ok(WorldMessage::Change { guid, instance: Some(r.u16()?), counter: Some(r.u16()?), change })
}

fn uncounted(guid: u32, change: Change) -> WorldMessage {
    WorldMessage::Change { guid, instance: None, counter: None, change }
}

fn read_position_update(r: &mut Reader) -> Parsed<WorldMessage> {
    let (guid, flags, position) = (r.u32()?, r.u32()?, read_position(r)?);
    let mut rotation = [0.0; 4];
    for (part, absent) in rotation.iter_mut().zip([0x8, 0x10, 0x20, 0x40]) {
        *part = r.when(!flags & absent, Reader::f32)?.unwrap_or(0.0);
    }
    let (velocity, placement) = (r.when(flags & 0x1, Reader::vec3)?, r.when(flags & 0x2, Reader::u32)?);
    let [instance, counter, teleport, force_position] = r.array(Reader::u16)?;
    let (location, on_ground) = (Location { position, rotation }, flags & 0x4 != 0);
    let change =
        Change::Position(PositionUpdate { location, velocity, placement, on_ground, teleport, force_position });
    Ok(WorldMessage::Change { guid, instance: Some(instance), counter: Some(counter), change })
}

fn read_attach(r: &mut Reader) -> Parsed<WorldMessage> {
    let [parent, guid, location, placement] = r.array(Reader::u32)?;
    let change = Change::Attach { parent: Hold { guid: parent, location }, parent_instance: r.u16()?, placement };
    Ok(WorldMessage::Change { guid, instance: None, counter: Some(r.u16()?), change })
}

fn read_motion(r: &mut Reader) -> Parsed<WorldMessage> {
    let (guid, [instance, counter, server_control], autonomous) = (r.u32()?, r.array(Reader::u16)?, r.u8()? != 0);
    r.align();
    let change = Change::Motion { motion: Motion::read(r, autonomous)?, server_control };
    Ok(WorldMessage::Change { guid, instance: Some(instance), counter: Some(counter), change })
}
