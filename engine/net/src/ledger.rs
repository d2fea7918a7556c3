//! Sorting fresh messages from stale and early ones.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use crate::limits::{HELD_MESSAGES, HOLD_TIME, OBJECTS, SERIES};
use crate::message::{ObjectCounters, Series};
use crate::{
    Change, Chat, ChatKind, Counters, Event, ItemNews, Location, News, Object, PositionUpdate, Unknown, Update,
    WorldMessage,
};

/// Turns messages about the world into [`Event`]s that can be applied without further checks.
///
/// A change comes out only after its object's creation, and only if it is newer than the last of its kind. A
/// [`Session`](crate::Session) has a ledger of its own; make one to play a [`Recording`](crate::Recording).
#[derive(Default)]
pub struct Ledger {
    /// Whether the game moves the player itself, which makes the server's word on that an echo.
    playing: bool,
    player: Option<u32>,
    objects: HashMap<u32, Known>,
    /// Counts messages, to tell which objects were heard of longest ago.
    clock: u64,
    held: VecDeque<Held>,
    /// Of the updates that do not name their object.
    own_updates: UpdateCounters,
    events: VecDeque<Event>,
}

struct Known {
    counters: ObjectCounters,
    created_at: Option<Location>,
    /// What it is in, or who wears it.
    holder: Option<u32>,
    heard: u64,
    updates: UpdateCounters,
}

#[derive(Default)]
struct UpdateCounters(HashMap<Series, u8>);

impl UpdateCounters {
    /// Whether it is no older than the last of its series. Servers skip numbers, and some repeat them.
    fn admit(&mut self, update: &Update, counter: Option<u8>) -> bool {
        let Some(new) = counter.filter(|_| self.0.len() < SERIES) else { return true };
        let last = self.0.entry(update.series()).or_insert(new);
        let is_fresh = new.wrapping_sub(*last) as i8 >= 0;
        if is_fresh {
            *last = new;
        }
        is_fresh
    }
}

struct Held {
    since: Duration,
    awaits: u32,
    message: WorldMessage,
}

/// Whether `new` comes after `old`, on a counter that wraps.
fn is_after(new: u16, old: u16) -> bool {
    new.wrapping_sub(old) as i16 > 0
}

/// Moves a counter on to `new` if that is later, and says whether it was.
fn advance(counter: &mut u16, new: u16) -> bool {
    let later = is_after(new, *counter);
    if later {
        *counter = new;
    }
    later
}

impl Ledger {
    /// A ledger for watching: the player's own positions and motions come out like anyone else's.
    pub fn for_watching() -> Self {
        Self::default()
    }

    /// A ledger for a game that moves the player itself.
    pub fn for_playing() -> Self {
        Self { playing: true, ..Self::default() }
    }

    /// Takes in a message that came at `now`, counted from any fixed moment.
    pub fn accept(&mut self, now: Duration, message: WorldMessage) {
        self.clock += 1;
        while self.held.pop_front_if(|held| now > held.since + HOLD_TIME).is_some() {}
        match message {
            WorldMessage::Update { ref update, .. }
            | WorldMessage::Change { change: Change::Update(ref update), .. }
                if !update.is_known() =>
            {
                self.skip(Unknown::Property, 1)
            }
            WorldMessage::Unknown => self.skip(Unknown::Event, 1),
            WorldMessage::Player(guid) => {
                self.player = Some(guid);
                self.events.push_back(Event::Player(guid));
                // A retail server's creation can overtake this message.
                let location = self.objects.get(&guid).and_then(|known| known.created_at);
                self.events.extend(location.map(|location| Event::Placed { location, teleported: true }));
            }
            WorldMessage::Create(object) => self.create(now, object),
            WorldMessage::Change { .. } => self.route(now, message),
            WorldMessage::Teleport(counter) => {
                // Retail servers send the counter from before the teleport, and ACE the one from after it.
                if self.counters().is_some_and(|own| !is_after(own.teleport, counter)) {
                    self.events.push_back(Event::Teleporting);
                }
            }
            WorldMessage::Chat(Chat { kind: ChatKind::Code(code), .. }) if !code.is_worth_telling() => {}
            WorldMessage::Chat(chat) => self.events.push_back(Event::Chat(chat)),
            WorldMessage::UseDone(error) => {
                let words = error.is_worth_telling().then(|| Event::Chat(Chat::unspoken(ChatKind::Code(error), "")));
                self.events.extend(words.into_iter().chain([Event::UseDone]))
            }
            WorldMessage::Update { counter, update } => {
                self.events.extend(self.own_updates.admit(&update, counter).then_some(Event::Update(update)));
            }
            WorldMessage::News(news) => self.pass_on(news),
            WorldMessage::Question(question) => self.events.push_back(Event::Question(question)),
            WorldMessage::Withdrawn(id) => self.events.push_back(Event::Settled(id)),
        }
    }

