//! Floors and walls from above. Those of the player's own level are bright, and lie over the rest.

use std::sync::Arc;

use egui::{Color32, Mesh, Rect, Shape};
use storm_geometry::{Landblock, Position};
use storm_state::SeenRoom;

use crate::brush::Brush;
use crate::live::Projection;
use crate::theme::{BRONZE, PARCHMENT};

/// Floor and wall, for other levels and for the player's.
const COLOURS: [[Color32; 2]; 2] =
    [[Color32::from_rgb(32, 26, 21), BRONZE], [Color32::from_rgb(108, 86, 56), PARCHMENT]];

/// All that a drawing depends on: the projection, the landblock, the number of rooms and the player's level.
type Key = (Rect, [f32; 4], Landblock, usize, i32);

/// The last drawing, since a large dungeon's takes longer than all the other panels.
#[derive(Default)]
pub(super) struct Plan(Option<(Key, Arc<Mesh>)>);

impl Plan {
    pub(super) fn mesh(&mut self, projection: Projection, here: Position, rooms: &[SeenRoom], scale: f32) -> Shape {
        let (Projection { rect, centre: [x, y], points_per_metre }, level) = (projection, (here.point.z + 1.0).floor());
        let key = (rect, [x, y, points_per_metre, scale], here.cell.landblock(), rooms.len(), level as i32);
        self.0.take_if(|kept| kept.0 != key);
        let kept = self.0.get_or_insert_with(|| {
            let (mut mesh, corner) = (Mesh::default(), key.2.offset_from(Landblock::default()));
            let (mut brush, inner) = (Brush { mesh: &mut mesh, scale }, [x - corner.x, y - corner.y]);
            draw(&mut brush, Projection { centre: inner, ..projection }, rooms, level);
            (key, Arc::new(mesh))
        });
        Shape::Mesh(kept.1.clone())
    }
}

fn draw(brush: &mut Brush<'_>, projection: Projection, rooms: &[SeenRoom], level: f32) {
    let is_in_view = |room: &&SeenRoom| {
        let [from, to] = [room.least, room.most].map(|[x, y, _]| projection.point([x, y]));
        Rect::from_two_pos(from, to).intersects(projection.rect)
    };
    for (is_own, [floor, wall]) in [false, true].into_iter().zip(COLOURS) {
        let rooms =
            rooms.iter().filter(|room| (room.least[2]..room.most[2]).contains(&level) == is_own).filter(is_in_view);
        for triangle in rooms.clone().flat_map(|room| &room.floors) {
            let first = brush.mesh.vertices.len() as u32;
            triangle.iter().for_each(|&corner| brush.mesh.colored_vertex(projection.point(corner), floor));
            brush.mesh.add_triangle(first, first + 1, first + 2);
        }
        for &[from, to] in rooms.flat_map(|room| &room.walls) {
            brush.line(projection.point(from), projection.point(to), brush.hair() * 1.2, wall);
        }
    }
}
