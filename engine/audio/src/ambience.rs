//! The sounds of the land round the listener.
//!
//! Each terrain vertex within earshot votes for the sounds of its kind of place, the nearer the more. A continuous
//! sound's volume, and an occasional one's chance, is scaled by its share of the vote.

use rand::Rng;
use storm_dat::{AmbientSound, Dats, LandBlock, Region};
use storm_geometry::{Landblock, Terrain};
use ultraviolet::{Rotor3, Vec3};

use crate::Source;
use crate::mixer::Cue;
use crate::space::{Bearing, Listener};

/// A vertex within this many metres has a whole vote. Beyond, its vote falls with distance squared.
const NEAR: f32 = 20.0;
const EARSHOT: f32 = 120.0;
/// A continuous sound with less volume than this is left out.
const LEAST_VOLUME: f32 = 0.03;
/// An occasional sound comes from this far off its vertex, in any direction.
const SCATTER: std::ops::Range<f32> = 4.0..10.0;
/// A sound that asks to repeat sooner waits this many seconds.
const SHORTEST_WAIT: f32 = 0.25;

/// One sound, which several ambient tables may list.
struct Track {
    table: u32,
    sound: AmbientSound,
    /// The ambient tables that list it.
    listed_in: Vec<usize>,
    /// Seconds until its next turn.
    wait: f32,
}

struct Voter {
    /// From the corner of the listener's landblock.
    point: Vec3,
    ambient_table: usize,
}

pub(crate) struct Ambience {
    tracks: Vec<Track>,
    /// The ambient table, by terrain type and then scenery type.
    tables: Vec<Vec<Option<usize>>>,
    /// The landblock that the voters surround.
    centre: Option<Landblock>,
    voters: Vec<Voter>,
    /// The votes for each ambient table.
    votes: Vec<f32>,
}

impl Ambience {
    pub(crate) fn new(region: &Region) -> Self {
        let ambient = region.sound_info.as_ref().map_or(&[][..], |info| &info.stb_desc);
        let table_of = |&scene_type: &u32| {
            let index = region.scene_info.as_ref()?.scene_types.get(scene_type as usize)?.stb_index as usize;
            ambient.get(index).filter(|table| table.stb_id != 0 && !table.ambient_sounds.is_empty()).map(|_| index)
        };
        let terrains = region.terrain_info.terrain_types.iter();
        let tables = terrains.map(|terrain| terrain.scene_types.iter().map(table_of).collect()).collect();

        let (mut tracks, mut known) = (Vec::new(), rustc_hash::FxHashMap::default());
        for (index, table) in ambient.iter().enumerate() {
            for &sound in &table.ambient_sounds {
                let figures = [sound.volume, sound.base_chance, sound.min_rate, sound.max_rate].map(f32::to_bits);
                let track = *known.entry((table.stb_id, sound.s_type, figures)).or_insert_with(|| {
                    tracks.push(Track { table: table.stb_id, sound, listed_in: Vec::new(), wait: 0.0 });
                    tracks.len() - 1
                });
                tracks[track].listed_in.push(index);
            }
        }
        Self { tracks, tables, centre: None, voters: Vec::new(), votes: vec![0.0; ambient.len()] }
    }

    /// Makes every sound due at once, for when the listener next comes up into the open.
    pub(crate) fn reset(&mut self) {
        self.tracks.iter_mut().for_each(|track| track.wait = 0.0);
    }

    /// Lets time pass, and returns the sounds whose turn has come.
    pub(crate) fn pass(&mut self, seconds: f32, listener: &Listener, dats: &Dats, dice: &mut impl Rng) -> Vec<Cue> {
        self.gather_voters(listener.eye.cell.landblock(), dats);
        let vote = |voter: &Voter| match (voter.point - listener.eye.point).xy().mag() {
            distance @ ..=EARSHOT => (NEAR / distance.max(NEAR)).powi(2),
            _ => 0.0,
        };
        self.votes.fill(0.0);
        self.voters.iter().for_each(|voter| self.votes[voter.ambient_table] += vote(voter));
        let total: f32 = self.votes.iter().sum();

        let mut cues = Vec::new();
        for track in &mut self.tracks {
            track.wait = (track.wait - seconds).max(0.0);
            let votes: f32 = track.listed_in.iter().map(|&table| self.votes[table]).sum();
            if track.wait > 0.0 || votes == 0.0 {
                continue;
            }
            let AmbientSound { s_type: key, volume, base_chance, min_rate, max_rate } = track.sound;
            let (source, share) = (Source::Table { table: track.table, key }, votes / total);
            if base_chance != 0.0 {
                let mut left = dice.random::<f32>() * votes;
                let mut voters = self.voters.iter().filter(|voter| track.listed_in.contains(&voter.ambient_table));
                let chosen = voters.find(|voter| {
                    left -= vote(voter);
                    left < 0.0
                });
                let bearing = chosen.map_or(Bearing::AROUND, |voter| scattered(voter.point, listener, dice));
                cues.push(Cue { source, bearing, volume, probability: base_chance * share });
                track.wait = (min_rate + (max_rate - min_rate) * dice.random::<f32>()).max(SHORTEST_WAIT);
            } else if volume * share >= LEAST_VOLUME {
                cues.push(Cue { source, bearing: Bearing::AROUND, volume: volume * share, probability: 1.0 });
                track.wait = min_rate.max(SHORTEST_WAIT);
            }
        }
        cues
    }

    fn gather_voters(&mut self, centre: Landblock, dats: &Dats) {
        if self.centre.replace(centre) == Some(centre) {
            return;
        }
        self.voters.clear();
        for landblock in (0..9).filter_map(|index| centre.step(index / 3 - 1, index % 3 - 1)) {
            let Ok(record) = dats.get::<LandBlock>(landblock.terrain_id()) else { continue };
            // Heights play no part. The last row and column belong to the neighbours.
            let terrain = Terrain::new(landblock, &record, &[0.0; 256]);
            self.voters.extend((0..64).map(|cell| cell / 8 * 9 + cell % 8).filter_map(|vertex| {
                let tables = self.tables.get(usize::from(terrain.kind(vertex)))?;
                let ambient_table = (*tables.get(usize::from(terrain.scene_slot(vertex)))?)?;
                Some(Voter { point: terrain.vertex(vertex) + landblock.offset_from(centre), ambient_table })
            }));
        }
    }
}

/// Somewhere near a vertex, level with the listener.
fn scattered(vertex: Vec3, listener: &Listener, dice: &mut impl Rng) -> Bearing {
    let way = Rotor3::from_rotation_xy(dice.random_range(0.0..std::f32::consts::TAU)) * Vec3::unit_x();
    listener.bearing(Vec3::new(vertex.x, vertex.y, listener.eye.point.z) + way * dice.random_range(SCATTER))
}
