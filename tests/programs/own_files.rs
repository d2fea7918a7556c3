//! Tests that need the game's own files; `tools/test-own-files` runs them. Beside each is one that always runs, and
//! shows on other files that its logic can both pass and fail.

mod figures;
mod walls;

use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use storm_dat::{Dats, Environment, Kind, Record, Tree, TreeKind};
use storm_geometry::{CellId, Landblock, Place};
use storm_jobs::Pool;
use storm_testkit::{damage, floats, outside_json, own_files};
use storm_world::Land;
use ultraviolet::Vec2;

use crate::program::{holtburg, json, portalstorm, text};

/// Lines that the game printed for a player who stood there: two outdoors, and one in a dungeon.
const STANDING: [&str; 3] = [
    "0x7D640014 [67.197197 95.557037 12.004999] -0.521528 0 0 0.853234",
    "0xC98C0028 [113.665604 190.259003 22.004999] -0.707107 0 0 -0.707107",
    "0x584B0423 [48.946140 -120.020584 -5.995000] 0.011899 0 0 -0.999929",
];
/// The barkeeper's room, and a room of the upper floor.
const INN: [CellId; 2] = [CellId(0xA9B4_0155), CellId(0xA9B4_0166)];

fn open(folder: impl AsRef<Path>) -> Land {
    Land::open(Arc::new(Dats::open(folder).unwrap())).unwrap()
}

fn demo() -> Land {
    open(storm_demo::cached(env!("CARGO_TARGET_TMPDIR").as_ref(), storm_demo::Scale::Normal, &Pool::new(2)).unwrap())
}

fn demo_place(name: &str) -> Place {
    storm_demo::places().iter().find(|place| place.0 == name).unwrap().1.parse().unwrap()
}

fn undecodable(dats: &Dats) -> Vec<String> {
    let files = [dats.portal(), dats.cell()].into_iter().chain(dats.highres()).chain(dats.language());
    let outcomes = files.flat_map(|dat| dat.entries(0..=u32::MAX).map(|entry| dat.decode(&entry?)));
    outcomes.filter_map(|outcome| Some(outcome.err()?.to_string())).take(100).collect()
}

#[test]
#[ignore = "needs the game's own files"]
fn every_record_decodes() {
    assert_eq!(undecodable(&Dats::open(own_files()).unwrap()), [""; 0]);
}

#[test]
fn a_record_that_does_not_decode_is_found() {
    let (Some(sound), folder) = (holtburg().map(open), tempfile::tempdir().unwrap()) else { return };
    damage::rewrite(&sound.dats, folder.path(), |_, id, bytes| bytes.extend((id == 0x01D9_011D).then_some(0)));
    assert_eq!([undecodable(&sound.dats).len(), undecodable(&open(folder.path()).dats).len()], [0, 1]);
}

#[test]
#[ignore = "needs the game's own files"]
fn the_figures_that_other_projects_quote_hold() {
    let land = open(own_files());
    let [Some(terrain), Some(scenery)] = ["vectors/terrain.json", "vectors/scenery.json"].map(outside_json) else {
        return;
    };
    let differences = figures::differences(&land, &terrain, &scenery);
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// The made-up Holtburg shares the land's dimensions and its masks' codes with the real one, and little else.
#[test]
fn figures_are_all_looked_up_and_those_that_differ_are_named() {
    let [Some(terrain), Some(mut scenery)] = ["vectors/terrain.json", "vectors/scenery.json"].map(outside_json) else {
        return;
    };
    let (Some(land), mut terrain) = (holtburg().map(open), terrain) else { return };
    let scene = land.dats.portal().entries(0x1200_0000..=0x12FF_FFFF).next().unwrap().unwrap().id;
    for descriptor in scenery["real"]["descriptors"].as_array_mut().unwrap() {
        (descriptor["scene"], descriptor["k"]) = (json!(format!("{scene:#X}")), json!(0));
    }
    terrain["real"]["landblocks"][2]["id"] = json!("0xA9B5");
    let differences = figures::differences(&land, &terrain, &scenery).join("\n");
    assert!(!differences.contains("found null"), "{differences}");
    for same in ["blocks/", "square_length", "descriptions", "road_masks/1/0", "terrain_types", "0/has_objects"] {
        assert!(!differences.contains(&format!("/{same}")), "{same}: {differences}");
    }
    for different in ["0/indoor_cells: expected 123, found 125", "0/buildings: expected 12, found 2", "scene_files"] {
        assert!(differences.contains(different), "{different}: {differences}");
    }
}

fn is_planted(land: &Land, landblock: Landblock, spot: Vec2) -> bool {
    let scenery = land.scenery(landblock);
    assert!(!scenery.is_empty(), "{landblock} has no scenery at all");
    scenery.iter().any(|plant| (plant.pose.origin.xy() - spot).mag() < 0.5)
}

#[test]
#[ignore = "needs the game's own files"]
fn no_tree_stands_on_the_road_south_of_holtburg() {
    assert!(!is_planted(&open(own_files()), Landblock { x: 0xA9, y: 0xB1 }, Vec2::new(85.08, 190.97)));
}

#[test]
fn a_tree_is_found_where_there_is_one() {
    let (land, forest) = (demo(), demo_place("forest").cell.landblock());
    let tree = land.scenery(forest)[0].pose.origin.xy();
    assert!(is_planted(&land, forest, tree) && !is_planted(&land, forest, tree + Vec2::unit_x()));
}

#[test]
#[ignore = "needs the game's own files"]
fn check_passes_in_holtburg_and_a_dungeon() {
    for (name, place) in [("holtburg", "0xA9B40171 [155.4 12 94.005]"), ("dungeon", STANDING[2])] {
        let failures = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("check-failures-{name}"));
        let report =
            json(portalstorm(&["check", "--dat-dir", text(&own_files()), "--at", place]).arg("-o").arg(failures));
        assert!(report["wrong_pixels"] == 0 && report["cells_needed"].as_u64().unwrap() > 0, "{report}");
    }
}

