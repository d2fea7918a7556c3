//! Warnings on standard error and, when asked for, a trace for Perfetto.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id};
use tracing_chrome::{ChromeLayerBuilder, EventOrSpan, FlushGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{self, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

/// A job's span carries the job's name in a field, since a span's own name is fixed.
struct JobName(String);

impl Visit for JobName {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "name" {
            value.clone_into(&mut self.0);
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}

struct NameJobs;

impl<S: tracing::Subscriber + for<'a> LookupSpan<'a>> Layer<S> for NameJobs {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: layer::Context<'_, S>) {
        let mut name = JobName(attributes.metadata().name().to_owned());
        attributes.record(&mut name);
        context.span(id).inspect(|span| span.extensions_mut().insert(name));
    }
}

/// The trace is complete once the guard is dropped.
pub(crate) fn start(file: Option<&Path>) -> Result<Option<FlushGuard>> {
    let create = |path: &Path| File::create(path).with_context(|| format!("could not write {}", path.display()));
    let chrome = |file: File| {
        let name = |item: &EventOrSpan<'_, '_, Registry>| match item {
            EventOrSpan::Event(event) => event.metadata().target().to_owned(),
            EventOrSpan::Span(span) => {
                span.extensions().get::<JobName>().map_or(span.name(), |name| &name.0).to_owned()
            }
        };
        let (layer, guard) =
            ChromeLayerBuilder::new().writer(file).include_locations(false).name_fn(Box::new(name)).build();
        (layer.and_then(NameJobs), guard)
    };
    let (chrome, guard) = file.map(create).transpose()?.map(chrome).unzip();
    let warnings = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .without_time()
        .with_target(false)
        .with_ansi(false);
    // Libraries warn of things that no player can act on.
    let ours = Targets::new()
        .with_default(LevelFilter::ERROR)
        .with_targets([("storm_", LevelFilter::WARN), ("portalstorm", LevelFilter::WARN)]);
    tracing::subscriber::set_global_default(Registry::default().with(chrome).with(warnings.with_filter(ours)))?;
    Ok(guard)
}
