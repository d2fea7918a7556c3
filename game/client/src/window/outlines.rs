//! Debug views drawn as lines over the picture: the flood's portals and the collision shapes.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Rect, Shape, Stroke};
use storm_frame::Engine;
use storm_geometry::{Landblock, Position, clip_to_front};
use storm_physics::{Outline, Space};
use storm_visibility::Camera;
use ultraviolet::Vec3;

const COLLISION_METRES: f32 = 6.0;
/// Lines are cut off this far before the eye.
const NEAR_METRES: f32 = 0.05;
/// The viewer's own layer, then the hues of `tint_fragment` in the shaders.
const LAYER_COLOURS: [Color32; 7] =
    [Color32::WHITE, Color32::RED, Color32::GREEN, Color32::YELLOW, Color32::BLUE, Color32::MAGENTA, Color32::CYAN];

pub(super) struct Pen<'a> {
    camera: &'a Camera,
    /// From the camera's pixels to the interface's points.
    scale: f32,
    pub(super) lines: Vec<Shape>,
}

impl<'a> Pen<'a> {
    pub(super) fn new(screen: Rect, camera: &'a Camera) -> Self {
        Self { camera, scale: screen.height() / camera.size[1] as f32, lines: Vec::new() }
    }

    fn polygon(&mut self, landblock: Landblock, corners: &[Vec3], colour: Color32) {
        let Camera { eye, forward, .. } = *self.camera;
        let (shift, mut kept) = (landblock.offset_from(eye.cell.landblock()), Vec::new());
        clip_to_front(corners, |corner| (corner + shift - eye.point).dot(forward) - NEAR_METRES, &mut kept);
        let place = |&corner: &Vec3| {
            Some(Pos2::from(self.camera.project(Position { point: corner + shift, ..eye })?) * self.scale)
        };
        let points: Vec<_> = kept.iter().filter_map(place).collect();
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            self.lines.push(Shape::line_segment([from, to], Stroke::new(1.0, colour)));
        }
    }
}

/// Every portal of every room in view, in the colour of the room's layer.
pub(super) fn portals(pen: &mut Pen<'_>, engine: &Engine) {
    for (reached, cell) in engine.rooms_in_view() {
        let colour = LAYER_COLOURS[reached.layer.checked_sub(1).map_or(0, |behind| usize::from(behind) % 6 + 1)];
        cell.room
            .portals
            .iter()
            .for_each(|portal| pen.polygon(cell.room.id.landblock(), &portal.polygon.corners, colour));
    }
}

pub(super) fn collision(pen: &mut Pen<'_>, space: &Space, near: Position) {
    let mut draw = |corners: &[Vec3]| pen.polygon(near.cell.landblock(), corners, Color32::ORANGE);
    let ring = |centre: Vec3, [u, v]: [Vec3; 2]| {
        std::array::from_fn::<_, 24, _>(|step| {
            let (sin, cos) = (step as f32 * TAU / 24.0).sin_cos();
            centre + u * cos + v * sin
        })
    };
    let axes = |radius: f32| [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()].map(|axis| axis * radius);
    space.outlines(near, COLLISION_METRES, |outline| match outline {
        Outline::Polygon(corners) => draw(corners),
        Outline::Sphere(ball) => {
            let [x, y, z] = axes(ball.radius);
            [[x, y], [y, z], [z, x]].into_iter().for_each(|plane| draw(&ring(ball.origin, plane)));
        }
        Outline::Cylinder(cylinder) => {
            let ([x, y, _], foot) = (axes(cylinder.radius), cylinder.origin);
            let head = foot + Vec3::unit_z() * cylinder.height;
            [foot, head].into_iter().for_each(|end| draw(&ring(end, [x, y])));
            [x, y].into_iter().for_each(|side| draw(&[foot - side, foot + side, head + side, head - side]));
        }
    });
}
