//! Writes the demo's dats, and who and what ACE is to put in them, into the current folder. `tests/ace/run` starts it.

mod goods;
mod patching;
mod row;
mod spells;
mod world;

fn main() -> anyhow::Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => Ok(world::write()?),
        [verb] if verb == "later" => patching::write(),
        [verb, own, patches] if verb == "compare" => patching::compare(own, patches),
        _ => anyhow::bail!("usage: storm-ace [later | compare DATS PATCHES]"),
    }
}
