//! Plays a recording into the live entities.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use storm_geometry::Place;
use storm_life::Life;
use storm_net::{Action, ClientMessage, Event, Ledger, Recorded, Recording, Rules, ServerMessage, Summary, Traffic};
use storm_world::Live;

use super::chat::Log;
use super::mirror::Mirror;
use super::place_of;

/// A longer silence, as at a hole in the recording, is skipped.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// Each message of a capture, with errors that name the file.
pub(crate) fn read(path: &Path) -> Result<impl Iterator<Item = Result<Recorded>> + Send + use<>> {
    let path: PathBuf = path.to_owned();
    let recording = Recording::open(&path).with_context(|| format!("could not play {}", path.display()))?;
    Ok(recording.map(move |recorded| recorded.with_context(|| format!("could not play {}", path.display()))))
}

pub(crate) struct Playback {
    messages: std::iter::Peekable<Box<dyn Iterator<Item = Result<Recorded>> + Send>>,
    now: Duration,
    ledger: Ledger,
    mirror: Mirror,
    /// Where the recorded player was last heard of, or else the first object.
    last_place: Option<Place>,
    pub(crate) summary: Summary,
}

impl Playback {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let messages: Box<dyn Iterator<Item = _> + Send> = Box::new(read(path)?);
        let (ledger, mirror) = (Ledger::new(Rules::default()), Mirror::default());
        Ok(Self {
            messages: messages.peekable(),
            now: Duration::ZERO,
            ledger,
            mirror,
            last_place: None,
            summary: Summary::default(),
        })
    }

    /// Plays on by `time`, and at least until there is somewhere to look.
    pub(crate) fn play(&mut self, time: Duration, life: &mut Life, chat: &mut Log) {
        self.now += time;
        while let Some(next) = self.messages.next_if(|next| {
            let due = next.as_ref().map_or(self.now, |recorded| recorded.time);
            due <= self.now || (due > self.now + LONGEST_PAUSE && !time.is_zero()) || self.last_place.is_none()
        }) {
            match next {
                Ok(recorded) => self.take(recorded, life, chat),
                Err(error) => chat.add(format_args!("{error:#}")),
            }
            if self.messages.peek().is_none() {
                chat.add("The recording ends here.");
            }
        }
    }

    /// Plays the next `count` messages at once.
    pub(crate) fn skip(&mut self, count: usize, life: &mut Life) -> Result<()> {
        for _ in 0..count {
            self.messages
                .next()
                .transpose()?
                .into_iter()
                .for_each(|recorded| self.take(recorded, life, &mut Log::default()));
        }
        Ok(())
    }

    fn take(&mut self, recorded: Recorded, life: &mut Life, chat: &mut Log) {
        self.now = self.now.max(recorded.time);
        self.summary.add(&recorded);
        match recorded.traffic {
            Traffic::Server(Ok(ServerMessage::World(message))) => self.ledger.accept(recorded.time, message),
            Traffic::Client(Some(ClientMessage::Action {
                action: Action::Move { location, .. } | Action::Position { location, .. },
                ..
            })) => {
                self.last_place = Some(place_of(&location));
            }
            _ => {}
        }
        while let Some(event) = self.ledger.poll() {
            match event {
                Event::Player(guid) => self.mirror.player = Some(guid),
                Event::Create(object) => {
                    self.mirror.create(&object, life);
                    self.last_place = self.last_place.or(object.physics.location.as_ref().map(place_of));
                }
                Event::Change(guid, change) => self.mirror.change(guid, &change, life, |_| {}),
                Event::Placed { location, .. } => {
                    self.last_place = Some(place_of(&location));
                    self.mirror
                        .player
                        .inspect(|&guid| life.apply(guid, storm_life::Event::Teleport(place_of(&location))));
                }
                Event::Chat(line) => chat.add(line),
                _ => {}
            }
        }
        self.last_place.inspect(|place| self.mirror.follow(place.cell.landblock(), self.now, life));
    }

    /// The recorded player's guid, once it is known.
    pub(crate) fn player(&self) -> Option<u32> {
        self.mirror.player
    }

    /// Where the recorded player is shown.
    pub(crate) fn place(&self, live: &Live) -> Option<Place> {
        let shown = self.mirror.player.and_then(|guid| live.get(guid));
        let shown = shown.map(|entity| Place { cell: entity.position.cell, pose: entity.pose(), on_ground: false });
        shown.or(self.last_place)
    }
}
