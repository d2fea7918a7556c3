//! What must hold for any bytes. The seeded mutations and the fuzz targets both come in here.

use std::io::Cursor;
use std::time::Duration;

use storm_net::{ClientMessage, Ledger, Port, Recording, Scribe, ServerMessage};
use storm_testkit::heap::measure;

use crate::stage::Stage;

/// A window has a scribe write again whatever comes out of its ledger.
pub(crate) fn message(ledger: &mut Ledger, scribe: &mut Scribe, time: Duration, bytes: &[u8]) {
    let ((from_server, _), used) = measure(|| (ServerMessage::decode(bytes), ClientMessage::decode(bytes)));
    assert!(used.bytes <= 1024 + 32 * bytes.len(), "{used:?} for {bytes:02X?}");
    if let Ok(ServerMessage::World(message)) = from_server {
        ledger.accept(time, message);
        std::iter::from_fn(|| ledger.poll()).for_each(|event| scribe.hear(&event));
        scribe.clear();
    }
}

/// How many messages and errors a capture file gives.
pub(crate) fn recording(file: Vec<u8>) -> usize {
    Recording::new(Cursor::new(file)).map_or(0, Iterator::count)
}

/// Hands the stage's first client a plain packet. Those need no key, so it passes the checksum whatever it holds.
pub(crate) fn packet(stage: &mut Stage, sequence: u32, flags: u32, payload: &[u32]) {
    let hash = |words: &[u32]| words.iter().copied().fold((4 * words.len() as u32) << 16, u32::wrapping_add);
    let header = |checksum| [sequence, flags, checksum, 0, 4 * payload.len() as u32];
    let words = [&header(hash(&header(0xBADD_70DD)).wrapping_add(hash(payload))), payload].concat();
    let datagram = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
    let ((), used) = measure(|| {
        stage.sessions[0].receive(stage.now, Port::Second, &datagram);
        stage.step();
    });
    assert!(used.bytes < 1 << 20, "{used:?}");
}
