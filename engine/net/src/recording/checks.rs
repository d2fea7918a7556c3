//! What a recording held, and what of it could not be read.

use serde::Serialize;

/// How a recording's frames and packets have fared so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Checks {
    /// Of any traffic.
    pub frames: u64,
    /// The game's packets, repeats included.
    pub packets: u64,
    /// Those with a keyed checksum, which can be verified only if the handshake was recorded.
    pub keyed: u64,
    /// Keyed packets that were verified.
    pub verified: u64,
    /// Keyed packets that were dropped for a wrong checksum.
    pub failed: u64,
    /// Datagrams between a client and its server that are none of the game's packets.
    pub damaged: u64,
    /// Frames that are the game's or may be, and were not recorded to their end.
    pub cut_short: u64,
    /// Frames of a link type that is not read, or of no interface.
    pub unknown_link: u64,
    /// Whether the file ends in the middle of a frame.
    pub truncated: bool,
}

impl Checks {
    /// A sentence for each way in which something was lost.
    pub fn losses(&self) -> Vec<String> {
        let counted = [
            (self.cut_short, "were cut short; record with a snap length of 600 or more"),
            (self.unknown_link, "have a link type other than Ethernet, Linux cooked, loopback or raw IP"),
            (self.failed + self.damaged, "hold a damaged packet"),
        ];
        let sentence = |(count, what)| format!("{count} of {} frames are left out: they {what}", self.frames);
        let ending = self.truncated.then(|| format!("the file ends in the middle of frame {}", self.frames + 1));
        counted.into_iter().filter(|&(count, _)| count > 0).map(sentence).chain(ending).collect()
    }
}
