//! Walking, jumping and teleporting, and the checks on what a player reports of them.

use std::net::SocketAddr;
use std::time::Duration;

use crate::bytes::{In, words};
use crate::describe::HIDDEN;
use crate::{Report, Server, Spot};

/// The run rate at a run skill of 200.
const RUN_RATE: f32 = 2.375;
/// A report of more metres from the last is a fault.
const LONGEST_STEP: f32 = 50.0;
/// A player who is higher above its last footing, and has not just jumped, is put back there.
const HIGHEST_RISE: f32 = 10.0;

impl Server {
    pub(crate) fn change_keys(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let commands = read_commands(message)?;
        self.give_up_use(address);
        let flags = message.0.last_chunk::<4>()?[0];
        let spot = self.report(address, message, true)?;
        self.reports.push(if flags & 0x2 == 0 { Report::Keys(spot) } else { Report::LongJump(spot) });
        self.player(address).thing.commands = if flags & 0x2 == 0 { commands } else { [None, None, commands[2]] };
        self.announce(address, |thing| thing.motion(true));
        Some(())
    }

    pub(crate) fn step(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let spot = self.report(address, message, true)?;
        self.reports.push(Report::Position(spot));
        self.finish_use(address);
        Some(())
    }

    pub(crate) fn jump(&mut self, address: SocketAddr, message: &mut In) -> Option<()> {
        let [power, velocity @ ..] = message.f32s::<4>()?;
        self.player(address).jumped = Some(self.now);
        let spot = self.report(address, message, false)?;
        self.reports.push(Report::Jump(power, velocity));
        self.announce(address, |thing| thing.vector(turned(velocity, spot)));
        Some(())
    }

    /// Reads a position and its counters, and accepts, ignores or corrects it.
    fn report(&mut self, address: SocketAddr, message: &mut In, has_contact: bool) -> Option<Spot> {
        let spot = message.spot()?;
        let [instance, control, teleport, force] = [message.u16()?, message.u16()?, message.u16()?, message.u16()?];
        let on_ground = !has_contact || message.u32()? & 1 != 0;
        let (now, player) = (self.now, self.player(address));
        let own = player.thing.counts;
        if instance != own.instance || control > own.control || teleport > own.teleport || force > own.force {
            self.faults.push("a position with counters that were never given".into());
        } else if (teleport, force) != (own.teleport, own.force) {
            // It left before the client could know.
        } else if player.thing.state & HIDDEN != 0 {
            self.faults.push("a position before login complete".into());
        } else if distance(spot, player.spot()) > LONGEST_STEP {
            self.faults.push(format!("a position far from the last: {spot:?}"));
        } else {
            let jumping = player.jumped.is_some_and(|time| now < time + Duration::from_secs(1));
            let flying = !on_ground && !jumping && spot.point[2] > player.grounded_at.point[2] + HIGHEST_RISE;
            if on_ground {
                player.grounded_at = spot;
            }
            let accepted = if flying { player.grounded_at } else { spot };
            player.thing.counts.force += u16::from(flying);
            self.announce(address, |thing| thing.position(accepted, on_ground || flying));
        }
        Some(spot)
    }

    pub(crate) fn teleport(&mut self, address: SocketAddr, spot: Spot) {
        let (now, player) = (self.now, self.player(address));
        (player.grounded_at, player.hidden_since) = (spot, Some(now));
        player.thing.counts.teleport += 1;
        let begin = words(&[0xF751]).u16s(&[player.thing.counts.teleport]).align();
        self.client(address).peer.send(&begin);
        self.announce(address, |thing| thing.position(spot, true));
        self.announce(address, |thing| thing.set_state(thing.state | HIDDEN));
    }
}

/// Held keys as ACE relays them: backward and leftward become negative speeds, and a held run key becomes running.
fn read_commands(message: &mut In) -> Option<[Option<(u16, f32)>; 3]> {
    let word = message.u32()?;
    let fields: Vec<_> = (0..11)
        .map(|bit| if word >> bit & 1 == 0 { Some(None) } else { message.u32().map(Some) })
        .collect::<Option<_>>()?;
    message.take(8 * (word >> 11) as usize)?;
    let relay = |at: usize| {
        let running = fields[at + 1].filter(|&key| key != 0).or(fields[0]) == Some(2);
        Some(match fields[at].unwrap_or(0x4100_0003) {
            0x4100_0003 => None,
            0x4500_0005 if running => Some((0x07, RUN_RATE)),
            0x4500_0006 => Some((0x05, -0.65)),
            forward @ (0x4500_0005 | 0x6500_000D | 0x6500_000F) => Some((forward as u16, 1.0)),
            left @ (0x6500_000E | 0x6500_0010) => Some((left as u16 - 1, -1.0)),
            _ => return None,
        })
    };
    Some([relay(2)?, relay(5)?, relay(8)?])
}

pub(crate) fn distance(a: Spot, b: Spot) -> f32 {
    let along = |spot: Spot, axis: usize| f32::from(spot.cell.to_be_bytes()[axis]) * 192.0 + spot.point[axis];
    (along(a, 0) - along(b, 0)).hypot(along(a, 1) - along(b, 1))
}

/// From the frame of someone upright at `spot` to the world's.
fn turned([x, y, z]: [f32; 3], spot: Spot) -> [f32; 3] {
    let (sin, cos) = (2.0 * spot.rotation[3].atan2(spot.rotation[0])).sin_cos();
    [x * cos - y * sin, x * sin + y * cos, z]
}
