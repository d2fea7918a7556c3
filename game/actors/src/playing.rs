//! What an animator was last told, so that it is told only of changes.

use storm_animation::command::FALL;
use storm_animation::{Animator, Command, Motion};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Playing {
    pub(crate) motion: Motion,
    /// Whether it shows a fall in place of that.
    pub(crate) falls: bool,
}

impl Playing {
    /// Leaving or reaching the ground cuts links short.
    pub(crate) fn change(&mut self, animator: &mut Animator, motion: Motion, is_airborne: bool) {
        let falls = is_airborne && animator.can(FALL);
        let old = std::mem::replace(self, Self { motion, falls });
        if old.falls != falls {
            animator.skip_links();
        }
        if old != *self {
            let falling = Motion { forward: Some(Command::new(FALL)), side: None, ..motion };
            animator.set_motion(if falls { &falling } else { &motion });
        }
    }
}
