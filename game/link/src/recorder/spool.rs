//! Writes a whole session to a file, on a thread of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;
use storm_files::{Draft, cannot_write};
use storm_net::CaptureWriter;

/// A program that is killed loses so much of its recording.
const PERIOD: Duration = Duration::from_millis(500);
/// Enough for that time in any crowd.
const USUAL_BYTES: usize = 1 << 18;
/// If the disk falls so far behind, the recording ends there.
const MOST_BYTES: usize = 64 << 20;

struct Waiting {
    written: Vec<u8>,
    has_overflowed: bool,
    /// Set at the end, to whether an old file is to be replaced.
    replaces: Option<bool>,
}

pub(super) struct Spool {
    waiting: Arc<Mutex<Waiting>>,
    thread: Option<JoinHandle<Result<()>>>,
}

/// A session in which nothing was seen leaves no file.
fn write(mut draft: Draft, path: &Path, waiting: &Mutex<Waiting>) -> Result<()> {
    let (mut capture, mut written, mut has_any) = (CaptureWriter::default(), Vec::with_capacity(USUAL_BYTES), false);
    let outcome = loop {
        thread::park_timeout(PERIOD);
        written.clear();
        let (has_overflowed, replaces) = {
            let waiting = &mut *waiting.lock();
            std::mem::swap(&mut written, &mut waiting.written);
            (waiting.has_overflowed, waiting.replaces)
        };
        if let Err(why) = draft.write_all(capture.frames(&written)) {
            break Err(why.into());
        }
        if !written.is_empty() && !std::mem::replace(&mut has_any, true) {
            draft.appear_if_new();
        }
        match replaces {
            _ if has_overflowed => break Err(anyhow!("the disk does not keep up")),
            Some(true) => {
                ensure!(has_any, "there was nothing to record");
                return Ok(draft.finish()?);
            }
            Some(false) => break Ok(()),
            None => {}
        }
    };
    if has_any {
        draft.set_aside(path);
    }
    outcome
}

impl Spool {
    pub(super) fn new(path: &Path) -> Result<Self> {
        let (draft, path): (_, PathBuf) = (Draft::new(path).with_context(|| cannot_write(path))?, path.into());
        let waiting = Waiting { written: Vec::with_capacity(USUAL_BYTES), has_overflowed: false, replaces: None };
        let waiting = Arc::new(Mutex::new(waiting));
        let shared = waiting.clone();
        let work = move || write(draft, &path, &shared).with_context(|| cannot_write(&path));
        Ok(Self { waiting, thread: Some(thread::Builder::new().name("recorder".into()).spawn(work)?) })
    }

    pub(super) fn add(&mut self, written: &[u8]) {
        let waiting = &mut *self.waiting.lock();
        waiting.has_overflowed |= waiting.written.len() + written.len() > MOST_BYTES;
        if !waiting.has_overflowed {
            waiting.written.extend_from_slice(written);
        }
        if let Some(thread) = self.thread.as_ref().filter(|_| waiting.written.len() > USUAL_BYTES / 2) {
            thread.thread().unpark();
        }
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.end(true)
    }

    fn end(&mut self, replaces: bool) -> Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        self.waiting.lock().replaces = Some(replaces);
        thread.thread().unpark();
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        self.end(false).unwrap_or_else(|why| tracing::warn!("{why:#}"));
    }
}
