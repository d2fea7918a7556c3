//! A camera on rails.

use std::sync::Arc;

use storm_frame::{Shot, Viewpoint};
use storm_geometry::{Landblock, Position};
use storm_play::EYE_HEIGHT;
use storm_settings::DEFAULT_FOV;
use storm_visibility::Camera;
use storm_world::World;
use ultraviolet::Vec3;

use crate::flight::Flight;

/// The camera looks from this far behind itself to this far ahead, which rounds off the corners.
const SMOOTHING_METRES: f32 = 1.5;

/// Flies along straight legs, tracking its cell through portals. With one point, it turns on the spot.
#[derive(Clone)]
pub struct Route {
    landblock: Landblock,
    points: Vec<Vec3>,
    /// How far along the route each point lies.
    distances: Vec<f32>,
    /// Added to the direction of travel, to look up or down.
    pub(crate) rise: f32,
    /// Where the last frame was.
    pub eye: Position,
    travelled: f32,
    /// From 0 to 1: where the next frame is.
    pub progress: f32,
    /// The picture's.
    pub size: [u32; 2],
    /// Shots that were recorded, which are taken as they are.
    flight: Option<Arc<Flight>>,
}

impl Route {
    /// From `start` through `onward`, which count from its landblock.
    pub(crate) fn new(start: Position, onward: impl IntoIterator<Item = Vec3>) -> Self {
        let points: Vec<Vec3> = [start.point].into_iter().chain(onward).collect();
        let mut distances = vec![0.0];
        points.windows(2).for_each(|leg| distances.push(distances[distances.len() - 1] + (leg[1] - leg[0]).mag()));
        Self {
            landblock: start.cell.landblock(),
            points,
            distances,
            rise: 0.0,
            eye: start,
            travelled: 0.0,
            progress: 0.0,
            size: [1, 1],
            flight: None,
        }
    }

    /// A route of the demo world from `eye`; for any other name, a turn on the spot.
    pub fn named(eye: Position, name: Option<&str>) -> Self {
        let feet = name.and_then(storm_demo::route).unwrap_or_default();
        Self::new(eye, feet.into_iter().skip(1).map(|point| point + Vec3::unit_z() * EYE_HEIGHT))
    }

    pub(crate) fn recorded(flight: Arc<Flight>) -> Self {
        let start = Self::new(flight.start().position(), []);
        Self { flight: Some(flight), ..start }
    }

    fn point_at(&self, metres: f32) -> Vec3 {
        match self.distances.partition_point(|&distance| distance <= metres) {
            0 => self.points[0],
            next if next == self.points.len() => self.points[next - 1],
            next => {
                let share = (metres - self.distances[next - 1]) / (self.distances[next] - self.distances[next - 1]);
                self.points[next - 1] + (self.points[next] - self.points[next - 1]) * share
            }
        }
    }

    /// Moves the eye on to [`Self::progress`], by way of every corner between.
    pub(crate) fn travel(&mut self, world: &World) {
        if let Some(flight) = &self.flight {
            self.eye = flight.camera(self.progress, self.size).eye;
            return;
        }
        let goal = self.progress * self.distances[self.distances.len() - 1];
        let corners = self.distances.iter().copied().filter(|&corner| self.travelled < corner && corner < goal);
        let stops = corners.chain((goal != self.travelled).then_some(goal));
        self.eye = stops
            .fold(self.eye, |eye, metres| world.travel(eye, self.point_at(metres) - eye.seen_from(self.landblock)));
        self.travelled = goal;
    }
}

impl Viewpoint for Route {
    fn shot(&mut self, world: &World) -> Shot {
        self.travel(world);
        if let Some(flight) = &self.flight {
            return flight.camera(self.progress, self.size).into();
        }
        let along = self.point_at(self.travelled + SMOOTHING_METRES) - self.point_at(self.travelled - SMOOTHING_METRES);
        let (sin, cos) = (self.progress * std::f32::consts::TAU).sin_cos();
        let direction = if along.mag_sq().is_normal() { along.normalized() } else { Vec3::new(sin, cos, 0.0) };
        Camera::new(self.eye, direction + Vec3::unit_z() * self.rise, DEFAULT_FOV.to_radians(), self.size).into()
    }
}
