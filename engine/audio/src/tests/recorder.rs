//! Mixes into memory, with no thread and no device. The same calls always give the same samples.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use kira::backend::Renderer;
use storm_dat::{Dats, Region};

use crate::Audio;
use crate::ambience::Ambience;
use crate::device::{Tap, tapped};
use crate::mixer::{Command, Mixer};

pub(super) struct Recorder {
    commands: Receiver<Command>,
    mixer: Mixer<Tap>,
    renderer: Renderer,
}

impl Recorder {
    /// Starts what has been asked for since the last call, and mixes the next samples, left and right.
    pub(super) fn record(&mut self, samples: &mut [[f32; 2]]) {
        self.commands.try_iter().for_each(|command| self.mixer.obey(command));
        self.renderer.on_start_processing();
        self.renderer.process(samples.as_flattened_mut(), 2);
    }
}

pub(super) fn recorded(dats: Arc<Dats>, region: &Region) -> (Audio, Recorder) {
    let ((audio, commands), (manager, renderer)) = (Audio::unconnected(), tapped());
    (audio, Recorder { commands, mixer: Mixer::new(manager, dats, Ambience::new(region)), renderer })
}
