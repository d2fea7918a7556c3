//! Trees, rocks and plants are not stored. Every client derives them from hashes of a vertex's place on the map,
//! and servers check collisions against the result, so each rule here is the original's.

use storm_dat::{Dats, GfxObj, LandBlockInfo, SceneObject, Setup, Sphere};
use storm_geometry::{BLOCK_SIDE, CELL_SIDE, Placement, Pose, Terrain, heading_of};
use ultraviolet::{Rotor3, Vec3};

use crate::Land;

// What is added to a descriptor's index for each of its rolls.
const FREQUENCY_SALT: u32 = 23_399;
const DISPLACE_X_SALT: u32 = 45_773;
const DISPLACE_Y_SALT: u32 = 72_719;
const HEADING_SALT: u32 = 63_127;
const SCALE_SALT: u32 = 32_593;

/// The first test that an object failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rejection {
    Bounds,
    Road,
    Building,
    Slope,
    Overhang,
}

/// The circles of a model that must stay within its landblock.
pub(crate) struct Footprint(Vec<Sphere>);

impl Footprint {
    /// Empty for a model that cannot be read, which is reported when it is drawn.
    pub(crate) fn of(dats: &Dats, model: u32) -> Self {
        let physics_tree = |id: u32| dats.get::<GfxObj>(id).ok()?.physics_bsp;
        let setup = Setup::is_id(model).then(|| dats.get::<Setup>(model).ok()).flatten();
        Self(match setup {
            None => physics_tree(model).iter().filter_map(|tree| Some(tree.nodes.first()?.sphere)).collect(),
            Some(setup) if setup.parts.iter().any(|&part| physics_tree(part).is_some()) => vec![setup.sorting_sphere],
            Some(setup) if setup.cyl_spheres.is_empty() && !setup.spheres.is_empty() => vec![setup.sorting_sphere],
            Some(setup) => {
                setup.cyl_spheres.iter().map(|base| Sphere { origin: base.origin, radius: base.radius }).collect()
            }
        })
    }

    fn overhangs(&self, pose: &Pose) -> bool {
        self.0.iter().any(|circle| {
            let (centre, inside) = (pose.apply(circle.origin), circle.radius..BLOCK_SIDE - circle.radius);
            !inside.contains(&centre.x) || !inside.contains(&centre.y)
        })
    }
}

/// The hashes of one terrain vertex, from its coordinates on the whole map.
struct Dice {
    x: u32,
    y: u32,
}

impl Dice {
    fn hash(&self, times_xy: u32, plus: u32) -> u32 {
        let linear = 0x6C1A_C587_u32.wrapping_mul(self.y).wrapping_sub(0x421B_E3BD_u32.wrapping_mul(self.x));
        linear.wrapping_add(times_xy.wrapping_mul(self.x).wrapping_mul(self.y)).wrapping_add(plus)
    }

    fn scene(&self, count: usize) -> usize {
        ((u64::from(self.hash(0x2A7F_2B89, 0x7F8C_DA01)) * count as u64) >> 32) as usize
    }

    fn quarter_turns(&self) -> u32 {
        self.hash(0x6F7B_D965_u32.wrapping_neg(), 0x17FC_EDFD_u32.wrapping_neg()) >> 30
    }

    /// From 0 up to 1.
    fn roll(&self, index: u32, salt: u32) -> f64 {
        let factor = (index + salt).wrapping_neg();
        f64::from(self.hash(factor.wrapping_mul(0x5111_BFEF), factor.wrapping_mul(0x7089_2FB7))) / 2_f64.powi(32)
    }
}

/// A landblock to be planted.
pub(crate) struct Site<'a> {
    land: &'a Land,
    terrain: &'a Terrain,
    built_cells: Vec<(usize, usize)>,
}

impl<'a> Site<'a> {
    pub(crate) fn new(land: &'a Land, terrain: &'a Terrain, info: &LandBlockInfo) -> Self {
        let origins = info.buildings.iter().map(|building| building.frame.origin);
        Self { land, terrain, built_cells: origins.map(|origin| Terrain::cell_at(origin.x, origin.y)).collect() }
    }

    /// Tells `outcome` of each vertex and descriptor that passes its frequency roll. A vertex on the border is
    /// visited by every landblock that shares it, and the bounds test gives each object to one of them.
    pub(crate) fn consider_all(&self, mut outcome: impl FnMut(usize, u32, Result<Placement, Rejection>)) {
        for vertex in 0..81 {
            let (x, y) = self.terrain.global(vertex / 9, vertex % 9);
            let dice = Dice { x, y };
            let Some(scene) = self.scene_at(vertex, &dice).and_then(|id| self.land.scene(id)) else { continue };
            for (index, object) in (0..).zip(&scene.objects) {
                if object.weenie_obj == 0 && dice.roll(index, FREQUENCY_SALT) < f64::from(object.frequency) {
                    outcome(vertex, index, self.place(vertex, object, &dice, index));
                }
            }
        }
    }

