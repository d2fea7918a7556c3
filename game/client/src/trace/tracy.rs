//! The same lanes and counters, live in Tracy.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Result;
use parking_lot::Mutex;
use tracing::{Event, Metadata, Subscriber};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;
use tracing_tracy::TracyLayer;
use tracing_tracy::client::{Client, GpuContext, GpuContextType, PlotName};

use super::{COUNTER, GPU, Pass, numbers};

struct Measurements {
    client: Client,
    /// Its ticks are nanoseconds since `start`.
    gpu: GpuContext,
    start: Instant,
    /// Tracy knows a plot by the address of its name.
    plots: Mutex<HashMap<&'static str, PlotName>>,
}

impl<S: Subscriber> Layer<S> for Measurements {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        match event.metadata().target() {
            COUNTER => {
                let mut plots = self.plots.lock();
                numbers(event, |name, count| {
                    self.client.plot(*plots.entry(name).or_insert_with(|| PlotName::new_leak(name.into())), count)
                });
                self.client.frame_mark();
            }
            GPU if Client::is_connected() => {
                let Pass { name, ago, milliseconds } = Pass::of(event);
                let tick = self.start.elapsed().as_nanos() as i64 - (ago * 1e6) as i64;
                let Ok(mut span) = self.gpu.span_alloc(&name, "", "", 0) else { return };
                span.end_zone();
                span.upload_timestamp_start(tick);
                span.upload_timestamp_end(tick + (milliseconds * 1e6) as i64);
            }
            _ => {}
        }
    }
}

pub(super) fn layer<S: Subscriber + for<'a> LookupSpan<'a>>() -> Result<impl Layer<S>> {
    let client = Client::start();
    let (gpu, start) = (client.clone().new_gpu_context(Some("GPU"), GpuContextType::Vulkan, 0, 1.0)?, Instant::now());
    let is_not_measured = filter_fn(|about: &Metadata<'_>| ![GPU, COUNTER].contains(&about.target()));
    let measurements = Measurements { client, gpu, start, plots: Mutex::default() };
    Ok(TracyLayer::default().with_filter(is_not_measured).and_then(measurements))
}
