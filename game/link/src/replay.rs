//! A recording, played in time.

use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use storm_net::{
    Action, Chat, ChatKind, Event, InOrder, InputError, OverlayMark, Recorded, Recording, Request, Summary,
};
use storm_state::{Cue, Playback, Source};

use crate::{Link, Sightings, Viewing};

/// A longer silence, as at a hole in the recording, is skipped.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A seek goes on in the next frame after so many messages, so that the window answers during a long one.
const SOUGHT_PER_FRAME: usize = 20_000;

type Messages = Peekable<Box<dyn Iterator<Item = Result<Recorded>> + Send>>;

/// Each message of a capture, with errors that name the file.
pub fn read(path: &Path) -> Result<impl Iterator<Item = Result<Recorded>> + Send + use<>> {
    let path: PathBuf = path.to_owned();
    let recording = Recording::open(&path).with_context(|| format!("could not play {}", path.display()))?;
    Ok(InOrder::new(recording)
        .map(move |recorded| recorded.with_context(|| format!("could not play {}", path.display()))))
}

fn messages(path: &Path) -> Result<Messages> {
    let messages: Box<dyn Iterator<Item = _> + Send> = Box::new(read(path)?);
    Ok(messages.peekable())
}

/// A capture's events, each when it falls due. It goes back in time by starting again and hurrying.
pub struct Replay {
    path: PathBuf,
    messages: Messages,
    viewing: Viewing,
    now: Duration,
    /// Of the last message, if that is known beforehand.
    length: Option<Duration>,
    speed: f32,
    is_paused: bool,
    /// The moment that is being hurried to, and how many more messages this frame may take on the way.
    sought: Option<(Duration, usize)>,
    /// So many more messages are played without waiting.
    hurried: usize,
    /// Until there is, nothing is waited for.
    has_somewhere_to_look: bool,
    /// Whether time has passed yet.
    has_started: bool,
    /// Of the messages since the start.
    summary: Summary,
    /// The folder with the player's overlays.
    overlays: Option<PathBuf>,
    /// The last overlay that the recording has named, and the last that has been looked for.
    named_overlay: Option<OverlayMark>,
    shown_overlay: Option<OverlayMark>,
}

impl Replay {
    /// The first `hurried` messages come at once.
    pub fn open(path: &Path, hurried: usize) -> Result<Self> {
        Ok(Self {
            path: path.into(),
            messages: messages(path)?,
            viewing: Viewing::default(),
            now: Duration::ZERO,
            length: None,
            speed: 1.0,
            is_paused: false,
            sought: None,
            hurried,
            has_somewhere_to_look: false,
            has_started: false,
            summary: Summary::default(),
            overlays: None,
            named_overlay: None,
            shown_overlay: None,
        })
    }

    /// With its `length`, it can be sought in, and stops at its end. A pipe has none.
    pub fn lasting(self, length: Option<Duration>) -> Self {
        Self { length, ..self }
    }

    /// What was played with a server's changes to the dats is shown with them, if their overlay is in `folder`.
    pub fn with_overlays(self, folder: PathBuf) -> Self {
        Self { overlays: Some(folder), ..self }
    }

    /// Patches have the world loaded again, so they wait for the end of a seek.
    fn follow_overlay(&mut self) {
        let Some(mark) = self.named_overlay.filter(|&it| self.sought.is_none() && Some(it) != self.shown_overlay)
        else {
            return;
        };
        self.shown_overlay = Some(mark);
        match self.overlays.as_deref().and_then(|folder| mark.find(folder)) {
            Some(patches) => self.viewing.add(Event::Patched(patches)),
            None => self.notify(
                "This was played with a server's changes to the game's files. Places and things may be missing without them.",
            ),
        }
    }

    fn notify(&mut self, text: impl Into<String>) {
        self.viewing.add(Event::Chat(Chat::unspoken(ChatKind::Notice, text)));
    }

    fn is_due(&mut self) -> bool {
        let Some(next) = self.messages.peek() else { return false };
        let due = next.as_ref().map_or(self.now, |recorded| recorded.time);
        match self.sought {
            _ if self.hurried > 0 || !self.has_somewhere_to_look => true,
            Some((moment, _)) => due <= moment.max(self.now),
            None => self.has_started && (due <= self.now || !self.is_paused && due > self.now + LONGEST_PAUSE),
        }
    }

