//! The interface, as it reaches the screen.

use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, Color32, ColorImage, Mesh, Rect, TextureId, TextureOptions, pos2, vec2};

use super::driver::Seen;
use super::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const ATLAS: TextureId = TextureId::Managed(0);

fn set(desk: &mut Desk, id: TextureId, pos: Option<[usize; 2]>, side: usize, [red, green, blue]: [u8; 3]) {
    let image = ColorImage::filled([side; 2], Color32::from_rgb(red, green, blue));
    desk.overlay.textures.push(id, ImageDelta { pos, ..ImageDelta::full(image, TextureOptions::NEAREST) });
}

fn square(id: TextureId, [x, y]: [u32; 2], side: f32, tint: Color32) -> ClippedPrimitive {
    let (mut mesh, whole) = (Mesh::with_texture(id), Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)));
    mesh.add_rect_with_uv(Rect::from_min_size(pos2(x as f32, y as f32), vec2(side, side)), whole, tint);
    ClippedPrimitive { clip_rect: Rect::EVERYTHING, primitive: Primitive::Mesh(mesh) }
}

#[test]
fn a_change_to_part_of_a_texture_keeps_the_rest_and_waits_for_nothing() {
    let mut desk = Desk::new();
    desk.overlay.primitives = vec![square(ATLAS, [0, 0], 16.0, Color32::WHITE)];
    set(&mut desk, ATLAS, None, 16, RED);
    set(&mut desk, ATLAS, Some([0, 0]), 2, BLUE);
    desk.show(1);
    let before = seen();
    set(&mut desk, ATLAS, Some([4, 8]), 4, GREEN);
    set(&mut desk, ATLAS, Some([6, 10]), 4, BLUE);
    // Past the edge, and of no texture.
    set(&mut desk, ATLAS, Some([14, 14]), 4, GREEN);
    set(&mut desk, TextureId::Managed(9), Some([0, 0]), 4, GREEN);
    // A change that finds no image must wait for the next.
    driver(|it| it.has_no_image = true);
    desk.frame().unwrap();
    driver(|it| it.has_no_image = false);
    desk.show(1);
    desk.expect([
        ([1, 1], BLUE),
        ([8, 4], RED),
        ([4, 8], GREEN),
        ([7, 11], BLUE),
        ([15, 15], RED),
        ([16, 0], BACKGROUND),
    ]);
    assert_eq!(Seen { image_wait: 0, ..seen() }, before);
    desk.close();
}

#[test]
fn within_an_edition_only_the_changing_meshes_are_copied_again() {
    let mut desk = Desk::new();
    set(&mut desk, ATLAS, None, 1, [255; 3]);
    let row =
        |colours: [Color32; 3]| Vec::from_iter((0..).zip(colours).map(|(at, it)| square(ATLAS, [8 * at, 0], 8.0, it)));
    (desk.overlay.primitives, desk.overlay.edition, desk.overlay.changing) = (row([Color32::RED; 3]), 1, vec![1]);
    desk.show(2);
    desk.overlay.primitives = row([Color32::GREEN; 3]);
    desk.show(2);
    desk.expect([([4, 4], RED), ([12, 4], GREEN), ([20, 4], RED)]);
    // A changing mesh that outgrows the buffers takes the still ones along.
    let Primitive::Mesh(mesh) = &mut desk.overlay.primitives[1].primitive else { unreachable!() };
    mesh.vertices.resize(1 << 16, mesh.vertices[0]);
    desk.show(2);
    desk.expect([([4, 4], GREEN), ([20, 4], GREEN)]);
    (desk.overlay.primitives, desk.overlay.edition) = (row([Color32::BLUE; 3]), 2);
    desk.show(1);
    desk.expect([([4, 4], BLUE), ([12, 4], BLUE), ([20, 4], BLUE)]);
    desk.close();
}

#[test]
fn meshes_are_scaled_clipped_and_blended_in_stored_values() {
    let mut desk = Desk::new();
    set(&mut desk, ATLAS, None, 1, [255; 3]);
    let half = square(ATLAS, [4, 4], 90.0, Color32::from_rgba_premultiplied(100, 0, 0, 170));
    let clipped = |left: f32| ClippedPrimitive {
        clip_rect: Rect::from_x_y_ranges(left..=left + 20.0, -5.0..=99.0),
        ..half.clone()
    };
    (desk.overlay.primitives, desk.overlay.pixels_per_point) =
        (vec![clipped(-10.0), clipped(40.0), clipped(-30.0)], 2.0);
    desk.show(1);
    let blended = [100 + 17, 34, 51];
    desk.expect([([7, 8], BACKGROUND), ([8, 8], blended), ([19, 47], blended), ([20, 8], BACKGROUND)]);
    desk.close();
}

#[test]
fn a_thousand_icons_cost_a_steady_frame_no_allocation_and_go_when_nothing_can_show_them() {
    let mut desk = Desk::new();
    let (start, icons) = (seen(), (0..1000_u32).map(|index| (TextureId::User(index.into()), [index % 64, index / 64])));
    for (id, at @ [x, y]) in icons.clone() {
        set(&mut desk, id, None, 32, [x as u8, y as u8, 9]);
        desk.overlay.primitives.push(square(id, at, 1.0, Color32::WHITE));
    }
    desk.show(2);
    let steady = seen();
    assert_eq!((heap::allocations(|| desk.show(4)), seen()), (0, steady));
    assert!(steady.allocations - start.allocations <= 2 && steady.images - start.images == 1000, "{steady:?}");

    set(&mut desk, TextureId::User(1), None, 8, RED);
    icons.for_each(|(id, _)| desk.overlay.textures.free(id));
    desk.show(4);
    desk.expect([([0, 0], [0, 0, 9]), ([1, 0], RED), ([39, 15], [39, 15, 9])]);
    desk.overlay.primitives.clear();
    let images = [0; 3].map(|_| (desk.show(1), seen().images - start.images).1);
    assert_eq!((images, seen().idlings), ([1000, 1000, 0], start.idlings));
    desk.close();
}
