//! `flood`: a hall of cells that are open to one another, 150 of them in view. One thread on both sides.

use anyhow::{Context, Result, ensure};
use portalstorm_benches::demo;
use portalstorm_benches::scene::{self, Scene};
use storm_geometry::{Bounds, Position};
use storm_visibility::Camera;
use ultraviolet::Vec3;

use crate::exact_flood::ExactFlood;
use crate::measure::{Bench, Comparison, mean_of};

const CELLS_IN_VIEW: usize = 150;
/// From here, facing as the hall's place does, its far corner holds that many.
const EYE: Vec3 = Vec3::new(591.3, -439.3, 1.6);
const REPEATS: u32 = 10;

pub(crate) fn compare(bench: &Bench) -> Result<Vec<Comparison>> {
    let folder = tempfile::tempdir()?;
    let (land, place) = demo::stress_scene("great-hall", folder.path(), &bench.pool)?;
    let world = scene::load(land, place.cell, 0, Default::default(), &bench.pool, |_| {})?;
    let block = world.slots()[0].clone().context("the hall is not loaded")?;
    let interior = &block.interior;
    let (room, cell) = interior.near(Bounds::around([EYE])).next().context("the eye is not in the hall")?;
    let camera = Camera { eye: Position { cell: cell.room.id, point: EYE }, ..scene::camera_at(place) };

    let (mut ours, mut exact) = (Scene::new(world, camera), ExactFlood::default());
    let comparison = bench.compare(
        "exact polygons",
        || Ok(mean_of(REPEATS, || ours.run_flood())),
        || Ok(mean_of(REPEATS, || exact.run(interior, room, &camera))),
    )?;
    let (cells, steps) = (ours.flood.cells(&ours.world), ours.flood.steps());
    ensure!(exact.rooms.len() == CELLS_IN_VIEW, "{} cells are in view", exact.rooms.len());
    for id in exact.rooms.iter().map(|&room| interior.cells[room as usize].room.id) {
        ensure!(cells.contains(&id), "cell {id} is in view, but our flood does not reach it");
    }
    ensure!(cells.len() <= CELLS_IN_VIEW * 11 / 10, "our flood reaches {} cells", cells.len());
    ensure!(steps as usize <= 2 * cells.len(), "our flood takes {steps} steps for {} cells", cells.len());
    let comparison = comparison.with_count("cells", cells.len() as u64, exact.rooms.len() as u64);
    Ok(vec![comparison.with_count("steps", steps.into(), exact.steps)])
}
