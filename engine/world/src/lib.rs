//! The loaded world: entity columns, scenery, cell graphs and streaming.

mod atmosphere;
mod block;
mod clearance;
mod clearing;
mod columns;
mod entity;
mod interior;
mod land;
mod live;
mod loading;
mod reach;
mod scenery;
mod sky;
mod streaming;
mod travel;
mod walls;
mod world;
mod zones;

pub use atmosphere::Atmosphere;
pub use block::{Block, BlockGround, Building, Group, Lively};
pub use columns::{Parts, Set};
pub use entity::{Entity, FirstLevel, LivePart};
pub use interior::{Cell, Interior, Leads, Link};
pub use land::Land;
pub use live::Live;
pub use sky::{Sky, SkyPiece, SkyTime};
pub use storm_vectors::Spheres;
pub use walls::Wall;
pub use world::{LARGEST_RADIUS, Progress, World};
pub use zones::Zone;
