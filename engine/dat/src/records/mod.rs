//! The layout of each kind of record.

mod animation;
mod cell;
mod effect;
mod hook;
mod iteration;
mod material;
mod mesh;
mod region;
mod setup;
mod sound;
mod space;
mod tree;

pub use {
    animation::*, cell::*, effect::*, hook::*, iteration::*, material::*, mesh::*, region::*, setup::*, sound::*,
    space::*, tree::*,
};
