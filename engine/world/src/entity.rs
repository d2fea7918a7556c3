//! One live entity, and finding the rooms that it touches.

use std::sync::Arc;

use storm_assets::{Lighting, Look, Model, Part, Run, Transform};
use storm_geometry::{Bounds, Landblock, Pose, Position};
use ultraviolet::{Rotor3, Vec3};

use crate::block::{Blocks, home_and_neighbours};
use crate::clearing::Clearing;
use crate::reach::Extent;

/// One part of a live entity.
#[derive(Clone)]
pub struct LivePart {
    /// Its shape and its pose in the entity.
    pub part: Part,
    /// Changes to its surfaces; with no opacity it is not drawn.
    pub look: Look,
}

/// A copy of what most frames need of a part's shape. A crowd has too many shapes for the processor's cache.
#[derive(Clone, Copy)]
pub struct FirstLevel {
    /// The shape's.
    pub sort_centre: Vec3,
    /// The level's [`until`](storm_assets::Level::until).
    pub until: f32,
    /// How many of [`Entity::first_runs`] are its own.
    pub runs: u16,
    /// The shape's.
    pub materials: u16,
}

/// Where an entity's cells and bounds come from.
#[derive(Clone, Copy, PartialEq)]
struct Whereabouts {
    position: Position,
    rotation: Rotor3,
    scale: f32,
    reach: Bounds,
}

/// A live entity. Change its fields freely; [`Live::relist`](crate::Live::relist) notices.
pub struct Entity {
    /// What it was made from.
    pub model: Arc<Model>,
    /// Its origin, in its home cell.
    pub position: Position,
    /// Which way it is turned.
    pub rotation: Rotor3,
    /// Uniform.
    pub scale: f32,
    /// At first the model's parts at rest. Only [`Self::set_parts`] may change their number or shapes.
    pub parts: Vec<LivePart>,
    /// In its own unscaled frame, round all that it draws in any pose.
    pub reach: Bounds,
    /// Whether it is left out of the picture.
    pub is_hidden: bool,
    /// Whether its model's lights shine.
    pub is_lit: bool,
    guid: u32,
    drawn: Vec<u16>,
    first_levels: Vec<FirstLevel>,
    first_runs: Vec<Run>,
    /// Solid ones, and blended ones.
    has_runs: [bool; 2],
    listed: Option<Whereabouts>,
    /// Round its reach as last listed, in its landblock.
    pub(crate) sphere: (Vec3, f32),
    clearing: Option<Clearing>,
    rooms: Vec<(Landblock, u32)>,
    scratch: Vec<u32>,
    is_outdoors: bool,
    lighting: Lighting,
}

impl Entity {
    /// At rest.
    pub fn new(guid: u32, model: Arc<Model>, position: Position, rotation: Rotor3) -> Self {
        let mut entity = Self {
            parts: Vec::new(),
            reach: model.reach,
            model: model.clone(),
            position,
            rotation,
            scale: 1.0,
            is_hidden: false,
            is_lit: true,
            guid,
            drawn: Vec::new(),
            first_levels: Vec::new(),
            first_runs: Vec::new(),
            has_runs: [false; 2],
            listed: None,
            sphere: Default::default(),
            clearing: None,
            rooms: Vec::with_capacity(8),
            scratch: Vec::with_capacity(8),
            is_outdoors: false,
            lighting: Lighting::OUTDOORS,
        };
        entity.set_parts(model.parts.iter().map(|part| LivePart { part: part.clone(), look: Look::PLAIN }));
        entity.grow_reach();
        entity
    }

    /// Replaces its parts, in the memory of the old ones.
    pub fn set_parts(&mut self, parts: impl Iterator<Item = LivePart>) {
        self.parts.clear();
        self.parts.extend(parts);
        let drawn = (0..=u16::MAX).zip(&self.parts).filter(|(_, live)| !live.part.shape.bounds.is_empty());
        self.drawn.clear();
        self.drawn.reserve(self.parts.len());
        self.drawn.extend(drawn.map(|(index, _)| index));
        self.first_levels.clear();
        self.first_runs.clear();
        self.first_levels.extend(self.drawn.iter().map(|&index| {
            let shape = &self.parts[usize::from(index)].part.shape;
            let (level, before) = (&shape.levels[0], self.first_runs.len());
            self.first_runs.extend(level.mesh.iter().flat_map(|mesh| mesh.runs()));
            FirstLevel {
                sort_centre: shape.sort_centre,
                until: level.until,
                runs: (self.first_runs.len() - before) as u16,
                materials: shape.materials,
            }
        }));
        let meshes = self.parts.iter().flat_map(|live| &live.part.shape.levels).flat_map(|level| &level.mesh);
        self.has_runs = [false; 2];
        meshes.flat_map(|mesh| mesh.runs()).for_each(|run| self.has_runs[usize::from(run.cover().is_blended())] = true);
    }

