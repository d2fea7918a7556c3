//! Ctrl+C, and the system's other ways of asking the program to end.

use std::ffi::c_int;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Result, ensure};
use signal_hook::consts::SIGINT;

/// A program that has not ended so long after it was asked to is stuck, as on a pipe, and is ended where it is.
const GRACE: Duration = Duration::from_secs(10);
/// `timeout` and `sudo` pass one Ctrl+C on twice. Nobody means a second one this soon.
const ECHO: Duration = Duration::from_millis(200);

/// Whether the program has been asked to end. It is raised only once it listens.
#[derive(Clone, Default)]
pub(crate) struct Interrupt(Arc<OnceLock<(c_int, Instant)>>);

impl Interrupt {
    /// From now on the first request only raises this. A second Ctrl+C kills.
    pub(crate) fn listen(&self) -> io::Result<()> {
        self.clone().register()
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.0.get().is_some()
    }

    /// For work that is worth nothing unfinished.
    pub(crate) fn check(&self) -> Result<()> {
        ensure!(!self.is_raised(), "interrupted");
        Ok(())
    }

    /// What a shell reports of a program that the request has killed.
    pub(crate) fn exit_code(&self) -> Option<u8> {
        self.0.get().map(|&(signal, _)| 128 + signal as u8)
    }

    /// Takes a thread for each request, and keeps it until the program ends.
    fn receive(&self, signal: c_int) {
        let (_, first) = self.0.get_or_init(|| (signal, Instant::now()));
        if signal != SIGINT || first.elapsed() < ECHO {
            thread::sleep(GRACE);
        }
        // It fails only for a signal that it does not know.
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    }

    #[cfg(unix)]
    fn register(self) -> io::Result<()> {
        use signal_hook::consts::{SIGHUP, SIGTERM};

        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only reads the present one.
        let is_under_nohup = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        };
        let wanted = [SIGINT, SIGTERM].into_iter().chain((!is_under_nohup).then_some(SIGHUP));
        let mut signals = signal_hook::iterator::Signals::new(wanted)?;
        let listen = move || {
            for signal in &mut signals {
                let interrupt = self.clone();
                thread::spawn(move || interrupt.receive(signal));
            }
        };
        thread::Builder::new().name("signals".into()).spawn(listen).map(drop)
    }

    /// The C runtime reports a closed console as `SIGBREAK`, and Windows ends the program once that handler returns.
    #[cfg(windows)]
    fn register(self) -> io::Result<()> {
        [SIGINT, signal_hook::consts::SIGBREAK].into_iter().try_for_each(|signal| {
            let interrupt = self.clone();
            // SAFETY: Windows runs these handlers on a new thread, where any code may run.
            unsafe { signal_hook::low_level::register(signal, move || interrupt.receive(signal)) }.map(drop)
        })
    }
}
