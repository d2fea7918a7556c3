//! The server's scenery for made-up land, which is written out as dat files and read back like the game's.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use storm_dat::*;
use storm_geometry::{CellId, Landblock};
use storm_testkit::{floats, hex, outside_json};

use super::*;

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn landblock(block: &Value) -> Landblock {
    CellId(hex(&block["id"]) << 16).landblock()
}

fn write_shape(portal: &mut DatWriter, id: u32, shape: &Value) {
    let sphere =
        Sphere { origin: floats::<3>(&shape["sorting_center"]).into(), radius: number(&shape["sorting_radius"]) };
    let mut part = GfxObj { id: id & 0xFFFF | 0x0100_0000, ..Default::default() };
    if shape["has_physics_bsp"] == true {
        let mut tree = Tree::new(TreeKind::Physics);
        tree.add_leaf(0, true, sphere, &[]);
        (part.physics_polygons, part.physics_bsp) = (Some(Vec::new()), Some(tree));
    }
    portal.insert(&part);
    let cylinder = |value: &Value| CylSphere {
        origin: floats::<3>(&value["base"]).into(),
        radius: number(&value["radius"]),
        height: 1.0,
    };
    portal.insert(&Setup {
        id: id & 0xFFFF | 0x0200_0000,
        parts: vec![part.id],
        sorting_sphere: sphere,
        cyl_spheres: list(&shape["cylinders"]).map(cylinder).collect(),
        spheres: vec![Sphere::default(); number(&shape["sphere_count"]) as usize],
        ..Default::default()
    });
}

fn scene_object(value: &Value) -> SceneObject {
    let field = |key: &str| number(&value[key]);
    SceneObject {
        object_id: hex(&value["object_id"]),
        base_loc: Frame { origin: floats::<3>(&value["origin"]).into(), orientation: floats(&value["quat_wxyz"]) },
        frequency: field("frequency"),
        displace_x: field("displace_x"),
        displace_y: field("displace_y"),
        min_scale: field("min_scale"),
        max_scale: field("max_scale"),
        max_rotation: field("max_rotation"),
        min_slope: field("min_slope"),
        max_slope: field("max_slope"),
        align: field("align") as u32,
        orient: field("orient") as u32,
        weenie_obj: value["weenie_obj"].as_u64().unwrap() as u32,
    }
}

fn write_dats(vectors: &Value, folder: &Path) {
    let (mut portal, mut cell) = (DatWriter::new(DatKind::Portal), DatWriter::new(DatKind::Cell));
    let mut region = Region { id: Region::ID, ..Default::default() };
    region.land_defs.land_height_table = floats(&vectors["height_table"]);
    region.land_defs.road_width = number(&vectors["road_width"]);
    let kind = |slots: &Value| TerrainType {
        scene_types: list(slots).map(|slot| number(slot) as u32).collect(),
        ..Default::default()
    };
    region.terrain_info.terrain_types = list(&vectors["terrain_type_slots"]).map(kind).collect();
    let scene_types =
        list(&vectors["scene_lists"]).map(|ids| SceneType { stb_index: 0, scenes: list(ids).map(hex).collect() });
    region.scene_info = Some(SceneInfo { scene_types: scene_types.collect() });
    portal.insert(&region);
    for (id, objects) in vectors["scenes"].as_object().unwrap() {
        portal.insert(&Scene { id: hex(&id.as_str().into()), objects: list(objects).map(scene_object).collect() });
    }
    for (id, shape) in vectors["shapes"].as_object().unwrap() {
        write_shape(&mut portal, hex(&id.as_str().into()), shape);
    }
    for block in list(&vectors["landblocks"]) {
        cell.insert(&LandBlock {
            id: landblock(block).terrain_id(),
            has_objects: true,
            terrain: floats(&block["terrain"]).map(|word| word as u16),
            height: floats(&block["heights"]).map(|index| index as u8),
        });
        let building = |origin: &Value| Building {
            frame: Frame { origin: floats::<3>(origin).into(), ..Default::default() },
            ..Default::default()
        };
        let buildings = list(&block["building_origins"]).map(building).collect();
        cell.insert(&LandBlockInfo { id: landblock(block).info_id(), buildings, ..Default::default() });
    }
    portal.write(folder.join(DatKind::Portal.file_name())).unwrap();
    cell.write(folder.join(DatKind::Cell.file_name())).unwrap();
}