    /// Whether any level of any part has a run that `is_blended`, or else a solid one.
    #[inline]
    pub fn has_runs(&self, is_blended: bool) -> bool {
        self.has_runs[usize::from(is_blended)]
    }

    /// The parts that have anything to draw. Half of a human's are there only for clothes to fill.
    #[inline]
    pub fn drawn(&self) -> &[u16] {
        &self.drawn
    }

    /// One for each of [`Self::drawn`].
    #[inline]
    pub fn first_levels(&self) -> &[FirstLevel] {
        &self.first_levels
    }

    /// The [runs](storm_assets::Mesh::runs) of those levels, in order.
    #[inline]
    pub fn first_runs(&self) -> &[Run] {
        &self.first_runs
    }

    /// Gives each part that is [drawn](Self::drawn) the pose that `pose` has for its index, if any.
    #[inline]
    pub fn pose_drawn(&mut self, pose: impl Fn(usize) -> Option<Pose>) {
        for index in self.drawn.iter().map(|&index| usize::from(index)) {
            if let Some(pose) = pose(index) {
                self.parts[index].part.pose = pose;
            }
        }
    }

    /// Makes [`Self::reach`] cover the parts as they now are.
    pub fn grow_reach(&mut self) {
        for LivePart { part, .. } in self.parts.iter().filter(|live| !live.part.shape.bounds.is_empty()) {
            let transform = Transform::new(&part.pose, part.scale);
            self.reach =
                self.reach.union(&Bounds::around(part.shape.bounds.corners().map(|corner| transform.apply(corner))));
        }
    }

    /// Its guid.
    #[inline]
    pub fn guid(&self) -> u32 {
        self.guid
    }

    /// In its landblock.
    pub fn pose(&self) -> Pose {
        Pose { origin: self.position.point, rotation: self.rotation }
    }

    /// The rooms that it touches, by landblock and index.
    #[inline]
    pub fn rooms(&self) -> &[(Landblock, u32)] {
        &self.rooms
    }

    /// Whether any of it is outdoors.
    pub fn is_outdoors(&self) -> bool {
        self.is_outdoors
    }

    /// That of its home cell.
    #[inline]
    pub fn lighting(&self) -> Lighting {
        self.lighting
    }

    /// Makes the next listing start afresh.
    pub(crate) fn forget_rooms(&mut self) {
        (self.listed, self.clearing) = (None, None);
    }

    pub(crate) fn relist(&mut self, blocks: &Blocks) {
        let now =
            Whereabouts { position: self.position, rotation: self.rotation, scale: self.scale, reach: self.reach };
        if self.listed.replace(now) == Some(now) {
            return;
        }
        let (home, cell) = (self.position.cell.landblock(), self.position.cell);
        let radius =
            if now.reach.is_empty() { f32::NEG_INFINITY } else { now.reach.half_size().mag() * now.scale.abs() };
        self.sphere = (now.position.point + now.rotation * (now.reach.centre() * now.scale), radius);
        self.rooms.clear();
        (self.is_outdoors, self.lighting) = (!cell.is_indoor(), Lighting::OUTDOORS);
        if self.is_outdoors && Clearing::keep_round(&mut self.clearing, home, self.sphere, blocks) {
            return;
        }
        let extent = |landblock: Landblock| Extent {
            pose: Pose { origin: now.position.seen_from(landblock), rotation: now.rotation },
            reach: Bounds { min: now.reach.min * now.scale, max: now.reach.max * now.scale },
            drawn: Bounds::EMPTY,
        };
        // Home comes first, because it decides whether the entity gets outdoors and so into any other.
        for block in home_and_neighbours(home, blocks) {
            let room = (block.landblock == home).then(|| block.interior.index_of(cell.number())).flatten();
            if room.is_some() || (self.is_outdoors && block.interior.has_exits) {
                self.is_outdoors = extent(block.landblock).list(&block.interior, room, &mut self.scratch);
                self.rooms.extend(self.scratch.iter().map(|&room| (block.landblock, room)));
            }
            if room.is_some() {
                self.lighting = block.interior.lighting(room);
            }
        }
    }
}
