//! What a newcomer sees of the demo world.

use image::RgbImage;

use crate::program::{json, portalstorm, text};

fn picture(place: &str) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("f.png");
    json(
        portalstorm(&["render", "--demo", "--radius", "2", "--size", "640x360", "--at", place])
            .args(["-o", text(&file)]),
    );
    image::open(file).unwrap().into_rgb8()
}

#[test]
fn the_players_back_is_lit_where_no_lamp_of_the_room_reaches_it() {
    let picture = picture("dungeon");
    // Across the blue shirt, and across a grey thigh.
    for (row, columns) in [(215, 305..335), (265, 302..314)] {
        let blues = Vec::from_iter(columns.map(|column| u32::from(picture[(column, row)][2])));
        assert!(10 * blues.iter().min().unwrap() > 7 * blues.iter().max().unwrap(), "{blues:?}");
    }
}

#[test]
fn the_ground_of_the_first_view_is_more_plants_than_stone() {
    let ground = Vec::from_iter(picture("town").pixels().skip(640 * 180).map(|pixel| pixel.0));
    let stone = ground.iter().filter(|&&[red, green, blue]| red >= green && green >= blue && red - blue < 50).count();
    let plants = ground.iter().filter(|&&[red, green, blue]| green > red && green > blue).count();
    assert!(plants > stone, "{plants}, {stone}");
}
