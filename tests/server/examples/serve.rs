//! Serves the demo's adventure on loopback, until its standard input ends. It prints its address, and then the number of
//! connections for each line that it reads.

use std::io;

use storm_test_server::{Config, Loopback, Spot};

fn main() -> io::Result<()> {
    let town = storm_demo::place("town").expect("the demo has a town");
    let start = Spot { cell: town.cell.0, point: town.pose.origin.into(), rotation: town.pose.quaternion() };
    let server = Loopback::start(Config { start, is_adventure: true, ..Config::default() })?;
    println!("{}", server.address());
    for line in io::stdin().lines() {
        line?;
        println!("{}", server.server().connections());
    }
    Ok(())
}