/// How a landblock's candidates fare, by the names that the vectors use.
fn counts(land: &Land, landblock: Landblock) -> [(&'static str, usize); 4] {
    let (terrain, mut outcomes) = (land.terrain(landblock).unwrap(), Vec::new());
    Site::new(land, &terrain, &land.info(landblock)).consider_all(|_, _, outcome| outcomes.push(outcome.err()));
    let [bounds, road] =
        [Rejection::Bounds, Rejection::Road].map(|why| outcomes.iter().filter(|&&it| it == Some(why)).count());
    [
        ("pass_frequency", outcomes.len()),
        ("rejected_bounds", bounds),
        ("rejected_road", road),
        ("left_before_building_and_slope", outcomes.len() - bounds - road),
    ]
}

#[test]
#[ignore = "needs the game's own files"]
fn own_files_have_the_scenery_that_other_projects_counted() {
    let land = Land::open(Arc::new(Dats::open(storm_testkit::own_files()).unwrap())).unwrap();
    let Some(vectors) = outside_json("vectors/scenery.json") else { return };
    let [around_holtburg, each @ ..] = &vectors["real"]["counts"].as_array().unwrap()[..] else { unreachable!() };
    for expected in each {
        for (name, count) in counts(&land, CellId(hex(&expected["landblock"]) << 16).landblock()) {
            assert!(expected.get(name).is_none_or(|it| *it == count), "{name} is {count}, not as in {expected}");
        }
    }
    let blocks = (0xA6..=0xAC).flat_map(|x| (0xB1..=0xB7).map(move |y| Landblock { x, y }));
    let placed: usize = blocks.map(|block| land.scenery(block).len()).sum();
    assert!(placed as f32 > number(&around_holtburg["placed_more_than"]), "{placed}");
}

#[test]
fn every_placement_and_rejection_matches() {
    let Some(vectors) = outside_json("vectors/scenery.json") else { return };
    let folder = tempfile::tempdir().unwrap();
    write_dats(&vectors, folder.path());
    let land = Land::open(Arc::new(Dats::open(folder.path()).unwrap())).unwrap();
    let (mut placements, mut rejections) = (0, 0);
    for block in list(&vectors["landblocks"]) {
        let placed = land.scenery(landblock(block));
        assert_eq!(placed.len(), list(&block["placed"]).count(), "{}", block["id"]);
        for (ours, theirs) in placed.iter().zip(list(&block["placed"])) {
            let (quaternion, expected) = (ours.pose.quaternion(), floats::<4>(&theirs["quat_wxyz"]));
            assert_eq!(ours.model, hex(&theirs["object_id"]));
            assert!(
                (ours.pose.origin - floats::<3>(&theirs["position"]).into()).abs().component_max() <= 0.001,
                "{theirs}"
            );
            assert!(
                [1.0, -1.0].iter().any(|sign| (0..4).all(|i| (quaternion[i] - sign * expected[i]).abs() <= 1e-5)),
                "{theirs}"
            );
            assert!((ours.scale - number(&theirs["scale"])).abs() <= 1e-5, "{theirs}");
        }
        let mut rejected = Vec::new();
        let terrain = land.terrain(landblock(block)).unwrap();
        Site::new(&land, &terrain, &land.info(landblock(block))).consider_all(|vertex, index, outcome| {
            rejected.extend(
                outcome
                    .err()
                    .map(|why| serde_json::json!([vertex / 9, vertex % 9, index, format!("{why:?}").to_lowercase()])),
            );
        });
        let outcomes = counts(&land, landblock(block));
        let [bounds, road] = ["bounds", "road"].map(|why| rejected.iter().filter(|row| row[3] == why).count());
        let all = placed.len() + rejected.len();
        assert_eq!(outcomes.map(|count| count.1), [all, bounds, road, all - bounds - road]);
        (placements, rejections) = (placements + placed.len(), rejections + rejected.len());
        assert_eq!(Value::from(rejected), block["rejected"]);
    }
    assert_eq!((placements, rejections), (305, 300));
}

#[test]
fn road_patterns_and_tilted_headings_match() {
    let Some(vectors) = outside_json("vectors/scenery.json") else { return };
    for pattern in list(&vectors["road_test"]["patterns"]) {
        let corners = [0, 1, 2, 3].map(|corner| pattern["mask"].as_u64().unwrap() >> corner & 1 == 1);
        for (row, text) in list(&pattern["rows"]).enumerate() {
            let on = |column: u8| is_on_road(corners, 2.0 * f32::from(column) + 0.75, 23.5 - 2.0 * row as f32, 5.0);
            assert_eq!(
                *text,
                (0..12).map(|column| if on(column) { '#' } else { '.' }).collect::<String>(),
                "{pattern}"
            );
        }
    }
    for case in list(&vectors["tilted_heading"]["cases"]) {
        let pose =
            with_heading(&Pose::new(Vec3::zero(), floats(&case["base_quat_wxyz"])), number(&case["heading_deg"]));
        assert!((pose.apply(Vec3::unit_y()) - floats::<3>(&case["forward"]).into()).mag() < 1e-5, "{case}");
    }
}