    fn scene_at(&self, vertex: usize, dice: &Dice) -> Option<u32> {
        let kind = self.land.region.terrain_info.terrain_types.get(usize::from(self.terrain.kind(vertex)))?;
        let list = *kind.scene_types.get(usize::from(self.terrain.scene_slot(vertex)))?;
        let scenes = &self.land.region.scene_info.as_ref()?.scene_types.get(list as usize)?.scenes;
        scenes.get(dice.scene(scenes.len())).copied()
    }

    fn place(&self, vertex: usize, object: &SceneObject, dice: &Dice, index: u32) -> Result<Placement, Rejection> {
        let unless = |passed: bool, rejection: Rejection| if passed { Ok(()) } else { Err(rejection) };
        let displaced = |base: f32, range: f32, salt: u32| {
            (f64::from(base) + dice.roll(index, salt) * f64::from(range.max(0.0))) as f32
        };
        let east = displaced(object.base_loc.origin.x, object.displace_x, DISPLACE_X_SALT);
        let north = displaced(object.base_loc.origin.y, object.displace_y, DISPLACE_Y_SALT);
        let (east, north) = (0..dice.quarter_turns()).fold((east, north), |(east, north), _| (-north, east));
        let (x, y) = (self.terrain.vertex(vertex).x + east, self.terrain.vertex(vertex).y + north);
        unless((0.0..BLOCK_SIDE).contains(&x) && (0.0..BLOCK_SIDE).contains(&y), Rejection::Bounds)?;

        let (cell_x, cell_y) = Terrain::cell_at(x, y);
        let roads = Terrain::cell_corners(cell_x, cell_y).map(|corner| self.terrain.road(corner) != 0);
        let width = self.land.region.land_defs.road_width;
        unless(
            !is_on_road(roads, x - cell_x as f32 * CELL_SIDE, y - cell_y as f32 * CELL_SIDE, width),
            Rejection::Road,
        )?;
        unless(!self.built_cells.contains(&(cell_x, cell_y)), Rejection::Building)?;
        let ground = self.terrain.ground(x, y);
        unless((object.min_slope..=object.max_slope).contains(&ground.normal.z), Rejection::Slope)?;

        let mut pose = Pose::new(Vec3::new(x, y, ground.height), object.base_loc.orientation);
        if object.align != 0 {
            pose = with_heading(&pose, heading_of(-ground.normal));
        } else if object.max_rotation > 0.0 {
            pose = with_heading(&pose, (dice.roll(index, HEADING_SALT) * f64::from(object.max_rotation)) as f32);
        }
        unless(!self.land.footprint(object.object_id).overhangs(&pose), Rejection::Overhang)?;

        let (least, most) = (object.min_scale, object.max_scale);
        let scale = if least == most {
            most
        } else {
            (f64::from(least) * f64::from(most / least).powf(dice.roll(index, SCALE_SALT))) as f32
        };
        Ok(Placement { model: object.object_id, pose, scale })
    }
}

/// Keeps the pitch of a tilted base, as the original does: by the arctangent of its forward axis's height.
fn with_heading(base: &Pose, degrees: f32) -> Pose {
    let (sin, cos) = ((base.rotation * Vec3::unit_y()).z.atan() / 2.0).sin_cos();
    let pitch = Pose { origin: Vec3::zero(), rotation: Rotor3::from_quaternion_array([sin, 0.0, 0.0, cos]) };
    Pose::from_heading(base.origin, degrees).compose(&pitch)
}

/// `corners` run south-west, south-east, north-east, north-west; `x` and `y` count from the first.
fn is_on_road(corners: [bool; 4], x: f32, y: f32, width: f32) -> bool {
    let far = CELL_SIDE - width;
    match corners {
        [true, true, true, true] => true,
        [true, false, true, false] => (x - y).abs() < width,
        [false, true, false, true] => (x + y - CELL_SIDE).abs() < width,
        [true, false, false, false] => x + y < width,
        [false, true, false, false] => CELL_SIDE - x + y < width,
        [false, false, true, false] => 2.0 * CELL_SIDE - x - y < width,
        [false, false, false, true] => CELL_SIDE + x - y < width,
        [sw, se, ne, nw] => {
            (sw && se && y < width) || (se && ne && x > far) || (ne && nw && y > far) || (nw && sw && x < width)
        }
    }
}

#[cfg(test)]
mod tests;
