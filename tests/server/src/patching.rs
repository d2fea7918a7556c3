//! Changes to a client's dats, offered and sent as ACE does.

use std::net::SocketAddr;

use crate::Server;
use crate::bytes::{Out, words};

/// The portal, language, cell and high-resolution files, as the wire names them.
pub(crate) const FILES: [[u32; 2]; 4] = [[0, 1], [1, 3], [1, 2], [u32::from_le_bytes(*b"HiFi"), 1]];
const CELL: usize = 2;

/// An iteration of one of the server's files.
#[derive(Clone, Debug)]
pub struct Patch {
    /// 0 for the portal file, 1 for the language file, 2 for the cell file and 3 for the high-resolution one.
    pub file: usize,
    /// A client whose file has fewer gets it.
    pub iteration: u32,
    /// Ids and bytes. One with no bytes is listed, and never sent.
    pub records: Vec<(u32, Vec<u8>)>,
    /// Whether those bytes are compressed already.
    pub is_compressed: bool,
}

impl Patch {
    fn offer(&self, message: Out) -> Out {
        let ids = Vec::from_iter(self.records.iter().map(|record| record.0));
        let [downloads, purges] = if self.file == CELL { [&[][..], &ids] } else { [&ids, &[][..]] };
        let message = message.u32s(&FILES[self.file]).u32s(&[self.iteration]);
        message.u32s(&[downloads.len() as u32]).u32s(downloads).u32s(&[purges.len() as u32]).u32s(purges)
    }
}

impl Server {
    /// The ids of the records that it has sent.
    pub fn records_sent(&self) -> &[u32] {
        &self.records_sent
    }

    /// Gives it other patches, for logins from now on.
    pub fn set_patches(&mut self, patches: Vec<Patch>) {
        self.config.patches = patches;
    }

    fn send_records(&mut self, address: SocketAddr, patch: &Patch, is_wanted: impl Fn(u32) -> bool) {
        for (id, bytes) in patch.records.iter().filter(|it| !it.1.is_empty() && is_wanted(it.0)) {
            let head = words(&[0xF7E2]).u32s(&FILES[patch.file]).u32s(&[0, *id, patch.iteration]);
            let message = head.raw(&[patch.is_compressed.into()]).u32s(&[3, bytes.len() as u32 + 4]).raw(bytes);
            self.client(address).peer.send(&message);
            self.records_sent.push(*id);
        }
    }

    /// Says whether a client with so many iterations of each file lacks any.
    pub(crate) fn offer_patches(&mut self, address: SocketAddr, totals: [Option<u32>; 4]) -> bool {
        let is_lacking = |patch: &&Patch| totals[patch.file].is_some_and(|total| total < patch.iteration);
        let lacking = Vec::from_iter(self.config.patches.iter().filter(is_lacking).cloned());
        let unasked = || lacking.iter().filter(|patch| patch.file != CELL);
        let size: usize = unasked().flat_map(|patch| &patch.records).map(|record| record.1.len()).sum();
        if !lacking.is_empty() {
            let offer =
                lacking.iter().fold(words(&[0xF7E7, size as u32, lacking.len() as u32]), |it, patch| patch.offer(it));
            self.client(address).peer.send(&offer);
            unasked().for_each(|patch| self.send_records(address, patch, |_| true));
        }
        !lacking.is_empty()
    }

    pub(crate) fn send_cell(&mut self, address: SocketAddr, kind: u32, id: u32) {
        for patch in self.config.patches.clone().iter().filter(|patch| patch.file == CELL) {
            self.send_records(address, patch, |other| other == id || (kind == 1 && other == id - 1));
        }
    }
}
