//! All on the demo world, with a few records added.

mod bits;
mod cost;
#[expect(unreachable_pub, reason = "it is the benches' crowd, and public there")]
#[path = "../../../../tools/measure/src/crowd.rs"]
mod crowd;
mod hooks;
mod movement;

mod records;
mod scene;
