//! Keeps a state and a scene in step with a link. This is the game's one event loop.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use storm_actors::Actors;
use storm_geometry::{CellId, Place, Position, behaviour, state};
use storm_link::{Link, Recorder, Sightings};
use storm_net::{Change, Event, InputError, Phase, Request, Update, Value};
use storm_state::{Cue, Object, State, Tables};
use storm_walker::{Scenery, Surroundings};
use storm_world::{Land, World};

use crate::echoes::Echoes;
use crate::view::is_in_view;
use crate::{recording, translate};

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
    /// If this is set, it records every link but a recording.
    pub recorder: Option<Recorder>,
    pub(crate) link: Box<dyn Link>,
    /// The frames' time so far.
    pub(crate) now: Duration,
    /// When and from where the view was last swept.
    swept: Option<(Duration, CellId)>,
    /// Set while a recording hurries to another moment. The scene is empty until then.
    pub(crate) is_seeking: bool,
    /// How fast the link's time passed when it was last listened to.
    rate: f32,
    echoes: Echoes,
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
        Ok(Self {
            state,
            actors,
            surroundings,
            copies: None,
            recorder: None,
            link,
            now: Duration::ZERO,
            swept: None,
            is_seeking: false,
            rate: 1.0,
            echoes: Echoes::default(),
        })
    }

    /// Empties the world, and follows `link` from now on. Gives the one that it had.
    pub(crate) fn join(&mut self, link: Box<dyn Link>) -> Box<dyn Link> {
        self.empty();
        self.state.restart(link.source());
        self.is_seeking = false;
        let old = std::mem::replace(&mut self.link, link);
        self.recorder.take().into_iter().for_each(|recorder| self.record_with(recorder));
        old
    }

    /// Before the link has said anything. The recorder may have had other links.
    pub fn record_with(&mut self, mut recorder: Recorder) {
        recorder.restart();
        recorder.opening.forgets = self.link.forgets();
        self.recorder = Some(recorder);
    }

    pub(crate) fn live_recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut().filter(|_| self.state.source.is_steered())
    }

    /// Tells the link whether the game is idle.
    pub fn doze(&mut self, is_dozing: bool) {
        self.link.doze(is_dozing);
    }

    /// How much of the game's time passes in so many of the user's seconds.
    pub fn scaled(&self, seconds: f32) -> f32 {
        seconds * self.rate
    }

    pub(crate) fn cue(&mut self, cue: Cue) {
        let before = self.link.clock();
        self.link.cue(cue);
        if self.link.clock() < before {
            self.state.chat.forget_lines();
            self.swept = None;
        }
        if self.link.playback().is_some_and(|playback| playback.is_seeking) {
            self.empty();
            self.is_seeking = true;
        }
    }

    /// Shows the same state in another world.
    pub(crate) fn move_into(&mut self, world: &World) -> Result<()> {
        (self.actors, self.surroundings) = empty_scene(world)?;
        self.state.change_tables(Tables::from_dats(&world.land.dats));
        self.show_all();
        Ok(())
    }

    fn show_all(&mut self) {
        for object in self.state.objects.iter() {
            translate::creation(object, |event| self.actors.apply(object.guid, event));
        }
        self.bar_houses();
    }

    /// Lets `seconds` pass for the link, and takes in what it says. `viewer` is the player's feet, or the eye where
    /// there is no player; `hear` is shown each event first.
    pub fn listen(&mut self, seconds: f32, viewer: Position, mut hear: impl FnMut(&Event)) {
        let passed = Duration::try_from_secs_f32(seconds).unwrap_or_default();
        self.now += passed;
        self.rate = self.link.playback().map_or(1.0, |playback| playback.rate());
        self.live_recorder().into_iter().for_each(|recorder| recorder.pass(passed));
        let of = |guid: u32| self.actors.figure(guid).map(|figure| figure.place.position());
        if seconds > 0.0 {
            self.link.advance(seconds, &Sightings { viewer, of: &of });
        }
        let mut cell = viewer.cell;
        while let Some(event) = self.link.poll() {
            hear(&event);
            // Spells and blows count from when they came.
            self.link.clock().filter(|_| self.is_seeking).inspect(|&then| self.state.pass_time(then));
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
        self.follow_playback();
        self.state.is_performing = self.actors.is_player_performing();
        self.state.pass_time(self.link.clock().unwrap_or(self.now));
        self.pass_on_requests();
        let Self { recorder, state, actors, .. } = self;
        if let Some(recorder) = recorder.as_mut().filter(|_| state.source.is_steered()) {
            recorder.settle(state, &|guid| recording::glimpse(actors, guid));
        }
    }

    fn follow_playback(&mut self) {
        let playback = self.link.playback();
        self.state.follow_playback(playback);
        if self.is_seeking && playback.is_none_or(|playback| !playback.is_seeking) {
            self.is_seeking = false;
            self.show_all();
        }
    }

    pub(crate) fn request(&mut self, request: Request) -> Result<(), InputError> {
        let player = self.state.player;
        if let (Request::Act(action), Some(recorder)) = (&request, self.live_recorder()) {
            recorder.act(player, action);
        }
        self.link.request(request)
    }

    /// Sends what the state has to ask.
    pub(crate) fn pass_on_requests(&mut self) {
        while let Some(request) = self.state.next_request() {
            self.request(request).unwrap_or_else(|why| self.state.chat.note(why));
        }
    }

    /// Where the player is shown, or else was last heard of.
    pub fn whereabouts(&self) -> Option<Place> {
        whereabouts(&self.state, &self.actors)
    }

    fn apply(&mut self, mut event: Event) {
        self.live_recorder().into_iter().for_each(|recorder| recorder.hear(&event));
        if self.is_seeking {
            return self.state.apply(event);
        }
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
        self.echoes.strip(&mut event);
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
        self.echoes = Echoes::default();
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
        if self.link.forgets() && self.swept.is_none_or(|(then, there)| there != from || now >= then + SWEEP_PERIOD) {
            self.swept = Some((now, from));
            let gone = objects.forgotten(*player, now, |cell| is_in_view(self.surroundings.space(), from, cell));
            gone.into_iter().for_each(|guid| self.apply(Event::Change(guid, Change::Delete)));
        }
    }
}