    fn next_event(&mut self) -> Option<Event> {
        loop {
            self.follow_overlay();
            match self.viewing.poll() {
                Some(Event::Overlay(mark)) => {
                    self.named_overlay = Some(mark);
                    continue;
                }
                Some(event) => return Some(event),
                None => {}
            }
            if !self.is_due() {
                self.sought.take().inspect(|&(moment, _)| self.now = self.now.max(moment));
                return None;
            }
            if let Some((_, left)) = &mut self.sought {
                *left = left.checked_sub(1)?;
            }
            self.hurried = self.hurried.saturating_sub(1);
            match self.messages.next()? {
                Ok(recorded) => {
                    self.now = self.now.max(recorded.time);
                    self.summary.add(&recorded);
                    self.viewing.take(recorded);
                }
                Err(error) => self.notify(format!("{error:#}")),
            }
            if self.messages.peek().is_none() {
                self.notify("The recording ends here.");
            }
        }
    }

    fn seek(&mut self, moment: Duration) -> Result<()> {
        if moment < self.now {
            ensure!(self.path.is_file(), "{} cannot be read again, so there is no going back", self.path.display());
            self.messages = messages(&self.path)?;
            self.viewing.empty();
            (self.now, self.has_somewhere_to_look, self.summary) = Default::default();
        }
        self.sought = Some((self.length.map_or(moment, |length| moment.min(length)), SOUGHT_PER_FRAME));
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.length.is_some_and(|length| self.now >= length)
    }
}

impl Link for Replay {
    fn source(&self) -> Source {
        Source::Recording
    }

    fn forgets(&self) -> bool {
        self.viewing.opening.is_none_or(|opening| opening.forgets)
    }

    fn advance(&mut self, seconds: f32, _: &Sightings<'_>) {
        let rate = self.playback().map_or(1.0, |playback| playback.rate());
        let later = self.now + Duration::try_from_secs_f32(seconds * rate).unwrap_or_default();
        (self.now, self.has_started) = (self.length.map_or(later, |length| later.min(length)), true);
        self.sought.iter_mut().for_each(|(_, left)| *left = SOUGHT_PER_FRAME);
    }

    fn clock(&self) -> Option<Duration> {
        Some(self.now)
    }

    fn playback(&self) -> Option<Playback> {
        let position = self.sought.map_or(self.now, |(moment, _)| moment);
        Some(Playback {
            position,
            length: self.length.unwrap_or(position + Playback::SKIP),
            speed: self.speed,
            is_paused: self.is_paused || self.is_over(),
            is_seeking: self.sought.is_some(),
        })
    }

    fn cue(&mut self, cue: Cue) {
        let position = self.sought.map_or(self.now, |(moment, _)| moment);
        let mut speeds = Playback::SPEEDS.into_iter();
        let moment = match cue {
            Cue::PauseOrPlay if self.is_over() => {
                self.is_paused = false;
                Duration::ZERO
            }
            Cue::PauseOrPlay => return self.is_paused = !self.is_paused,
            Cue::Slower => return self.speed = speeds.rfind(|&it| it < self.speed).unwrap_or(self.speed),
            Cue::Faster => return self.speed = speeds.find(|&it| it > self.speed).unwrap_or(self.speed),
            Cue::Seek(moment) => moment,
            Cue::Back => position.saturating_sub(Playback::SKIP),
            Cue::Forward => position + Playback::SKIP,
        };
        self.seek(moment).unwrap_or_else(|why| self.notify(format!("{why:#}")));
    }

    fn poll(&mut self) -> Option<Event> {
        let event = self.next_event()?;
        self.has_somewhere_to_look |= match &event {
            Event::Create(object) => object.physics.location.is_some(),
            event => matches!(event, Event::Placed { .. } | Event::Reported(_)),
        };
        Some(event)
    }

    fn request(&mut self, request: Request) -> Result<(), InputError> {
        if let Request::Act(
            Action::Talk(_) | Action::Tell { .. } | Action::Chat(_) | Action::Use(_) | Action::Recall(_),
        ) = request
        {
            self.notify("This is a recording: nothing that you do changes it.");
        }
        Ok(())
    }

    fn close(self: Box<Self>) -> Option<Summary> {
        Some(self.summary)
    }
}
