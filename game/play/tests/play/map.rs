//! The map's pictures.

use storm_geometry::{Landblock, Water};
use storm_jobs::Pool;
use storm_play::Artist;
use storm_state::{Picture, TILE_BLOCKS};

use crate::stage::demo_land;

#[test]
fn a_tile_has_north_at_the_top_and_is_blue_where_there_is_water() {
    let (land, pool, picture) = (demo_land(), Pool::new(1), Picture::Land([3, 4]));
    let artist = Artist::new(land.clone());
    artist.order(picture, &pool);
    assert!(pool.run_background_job());
    let (rgba, side, mut seen) = (artist.take_finished().pop().unwrap().1, picture.side(), [0; 2]);
    for (x, y) in (0..8 * TILE_BLOCKS).flat_map(|x| (0..8 * TILE_BLOCKS).map(move |y| (x, y))) {
        let [red, _, blue, alpha] = rgba.as_chunks().0[(side - 1 - y) * side + x];
        let Some(terrain) = land.terrain(Landblock { x: 96 + (x / 8) as u8, y: 128 + (y / 8) as u8 }) else {
            assert!(alpha == 0 || x % 8 == 0 || y % 8 == 0);
            continue;
        };
        let is_blue = u32::from(blue) * 2 > u32::from(red) * 3;
        match terrain.cell_water(x % 8, y % 8) {
            Water::Partly => {}
            water => {
                assert_eq!((is_blue, alpha), (water == Water::Wholly, 255), "{x}, {y}");
                seen[usize::from(is_blue)] += 1;
            }
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}
