//! Events in; entities, obstacles and sounds out.

use std::sync::Arc;

use storm_assets::Upload;
use storm_geometry::{Pose, Position, by_key};
use storm_jobs::Pool;
use storm_physics::{PlacementError, Shapes, Space};
use storm_vectors::prefetch;
use storm_walker::{Intent, Jump, Player};
use storm_world::{Live, World};

use crate::actor::{Actor, Origin};
use crate::effects::Effects;
use crate::loading::Loader;
use crate::moves::{Move, move_entities, move_obstacles, step_all};
use crate::player::{Driven, Lead};
use crate::roster::Roster;
use crate::shared::Shared;
use crate::sounds::Sounds;
use crate::statics::Statics;
use crate::{Event, Figure, OWN_GUIDS, SoundRequest};

/// Of a longer frame, only so many seconds pass.
const LONGEST_FRAME: f32 = 0.5;
/// Stepping or posing this many takes some tens of microseconds.
const PER_JOB: usize = 64;
/// Fewer are done sooner than a worker could wake and fetch them.
const WORTH_SHARING: usize = 384;

/// Every object that events have made, and the statics that move or smoke.
pub struct Actors {
    roster: Roster,
    statics: Statics,
    driven: Option<Driven>,
    now: f64,
    loader: Loader,
    effects: Effects,
    sounds: Sounds,
    /// Their entities and obstacles go in the next advance.
    departed: Vec<Actor>,
    /// One for each actor that is awake.
    moves: Vec<Option<Move>>,
    prompts: Vec<(u32, u32)>,
    poses: Vec<Pose>,
    /// Whether the last advance asked for anything to be loaded.
    has_started_jobs: bool,
}

impl Actors {
    /// With nobody in it. `shapes` are those of the [`Space`] that it will be given.
    pub fn new(world: &World, shapes: Arc<Shapes>) -> Self {
        Self {
            roster: Roster::default(),
            statics: Statics::default(),
            driven: None,
            now: 0.0,
            loader: Loader::new(world.assets.clone(), shapes),
            effects: Effects::default(),
            sounds: Sounds::new(),
            departed: Vec::new(),
            moves: Vec::new(),
            prompts: Vec::new(),
            poses: Vec::new(),
            has_started_jobs: false,
        }
    }

    /// Notes what has happened to the object `guid`; the next [`Self::advance`] shows it. An object takes events
    /// while its records load. Those for a guid that has not been created are ignored.
    pub fn apply(&mut self, guid: u32, event: Event) {
        let driven = self.driven.as_mut().filter(|driven| driven.guid == guid);
        match (event, driven) {
            _ if OWN_GUIDS.contains(&guid) => {}
            (Event::Create(facts), driven) => {
                driven.into_iter().for_each(|driven| driven.legs = None);
                self.dismiss(guid);
                self.roster.insert(Actor::new(guid, Origin::Event, facts, guid.into()));
            }
            (Event::Remove, _) => self.dismiss(guid),
            (event, driven) => match (self.roster.wake(guid), driven) {
                (Some(actor), Some(driven)) => driven.apply(actor, event),
                (Some(actor), None) => actor.apply(event),
                (None, _) => {}
            },
        }
    }

    fn dismiss(&mut self, guid: u32) {
        self.departed.extend(self.roster.remove(guid));
    }