fn stands_at(folder: &Path, line: &str) -> bool {
    let place: Place = line.parse().unwrap();
    let spot = format!("{},{}", place.pose.origin.x, place.pose.origin.y);
    let report = json(&mut portalstorm(&["walk", "--dat-dir", text(folder), "--at", line, "--to", &spot]));
    let height = floats::<3>(&report["position"])[2];
    report["on_ground"] == true
        && report["cell"] == place.cell.to_string()
        && (height - place.pose.origin.z).abs() < 0.01
}

#[test]
#[ignore = "needs the game's own files"]
fn a_walker_stands_where_players_stood() {
    STANDING.iter().for_each(|line| assert!(stands_at(&own_files(), line), "{line}"));
}

#[test]
fn a_walker_does_not_stand_in_the_air() {
    let Some(folder) = holtburg() else { return };
    assert!(stands_at(&folder, "0xA9B40171 [155.4 12 94.005]") && !stands_at(&folder, "0xA9B40171 [155.4 12 94.1]"));
}

#[test]
#[ignore = "needs the game's own files"]
fn the_inns_walls_and_upper_floor_hold_a_walker() {
    let trial = walls::try_building(open(own_files()).dats, &INN);
    assert!(trial.breaches.is_empty() && trial.stops > 10 && trial.upper_starts > 0, "{trial:#?}");
}

#[test]
fn walls_and_floors_that_do_not_hold_are_found() {
    let inn = walls::try_building(demo().dats, &["inn", "inn-upstairs"].map(|name| demo_place(name).cell));
    assert!(inn.breaches.is_empty() && inn.stops > 10 && inn.upper_starts > 0, "{inn:#?}");

    let (Some(land), folder) = (holtburg().map(open), tempfile::tempdir().unwrap()) else { return };
    let cottage = walls::try_building(land.dats.clone(), &[CellId(0xA9B4_0171)]);
    assert!(cottage.breaches.is_empty() && cottage.stops > 10 && cottage.upper_starts == 0, "{cottage:#?}");
    // With trees that list only the floors.
    damage::rewrite(&land.dats, folder.path(), |kind, id, bytes| {
        let Some(mut environment) = Environment::decode(id, bytes).ok().filter(|_| kind == Kind::Environment) else {
            return;
        };
        for (_, shape) in &mut environment.cells {
            let is_floor =
                |(_, polygon): &&(u16, _)| walls::face(polygon, shape, &<_>::default()).unwrap().normal.z > 0.9;
            let floors = Vec::from_iter(shape.physics_polygons.iter().filter(is_floor).map(|floor| floor.0));
            shape.physics_bsp = Tree::new(TreeKind::Physics);
            shape.physics_bsp.add_leaf(0, false, storm_dat::Sphere { radius: 99.0, ..<_>::default() }, &floors);
        }
        *bytes = environment.encode();
    });
    assert!(!walls::try_building(open(folder.path()).dats, &[CellId(0xA9B4_0171)]).breaches.is_empty());
}
