//! Puts a drawn frame before the ray reference, which is told only poses and detail levels.

use std::fmt::Write;

use anyhow::Result;
use rustc_hash::FxHashMap;
use storm_assets::Transform;
use storm_frame::Engine;
use storm_geometry::{Landblock, ObjectId};
use storm_reference::{Details, Judgement, LiveObject, LivePart, Scene, Shown, Sunlight, Verdict, View};
use storm_render::{Picture, Shows};
use storm_visibility::{Camera, Identities, SHADOW_HANDOVER, SHADOW_METRES, is_ground_coarse, is_lost_in_fog};
use storm_world::{Atmosphere, Block, Entity, Land, World};

/// A failure's notes list no more pixels than this.
const MOST_EXPLAINED: usize = 50;

/// Each static part's landblock and index there.
type PartIndex = FxHashMap<(ObjectId, u16), (Landblock, usize)>;

/// The reference for the landblocks that an engine has loaded.
pub(super) struct Referee<'a> {
    pub(super) scene: Scene<'a>,
    parts: PartIndex,
}

/// The choices that the engine made for its last frame.
pub(super) struct Choices<'a> {
    world: &'a World,
    camera: &'a Camera,
    /// Unless all that it hides is drawn.
    fog: Option<&'a Atmosphere>,
    parts: &'a PartIndex,
    slots_with_objects: usize,
    live: Vec<LiveObject>,
}

impl Choices<'_> {
    fn part(&self, object: ObjectId, part: u16) -> Option<(&Block, usize)> {
        let &(landblock, index) = self.parts.get(&(object, part))?;
        Some((self.world.block(landblock)?, index))
    }

    /// A landblock with buildings keeps its objects at any distance.
    fn is_too_far(&self, block: &Block, index: usize) -> bool {
        let is_beyond = self.world.slot(block.landblock).is_none_or(|slot| slot >= self.slots_with_objects);
        index < block.outdoor_parts() && block.buildings.is_empty() && is_beyond
    }
}

/// Those that it made for one shadow map.
struct Casting<'a> {
    choices: &'a Choices<'a>,
    detail_metres: f32,
    has_figures: bool,
}

impl Details for Casting<'_> {
    fn level(&self, object: ObjectId, part: u16) -> usize {
        self.choices
            .part(object, part)
            .map_or(0, |(block, index)| block.parts.shapes[index].level_at(self.detail_metres))
    }

    fn is_lost(&self, object: ObjectId, part: u16) -> bool {
        self.choices.part(object, part).is_some_and(|(block, index)| self.choices.is_too_far(block, index))
    }

    fn live(&self) -> &[LiveObject] {
        if self.has_figures { &self.choices.live } else { &[] }
    }
}

impl Details for Choices<'_> {
    fn level(&self, object: ObjectId, part: u16) -> usize {
        self.part(object, part).map_or(0, |(block, index)| {
            block.parts.shapes[index]
                .level_at(block.parts.range_from(index, self.camera.eye.seen_from(block.landblock)))
        })
    }

    fn is_lost(&self, object: ObjectId, part: u16) -> bool {
        self.part(object, part).is_some_and(|(block, index)| {
            let hides =
                |air: &Atmosphere| is_lost_in_fog(&block.bounds, self.camera.eye.seen_from(block.landblock), air);
            self.is_too_far(block, index) || index < block.outdoor_parts() && self.fog.is_some_and(hides)
        })
    }

    fn ground_is_coarse(&self, landblock: Landblock) -> bool {
        let ground = self.world.block(landblock).and_then(|block| block.ground.as_ref());
        ground.is_some_and(|ground| {
            is_ground_coarse(ground, self.camera.eye.seen_from(landblock), self.camera.focal_pixels())
        })
    }

    fn live(&self) -> &[LiveObject] {
        &self.live
    }
}

fn live_object(entity: &Entity, camera: &Camera) -> LiveObject {
    let eye = camera.eye.seen_from(entity.position.cell.landblock());
    let opaque = (0..).zip(&entity.parts).filter(|(_, live)| live.look.opacity == u8::MAX && !entity.is_hidden);
    let parts = opaque.filter_map(|(index, live)| {
        let ((pose, scale), shape) = (live.part.placed(&entity.pose(), entity.scale), &live.part.shape);
        let mesh =
            shape.mesh_at((Transform::new(&pose, scale).apply(shape.sort_centre) - eye).mag() / scale.z.abs())?;
        Some(LivePart { index, model: mesh.model, mode: mesh.facing as u32, pose, scale })
    });
    let reach = storm_geometry::Bounds { min: entity.reach.min * entity.scale, max: entity.reach.max * entity.scale };
    LiveObject {
        guid: entity.guid(),
        position: entity.position,
        rotation: entity.rotation,
        reach,
        parts: parts.collect(),
    }
}

