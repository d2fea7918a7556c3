//! What each effect must change, and what it must leave alone.

use storm_geometry::ObjectId;
use storm_render::Delivery;

use super::compare::drawn;
use super::*;
use crate::test_files::demo_folder;

const SQUARE: &str = "0x80800024 [115 76 46]";
const TO_THE_INN: Vec3 = Vec3::new(-0.7, 0.7, -0.15);
/// North of the inn's front door, which is at y = 99, and south of it.
const COMMON_ROOM: &str = "0x80800100 [82.75 102 45.6]";
const BEFORE_THE_INN: &str = "0x8080001D [82.75 96.5 45.6]";
const MORNING: f32 = 0.36;

/// With pipelines for just these.
fn studio(names: &str, place: &str, direction: Vec3) -> (Studio, Camera) {
    let changes = Vec::from_iter(names.split(',').map(|name| name.parse().unwrap()));
    let mut studio = Studio::with_effects(&demo_folder(), Effects::NONE.changed(&changes));
    studio.engine.time.day_share = MORNING;
    let eye = studio.engine.arrive(&place.parse().unwrap()).unwrap();
    (studio, Camera::new(eye, direction, 1.0, SIZE))
}

impl Studio {
    fn shoot(&mut self, shot: impl Into<Shot>) -> Picture {
        let (picture, _) = self.engine.photograph(&mut shot.into()).unwrap();
        assert_eq!(self.engine.renderer.validation_messages(), 0);
        picture
    }

    fn without_and_with(&mut self, camera: Camera) -> [Picture; 2] {
        [Effects::NONE, Effects::ALL].map(|effects| {
            self.engine.effects = effects;
            self.shoot(camera)
        })
    }

    /// The passes that take any time in the next frame.
    fn passes(&mut self, shot: impl Into<Shot>) -> Vec<&'static str> {
        self.engine.begin().unwrap();
        self.engine.record(&mut shot.into()).unwrap();
        self.engine.renderer.deliver(Delivery::Offscreen).unwrap();
        let times = [(); 2].map(|()| self.engine.begin().unwrap())[1].unwrap();
        times.passes().into_iter().filter(|pass| pass.1 > 0.0).map(|pass| pass.0).collect()
    }

    /// The pixels of the last frame that show such an object.
    fn showing(&self, picture: &Picture, is_wanted: impl Fn(ObjectId) -> bool) -> Vec<usize> {
        let shows = |shown: Shown| matches!(shown, Shown::Surface { object, .. } if is_wanted(object));
        (0..).zip(drawn(&self.engine, picture)).filter(|it| shows(it.1.0)).map(|it| it.0).collect()
    }

    fn place_figure(&mut self, position: Position) {
        let setups = self.land.dats.portal().entries(0x0200_0000..=0x02FF_FFFF).map(|entry| entry.unwrap().id);
        let mut models = setups.filter_map(|id| self.engine.world.assets.model(id));
        let figure = models.find(|model| model.parts.len() > 16).unwrap();
        self.engine.live.insert(Entity::new(7, figure, position, Rotor3::identity()));
        self.engine.load_around(position.cell).unwrap();
    }
}

/// How much brighter each pixel of the second is, summed over its three channels.
fn gains([first, second]: &[Picture; 2]) -> Vec<i32> {
    let sum = |pixel: &[u8]| pixel[..3].iter().map(|&channel| i32::from(channel)).sum::<i32>();
    first.rgba.chunks(4).zip(second.rgba.chunks(4)).map(|(before, after)| sum(after) - sum(before)).collect()
}

fn count(gains: &[i32], pixels: &[usize], is_counted: impl Fn(i32) -> bool) -> usize {
    pixels.iter().filter(|&&pixel| is_counted(gains[pixel])).count()
}

fn is_room(object: ObjectId) -> bool {
    matches!(object, ObjectId::Room(_))
}

fn is_ground(object: ObjectId) -> bool {
    matches!(object, ObjectId::Ground(_))
}

#[test]
fn each_has_a_pass_and_switched_off_has_none_and_changes_no_pixel() {
    let ((mut plain, camera), (mut rich, _)) = (studio("none", SQUARE, TO_THE_INN), studio("all", SQUARE, TO_THE_INN));
    let shot = Shot { portal_space: 0.4, ..camera.into() };
    let all =
        "shadows lamps first layer deeper layers occlusion water fades foliage blending bloom smoothing portal space";
    assert_eq!(rich.passes(shot).join(" "), all);
    let [original, dressed] = [plain.shoot(camera), rich.shoot(camera)];
    assert!(dressed.rgba.chunks(4).all(|pixel| pixel[3] == 255) && dressed.rgba != original.rgba);
    // Not by their probes, whose addresses depend on the order in which each engine loaded.
    assert!(drawn(&rich.engine, &dressed) == drawn(&plain.engine, &original));
    rich.engine.effects = Effects::NONE;
    assert_eq!(rich.passes(shot), ["first layer", "deeper layers", "blending"]);
    assert!(rich.shoot(shot).rgba == original.rgba);
}

