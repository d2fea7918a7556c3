//! The steps by which settings are lowered to hold a frame rate, and how far they go.

use storm_settings::{Effects, Graphics};

/// None of these is passed, unless the player's own setting is lower still. The distances are those of `low`.
const LEAST_SCALE: u32 = 50;
const LEAST_LAND: u32 = 4;
const LEAST_OBJECTS: u32 = 2;

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Switches these off.
    Effects(Effects),
    /// To this per cent of the player's render scale.
    Scale(u32),
    /// To these per cents of the player's distances for land and objects.
    Distances(u32, u32),
}

/// What is missed least goes first. Samples stay, since a change of those compiles every pipeline again.
pub(super) const LADDER: [Step; 10] = [
    Step::Effects(Effects { occlusion: true, ..Effects::NONE }),
    Step::Distances(75, 60),
    Step::Scale(85),
    Step::Effects(Effects { bloom: true, fades: true, foliage: true, ..Effects::NONE }),
    Step::Scale(70),
    Step::Effects(Effects { shadows: true, lamps: true, water: true, ..Effects::NONE }),
    Step::Distances(50, 35),
    Step::Scale(60),
    Step::Distances(0, 0),
    Step::Scale(50),
];

impl Step {
    /// What it divides a frame's time by, as a first guess.
    pub(super) fn usual_gain(self) -> f32 {
        if matches!(self, Self::Scale(_)) { 1.3 } else { 1.15 }
    }

    /// The others spare only the device.
    pub(super) fn spares_cpu(self) -> bool {
        matches!(self, Self::Distances(..))
    }

    /// Whether it would lower anything after those that are `taken`.
    pub(super) fn changes(self, own: &Graphics, taken: impl Iterator<Item = Self> + Clone) -> bool {
        Levels::after(own, taken.clone()) != Levels::after(own, taken.chain([self]))
    }
}

/// What steps move, apart from the rest of the settings, which cannot be copied without allocating.
#[derive(PartialEq)]
struct Levels {
    scale: u32,
    land: u32,
    objects: u32,
    effects: Effects,
}

impl Levels {
    fn after(own: &Graphics, steps: impl Iterator<Item = Step>) -> Self {
        let (scale, land) = (own.render_scale, own.land_distance);
        // Objects end with the land, whatever is set.
        let objects = own.object_distance.min(land);
        let share = |of: u32, percent: u32, least: u32| ((of * percent + 50) / 100).max(least);
        steps.fold(Self { scale, land, objects, effects: own.effects }, |mut now, step| {
            match step {
                Step::Effects(mut off) => {
                    now.effects.switches().zip(off.switches()).for_each(|(effect, off)| *effect.2 &= !*off.2)
                }
                Step::Scale(percent) => now.scale = now.scale.min(share(scale, percent, LEAST_SCALE)),
                Step::Distances(of_land, of_objects) => {
                    now.land = now.land.min(share(land, of_land, LEAST_LAND));
                    now.objects = now.objects.min(share(objects, of_objects, LEAST_OBJECTS));
                }
            }
            now
        })
    }
}

pub(super) fn lowered(own: &Graphics, steps: impl Iterator<Item = Step>) -> Graphics {
    let Levels { scale, land, objects, effects } = Levels::after(own, steps);
    let is_nearer = objects < own.object_distance.min(own.land_distance);
    let object_distance = if is_nearer { objects } else { own.object_distance };
    Graphics { render_scale: scale, land_distance: land, object_distance, effects, ..own.clone() }
}

/// In words; empty if there are none.
pub(super) fn differences(own: &Graphics, now: &Graphics) -> String {
    let numbers = [
        (now.render_scale < own.render_scale).then(|| format!("render scale {}%", now.render_scale)),
        (now.land_distance < own.land_distance).then(|| format!("land to {}", now.land_distance)),
        (now.object_distance < own.object_distance).then(|| format!("objects to {}", now.object_distance)),
    ];
    let (had, has) = (own.effects.names(), now.effects.names());
    let effects = had.into_iter().filter(|name| !has.contains(name)).map(|name| format!("no {name}"));
    Vec::from_iter(numbers.into_iter().flatten().chain(effects)).join(", ")
}
