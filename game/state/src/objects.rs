//! Every object that the player has been told of, whole and up to date.

use std::time::Duration;

use rustc_hash::FxHashMap;
use storm_geometry::{CellId, behaviour};
use storm_net::key::{data_id, flag, guid, integer, text};
use storm_net::{Change, Hold, Location, Movement, Object, Update, Value, Weenie};

use crate::chat::one_line;

/// For 25 s after an object has left the player's view, ACE takes it as known and would not describe it again. After
/// that it says nothing more of it, not even that it is gone.
const KEPT_OUT_OF_VIEW: Duration = Duration::from_secs(26);
/// A longer chain of holders and containers, or a ring of them, is nowhere.
const MOST_OWNERS: usize = 4;

#[derive(Clone, Copy)]
enum Whereabouts {
    /// Or last seen there, if it has been picked up.
    In(CellId),
    /// Held or worn by this object, or inside it.
    With(u32),
    Unknown,
}

struct Known {
    object: Object,
    whereabouts: Whereabouts,
}

/// By guid.
#[derive(Default)]
pub struct Objects {
    known: FxHashMap<u32, Known>,
    out_of_view_since: FxHashMap<u32, Duration>,
}

/// Makes its names safe to print.
pub(crate) fn tidy(weenie: &mut Weenie) {
    (weenie.name, weenie.plural_name) = (one_line(&weenie.name), weenie.plural_name.as_deref().map(one_line));
}

fn resize(stack: &mut Weenie, size: u32) {
    let short = |number: u64| u16::try_from(number).unwrap_or(u16::MAX);
    stack.burden = stack.burden.map(|burden| short(u64::from(burden) * u64::from(size) / u64::from(stack.count())));
    stack.stack_size = Some(short(size.into()));
}

/// Container, wielder and slot are left out: ACE says 0 for them when an item is put on.
fn update(it: &mut Weenie, update: Update) {
    match update {
        Update::Stack { size, value } => {
            resize(it, size);
            it.value = Some(value);
        }
        Update::Set(key, Value::Integer(value)) => {
            let value = value.max(0) as u32;
            let short = Some(u16::try_from(value).unwrap_or(u16::MAX));
            match key {
                integer::BURDEN => it.burden = short,
                integer::VALID_SLOTS => it.valid_slots = Some(value),
                integer::LARGEST_STACK => it.largest_stack = short,
                integer::STACK_SIZE => resize(it, value),
                integer::USABILITY => it.usability = Some(value),
                integer::ICON_EFFECTS => it.icon_effects = Some(value),
                integer::VALUE => it.value = Some(value),
                integer::MOST_USES => it.most_uses = short,
                integer::USES_LEFT => it.uses_left = short,
                integer::RADAR_COLOUR => it.radar_colour = value.try_into().ok(),
                integer::RADAR_BEHAVIOUR => it.radar_behaviour = value.try_into().ok(),
                integer::KILLER_STATUS => it.set_killer_status(value),
                _ => {}
            }
        }
        Update::Set(key, Value::Flag(is_set)) => {
            let (bit, is_set) = match key {
                flag::STUCK => (behaviour::STUCK, is_set),
                flag::LOCKED => (behaviour::OPENABLE, !is_set),
                flag::ATTACKABLE => (behaviour::ATTACKABLE, is_set),
                flag::HIDDEN_FROM_INTERFACE => (behaviour::HIDDEN_FROM_INTERFACE, is_set),
                _ => return,
            };
            it.behaviour = if is_set { it.behaviour | bit } else { it.behaviour & !bit };
        }
        Update::Set(text::NAME, Value::Text(name)) => it.name = one_line(&name),
        Update::Set(data_id::ICON, Value::DataId(id)) => it.icon = id,
        Update::Set(data_id::ICON_OVERLAY, Value::DataId(id)) => it.icon_overlay = Some(id),
        Update::Set(data_id::ICON_UNDERLAY, Value::DataId(id)) => it.icon_underlay = Some(id),
        Update::Set(guid::MONARCH, Value::Guid(monarch)) => it.monarch = Some(monarch),
        Update::Set(guid::HOUSE_OWNER, Value::Guid(owner)) => it.house_owner = Some(owner),
        _ => {}
    }
}

impl Known {
    fn attach(&mut self, holder: Hold) {
        (self.object.physics.parent, self.object.physics.location) = (Some(holder), None);
        self.whereabouts = Whereabouts::With(holder.guid);
    }
}

