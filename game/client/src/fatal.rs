//! Telling a player who has no terminal why the program has stopped.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};

use storm_config::log_path;

/// A log that is longer when the program starts is begun anew.
const LONGEST_LOG_BYTES: u64 = 1 << 20;

/// What the window was showing when the player closed it. The run has failed, but no dialog need say so again.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct AlreadyShown(pub(crate) String);

/// For appending, since players run several clients at once.
pub(crate) fn open_log() -> Option<File> {
    let path = log_path();
    let open = || File::options().create(true).append(true).read(true).open(&path).ok();
    let is_long = || fs::metadata(&path).is_ok_and(|log| log.len() > LONGEST_LOG_BYTES);
    fs::create_dir_all(path.parent()?).ok()?;
    // Of several that start at once, a second would put the new log in the old one's place.
    if is_long()
        && let Some(old) = open()
        && old.try_lock().is_ok()
        && is_long()
    {
        fs::rename(&path, path.with_extension("old.log")).ok();
    }
    open()
}

/// Adds a panic's message and place to the log, beside standard error.
pub(crate) fn log_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        log(panic);
        usual(panic);
    }));
}

fn log(what: impl std::fmt::Display) {
    // In one write, so that no other client's line cuts into it. There is nowhere left to report a failure to.
    let line = format!("Portalstorm {} stopped: {what}\n", env!("CARGO_PKG_VERSION"));
    let _ = open_log().map(|mut log| log.write_all(line.as_bytes()));
}

/// Logs `why`, and if it `may_wait` for a click, shows it in a dialog unless standard error is a terminal.
pub(crate) fn announce(why: &str, may_wait: bool) {
    log(why);
    let has_display =
        !cfg!(target_os = "linux") || ["DISPLAY", "WAYLAND_DISPLAY"].map(std::env::var_os).iter().any(Option::is_some);
    if may_wait && has_display && !io::stderr().is_terminal() {
        let settings = storm_config::SettingsFile::usual();
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Portalstorm has stopped")
            .set_description(format!("{why}\n\nLog: {}\nSettings: {}", log_path().display(), settings.path().display()))
            .show();
    }
}

/// Windows gives a program that was started by a double-click a console of its own. This closes it.
#[cfg(windows)]
pub(crate) fn close_own_console() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(list: *mut u32, room: u32) -> u32;
        fn FreeConsole() -> i32;
        fn SetStdHandle(which: u32, handle: *mut std::ffi::c_void) -> i32;
    }
    const STD_OUTPUT_HANDLE: u32 = -11_i32 as u32;
    const STD_ERROR_HANDLE: u32 = -12_i32 as u32;
    // SAFETY: the list has the room stated. The handles are cleared first, so that none is used once it is closed.
    unsafe {
        if io::stderr().is_terminal() && io::stdout().is_terminal() && GetConsoleProcessList(&mut 0, 1) == 1 {
            for which in [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
                SetStdHandle(which, std::ptr::null_mut());
            }
            FreeConsole();
        }
    }
}