    /// One frame's clocks, movement and hooks: after [`World::stream`], and before [`Live::relist`].
    /// Touches no mapped page.
    pub fn advance(
        &mut self,
        dt: f32,
        world: &World,
        live: &mut Live,
        space: &mut Space,
        viewer: Position,
        pool: &Pool,
    ) {
        let dt = if dt > 0.0 { dt.min(LONGEST_FRAME) } else { 0.0 };
        (self.now, self.sounds.listener) = (self.now + f64::from(dt), viewer);
        self.statics.update(world, viewer.cell.landblock(), &mut self.roster, &mut self.departed);
        let Self { roster, loader, effects, sounds, moves, prompts, poses, .. } = self;
        let (now, player) = (self.now, self.driven.as_ref().map(|driven| driven.body));
        let shared = &mut Shared { now, live, space, loader, effects, sounds, prompts, poses, player };
        for actor in self.departed.drain(..) {
            let is_replaced = roster.get(actor.guid).is_some();
            actor.depart(is_replaced, shared);
        }
        let count = roster.awake().len();
        moves.reserve(roster.all().len().saturating_sub(moves.len()));
        moves.resize(count, None);
        let jobs = roster.awake().chunks_mut(per_job(count)).zip(moves.chunks_mut(per_job(count)));
        pool.share("step actors", jobs, |(actors, moves)| step_all(actors, moves, dt, now, shared.space));
        pool.join(
            "publish moves",
            count >= WORTH_SHARING,
            || move_obstacles(moves, shared.space),
            || move_entities(moves, shared.live),
        );
        // Backwards, because the last takes the place of one that falls asleep.
        for index in (0..count).rev().filter(|&index| moves[index].is_none()) {
            let is_veiled = look_round(roster, index);
            if !roster.awake()[index].publish(is_veiled, shared) {
                roster.put_to_sleep(index);
            }
        }
        while let Some((holder, part)) = shared.prompts.pop() {
            prompt_held(roster, holder, part, now);
        }
        self.has_started_jobs = self.loader.start_jobs(now, pool);
        if self.has_started_jobs {
            self.effects.stock_up(now, live);
        }
    }

    /// After the flood: poses the parts and particles of the entities that are `seen`, by their rising indices in
    /// [`Live::entities`].
    pub fn pose(&mut self, live: &mut Live, seen: &[u32], pool: &Pool) {
        let now = self.now;
        seen.iter().for_each(|&index| self.effects.catch_up(live.entities()[index as usize].guid(), now));
        let (roster, effects, mut rest, mut first) = (&self.roster, &self.effects, live.posed_mut(), 0);
        let jobs = seen.chunks(per_job(seen.len())).filter_map(|indices| {
            let start = std::mem::replace(&mut first, *indices.last()? as usize + 1);
            Some((indices, start, rest.split_off_mut(..first - start)?))
        });
        pool.share("pose entities", jobs, |(indices, start, entities)| {
            for &index in indices {
                let entity = &mut entities[index as usize - start];
                if !effects.pose(entity, now) {
                    prefetch(&entity.parts[..]);
                    roster.get(entity.guid()).inspect(|actor| actor.pose(entity, now));
                }
            }
        });
    }

    /// Waits for all that is being loaded and for whatever that asks for in turn, with no time passing, and adds what
    /// the device needs to `uploads`. Called before each [`Self::advance`] in a loaded world, it makes every frame
    /// the same on any machine and at any worker count.
    pub fn finish_loading(
        &mut self,
        world: &World,
        live: &mut Live,
        space: &mut Space,
        viewer: Position,
        uploads: &mut Vec<Upload>,
        pool: &Pool,
    ) {
        self.statics.update(world, viewer.cell.landblock(), &mut self.roster, &mut self.departed);
        self.has_started_jobs |=
            self.roster.awake().iter().any(|actor| actor.needs_records || actor.coming_records.is_some());
        while self.has_started_jobs {
            self.loader.wait(pool);
            world.assets.store.take(usize::MAX, uploads);
            self.advance(0.0, world, live, space, viewer, pool);
        }
    }

    /// The sounds that have been made since the last call.
    pub fn take_sounds(&mut self) -> impl Iterator<Item = SoundRequest> {
        self.sounds.take()
    }

    /// An object that stands in the scene.
    pub fn figure(&self, guid: u32) -> Option<Figure> {
        self.roster.get(guid)?.figure()
    }

