//! Other clients' and servers' traffic, through the recorder and back.

mod damage;
mod fidelity;
mod keeping;
mod privacy;
mod visits;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use storm_link::{Recorder, Viewing};
use storm_net::{Event, InOrder, Recorded, Recording};
use storm_state::{Source, State};
use storm_testkit::outside_data;

#[global_allocator]
static ALLOCATOR: storm_testkit::heap::Counting = storm_testkit::heap::Counting;

fn on_ace(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../tests/ace/{name}.pcap"))
}

/// Those of the original client, where they are at hand, and ours on ACE.
fn captures() -> impl Iterator<Item = PathBuf> {
    let outside = ["ace-login", "retail-academy-long"].map(|name| outside_data(&format!("captures/{name}.pcap")));
    outside.into_iter().flatten().chain(["ada", "bo"].map(on_ace))
}

fn messages(file: Vec<u8>) -> Vec<Recorded> {
    InOrder::new(Recording::new(Cursor::new(file)).unwrap()).map(Result::unwrap).collect()
}

fn read(path: &Path) -> Vec<Recorded> {
    messages(std::fs::read(path).unwrap())
}

/// A client that hears messages, and records what they mean.
struct Client {
    viewing: Viewing,
    state: State,
    recorder: Recorder,
    events: Vec<Event>,
    now: Duration,
}

impl Client {
    fn new() -> Self {
        let (mut state, recorder) = (State::default(), Recorder::new(true, None).unwrap());
        state.restart(Source::Recording);
        Self { viewing: Viewing::default(), state, recorder, events: Vec::new(), now: Duration::ZERO }
    }

    fn after(messages: impl IntoIterator<Item = Recorded>) -> Self {
        let mut client = Self::new();
        messages.into_iter().for_each(|message| client.take(message));
        client
    }

    fn take(&mut self, message: Recorded) {
        self.wait(message.time.saturating_sub(self.now));
        self.viewing.take(message);
        while let Some(event) = self.viewing.poll() {
            self.hear(event);
        }
        self.recorder.settle(&self.state, &|_| None);
    }

    fn hear(&mut self, event: Event) {
        self.recorder.hear(&event);
        self.events.push(event.clone());
        self.state.apply(event);
    }

    fn wait(&mut self, time: Duration) {
        self.now += time;
        self.recorder.pass(time);
        self.state.pass_time(self.now);
        self.recorder.settle(&self.state, &|_| None);
    }

    fn clip(&mut self) -> Vec<u8> {
        let mut file = Vec::new();
        self.recorder.clip().unwrap().write(&mut file).unwrap();
        file
    }
}
