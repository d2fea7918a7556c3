//! Where warnings, probes and measurements go: standard error, the log, a trace for Perfetto, and Tracy.

mod repeats;
mod timeline;
#[cfg(feature = "tracy")]
mod tracy;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use arrayvec::ArrayString;
use clap::ValueEnum;
use storm_frame::{COUNTER, GPU};
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::{Event, Metadata};
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::layer::{Layer, SubscriberExt};
use tracing_subscriber::{Registry, fmt, reload};

/// Shows what the frame thread does outside the graph as one more job.
pub(crate) use storm_jobs::job_span as job;

use self::repeats::WithoutRepeats;
pub(crate) use self::timeline::Writer;

/// The target of the spans of jobs, whose field `name` says which.
const JOB: &str = "job";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Probe {
    /// The eye's cell and position, in each frame
    Viewer,
    /// Each room that the flood reaches, with its layer and rectangle, in each frame
    Flood,
    /// What a moving body runs into
    Collision,
    /// A body's step from one cell into another
    Cell,
    /// The window's buttons, fields and labels, each with its middle, whenever they change
    Widgets,
}

impl Probe {
    pub(crate) fn name(self) -> &'static str {
        self.target().trim_start_matches("probe::")
    }

    pub(crate) const fn target(self) -> &'static str {
        match self {
            Self::Viewer => storm_frame::VIEWER_PROBE,
            Self::Flood => storm_frame::FLOOD_PROBE,
            Self::Collision => "probe::collision",
            Self::Cell => "probe::cell",
            Self::Widgets => "probe::widgets",
        }
    }
}

/// Switches probes while the program runs. One that is off costs a comparison.
#[derive(Clone, Default)]
pub(crate) struct Probes(Option<reload::Handle<Targets, Registry>>);

impl Probes {
    pub(crate) fn is_on(&self, probe: Probe) -> bool {
        let is_on = |targets: &Targets| targets.would_enable(probe.target(), &tracing::Level::DEBUG);
        self.0.as_ref().is_some_and(|handle| handle.with_current(is_on).unwrap_or(false))
    }

    pub(crate) fn switch(&self, probe: Probe, is_on: bool) {
        let level = if is_on { LevelFilter::DEBUG } else { LevelFilter::OFF };
        let change = |targets: &mut Targets| *targets = targets.clone().with_target(probe.target(), level);
        self.0.as_ref().map(|handle| handle.modify(change));
    }
}

/// Of a job or a pass. It is kept in place, so that tracing allocates nothing.
type Name = ArrayString<40>;

/// Calls `visit` with each field of an event that is a number, in order.
fn numbers(event: &Event<'_>, visit: impl FnMut(&'static str, f64)) {
    struct Numbers<F>(F);
    impl<F: FnMut(&'static str, f64)> Visit for Numbers<F> {
        fn record_f64(&mut self, field: &Field, value: f64) {
            self.0(field.name(), value);
        }

        fn record_u64(&mut self, field: &Field, value: u64) {
            self.record_f64(field, value as f64);
        }

        fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
    }
    event.record(&mut Numbers(visit));
}

/// The field `name` of the span or event that `record` shows its fields to.
fn name(record: impl FnOnce(&mut dyn Visit)) -> Name {
    struct Finder(Name);
    impl Visit for Finder {
        fn record_str(&mut self, _: &Field, name: &str) {
            self.0 = Name::from(name).unwrap_or_default();
        }

        fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
    }
    let mut name = Finder(Name::new());
    record(&mut name);
    name.0
}

/// What an event of [`GPU`] says.
struct Pass {
    name: Name,
    ago: f64,
    milliseconds: f64,
}

impl Pass {
    fn of(event: &Event<'_>) -> Self {
        let mut pass = Self { name: name(|visitor| event.record(visitor)), ago: 0.0, milliseconds: 0.0 };
        numbers(event, |field, value| *if field == "ago" { &mut pass.ago } else { &mut pass.milliseconds } = value);
        pass
    }
}

/// The target of what is no warning, and yet belongs on standard error and in the log.
pub(crate) const NOTICE: &str = "notice";

/// The trace is complete once its writer has finished.
pub(crate) fn start(trace: Option<&Path>, log: Option<File>) -> Result<(Probes, Option<Writer>)> {
    let measures = if trace.is_some() || cfg!(feature = "tracy") { LevelFilter::INFO } else { LevelFilter::OFF };
    // Libraries warn of things that no player can act on.
    let targets = Targets::new()
        .with_default(LevelFilter::ERROR)
        .with_targets([("storm_", LevelFilter::WARN), ("portalstorm", LevelFilter::WARN)])
        .with_target(NOTICE, LevelFilter::INFO)
        .with_targets([JOB, GPU, COUNTER].map(|target| (target, measures)));
    let (targets, switches) = reload::Layer::new(targets);
    let (timeline, writer) = trace.map(timeline::start).transpose()?.unzip();
    let is_words = |about: &Metadata<'_>| ![JOB, GPU, COUNTER].contains(&about.target());
    let terminal = fmt::layer()
        .with_ansi(false)
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .without_time()
        .with_target(false);
    let is_kept = |about: &Metadata<'_>| *about.level() <= tracing::Level::WARN || about.target() == NOTICE;
    let log = log.map(|file| fmt::layer().with_ansi(false).with_writer(Arc::new(file)).with_filter(filter_fn(is_kept)));
    let subscriber = Registry::default()
        .with(targets)
        .with(WithoutRepeats::default())
        .with(timeline)
        .with(terminal.with_filter(filter_fn(is_words)))
        .with(log);
    #[cfg(feature = "tracy")]
    let subscriber = subscriber.with(tracy::layer()?);
    tracing::subscriber::set_global_default(subscriber)?;
    Ok((Probes(Some(switches)), writer))
}
