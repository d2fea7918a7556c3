//! Picks, against depth pictures that another ray caster made of the same rooms.

use storm_dat::{Degrade, GfxObj, GfxObjDegradeInfo, Polygon, RenderSurface, Surface, SurfaceTexture};
use storm_geometry::{ObjectId, Place, Pose, Position};
use storm_physics::Role;
use storm_testkit::{floats, outside_data, outside_json};
use ultraviolet::Vec3;

use crate::{TOWN, World, assert_near};

fn eye(cell: u16, point: [f32; 3]) -> Position {
    Position { cell: TOWN.cell(cell), point: point.into() }
}

#[test]
fn never_through_a_wall_or_floor_but_always_through_a_door() {
    let Some(mut world) = World::holtburg() else { return };
    let (table, spot) = (world.shapes.model(0x0200_F001).unwrap(), Vec3::new(155.4, 12.0, 94.0));
    world.space.insert_obstacle(7, table, Role::Thing, TOWN.cell(0x171), Pose::from_heading(spot, 0.0), 1.0);
    let top = world.space.pick(eye(0x171, [155.4, 12.0, 96.0]), -Vec3::unit_z(), 9.0).unwrap();
    let sphere = top.sphere.unwrap();
    assert!(
        top.object == ObjectId::Live(7)
            && (top.position.point - sphere.origin).mag() < sphere.radius
            && sphere.radius < 1.5
    );
    assert_near(top.distance, 96.0 - top.position.point.z);

    let aim =
        |world: &World, from: Position| world.space.pick(from, top.position.point - from.point, 50.0).unwrap().object;
    let street = eye(0x31, [155.4, 22.0, 96.0]);
    assert_eq!(aim(&world, street), ObjectId::Live(7));
    assert_eq!(aim(&world, eye(0x31, [149.0, 12.0, 96.0])), ObjectId::Building(TOWN, 0));
    assert_eq!(aim(&world, eye(0x174, [157.0, 8.0, 91.0])), ObjectId::Room(TOWN.cell(0x174)));
    assert_eq!(world.space.pick(street, top.position.point - street.point, 5.0), None);
    let between_legs = world.space.pick(eye(0x171, [155.4, 14.0, 94.3]), -Vec3::unit_y(), 50.0).unwrap();
    assert_eq!(between_legs.object, ObjectId::Room(TOWN.cell(0x171)));
    world.space.set_obstacle_state(7, 0x20);
    assert_eq!(aim(&world, street), ObjectId::Room(TOWN.cell(0x171)));
}

#[test]
fn picks_match_every_judged_pixel() {
    let (Some(world), Some(views)) = (World::holtburg(), outside_json("holtburg/views/views.json")) else { return };
    let mut judged = 0;
    for view in views.as_array().unwrap() {
        let (name, [width, height]) = (view["name"].as_str().unwrap(), floats(&view["size"]));
        let picture = std::fs::read(outside_data(&format!("holtburg/views/{name}.pfm")).unwrap()).unwrap();
        let (depths, _) = picture[picture.len() - (4.0 * width * height) as usize..].as_chunks();
        let eye = view["at"].as_str().unwrap().parse::<Place>().unwrap().position();
        let ahead = (Vec3::from(floats(&view["look"])) - eye.point).normalized();
        let right = ahead.cross(Vec3::unit_z()).normalized();
        let pixel_size = 2.0 * (view["fov"].as_f64().unwrap() as f32 / 2.0).to_radians().tan() / height;
        for (pixel, depth) in
            depths.iter().copied().map(f32::from_le_bytes).enumerate().filter(|pixel| !pixel.1.is_nan())
        {
            let (x, y) =
                (pixel as f32 % width + 0.5 - width / 2.0, (pixel as f32 / width).floor() + 0.5 - height / 2.0);
            let direction = ahead + (right * x + right.cross(ahead) * y) * pixel_size;
            let pick = world.space.pick(eye, direction, 100.0);
            let is_right =
                pick.is_some_and(|pick| (pick.distance / direction.mag() - depth).abs() <= 0.005 + 0.002 * depth);
            assert!(is_right, "{name}, pixel {pixel}: {pick:?} is not at a depth of {depth}");
            judged += 1;
        }
    }
    assert!(judged > 300_000, "{judged}");
}

