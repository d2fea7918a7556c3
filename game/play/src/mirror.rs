//! Keeps a state and a scene in step with a link. This is the game's one event loop.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use storm_actors::Actors;
use storm_geometry::{CellId, Place, Position, behaviour, state};
use storm_link::{Link, Sightings};
use storm_net::{Change, Event, Phase, Update, Value};
use storm_state::{Object, State, Tables};
use storm_walker::{Scenery, Surroundings};
use storm_world::{Land, World};

use crate::translate;
use crate::view::is_in_view;

/// What is out of view is looked for this often, and whenever the player changes cell.
const SWEEP_PERIOD: Duration = Duration::from_secs(1);

/// A landblock's generated scenery, for collision.
pub fn scenery_of(land: &Arc<Land>) -> Scenery {
    let land = land.clone();
    Arc::new(move |landblock| land.scenery(landblock))
}

/// What a link has said, and the same as things that can be seen and bumped into.
pub struct Mirror {
    /// What is known.
    pub state: State,
    /// What is shown.
    pub actors: Actors,
    /// What is solid.
    pub surroundings: Surroundings,
    /// If this is set, each event is also added to it.
    pub copies: Option<Vec<Event>>,
    pub(crate) link: Box<dyn Link>,
    /// The frames' time so far.
    pub(crate) now: Duration,
    /// When and from where the view was last swept.
    swept: Option<(Duration, CellId)>,
}

fn empty_scene(world: &World) -> Result<(Actors, Surroundings)> {
    let surroundings = Surroundings::new(world.land.dats.clone(), scenery_of(&world.land))?;
    Ok((Actors::new(world, surroundings.shapes().clone()), surroundings))
}

/// Whether the user is told of an object at all.
pub(crate) fn is_listed(object: &Object) -> bool {
    !object.weenie.is(behaviour::UNLISTED) && object.physics.state & (state::NOT_DRAWN | state::HIDDEN) == 0
}

pub(crate) fn whereabouts(state: &State, actors: &Actors) -> Option<Place> {
    state.player.and_then(|guid| actors.figure(guid)).map(|figure| figure.place).or(state.whereabouts)
}

impl Mirror {
    /// Nothing has been heard yet.
    pub fn new(world: &World, link: Box<dyn Link>) -> Result<Self> {
        let ((actors, surroundings), mut state) =
            (empty_scene(world)?, State::new(Tables::from_dats(&world.land.dats)));
        state.restart(link.source());
        Ok(Self { state, actors, surroundings, copies: None, link, now: Duration::ZERO, swept: None })
    }

    /// Empties the world, and follows `link` from now on. Gives the one that it had.
    pub(crate) fn join(&mut self, link: Box<dyn Link>) -> Box<dyn Link> {
        self.empty();
        self.state.restart(link.source());
        std::mem::replace(&mut self.link, link)
    }

    /// Shows the same state in another world.
    pub(crate) fn move_into(&mut self, world: &World) -> Result<()> {
        (self.actors, self.surroundings) = empty_scene(world)?;
        self.state.change_tables(Tables::from_dats(&world.land.dats));
        for object in self.state.objects.iter() {
            translate::creation(object, |event| self.actors.apply(object.guid, event));
        }
        self.bar_houses();
        Ok(())
    }

    /// Lets `seconds` pass for the link, and takes in what it says. `viewer` is the player's feet, or the eye where
    /// there is no player; `hear` is shown each event first.
    pub fn listen(&mut self, seconds: f32, viewer: Position, mut hear: impl FnMut(&Event)) {
        self.now += Duration::try_from_secs_f32(seconds).unwrap_or_default();
        let of = |guid: u32| self.actors.figure(guid).map(|figure| figure.place.position());
        if seconds > 0.0 {
            self.link.advance(seconds, &Sightings { viewer, of: &of });
        }
        let mut cell = viewer.cell;
        while let Some(event) = self.link.poll() {
            hear(&event);
            self.copies.iter_mut().for_each(|copies| copies.push(event.clone()));
            if let Event::Placed { location, .. } = &event {
                cell = location.position.cell;
            }
            let is_patch = matches!(event, Event::Patched(_));
            self.apply(event);
            self.forget_unseen(cell);
            if is_patch {
                // What follows needs the world that is made of those records.
                break;
            }
        }
        self.forget_unseen(cell);
        self.state.is_performing = self.actors.is_player_performing();
        self.state.pass_time(self.link.clock().unwrap_or(self.now));
        self.pass_on_requests();
    }

    /// Sends what the state has to ask.
    pub(crate) fn pass_on_requests(&mut self) {
        while let Some(request) = self.state.next_request() {
            self.link.request(request).unwrap_or_else(|why| self.state.chat.note(why));
        }
    }

    /// Where the player is shown, or else was last heard of.
    pub fn whereabouts(&self) -> Option<Place> {
        whereabouts(&self.state, &self.actors)
    }

    fn apply(&mut self, event: Event) {
        let is_about_houses = match &event {
            Event::Create(object) => object.weenie.house_access.is_some() || Some(object.guid) == self.state.player,
            Event::Change(_, change) => {
                matches!(change, Change::Access(_) | Change::Update(Update::Set(_, Value::Guid(_))))
            }
            _ => false,
        };
        match event {
            Event::Phase(Phase::Choosing) | Event::Ended(_) => self.empty(),
            Event::Change(guid, Change::Delete) => self.surroundings.space_mut().bar(guid, false),
            _ => {}
        }
        translate::event(&event, &self.state, |guid, event| self.actors.apply(guid, event));
        let restyled = if let Event::Change(guid, Change::Update(_)) = event { Some(guid) } else { None };
        self.state.apply(event);
        if let Some(object) = restyled.and_then(|guid| self.state.objects.get(guid)) {
            self.actors.apply(object.guid, storm_actors::Event::Behaviour(object.weenie.behaviour));
        }
        if is_about_houses {
            self.bar_houses();
        }
    }

    fn bar_houses(&mut self) {
        for house in self.state.objects.iter().filter(|object| object.weenie.house_access.is_some()) {
            self.surroundings.space_mut().bar(house.guid, self.state.is_barred_by(house));
        }
    }

    fn empty(&mut self) {
        for object in self.state.objects.iter() {
            self.actors.apply(object.guid, storm_actors::Event::Remove);
            self.surroundings.space_mut().bar(object.guid, false);
        }
    }

    /// `own` is the cell of a player that the user steers.
    fn forget_unseen(&mut self, own: CellId) {
        let State { source, whereabouts, player, objects, .. } = &mut self.state;
        let from = if source.is_steered() { own } else { whereabouts.map_or(own, |place| place.cell) };
        let now = self.link.clock().unwrap_or(self.now);
        if source.forgets() && self.swept.is_none_or(|(then, there)| there != from || now >= then + SWEEP_PERIOD) {
            self.swept = Some((now, from));
            let gone = objects.forgotten(*player, now, |cell| is_in_view(self.surroundings.space(), from, cell));
            gone.into_iter().for_each(|guid| self.apply(Event::Change(guid, Change::Delete)));
        }
    }
}
