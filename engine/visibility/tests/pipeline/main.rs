//! Assets, world and visibility together, from dat files to uploads and draw lists, with no device.

mod assets;
mod damage;
mod files;
mod flood;
mod partition;
mod sky;
mod streaming;
mod travel;
mod viewer;