    /// What an object is shown to keep doing.
    pub fn motion(&self, guid: u32) -> Option<storm_animation::Motion> {
        self.roster.get(guid).map(|actor| actor.playing.motion)
    }

    /// Whether an object is walking or turning as it was told to.
    pub fn is_on_errand(&self, guid: u32) -> bool {
        self.roster.get(guid).is_some_and(|actor| actor.errand.is_some())
    }

    /// `None` while the user's keys move the player.
    pub fn player_lead(&self) -> Option<Lead> {
        let driven = self.driven.as_ref()?;
        driven.lead(self.roster.get(driven.guid)?)
    }

    /// Whether the player's body is still doing as it was told.
    pub fn is_player_performing(&self) -> bool {
        self.driven
            .as_ref()
            .is_some_and(|driven| self.roster.get(driven.guid).is_some_and(|it| driven.is_performing(it)))
    }

    /// [`Player::advance`] for a player whose body is the object `guid`. Until that has been created and has its
    /// motion table, or if the dats have none, the player moves at the nominal speeds.
    ///
    /// # Errors
    /// As [`Player::advance`].
    pub fn drive(
        &mut self,
        guid: u32,
        player: &mut Player,
        dt: f32,
        intent: Intent,
        space: &Space,
    ) -> Result<Option<Jump>, PlacementError> {
        if let Some(actor) =
            self.driven.take_if(|driven| driven.guid != guid).and_then(|old| self.roster.wake(old.guid))
        {
            actor.origin = Origin::Event;
        }
        let driven = self.driven.get_or_insert(Driven::new(guid, *player.body()));
        driven.drive(self.roster.wake(guid), player, dt, intent, space)
    }

    /// Leaves an object and what it holds out of the picture, as for a player seen from within, or puts them back.
    pub fn conceal(&mut self, guid: u32, is_concealed: bool) {
        if let Some(actor) = self.roster.wake(guid) {
            actor.presence.is_concealed = is_concealed;
        }
    }
}

fn per_job(count: usize) -> usize {
    if count < WORTH_SHARING { count.max(1) } else { PER_JOB }
}

/// Tells an actor what it needs of others: where its holder has it, and where its goal is. Says whether its holder
/// is out of the picture.
fn look_round(roster: &mut Roster, index: usize) -> bool {
    let actor = &roster.all()[index];
    let goal = actor.errand.as_ref().and_then(|errand| errand.journey.object);
    let goal = goal.or(actor.stick.as_ref().map(|stick| stick.object)).and_then(|guid| roster.get(guid));
    // What is held counts as being where its bearer is, who may be this very actor.
    let bearer = goal.and_then(|goal| roster.locate(goal)).map(|(_, bearer)| bearer);
    let sighted = bearer.map(|it| (it.trajectory.shown().position(), it.radius() + actor.radius()));
    let held = actor.facts.holder.and_then(|_| roster.locate(actor)).map(|(place, bearer)| (place, bearer.is_veiled()));
    let actor = &mut roster.awake()[index];
    actor.errand.iter_mut().for_each(|errand| errand.sight(sighted));
    actor.stick.iter_mut().for_each(|stick| stick.sighted = sighted);
    actor.is_in_scene = if actor.facts.holder.is_some() { held.is_some() } else { actor.facts.place.is_some() };
    held.inspect(|&(place, _)| actor.trajectory.carry(place)).is_some_and(|(_, is_veiled)| is_veiled)
}

/// What is held is always awake.
fn prompt_held(roster: &mut Roster, holder: u32, part: u32, now: f64) {
    for index in 0..roster.awake().len() {
        let held = roster.all()[index].facts.holder.filter(|held| held.guid == holder);
        let grip = held.and_then(|held| by_key(&roster.get(holder)?.setup()?.holding_locations, held.location));
        if grip.is_some_and(|grip| grip.part_id as u32 == part) {
            roster.awake()[index].play_default_script(now);
        }
    }
}
