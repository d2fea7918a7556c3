//! Records a game as a capture that can be shared: its last minutes in memory, and all of it in a file.

mod ring;
mod spool;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use storm_net::{
    Action, Change, Event, Gesture, Location, Motion, Movement, Note, Opening, OverlayMark, Phase, Scribe, Sky,
};
use storm_state::{Glimpse, State};
use ultraviolet::Vec3;

pub use self::ring::Clip;
use self::ring::{CHAPTER_BYTES, Ring};
use self::spool::Spool;

/// Between the player's places, and between those of creatures that no server reports on.
const STRIDE_PERIOD: Duration = Duration::from_millis(100);
const TRACKING_PERIOD: Duration = Duration::from_secs(1);
/// Shorter than the silence that a replay skips as a hole.
const TICK_PERIOD: Duration = Duration::from_secs(2);
/// A replay's sky moves on by itself, and is set right when it has gone so far: a minute and a half of the game's day.
const SKY_STEP: f32 = 0.001;
/// The whole commands of the keys for forward and back.
const WALKING: [u32; 2] = [0x4500_0005, 0x4500_0006];

/// How the player's own body moves, which its client knows and no event says.
#[derive(Clone, Debug, PartialEq)]
pub struct Stride {
    /// Where it is.
    pub location: Location,
    /// While it is in the air.
    pub velocity: Option<Vec3>,
    /// What it keeps doing.
    pub motion: Motion,
}

/// Is shown a game's events and actions, from before the first. A frame in which no object comes and nothing is said
/// costs it no allocation, and none waits for the disk.
pub struct Recorder {
    /// What the capture says of the next world that is entered.
    pub opening: Opening,
    scribe: Scribe,
    ring: Option<Ring>,
    spool: Option<Spool>,
    /// Whether this world's opening has been written. That waits until there is something in the world.
    is_open: bool,
    /// The server's clock, and when it showed that.
    time: Option<(f64, Duration)>,
    sky: Option<Sky>,
    overlay: Option<OverlayMark>,
    /// The player's, as last written.
    stride: Option<Stride>,
    last_written: Duration,
    next_stride: Duration,
    next_tracking: Duration,
    /// When the player's place is next reported as its client would.
    next_report: Duration,
}

impl Recorder {
    /// It keeps the last ten minutes if it `remembers`, and writes all to `file` if there is one.
    pub fn new(remembers: bool, file: Option<&Path>) -> Result<Self> {
        Ok(Self {
            opening: Opening { version: Opening::VERSION, is_demo: false, forgets: true },
            scribe: Scribe::new(if remembers { CHAPTER_BYTES } else { CHAPTER_BYTES / 16 }),
            ring: remembers.then(Ring::new),
            spool: file.map(Spool::new).transpose()?,
            is_open: false,
            time: None,
            sky: None,
            overlay: None,
            stride: None,
            last_written: Duration::ZERO,
            next_stride: Duration::ZERO,
            next_tracking: Duration::ZERO,
            next_report: Duration::ZERO,
        })
    }

    /// For a link that takes another's place.
    pub fn restart(&mut self) {
        (self.time, self.overlay) = (None, None);
        self.leave_world();
    }

    fn leave_world(&mut self) {
        (self.is_open, self.stride) = (false, None);
        self.scribe.forget_objects();
    }

    fn write_opening(&mut self) {
        self.scribe.note(Note::Opening(self.opening));
        let time = self.time.map(|(seconds, then)| Note::Time(seconds + (self.scribe.now - then).as_secs_f64()));
        let notes = [self.overlay.map(Note::Overlay), time, self.sky.map(Note::Sky)];
        notes.into_iter().flatten().for_each(|note| self.scribe.note(note));
    }

    /// Lets time pass for the events that follow. That between two worlds is cut, or a seek could land in it.
    pub fn pass(&mut self, time: Duration) {
        if self.is_open {
            self.scribe.now += time;
        } else if let Some((seconds, _)) = &mut self.time {
            *seconds += time.as_secs_f64();
        }
    }

    /// Takes an event that the state is given too.
    pub fn hear(&mut self, event: &Event) {
        match *event {
            Event::Phase(Phase::Choosing | Phase::Ended) | Event::Ended(_) => self.leave_world(),
            Event::Time(seconds) => self.time = Some((seconds, self.scribe.now)),
            Event::Sky(sky) => self.sky = Some(sky),
            Event::Overlay(mark) => self.overlay = Some(mark),
            Event::Player(_) | Event::Create(_) | Event::Update(_) | Event::News(_) if !self.is_open => {
                self.is_open = true;
                self.write_opening();
            }
            _ => {}
        }
        if self.is_open {
            self.scribe.hear(event);
        }
    }

