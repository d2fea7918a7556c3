//! What the player does in the world.

use ultraviolet::Vec3;

use super::{
    AllegianceAction, BookAction, CharacterAction, ChatAction, CombatAction, Counters, FellowshipAction, HouseAction,
    ItemAction, Location, OptionAction, QuestionId, RawMotion, Recall, SocialAction, TradeAction,
};
use crate::wire::{Parsed, Reader, Sent, Writer, wraps};

const ARRIVED: u32 = 0x00A1;
const MOVE: u32 = 0xF61C;
const POSITION: u32 = 0xF753;
const JUMP: u32 = 0xF61B;
const USE: u32 = 0x0036;
const TALK: u32 = 0x0015;
const TELL: u32 = 0x005D;
const ANSWER: u32 = 0x0275;

/// Something that the player does. The actions of each subject turn into this with `into`.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The surroundings have loaded, after entering or a teleport. Until then the player is hidden and cannot move.
    Arrived,
    /// The held keys have changed.
    Move {
        /// What is held now.
        motion: RawMotion,
        /// Where the player is.
        location: Location,
        /// Whether the player stands on something.
        on_ground: bool,
        /// Whether a jump from standing is being charged.
        long_jump: bool,
    },
    /// A report of where the player is: about once a second while moving.
    Position {
        /// Where the player is.
        location: Location,
        /// Whether the player stands on something.
        on_ground: bool,
    },
    /// The player takes off.
    Jump {
        /// From 0 to 1.
        power: f32,
        /// In the player's own frame.
        velocity: Vec3,
        /// Where from.
        location: Location,
    },
    /// Uses the door, portal, person or thing with this guid.
    Use(u32),
    /// Speaks aloud; after `@`, gives the server a command.
    Talk(String),
    /// Speaks to one player.
    Tell {
        /// The listener's name.
        to: String,
        /// What is said.
        text: String,
    },
    /// Says yes or no.
    Answer(QuestionId, bool),
    /// With patron and vassals.
    Allegiance(AllegianceAction),
    /// With a book or sign.
    Book(BookAction),
    /// With its own statistics and standing.
    Character(CharacterAction),
    /// Speaks in another way.
    Chat(ChatAction),
    /// Fights or casts.
    Combat(CombatAction),
    /// With its fellows.
    Fellowship(FellowshipAction),
    /// With its house.
    House(HouseAction),
    /// With an item or a vendor.
    Item(ItemAction),
    /// With the options that the server keeps.
    Options(OptionAction),
    /// Is teleported somewhere.
    Recall(Recall),
    /// With friends, and those it does not want to hear.
    Social(SocialAction),
    /// With another player's goods.
    Trade(TradeAction),
}

macro_rules! subjects {
    ($($variant:ident($type:ty)),*) => {
        wraps!(Action: $($variant($type)),*);

        impl Action {
            fn read_subject(kind: u32, r: &mut Reader) -> Parsed<Option<Self>> {
                $(if let Some(action) = <$type>::read(kind, r)? {
                    return Ok(Some(action.into()));
                })*
                Ok(None)
            }

            fn write_subject(&self, w: &mut Writer) {
                match self {
                    $(Self::$variant(action) => action.write(w),)*
                    _ => {}
                }
            }

            /// Shows `visit` each text in it.
            pub(crate) fn texts(&mut self, visit: &mut dyn FnMut(&mut String)) {
                match self {
                    $(Self::$variant(action) => action.texts(visit),)*
                    Self::Talk(text) => visit(text),
                    Self::Tell { to, text } => [to, text].into_iter().for_each(visit),
                    _ => {}
                }
            }
        }
    };
}

subjects! {
    Allegiance(AllegianceAction), Book(BookAction), Character(CharacterAction), Chat(ChatAction), Combat(CombatAction),
    Fellowship(FellowshipAction), House(HouseAction), Item(ItemAction), Options(OptionAction), Recall(Recall),
    Social(SocialAction), Trade(TradeAction)
}

impl Action {
    pub(super) fn read(r: &mut Reader, counters: &mut Counters) -> Parsed<Option<Self>> {
        let mut place = |r: &mut Reader| {
            let (location, [instance, server_control, teleport, force_position]) =
                (Location::read(r)?, r.array(Reader::u16)?);
            *counters = Counters { instance, server_control, teleport, force_position };
            Ok(location)
        };
        Ok(Some(match r.u32()? {
            ARRIVED => Self::Arrived,
            MOVE => {
                let (motion, location, flags) = (RawMotion::read(r)?, place(r)?, r.u8()?);
                Self::Move { motion, location, on_ground: flags & 0x1 != 0, long_jump: flags & 0x2 != 0 }
            }
            POSITION => Self::Position { location: place(r)?, on_ground: r.u8()? != 0 },
            JUMP => Self::Jump { power: r.f32()?, velocity: r.vec3()?, location: place(r)? },
            USE => Self::Use(r.u32()?),
            TALK => Self::Talk(r.text()?),
            TELL => Self::Tell { text: r.text()?, to: r.text()? },
            ANSWER => Self::Answer(QuestionId::read(r)?, r.u32()? != 0),
            kind => return Self::read_subject(kind, r),
        }))
    }

    pub(crate) fn write(&self, w: &mut Writer, counters: Counters) {
        let place = |w: &mut Writer, location: &Location| {
            location.write(w);
            w.halves(&[counters.instance, counters.server_control, counters.teleport, counters.force_position]);
        };
        match self {
            Self::Arrived => _ = w.words(&[ARRIVED]),
            Self::Move { motion, location, on_ground, long_jump } => {
                motion.write(w.words(&[MOVE]));
                place(w, location);
                w.words(&[u32::from(*on_ground) | u32::from(*long_jump) << 1]);
            }
            Self::Position { location, on_ground } => {
                place(w.words(&[POSITION]), location);
                w.words(&[u32::from(*on_ground)]);
            }
            Self::Jump { power, velocity, location } => {
                place(w.words(&[JUMP]).floats(&[*power]).floats(velocity.as_slice()), location);
            }
            &Self::Answer(QuestionId { kind, context }, is_yes) => _ = w.words(&[ANSWER, kind, context, is_yes.into()]),
            Self::Use(guid) => _ = w.words(&[USE, *guid]),
            Self::Talk(text) => _ = w.words(&[TALK]).text(text),
            Self::Tell { to, text } => _ = w.words(&[TELL]).text(text).text(to),
            _ => self.write_subject(w),
        }
    }
}
