//! The game's part in a frame.

use storm_geometry::Position;
use storm_jobs::Pool;
use storm_visibility::Camera;
use storm_world::{Live, World};

/// Where a frame is seen from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shot {
    /// Also says how large the picture is.
    pub camera: Camera,
    /// Where the viewer's light hangs.
    pub light: Position,
    /// How far portal space has closed round the viewer, from 0 to 1.
    pub portal_space: f32,
}

impl From<Camera> for Shot {
    fn from(camera: Camera) -> Self {
        Self { camera, light: camera.eye, portal_space: 0.0 }
    }
}

/// What moves the camera and the live entities.
///
/// The first job has all of it. That job then lends it out in two parts, so that later ones can use both at once.
pub trait Director: Send {
    /// The part that goes on changing.
    type Animation<'a>: Animation
    where
        Self: 'a;
    /// The part that is final.
    type State: Sync;

    /// The job `simulate`: all that the shot depends on.
    fn simulate(&mut self, world: &World, pool: &Pool) -> (Shot, Self::Animation<'_>, &Self::State);

    /// Simulates and animates with no frame.
    fn advance(&mut self, world: &World, live: &mut Live, pool: &Pool) -> Shot {
        let (shot, mut animation, _) = self.simulate(world, pool);
        animation.animate(world, live, pool);
        shot
    }
}

/// What moves the live entities.
pub trait Animation: Send {
    /// The job `animate`: all that does not depend on what is in view.
    fn animate(&mut self, world: &World, live: &mut Live, pool: &Pool);

    /// The job `pose`, for the entities whose rising indices are in `seen`.
    fn pose(&mut self, live: &mut Live, seen: &[u32], pool: &Pool);
}

/// An interface that is to be laid out in this frame, maybe on another thread.
pub trait Panels<D: Director>: Send {
    /// The job `survey`: notes what it will show of the scene. Posing waits for this, so it should be brief.
    fn survey(&mut self, animation: &mut D::Animation<'_>, state: &D::State, world: &World);

    /// The job `interface`, for which nothing else in the graph waits.
    fn lay_out(&mut self, state: &D::State);
}

/// A director that moves only the camera.
pub trait Viewpoint: Send {
    /// For the next frame.
    fn shot(&mut self, world: &World) -> Shot;
}

impl Viewpoint for Shot {
    fn shot(&mut self, _: &World) -> Shot {
        *self
    }
}

impl<V: Viewpoint> Director for V {
    type Animation<'a>
        = ()
    where
        V: 'a;
    type State = ();

    fn simulate(&mut self, world: &World, _: &Pool) -> (Shot, (), &()) {
        (self.shot(world), (), &())
    }
}

impl Animation for () {
    fn animate(&mut self, _: &World, _: &mut Live, _: &Pool) {}

    fn pose(&mut self, _: &mut Live, _: &[u32], _: &Pool) {}
}
