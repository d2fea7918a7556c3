//! What light and weather may touch. The ray reference says which pixels show a room and which the outdoors.

use storm_geometry::ObjectId;
use storm_world::SkyTime;

use super::*;
use crate::test_files::demo_folder;

/// The inn's front door is due south of it, at y = 99.
const COMMON_ROOM: &str = "0x80800100 [82.75 106 45.6]";
const OUT_OF_THE_DOOR: Vec3 = Vec3::new(0.0, -1.0, -0.1);
/// Rooms that are farther are in other houses, and rain falls before them.
const ACROSS_THE_STREET: f32 = 30.0;

/// The near pixels of a view from [`COMMON_ROOM`], by what their rays end on.
struct Pixels {
    rooms: Vec<usize>,
    ground: Vec<usize>,
}

fn from_the_common_room() -> (Studio, Camera, Pixels) {
    let (mut studio, place) = (Studio::open(&demo_folder()), COMMON_ROOM.parse().unwrap());
    let camera = Camera::new(studio.engine.arrive(&place).unwrap(), OUT_OF_THE_DOOR, 1.0, SIZE);
    let land = studio.land.clone();
    let referee = Referee::new(&land, &studio.engine).unwrap();
    let picture = studio.judge(&referee, camera);
    let (view, choices) = referee.view(&studio.engine);
    let ends = referee.scene.cast(&view, &choices, &studio.engine.pool);
    let mut pixels = Pixels { rooms: Vec::new(), ground: Vec::new() };
    for (pixel, (shown, depth)) in ends.into_iter().enumerate().filter(|(_, end)| end.1 < ACROSS_THE_STREET) {
        let Shown::Surface { object, .. } = shown else { continue };
        match object {
            ObjectId::Room(_) | ObjectId::Furniture(..) => pixels.rooms.push(pixel),
            // At an edge, the device may show what is next to it.
            ObjectId::Ground(_) if (picture.probes[pixel].depth - depth).abs() < 0.1 => pixels.ground.push(pixel),
            _ => {}
        }
    }
    assert!(pixels.rooms.len() > 10_000 && pixels.ground.len() > 100 && studio.report.wrong_pixels == 0);
    (studio, camera, pixels)
}

fn difference([first, second]: &[Picture; 2], pixel: usize) -> u8 {
    (4 * pixel..4 * pixel + 3).map(|channel| first.rgba[channel].abs_diff(second.rgba[channel])).max().unwrap()
}

fn changed(pictures: &[Picture; 2], pixels: &[usize]) -> usize {
    pixels.iter().filter(|&&pixel| difference(pictures, pixel) > 0).count()
}

#[test]
fn rain_falls_beyond_the_door_and_never_in_the_room() {
    let (mut studio, camera, pixels) = from_the_common_room();
    let mut two_moments = |name: &str| {
        let weather = studio.engine.world.sky.weathers().position(|weather| weather == name).unwrap();
        [0.0, 0.1].map(|seconds| {
            studio.engine.time = SkyTime { weather, seconds, ..SkyTime::NOON };
            studio.engine.photograph(&mut Shot::from(camera)).unwrap().0
        })
    };
    let (wet, dry) = (two_moments("Rainy"), two_moments("Cloudy"));
    // The nearest rain is 5 m from the eye, so it would hang before these.
    assert!(pixels.rooms.iter().filter(|&&pixel| wet[0].probes[pixel].depth > 6.0).count() > 1000);
    assert_eq!((changed(&wet, &pixels.rooms), changed(&dry, &pixels.ground)), (0, 0));
    assert!(changed(&wet, &pixels.ground) * 5 > pixels.ground.len());
}

#[test]
fn the_sun_lights_the_street_and_nothing_in_the_room() {
    let (Studio { mut engine, .. }, _, pixels) = from_the_common_room();
    let with_and_without = [engine.sight.lists.atmosphere.sun, Vec3::zero()].map(|sun| {
        engine.sight.lists.atmosphere.sun = sun;
        engine.begin().unwrap();
        engine.renderer.record(&engine.sight.lists, &engine.pool).unwrap();
        engine.renderer.read_back().unwrap()
    });
    assert_eq!(changed(&with_and_without, &pixels.rooms), 0);
    assert_eq!(changed(&with_and_without, &pixels.ground), pixels.ground.len());
}

