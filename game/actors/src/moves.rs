//! In most frames, most of a crowd only moves. Those moves are a column of their own, so that telling the world of
//! them fetches no actor from the core that stepped it.

use storm_animation::Animator;
use storm_geometry::{CellId, Pose, Position};
use storm_physics::Space;
use storm_vectors::prefetch;
use storm_world::Live;
use ultraviolet::Rotor3;

use crate::actor::Actor;

/// An entity is fetched so many moves before it is needed.
const FETCHED_AHEAD: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) guid: u32,
    /// Where its entity is to be, if that has changed.
    pub(crate) shown: Option<(Position, Rotor3)>,
    /// Likewise its obstacle.
    pub(crate) body: Option<(CellId, Pose)>,
}

/// After an actor's step: its move, if there is nothing else to publish. Whatever else changes an actor wakes it first,
/// which also ends `is_only_moving`.
fn take_move(actor: &mut Actor, now: f64) -> Option<Move> {
    actor.presence.is_only_moving = actor.presence.is_only_moving
        && actor.cues.is_empty()
        && actor.animator.as_ref().map(Animator::bounds) == actor.presence.origins
        && actor.is_busy(now);
    actor.presence.is_only_moving.then(|| {
        let (changes, shown, body) =
            (actor.trajectory.take_changes(), actor.trajectory.shown(), actor.trajectory.body());
        Move {
            guid: actor.guid,
            shown: changes.shown.then_some((shown.position(), shown.pose.rotation)),
            body: changes.body.then_some((body.cell, body.pose)),
        }
    })
}

/// Steps `actors`, and writes the move of each that has nothing else to publish.
pub(crate) fn step_all(actors: &mut [Actor], moves: &mut [Option<Move>], dt: f32, now: f64, space: &Space) {
    for (index, moved) in moves.iter_mut().enumerate() {
        actors.get(index + 2).inspect(|later| prefetch(*later));
        actors.get(index + 1).inspect(|next| next.fetch_ahead());
        actors[index].step(dt, space);
        *moved = take_move(&mut actors[index], now);
    }
}

pub(crate) fn move_entities(moves: &[Option<Move>], live: &mut Live) {
    for (index, moved) in moves.iter().enumerate() {
        let later = moves.get(index + FETCHED_AHEAD).and_then(|later| live.get(later.as_ref()?.guid));
        later.inspect(|entity| prefetch(&entity.position));
        if let Some(Move { guid, shown: Some(shown), .. }) = *moved
            && let Some(entity) = live.get_mut(guid)
        {
            (entity.position, entity.rotation) = shown;
        }
    }
}

pub(crate) fn move_obstacles(moves: &[Option<Move>], space: &mut Space) {
    for moved in moves.iter().flatten() {
        moved.body.inspect(|&(cell, pose)| space.move_obstacle(moved.guid, cell, pose));
    }
}
