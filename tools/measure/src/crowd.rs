//! A crowd to measure with.

use std::f32::consts::PI;

use storm_actors::command::{PEACE, TURN_RIGHT, WALK};
use storm_actors::{Command, Creation, Event, Motion};
use storm_assets::Appearance;
use storm_demo::Outfit;
use storm_geometry::{Place, Pose, Position, behaviour, state};
use ultraviolet::Vec3;

const FIRST_GUID: u32 = 0x9000_0000;
/// The ground that each figure has, in square metres.
const AREA_EACH: f32 = 4.0;
/// What the population's sparkler keeps alive.
const PARTICLES_EACH: usize = 100;
/// Turning by this for each puts them evenly over a disc.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The events that make `figures` differently dressed people, who walk in circles, and about so many `particles`.
/// They fill a disc round the outdoor `centre`; `ground` gives the height at any position in it.
pub fn crowd(
    figures: usize,
    particles: usize,
    centre: Position,
    ground: impl Fn(Position) -> f32,
) -> Vec<(u32, Event)> {
    let population = storm_demo::population();
    let radius = (figures.max(1) as f32 * AREA_EACH / PI).sqrt();
    let place = |index: usize, count: usize| {
        let (north, east) = (index as f32 * GOLDEN_ANGLE).sin_cos();
        let offset = Vec3::new(east, north, 0.0) * radius * ((index as f32 + 0.5) / count as f32).sqrt();
        let position = Position::outdoors(centre.cell.landblock(), centre.point + offset).unwrap_or(centre);
        let pose = Pose::from_heading(Vec3 { z: ground(position), ..position.point }, index as f32 * 50.0);
        Place { cell: position.cell, pose, on_ground: false }
    };
    let figure = |index: usize| {
        // No two keep step.
        let forward = Some(Command { id: WALK, speed: 0.6 + 0.4 * (index as f32 * GOLDEN_ANGLE).fract() });
        let turn = Some(Command { id: TURN_RIGHT, speed: if index.is_multiple_of(2) { 1.0 } else { -1.0 } });
        let (human, outfit) = (population.human, Outfit::numbered(index as u32));
        let motion = Motion { style: PEACE, forward, side: None, turn };
        let appearance = Appearance {
            base_palette: outfit.base_palette,
            textures: outfit.texture_swaps.iter().map(|swap| (swap.part, swap.old, swap.new)).collect(),
            parts: outfit.part_swaps.iter().map(|swap| (swap.part, swap.model)).collect(),
            sub_palettes: outfit.sub_palettes,
        };
        Creation {
            is_creature: true,
            state: state::CREATURE,
            appearance,
            motion,
            motion_table: human.motion_table,
            sound_table: human.sound_table,
            ..Creation::new(human.setup, Some(place(index, figures)))
        }
    };
    let sparklers = particles.div_ceil(PARTICLES_EACH);
    let sparkler = |index: usize| Creation {
        behaviour: behaviour::UNLISTED,
        state: state::ETHEREAL,
        ..Creation::new(population.sparkler, Some(place(index, sparklers)))
    };
    let creations = (0..figures).map(figure).chain((0..sparklers).map(sparkler));
    (FIRST_GUID..).zip(creations.map(|creation| Event::Create(Box::new(creation)))).collect()
}
