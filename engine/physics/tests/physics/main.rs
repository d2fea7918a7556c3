//! Bodies, the camera and picking, in real rooms and in a yard built for each test.

mod cottage;
mod ground;
mod obstacles;
mod picking;
mod rules;
mod stairs;
mod yard;

use std::sync::Arc;

use storm_dat::Dats;
use storm_geometry::Landblock;
use storm_physics::{Body, Shapes, Solids, Space, TICK};
use ultraviolet::Vec3;

#[global_allocator]
static ALLOCATOR: storm_testkit::heap::Counting = storm_testkit::heap::Counting;

const TOWN: Landblock = Landblock { x: 0xA9, y: 0xB4 };
/// Metres a tick: a retreat at a walk, a walk with and without an animation, and three runs.
const PACES: [f32; 6] = [0.0676, 0.0847, 0.104, 0.1333, 0.3167, 0.6];

struct World {
    shapes: Shapes,
    space: Space,
}

impl World {
    fn new(dats: Dats) -> Self {
        let (shapes, mut space) = (Shapes::new(Arc::new(dats)).unwrap(), Space::default());
        for around in 0..9 {
            space.insert(Solids::load(&shapes, TOWN.step(around / 3 - 1, around % 3 - 1).unwrap(), &[]));
        }
        Self { shapes, space }
    }

    fn holtburg() -> Option<Self> {
        Some(Self::new(Dats::open(storm_testkit::outside_data("holtburg/dats")?).unwrap()))
    }

    fn human(&self, cell: u16, [x, y, z]: [f32; 3]) -> Body {
        let mut body = Body::human();
        self.space.place(&mut body, format!("{} [{x} {y} {z}]", TOWN.cell(cell)).parse().unwrap()).unwrap();
        body
    }

    /// Takes the same step so many times, and returns where the feet end.
    fn push(&self, body: &mut Body, [x, y]: [f32; 2], ticks: usize) -> Vec3 {
        for _ in 0..ticks {
            self.space.step(body, Vec3::new(x, y, 0.0), TICK);
        }
        body.position().seen_from(TOWN)
    }
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.001, "{found} is not {expected}");
}

/// That a human's centre at `gap` from a wall is neither in it nor more than 2 cm short.
#[track_caller]
fn assert_pressed(gap: f32) {
    assert!((0.4797..0.5).contains(&gap), "stopped {} m from the wall", gap - 0.48);
}
