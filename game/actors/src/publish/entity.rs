//! Keeps an actor's entity and its obstacle in step with it.

use storm_animation::Animator;
use storm_assets::{Model, to_byte};
use storm_geometry::{behaviour, state};
use storm_physics::{Body, Role, Space};
use storm_world::{Entity, Live};
use ultraviolet::Vec3;

use crate::actor::{Actor, Origin};
use crate::shared::Shared;
use crate::trajectory::place_of;

/// A player who would be pushed farther than this by an obstacle is inside it.
const OVERLAP: f32 = 0.01;
/// The state of a bolt that has burst, which can be neither touched nor picked.
const SPENT: u32 = state::ETHEREAL | state::IGNORES_COLLISIONS | state::NOT_DRAWN;
/// More than any player's body reaches from its feet.
const PLAYER_REACH: f32 = 3.0;

fn part_radius(model: &Model) -> f32 {
    let drawn = model.parts.iter().filter(|part| !part.shape.bounds.is_empty());
    drawn
        .map(|part| part.shape.bounds.farthest_from(Vec3::zero()) * part.scale.abs().component_max())
        .fold(0.0, f32::max)
}

/// Whether a body would have to be moved to be clear of everything.
fn is_trapped(mut body: Body, space: &Space) -> bool {
    let (position, place) = (body.position(), place_of(&body));
    body.passes_creatures = true;
    let pushed = |body: Body| (body.position().seen_from(position.cell.landblock()) - position.point).xy().mag();
    space.place(&mut body, place).is_err() || pushed(body) > OVERLAP
}

impl Actor {
    fn build_entity(&mut self, live: &mut Live) {
        (self.presence.built_for, self.presence.origins, self.presence.looks) = (Some(self.placement()), None, None);
        let model = self.records.as_ref().and_then(|records| records.model.clone());
        let Some(model) = model.filter(|_| self.origin != Origin::Static { is_drawn: false }) else {
            live.remove(self.guid);
            return;
        };
        self.presence.part_radius = part_radius(&model);
        let shown = self.trajectory.shown();
        let mut entity = Entity::new(self.guid, model, shown.position(), shown.pose.rotation);
        for (index, live) in entity.parts.iter_mut().enumerate() {
            live.part.pose = self.part(index).unwrap_or(live.part.pose);
            live.look.opacity = to_byte(1.0 - self.facts.translucency);
        }
        entity.grow_reach();
        live.insert(entity);
    }

    /// `is_veiled` is for one whose holder is not drawn.
    pub(super) fn update_entity(&mut self, has_moved: bool, is_veiled: bool, live: &mut Live) {
        if self.records.is_some() && self.presence.built_for != Some(self.placement()) {
            self.build_entity(live);
        }
        let is_hidden = !self.is_in_scene || is_veiled || self.is_veiled();
        // A static's lamps are baked in already.
        let is_lit = self.has(state::LIT) && self.is_in_scene && !matches!(self.origin, Origin::Static { .. });
        let (looks, origins) =
            (Some((self.facts.scale, is_hidden, is_lit)), self.animator.as_ref().map(Animator::bounds));
        if !has_moved && (looks, origins) == (self.presence.looks, self.presence.origins) {
            return;
        }
        (self.presence.looks, self.presence.origins) = (looks, origins);
        let Some(entity) = live.get_mut(self.guid) else { return };
        (entity.position, entity.rotation) =
            (self.trajectory.shown().position(), self.trajectory.shown().pose.rotation);
        (entity.scale, entity.is_hidden, entity.is_lit) = (self.facts.scale, is_hidden, is_lit);
        if let Some(origins) = origins.filter(|origins| !origins.is_empty()) {
            entity.reach = entity.reach.union(&origins.grown(self.presence.part_radius));
        }
    }

    /// Says whether there is more to do in the next frame.
    pub(super) fn update_obstacle(&mut self, has_moved: bool, shared: &mut Shared<'_>) -> bool {
        let solid = self.records.as_ref().and_then(|records| records.solid.as_ref());
        let Some(solid) =
            solid.filter(|_| self.origin == Origin::Event && self.is_free() && self.facts.state & SPENT != SPENT)
        else {
            self.presence.obstacle.take().inspect(|_| shared.space.remove_obstacle(self.guid));
            return false;
        };
        let (body, scale, was) = (self.trajectory.body(), self.facts.scale, self.presence.obstacle);
        let make = (scale, self.role(), self.facts.behaviour);
        let is_new = was.is_none_or(|(old, _)| old != make);
        if is_new {
            shared.space.insert_obstacle(self.guid, solid.clone(), self.role(), body.cell, body.pose, scale);
            shared.space.set_obstacle_selectable(self.guid, self.facts.behaviour & behaviour::UNLISTED == 0);
        } else if has_moved {
            shared.space.move_obstacle(self.guid, body.cell, body.pose);
        }
        // Creatures collide as spheres, whatever their pose.
        if self.role() == Role::Thing {
            let is_animated = self.animator.as_ref().is_some_and(|animator| !animator.is_still());
            if std::mem::replace(&mut self.presence.was_animated, is_animated) || is_animated || is_new || has_moved {
                shared.poses.clear();
                shared.poses.extend((0..).map_while(|index| self.part(index)));
                shared.space.pose_obstacle(self.guid, shared.poses);
            }
        }
        let mut state = self.facts.state;
        if is_new || was.is_some_and(|(_, old)| old != state) {
            shared.space.set_obstacle_state(self.guid, state);
            // As in the original, a door that shuts on the player stays ethereal until the player is clear of it.
            let hardens = was.is_some_and(|(_, old)| old & !state & state::ETHEREAL != 0);
            if hardens && shared.player.is_some_and(|player| self.is_near(&player) && is_trapped(player, shared.space))
            {
                state |= state::ETHEREAL;
                shared.space.set_obstacle_state(self.guid, state);
            }
        }
        self.presence.obstacle = Some((make, state));
        state != self.facts.state || self.presence.was_animated
    }

    fn is_near(&self, player: &Body) -> bool {
        let model = self.records.as_ref().and_then(|records| records.model.as_ref());
        let reach = model.map_or(0.0, |model| model.reach.farthest_from(Vec3::zero())) * self.facts.scale;
        let here = self.trajectory.body().position();
        (player.position().seen_from(here.cell.landblock()) - here.point).mag() < reach + PLAYER_REACH
    }
}
