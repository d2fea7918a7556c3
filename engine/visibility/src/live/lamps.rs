//! The lamps that light each pixel: the nearest of the rooms, and the nearest of the street.

use bytemuck::{Pod, Zeroable};
use storm_assets::PointLight;
use storm_geometry::{Pose, Position};
use storm_world::{Atmosphere, Live, World};
use ultraviolet::Vec3;

use crate::DrawLists;

/// In rooms, and again outdoors. With more, [`Lamps::complete_metres`] shrinks.
pub const MOST_PIXEL_LAMPS: usize = 64;
/// How far from the eye lamps light each pixel, in rooms and outdoors. `shaders/lamps.wgsl` has grids that cover this.
const FARTHEST_METRES: [f32; 2] = [60.0, 180.0];
/// With this, the soft curve gives about as much light as the original's does before it saturates.
const STRENGTH_PER_INTENSITY: f32 = 4.5;
/// Lamps outdoors start to show when daylight falls below the first, and are at their brightest below the second.
const DUSK: [f32; 2] = [0.7, 0.5];
/// The game gives lamps the range that suits a room, and the street is wider.
const STREET_RANGE: f32 = 1.7;
/// The world's first slots: the viewer's landblock and the eight round it.
const NEAR_SLOTS: usize = 9;
/// The intensity and falloff of the viewer's light. The original's falls off more slowly than a lamp, which these make up for.
const CARRIED: (f32, f32) = (7.0, 27.0);

/// `Lamp` of `shaders/looks.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Lamp {
    /// Measured from the eye.
    pub position: Vec3,
    /// Metres at which its light ends.
    pub reach: f32,
    /// The most that it gives.
    pub colour: Vec3,
    /// Its light at a metre, before that is eased towards the most.
    pub strength: f32,
}

impl Lamp {
    /// How near to the eye its light comes.
    fn gap(&self) -> f32 {
        self.position.mag() - self.reach
    }
}

/// Those of the rooms, or those outdoors.
#[derive(Default)]
pub struct Lamps {
    /// In no order.
    pub all: Vec<Lamp>,
    /// No lamp that is left out lights anything this near the eye. The light fades to the original's on the way there.
    pub complete_metres: f32,
}

impl Lamps {
    /// Their colours are multiplied by `brightness`, and their ranges by `stretch`.
    fn add(&mut self, lights: impl Iterator<Item = PointLight>, eye: Vec3, [brightness, stretch]: [f32; 2]) {
        let lamps = lights.map(|light| Lamp {
            position: light.position - eye,
            reach: light.range() * stretch,
            colour: light.colour * brightness,
            strength: light.intensity * STRENGTH_PER_INTENSITY,
        });
        for lamp in lamps.filter(|lamp| lamp.reach > 0.0 && lamp.strength > 0.0) {
            if lamp.position.mag_sq() < (self.complete_metres + lamp.reach).powi(2) {
                self.all.push(lamp);
            }
            if self.all.len() == self.all.capacity() {
                self.keep_nearest();
            }
        }
    }

    fn keep_nearest(&mut self) {
        if self.all.len() > MOST_PIXEL_LAMPS {
            let first_left_out =
                self.all.select_nth_unstable_by(MOST_PIXEL_LAMPS, |a, b| a.gap().total_cmp(&b.gap())).1;
            self.complete_metres = first_left_out.gap().max(0.0);
            self.all.truncate(MOST_PIXEL_LAMPS);
        }
    }
}

/// From 0 by day to 1 at night.
fn darkness(air: &Atmosphere) -> f32 {
    let daylight = (air.ground_ambient + air.sun_colour * air.sun.z.max(0.0)).component_max();
    ((DUSK[0] - daylight) / (DUSK[0] - DUSK[1])).clamp(0.0, 1.0)
}

pub(super) fn add_lamps(world: &World, live: &Live, viewer: Position, lists: &mut DrawLists) {
    let (eye, landblock) = (lists.camera.eye, lists.camera.eye.cell.landblock());
    for (index, is_outdoors) in [(0, false), (1, true)] {
        let scales @ [brightness, _] = if is_outdoors { [darkness(&lists.atmosphere), STREET_RANGE] } else { [1.0; 2] };
        let is_wanted = lists.effects.lamps && lists.views().iter().any(|view| view.is_outdoors() == is_outdoors);
        let lamps = &mut lists.lamps[index];
        lamps.all.clear();
        lamps.all.reserve(usize::from(lists.effects.lamps) * 4 * MOST_PIXEL_LAMPS);
        if !is_wanted || brightness == 0.0 {
            continue;
        }
        lamps.complete_metres = FARTHEST_METRES[index];
        if !is_outdoors {
            let (position, (intensity, falloff)) = (viewer.seen_from(landblock), CARRIED);
            let carried = PointLight { position, colour: Vec3::one(), intensity, falloff };
            lamps.add([carried].into_iter(), eye.point, scales);
        }
        for block in world.slots().iter().take(NEAR_SLOTS).flatten() {
            lamps.add(block.lamps[index].iter().copied(), eye.seen_from(block.landblock), scales);
        }
        for entity in live.lamps().filter(|it| if is_outdoors { it.is_outdoors() } else { !it.rooms().is_empty() }) {
            let pose = Pose { origin: entity.position.seen_from(landblock), rotation: entity.rotation };
            lamps.add(entity.model.lights_at(pose, entity.scale), eye.point, scales);
        }
        lamps.keep_nearest();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_a_thousand_lamps_none_is_left_out_that_lights_what_is_called_complete() {
        let at = |index: u32| Vec3::new((index * 37 % 100) as f32 - 50.0, (index * 11 % 83) as f32 - 40.0, 2.0);
        let light = |index: u32| PointLight {
            position: at(index),
            colour: Vec3::one(),
            intensity: 20.0,
            falloff: (1 + index % 5) as f32,
        };
        let mut lamps = Lamps { all: Vec::with_capacity(4 * MOST_PIXEL_LAMPS), complete_metres: 60.0 };
        lamps.add((0..1000).map(light), Vec3::zero(), [1.0; 2]);
        lamps.keep_nearest();
        assert!(lamps.complete_metres > 5.0 && lamps.all.capacity() == 4 * MOST_PIXEL_LAMPS);
        for needed in (0..1000).map(light).filter(|it| it.position.mag() - it.range() < lamps.complete_metres) {
            assert!(lamps.all.iter().any(|lamp| lamp.position == needed.position));
        }
    }
}
