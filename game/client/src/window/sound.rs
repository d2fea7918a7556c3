//! Passes a frame's sounds to the speakers.

use storm_audio::{Audio, Source};
use storm_life::{Life, Sound};
use storm_world::World;

use crate::engine::Shot;

const VOLUME_STEP: f32 = 0.1;

pub(super) struct Speakers {
    audio: Audio,
    volume: f32,
    is_muted: bool,
}

impl Speakers {
    pub(super) fn new(world: &World, volume: f32, is_muted: bool) -> Self {
        let mut speakers = Self { audio: Audio::new(world.land.dats.clone(), &world.land.region), volume, is_muted };
        speakers.turn(0.0);
        speakers.audio.set_muted(is_muted);
        speakers
    }

    /// By so many steps.
    pub(super) fn turn(&mut self, steps: f32) {
        self.volume = (self.volume + steps * VOLUME_STEP).clamp(0.0, 1.0);
        self.audio.set_volume(self.volume);
    }

    pub(super) fn mute_or_unmute(&mut self) {
        self.is_muted = !self.is_muted;
        self.audio.set_muted(self.is_muted);
    }

    pub(super) fn play(&mut self, life: &mut Life, world: &World, Shot { camera, .. }: &Shot, seconds: f32) {
        self.audio.listen(camera.eye, camera.forward, world.is_underground(camera.eye.cell), seconds);
        for request in life.take_sounds() {
            let source = match request.sound {
                Sound::Wave(id) => Source::Wave(id),
                Sound::Table { table, key } => Source::Table { table, key },
            };
            self.audio.play(source, request.position, request.volume, request.probability);
        }
    }
}
