//! Taking the password from where other programs can see it, or asking for it.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result};

const VARIABLE: &str = "PORTALSTORM_PASSWORD";

/// Removes it from the environment, so that no child inherits it and the process list does not show it.
///
/// # Safety
/// No other thread may be running.
pub(crate) unsafe fn take_from_environment() -> Option<String> {
    let password = std::env::var_os(VARIABLE)?.to_string_lossy().into_owned();
    #[cfg(target_os = "linux")]
    let _ = linux::blank(linux::ENVIRONMENT, |_, entry| entry.starts_with(format!("{VARIABLE}=").as_bytes()));
    #[cfg(target_os = "macos")]
    // SAFETY: the caller's promise. The variable is there, and its text is on the stack that the program started with.
    unsafe {
        macos::blank(libc::getenv(std::ffi::CString::new(VARIABLE).ok()?.as_ptr()))
    };
    // SAFETY: the caller's promise.
    unsafe { std::env::remove_var(VARIABLE) };
    Some(password)
}

/// From a terminal, if there is one.
pub(crate) fn ask(account: &str) -> Result<Option<String>> {
    let prompt = || rpassword::prompt_password(format!("Password for {account}: "));
    io::stdin().is_terminal().then(prompt).transpose().context("could not read the password")
}

/// Leaves only the program's name in the process list, where the system allows. The arguments cannot be read again.
pub(crate) fn hide_arguments() {
    #[cfg(target_os = "linux")]
    let _ = linux::blank(linux::ARGUMENTS, |index, _| index > 0);
    #[cfg(windows)]
    windows::blank_arguments();
    #[cfg(target_os = "macos")]
    macos::blank_arguments();
}

/// The process list shows the strings that the program was started with, from where they still lie in its memory.
#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, File};
    use std::io;
    use std::os::unix::fs::FileExt;

    /// Each list's file in /proc/self, and the field of `stat` with its address, numbered as in proc(5).
    pub(super) const ARGUMENTS: (&str, usize) = ("cmdline", 48);
    pub(super) const ENVIRONMENT: (&str, usize) = ("environ", 50);

    pub(super) fn blank((list, field): (&str, usize), is_secret: impl Fn(usize, &[u8]) -> bool) -> io::Result<()> {
        let stat = fs::read("/proc/self/stat")?;
        // The second field is the program's name in brackets, and may hold anything.
        let after_name = String::from_utf8_lossy(stat.rsplit(|&byte| byte == b')').next().unwrap_or_default());
        let start = after_name.split_whitespace().nth(field - 3).and_then(|start| start.parse().ok());
        let mut address: u64 = start.ok_or(io::ErrorKind::Unsupported)?;
        let memory = File::options().write(true).open("/proc/self/mem")?;
        for (index, entry) in fs::read(format!("/proc/self/{list}"))?.split(|&byte| byte == 0).enumerate() {
            if is_secret(index, entry) {
                // A variable keeps its name, by which it is then removed.
                let name = entry.iter().position(|&byte| byte == b'=').filter(|_| (list, field) == ENVIRONMENT);
                let kept = name.map_or(0, |length| length + 1);
                memory.write_all_at(&vec![0; entry.len() - kept], address + kept as u64)?;
            }
            address += entry.len() as u64 + 1;
        }
        Ok(())
    }
}

/// There too it reads them from the program's memory.
#[cfg(target_os = "macos")]
mod macos {
    /// With spaces, since `ps` counts the zeros to find where the arguments end.
    ///
    /// # Safety
    /// `text` ends in a zero, can be written, and is not borrowed.
    pub(super) unsafe fn blank(text: *mut libc::c_char) {
        // SAFETY: the caller's promise.
        unsafe { text.write_bytes(b' ', libc::strlen(text)) }
    }

    pub(super) fn blank_arguments() {
        // SAFETY: these are the process's own, which the standard library only copies from.
        unsafe {
            let (count, all) = (*libc::_NSGetArgc() as usize, *libc::_NSGetArgv());
            (1..count).for_each(|index| blank(*all.add(index)));
        }
    }
}

#[cfg(windows)]
mod windows {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCommandLineW() -> *mut u16;
    }

    pub(super) fn blank_arguments() {
        // SAFETY: it is the process's own writable copy, which ends in a zero, and which nothing else has borrowed.
        let line = unsafe {
            let start = GetCommandLineW();
            std::slice::from_raw_parts_mut(start, (0..).take_while(|&index| *start.add(index) != 0).count())
        };
        let mut is_quoted = false;
        let is_in_name = |letter: &&mut u16| {
            is_quoted ^= **letter == u16::from(b'"');
            is_quoted || **letter > u16::from(b' ')
        };
        line.iter_mut().skip_while(is_in_name).for_each(|letter| *letter = b' '.into());
    }
}
