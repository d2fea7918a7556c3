//! The parts of `tests/ace/run` that know the demo world.

mod goods;
mod row;
mod spells;
mod world;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    match Vec::from_iter(std::env::args().skip(1)).iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["world"] => world::write(),
        _ => bail!("run tests/ace/run instead"),
    }
}
