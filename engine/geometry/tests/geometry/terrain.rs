use serde_json::Value;
use storm_dat::LandBlock;
use storm_geometry::{CellId, Landblock, Terrain, coarse_triangles};
use storm_testkit::{floats, hex, outside_json};
use ultraviolet::Vec3;

fn blocks(vectors: &Value) -> impl Iterator<Item = (Terrain, &Value)> {
    vectors["landblocks"].as_array().unwrap().iter().map(|block| {
        let record = LandBlock {
            id: 0,
            has_objects: false,
            terrain: floats(&block["terrain"]).map(|word| word as u16),
            height: floats(&block["heights"]).map(|index| index as u8),
        };
        (
            Terrain::new(
                CellId(hex(&block["id"]) << 16).landblock(),
                &record,
                &floats::<256>(&vectors["height_table"]),
            ),
            block,
        )
    })
}

#[test]
fn every_diagonal_of_the_map_matches() {
    let Some(vectors) = outside_json("vectors/terrain.json") else { return };
    let mut terrain = Terrain::new(Landblock::default(), &LandBlock::default(), &[]);
    let cuts = (0..2040).flat_map(|x| (0..2040).map(move |y| (x, y))).map(|(x, y)| {
        terrain.landblock = Landblock { x: (x / 8) as u8, y: (y / 8) as u8 };
        u32::from(terrain.cut_rises_eastward(x % 8, y % 8))
    });
    let hash = cuts.fold(0x811C_9DC5_u32, |hash, cut| (hash ^ cut).wrapping_mul(0x0100_0193));
    assert_eq!(hash, hex(&vectors["split"]["whole_map"]["fnv1a32"]));
}

#[test]
fn heights_normals_and_water_match() {
    let Some(vectors) = outside_json("vectors/terrain.json") else { return };
    let close = |ours: Vec3, theirs: &Value| (ours - floats::<3>(theirs).into()).abs().component_max() <= 1e-5;
    for (terrain, block) in blocks(&vectors) {
        assert_eq!(block["block_water"], terrain.water() as u8);
        (0..64).for_each(|cell| assert_eq!(block["cell_water"][cell], terrain.cell_water(cell / 8, cell % 8) as u8));
        for (index, normal) in terrain.vertex_normals().into_iter().enumerate() {
            assert!(close(normal, &block["vertex_normals"][index]), "vertex {index}");
        }
        for point in block["points"].as_array().unwrap() {
            let [x, y, z, depth] = ["x", "y", "z", "water_depth"].map(|key| point[key].as_f64().unwrap() as f32);
            let ground = terrain.ground(x, y);
            assert!((ground.height - z).abs() <= 0.001 && close(ground.normal, &point["normal"]), "{point}");
            assert_eq!(terrain.water_depth(x, y), depth, "{point}");
            assert_eq!(terrain.landblock.land_cell(Vec3::new(x, y, z)).0, hex(&point["cell"]));
        }
    }
}

#[test]
fn coarse_ground_tiles_the_landblock_keeps_its_border_and_stays_within_its_error() {
    let Some(vectors) = outside_json("vectors/terrain.json") else { return };
    let border = (0..81).filter(|index| index / 9 % 8 == 0 || index % 9 % 8 == 0);
    assert!(border.into_iter().all(|index| coarse_triangles().any(|triangle| triangle.contains(&index))));
    for (terrain, _) in blocks(&vectors) {
        let (mut area, mut worst) = (0.0, 0.0_f32);
        for [a, b, c] in coarse_triangles().map(|triangle| triangle.map(|index| terrain.vertex(index))) {
            assert!((b - a).cross(c - a).z > 0.0);
            area += (b - a).cross(c - a).z / 2.0;
            for (u, v) in (0..=60).flat_map(|u| (0..=60 - u).map(move |v| (u as f32 / 60.0, v as f32 / 60.0))) {
                let point = a + (b - a) * u + (c - a) * v;
                worst = worst.max((point.z - terrain.ground(point.x, point.y).height).abs());
            }
        }
        assert_eq!(area, 192.0 * 192.0);
        assert!((worst - terrain.coarse_error()).abs() < 0.01, "{worst} against {}", terrain.coarse_error());
    }
}
