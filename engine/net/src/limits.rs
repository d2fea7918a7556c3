//! Every bound on time and memory, and what happens when it is hit.

use std::time::Duration;

/// A login with no answer for this long ends as `Ending::Silent`.
pub(crate) const LOGIN_TIMEOUT: Duration = Duration::from_secs(20);
/// A connection that is quiet, or stuck on one missing packet or message, for this long ends as `Ending::Lost`.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(60);
/// ACE sends something every 2 s. A connection with nothing for this long is reported as `Event::Quiet`.
pub(crate) const QUIET: Duration = Duration::from_secs(5);
/// Leaving waits this long for the server to acknowledge the log-off, then disconnects anyway.
pub(crate) const FAREWELL: Duration = Duration::from_secs(1);

/// Keys that may be passed over and still accepted later, as in ACE. A packet beyond is dropped and asked for again.
pub(crate) const KEY_WINDOW: usize = 256;
/// Packets sent and not acknowledged; further messages wait. ACE ends a connection that gets 257 ahead.
pub(crate) const PACKETS_IN_FLIGHT: usize = 200;
/// Fragments waiting to be sent; more end the connection.
pub(crate) const UNSENT_FRAGMENTS: usize = 8192;
/// A packet numbered further than this past the first missing one is dropped.
pub(crate) const PACKETS_AHEAD: u32 = 1 << 16;
/// A message of more fragments (14.7 MB; only a patch's largest images are over 29 kB) is dropped.
pub(crate) const FRAGMENTS_PER_MESSAGE: u16 = 1 << 15;
/// Fragments of unfinished messages, 29 MB in all; the oldest messages are dropped to make room.
pub(crate) const LOOSE_FRAGMENTS: usize = 1 << 16;
/// Memory for whole messages that wait for an earlier one; more ends the connection.
pub(crate) const WAITING_BYTES: usize = 64 << 20;
/// Events that the game has not polled; more end the connection.
pub(crate) const UNREAD_EVENTS: usize = 1 << 19;

/// A server that has not asked for the dats' versions this long after it listed the characters is taken not to care.
pub(crate) const DATA_QUESTION: Duration = Duration::from_secs(5);
/// Changed records of the cell file are asked for within so many landblocks of the player.
pub(crate) const ASKING_RINGS: i32 = 12;
/// So many requests for them are open at once. ACE answers 1,000 a minute, for all its players together.
pub(crate) const OPEN_REQUESTS: usize = 16;
/// After this long with no answer, the open ones are given up until the next login. ACE says nothing of what it lacks.
pub(crate) const RECORD_TIMEOUT: Duration = Duration::from_secs(15);
/// After so many of those in a row, the rest are put off until the next landblock, and a teleport waits no longer.
pub(crate) const RECORD_TIMEOUTS: u32 = 4;

/// Objects whose counters are kept; the half heard of longest ago, but for what is carried, is forgotten to make room.
pub(crate) const OBJECTS: usize = 1 << 16;
/// Statistics of one object whose updates are kept in order; past that, all are taken as they come.
pub(crate) const SERIES: usize = 1024;
/// Messages held for objects not yet created; the oldest is dropped to make room.
pub(crate) const HELD_MESSAGES: usize = 1024;
/// A message held for longer is dropped: ACE reuses guids, and restarts their counters.
pub(crate) const HOLD_TIME: Duration = Duration::from_secs(10);

/// Longer account names are refused, as by ACE.
pub(crate) const ACCOUNT_LENGTH: usize = 50;
/// Longer passwords are refused: their length has to fit seven bits.
pub(crate) const PASSWORD_LENGTH: usize = 127;
/// Longer client versions are refused.
pub(crate) const VERSION_LENGTH: usize = 32;
/// Longer names for new characters are refused, as by the original client.
pub(crate) const NAME_LENGTH: usize = 32;
/// Longer chat lines are refused.
pub(crate) const CHAT_LENGTH: usize = 1000;

/// A capture with a larger frame is reported as damaged.
pub(crate) const CAPTURE_BLOCK: usize = 1 << 20;
/// A capture's clock stops here, so that nothing which is added to it overflows.
pub(crate) const CAPTURE_TIME: Duration = Duration::from_secs(u32::MAX as u64);
/// Address pairs followed at once in a capture; the one heard from longest ago is forgotten to make room.
pub(crate) const FLOWS: usize = 64;
/// Packet numbers remembered for each address pair in a capture; a repeat of an older one counts again.
pub(crate) const REMEMBERED_PACKETS: usize = 1 << 14;
/// Keys are followed across a gap of this many packets in a capture; after a longer one, packets go unverified.
pub(crate) const CAPTURE_GAP: u32 = 1 << 16;
/// A game event that comes this much after one that overtook it, or this many messages after, is left where it is.
pub(crate) const LATENESS: Duration = Duration::from_secs(3);
pub(crate) const LATE_MESSAGES: usize = 512;