impl Objects {
    /// As it is now.
    pub fn get(&self, guid: u32) -> Option<&Object> {
        self.known.get(&guid).map(|known| &known.object)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Object> {
        self.known.values().map(|known| &known.object)
    }

    /// What `holder` lists as being in its hands, but was described before it with no word of that.
    pub fn strays_of<'a>(&'a self, holder: &'a Object) -> impl Iterator<Item = (&'a Object, Hold)> {
        holder.physics.children.iter().filter_map(|held| {
            let stray =
                self.get(held.guid).filter(|it| it.physics.parent.is_none() && it.physics.location.is_none())?;
            Some((stray, Hold { guid: holder.guid, location: held.location }))
        })
    }

    pub(crate) fn create(&mut self, mut object: Object) {
        for (guid, holder) in self.strays_of(&object).map(|(it, holder)| (it.guid, holder)).collect::<Vec<_>>() {
            self.known.entry(guid).and_modify(|stray| stray.attach(holder));
        }
        tidy(&mut object.weenie);
        let (physics, weenie) = (&object.physics, &object.weenie);
        let owner = physics.parent.map(|parent| parent.guid).or(weenie.wielder).or(weenie.container);
        let whereabouts = match physics.location {
            Some(location) if physics.parent.is_none() => Whereabouts::In(location.position.cell),
            _ => owner.map_or(Whereabouts::Unknown, Whereabouts::With),
        };
        self.out_of_view_since.remove(&object.guid);
        self.known.insert(object.guid, Known { object, whereabouts });
    }

    /// It is in view for as long as `holder` is; with none, it is nowhere.
    pub(crate) fn entrust(&mut self, guid: u32, holder: Option<u32>) {
        self.known.entry(guid).and_modify(|it| it.whereabouts = holder.map_or(Whereabouts::Unknown, Whereabouts::With));
    }

    /// For the player, whom a server places with an event of its own.
    pub(crate) fn put(&mut self, guid: u32, location: Location) {
        self.known
            .entry(guid)
            .and_modify(|it| (it.object.physics.location, it.object.physics.velocity) = (Some(location), None));
    }

    pub(crate) fn change(&mut self, guid: u32, change: Change) {
        let Some(known) = self.known.get_mut(&guid) else { return };
        let Object { physics, weenie, appearance, .. } = &mut known.object;
        match change {
            Change::Delete => _ = (self.known.remove(&guid), self.out_of_view_since.remove(&guid)),
            Change::Position(update) => {
                (physics.location, physics.parent, physics.placement) = (Some(update.location), None, update.placement);
                (physics.velocity, physics.counters.teleport) = (update.velocity, update.teleport);
                (weenie.container, weenie.wielder, weenie.slot) = (None, None, None);
                known.whereabouts = Whereabouts::In(update.location.position.cell);
            }
            Change::Motion { mut motion, .. } => {
                if let Movement::State { gestures, .. } = &mut motion.movement {
                    gestures.clear();
                }
                physics.motion = Some(motion);
            }
            Change::Vector { velocity, angular_velocity } => {
                (physics.velocity, physics.angular_velocity) = (Some(velocity), Some(angular_velocity));
            }
            Change::State(bits) => physics.state = bits,
            Change::Appearance(new) => *appearance = new,
            Change::Attach { parent, placement, .. } => {
                physics.placement = Some(placement);
                known.attach(parent);
            }
            // It stays with whoever had it: an archer's next arrow is attached again, and never described again.
            Change::PickUp => (physics.location, physics.parent) = (None, None),
            Change::Update(new) => update(weenie, new),
            Change::Access(access) => weenie.house_access = Some(access),
            Change::Sound { .. } | Change::Effect { .. } | Change::Script(_) => {}
        }
    }

    /// The guids of what has been out of view for so long that the server has forgotten it, with all that it held.
    pub fn forgotten(&mut self, player: Option<u32>, now: Duration, is_in_view: impl Fn(CellId) -> bool) -> Vec<u32> {
        let mut gone = Vec::new();
        for &guid in self.known.keys() {
            let whereabouts = |guid: &u32| self.known.get(guid).map(|known| known.whereabouts);
            let owner = |guid: &u32| if let Whereabouts::With(owner) = whereabouts(guid)? { Some(owner) } else { None };
            let is_seen = |it: u32| {
                Some(it) == player || matches!(whereabouts(&it), Some(Whereabouts::In(cell)) if is_in_view(cell))
            };
            if std::iter::successors(Some(guid), owner).take(1 + MOST_OWNERS).any(is_seen) {
                self.out_of_view_since.remove(&guid);
            } else if now >= *self.out_of_view_since.entry(guid).or_insert(now) + KEPT_OUT_OF_VIEW {
                gone.push(guid);
            }
        }
        gone
    }
}
