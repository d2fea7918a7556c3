//! Carries out commands: chooses waves, and starts and stops kira's voices.

use std::sync::Arc;
use std::time::Duration;

use kira::backend::Backend;
use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::{AudioManager, Decibels, Tween};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_dat::{Dats, SoundEntry};

use crate::Source;
use crate::ambience::Ambience;
use crate::library::Library;
use crate::space::{Bearing, Listener, decibels};

/// With this many playing, a new sound takes the place of the quietest, unless it is no louder. Kira's own limit of
/// 128 leaves room for voices that are fading out.
const MOST_VOICES: usize = 48;
const AMBIENCE_FADE: Duration = Duration::from_millis(400);

pub(crate) enum Command {
    Play(Cue),
    Gain(f32),
    /// Time has passed, with the listener here or else underground.
    Pass {
        seconds: f32,
        outdoors: Option<Listener>,
    },
}

pub(crate) struct Cue {
    pub(crate) source: Source,
    pub(crate) bearing: Bearing,
    pub(crate) volume: f32,
    pub(crate) probability: f32,
}

struct Voice {
    handle: StaticSoundHandle,
    loudness: Decibels,
    is_ambient: bool,
}

pub(crate) struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    library: Library,
    ambience: Ambience,
    voices: Vec<Voice>,
    gain: f32,
    dice: Pcg32,
}

impl<B: Backend> Mixer<B> {
    pub(crate) fn new(manager: AudioManager<B>, dats: Arc<Dats>, ambience: Ambience) -> Self {
        let (library, dice) = (Library::new(dats), Pcg32::seed_from_u64(0));
        Self { manager, library, ambience, voices: Vec::new(), gain: 1.0, dice }
    }

    /// Goes on in another mix, with nothing playing and the same volume.
    pub(crate) fn start_again(&mut self, manager: AudioManager<B>) {
        self.manager = manager;
        self.voices.clear();
        self.ambience.reset();
        self.obey(Command::Gain(self.gain));
    }

    pub(crate) fn obey(&mut self, command: Command) {
        match command {
            Command::Play(cue) => self.play(&cue, false),
            Command::Gain(gain) => {
                self.gain = gain;
                self.manager.main_track().set_volume(decibels(gain), Tween::default());
            }
            Command::Pass { seconds, outdoors: Some(listener) } => {
                for cue in self.ambience.pass(seconds, &listener, &self.library.dats, &mut self.dice) {
                    self.play(&cue, true);
                }
            }
            Command::Pass { outdoors: None, .. } => {
                self.ambience.reset();
                for mut voice in self.voices.extract_if(.., |voice| voice.is_ambient) {
                    voice.handle.stop(Tween { duration: AMBIENCE_FADE, ..Tween::default() });
                }
            }
        }
    }

    fn play(&mut self, cue: &Cue, is_ambient: bool) {
        let entry = match cue.source {
            Source::Wave(id) => Some(SoundEntry { id, priority: 0.0, probability: 1.0, volume: 1.0 }),
            Source::Table { table, key } => self.library.choose(table, key, &mut self.dice),
        };
        if let Some(entry) = entry
            && self.dice.random::<f32>() < cue.probability * entry.probability
            && let Some((loudness, panning)) = cue.bearing.mix(cue.volume * entry.volume)
            && let Some(sound) = self.library.wave(entry.id).map(|wave| wave.volume(loudness).panning(panning))
            && self.make_room(loudness)
            && let Ok(handle) = self.manager.play(sound)
        {
            self.voices.push(Voice { handle, loudness, is_ambient });
        }
    }

    fn make_room(&mut self, loudness: Decibels) -> bool {
        self.voices.retain(|voice| voice.handle.state() != PlaybackState::Stopped);
        if self.voices.len() >= MOST_VOICES {
            self.voices.sort_by(|a, b| b.loudness.0.total_cmp(&a.loudness.0));
            if let Some(mut quietest) = self.voices.pop_if(|voice| voice.loudness < loudness) {
                quietest.handle.stop(Tween::default());
            }
        }
        self.voices.len() < MOST_VOICES
    }
}