/// A card 2 m square that faces south from 24, 24, whose western half is clear; `mode` is how it turns to the eye.
fn card(mode: u32, change: impl FnOnce(&mut GfxObj, &mut Surface, &mut RenderSurface)) -> World {
    let corners = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 2.0], [-1.0, 0.0, 2.0]].map(Vec3::from);
    let (mut yard, mut card) = (crate::yard::Yard::new(), crate::yard::mesh(0x0100_0001, &[corners.to_vec()]));
    card.vertex_array.vertices.iter_mut().for_each(|(_, it)| it.uvs.push([it.origin.x / 2.0 + 0.5, it.origin.z / 2.0]));
    card.polygons = card.physics_polygons.clone();
    let polygon = &mut card.polygons.as_mut().unwrap()[0].1;
    (polygon.stippling, polygon.pos_uv_indices) = (0, Some([0; 4].into_iter().collect()));
    card.drawing_bsp = Some(storm_dat::Tree::new(storm_dat::TreeKind::Drawing));
    (card.surfaces, card.did_degrade) = (vec![0x0800_0001], Some(0x1100_0001));
    let level = Degrade { id: card.id, degrade_mode: mode, max_dist: 100.0, ..Degrade::default() };
    let (format, source_data) = (RenderSurface::A8R8G8B8, vec![9, 9, 9, 0, 9, 9, 9, 255]);
    let mut image = RenderSurface { id: 0x0600_0001, width: 2, height: 1, format, source_data, ..<_>::default() };
    let (r#type, orig_texture_id) = (Surface::CLIP_MAP, Some(0x0500_0001));
    let mut surface = Surface { id: 0x0800_0001, r#type, orig_texture_id, ..Surface::default() };
    change(&mut card, &mut surface, &mut image);
    yard.portal.insert(&card);
    yard.portal.insert(&GfxObjDegradeInfo { id: 0x1100_0001, degrades: vec![level] });
    yard.portal.insert(&surface);
    yard.portal.insert(&SurfaceTexture { id: 0x0500_0001, textures: vec![image.id], ..SurfaceTexture::default() });
    yard.portal.insert(&image);
    let (mut world, pose) = (yard.build(), Pose::from_heading(Vec3::new(24.0, 24.0, 0.0), 0.0));
    world.space.insert_obstacle(7, world.shapes.model(card.id).unwrap(), Role::Thing, TOWN.cell(10), pose, 1.0);
    world
}

#[test]
fn a_pick_passes_through_holes_and_meets_a_card_as_it_is_turned() {
    let meets = |world: &World, from: [f32; 3], way: Vec3| {
        let is_picked = world.space.pick(eye(1, from), way, 30.0).is_some_and(|pick| pick.object == ObjectId::Live(7));
        (is_picked, world.space.select(eye(1, from), way, 30.0) == Some(7))
    };
    let (fixed, north, east) = (card(1, |_, _, _| {}), Vec3::unit_y(), Vec3::unit_x());
    for z in [0.3, 1.7] {
        assert_eq!(meets(&fixed, [24.5, 20.0, z], north), (true, true));
        assert_eq!(meets(&fixed, [23.5, 20.0, z], north), (false, false));
    }
    assert!(!meets(&fixed, [14.0, 23.5, 1.0], east).0);
    for turning in [2, 5].map(|mode| card(mode, |_, _, _| {})) {
        assert_eq!(meets(&turning, [14.0, 23.5, 1.0], east), (true, true));
        assert_eq!(meets(&turning, [14.0, 24.5, 1.0], east), (false, false));
    }
}

#[test]
fn holes_are_where_they_are_drawn() {
    let solid_halves = |world: World, from: f32| {
        let pick = |x| world.space.pick(eye(1, [x, from, 1.0]), Vec3::unit_y() * (24.0 - from), 30.0);
        [23.5, 24.5].map(|x| pick(x).is_some_and(|pick| pick.object == ObjectId::Live(7)))
    };
    let without_uv_indices = card(1, |model, _, _| model.polygons.as_mut().unwrap()[0].1.pos_uv_indices = None);
    assert_eq!(solid_halves(without_uv_indices, 20.0), [false, true]);

    let repeating_behind = card(1, |model, _, _| {
        let polygon = &mut model.polygons.as_mut().unwrap()[0].1;
        (polygon.sides_type, polygon.pos_surface, polygon.stippling) = (Polygon::OWN_BACK, -1, 2);
        polygon.neg_uv_indices = polygon.pos_uv_indices.clone();
        model.vertex_array.vertices.iter_mut().for_each(|(_, vertex)| vertex.uvs[0][0] += 1.0);
    });
    assert_eq!(solid_halves(repeating_behind, 28.0), [false, true]);

    // Blended, so a texel that would fail the alpha test still shows.
    let translucent = card(1, |_, surface, image| (surface.translucency, image.source_data[7]) = (0.5, 150));
    assert_eq!(solid_halves(translucent, 20.0), [false, true]);
}

#[test]
fn a_near_miss_selects_what_is_in_sight_and_listed() {
    let Some(mut world) = World::holtburg() else { return };
    let (table, spot) = (world.shapes.model(0x0200_F001).unwrap(), Vec3::new(155.4, 12.0, 94.0));
    world.space.insert_obstacle(7, table, Role::Thing, TOWN.cell(0x171), Pose::from_heading(spot, 0.0), 1.0);
    let select = |world: &World, from: Position, height| {
        world.space.select(from, spot + Vec3::unit_z() * height - from.point, 50.0)
    };
    let low = eye(0x171, [155.4, 14.0, 94.3]);
    assert_eq!(select(&world, low, 0.3), Some(7));
    assert_eq!(select(&world, low, 3.0), None);
    assert_eq!(select(&world, eye(0x31, [149.0, 12.0, 96.0]), 0.3), None);
    world.space.set_obstacle_selectable(7, false);
    assert_eq!(select(&world, eye(0x171, [155.4, 12.0, 96.0]), 0.0), None);
}
