//! Lamps: baked into the vertices of rooms, and listed for the objects in them.

use std::sync::Arc;

use ultraviolet::Vec3;

use crate::AssetError;
use crate::layout::{Lighting, to_byte};
use crate::store::{Heap, Span, Store};

/// The most lamps that light an object; the nearest are kept.
pub const MOST_LAMPS: usize = 8;

/// A light that shines every way, and through walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// Where it is.
    pub position: Vec3,
    /// Red, green and blue, from 0 to 1.
    pub colour: Vec3,
    /// Its strength.
    pub intensity: f32,
    /// Sets how far it reaches.
    pub falloff: f32,
}

impl PointLight {
    /// How far it reaches when it is not baked.
    pub fn range(&self) -> f32 {
        1.5 * self.falloff
    }

    /// The original's curve, which wraps a little way round a surface that faces away.
    fn baked(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let to_light = self.position - point;
        let (distance, reach) = (to_light.mag(), 1.3 * self.falloff);
        let facing = (0.5 * distance + normal.dot(to_light)) / 1.5;
        if distance < reach && facing > 0.0 {
            let spread = if distance <= 1.0 { distance } else { distance.powi(3) };
            self.colour * (self.intensity * (1.0 - distance / reach) * facing / spread).min(1.0)
        } else {
            Vec3::zero()
        }
    }
}

pub(crate) fn bake(lamps: &[PointLight], point: Vec3, normal: Vec3) -> [u8; 3] {
    let sum: Vec3 = lamps.iter().map(|lamp| lamp.baked(point, normal)).sum();
    sum.as_array().map(to_byte)
}

/// The lists of lamps of a landblock's rooms, on the device.
pub struct LampSet {
    span: Arc<Span>,
    starts: Vec<u32>,
}

impl LampSet {
    /// From each room's lamps, nearest first.
    pub fn new(store: &Store, rooms: &[Vec<PointLight>]) -> Result<Self, AssetError> {
        let (mut words, mut starts) = (Vec::new(), Vec::new());
        for lamps in rooms {
            let lamps = &lamps[..lamps.len().min(MOST_LAMPS)];
            starts.push(words.len() as u32);
            words.push(lamps.len() as u32);
            for lamp in lamps {
                let (at, colour) = (lamp.position, lamp.colour * lamp.intensity);
                words.extend([at.x, at.y, at.z, lamp.range(), colour.x, colour.y, colour.z].map(f32::to_bits));
            }
        }
        Ok(Self { span: store.add(Heap::Words, &words)?, starts })
    }

    /// How an object in the room with this index is lit.
    pub fn lighting(&self, room: usize) -> Lighting {
        Lighting(self.span.start() + self.starts[room])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn baked_light_follows_the_originals_curve() {
        let lamp = PointLight {
            position: Vec3::new(0.0, 0.0, 4.0),
            colour: Vec3::new(1.0, 0.5, 0.0),
            intensity: 20.0,
            falloff: 10.0,
        };
        let on_floor = |x: f32| bake(&[lamp], Vec3::new(x, 0.0, 0.0), Vec3::unit_z());
        // 20 (1 - 4/13) 4 / 64 = 0.865; then 20 (1 - 5/13) (6.5 / 1.5) / 125 = 0.427; then out of reach.
        assert_eq!([on_floor(0.0), on_floor(3.0), on_floor(13.0)], [[221, 110, 0], [109, 54, 0], [0; 3]]);
        assert_eq!(bake(&[lamp], Vec3::zero(), -Vec3::unit_z()), [0; 3]);
    }
}
