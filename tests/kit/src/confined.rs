//! Running a program so that a hang or a runaway allocation ends it.

use std::process::{Command, Output};

const MEGABYTES: u32 = 1024;
/// Of processor time, so that a busy machine does not matter.
const SECONDS: u32 = 60;

/// Runs `command` with 1 GiB of memory and a minute of processor time, on Linux; elsewhere, without caps.
///
/// # Panics
/// Unless it ends in success or in an error of its own: not a panic, and not a signal.
#[track_caller]
pub fn confined(command: &mut Command) -> Output {
    let mut capped = Command::new("prlimit");
    capped.args([format!("--data={}", MEGABYTES << 20), format!("--cpu={SECONDS}"), "--core=0".into()]);
    capped.arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => capped.env(name, value),
            None => capped.env_remove(name),
        };
    }
    // Lavapipe's threads each have a stack, which counts as memory.
    capped.env("LP_NUM_THREADS", "2");
    let output = if cfg!(target_os = "linux") { &mut capped } else { &mut *command }.output().expect("it starts");
    let said = String::from_utf8_lossy(&output.stderr);
    let is_orderly = matches!(output.status.code(), Some(0 | 1)) && !said.contains("panicked");
    assert!(is_orderly, "{command:?} ended with {}:\n{said}", output.status);
    output
}
