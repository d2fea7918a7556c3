//! Where the mixed samples go: to a device or to memory.

use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::thread;

use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};
use storm_dat::Dats;

use crate::ambience::Ambience;
use crate::mixer::{Command, Mixer};

/// Starts the sound thread, which ends when the sender of `commands` is dropped or there proves to be no device.
pub(crate) fn start(dats: Arc<Dats>, ambience: Ambience, commands: Receiver<Command>) {
    let report = |cause: &dyn Error| tracing::info!("there is no sound: {cause}");
    let serve = move || run(dats, ambience, commands).unwrap_or_else(|cause| report(&*cause));
    if let Err(cause) = thread::Builder::new().name("sound".into()).spawn(serve) {
        report(&cause);
    }
}

fn run(dats: Arc<Dats>, ambience: Ambience, commands: Receiver<Command>) -> Result<(), Box<dyn Error>> {
    #[cfg(target_os = "linux")]
    let (manager, _playing) = {
        let (manager, renderer) = tapped();
        (manager, crate::alsa::play(renderer, Recorder::RATE)?)
    };
    #[cfg(not(target_os = "linux"))]
    let manager = AudioManager::<kira::backend::cpal::CpalBackend>::new(AudioManagerSettings::default())?;
    let mut mixer = Mixer::new(manager, dats, ambience);
    commands.iter().for_each(|command| mixer.obey(command));
    Ok(())
}

/// The other end of [`Audio::recorded`](crate::Audio::recorded).
#[doc(hidden)]
pub struct Recorder {
    commands: Receiver<Command>,
    mixer: Mixer<Tap>,
    renderer: Renderer,
}

impl Recorder {
    /// Samples a second, for each ear.
    pub const RATE: u32 = 48_000;

    pub(crate) fn new(dats: Arc<Dats>, ambience: Ambience, commands: Receiver<Command>) -> Self {
        let (manager, renderer) = tapped();
        Self { commands, mixer: Mixer::new(manager, dats, ambience), renderer }
    }

    /// Starts what has been asked for since the last call, and mixes the next samples, left and right.
    pub fn record(&mut self, samples: &mut [[f32; 2]]) {
        self.commands.try_iter().for_each(|command| self.mixer.obey(command));
        self.renderer.on_start_processing();
        self.renderer.process(samples.as_flattened_mut(), 2);
    }
}

/// A backend that only hands kira's renderer over.
struct Tap(Option<Renderer>);

impl Backend for Tap {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), Recorder::RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

fn tapped() -> (AudioManager<Tap>, Renderer) {
    let Ok(mut manager) = AudioManager::<Tap>::new(AudioManagerSettings::default());
    let renderer = manager.backend_mut().0.take().expect("a new manager has started its backend");
    (manager, renderer)
}
