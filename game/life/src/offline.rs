//! Stands in for a server in the demo world: its people, doors and portals.

use storm_animation::command::{OFF, ON, PEACE};
use storm_assets::Appearance;
use storm_demo::{Body, Outfit, Population, Stop};
use storm_geometry::{Landblock, Place, Pose, Position, behaviour, heading_of, state};
use ultraviolet::Vec3;

use crate::{Command, Creation, Event, Journey, Life, Motion};

const FIRST_DOOR: u32 = 0x7000_0000;
const FIRST_PORTAL: u32 = 0x7100_0000;
const FIRST_PERSON: u32 = 0x8000_0000;
const WAVE: u16 = 0x87;

/// Things can be used from this many metres.
const USE_REACH: f32 = 4.0;
/// A portal takes a player whose feet are this near its own.
const PORTAL_REACH: f32 = 1.0;
/// Seconds that a door is given to swing. As on a server, it cannot be used meanwhile.
const SWING: f32 = 1.0;
/// Seconds that a door stays open for the player, which is a server's default.
const OPEN_FOR_PLAYER: f32 = 30.0;
/// And after one of the townsfolk has passed.
const OPEN_BEHIND: f32 = 2.0;
/// A walker this near a stop has reached it.
const ARRIVED: f32 = 0.25;
/// A walker who takes this many seconds longer than one a metre is put at its stop.
const PATIENCE: f32 = 10.0;

pub(crate) fn appearance(outfit: &Outfit) -> Appearance {
    Appearance {
        base_palette: outfit.base_palette,
        sub_palettes: outfit.sub_palettes.clone(),
        textures: outfit.texture_swaps.iter().map(|swap| (swap.part, swap.old, swap.new)).collect(),
        parts: outfit.part_swaps.iter().map(|swap| (swap.part, swap.model)).collect(),
    }
}

fn thing(name: &str, body: Body, place: Place) -> Creation {
    let (motion_table, sound_table) = (body.motion_table, body.sound_table);
    Creation { name: name.into(), motion_table, sound_table, ..Creation::new(body.setup, Some(place)) }
}

pub(crate) fn person(name: &str, body: Body, outfit: &Outfit, place: Place) -> Creation {
    Creation { is_creature: true, state: state::CREATURE, appearance: appearance(outfit), ..thing(name, body, place) }
}

fn between(from: Position, to: Position) -> Vec3 {
    to.seen_from(from.cell.landblock()) - from.point
}

/// At one stop, facing the next.
fn standing(route: &[Stop], stop: usize) -> Place {
    let (here, next) = (route[stop].position, route[(stop + 1) % route.len()].position);
    Place { cell: here.cell, pose: Pose::from_heading(here.point, heading_of(between(here, next))), on_ground: false }
}

fn door_motion(is_open: bool) -> Motion {
    Motion { style: PEACE, forward: Some(Command::new(if is_open { ON } else { OFF })), ..Motion::default() }
}

#[derive(Clone, Copy, Default)]
struct DoorState {
    /// Seconds until it shuts; `None` while it is shut.
    open_for: Option<f32>,
    /// Seconds until it has swung.
    swinging_for: f32,
}

#[derive(Clone, Copy, Default)]
struct Walker {
    /// The last that it reached.
    stop: usize,
    is_walking: bool,
    /// Seconds until it sets off, or is given up on.
    timer: f32,
}

/// The life of the demo world, as the events that a server would send.
pub struct Offline {
    population: Population,
    player: u32,
    doors: Vec<DoorState>,
    walkers: Vec<Walker>,
    /// The player's landblock: only what is in it or next to it exists.
    centre: Option<Landblock>,
    /// Whether the player has been out of every portal since the last teleport.
    may_enter_portal: bool,
    events: Vec<(u32, Event)>,
}

impl Offline {
    /// `player` is the guid that portals teleport. Making the player's body is left to the caller.
    pub fn new(population: Population, player: u32) -> Self {
        let (doors, walkers) = (population.doors.len(), population.townsfolk.len());
        let events = Vec::with_capacity(4 * (doors + walkers) + 1);
        let (doors, walkers) = (vec![DoorState::default(); doors], vec![Walker::default(); walkers]);
        Self { population, player, doors, walkers, centre: None, may_enter_portal: true, events }
    }

    /// Moves on by `dt` seconds with the player at `player`, and tells `life` what happens.
    pub fn update(&mut self, dt: f32, player: Position, life: &mut Life) {
        self.follow(player.cell.landblock());
        for index in 0..self.walkers.len() {
            if let Some(label) = life.label(FIRST_PERSON + index as u32) {
                self.walk(index, label.position, dt);
            }
        }
        (0..self.doors.len()).for_each(|index| self.swing(index, dt));
        let mut portals = self.population.portals.iter();
        let entered = portals.find(|portal| between(player, portal.place.position()).mag() < PORTAL_REACH);
        if let (Some(portal), true) = (entered, std::mem::replace(&mut self.may_enter_portal, entered.is_none())) {
            self.events.push((self.player, Event::Teleport(portal.destination)));
        }
        self.events.drain(..).for_each(|(guid, event)| life.apply(guid, event));
    }

