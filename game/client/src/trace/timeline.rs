//! A trace in Chrome's JSON format: a lane for each thread, one for the GPU, and counters.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle, Thread, ThreadId};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use serde::Serialize;
use storm_files::{Draft, cannot_write};
use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing::{Event, Subscriber};
use tracing_subscriber::layer::{Context, Layer};

use super::{COUNTER, GPU, Name, Pass, name, numbers};

/// About half a second of the fastest scenes. Past it, marks are dropped and counted; no thread ever waits for the disk.
const QUEUE: usize = 1 << 19;
/// The writer polls, since waking it would cost the frame a system call for each mark.
const POLLING_PERIOD: Duration = Duration::from_millis(10);
/// Perfetto reads lane 0 as the lane whose number is the process's.
const GPU_LANE: usize = 1;

enum Mark {
    Begin(Name),
    End,
    Pass(Pass),
    Count(&'static str, f64),
    Note(String),
}

#[derive(Default)]
struct Shared {
    is_over: AtomicBool,
    dropped: AtomicU64,
}

pub(super) struct Timeline {
    queue: SyncSender<(Thread, Instant, Mark)>,
    shared: Arc<Shared>,
}

impl Timeline {
    fn mark(&self, mark: Mark) {
        if self.queue.try_send((thread::current(), Instant::now(), mark)).is_err() {
            self.shared.dropped.fetch_add(1, Relaxed);
        }
    }
}

/// A job's span is entered as it is made, and closed on the same thread.
impl<S: Subscriber> Layer<S> for Timeline {
    fn on_new_span(&self, attributes: &Attributes<'_>, _: &Id, _: Context<'_, S>) {
        self.mark(Mark::Begin(name(|visitor| attributes.record(visitor))));
    }

    fn on_close(&self, _: Id, _: Context<'_, S>) {
        self.mark(Mark::End);
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        self.mark(match event.metadata().target() {
            GPU => Mark::Pass(Pass::of(event)),
            COUNTER => return numbers(event, |name, count| self.mark(Mark::Count(name, count))),
            _ => {
                let mut text = String::new();
                event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| text += &format!("{value:?}"));
                Mark::Note(text)
            }
        });
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Arguments<'a> {
    Name(&'a str),
    Value(f64),
}

#[derive(Serialize)]
struct Row<'a> {
    ph: char,
    pid: u32,
    tid: usize,
    /// In microseconds.
    ts: f64,
    #[serde(skip_serializing_if = "str::is_empty")]
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Arguments<'a>>,
}

struct Output {
    file: BufWriter<Draft>,
    separator: &'static str,
    process: u32,
    start: Instant,
    lanes: HashMap<ThreadId, usize>,
    names: HashMap<String, u32>,
    gpu_busy_until: f64,
    has_frames: bool,
}

impl Output {
    fn row(&mut self, ph: char, tid: usize, ts: f64, name: &str, args: Option<Arguments<'_>>) -> io::Result<()> {
        self.file.write_all(std::mem::replace(&mut self.separator, ",\n").as_bytes())?;
        Ok(serde_json::to_writer(&mut self.file, &Row { ph, pid: self.process, tid, ts, name, args })?)
    }

    fn name_lane(&mut self, lane: usize, name: &str) -> io::Result<()> {
        self.row('M', lane, 0.0, "thread_name", Some(Arguments::Name(name)))
    }

    fn write(&mut self, (thread, at, mark): (Thread, Instant, Mark)) -> io::Result<()> {
        let (new_lane, ts) = (GPU_LANE + 1 + self.lanes.len(), (at - self.start).as_nanos() as f64 / 1e3);
        let lane = *self.lanes.entry(thread.id()).or_insert(new_lane);
        if lane == new_lane {
            // Each pool of a sweep has its own "worker 1".
            let name = thread.name().unwrap_or("unnamed");
            let namesakes = *self.names.entry(name.into()).and_modify(|count| *count += 1).or_insert(1);
            self.name_lane(lane, &if namesakes > 1 { format!("{name} ({namesakes})") } else { name.into() })?;
        }
        self.has_frames |= matches!(mark, Mark::Count(..));
        match mark {
            Mark::Begin(name) => self.row('B', lane, ts, &name, None),
            Mark::End => self.row('E', lane, ts, "", None),
            Mark::Note(text) => self.row('i', lane, ts, &text, None),
            Mark::Count(name, count) => self.row('C', lane, ts, name, Some(Arguments::Value(count))),
            Mark::Pass(Pass { name, ago, milliseconds }) => {
                // Slices of one lane may not overlap.
                let start = self.gpu_busy_until.max(ts - ago * 1e3);
                self.gpu_busy_until = start + milliseconds * 1e3;
                self.row('B', GPU_LANE, start, &name, None)?;
                self.row('E', GPU_LANE, self.gpu_busy_until, "", None)
            }
        }
    }

    fn drain(mut self, queue: &Receiver<(Thread, Instant, Mark)>, shared: &Shared) -> io::Result<Self> {
        self.name_lane(GPU_LANE, "GPU")?;
        loop {
            let is_over = shared.is_over.load(Acquire);
            queue.try_iter().try_for_each(|mark| self.write(mark))?;
            if is_over {
                return self.file.write_all(b"\n]\n").and_then(|()| self.file.flush()).map(|()| self);
            }
            thread::sleep(POLLING_PERIOD);
        }
    }
}

/// The thread that writes the file.
pub(crate) struct Writer {
    thread: JoinHandle<io::Result<Output>>,
    shared: Arc<Shared>,
    path: PathBuf,
}

impl Writer {
    /// The trace of a run that `has_failed` replaces no older file, and is worth keeping beside one only if it has frames.
    pub(crate) fn finish(self, has_failed: bool) -> Result<()> {
        let dropped = self.shared.dropped.load(Relaxed);
        self.shared.is_over.store(true, Release);
        let written = self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let Output { file, has_frames, .. } = written.with_context(|| cannot_write(&self.path))?;
        let mut draft = file.into_parts().0;
        match (has_failed, has_frames) {
            (false, _) => draft.finish().with_context(|| cannot_write(&self.path))?,
            (true, true) => _ = draft.set_aside(&self.path),
            (true, false) => _ = draft.appear_if_new(),
        }
        if dropped > 0 {
            tracing::warn!("the disk fell behind, and {dropped} marks are missing from the trace");
        }
        Ok(())
    }
}

pub(super) fn start(path: &Path) -> Result<(Timeline, Writer)> {
    let file = BufWriter::new(Draft::new(path).with_context(|| cannot_write(path))?);
    let output = Output {
        file,
        separator: "[\n",
        process: std::process::id(),
        start: Instant::now(),
        lanes: HashMap::new(),
        names: HashMap::new(),
        gpu_busy_until: 0.0,
        has_frames: false,
    };
    let ((queue, marks), shared) = (sync_channel(QUEUE), Arc::<Shared>::default());
    let theirs = shared.clone();
    let thread = thread::Builder::new().name("trace".into()).spawn(move || output.drain(&marks, &theirs))?;
    Ok((Timeline { queue, shared: shared.clone() }, Writer { thread, shared, path: path.to_owned() }))
}
