//! The one place that events change.

mod belongings;
mod casting;
mod company;
mod dealings;
mod doing;
mod errands;
mod fighting;
mod foes;
mod plans;
mod retelling;
mod snapshot;
mod trading;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use storm_geometry::Place;
use storm_net::chat_type::MAGIC;
use storm_net::{
    Appraisal, Book, Change, Chat, ChatKind, Ending, Event, Location, Object, Options, Phase, Question, Request, Sky,
    Unknown, Update, Vendor,
};

use self::casting::Casting;
pub use self::company::Company;
use self::errands::Errands;
use self::fighting::Fight;
pub use self::retelling::Glimpse;
pub use self::snapshot::Snapshot;
pub use self::trading::Trade;
use crate::blows::{Harm, read_spell_damage};
use crate::character::Character;
use crate::chat::{Log, one_line, paragraphs};
use crate::deed::Deed;
use crate::inventory::Inventory;
use crate::objects::Objects;
use crate::playback::Playback;
use crate::source::{Lobby, Skipped, Source};
use crate::tables::Tables;

/// Past this many, the oldest are left to the chat.
const POPUPS: usize = 16;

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
    /// As a recording last had it.
    pub sky: Option<Sky>,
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
    /// From the dats.
    pub tables: Arc<Tables>,
    /// Those that the server keeps, and the shortcuts.
    pub options: Options,
    /// The guid of what is being appraised; [`report`](Self::report) has the rest.
    pub examined: Option<u32>,
    /// The one that the player is dealing with.
    pub vendor: Option<Vendor>,
    /// The one that is open.
    pub trade: Option<Trade>,
    /// The book or sign that is being read. Its text is safe to print.
    pub book: Option<Book>,
    /// The server's messages that wait to be read, oldest first; safe to print.
    pub popups: VecDeque<String>,
    /// Since the source last changed.
    pub skipped: Skipped,
    /// Fellows, allegiance and friends.
    pub company: Company,
    /// Set by whoever shows the player, while its body is still doing what the server had it do.
    pub is_performing: bool,
    playback: Option<Playback>,
    fight: Fight,
    casting: Casting,
    inventory: Inventory,
    /// The chest or corpse.
    opened: Option<u32>,
    appraisals: FxHashMap<u32, Appraisal>,
    /// A creature, and the share that it has left.
    health: Option<(u32, f32)>,
    /// The selection as of the last frame, and the creature whose health has been asked for.
    noted_selection: Option<u32>,
    watched: Option<u32>,
    aiming: Option<u32>,
    warning: Option<(String, Deed)>,
    errands: Errands,
    requests: VecDeque<Request>,
    now: Duration,
    revision: u64,
}

impl State {
    /// Knowing nothing.
    pub fn new(tables: impl Into<Arc<Tables>>) -> Self {
        let tables = tables.into();
        Self { character: Character::new(tables.clone()), tables, ..Self::default() }
    }

    /// Goes on with the tables of other dats.
    pub fn change_tables(&mut self, tables: Tables) {
        self.tables = Arc::new(tables);
        self.character.tables = self.tables.clone();
        self.revision += 1;
    }

    /// It changes whenever anything that a panel shows does, but not as things move.
    pub fn revision(&self) -> u64 {
        self.revision + self.chat.added()
    }

    /// As [`pass_time`](Self::pass_time) last gave it.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The clock of a recording.
    pub fn playback(&self) -> Option<Playback> {
        self.playback
    }

    /// Takes that from the link.
    pub fn follow_playback(&mut self, playback: Option<Playback>) {
        let last = std::mem::replace(&mut self.playback, playback);
        self.revision += u64::from(last.as_ref().map(Playback::digest) != playback.as_ref().map(Playback::digest));
    }

    /// Starts afresh with the events of `source`.
    pub fn restart(&mut self, source: Source) {
        self.leave_world();
        (self.source, self.lobby, self.is_quiet, self.clock) = (source, Lobby::default(), false, None);
        self.skipped = Skipped::default();
    }