    /// The player, at `player`, uses the object `guid`; the next [`Self::update`] tells of it. Says whether that did
    /// anything: it must be a door that is not swinging, or a portal, within 4 m.
    pub fn use_object(&mut self, guid: u32, player: Position) -> bool {
        let is_near = |place: Place| between(player, place.position()).mag() <= USE_REACH;
        let (door, portal) = (guid.wrapping_sub(FIRST_DOOR) as usize, guid.wrapping_sub(FIRST_PORTAL) as usize);
        if let Some(portal) = self.population.portals.get(portal).filter(|portal| is_near(portal.place)) {
            self.events.push((self.player, Event::Teleport(portal.destination)));
            return true;
        }
        let is_usable = self.population.doors.get(door).is_some_and(|door| is_near(door.place));
        match self.doors.get(door).filter(|state| is_usable && state.swinging_for <= 0.0) {
            Some(DoorState { open_for: Some(_), .. }) => self.shut(door),
            Some(_) => self.hold_open(door, OPEN_FOR_PLAYER),
            None => return false,
        }
        true
    }

    /// Creates what comes within range of `centre`, and removes what leaves it.
    fn follow(&mut self, centre: Landblock) {
        let old = self.centre.replace(centre);
        if old == Some(centre) {
            return;
        }
        let events = &mut self.events;
        let mut sync = |guid: u32, home: Position, create: &dyn Fn() -> Creation| match [old, Some(centre)]
            .map(|from| from.is_some_and(|from| from.rings_from(home.cell.landblock()) <= 1))
        {
            [false, true] => events.push((guid, Event::Create(Box::new(create())))),
            [true, false] => events.push((guid, Event::Remove)),
            _ => {}
        };
        for ((guid, door), DoorState { open_for, .. }) in (FIRST_DOOR..).zip(&self.population.doors).zip(&self.doors) {
            let (motion, state) = (door_motion(open_for.is_some()), open_for.map_or(0, |_| state::ETHEREAL));
            sync(guid, door.place.position(), &|| Creation {
                behaviour: behaviour::DOOR,
                motion,
                state,
                ..thing(&door.name, door.body, door.place)
            });
        }
        for (guid, it) in (FIRST_PORTAL..).zip(&self.population.portals) {
            let state = state::ETHEREAL | state::LIT;
            sync(guid, it.place.position(), &|| Creation {
                behaviour: behaviour::PORTAL,
                state,
                ..thing(&it.name, it.body, it.place)
            });
        }
        for ((guid, it), walker) in (FIRST_PERSON..).zip(&self.population.townsfolk).zip(&mut self.walkers) {
            let Some(first) = it.route.first() else { continue };
            sync(guid, first.position, &|| person(&it.name, it.body, &it.outfit, standing(&it.route, walker.stop)));
            if centre.rings_from(first.position.cell.landblock()) > 1 {
                (walker.is_walking, walker.timer) = (false, 0.0);
            }
        }
    }

    fn walk(&mut self, index: usize, position: Position, dt: f32) {
        let (guid, route, mut walker) =
            (FIRST_PERSON + index as u32, &self.population.townsfolk[index].route, self.walkers[index]);
        walker.timer -= dt;
        let reached = (walker.stop + 1) % route.len();
        let has_arrived = between(position, route[reached].position).xy().mag() < ARRIVED;
        if walker.is_walking && (has_arrived || walker.timer < 0.0) {
            walker = Walker { stop: reached, is_walking: false, timer: route[reached].pause };
            self.events.extend((!has_arrived).then(|| (guid, Event::Teleport(standing(route, reached)))));
            if route[reached].waves {
                self.events.extend(
                    [Event::Motion(Motion::default()), Event::Action(Command::new(WAVE))].map(|event| (guid, event)),
                );
            }
        }
        let (door, next) = (route[walker.stop].door, route[(walker.stop + 1) % route.len()].position);
        let is_ready = walker.is_walking || walker.timer <= 0.0;
        door.filter(|_| is_ready).inspect(|&door| self.hold_open(door, OPEN_BEHIND));
        if is_ready && !walker.is_walking && door.is_none_or(|door| self.doors[door].swinging_for <= 0.0) {
            (walker.is_walking, walker.timer) = (true, between(position, next).mag() + PATIENCE);
            self.events.push((guid, Event::GoTo(Journey::walk(next))));
        }
        self.walkers[index] = walker;
    }

    /// Like a server, it makes a door ethereal as it starts to open, and solid only once it has shut.
    fn hold_open(&mut self, index: usize, seconds: f32) {
        let door = &mut self.doors[index];
        if door.open_for.is_none() {
            door.swinging_for = SWING;
            let events = [Event::Motion(door_motion(true)), Event::State(state::ETHEREAL)];
            self.events.extend(events.map(|event| (FIRST_DOOR + index as u32, event)));
        }
        door.open_for = Some(door.open_for.unwrap_or(0.0).max(seconds));
    }

    fn shut(&mut self, index: usize) {
        self.doors[index] = DoorState { open_for: None, swinging_for: SWING };
        self.events.push((FIRST_DOOR + index as u32, Event::Motion(door_motion(false))));
    }

    fn swing(&mut self, index: usize, dt: f32) {
        let door = &mut self.doors[index];
        let was_swinging = door.swinging_for > 0.0;
        (door.swinging_for, door.open_for) = (door.swinging_for - dt, door.open_for.map(|seconds| seconds - dt));
        match door.open_for {
            Some(..=0.0) => self.shut(index),
            None if was_swinging && door.swinging_for <= 0.0 => {
                self.events.push((FIRST_DOOR + index as u32, Event::State(0)))
            }
            _ => {}
        }
    }
}
