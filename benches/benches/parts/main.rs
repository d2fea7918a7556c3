//! The engine's parts, each timed alone. `cargo bench -p portalstorm-benches -- flood` runs one.

mod decode;
mod flood;
mod jobs;
mod live;
mod partition;
mod physics;
mod record;

use criterion::Criterion;

type Part = (&'static str, fn(&mut Criterion));

/// The name of each of a part's benchmarks starts with its own.
const PARTS: [Part; 7] = [
    ("jobs", jobs::run),
    ("decode", decode::run),
    ("physics", physics::run),
    ("flood", flood::run),
    ("partition", partition::run),
    ("live", live::run),
    ("record", record::run),
];

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    // Criterion's filter comes too late to spare the other parts their loading, and their need of a device.
    let named = PARTS.iter().find(|part| std::env::args().any(|word| word.split('/').next() == Some(part.0)));
    named.map_or(&PARTS[..], std::slice::from_ref).iter().for_each(|(_, run)| run(&mut criterion));
    criterion.final_summary();
}
