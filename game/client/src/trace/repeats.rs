//! One cause gives one warning, however many objects it spoils and whichever parts of the engine meet it.

use std::fmt::{Debug, Write};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer};

/// After this many different warnings, they may come again.
const MOST_REMEMBERED: usize = 1 << 14;

/// Drops a warning whose very words have been given before.
#[derive(Default)]
pub(super) struct WithoutRepeats(Mutex<FxHashSet<String>>);

impl<S: Subscriber> Layer<S> for WithoutRepeats {
    fn event_enabled(&self, event: &Event<'_>, _: Context<'_, S>) -> bool {
        if *event.metadata().level() != Level::WARN {
            return true;
        }
        let mut words = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| _ = write!(words, "{value:?}"));
        let mut given = self.0.lock();
        if given.len() == MOST_REMEMBERED {
            given.clear();
        }
        given.insert(words)
    }
}
