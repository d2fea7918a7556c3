//! Passes a frame's sounds to the speakers.

use storm_actors::{Actors, Sound};
use storm_audio::{Audio, Source};
use storm_frame::Shot;
use storm_world::World;

pub(super) struct Speakers {
    audio: Audio,
    is_muted: bool,
    /// While the window is hidden.
    is_hushed: bool,
}

impl Speakers {
    pub(super) fn new(world: &World) -> Self {
        Self { audio: Audio::new(world.land.dats.clone(), &world.land.region), is_muted: false, is_hushed: false }
    }

    pub(super) fn follow(&mut self, sound: storm_settings::Sound) {
        self.audio.set_volume(sound.volume as f32 / 100.0);
        self.is_muted = sound.mute;
        self.hush(self.is_hushed);
    }

    pub(super) fn hush(&mut self, is_hushed: bool) {
        self.is_hushed = is_hushed;
        self.audio.set_muted(self.is_muted || is_hushed);
    }

    pub(super) fn play(&mut self, actors: &mut Actors, world: &World, Shot { camera, .. }: &Shot, seconds: f32) {
        self.audio.listen(camera.eye, camera.forward, world.is_underground(camera.eye.cell), seconds);
        for request in actors.take_sounds() {
            let source = match request.sound {
                Sound::Wave(id) => Source::Wave(id),
                Sound::Table { table, key } => Source::Table { table, key },
            };
            self.audio.play(source, request.position, request.volume, request.probability);
        }
    }
}