    /// The next event, if there is one.
    pub fn poll(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The player's newest counters, once the player has been created.
    #[doc(hidden)]
    pub fn counters(&self) -> Option<Counters> {
        let ObjectCounters { instance, server_control, teleport, force_position, .. } =
            self.objects.get(&self.player?)?.counters;
        Some(Counters { instance, server_control, teleport, force_position })
    }

    fn skip(&mut self, what: Unknown, count: usize) {
        self.events.extend((count > 0).then_some(Event::Skipped(what, count)));
    }

    fn pass_on(&mut self, mut news: News) {
        match &mut news {
            News::Appraisal(appraisal) => self.skip(Unknown::Property, appraisal.properties.retain_known()),
            News::Description(description) => {
                // Each visit to the world counts afresh.
                self.own_updates = UpdateCounters::default();
                self.skip(Unknown::Property, description.properties.retain_known());
                self.skip(Unknown::WindowSetting, description.belongings.is_none().into());
            }
            &mut News::Item(ItemNews::Stowed { item, container, .. }) => self.entrust(item, Some(container)),
            &mut News::Item(ItemNews::Worn { item, .. }) => self.entrust(item, self.player),
            &mut News::Item(ItemNews::Dropped(item)) => self.entrust(item, None),
            _ => {}
        }
        self.events.push_back(Event::News(news));
    }

    fn entrust(&mut self, item: u32, holder: Option<u32>) {
        self.objects.entry(item).and_modify(|known| known.holder = holder);
    }

    fn create(&mut self, now: Duration, mut object: Box<Object>) {
        let (guid, counters, location) = (object.guid, object.physics.counters, object.physics.location);
        let old = self.objects.get(&guid).map(|known| known.counters);
        if old.is_some_and(|old| is_after(old.instance, counters.instance)) {
            return;
        }
        let same_life = old.filter(|old| old.instance == counters.instance);
        object.rebuild |= old.is_some() && same_life.is_none();
        self.make_room();
        let (holder, updates) = (object.weenie.wielder.or(object.weenie.container), UpdateCounters::default());
        // The counters are taken even if they are lower: ACE restarts them when it loads a landblock again.
        self.objects.insert(guid, Known { counters, created_at: location, holder, heard: self.clock, updates });
        self.events.push_back(Event::Create(object));

        let teleported = same_life.is_none_or(|old| is_after(counters.teleport, old.teleport));
        let corrected = same_life.is_some_and(|old| is_after(counters.force_position, old.force_position));
        if self.player == Some(guid) && (teleported || corrected) {
            self.events.extend(location.map(|location| Event::Placed { location, teleported }));
        }
        if self.held.iter().any(|held| held.awaits == guid) {
            let (ready, rest): (VecDeque<_>, _) = self.held.drain(..).partition(|held| held.awaits == guid);
            self.held = rest;
            ready.into_iter().for_each(|held| self.route(now, held.message));
        }
    }

    /// Whether the player has it, or has the pack that it is in.
    fn is_carried(&self, item: u32) -> bool {
        let holder = |guid: &u32| self.objects.get(guid)?.holder;
        std::iter::successors(holder(&item), holder).take(2).any(|guid| Some(guid) == self.player)
    }

    fn make_room(&mut self) {
        if self.objects.len() >= OBJECTS {
            // A server says nothing of these for days, and never describes them again.
            for item in Vec::from_iter(self.objects.keys().copied().filter(|&guid| self.is_carried(guid))) {
                self.objects.entry(item).and_modify(|known| known.heard = self.clock);
            }
            let mut times: Vec<_> = self.objects.values().map(|known| known.heard).collect();
            let median = *times.select_nth_unstable(OBJECTS / 2).1;
            self.objects.retain(|&guid, known| known.heard > median || self.player == Some(guid));
        }
    }

    /// Applies a change, holds it, or drops it as being about an earlier life.
    fn route(&mut self, now: Duration, message: WorldMessage) {
        let WorldMessage::Change { guid, instance, ref change, .. } = message else { return };
        let parent = match *change {
            Change::Attach { parent, parent_instance, .. } => Some((parent.guid, Some(parent_instance))),
            _ => None,
        };
        for (needed, instance) in parent.into_iter().chain([(guid, instance)]) {
            let known = self.objects.get(&needed).map(|known| known.counters.instance);
            match (known, instance) {
                (Some(known), Some(meant)) if is_after(known, meant) => return,
                // Never held: ACE deletes what we were not told of, and creates it later under the same instance.
                _ if *change == Change::Delete => {}
                (Some(known), meant) if meant.is_none_or(|meant| meant == known) => {}
                _ => {
                    if self.held.len() == HELD_MESSAGES {
                        self.held.pop_front();
                    }
                    return self.held.push_back(Held { since: now, awaits: needed, message });
                }
            }
        }
        if let WorldMessage::Change { counter, change, .. } = message {
            self.apply(guid, counter, change);
        }
    }

    fn apply(&mut self, guid: u32, counter: Option<u16>, change: Change) {
        let Some(known) = self.objects.get_mut(&guid) else { return };
        known.heard = self.clock;
        let (counters, is_player) = (&mut known.counters, self.player == Some(guid));
        let steered = is_player && self.playing;
        let is_fresh = |last: &mut u16| counter.is_none_or(|counter| advance(last, counter));
        let wanted = match change {
            Change::Position(PositionUpdate { location, teleport, force_position, .. }) => {
                let fresh = !is_after(counters.teleport, teleport) && is_fresh(&mut counters.position);
                let teleported = advance(&mut counters.teleport, teleport);
                if (advance(&mut counters.force_position, force_position) || teleported) && is_player {
                    return self.events.push_back(Event::Placed { location, teleported });
                }
                fresh && !steered
            }
            Change::Motion { ref motion, server_control } => {
                let fresh = !is_after(counters.server_control, server_control) && is_fresh(&mut counters.movement);
                advance(&mut counters.server_control, server_control);
                fresh && !(steered && motion.autonomous)
            }
            Change::Attach { .. } | Change::PickUp => is_fresh(&mut counters.position),
            // A vector about the player only repeats a jump that the game has made already.
            Change::Vector { .. } => is_fresh(&mut counters.vector) && !steered,
            Change::State(_) => is_fresh(&mut counters.state),
            Change::Appearance(_) => is_fresh(&mut counters.visual),
            Change::Delete => !steered && self.objects.remove(&guid).is_some(),
            Change::Sound { .. } | Change::Effect { .. } | Change::Script(_) => true,
            Change::Update(ref update) => known.updates.admit(update, counter.map(|counter| counter as u8)),
            Change::Access(_) => true,
        };
        if wanted {
            self.events.push_back(Event::Change(guid, change));
        }
    }
}
