//! A tally of what a server sent.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};
use storm_geometry::CellId;

use crate::message::{ACTION, GAME_EVENT};
use crate::wire::Reader;
use crate::{Change, CombatNews, News, Recorded, ServerMessage, Traffic, WorldMessage};

/// What a server sent, stale messages included. In serialised form, ids are strings such as `"0xA9B40171"`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// Whole messages by opcode.
    #[serde(serialize_with = "by_opcode")]
    pub server_messages: BTreeMap<u32, u64>,
    /// Each creation, in order of arrival.
    pub created_objects: Vec<CreatedObject>,
    /// Each position, in order of arrival.
    pub position_updates: Vec<MovedObject>,
    /// Messages of a known kind that could not be read.
    pub undecodable: u64,
    /// Game events by their own type.
    #[serde(serialize_with = "by_opcode")]
    pub game_events: BTreeMap<u32, u64>,
    /// The client's actions, likewise.
    #[serde(serialize_with = "by_opcode")]
    pub game_actions: BTreeMap<u32, u64>,
    /// All that has been appraised, with success or without.
    #[serde(serialize_with = "ids")]
    pub appraised: BTreeSet<u32>,
    /// By the player's blows and shots, but for those that killed.
    pub damage_dealt: u64,
    /// Likewise.
    pub damage_taken: u64,
}

/// One creation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CreatedObject {
    /// The object.
    #[serde(serialize_with = "id")]
    pub guid: u32,
    /// Its name.
    pub name: String,
    /// Absent for things in containers.
    #[serde(serialize_with = "optional_cell")]
    pub cell: Option<CellId>,
    /// From the corner of the cell's landblock.
    pub position: Option<[f32; 3]>,
}

/// One position.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MovedObject {
    /// The object.
    #[serde(serialize_with = "id")]
    pub guid: u32,
    /// Its cell.
    #[serde(serialize_with = "cell")]
    pub cell: CellId,
    /// From the corner of the cell's landblock.
    pub position: [f32; 3],
}

impl Summary {
    /// Counts a recorded message.
    pub fn add(&mut self, recorded: &Recorded) {
        match &recorded.traffic {
            Traffic::Server(message) => self.count(&recorded.bytes, message.as_ref().ok()),
            Traffic::Client(_) => self.count_sent(&recorded.bytes),
        }
    }

    pub(crate) fn count_sent(&mut self, bytes: &[u8]) {
        if let Ok([ACTION, _sequence, kind]) = Reader::new(bytes).array(Reader::u32) {
            *self.game_actions.entry(kind).or_default() += 1;
        }
    }

    pub(crate) fn count(&mut self, bytes: &[u8], message: Option<&ServerMessage>) {
        if let Ok(opcode) = Reader::new(bytes).u32() {
            *self.server_messages.entry(opcode).or_default() += 1;
        }
        if let Ok([GAME_EVENT, _player, _sequence, kind]) = Reader::new(bytes).array(Reader::u32) {
            *self.game_events.entry(kind).or_default() += 1;
        }
        match message {
            None => self.undecodable += 1,
            Some(ServerMessage::World(WorldMessage::News(news))) => match news {
                News::Appraisal(appraisal) => _ = self.appraised.insert(appraisal.guid),
                News::Combat(CombatNews::Dealt(hit)) => self.damage_dealt += u64::from(hit.damage),
                News::Combat(CombatNews::Taken(hit)) => self.damage_taken += u64::from(hit.damage),
                _ => {}
            },
            Some(ServerMessage::World(WorldMessage::Create(object))) if !object.rebuild => {
                let at = object.physics.location.map(|location| location.position);
                let (cell, position) = at.map(|at| (at.cell, at.point.into())).unzip();
                self.created_objects.push(CreatedObject {
                    guid: object.guid,
                    name: object.weenie.name.clone(),
                    cell,
                    position,
                });
            }
            Some(ServerMessage::World(WorldMessage::Change { guid, change: Change::Position(update), .. })) => {
                let at = update.location.position;
                self.position_updates.push(MovedObject { guid: *guid, cell: at.cell, position: at.point.into() });
            }
            Some(_) => {}
        }
    }
}

fn by_opcode<S: Serializer>(counts: &BTreeMap<u32, u64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(counts.iter().map(|(opcode, count)| (format!("0x{opcode:04X}"), count)))
}

fn id<S: Serializer>(id: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("0x{id:08X}"))
}

fn ids<S: Serializer>(ids: &BTreeSet<u32>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(ids.iter().map(|id| format!("0x{id:08X}")))
}

fn cell<S: Serializer>(cell: &CellId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(cell)
}

fn optional_cell<S: Serializer>(cell: &Option<CellId>, serializer: S) -> Result<S::Ok, S::Error> {
    cell.map(|cell| cell.to_string()).serialize(serializer)
}