/// What each pixel shows, in the reference's terms. An address that names nothing becomes a surface that no ray meets.
pub(super) fn drawn(engine: &Engine, picture: &Picture) -> Vec<(Shown, f32)> {
    let identities = Identities::new(&engine.world, &engine.live);
    let shown = |shows: Shows| match shows {
        Shows::Nothing => Shown::Nothing,
        Shows::Fog => Shown::Fog,
        Shows::Ground(cell) => Shown::Surface { object: ObjectId::Ground(cell), part: 0, model: 0, polygon: 0 },
        Shows::Mesh { instance, vertex, polygon } => match identities.of(instance, vertex, &engine.sight.live) {
            Some(found) => Shown::Surface { object: found.object, part: found.part, model: found.model, polygon },
            None => Shown::Surface { object: ObjectId::Live(0), part: u16::MAX, model: u32::MAX, polygon },
        },
    };
    picture.probes.iter().map(|probe| (shown(probe.shows), probe.depth)).collect()
}

impl<'a> Referee<'a> {
    pub(super) fn new(land: &'a Land, engine: &Engine) -> Result<Self> {
        let world = &engine.world;
        let radius = world.slots().len().isqrt() as u32 / 2;
        let scene = Scene::load(&land.dats, world.centre(), radius, |landblock| land.scenery(landblock), &engine.pool)?;
        let parts = world
            .slots()
            .iter()
            .flatten()
            .flat_map(|block| block.parts.owners.iter().copied().zip((0..).map(|index| (block.landblock, index))));
        Ok(Self { scene, parts: parts.collect() })
    }

    /// The engine's last frame.
    pub(super) fn view<'e>(&'e self, engine: &'e Engine) -> (View, Choices<'e>) {
        let (world, camera) = (&engine.world, &engine.sight.lists.camera);
        let Camera { eye, right, up, forward, vertical_fov, size, .. } = *camera;
        let live = engine.live.entities().iter().map(|entity| live_object(entity, camera)).collect();
        (
            View { eye, right, up, forward, vertical_fov, size },
            Choices {
                world,
                camera,
                fog: engine.culling.fog.then_some(&engine.sight.lists.atmosphere),
                parts: &self.parts,
                slots_with_objects: engine.culling.slots_with_objects(),
                live,
            },
        )
    }

    pub(super) fn judge(&self, engine: &Engine, picture: &Picture) -> Judgement {
        let (view, choices) = self.view(engine);
        self.scene.judge(&view, &choices, &drawn(engine, picture), &engine.pool)
    }

    /// `None` if the last frame was not to have any. Where one map gives way to the next, either may be right.
    pub(super) fn judge_shadows(&self, engine: &Engine, picture: &Picture) -> Option<Judgement> {
        let lists = Some(&engine.sight.lists).filter(|lists| lists.effects.shadows)?;
        let ((view, choices), maps) = (self.view(engine), &lists.shadows.cascades);
        let casters = [0, 1, 2].map(|map| Casting {
            choices: &choices,
            detail_metres: maps[map].detail_metres,
            has_figures: map == 0,
        });
        let suns = (0..maps.len()).filter(|_| lists.shadows.are_cast).map(|map| Sunlight {
            metres: map.checked_sub(1).map_or(0.0, |nearer| 1.01 * SHADOW_METRES[nearer])
                ..0.99 * SHADOW_HANDOVER * SHADOW_METRES[map],
            towards_sun: maps[map].axes[2],
            texel: maps[map].texel(),
            casters: &casters[map],
        });
        let drawn =
            drawn(engine, picture).into_iter().zip(&picture.probes).map(|((shown, _), it)| (shown, it.darkness));
        Some(self.scene.judge_shadows(&view, &choices, &Vec::from_iter(suns), &Vec::from_iter(drawn), &engine.pool))
    }

    /// How many rooms the flood admitted, how many the rays enter, and how many of those the flood left out.
    pub(super) fn count_cells(&self, engine: &Engine) -> [u64; 3] {
        let ((view, choices), admitted) = (self.view(engine), engine.sight.flood.cells(&engine.world));
        let mut needed: Vec<_> =
            self.scene.cells_reached(&view, &choices, &engine.pool).into_iter().map(|(cell, _)| cell).collect();
        needed.sort_unstable();
        needed.dedup();
        let omitted = needed.iter().filter(|cell| admitted.binary_search(cell).is_err()).count();
        [admitted.len(), needed.len(), omitted].map(|count| count as u64)
    }

    /// A line for each of the first wrong pixels, and then cracks.
    pub(super) fn explain(&self, engine: &Engine, picture: &Picture, judgement: &Judgement) -> String {
        let ((view, choices), width) = (self.view(engine), picture.size[0] as usize);
        let (drawn, expected) = (drawn(engine, picture), self.scene.cast(&view, &choices, &engine.pool));
        let judged =
            |verdict: Verdict| (0..judgement.verdicts.len()).filter(move |&pixel| judgement.verdicts[pixel] == verdict);
        let wrong = [Verdict::Wrong, Verdict::Crack].into_iter().flat_map(judged).take(MOST_EXPLAINED);
        wrong.fold(String::new(), |mut text, pixel| {
            let (x, y, (shown, depth), (wanted, wanted_depth)) =
                (pixel % width, pixel / width, drawn[pixel], expected[pixel]);
            let (verdict, darkness) = (judgement.verdicts[pixel], picture.probes[pixel].darkness);
            let _ = writeln!(
                text,
                "{verdict:?} at ({x}, {y}): shows {shown:X?} at {depth} m in {darkness}/255 of shadow; the ray meets {wanted:X?} at {wanted_depth} m"
            );
            text
        })
    }
}
