//! x
use storm_net::*;
#[test]
fn dump() {
    for it in Recording::open(std::env::var("PCAP").unwrap()).unwrap().map(Result::unwrap) {
        let text = format!("{:?}", it.traffic).replace("Server(Ok(World(", "S ").replace("Client(Some(", "C ");
        println!("{:.2} {text}", it.time.as_secs_f32());
    }
}