    /// Takes in what has happened.
    pub fn apply(&mut self, event: Event) {
        self.revision += u64::from(self.is_shown(&event));
        match event {
            Event::Phase(phase) => self.enter(phase),
            Event::WorldName(name) => self.chat.note(format_args!("Connected to {}.", one_line(&name))),
            Event::Characters(mut list) => {
                list.characters.iter_mut().for_each(|character| character.name = one_line(&character.name));
                self.lobby.trouble.take_if(|_| list != self.lobby.characters);
                self.lobby.characters = list;
            }
            Event::Refused(why) => self.lobby.trouble = Some(one_line(&why)),
            Event::Time(seconds) => (self.clock, self.sky) = (Some(seconds), None),
            Event::Sky(sky) => self.sky = Some(sky),
            Event::Quiet(is_quiet) => self.is_quiet = is_quiet,
            Event::Ended(ending) => {
                self.enter(Phase::Ended);
                (self.lobby.has_failed, self.lobby.trouble) =
                    (ending != Ending::Left, Some(one_line(&ending.to_string())));
            }
            Event::Patching(progress) => self.lobby.patching = Some(progress).filter(|it| it.done < it.total),
            Event::Patched(patches) => self.lobby.patches = patches,
            Event::Player(guid) => self.player = Some(guid),
            Event::Create(object) => self.create(*object),
            Event::Change(guid, change) => self.change(guid, change),
            Event::Placed { location, teleported } => self.place_player(location, teleported),
            Event::Reported(location) => self.whereabouts = Some(location.place()),
            Event::Acted(action) => self.watch(action),
            Event::Update(update) => self.update_character(update),
            Event::News(news) => self.hear(news),
            Event::Skipped(Unknown::Event, count) => self.skipped.events += count,
            Event::Skipped(Unknown::Property, count) => self.skipped.properties += count,
            Event::Skipped(Unknown::WindowSetting, count) => self.skipped.window_settings += count,
            Event::Question(question) => {
                self.questions.retain(|open| open.id.kind != question.id.kind);
                self.chat.note(one_line(&question.to_string()));
                self.questions.push(question);
            }
            Event::Settled(id) => self.questions.retain(|open| open.id != id),
            Event::Chat(chat) => self.hear_chat(&chat),
            Event::UseDone => self.end_use(),
            Event::Teleporting | Event::Overlay(_) => {}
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

    fn is_shown(&self, event: &Event) -> bool {
        let is_in_a_panel = |guid: u32| {
            let windows = [
                self.vendor.as_ref().map(|it| it.guid),
                self.trade.as_ref().map(|it| it.partner),
                self.book.as_ref().map(|it| it.guid),
            ];
            let is_offered = self.trade.as_ref().is_some_and(|trade| trade.theirs.contains(&guid));
            let is_named = [self.player, self.selection, self.examined, self.opened, self.awaited_item()]
                .iter()
                .chain(&windows)
                .any(|&it| it == Some(guid));
            is_named || is_offered || self.is_within_reach(guid)
        };
        match event {
            Event::Create(object) => {
                let holder = object.weenie.container.or(object.weenie.wielder);
                is_in_a_panel(object.guid) || holder.is_some_and(is_in_a_panel)
            }
            Event::Change(guid, Change::Delete | Change::Update(_)) => is_in_a_panel(*guid),
            Event::Change(..) | Event::Time(_) | Event::Sky(_) | Event::Reported(_) | Event::Skipped(..) => false,
            _ => true,
        }
    }

    /// Whether it is carried, or in the open container.
    fn is_within_reach(&self, item: u32) -> bool {
        [self.player, self.opened].into_iter().flatten().any(|holder| self.inventory.is_with(item, holder))
    }

    fn create(&mut self, object: Object) {
        let guid = object.guid;
        self.whereabouts = self.whereabouts.or(object.physics.location.as_ref().map(Location::place));
        if let Some(motion) = object.physics.motion.as_ref().filter(|_| self.player == Some(guid)) {
            self.take_stance(motion.stance);
        }
        self.objects.create(object);
        self.stow_new(guid);
        self.keep_in_view_if_offered(guid);
    }

    fn place_player(&mut self, location: Location, teleported: bool) {
        self.whereabouts = Some(location.place());
        self.player.inspect(|&player| self.objects.put(player, location));
        if teleported {
            (self.selection, self.vendor) = (None, None);
            self.close_container();
            self.stop_attacking();
        }
    }

    fn hear_chat(&mut self, chat: &Chat) {
        self.chat.add(chat);
        if chat.kind == ChatKind::Popup {
            self.popups.push_back(paragraphs(&chat.text));
            self.popups.drain(..self.popups.len().saturating_sub(POPUPS));
        } else if chat.kind == ChatKind::System(MAGIC)
            && let Some((is_taken, points, is_critical)) = read_spell_damage(&chat.text)
        {
            self.show_blow(if is_taken { self.player } else { self.fight.target }, Harm::Points(points), is_critical);
        }
    }

    fn change(&mut self, guid: u32, change: Change) {
        let had_died = self.has_died();
        let was_alive = matches!(change, Change::Delete | Change::Motion { .. }) && self.is_alive(guid);
        match &change {
            Change::Motion { motion, .. } if self.player == Some(guid) => self.take_stance(motion.stance),
            Change::Delete => {
                if was_alive {
                    self.lose(guid);
                }
                for named in [&mut self.selection, &mut self.examined] {
                    named.take_if(|it| *it == guid);
                }
                self.vendor.take_if(|vendor| vendor.guid == guid);
                self.appraisals.remove(&guid);
                self.inventory.take(guid);
                self.forget_contents(guid);
                self.errands.answer(guid);
            }
            Change::Update(Update::Stack { .. }) => self.errands.answer(guid),
            Change::Update(update) if self.player == Some(guid) => self.update_character(update.clone()),
            _ => {}
        }
        self.objects.change(guid, change);
        self.revision += u64::from(had_died != self.has_died());
        if was_alive && self.objects.get(guid).is_some() && !self.is_alive(guid) {
            self.revision += 1;
            self.lose(guid);
        }
    }

    fn enter(&mut self, phase: Phase) {
        self.lobby.phase = phase;
        self.lobby.patching.take_if(|_| phase != Phase::Playing);
        match phase {
            Phase::Choosing | Phase::Ended => self.leave_world(),
            _ => self.lobby.trouble = None,
        }
    }

    fn leave_world(&mut self) {
        let Self { source, lobby, is_quiet, clock, chat, tables, skipped, now, revision, .. } = std::mem::take(self);
        *self =
            Self { source, lobby, is_quiet, clock, chat, skipped, now, revision: revision + 1, ..Self::new(tables) };
    }
}
