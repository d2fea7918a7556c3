//! Ctrl+C, and the system's other ways of asking the program to end.

use std::ffi::c_int;
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::SIGINT;
use storm_launch::Interrupt;

/// A program that has not ended so long after it was asked to is stuck, as on a pipe, and is ended where it is.
const GRACE: Duration = Duration::from_secs(10);
/// `timeout` and `sudo` pass one Ctrl+C on twice. Nobody means a second one this soon.
const ECHO: Duration = Duration::from_millis(200);

/// Takes a thread for each request, and keeps it until the program ends.
fn receive(interrupt: &Interrupt, signal: c_int) {
    let since_first = interrupt.raise(signal);
    if signal != SIGINT || since_first < ECHO {
        thread::sleep(GRACE);
    }
    // It fails only for a signal that it does not know.
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}

/// From now on the first request only raises `interrupt`. A second Ctrl+C kills.
#[cfg(unix)]
pub(crate) fn listen(interrupt: Interrupt) -> io::Result<()> {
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
            let interrupt = interrupt.clone();
            thread::spawn(move || receive(&interrupt, signal));
        }
    };
    thread::Builder::new().name("signals".into()).spawn(listen).map(drop)
}

/// The C runtime reports a closed console as `SIGBREAK`, and Windows ends the program once that handler returns.
#[cfg(windows)]
pub(crate) fn listen(interrupt: Interrupt) -> io::Result<()> {
    [SIGINT, signal_hook::consts::SIGBREAK].into_iter().try_for_each(|signal| {
        let interrupt = interrupt.clone();
        // SAFETY: Windows runs these handlers on a new thread, where any code may run.
        unsafe { signal_hook::low_level::register(signal, move || receive(&interrupt, signal)) }.map(drop)
    })
}
