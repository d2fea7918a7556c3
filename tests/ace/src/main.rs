//! Writes the demo's dats, and who and what ACE is to put in them, into the current folder. `tests/ace/run` starts it.

mod goods;
mod row;
mod spells;
mod world;

fn main() -> std::io::Result<()> {
    world::write()
}
