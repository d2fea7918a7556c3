//! Plain shapes, written straight into a mesh on whole pixels. That is far cheaper than egui's smoothed ones.

use egui::emath::GuiRounding;
use egui::epaint::Vertex;
use egui::{Color32, Mesh, Pos2, Rect, Shape, Ui, vec2};

use crate::theme::{BRASS, BRONZE, DARK_LEATHER, GOLD, LEATHER, WELL};

pub(crate) struct Brush<'a> {
    pub(crate) mesh: &'a mut Mesh,
    /// Pixels for each point.
    pub(crate) scale: f32,
}

/// All that `draw` draws, as one shape.
pub(crate) fn drawn(ui: &Ui, draw: impl FnOnce(&mut Brush<'_>)) -> Shape {
    let mut mesh = Mesh::default();
    mesh.reserve_vertices(64);
    mesh.reserve_triangles(32);
    draw(&mut Brush { mesh: &mut mesh, scale: ui.pixels_per_point() });
    mesh.into()
}

/// Clockwise from the top left.
pub(crate) fn corners(rect: Rect) -> [Pos2; 4] {
    [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

impl Brush<'_> {
    #[inline]
    pub(crate) fn vertices(&mut self, vertices: [Vertex; 4]) {
        let first = self.mesh.vertices.len() as u32;
        self.mesh.indices.extend_from_slice(&[first, first + 1, first + 2, first, first + 2, first + 3]);
        self.mesh.vertices.extend_from_slice(&vertices);
    }

    pub(crate) fn quad(&mut self, corners: [Pos2; 4], colour: Color32) {
        self.vertices(corners.map(|corner| Vertex::untextured(corner, colour)));
    }

    pub(crate) fn fill(&mut self, rect: Rect, colour: Color32) {
        self.quad(corners(rect.round_to_pixels(self.scale)), colour);
    }

    pub(crate) fn shade(&mut self, rect: Rect, top: Color32, bottom: Color32) {
        let [a, b, c, d] = corners(rect.round_to_pixels(self.scale));
        self.vertices(
            [(a, top), (b, top), (c, bottom), (d, bottom)].map(|(at, colour)| Vertex::untextured(at, colour)),
        );
    }

    /// A line's width: a point, in whole pixels.
    pub(crate) fn hair(&self) -> f32 {
        self.scale.round().max(1.0) / self.scale
    }

    /// Just inside `rect`.
    pub(crate) fn outline(&mut self, rect: Rect, colour: Color32) {
        let outer = rect.round_to_pixels(self.scale);
        let (outer, inner) = (corners(outer), corners(outer.shrink(self.hair())));
        (0..4).for_each(|side| {
            self.quad([outer[side], outer[(side + 1) % 4], inner[(side + 1) % 4], inner[side]], colour)
        });
    }

    pub(crate) fn line(&mut self, from: Pos2, to: Pos2, width: f32, colour: Color32) {
        let aside = (to - from).normalized().rot90() * width / 2.0;
        self.quad([from + aside, to + aside, to - aside, from - aside], colour);
    }

    pub(crate) fn stud(&mut self, at: Pos2, radius: f32, colour: Color32) {
        let (at, ways) = (at.round_to_pixels(self.scale), [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]);
        self.quad(ways.map(|(x, y)| at + vec2(x, y) * radius), colour);
    }

    /// A hollow with an edge.
    pub(crate) fn well(&mut self, rect: Rect, edge: Color32) {
        let rect = rect.round_to_pixels(self.scale);
        self.quad(corners(rect), edge);
        self.quad(corners(rect.shrink(self.hair())), WELL);
    }

    /// A well that is filled to `share`.
    pub(crate) fn bar(&mut self, rect: Rect, share: f32, colour: Color32) {
        self.well(rect, BRONZE);
        let mut filled = rect.round_to_pixels(self.scale).shrink(self.hair());
        filled.set_width(filled.width() * if share > 0.0 { share.min(1.0) } else { 0.0 });
        self.shade(filled, colour, colour.lerp_to_gamma(Color32::BLACK, 0.45));
    }

    /// What a panel is made of.
    pub(crate) fn plate(&mut self, rect: Rect) {
        self.shade(rect, LEATHER, DARK_LEATHER);
        self.outline(rect, WELL);
        let trim = rect.round_to_pixels(self.scale).shrink(self.hair());
        self.outline(trim, BRASS);
        corners(trim.shrink(1.5)).into_iter().for_each(|corner| self.stud(corner, 3.5, GOLD));
    }
}