#[test]
fn a_room_has_the_same_light_from_either_side_of_its_threshold() {
    let (Studio { mut engine, .. }, Camera { eye: light, .. }, _) = from_the_common_room();
    for day_share in [0.0, 0.5] {
        engine.time.day_share = day_share;
        let mut looking_in = |y: f32, light: Position| {
            let point = Vec3 { y, ..light.point };
            let cell = if y < 99.0 { light.cell.landblock().land_cell(point) } else { light.cell };
            let camera = Camera::new(Position { cell, point }, Vec3::unit_y(), 1.0, SIZE);
            let (picture, _) = engine.photograph(&mut Shot { light, ..camera.into() }).unwrap();
            assert_eq!(engine.sight.lists.views()[0].is_outdoors(), y < 99.0);
            picture
        };
        let lower = Position { point: light.point - Vec3::unit_z(), ..light };
        let both_sides = [looking_in(98.999, light), looking_in(99.001, light)];
        let moved_light = [looking_in(98.999, lower), looking_in(98.999, light)];
        // Two millimetres move a few edges across the middle of a pixel.
        let count = both_sides[0].probes.len();
        let unlike = |pictures| (0..count).filter(|&pixel| difference(pictures, pixel) > 2).count();
        let (across, control) = (unlike(&both_sides), unlike(&moved_light));
        assert!(across * 100 < count && control * 10 > count, "{across} and {control} of {count}");
    }
}

#[test]
fn a_live_entitys_lamp_lights_the_room_from_wherever_it_is() {
    let (Studio { mut engine, land, .. }, camera, pixels) = from_the_common_room();
    let setups = land.dats.portal().entries(0x0200_0000..=0x02FF_FFFF).map(|entry| entry.unwrap().id);
    let lamp = setups.filter_map(|id| engine.world.assets.model(id)).find(|model| !model.lights.is_empty()).unwrap();
    engine.load_around(camera.eye.cell).unwrap();
    engine.time.day_share = 0.0;
    // How much brighter its light makes the left and the right half of the room, with its shape in both pictures.
    let [in_the_east, in_the_west] = [2.0, -2.0].map(|east| {
        let point = camera.eye.point + Vec3::new(east, -4.0, 0.0) - lamp.lights[0].position;
        let [dark, lit] = [false, true].map(|is_lit| {
            let mut entity = Entity::new(7, lamp.clone(), Position { point, ..camera.eye }, Rotor3::identity());
            entity.is_lit = is_lit;
            engine.live.insert(entity);
            engine.photograph(&mut Shot::from(camera)).unwrap().0
        });
        let mut gains = [0; 2];
        for &pixel in &pixels.rooms {
            let half = pixel % SIZE[0] as usize * 2 / SIZE[0] as usize;
            gains[half] += i32::from(lit.rgba[4 * pixel + 1]) - i32::from(dark.rgba[4 * pixel + 1]);
        }
        gains
    });
    // The view is southward, so east is on the left.
    assert!(in_the_east[0] > in_the_east[1].max(0) && in_the_west[1] > in_the_west[0].max(0));
}

#[test]
fn the_land_below_shows_from_any_height_in_any_weather() {
    let (Studio { mut engine, .. }, Camera { eye: inn, .. }, _) = from_the_common_room();
    let weathers = engine.world.sky.weathers().len();
    for (radius, height) in [(0, 100.0), (0, 450.0), (1, 60.0), (1, 200.0), (1, 450.0), (2, 3000.0)] {
        let eye = Position::outdoors(inn.cell.landblock(), inn.point + Vec3::unit_z() * height).unwrap();
        engine.radius = radius;
        engine.load_around(eye.cell).unwrap();
        for (weather, day_share) in (0..weathers).flat_map(|weather| [(weather, 0.0), (weather, 0.5)]) {
            engine.time = SkyTime { weather, day_share, seconds: 0.0 };
            // 60 m of ground from top to bottom.
            let camera = Camera::new(eye, -Vec3::unit_z(), 2.0 * (30.0 / height).atan(), [40, 40]);
            let (fogged, _) = engine.photograph(&mut Shot::from(camera)).unwrap();
            let air = engine.sight.lists.atmosphere;
            engine.sight.lists.atmosphere.fog_start = 1e9;
            engine.begin().unwrap();
            engine.renderer.record(&engine.sight.lists, &engine.pool).unwrap();
            let clear = engine.renderer.read_back().unwrap();
            let contrast = |picture: &Picture| {
                let colours = picture.rgba.chunks(4).map(|it| Vec3::new(it[0].into(), it[1].into(), it[2].into()));
                colours.map(|colour| (colour - air.fog_colour * 255.0).mag()).sum::<f32>()
            };
            let (share, least) = (contrast(&fogged) / contrast(&clear), if height < 450.0 { 0.5 } else { 0.95 });
            assert!(share > least, "{share} at {height} m with radius {radius}, {:?}", engine.time);
        }
    }
}
