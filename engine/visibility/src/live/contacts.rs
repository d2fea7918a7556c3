//! The soft patches of shade under figures in rooms, where no sun gives them a shadow.

use bytemuck::{Pod, Zeroable};
use storm_geometry::Bounds;
use storm_world::Entity;
use ultraviolet::Vec3;

use super::LiveDraws;
use crate::{Camera, DrawLists};

/// The nearest are kept.
pub const MOST_CONTACTS: usize = 48;
/// Doors, chests and loot have fewer.
const FEWEST_PARTS: usize = 5;
/// How far below and above the feet `shaders/occlusion.wgsl` looks for a floor.
const FLOOR_METRES: [f32; 2] = [1.0, 0.15];

/// `Contact` of `shaders/looks.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Contact {
    /// Round it in clip space: left, top, right and bottom.
    corners: [f32; 4],
    /// Measured from the eye.
    feet: Vec3,
    radius: f32,
    layer: u32,
    padding: [u32; 3],
}

impl Contact {
    fn under(entity: &Entity, camera: &Camera, layer: usize) -> Option<Self> {
        if entity.drawn().len() < FEWEST_PARTS || !entity.has_runs(false) {
            return None;
        }
        let size = entity.model.reach.half_size() * entity.scale;
        // A little wider than the body, and wider for a tall one.
        let radius = (0.5 * size.z).max(1.3 * size.x.max(size.y)).clamp(0.25, 3.0);
        let feet = entity.position.seen_from(camera.eye.cell.landblock()) - camera.eye.point;
        let [below, above] = FLOOR_METRES.map(|metres| Vec3::new(radius, radius, metres));
        let axes = camera.clip_axes();
        let projected = Bounds { min: feet - below, max: feet + above }.corners().map(|corner| {
            let [x, y, depth] = axes.map(|axis| axis.dot(corner));
            Vec3::new(x / depth, y / depth, depth)
        });
        let Bounds { min, max } = Bounds::around(projected);
        // A box that reaches behind the eye may cover any pixel.
        let corners = if min.z > 0.01 { [min.x, min.y, max.x, max.y] } else { [-1.0, -1.0, 1.0, 1.0] };
        let corners = corners.map(|side| side.clamp(-1.0, 1.0));
        (max.z > 0.0).then_some(Self { corners, feet, radius, layer: layer as u32, padding: [0; 3] })
    }
}

impl LiveDraws {
    pub(super) fn add_contacts(&self, entities: &[Entity], lists: &mut DrawLists) {
        let mut contacts = std::mem::take(&mut lists.contacts);
        contacts.clear();
        if lists.effects.occlusion {
            contacts.reserve(self.pairs.capacity());
            contacts.extend(self.pairs.iter().filter_map(|&(view, entity)| {
                let view = lists.views().get(view as usize).filter(|view| !view.is_outdoors())?;
                Contact::under(&entities[entity as usize], &lists.camera, view.layer)
            }));
        }
        if contacts.len() > MOST_CONTACTS {
            contacts.select_nth_unstable_by(MOST_CONTACTS, |a, b| a.feet.mag_sq().total_cmp(&b.feet.mag_sq()));
            contacts.truncate(MOST_CONTACTS);
        }
        lists.contacts = contacts;
    }
}
