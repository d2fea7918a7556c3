//! What the game is told, and what it can ask for.

use storm_dat::Patches;

use crate::limits::CHAT_LENGTH;
use crate::login::{character_name, plain};
use crate::{
    Action, Change, CharacterAction, CharacterList, Chat, Ending, InputError, Location, NewCharacter, News, Object,
    OverlayMark, Question, QuestionId, Sky, Update,
};

/// How far a session has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// Shaking hands, and waiting for the characters.
    #[default]
    Connecting,
    /// Waiting for a [`Request`] to enter or create. Any world from before is gone.
    Choosing,
    /// Waiting for a new character.
    Creating,
    /// Waiting to be let in.
    Entering,
    /// In the world.
    Playing,
    /// Waiting for the character to leave the world, which takes ACE six seconds or more.
    LoggingOff,
    /// Over; [`Event::Ended`] says why.
    Ended,
}

/// How many have come of the records that the player is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PatchProgress {
    /// The wait is over when this is the total.
    pub done: usize,
    /// Never 0.
    pub total: usize,
}

impl PatchProgress {
    /// Whether it has just begun, or passed another tenth.
    pub fn is_milestone(self) -> bool {
        self.done == 0 || self.done * 10 / self.total > (self.done - 1) * 10 / self.total
    }
}

impl std::fmt::Display for PatchProgress {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Taking the server's changes: {} of {} records", self.done, self.total)
    }
}

/// Something for the game to act on. A [`Ledger`](crate::Ledger) alone gives those from `Player` on.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The session has moved on.
    Phase(Phase),
    /// The world's name.
    WorldName(String),
    /// The account's characters, again whenever they change.
    Characters(CharacterList),
    /// Why a character could not be created, deleted or restored, or could not enter. The session is back at
    /// [`Phase::Choosing`].
    Refused(String),
    /// The server's clock in seconds, which sets the time of day; about every 20 s.
    Time(f64),
    /// In a recording of our own: the sky as its player saw it.
    Sky(Sky),
    /// Set when nothing has come from the server for 5 s, and cleared when something does.
    Quiet(bool),
    /// The login or a teleport waits for records.
    Patching(PatchProgress),
    /// Which overlay the patches are from. A session says so before its first, and a recording of our own repeats it.
    Overlay(OverlayMark),
    /// From now on the dats are to be read with these. Put them in place before taking the next event.
    Patched(Patches),
    /// The last event of a session.
    Ended(Ending),
    /// The guid of the player's own object.
    Player(u32),
    /// A new object, or a known one described again. The player's own is moved only by `Placed`.
    Create(Box<Object>),
    /// Something happens to the object with this guid, which has been created.
    Change(u32, Change),
    /// The player is about to be teleported; `Placed` follows.
    Teleporting,
    /// The server puts the player here. Move the player before sending anything more.
    Placed {
        /// The place.
        location: Location,
        /// Set on entering and after a teleport: answer with [`Action::Arrived`] once the place has loaded. Otherwise
        /// this is a correction.
        teleported: bool,
    },
    /// In a recording: where the player's own client says that it is.
    Reported(Location),
    /// In a recording: what else the player's own client does.
    Acted(Action),
    /// One of the player's statistics has a new value. It may come before the description that it changes.
    Update(Update),
    /// Anything else that the player learns.
    News(News),
    /// So many things of this kind meant nothing to this client, and were passed over.
    Skipped(Unknown, usize),
    /// The player is asked something. Answer with [`Action::Answer`].
    Question(Question),
    /// A question has been answered, or its time has run out.
    Settled(QuestionId),
    /// Text for the chat window.
    Chat(Chat),
    /// A use is over, along with any walking that the server ordered for it. An error came just before, as `Chat`.
    UseDone,
}

/// What a server may send that this client does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// A game event.
    Event,
    /// A property's key.
    Property,
    /// A key of the original's window settings. The rest of the player's description is lost with it.
    WindowSetting,
}

/// Something that the game asks of a session. One made in the wrong phase is ignored.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Enters the world as the character with this guid.
    Enter(u32),
    /// Creates a character with this name and default choices.
    Create(String),
    /// Creates a character with these choices.
    CreateAs(Box<NewCharacter>),
    /// Marks the character with this guid for deletion.
    Delete(u32),
    /// Takes that back.
    Restore(u32),
    /// Acts in the world. A position from before the server last placed the player is not sent.
    Act(Action),
    /// Asks for an [`Event::Quiet`] as soon as the server is heard again, or has been silent for long.
    Listen,
    /// Leaves the world for the list of characters.
    LogOff,
    /// Logs off and disconnects, within about a second.
    Leave,
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        Self::Act(action)
    }
}

impl Request {
    /// With its text trimmed and checked.
    ///
    /// # Errors
    /// If that is empty, too long or not ASCII.
    pub fn checked(self) -> Result<Self, InputError> {
        Ok(match self {
            Self::Create(name) => Self::Create(character_name(&name)?),
            Self::CreateAs(new) => Self::CreateAs(Box::new(NewCharacter { name: character_name(&new.name)?, ..*new })),
            Self::Act(mut action) => {
                if let Action::Tell { to, .. } = &action {
                    plain("the listener's name", to, CHAT_LENGTH)?;
                }
                if let Action::Character(CharacterAction::AskAge(name) | CharacterAction::AskBirth(name)) = &action
                    && name.is_empty()
                {
                    return Ok(Self::Act(action));
                }
                let mut outcome = Ok(());
                action.texts(&mut |text| match plain("the message", text, CHAT_LENGTH) {
                    Ok(clean) => *text = clean,
                    Err(why) => outcome = Err(why),
                });
                outcome.map(|()| Self::Act(action))?
            }
            other => other,
        })
    }
}
