//! How far the world knows of an actor.

use storm_geometry::Bounds;
use storm_physics::Role;

/// What the entity and the obstacle were last told.
#[derive(Default)]
pub(crate) struct Presence {
    /// The placement that the entity was made with; `None` if it has to be made.
    pub(crate) built_for: Option<Option<u32>>,
    /// No part reaches farther from its own origin.
    pub(crate) part_radius: f32,
    /// Round the part origins that the entity's reach allows for.
    pub(crate) origins: Option<Bounds>,
    /// Its scale and whether it is hidden and lit.
    pub(crate) looks: Option<(f32, bool, bool)>,
    /// The obstacle's scale, role and behaviour, and its state, if there is one.
    pub(crate) obstacle: Option<((f32, Role, u32), u32)>,
    pub(crate) was_animated: bool,
    /// Nothing but its place needs telling, so the serial part of a frame leaves the rest of it unread.
    pub(crate) is_only_moving: bool,
    /// Left out of the picture by the client, as the player is when seen from within.
    pub(crate) is_concealed: bool,
}

impl Presence {
    pub(crate) fn forget_entity(&mut self) {
        self.built_for = None;
    }
}
