//! Where the mixed samples go: to whichever device there is at the moment, or to memory.

use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};
use storm_dat::Dats;

#[cfg(target_os = "linux")]
use crate::alsa::Output;
use crate::ambience::Ambience;
#[cfg(not(target_os = "linux"))]
use crate::cpal::Output;
use crate::mixer::{Command, Mixer};

/// A device that is missing or lost is looked for this often. One is closed when all has been muted for so long.
const RETRY: Duration = Duration::from_secs(1);

/// Starts the sound thread, which ends when the sender of `commands` is dropped.
pub(crate) fn start(dats: Arc<Dats>, ambience: Ambience, commands: Receiver<Command>) {
    let serve = move || serve(Mixer::new(tapped().0, dats, ambience), &commands);
    if let Err(cause) = thread::Builder::new().name("sound".into()).spawn(serve) {
        tracing::info!("there is no sound: {cause}");
    }
}

fn serve(mut mixer: Mixer<Tap>, commands: &Receiver<Command>) {
    let (mut output, mut next_look, mut last_cause) = (None::<Output>, Instant::now(), String::new());
    let mut is_muted = false;
    loop {
        if Instant::now() >= next_look {
            // By now it has faded out, and mixing silence would cost as much as mixing sound.
            output.take_if(|_| is_muted);
            if !is_muted && output.as_ref().is_none_or(Output::is_lost) {
                // Some devices open only once.
                drop(output.take());
                match connect(&mut mixer) {
                    Ok(opened) => (output, last_cause) = (Some(opened), String::new()),
                    Err(cause) if cause.to_string() == last_cause => {}
                    Err(cause) => {
                        last_cause = cause.to_string();
                        tracing::info!("there is no sound for now: {cause}");
                    }
                }
            }
            next_look = Instant::now() + RETRY;
        }
        let is_idle = is_muted && output.is_none();
        let patience = if is_idle { Duration::MAX } else { next_look.saturating_duration_since(Instant::now()) };
        match commands.recv_timeout(patience) {
            Ok(Command::Gain(gain)) => {
                if std::mem::replace(&mut is_muted, gain == 0.0) != is_muted {
                    next_look = Instant::now() + if is_muted { RETRY } else { Duration::ZERO };
                }
                mixer.obey(Command::Gain(gain));
            }
            Ok(command) if output.is_some() => mixer.obey(command),
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

/// Each device gets a mix of its own, so that what was cut off is not heard when it is long past.
fn connect(mixer: &mut Mixer<Tap>) -> Result<Output, Box<dyn Error>> {
    let (manager, renderer) = tapped();
    let output = Output::open(renderer)?;
    mixer.start_again(manager);
    Ok(output)
}

/// Samples a second, for each ear, until a device has its own rate.
pub(crate) const RATE: u32 = 48_000;

/// A backend that only hands kira's renderer over.
pub(crate) struct Tap(Option<Renderer>);

impl Backend for Tap {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub(crate) fn tapped() -> (AudioManager<Tap>, Renderer) {
    let Ok(mut manager) = AudioManager::<Tap>::new(AudioManagerSettings::default());
    let renderer = manager.backend_mut().0.take().expect("a new manager has started its backend");
    (manager, renderer)
}
