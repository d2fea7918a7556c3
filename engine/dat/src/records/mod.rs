//! The layout of each kind of record.

mod animation;
mod cell;
mod character;
mod clothing;
mod creation;
mod effect;
mod hook;
mod id_map;
mod iteration;
mod magic;
mod material;
mod mesh;
mod polygon;
mod region;
mod setup;
mod sound;
mod space;
mod swaps;
mod tree;
mod usual;

pub use {
    animation::*, cell::*, character::*, clothing::*, creation::*, effect::*, hook::*, id_map::*, iteration::*,
    magic::*, material::*, mesh::*, polygon::*, region::*, setup::*, sound::*, space::*, swaps::*, tree::*,
};