    /// Takes what the `player` asks of the link.
    pub fn act(&mut self, player: Option<u32>, action: &Action) {
        match (action, player.zip(self.stride.as_ref())) {
            (Action::Move { motion: keys, .. }, Some((player, stride))) => {
                // An emote that lasts, such as sitting, is sent in place of the forward key.
                let pose = keys.forward.command.filter(|command| !WALKING.contains(command));
                let pose = pose.map(|command| Gesture { command: command as u16, counter: 0, speed: 1.0 });
                let mut motion = stride.motion.clone();
                if let Movement::State { gestures, .. } = &mut motion.movement {
                    gestures.extend(keys.gestures.iter().copied().chain(pose));
                }
                if motion != stride.motion {
                    self.scribe.change(player, &Change::Motion { motion, server_control: 0 });
                }
            }
            _ if self.is_open => self.scribe.act(action),
            _ => {}
        }
    }

    /// Takes the sky as it is shown, in every frame.
    pub fn see(&mut self, sky: Sky) {
        if self.sky.is_none_or(|last| last.weather != sky.weather || (last.day_share - sky.day_share).abs() > SKY_STEP)
        {
            self.hear(&Event::Sky(sky));
        }
    }

    /// Takes the body of the player with this guid, in every frame in which the user steers it.
    pub fn follow(&mut self, player: u32, stride: Stride) {
        let (now, last) = (self.scribe.now, self.stride.as_ref());
        let has_new_motion = last.is_none_or(|last| last.motion != stride.motion);
        let has_new_footing = last.is_some_and(|last| last.velocity.is_some() != stride.velocity.is_some());
        let has_new_cell = last.is_some_and(|last| last.location.position.cell != stride.location.position.cell);
        if !self.is_open || !(has_new_motion || has_new_footing || now >= self.next_stride) {
            return;
        }
        if self.scribe.track(player, stride.location, stride.velocity) && (has_new_cell || now >= self.next_report) {
            self.scribe.hear(&Event::Reported(stride.location));
            self.next_report = now + TRACKING_PERIOD;
        }
        if has_new_motion {
            self.scribe.change(player, &Change::Motion { motion: stride.motion.clone(), server_control: 0 });
        }
        (self.stride, self.next_stride) = (Some(stride), now + STRIDE_PERIOD);
    }

    /// Ends a frame, once `state` has had all of its events. `glimpse` knows the creatures that the scene shows.
    pub fn settle(&mut self, state: &State, glimpse: &dyn Fn(u32) -> Option<Glimpse>) {
        let now = self.scribe.now;
        // The offline world tells its creatures where to go, and never says how far they have got.
        if self.is_open && !self.opening.forgets && now >= self.next_tracking {
            self.next_tracking = now + TRACKING_PERIOD;
            for guid in state.creatures().map(|it| it.guid).filter(|&guid| Some(guid) != state.player) {
                glimpse(guid).inspect(|it| _ = self.scribe.track(guid, it.location, None));
            }
        }
        if self.is_open && now >= self.last_written + TICK_PERIOD {
            self.scribe.note(Note::Tick);
        }
        self.hand_over();
        if self.is_open && self.ring.as_ref().is_some_and(|ring| ring.wants_chapter(now)) {
            self.write_opening();
            state.retell(&mut self.scribe, CHAPTER_BYTES / 2, glimpse);
            if let Some((player, stride)) = state.player.zip(self.stride.as_ref()) {
                self.scribe.change(player, &Change::Motion { motion: stride.motion.clone(), server_control: 0 });
            }
            self.ring.iter_mut().for_each(|ring| ring.begin_chapter(now, self.scribe.written()));
            self.scribe.clear();
        }
    }

    fn hand_over(&mut self) {
        if let written @ [_, ..] = self.scribe.written() {
            self.ring.iter_mut().for_each(|ring| ring.add(self.scribe.now, written));
            self.spool.iter_mut().for_each(|spool| spool.add(written));
            self.last_written = self.scribe.now;
            self.scribe.clear();
        }
    }

    /// The last minutes, up to now; `None` if there has been nothing to see. It is cheap, and can go to another thread.
    pub fn clip(&mut self) -> Option<Clip> {
        self.end_here();
        self.ring.as_ref()?.clip()
    }

    fn end_here(&mut self) {
        if self.is_open {
            self.scribe.note(Note::Tick);
        }
        self.hand_over();
    }

    /// Whether the file can no longer be written. [`Self::finish_file`] says why.
    pub fn has_failed(&self) -> bool {
        self.spool.as_ref().is_some_and(Spool::has_stopped)
    }

    /// Waits for the file, which then takes the place of any old one. If this is never called, an old one stays.
    pub fn finish_file(&mut self) -> Result<()> {
        self.end_here();
        self.spool.take().map_or(Ok(()), Spool::finish)
    }
}
