//! The last minutes, in chapters. Each begins with all that was then in the world, so a clip can start with any.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use storm_net::CaptureWriter;

const CHAPTER_TIME: Duration = Duration::from_secs(60);
/// Besides the one that is being written. With that and the scribe's own room, 48 MiB are set aside, and the system
/// supplies only the pages that are used.
const CHAPTERS: usize = 10;
/// One that is three quarters full ends early, so a clip of a great crowd is shorter.
pub(super) const CHAPTER_BYTES: usize = 4 << 20;

#[derive(Clone)]
struct Chapter {
    bytes: Vec<u8>,
    /// So many of them only repeat how the chapter before has ended.
    repeated: usize,
}

pub(super) struct Ring {
    /// Oldest first. A clip shares them while it is being saved.
    past: VecDeque<Arc<Chapter>>,
    current: Chapter,
    begun: Option<Duration>,
    /// Set when a frame's messages did not fit. The next chapter makes up for them.
    has_gap: bool,
}

/// Part of a session, with all that is needed to play it.
pub struct Clip(Vec<Arc<Chapter>>);

impl Chapter {
    fn new() -> Self {
        Self { bytes: Vec::with_capacity(CHAPTER_BYTES), repeated: 0 }
    }
}

impl Ring {
    pub(super) fn new() -> Self {
        let past = (0..CHAPTERS).map(|_| Arc::new(Chapter::new())).collect();
        Self { past, current: Chapter::new(), begun: None, has_gap: false }
    }

    pub(super) fn add(&mut self, now: Duration, written: &[u8]) {
        self.begun.get_or_insert(now);
        self.has_gap |= self.current.bytes.len() + written.len() > CHAPTER_BYTES;
        if !self.has_gap {
            self.current.bytes.extend_from_slice(written);
        }
    }

    pub(super) fn wants_chapter(&self, now: Duration) -> bool {
        let is_full = self.current.bytes.len() > CHAPTER_BYTES / 4 * 3;
        self.has_gap || is_full || self.begun.is_some_and(|begun| now >= begun + CHAPTER_TIME)
    }

    /// In place of the oldest. It starts with the `world` as it is.
    pub(super) fn begin_chapter(&mut self, now: Duration, world: &[u8]) {
        let Some(mut oldest) = self.past.pop_front() else { return };
        match Arc::get_mut(&mut oldest) {
            Some(unshared) => std::mem::swap(unshared, &mut self.current),
            None => oldest = Arc::new(std::mem::replace(&mut self.current, Chapter::new())),
        }
        self.past.push_back(oldest);
        self.current.bytes.clear();
        self.current.repeated = if std::mem::take(&mut self.has_gap) { 0 } else { world.len() };
        self.begun = Some(now);
        self.current.bytes.extend_from_slice(world);
    }

    pub(super) fn clip(&self) -> Option<Clip> {
        let chapters = self.past.iter().cloned().chain([Arc::new(self.current.clone())]);
        Some(Clip(chapters.filter(|it| !it.bytes.is_empty()).collect())).filter(|clip| !clip.0.is_empty())
    }
}

impl Clip {
    /// As a capture.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut capture = CaptureWriter::default();
        self.0.iter().enumerate().try_for_each(|(index, chapter)| {
            out.write_all(capture.frames(&chapter.bytes[if index == 0 { 0 } else { chapter.repeated }..]))
        })
    }
}
