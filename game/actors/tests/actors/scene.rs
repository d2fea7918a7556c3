//! A client without a picture.

use std::sync::Arc;

use storm_actors::{Actors, Creation, Event, OWN_GUIDS};
use storm_geometry::{Landblock, Place, Pose, Position};
use storm_jobs::Pool;
use storm_physics::Body;
use storm_walker::{Intent, Player, Surroundings};
use storm_world::{Entity, Land, Live, World};
use ultraviolet::Vec3;

pub(crate) const PLAYER: u32 = 0x5000_0001;
pub(crate) const FRAME: f32 = 1.0 / 64.0;

/// Level open ground in the town, with 8 m free to the east.
pub(crate) fn town() -> Place {
    let point = Vec3::new(111.0, 73.0, 44.005);
    let cell = Landblock { x: 0x80, y: 0x80 }.land_cell(point);
    Place { cell, pose: Pose::from_heading(point, 90.0), on_ground: false }
}

/// So far from [`town`], in the same landblock.
pub(crate) fn beside(offset: [f32; 3]) -> Place {
    let Position { cell, point } =
        Position::outdoors(town().cell.landblock(), town().pose.origin + offset.into()).unwrap();
    Place { cell, pose: Pose::from_heading(point, 90.0), on_ground: false }
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!((found - expected).mag() <= within, "{found:?} is not within {within} of {expected:?}");
}

pub(crate) struct Scene {
    pub(crate) pool: Pool,
    pub(crate) world: World,
    pub(crate) live: Live,
    pub(crate) surroundings: Surroundings,
    pub(crate) actors: Actors,
    pub(crate) player: Player,
    pub(crate) intent: Intent,
    pub(crate) radius: u32,
    pub(crate) sees: bool,
    seen: Vec<u32>,
}

impl Scene {
    pub(crate) fn new(workers: usize) -> Self {
        let (pool, dats) = (Pool::new(workers), crate::records::dats());
        let mut world = World::new(Arc::new(Land::open(dats.clone()).unwrap()), Default::default(), &pool).unwrap();
        world.leave_out_animated_statics();
        let surroundings = Surroundings::new(dats, Arc::new(|_| Vec::new())).unwrap();
        let (actors, player) =
            (Actors::new(&world, surroundings.shapes().clone()), Player::new(Body::human(), beside([-3.0, 0.0, 0.0])));
        let (intent, radius, sees, seen) = (Intent::default(), 0, true, Vec::new());
        let mut scene =
            Self { pool, world, live: Live::default(), surroundings, actors, player, intent, radius, sees, seen };
        scene.run(0.0);
        scene
    }

    pub(crate) fn create(&mut self, guid: u32, creation: Creation) {
        self.actors.apply(guid, Event::Create(Box::new(creation)));
    }

    pub(crate) fn viewer(&self) -> Position {
        self.player
            .place()
            .map_or(Position { cell: self.player.focus(), point: Vec3::zero() }, |place| place.position())
    }

    pub(crate) fn load(&mut self) {
        let (focus, viewer, uploads) = (self.player.focus(), self.viewer(), &mut Vec::new());
        self.surroundings.load_now(focus);
        self.world.stream(focus, self.radius, usize::MAX, uploads, &self.pool);
        while self.pool.run_background_job() || !self.world.is_loaded() {
            self.world.stream(focus, self.radius, usize::MAX, uploads, &self.pool);
        }
        self.actors.finish_loading(
            &self.world,
            &mut self.live,
            self.surroundings.space_mut(),
            viewer,
            uploads,
            &self.pool,
        );
    }

    /// Without waiting for anything.
    pub(crate) fn frame(&mut self, dt: f32) {
        self.actors.drive(PLAYER, &mut self.player, dt, self.intent, self.surroundings.space()).unwrap();
        let viewer = self.viewer();
        self.actors.advance(dt, &self.world, &mut self.live, self.surroundings.space_mut(), viewer, &self.pool);
        self.live.relist(&self.world, &self.pool);
        self.seen.clear();
        self.seen.extend(
            (0..).zip(self.live.entities()).filter(|(_, entity)| self.sees && !entity.is_hidden).map(|it| it.0),
        );
        self.actors.pose(&mut self.live, &self.seen, &self.pool);
    }

    /// First lets all that has been asked for load, with no time passing.
    pub(crate) fn run(&mut self, seconds: f32) {
        let frames = std::iter::repeat_n(FRAME, (seconds / FRAME).round() as usize);
        for dt in [0.0, 0.0].into_iter().chain(frames) {
            self.load();
            self.frame(dt);
        }
    }

    pub(crate) fn entity(&self, guid: u32) -> &Entity {
        self.live.get(guid).unwrap()
    }

    /// Where the living particles are that are within `radius` of the vertical through `point`.
    pub(crate) fn particles(&self, point: Vec3, radius: f32) -> Vec<Vec3> {
        let is_emitter = |entity: &&Entity| OWN_GUIDS.contains(&entity.guid()) && !entity.is_hidden;
        let each = self.live.entities().iter().filter(is_emitter).flat_map(|entity| {
            entity
                .parts
                .iter()
                .filter(|live| live.look.opacity > 0)
                .map(|live| entity.position.point + live.part.pose.origin)
        });
        each.filter(|particle| (*particle - point).xy().mag() <= radius).collect()
    }

    /// Culling and the lists of rooms rely on this.
    pub(crate) fn assert_all_is_within_reach(&self) {
        for entity in self.live.entities().iter().filter(|entity| !entity.is_hidden) {
            for live in entity.parts.iter().filter(|live| live.look.opacity > 0 && !live.part.shape.bounds.is_empty()) {
                let corners =
                    live.part.shape.bounds.corners().map(|corner| live.part.pose.apply(corner * live.part.scale));
                assert!(corners.iter().all(|&corner| entity.reach.distance_to(corner) < 1e-3), "{:08X}", entity.guid());
            }
        }
    }
}
