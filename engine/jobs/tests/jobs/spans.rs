use std::cell::Cell;
use std::fmt::Debug;
use std::sync::atomic::AtomicUsize;
use std::thread;

use parking_lot::Mutex;
use storm_jobs::{GraphBuilder, Pool};
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::{Borrowing, meet, wait_until};

static NAMES: Mutex<Vec<String>> = Mutex::new(Vec::new());

thread_local! {
    // Workers see only the global subscriber, which must leave the threads of other tests alone.
    static RECORDING: Cell<bool> = const { Cell::new(false) };
}

struct Recorder;

impl Visit for Recorder {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "name" {
            NAMES.lock().push(value.to_owned());
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

impl Subscriber for Recorder {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target() == "job"
    }

    fn new_span(&self, span: &Attributes) -> Id {
        if RECORDING.get() {
            span.record(&mut Recorder);
        }
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn wait_for_span(name: &str) {
    wait_until(|| NAMES.lock().iter().any(|recorded| recorded == name));
}

#[test]
fn jobs_and_sleep_have_named_spans() {
    tracing::subscriber::set_global_default(Recorder).unwrap();
    let (pool, arrived, caller) = (Pool::new(2), AtomicUsize::new(0), thread::current().id());
    pool.for_each("enlist", &mut [(); 2], 1, |_, ()| {
        RECORDING.set(true);
        meet(&arrived, 2);
        if thread::current().id() != caller {
            wait_for_span("wait");
        }
    });
    let mut builder = GraphBuilder::<Borrowing<()>>::new();
    builder.job("flood", |_, pool| {
        pool.for_each("short", &mut [(); 2], 2, |_, ()| ());
        pool.for_each("long", &mut [(); 3], 2, |_, ()| ());
    });
    pool.run(&mut builder.build().unwrap(), &&());
    pool.spawn_background("load", || ());
    ["flood", "short", "long", "load", "sleep"].into_iter().for_each(wait_for_span);
}
