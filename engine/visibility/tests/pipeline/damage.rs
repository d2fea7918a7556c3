//! Nonsense in the files costs what it touches, and never the frame.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use storm_dat::{DatKind, DatWriter, Dats};
use storm_geometry::{CellId, Place, Position};
use storm_visibility::{LAYERS, MOST_VISITS};
use ultraviolet::Vec3;

use crate::files::*;
use crate::viewer::*;

fn look_round(viewer: &mut Viewer, start: Position) {
    viewer.load(start.cell);
    for direction in [Vec3::unit_y(), -Vec3::unit_y(), Vec3::unit_x()] {
        viewer.look(viewer.world.travel(start, direction), direction);
        assert!(viewer.flood.steps() as usize <= usize::from(MOST_VISITS) * viewer.flood.reached().len() + LAYERS);
    }
}

#[test]
fn a_part_that_is_nowhere_leaves_its_landblock_in_view() {
    for far in [f32::NAN, f32::INFINITY, -1e30, 1e18, 1e12] {
        let mut files = Files::new();
        let cube = files.cube();
        let setup = files.setup(&[(cube, [0.; 3]), (cube, [far, far, 0.])]);
        let object = files.fixture(setup, [96., 100., 0.]);
        let mut viewer = files.viewer();
        for direction in [NORTHWARD, [-0.3, 1., 0.]] {
            viewer.look(outside([96., 96., 1.]), direction);
            assert_eq!([viewer.layers(ground(BLOCK)), viewer.layers(object)], [[0], [0]], "{far}");
        }
    }
}

#[test]
fn records_of_random_values_load_and_flood() {
    let Some(folder) = storm_testkit::outside_data("conformance") else { return };
    let mut viewer = Viewer::open(&folder, 1);
    let dats = viewer.world.land.dats.clone();
    viewer.radius = 0;
    for entry in dats.cell().entries(0..=0xFEFF_FFFF).step_by(7) {
        look_round(&mut viewer, Position { cell: CellId(entry.unwrap().id), point: Vec3::one() });
    }
    let models = dats.portal().entries(0x0100_0000..=0x02FF_FFFF).map(|entry| entry.unwrap().id);
    assert!(models.filter_map(|id| viewer.world.assets.model(id).and(viewer.world.assets.shell(id))).count() > 0);
}

#[test]
fn damaged_copies_of_real_rooms_load_and_flood() {
    let Some(folder) = storm_testkit::outside_data("holtburg/dats") else { return };
    let (dats, mut random) = (Dats::open(folder).unwrap(), rand_pcg::Pcg32::seed_from_u64(5));
    let words = [f32::NAN, f32::INFINITY, f32::MIN, 1e18, -1e9, 1e-40, 0.].map(f32::to_bits);
    let words = [&words[..], &[u32::MAX, 0x0100_FFFF, 0x0171_0171]].concat();
    for _ in 0..40 {
        let copy = tempfile::tempdir().unwrap();
        for (dat, kind) in [(dats.portal(), DatKind::Portal), (dats.cell(), DatKind::Cell)] {
            let mut writer = DatWriter::new(kind);
            for entry in dat.entries(0..=u32::MAX).map(Result::unwrap) {
                let mut bytes = dat.read(&entry).unwrap().into_owned();
                let is_target = entry.id != storm_dat::Region::ID && bytes.len() > 12;
                for _ in 0..if is_target && random.random_bool(0.3) { 2 } else { 0 } {
                    let at = random.random_range(4..bytes.len() - 4);
                    bytes[at & !1..][..4].copy_from_slice(&words[random.random_range(0..words.len())].to_le_bytes());
                }
                // Without their images they load much sooner.
                if entry.id >> 24 != 6 {
                    writer.insert_bytes(entry.id, bytes);
                }
            }
            writer.write(copy.path().join(kind.file_name())).unwrap();
        }
        let mut viewer = Viewer::new(Arc::new(Dats::open(copy.path()).unwrap()), 1, Some(copy));
        for start in ["0xA9B40031 156.4 23 95", "0xA9B40171 155.4 12 95", "0x01D90112 22 -72 -5"] {
            look_round(&mut viewer, start.parse::<Place>().unwrap().position());
        }
    }
}
