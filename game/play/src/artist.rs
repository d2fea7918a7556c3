//! Makes the panels' pictures from the dats, in the background.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use storm_dat::{Dats, Palette, RenderSurface};
use storm_geometry::Landblock;
use storm_jobs::Pool;
use storm_state::{Picture, TILE_BLOCKS};
use storm_world::Land;
use ultraviolet::Vec3;

/// The terrain type that the region gives roads, after the 32 of the land.
const ROAD: usize = 32;
/// Towards the light that shows the hills: from the north-west, as on most maps.
const LIGHT: Vec3 = Vec3::new(-0.5, 0.5, 0.7);

struct Studio {
    land: Arc<Land>,
    /// By terrain type.
    colours: OnceLock<[Vec3; ROAD + 1]>,
    finished: Mutex<Vec<(Picture, Vec<u8>)>>,
}

/// For one set of dats.
pub struct Artist(Arc<Studio>);

/// Of a SurfaceTexture.
fn mean_colour(dats: &Dats, id: u32) -> Option<Vec3> {
    let image: RenderSurface = dats.image_of(&dats.get(id).ok()?).ok()?;
    let palette: Option<Palette> = image.default_palette_id.and_then(|id| dats.get(id).ok());
    let pixels = image.to_rgba(palette.as_ref(), false).ok()?;
    let some = pixels.rgba.as_chunks::<4>().0.iter().step_by(7);
    Some(
        some.clone().map(|&[red, green, blue, _]| Vec3::from([red, green, blue].map(f32::from))).sum::<Vec3>()
            / some.len() as f32,
    )
}

impl Studio {
    fn colour_of(&self, kind: usize) -> Vec3 {
        let kinds = &self.land.region.terrain_info.land_surfaces.tex_merge.terrain_desc;
        let entry = kinds.iter().find(|entry| entry.terrain_type as usize == kind);
        entry.and_then(|it| mean_colour(&self.land.dats, it.terrain_tex.texture_id)).unwrap_or(Vec3::broadcast(128.0))
    }

    /// North is at the top, and what the dats lack is clear.
    fn tile(&self, tile: [u8; 2], side: usize) -> Vec<u8> {
        let (colours, mut pixels) =
            (self.colours.get_or_init(|| std::array::from_fn(|kind| self.colour_of(kind))), vec![[0; 4]; side * side]);
        let [east, north] = tile.map(|it| i32::from(it) * TILE_BLOCKS as i32);
        for (x, y) in (0..TILE_BLOCKS).flat_map(|x| (0..TILE_BLOCKS).map(move |y| (x, y))) {
            let Some(terrain) =
                Landblock::default().step(east + x as i32, north + y as i32).and_then(|it| self.land.terrain(it))
            else {
                continue;
            };
            for (index, normal) in terrain.vertex_normals().into_iter().enumerate() {
                let colour = colours[if terrain.road(index) == 0 { terrain.kind(index).into() } else { ROAD }];
                let lit = colour * (0.35 + 0.95 * normal.dot(LIGHT).max(0.0));
                pixels[(side - 1 - 8 * y - index % 9) * side + 8 * x + index / 9] =
                    [lit.x as u8, lit.y as u8, lit.z as u8, u8::MAX];
            }
        }
        pixels.into_flattened()
    }
}

impl Artist {
    /// With nothing to do yet.
    pub fn new(land: Arc<Land>) -> Self {
        Self(Arc::new(Studio { land, colours: OnceLock::new(), finished: Mutex::default() }))
    }

    /// Has it made.
    pub fn order(&self, picture: Picture, pool: &Pool) {
        let studio = self.0.clone();
        pool.spawn_background("draw a picture", move || {
            let rgba = match picture {
                Picture::Icon(icon) => icon.compose(&studio.land.dats).rgba,
                Picture::Land(tile) => studio.tile(tile, picture.side()),
            };
            studio.finished.lock().push((picture, rgba));
        });
    }

    /// Those that have been made since the last call, as red, green, blue and alpha for each pixel.
    pub fn take_finished(&self) -> Vec<(Picture, Vec<u8>)> {
        std::mem::take(&mut self.0.finished.lock())
    }
}