#[test]
fn the_street_has_shadows_through_a_door_the_room_has_none_and_a_wrong_sun_is_caught() {
    let (mut studio, camera) = studio("shadows", COMMON_ROOM, Vec3::new(0.0, -1.0, -0.2));
    let pictures = studio.without_and_with(camera);
    let (gains, [rooms, ground]) =
        (gains(&pictures), [is_room, is_ground].map(|kind| studio.showing(&pictures[1], kind)));
    assert!(rooms.len() > 5000 && count(&gains, &rooms, |gain| gain != 0) == 0);
    assert!(count(&gains, &ground, |gain| gain < -30) > 30, "of {}", ground.len());

    let land = studio.land.clone();
    let referee = Referee::new(&land, &studio.engine).unwrap();
    let wrong =
        |studio: &Studio, it: &Picture| referee.judge_shadows(&studio.engine, it).unwrap().count(Verdict::Wrong);
    assert_eq!(wrong(&studio, &pictures[1]), 0);
    studio.engine.time.day_share = 0.65;
    studio.shoot(camera);
    assert!(wrong(&studio, &pictures[1]) > 30);
}

#[test]
fn shadow_maps_are_kept_and_lose_nothing_to_a_figure_that_left_or_a_frame_that_was_discarded() {
    let (mut studio, camera) = studio("shadows", SQUARE, Vec3::new(-0.5, 0.5, -0.7));
    let (first, stepped) = (studio.shoot(camera), |metres: f32| Camera {
        eye: Position { point: camera.eye.point + Vec3::unit_x() * metres, ..camera.eye },
        ..camera
    });
    assert!(!studio.passes(stepped(3.0)).contains(&"shadows"));

    // Out of view, towards the sun.
    let sun = studio.engine.sight.lists.atmosphere.sun;
    let beneath = camera.eye.point + Vec3::new(-1.4, 1.4, -2.0);
    studio.place_figure(Position { point: beneath + sun * (4.0 / sun.z), ..camera.eye });
    let shaded = studio.shoot(camera);
    assert!(studio.showing(&shaded, |object| object == ObjectId::Live(7)).is_empty());
    assert!(gains(&[first.clone(), shaded]).iter().filter(|&&gain| gain < -30).count() > 200);
    studio.engine.live.remove(7);
    assert!(studio.shoot(camera).rgba == first.rgba);

    studio.engine.time.day_share = 0.65;
    assert!(studio.shoot(camera).rgba != first.rgba);
    studio.engine.time.day_share = MORNING;
    studio.engine.begin().unwrap();
    studio.engine.record(&mut Shot::from(camera)).unwrap();
    studio.engine.renderer.deliver(Delivery::Discard).unwrap();
    assert!(studio.shoot(camera).rgba == first.rgba);

    // Far enough to move the first map, which is then left where it is.
    assert!(studio.passes(stepped(8.5)).contains(&"shadows"));
    studio.shoot(stepped(-1.0));
    // A texel covers about ten pixels here, and one may round the other way.
    assert!(gains(&[first, studio.shoot(camera)]).iter().filter(|gain| gain.abs() > 6).count() < 20);
}

#[test]
fn occlusion_shades_corners_and_feet_but_nothing_through_a_doorway() {
    let (mut studio, camera) = studio("occlusion", BEFORE_THE_INN, Vec3::new(0.0, 1.0, -0.4));
    let pictures = studio.without_and_with(camera);
    let (rooms, alone) = (studio.showing(&pictures[1], is_room), gains(&pictures));
    assert!(alone.iter().all(|&gain| gain <= 0) && count(&alone, &rooms, |gain| gain < -15) > 50);
    assert!(count(&alone, &rooms, |gain| gain == 0) > rooms.len() / 4, "flat floors and walls get none");

    // How many pixels of the room a figure darkens, where it stands just outside and just inside.
    let inside: Place = COMMON_ROOM.parse().unwrap();
    let [from_outside, from_inside] = [(camera.eye.cell, 98.3), (inside.cell, 99.9)].map(|(cell, y)| {
        studio.place_figure(Position { cell, point: Vec3::new(82.75, y, 44.005) });
        let picture = studio.shoot(camera);
        let rooms = studio.showing(&picture, is_room);
        count(&gains(&[pictures[1].clone(), picture]), &rooms, |gain| gain < -15)
    });
    assert!(from_inside > 100 && from_outside < 5, "{from_outside} {from_inside}");
}

