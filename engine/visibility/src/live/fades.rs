//! Lists the second level of each part in view that is near a change of detail.

use storm_assets::{Instance, Lighting};
use storm_world::{Entity, World};

use super::LiveDraws;
use crate::DrawLists;
use crate::fading::{FADE_METRES, MOST_FADING, add_fade, other_level};

impl LiveDraws {
    pub(super) fn add_fades(&self, world: &World, entities: &[Entity], lists: &mut DrawLists) {
        let (mut live, eye) = (std::mem::take(&mut lists.live), lists.camera.eye);
        let most = live.len() + MOST_FADING;
        for view in lists.views_mut() {
            let parts = std::mem::take(&mut view.near_change);
            for &(slot, part) in parts.iter().take(most - live.len()) {
                let (Some(block), part) = (&world.slots()[slot as usize], part as usize) else { continue };
                let (shape, range) =
                    (&block.parts.shapes[part], block.parts.range_from(part, eye.seen_from(block.landblock)));
                if let Some(other) = other_level(shape, range, block.parts.ranging.radius[part]) {
                    let transform = block.parts.transforms[part];
                    let instance = Instance::new(transform, block.landblock, shape.materials, Lighting::OUTDOORS);
                    add_fade(other, instance, &mut live, view);
                }
            }
            view.near_change = parts;
        }
        for &(view, which) in &self.pairs {
            let (Some(view), entity) = (lists.views_mut().get_mut(view as usize), &entities[which as usize]) else {
                continue;
            };
            let parts = self.parts_of(which as usize).zip(entity.drawn()).zip(entity.first_levels());
            for ((index, &part), first) in parts.take_while(|_| entity.has_runs(false)) {
                let (placed, part) = (self.placed[index], &entity.parts[usize::from(part)].part);
                let scale = (part.scale.z * entity.scale).abs();
                if placed.distance + FADE_METRES > first.until * scale
                    && placed.opacity == u8::MAX
                    && live.len() < most
                    && let Some(other) = other_level(&part.shape, placed.distance / scale, scale.recip())
                {
                    add_fade(other, live[index], &mut live, view);
                }
            }
        }
        lists.live = live;
    }
}
