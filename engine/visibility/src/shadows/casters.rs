//! The static things that cast shadows into one map.

use std::ops::Range;

use storm_assets::{Cover, Run};
use storm_world::{Block, World};

use super::Cascade;
use crate::{Command, Draw};

/// Enough for a forest, so that the lists do not grow in play. Only what is used is touched.
const ROOM: usize = 1 << 15;
/// How far below the ground a figure may stand, in water.
const WADING_METRES: f32 = 2.0;

/// What a map's statics depend on, besides its place.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Surroundings {
    pub(super) revision: u64,
    pub(super) slots_with_objects: usize,
}

/// Draws that are kept between frames, and so name only static instances.
#[derive(Default)]
pub struct Casters {
    /// Their ranges are of [`Self::draws`].
    pub commands: Vec<Command>,
    /// By command.
    pub draws: Vec<Draw>,
    gathered: Vec<(Cover, u8, Draw)>,
}

/// The landblocks that are in the map, or high enough to shade it from outside.
pub(super) fn casting_slots<'a>(world: &'a World, map: &'a Cascade) -> impl Iterator<Item = (usize, &'a Block)> {
    let (centre, sun) = (map.centre_in(world.centre()), map.axes[2]);
    let in_line = (0..world.slots().len()).filter_map(move |slot| {
        let (middle, radius) = world.slot_spheres().get(slot);
        let block = world.slots()[slot].as_deref().filter(|_| map.meets(middle - centre, radius))?;
        let mut level = map.centre_in(block.landblock);
        level.z = block.bounds.max.z;
        Some((slot, block, block.bounds.distance_to(level) - map.radius))
    });
    let floor = in_line
        .clone()
        .filter(|&(.., gap)| gap <= 0.0)
        .fold(centre.z, |floor, (_, block, _)| floor.min(block.bounds.min.z))
        - WADING_METRES;
    in_line
        .filter(move |&(_, block, gap)| (block.bounds.max.z - floor) * sun.xy().mag() >= gap * sun.z)
        .map(|(slot, block, _)| (slot, block))
}

impl Casters {
    pub(super) fn list(&mut self, world: &World, map: &Cascade) {
        self.gathered.clear();
        self.gathered.reserve(ROOM);
        for (slot, block) in casting_slots(world, map) {
            if let Some(ground) = &block.ground {
                self.add(&world.ground().triangles(false), ground.words.start()..ground.words.start() + 1);
            }
            if slot < map.surroundings.slots_with_objects || !block.buildings.is_empty() {
                self.add_objects(block, map);
            }
        }
        self.gathered.sort_unstable_by_key(|&(cover, page, _)| (cover, page));
        self.commands.clear();
        self.commands.reserve(storm_assets::Page::COUNT + 2);
        self.draws.clear();
        self.draws.reserve(self.gathered.capacity());
        for alike in self.gathered.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let ((cover, page, _), first) = (alike[0], self.draws.len() as u32);
            self.draws.extend(alike.iter().map(|it| it.2));
            self.commands.push(Command { cover, page, tests_entry: false, draws: first..self.draws.len() as u32 });
        }
    }

    fn add_objects(&mut self, block: &Block, map: &Cascade) {
        let centre = map.centre_in(block.landblock);
        // In a wide map, a few parts too many cost less than the draws that would leave them out.
        let takes_all = map.radius > 2.0 * block.bounds.half_size().xy().mag();
        let is_in = |&part: &u32| {
            let (middle, radius) = block.parts.bounds.get(part as usize);
            takes_all || map.meets(middle - centre, radius)
        };
        for group in &block.groups {
            let Some(mesh) = group.shape.mesh_at(map.detail_metres) else { continue };
            let mut rest = group.parts.clone();
            while let Some(first) = rest.find(is_in) {
                let end = rest.find(|part| !is_in(part)).unwrap_or(group.parts.end);
                mesh.runs().for_each(|run| self.add(&run, block.first_instance + first..block.first_instance + end));
            }
        }
    }

    fn add(&mut self, run: &Run, instances: Range<u32>) {
        let (cover, page) = match run.cover() {
            Cover::Blended => return,
            Cover::Detailed | Cover::Opaque => (Cover::Opaque, 0),
            Cover::CutOut | Cover::BlendedCutOut => (Cover::CutOut, run.page()),
            Cover::Ground => (Cover::Ground, 0),
        };
        self.gathered.push((cover, page, Draw::new(run, instances)));
    }
}
