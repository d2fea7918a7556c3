//! Looks up each figure under the `real` key of the outside vectors, in the shape that they have there.

use serde_json::{Value, json};
use storm_dat::{LandBlock, LandBlockInfo, Scene};
use storm_geometry::{CellId, Landblock, Water};
use storm_testkit::hex;
use storm_world::Land;

/// Keys that describe or choose a figure. `counts` needs `storm-world`'s insides and is tested there, and
/// `loc_lines` has a test of its own.
const NOT_COMPARED: [&str; 8] = ["about", "source", "note", "id", "scene", "k", "counts", "loc_lines"];

pub(super) fn differences(land: &Land, terrain: &Value, scenery: &Value) -> Vec<String> {
    let each = |list: &Value, read: fn(&Land, &Value) -> Option<Value>| {
        Value::from_iter(list.as_array().unwrap().iter().map(|wanted| read(land, wanted)))
    };
    let (mut expected, mut found) = ([terrain["real"].clone(), scenery["real"].clone()], Vec::new());
    expected[0]["height_table"] = terrain["height_table"].clone();
    let ours = [
        json!({
            "land_defs": land_defs(land),
            "height_table": land.region.land_defs.land_height_table[..],
            "landblocks": each(&expected[0]["landblocks"], landblock),
            "texture_merge": texture_merge(land),
        }),
        json!({"region": scenes(land), "descriptors": each(&expected[1]["descriptors"], descriptor)}),
    ];
    compare("terrain", &expected[0], &ours[0], &mut found);
    compare("scenery", &expected[1], &ours[1], &mut found);
    found
}

fn compare(path: &str, expected: &Value, ours: &Value, found: &mut Vec<String>) {
    let number = |value: &Value| if value.is_string() { Some(hex(value).into()) } else { value.as_f64() };
    match expected {
        Value::Object(fields) => {
            for (key, field) in fields.iter().filter(|field| !NOT_COMPARED.contains(&field.0.as_str())) {
                let ours = key.parse().map_or(&ours[key], |index: usize| &ours[index]);
                compare(&format!("{path}/{key}"), field, ours, found);
            }
        }
        Value::Array(items) if ours.as_array().is_some_and(|ours| ours.len() == items.len()) => {
            (0..items.len()).for_each(|at| compare(&format!("{path}/{at}"), &items[at], &ours[at], found));
        }
        // Fractions are quoted to about six digits.
        _ if expected == ours || number(expected).zip(number(ours)).is_some_and(|(a, b)| (a - b).abs() < 1e-3) => {}
        _ => found.push(format!("{path}: expected {expected}, found {ours}")),
    }
}

fn land_defs(land: &Land) -> Value {
    let defs = &land.region.land_defs;
    json!({
        "blocks": [defs.num_block_length, defs.num_block_width],
        "square_length": defs.square_length,
        "cells_per_block_side": defs.l_block_length,
        "vertex_per_cell": defs.vertex_per_cell,
        "max_obj_height": defs.max_obj_height,
        "sky_height": defs.sky_height,
        "road_width": defs.road_width,
        "height_table_entries": defs.land_height_table[..],
    })
}

fn landblock(land: &Land, wanted: &Value) -> Option<Value> {
    let landblock: Landblock = CellId(hex(&wanted["id"]) << 16).landblock();
    let (record, terrain) = (land.dats.get::<LandBlock>(landblock.terrain_id()).ok()?, land.terrain(landblock)?);
    let info: LandBlockInfo = land.dats.find(landblock.info_id()).ok()?.unwrap_or_default();
    Some(json!({
        "has_objects": record.has_objects,
        "first_9_heights": record.height[..9],
        "first_9_terrain": record.terrain[..9],
        "heights_at": record.height[..],
        "terrain_at": record.terrain[..],
        "height_sum": record.height.map(u32::from).iter().sum::<u32>(),
        "terrain_sum": record.terrain.map(u32::from).iter().sum::<u32>(),
        "road_type_slot_at": Vec::from_iter((0..81).map(|at| [terrain.road(at), terrain.kind(at), terrain.scene_slot(at)])),
        "block_water": ([Water::Dry, Water::Partly, Water::Wholly].iter().position(|&class| class == terrain.water())),
        "indoor_cells": info.num_cells,
        "static_objects": info.objects.len(),
        "buildings": info.buildings.len(),
    }))
}

fn texture_merge(land: &Land) -> Value {
    let merge = &land.region.terrain_info.land_surfaces.tex_merge;
    let of_type = |kind| merge.terrain_desc.iter().find(|it| it.terrain_type == kind).map(|it| it.terrain_tex);
    let [corners, sides] = [&merge.corner_terrain_maps, &merge.side_terrain_maps]
        .map(|masks| Vec::from_iter(masks.iter().map(|mask| [mask.t_code, mask.texture_id])));
    json!({
        "base_tex_size": merge.base_tex_size,
        "descriptions": merge.terrain_desc.len(),
        "corner_masks": corners,
        "side_masks": sides,
        "road_masks": Vec::from_iter(merge.road_maps.iter().map(|mask| [mask.r_code, mask.texture_id])),
        "type_0": of_type(0).map(|it| json!({
            "texture": it.texture_id,
            "tiling": it.tex_tiling,
            "detail_texture": it.detail_texture_id,
            "detail_tiling": it.detail_tex_tiling,
        })),
        "type_32_texture": of_type(32).map(|it| it.texture_id),
    })
}

fn scenes(land: &Land) -> Option<Value> {
    let (kinds, lists) = (&land.region.terrain_info.terrain_types, &land.region.scene_info.as_ref()?.scene_types);
    let entries = land.dats.portal().entries(0x1200_0000..=0x12FF_FFFF);
    let lengths =
        Vec::from_iter(entries.filter_map(|it| Some(land.dats.get::<Scene>(it.ok()?.id).ok()?.objects.len())));
    Some(json!({
        "terrain_types": kinds.len(),
        "slots_per_type": kinds.iter().map(|kind| kind.scene_types.len()).min(),
        "scene_lists": lists.len(),
        "scene_references": lists.iter().map(|list| list.scenes.len()).sum::<usize>(),
        "scene_files": lengths.len(),
        "descriptors": lengths.iter().sum::<usize>(),
        "list_0": {"length": lists.first()?.scenes.len(), "first": lists.first()?.scenes.first().unwrap_or(&0)},
        "list_1_first": lists.get(1)?.scenes.first().unwrap_or(&0),
        "terrain_type_0_slots": kinds.first()?.scene_types,
    }))
}

fn descriptor(land: &Land, wanted: &Value) -> Option<Value> {
    let scene: Scene = land.dats.get(hex(&wanted["scene"])).ok()?;
    let object = scene.objects.get(wanted["k"].as_u64()? as usize)?;
    Some(json!({
        "scene_length": scene.objects.len(),
        "object_id": object.object_id,
        "origin_xy": [object.base_loc.origin.x, object.base_loc.origin.y],
        "quat_w": object.base_loc.orientation[0],
        "frequency": object.frequency,
        "displace_x": object.displace_x,
        "displace_y": object.displace_y,
        "min_scale": object.min_scale,
        "max_scale": object.max_scale,
        "max_rotation": object.max_rotation,
        "min_slope": object.min_slope,
        "max_slope": object.max_slope,
        "align": object.align,
        "orient": object.orient,
        "weenie_obj": object.weenie_obj,
    }))
}
