//! The one place that events change.

use storm_geometry::Place;
use storm_net::{Change, CharacterList, Ending, Event, Location, Object, Phase, Question, Rules};

use crate::{Character, Log, Objects, one_line};

/// Where events come from. Ask it what is allowed, rather than which it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// The world in this process.
    #[default]
    Offline,
    /// A live one.
    Server,
    /// A capture of one.
    Recording,
}

impl Source {
    /// Whether the user moves the player, rather than watching it.
    pub fn is_steered(self) -> bool {
        self != Self::Recording
    }

    /// Whether the user may fly and teleport.
    pub fn lets_roam(self) -> bool {
        self != Self::Server
    }

    /// Whether it forgets what is out of view without saying so.
    pub fn forgets(self) -> bool {
        self != Self::Offline
    }
}

/// The way into the world.
#[derive(Default)]
pub struct Lobby {
    /// How far it has got.
    pub phase: Phase,
    /// The account's.
    pub characters: CharacterList,
    /// Why a character was refused, or the session is over.
    pub trouble: Option<String>,
    /// Set if the session ended other than by leaving.
    pub has_failed: bool,
}

/// All that the player knows.
#[derive(Default)]
pub struct State {
    /// Of the events.
    pub source: Source,
    /// Logging in.
    pub lobby: Lobby,
    /// Set while the server is not being heard.
    pub is_quiet: bool,
    /// The server's clock in seconds, as last told.
    pub clock: Option<f64>,
    /// The guid of the player's own object, while it is in the world.
    pub player: Option<u32>,
    /// Where the player was last said to be, or else the first object.
    pub whereabouts: Option<Place>,
    /// The player's statistics.
    pub character: Character,
    /// The player among them.
    pub objects: Objects,
    /// The guid of the one that the user has chosen.
    pub selection: Option<u32>,
    /// Not yet answered, oldest first.
    pub questions: Vec<Question>,
    /// It outlasts a change of source.
    pub chat: Log,
}

impl State {
    /// Knowing nothing.
    pub fn new(rules: Rules) -> Self {
        Self { character: Character::new(rules), ..Self::default() }
    }

    /// Starts afresh with the events of `source`.
    pub fn restart(&mut self, source: Source) {
        self.leave_world();
        (self.source, self.lobby, self.is_quiet, self.clock) = (source, Lobby::default(), false, None);
    }

    /// Takes in what has happened.
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Phase(phase) => self.enter(phase),
            Event::WorldName(name) => self.chat.note(format_args!("Connected to {}.", one_line(&name))),
            Event::Characters(mut list) => {
                list.characters.iter_mut().for_each(|character| character.name = one_line(&character.name));
                self.lobby.characters = list;
            }
            Event::Refused(why) => self.lobby.trouble = Some(one_line(&why)),
            Event::Time(seconds) => self.clock = Some(seconds),
            Event::Quiet(is_quiet) => self.is_quiet = is_quiet,
            Event::Ended(ending) => {
                self.enter(Phase::Ended);
                (self.lobby.has_failed, self.lobby.trouble) =
                    (ending != Ending::Left, Some(one_line(&ending.to_string())));
            }
            Event::Player(guid) => self.player = Some(guid),
            Event::Create(object) => {
                self.whereabouts = self.whereabouts.or(object.physics.location.as_ref().map(Location::place));
                self.objects.create(*object);
            }
            Event::Change(guid, change) => {
                self.selection.take_if(|selected| *selected == guid && change == Change::Delete);
                self.objects.change(guid, change);
            }
            Event::Placed { location, teleported } => {
                self.whereabouts = Some(location.place());
                self.selection.take_if(|_| teleported);
            }
            Event::Reported(location) => self.whereabouts = Some(location.place()),
            Event::Stats(stats) => self.character.apply(&stats),
            Event::Question(question) => {
                self.questions.retain(|open| open.id.kind != question.id.kind);
                self.chat.note(one_line(&question.to_string()));
                self.questions.push(question);
            }
            Event::Settled(id) => self.questions.retain(|open| open.id != id),
            Event::Chat(chat) => self.chat.add(&chat),
            Event::Teleporting | Event::UseDone => {}
        }
    }

    /// The player's own object.
    pub fn own(&self) -> Option<&Object> {
        self.objects.get(self.player?)
    }

    /// Whether `house` keeps the player out.
    pub fn is_barred_by(&self, house: &Object) -> bool {
        let (Some(owner @ 1..), Some(access)) = (house.weenie.house_owner, &house.weenie.house_access) else {
            return false;
        };
        let monarch = self.own().and_then(|own| own.weenie.monarch).filter(|&monarch| monarch != 0);
        let is_welcome = |player: u32| player == owner || player == access.monarch || access.guests.contains(&player);
        !(access.is_open || monarch == Some(access.monarch) || self.player.is_some_and(is_welcome))
    }

    fn enter(&mut self, phase: Phase) {
        self.lobby.phase = phase;
        match phase {
            Phase::Choosing | Phase::Ended => self.leave_world(),
            _ => self.lobby.trouble = None,
        }
    }

    fn leave_world(&mut self) {
        (self.player, self.whereabouts, self.objects, self.selection, self.questions) = Default::default();
        self.character.forget();
    }
}
