//! A landblock's rooms from above. Higher floors cover lower ones.

use super::pixel;
use crate::output::{note, or_warn};
use crate::rooms::{Structures, rooms_of};
use anyhow::{Result, ensure};
use image::{Rgb, RgbImage};
use storm_dat::Dats;
use storm_geometry::{Allowance, Bounds, Landblock, Polygon, Room};
use ultraviolet::{Lerp, Vec3};

const LONGEST_SIDE: f32 = 2000.0;
const FINEST_METRES: f32 = 0.05;
const MARGIN_PIXELS: f32 = 12.0;
/// A room farther out than the map is wide is damaged, and left out.
const FARTHEST_METRES: f32 = 50_000.0;
/// A polygon whose normal points up by less than this is a wall.
const LEAST_FLOOR_NORMAL: f32 = 0.3;
const LOWEST: Vec3 = Vec3::new(40.0, 70.0, 150.0);
const HIGHEST: Vec3 = Vec3::new(200.0, 150.0, 70.0);
const WALL: Rgb<u8> = Rgb([255, 255, 255]);
const PORTAL: Rgb<u8> = Rgb([60, 200, 120]);
const EXIT: Rgb<u8> = Rgb([240, 50, 50]);

struct Sheet {
    picture: RgbImage,
    /// Its top left corner.
    origin: Vec3,
    metres_per_pixel: f32,
    floors: Bounds,
}

pub(super) fn draw(dats: &Dats, landblock: Landblock) -> Result<(RgbImage, f32)> {
    let mut rooms = read_rooms(dats, landblock);
    ensure!(!rooms.is_empty(), "landblock {landblock} has no rooms");
    rooms.sort_by(|a, b| a.bounds.min.z.total_cmp(&b.bounds.min.z));
    let all = rooms.iter().fold(Bounds::EMPTY, |all, room| all.union(&room.bounds));
    let metres_per_pixel = (2.0 * all.half_size().xy().component_max() / LONGEST_SIDE).max(FINEST_METRES);
    let Bounds { min, max } = all.grown(MARGIN_PIXELS * metres_per_pixel);
    let size = (max - min) / metres_per_pixel;
    let mut sheet = Sheet {
        picture: RgbImage::new(size.x as u32, size.y as u32),
        origin: Vec3::new(min.x, max.y, 0.0),
        metres_per_pixel,
        floors: Bounds::around(rooms.iter().flat_map(floors).flat_map(|floor| &floor.corners).copied()),
    };
    // A storey at a time, so that no floor paints over its neighbour's walls.
    for storey in rooms.chunk_by(|a, b| b.bounds.min.z - a.bounds.min.z < 0.5) {
        storey.iter().flat_map(floors).for_each(|floor| sheet.fill(floor));
        let walls = storey.iter().flat_map(|room| &room.walls).filter(|wall| wall.normal.z.abs() < LEAST_FLOOR_NORMAL);
        walls.for_each(|wall| sheet.outline(wall, WALL));
        for portal in storey.iter().flat_map(|room| &room.portals) {
            sheet.outline(&portal.polygon, if portal.to.is_some() { PORTAL } else { EXIT });
        }
    }
    Ok((sheet.picture, metres_per_pixel))
}

fn floors(room: &Room) -> impl Iterator<Item = &Polygon> {
    room.walls.iter().filter(|face| face.normal.z >= LEAST_FLOOR_NORMAL)
}

fn read_rooms(dats: &Dats, landblock: Landblock) -> Vec<Room> {
    let (mut rooms, mut structures, mut allowance) = (Vec::new(), Structures::default(), Allowance::new(landblock));
    for cell in rooms_of(dats, landblock) {
        let Some(structure) = structures.of(dats, &cell) else { continue };
        let Some(()) = or_warn(allowance.add_room(structure)) else { break };
        let room = Room::new(&cell, structure);
        if room.bounds.farthest_from(Vec3::zero()) < FARTHEST_METRES {
            rooms.push(room);
        } else {
            note(format_args!("warning: {} is left out: it has no place within {FARTHEST_METRES} m", room.id));
        }
    }
    rooms
}

impl Sheet {
    fn pixel_of(&self, point: Vec3) -> [u32; 2] {
        [point.x - self.origin.x, self.origin.y - point.y].map(|metres| (metres / self.metres_per_pixel) as u32)
    }

    fn paint(&mut self, [x, y]: [u32; 2], colour: Rgb<u8>) {
        if let Some(pixel) = self.picture.get_pixel_mut_checked(x, y) {
            *pixel = colour;
        }
    }

    fn fill(&mut self, floor: &Polygon) {
        let bounds = Bounds::around(floor.corners.iter().copied());
        let ([left, bottom], [right, top]) = (self.pixel_of(bounds.min), self.pixel_of(bounds.max));
        for (x, y) in (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y))) {
            let mut point = self.origin + Vec3::new(x as f32 + 0.5, -0.5 - y as f32, 0.0) * self.metres_per_pixel;
            point.z -= floor.distance(point) / floor.normal.z;
            if floor.covers(point, 0.001) {
                let share = (point.z - self.floors.min.z) / (self.floors.max.z - self.floors.min.z).max(1.0);
                self.paint([x, y], pixel(LOWEST.lerp(HIGHEST, share)));
            }
        }
    }

    fn outline(&mut self, polygon: &Polygon, colour: Rgb<u8>) {
        for (&from, &to) in polygon.corners.iter().zip(polygon.corners.iter().cycle().skip(1)) {
            let steps = ((to - from).xy().mag() / self.metres_per_pixel) as u32 + 1;
            for step in 0..=steps {
                self.paint(self.pixel_of(from + (to - from) * (step as f32 / steps as f32)), colour);
            }
        }
    }
}
