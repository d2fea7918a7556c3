//! Data versions, characters, entering and logging off.

use std::net::SocketAddr;
use std::time::Duration;

use crate::Server;
use crate::bytes::{In, words};
use crate::hosting::Hosted;
use crate::patching::FILES;

const FIRST_GUID: u32 = 0x5000_0001;
const SLOTS: u32 = 11;
const LOG_OFF_TIME: Duration = Duration::from_secs(6);

impl Server {
    pub(crate) fn greet(&mut self, address: SocketAddr) {
        self.list_characters(address);
        let product = if self.config.patches.iter().any(|patch| patch.file == 3) { 5 } else { 1 };
        self.client(address).peer.send(&words(&[0xF7E5, 1, 1, product, 2, 0, 1]));
    }

    fn list_characters(&mut self, address: SocketAddr) {
        let account = self.client(address).account.clone();
        let own: Vec<_> = (FIRST_GUID..).zip(&self.characters).filter(|(_, (owner, _))| *owner == account).collect();
        let start = words(&[0xF658, 0, own.len() as u32]);
        let list = own.into_iter().fold(start, |out, (guid, (_, name))| {
            out.u32s(&[guid]).text(name).u32s(&[3600 * u32::from(self.doomed.contains(&guid))])
        });
        let peer = &mut self.client(address).peer;
        peer.send(&list.u32s(&[0, SLOTS]).text(&account).u32s(&[1, 1]));
        peer.send(&words(&[0xF7E1, 0, 128]).text("Loopback"));
    }

    /// `None` if the message is too short, unknown, or sent in the wrong phase.
    pub(crate) fn hear(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let (now, client) = (self.now, self.client(address));
        if client.hosted.is_some() {
            return self.hear_adventurer(address, message);
        }
        match (message.u32()?, &mut client.player) {
            (0xF7E6, None) => self.check_versions(address, message)?,
            (0xF7EA, _) => {}
            (0xF7E3, Some(_)) => self.send_cell(address, message.u32()?, message.u32()?),
            (0xF656, None) => self.create(address, message)?,
            (0xF655, None) => self.delete(address, &message.text()?, message.u32()?)?,
            (0xF7D9, None) => self.restore(address, message.u32()?),
            (0xF7C8, None) => client.peer.send(&words(&[0xF7DF])),
            (0xF657, None) => self.enter(address, message.u32()?, &message.text()?),
            (0xF653, Some(player)) => {
                player.leaves_at = Some(now + LOG_OFF_TIME);
                self.log_offs += 1;
            }
            (0xF7B1, Some(_)) => self.act(address, message)?,
            _ => return None,
        }
        Some(())
    }

    fn check_versions(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let (mut matching, mut totals) = (true, [None; 4]);
        for _ in 0..message.u32s(2)?[1] {
            let entry = message.u32s(3)?;
            let file = FILES.iter().position(|file| *file == entry[..2])?;
            let own = self.config.iterations.and_then(|iterations| iterations.get(file).copied());
            let latest =
                self.config.patches.iter().filter(|patch| patch.file == file).map(|patch| patch.iteration).max();
            matching &= latest.map_or(own.is_none_or(|own| own == entry[2]), |latest| entry[2] <= latest);
            totals[file] = Some(entry[2]);
            let mut counted = 0;
            while counted < entry[2] {
                let word = message.u32()? as i32;
                counted += if word < 0 { word.unsigned_abs() - 1 } else { 1 };
            }
        }
        message.u32s(2)?;
        if matching && self.offer_patches(address, totals) {
            return Some(());
        }
        let (now, client) = (self.now, self.client(address));
        if matching {
            client.peer.send(&words(&[0xF7EA]));
        } else {
            client.dismiss(now, &words(&[0xF7DC]).text(" because your data files are not the server's"));
        }
        Some(())
    }

    fn create(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let account = message.text().filter(|account| *account == self.client(address).account)?;
        let (kind, _looks) = (message.u32s(3)?, message.take(14 * 4 + 6 * 8 + 4)?);
        let (attributes, skill_count) = (message.u32s(6)?, message.u32s(3)?[2]);
        let (training, name, _start) = (message.u32s(skill_count)?, message.text()?, message.u32s(3)?);
        let valid = (1..=13).contains(&kind[1])
            && (1..=2).contains(&kind[2])
            && attributes.iter().all(|level| (10..=100).contains(level))
            && attributes.iter().sum::<u32>() <= 330
            && training.len() == 55;
        let reply = if !valid {
            words(&[0xF643, 5])
        } else if self.characters.iter().any(|(_, taken)| taken.eq_ignore_ascii_case(&name)) {
            words(&[0xF643, 3])
        } else {
            self.characters.push((account, name.clone()));
            words(&[0xF643, 1, FIRST_GUID + self.characters.len() as u32 - 1]).text(&name).u32s(&[0])
        };
        self.client(address).peer.send(&reply);
        Some(())
    }

    /// ACE fails on a slot that is not in its list.
    fn delete(&mut self, address: SocketAddr, account: &str, slot: u32) -> Option<()> {
        let mut own = (FIRST_GUID..).zip(&self.characters).filter(|(_, (owner, _))| owner == account);
        let (guid, _) = own.nth(slot as usize).filter(|_| self.clients[&address].account == account)?;
        self.doomed.push(guid);
        self.client(address).peer.send(&words(&[0xF655]));
        self.list_characters(address);
        Some(())
    }

    fn restore(&mut self, address: SocketAddr, guid: u32) {
        let reply = match self.doomed.extract_if(.., |doomed| *doomed == guid).count() {
            0 => words(&[0xF659, 0x0F]),
            _ => words(&[0xF643, 1, guid]).text(&self.characters[(guid - FIRST_GUID) as usize].1).u32s(&[0]),
        };
        self.client(address).peer.send(&reply);
    }

    fn enter(&mut self, address: SocketAddr, guid: u32, account: &str) {
        let character = self.characters.get(guid.wrapping_sub(FIRST_GUID) as usize).cloned();
        match character.filter(|(owner, _)| owner == account && self.clients[&address].account == account) {
            Some(_) if self.config.is_adventure => {
                self.client(address).hosted = Some(Hosted::new(self.config.start, self.now))
            }
            Some((_, name)) => self.enter_world(address, guid, name),
            None => self.client(address).peer.send(&words(&[0xF659, 0x0F])),
        }
    }

    pub(crate) fn finish_log_off(&mut self, address: SocketAddr) {
        self.leave_world(address);
        self.client(address).peer.send(&words(&[0xF653]));
        self.list_characters(address);
    }
}
