//! What follows the world, and so is drawn anew in every frame: with no layout, and without allocating.
//!
//! A panel only reserves a place for it among its own shapes, so that it lies under whatever covers the panel.

pub(crate) mod blips;
mod fight;
mod glyphs;
mod marks;
pub(crate) mod radar;

use std::sync::Arc;

use egui::epaint::PaintCallback;
use egui::{Mesh, Painter, Pos2, Rect, vec2};
use storm_geometry::Landblock;

pub(crate) use self::glyphs::Glyphs;
use self::glyphs::Pen;
use crate::View;
use crate::brush::Brush;

/// How a map lies on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    pub(crate) rect: Rect,
    /// Metres east and north of the world's corner.
    pub(crate) centre: [f32; 2],
    pub(crate) points_per_metre: f32,
}

impl Projection {
    pub(crate) fn point(&self, [east, north]: [f32; 2]) -> Pos2 {
        self.rect.center() + vec2(east - self.centre[0], self.centre[1] - north) * self.points_per_metre
    }

    pub(crate) fn metres(&self, point: Pos2) -> [f32; 2] {
        let way = (point - self.rect.center()) / self.points_per_metre;
        [self.centre[0] + way.x, self.centre[1] - way.y]
    }
}

/// East and north of the world's corner.
pub(crate) fn metres_of(position: storm_geometry::Position) -> [f32; 2] {
    let point = position.seen_from(Landblock::default());
    [point.x, point.y]
}

#[derive(Clone, Copy)]
pub(crate) enum Live {
    /// Names, the marks round what is selected and pointed at, the damage, the crosshair and the jump's power.
    World {
        screen: Rect,
        /// What names keep clear of. With no radar there are none.
        radar: Option<Rect>,
    },
    Radar(radar::Dial),
    /// The player's mark, and what is round it.
    Map(Projection),
    /// The frame rate, with its top left corner.
    Rates(Pos2),
    /// The gamepad's pointer, on a screen that lies there.
    Pointer(Rect),
    /// The attack's power bar.
    Power(Rect),
    /// The time until `end`, which is in seconds on the state's clock.
    Countdown {
        centre: Pos2,
        end: f64,
    },
}

impl Live {
    pub(crate) fn reserve(self, painter: &Painter) {
        painter.add(PaintCallback { rect: painter.clip_rect(), callback: Arc::new(self) });
    }

    /// The most that it ever draws.
    pub(crate) fn quads(self) -> usize {
        match self {
            Self::World { .. } => marks::MOST_QUADS + fight::MOST_QUADS,
            Self::Radar(_) | Self::Map(_) => blips::MOST + 128,
            Self::Rates(_) => 64,
            Self::Pointer(_) | Self::Power(_) | Self::Countdown { .. } => 5,
        }
    }

    pub(crate) fn draw(self, mesh: &mut Mesh, glyphs: &mut Glyphs, view: View<'_>) {
        mesh.vertices.clear();
        mesh.indices.clear();
        let pen = &mut Pen { brush: Brush { mesh, scale: glyphs.scale }, glyphs };
        match self {
            Self::World { screen, radar } => {
                marks::draw(pen, screen, radar, view);
                fight::blows(pen, screen, view);
            }
            Self::Radar(dial) => dial.draw(pen, view),
            Self::Map(projection) => blips::on_map(pen, projection, view),
            Self::Rates(corner) => marks::rates(pen, corner, view.status),
            Self::Pointer(screen) => marks::pointer(pen, screen, view.status),
            Self::Power(rect) => fight::power(pen, rect, view.state),
            Self::Countdown { centre, end } => fight::countdown(pen, centre, end - view.state.now().as_secs_f64()),
        }
    }
}
