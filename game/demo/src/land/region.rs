//! The region record, with the textures and scenes that it names.

use storm_dat::{
    GameTime, LandDefs, LandSurf, Region, RegionMisc, RoadMask, Scene, SceneInfo, SceneObject, SceneType, Season,
    SoundInfo, TerrainDesc, TerrainInfo, TerrainMask, TerrainTex, TerrainType, TexMerge, TimeOfDay,
};
use storm_geometry::{CELL_SIDE, Pose};
use storm_jobs::Pool;

use super::ground::{CORNER_MASKS, COVERS, Cover, ROAD_MASKS, SCENES, SIDE_MASKS};
use super::{BLOCKS, height_table, sky};
use crate::art::Picture;
use crate::art::built::grain;
use crate::art::encode::Format;
use crate::models::Thing;
use crate::records::{FIRST_GROUND, OPAQUE, Records, frame, texture_id};
use crate::shape::at;

const TEXTURE_SIDE: usize = 256;
const NONE: u32 = u32::MAX;
const SCENE_SLOTS: usize = 32;
const FIRST_MASK: u16 = FIRST_GROUND + COVERS.len() as u16;
const DETAIL_TEXTURE: u16 = FIRST_MASK + (CORNER_MASKS.len() + SIDE_MASKS.len() + ROAD_MASKS.len()) as u16;

pub(crate) fn region(pool: &Pool) -> Records {
    let masks = CORNER_MASKS.iter().chain(&SIDE_MASKS).chain(&ROAD_MASKS).map(|&(_, pattern)| (pattern, Format::Mask));
    let images: Vec<_> =
        (FIRST_GROUND..).zip(COVERS.iter().map(|&(.., pattern)| (pattern, Format::Argb)).chain(masks)).collect();
    let mut records = Records::default();
    records.extend(pool.map("demo ground texture", &images, |&(number, (pattern, format))| {
        Records::made_by(|records| records.add_texture(number, &Picture::paint(TEXTURE_SIDE, pattern), format))
    }));
    records.add_texture(DETAIL_TEXTURE, &Picture::paint(TEXTURE_SIDE, grain), Format::Argb);
    let mut region = Region {
        id: Region::ID,
        region_number: 1,
        version: 3,
        region_name: "Stormhaven".into(),
        land_defs: LandDefs {
            num_block_length: BLOCKS as i32,
            num_block_width: BLOCKS as i32,
            square_length: CELL_SIDE,
            l_block_length: 8,
            vertex_per_cell: 1,
            max_obj_height: 200.0,
            sky_height: 1000.0,
            road_width: 5.0,
            land_height_table: height_table(),
        },
        game_time: game_time(),
        parts_mask: 0,
        sky_info: Some(sky::sky(&mut records)),
        sound_info: Some(SoundInfo::default()),
        scene_info: Some(scenes(&mut records)),
        terrain_info: TerrainInfo {
            terrain_types: terrain_types(),
            land_surfaces: LandSurf { r#type: 0, tex_merge: tex_merge() },
        },
        region_misc: Some(RegionMisc { version: 1, ..RegionMisc::default() }),
    };
    crate::life::add_ambience(&mut region);
    records.add(&region);
    records
}

fn game_time() -> GameTime {
    let times = [
        (0.0, true, "Night"),
        (0.22, false, "Dawn"),
        (0.32, false, "Day"),
        (0.72, false, "Dusk"),
        (0.82, true, "Evening"),
    ];
    let seasons = (0..).step_by(90).zip(["Spring", "Summer", "Autumn", "Winter"]);
    GameTime {
        zero_time_of_year: 3600.0,
        zero_year: 10,
        day_length: 7620.0,
        days_per_year: 360,
        year_spec: "S.Y.".into(),
        times_of_day: times.map(|(start, is_night, name)| TimeOfDay { start, is_night, name: name.into() }).into(),
        days_of_week: ["Firstday", "Secondday", "Thirdday", "Fourthday", "Marketday", "Restday"]
            .map(String::from)
            .into(),
        seasons: seasons.map(|(start, name)| Season { start, name: name.into() }).collect(),
    }
}

/// The position in [`COVERS`] of a terrain type. Unused types look like the first.
fn cover_of(kind: u32) -> usize {
    COVERS.iter().position(|&(cover, ..)| cover as u32 == kind).unwrap_or(0)
}

fn terrain_types() -> Vec<TerrainType> {
    let slot = |slot: usize| if (1..=SCENES.len()).contains(&slot) { slot as u32 - 1 } else { NONE };
    let terrain_type = |kind: u32| {
        let (cover, name, colour, ..) = COVERS[cover_of(kind)];
        let terrain_name = if cover as u32 == kind { name } else { "Unused" }.into();
        TerrainType { terrain_name, terrain_color: OPAQUE | colour, scene_types: (0..SCENE_SLOTS).map(slot).collect() }
    };
    (0..Cover::Road as u32).map(terrain_type).collect()
}

fn tex_merge() -> TexMerge {
    let mut ids = (FIRST_MASK..).map(texture_id);
    let mut terrain_masks = |masks: &[(u32, _)]| {
        masks.iter().zip(&mut ids).map(|(mask, texture_id)| TerrainMask { t_code: mask.0, texture_id }).collect()
    };
    let description = |terrain_type: u32| {
        let (.., tex_tiling, _) = COVERS[cover_of(terrain_type)];
        let terrain_tex = TerrainTex {
            texture_id: texture_id(FIRST_GROUND + cover_of(terrain_type) as u16),
            tex_tiling,
            detail_tex_tiling: 4,
            detail_texture_id: texture_id(DETAIL_TEXTURE),
            ..TerrainTex::default()
        };
        TerrainDesc { terrain_type, terrain_tex }
    };
    TexMerge {
        base_tex_size: 1024,
        corner_terrain_maps: terrain_masks(&CORNER_MASKS),
        side_terrain_maps: terrain_masks(&SIDE_MASKS),
        road_maps: ROAD_MASKS
            .iter()
            .zip(ids)
            .map(|(mask, texture_id)| RoadMask { r_code: mask.0, texture_id })
            .collect(),
        terrain_desc: (0..=Cover::Road as u32).map(description).collect(),
    }
}

fn scenes(records: &mut Records) -> SceneInfo {
    let object = |&(thing, frequency): &(Thing, f32)| SceneObject {
        object_id: thing.id(),
        base_loc: frame(Pose::from_heading(at(-0.5, -0.5, 0.0) * CELL_SIDE, 0.0)),
        frequency,
        displace_x: CELL_SIDE,
        displace_y: CELL_SIDE,
        min_scale: 0.8,
        max_scale: 1.4,
        max_rotation: 360.0,
        min_slope: if matches!(thing, Thing::Poppies | Thing::Reeds) { 0.97 } else { 0.78 },
        max_slope: 1.0,
        ..SceneObject::default()
    };
    let mut id = 0x1200_0000;
    let mut add = |things: &&[(Thing, f32)]| {
        id += 1;
        records.add(&Scene { id, objects: things.iter().map(object).collect() });
        id
    };
    SceneInfo {
        scene_types: SCENES
            .map(|scenes| SceneType { stb_index: NONE, scenes: scenes.iter().map(&mut add).collect() })
            .into(),
    }
}
