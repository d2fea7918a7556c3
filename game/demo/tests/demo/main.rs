//! Checks the generated files as a reader finds them.

mod fighting;
mod files;
mod fit;
mod land;
mod life;
mod surfaces;
mod trees;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use storm_dat::{CellStruct, Dat, Dats, EnvCell, Environment, GfxObj, LandBlockInfo, Record, Setup, VertexArray};
use storm_demo::{Scale, StressScene};
use storm_geometry::{Polygon, Pose, Room, corners_of};
use storm_jobs::Pool;

static DEMO: LazyLock<World> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("demo-tests");
    World::open(storm_demo::cached(&root, Scale::Normal, &Pool::new(2)).unwrap())
});

static STRESS: LazyLock<(World, Vec<StressScene>)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let scenes = storm_demo::generate_stress(&folder, &Pool::new(2)).unwrap();
    (World::open(folder.path().into()), scenes)
});

struct World {
    folder: PathBuf,
    dats: Dats,
    models: BTreeMap<u32, GfxObj>,
    setups: BTreeMap<u32, Setup>,
    environments: BTreeMap<u32, Environment>,
    infos: BTreeMap<u32, LandBlockInfo>,
    cells: BTreeMap<u32, EnvCell>,
    rooms: BTreeMap<u32, Room>,
}

fn all<T: Record>(dat: &Dat, wanted: impl Fn(u32) -> bool) -> BTreeMap<u32, T> {
    let ids = dat.entries(0..=0xFFFE_FFFF).map(|entry| entry.unwrap().id).filter(|&id| wanted(id));
    ids.map(|id| (id, dat.get(id).unwrap())).collect()
}

impl World {
    fn open(folder: PathBuf) -> Self {
        let dats = Dats::open(&folder).unwrap();
        let mut world = Self {
            models: all(dats.portal(), |id| id >> 24 == 0x01),
            setups: all(dats.portal(), |id| id >> 24 == 0x02),
            environments: all(dats.portal(), |id| id >> 24 == 0x0D),
            infos: all(dats.cell(), |id| id as u16 == 0xFFFE),
            cells: all(dats.cell(), |id| (id as u16) < 0xFFFE),
            rooms: BTreeMap::new(),
            folder,
            dats,
        };
        world.rooms = world.cells.values().map(|cell| (cell.id, Room::new(cell, world.shape(cell)))).collect();
        world
    }

    fn shape(&self, cell: &EnvCell) -> &CellStruct {
        &self.environments[&cell.environment_id].cells[usize::from(cell.cell_structure)].1
    }

    fn shapes(&self) -> impl Iterator<Item = (String, &CellStruct)> {
        let environments = self.environments.values();
        environments.flat_map(|all| all.cells.iter().map(|(key, shape)| (format!("{:08X}/{key}", all.id), shape)))
    }

    /// The first part of a Setup.
    fn part(&self, setup: u32) -> &GfxObj {
        &self.models[&self.setups[&setup].parts[0]]
    }
}

fn both() -> [&'static World; 2] {
    [&DEMO, &STRESS.0]
}

/// Of the cell with this number in the landblock of `id`.
fn beside(id: u32, number: u16) -> u32 {
    id & 0xFFFF_0000 | u32::from(number)
}

fn placed(stored: &[(u16, storm_dat::Polygon)], vertices: &VertexArray, pose: Pose) -> Vec<Polygon> {
    let corners = stored.iter().map(|(_, polygon)| corners_of(polygon, vertices).unwrap());
    corners
        .map(|corners| Polygon::new(corners.into_iter().map(|corner| pose.apply(corner)).collect()).unwrap())
        .collect()
}

fn edges(polygon: &Polygon) -> impl Iterator<Item = (ultraviolet::Vec3, ultraviolet::Vec3)> {
    polygon.corners.iter().copied().zip(polygon.corners.iter().copied().cycle().skip(1))
}

fn distance(polygon: &Polygon, point: ultraviolet::Vec3) -> f32 {
    if polygon.covers(point, 0.0) {
        return polygon.distance(point).abs();
    }
    let to_edge = |(a, b): (ultraviolet::Vec3, ultraviolet::Vec3)| {
        (point - a - (b - a) * ((point - a).dot(b - a) / (b - a).mag_sq()).clamp(0.0, 1.0)).mag()
    };
    edges(polygon).map(to_edge).fold(f32::MAX, f32::min)
}

/// Fails with the first few faults, since one cause makes many.
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(20)].join("\n"));
}
