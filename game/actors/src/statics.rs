//! Statics whose Setup has a script or an animation of its own: torches, chimneys, windmills.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use storm_geometry::{Landblock, ObjectId, Place};
use storm_world::{Lively, World};

use crate::actor::{Actor, Origin};
use crate::roster::Roster;
use crate::{Creation, OWN_GUIDS};

/// Within so many landblocks of the viewer's, they all come to life.
const NEAR_RINGS: u32 = 1;
/// Those before are the emitters'.
const FIRST_GUID: u32 = OWN_GUIDS.start + 0x100_0000;

/// Whether it lives at any distance: it is a landmark, and nothing else draws it.
fn is_landmark(lively: &Lively) -> bool {
    lively.is_left_out && !matches!(lively.id, ObjectId::Scenery(..))
}

#[derive(Default)]
pub(crate) struct Statics {
    /// The viewer's landblock and the world's revision that `roused` is for.
    as_of: Option<(Landblock, u64)>,
    /// The guids of each landblock's landmarks, and of the rest.
    roused: FxHashMap<(Landblock, bool), Vec<u32>>,
    made: u32,
}

impl Statics {
    /// Adds those that have come into range of `centre` to the roster, and moves those that have left to `departed`.
    pub(crate) fn update(&mut self, world: &World, centre: Landblock, roster: &mut Roster, departed: &mut Vec<Actor>) {
        let as_of = Some((centre, world.revision()));
        if std::mem::replace(&mut self.as_of, as_of) == as_of {
            return;
        }
        let wanted = |landblock: Landblock, landmarks: bool| {
            let is_in_range =
                world.slot(landblock).is_some() && (landmarks || landblock.rings_from(centre) <= NEAR_RINGS);
            let all = world.block(landblock).filter(|_| is_in_range).map_or(&[][..], |block| &block.lively);
            all.iter().filter(move |lively| is_landmark(lively) == landmarks)
        };
        let mut roused = std::mem::take(&mut self.roused);
        // A landblock that is loaded again with its rooms has more of them.
        let stale =
            roused.extract_if(|&(landblock, landmarks), guids| wanted(landblock, landmarks).count() != guids.len());
        departed.extend(stale.flat_map(|(_, guids)| guids).filter_map(|guid| roster.remove(guid)));
        for block in world.slots().iter().flatten().filter(|block| !block.lively.is_empty()) {
            for landmarks in
                [true, false].into_iter().filter(|&landmarks| wanted(block.landblock, landmarks).next().is_some())
            {
                let rouse = || wanted(block.landblock, landmarks).map(|lively| self.rouse(lively, roster)).collect();
                roused.entry((block.landblock, landmarks)).or_insert_with(rouse);
            }
        }
        self.roused = roused;
    }

    fn rouse(&mut self, lively: &Lively, roster: &mut Roster) -> u32 {
        let guid = loop {
            self.made = (self.made + 1) % (OWN_GUIDS.end - FIRST_GUID);
            if roster.get(FIRST_GUID + self.made).is_none() {
                break FIRST_GUID + self.made;
            }
        };
        let place = Place { cell: lively.cell, pose: lively.placement.pose, on_ground: false };
        let facts = Creation { scale: lively.placement.scale, ..Creation::new(lively.placement.model, Some(place)) };
        let origin = Origin::Static { is_drawn: lively.is_left_out };
        roster.insert(Actor::new(guid, origin, Box::new(facts), FxBuildHasher.hash_one(lively.id)));
        guid
    }
}