#[test]
fn lamps_light_the_street_only_at_night_and_bloom_only_brightens() {
    let (mut studio, camera) = studio("lamps,bloom", SQUARE, TO_THE_INN);
    let mut gains_at = |day_share: f32, effects: Effects| {
        (studio.engine.time.day_share, studio.engine.effects) = (day_share, Effects::NONE);
        let plain = studio.shoot(camera);
        studio.engine.effects = effects;
        let pictures = [plain, studio.shoot(camera)];
        (gains(&pictures), studio.showing(&pictures[1], is_ground))
    };
    let (lamps, bloom) = (Effects { lamps: true, ..Effects::NONE }, Effects { bloom: true, ..Effects::NONE });
    let ((by_day, ground), (by_night, _), (glow, _)) =
        (gains_at(0.5, lamps), gains_at(0.0, lamps), gains_at(0.0, bloom));
    assert_eq!(count(&by_day, &ground, |gain| gain != 0), 0);
    assert!(count(&by_night, &ground, |gain| gain > 20) > 500 && count(&by_night, &ground, |gain| gain < 0) == 0);
    let glowing = glow.iter().filter(|&&gain| gain > 15).count();
    assert!(glow.iter().all(|&gain| gain >= 0) && (20..glow.len() / 5).contains(&glowing), "{glowing}");
}

#[test]
fn water_moves_and_takes_the_skys_colour_and_dry_land_does_neither() {
    let (mut studio, camera) = studio("water", "0x8080000C [40 92 50]", Vec3::new(-1.0, 0.3, -0.35));
    let pictures = studio.without_and_with(camera);
    let (ground, coat) = (studio.showing(&pictures[1], is_ground), gains(&pictures));
    let (wet, dry): (Vec<usize>, Vec<usize>) = ground.iter().partition(|&&pixel| coat[pixel] != 0);
    assert!(wet.len() > 3000 && dry.len() > 500, "{} {}", wet.len(), dry.len());
    assert!(count(&coat, &studio.showing(&pictures[1], |object| !is_ground(object)), |gain| gain != 0) == 0);
    studio.engine.time.seconds += 0.7;
    let moved = gains(&[pictures[1].clone(), studio.shoot(camera)]);
    assert!(count(&moved, &wet, |gain| gain.abs() > 3) > wet.len() / 4);

    studio.engine.sight.lists.mirrored_sky.clear();
    studio.engine.sight.lists.atmosphere.fog_colour = Vec3::unit_x();
    studio.engine.begin().unwrap();
    studio.engine.renderer.record(&studio.engine.sight.lists, &studio.engine.pool).unwrap();
    let red = studio.engine.renderer.read_back().unwrap();
    let blue_lost =
        |&&pixel: &&usize| i32::from(pictures[1].rgba[4 * pixel + 2]) - i32::from(red.rgba[4 * pixel + 2]) > 15;
    assert!(wet.iter().filter(blue_lost).count() > wet.len() / 2);
}

#[test]
fn foliage_changes_gradually_as_the_camera_turns() {
    let (mut studio, camera) = studio("foliage", SQUARE, Vec3::unit_y());
    let [plain, soft] = [Effects::NONE, Effects::ALL].map(|effects| {
        studio.engine.effects = effects;
        // Over the green's flowers, a tenth of a pixel at a time.
        let turned = |step: f32| {
            Camera::new(
                camera.eye,
                Vec3::new(-0.4, 0.87, step * 0.1 / (3.0 * camera.focal_pixels()) - 0.3),
                1.0 / 3.0,
                SIZE,
            )
        };
        gains(&[0.0, 1.0].map(|step| studio.shoot(turned(step)))).iter().filter(|gain| gain.abs() > 70).count()
    });
    assert!(plain > 50 && 2 * soft < plain, "{plain} {soft}");
}

#[test]
fn a_change_of_detail_level_does_not_pop() {
    let (mut studio, camera) = studio("fades", "0x9E700025 [96 96 75]", Vec3::unit_y());
    let block = studio.engine.world.slots()[0].clone().unwrap();
    let is_tall = |&part: &usize| block.parts.shapes[part].levels.len() > 2 && block.parts.bounds.radius[part] > 4.0;
    let part = (0..block.outdoor_parts()).find(is_tall).unwrap();
    let (centre, inverse_scale) = block.parts.ranging.get(part);
    let change = block.parts.shapes[part].levels[0].until / inverse_scale;
    let [plain, faded] = [Effects::NONE, Effects::ALL].map(|effects| {
        studio.engine.effects = effects;
        // From straight above, where nothing hides it.
        let pictures = [-0.002, 0.002].map(|beyond| {
            let eye = Position { point: centre + Vec3::unit_z() * (change + beyond), ..camera.eye };
            studio.shoot(Camera::new(eye, -Vec3::unit_z(), 0.15, SIZE))
        });
        gains(&pictures).iter().map(|gain| gain.abs()).sum::<i32>()
    });
    assert!(plain > 20_000 && 3 * faded < plain, "{plain} {faded}");
}
