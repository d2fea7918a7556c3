//! The whole land, one pixel to a land cell.

use super::pixel;
use crate::output::or_warn;
use anyhow::{Result, ensure};
use image::{Rgb, RgbImage};
use std::collections::HashSet;
use storm_dat::{Dats, LandBlockInfo, Record, Region};
use storm_geometry::{CELL_SIDE, Landblock, Terrain, Water};
use ultraviolet::Vec3;

const SIDE: u32 = 255 * 8;
const WATER: Vec3 = Vec3::new(44.0, 96.0, 160.0);
const ROAD: Vec3 = Vec3::new(236.0, 216.0, 168.0);
const BUILDING: Rgb<u8> = Rgb([220, 30, 30]);
/// From the north-west, as on most maps. Level ground keeps its own colour.
const LIGHT: Vec3 = Vec3::new(-0.7, 0.7, 1.0);

pub(super) fn draw(dats: &Dats) -> Result<(RgbImage, f32)> {
    let (region, mut picture) = (dats.get::<Region>(Region::ID)?, RgbImage::new(SIDE, SIDE));
    let (mut warned, mut has_land) = (HashSet::new(), false);
    for landblock in (0..255).flat_map(|x| (0..255).map(move |y| Landblock { x, y })) {
        let Some(record) = find(dats, landblock.terrain_id(), &mut warned) else { continue };
        has_land = true;
        let terrain = Terrain::new(landblock, &record, &region.land_defs.land_height_table);
        let mut paint = |(x, y): (usize, usize), colour: Rgb<u8>| {
            let (east, north) = terrain.global(x, y);
            picture.put_pixel(east, SIDE - 1 - north, colour);
        };
        for (x, y) in (0..64).map(|cell| (cell / 8, cell % 8)) {
            paint((x, y), pixel(colour(&region, &terrain, x, y)));
        }
        let info = find::<LandBlockInfo>(dats, landblock.info_id(), &mut warned);
        for building in info.iter().flat_map(|info| &info.buildings) {
            paint(Terrain::cell_at(building.frame.origin.x, building.frame.origin.y), BUILDING);
        }
    }
    ensure!(has_land, "{} has no landblock that can be read", dats.cell().path().display());
    Ok((picture, CELL_SIDE))
}

/// Warns once of each cause, because a damaged directory fails thousands of look-ups alike.
fn find<T: Record>(dats: &Dats, id: u32, warned: &mut HashSet<String>) -> Option<T> {
    match dats.find(id) {
        Err(error) if !warned.insert(error.to_string()) => None,
        found => or_warn(found).flatten(),
    }
}

fn colour(region: &Region, terrain: &Terrain, x: usize, y: usize) -> Vec3 {
    let corners = Terrain::cell_corners(x, y);
    if terrain.road(corners[0]) != 0 {
        return ROAD;
    }
    if terrain.cell_water(x, y) == Water::Wholly {
        return WATER;
    }
    let kind = region.terrain_info.terrain_types.get(usize::from(terrain.kind(corners[0])));
    let [_, red, green, blue] = kind.map_or(0x0080_8080, |kind| kind.terrain_color).to_be_bytes();
    let [south_west, south_east, north_east, north_west] = corners.map(|corner| terrain.vertex(corner));
    let normal = (north_east - south_west).cross(north_west - south_east).normalized();
    Vec3::new(red.into(), green.into(), blue.into()) * (0.3 + 0.7 * normal.dot(LIGHT).max(0.0))
}
