//! Running the program.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// With no display, none of the user's own files or settings, and the demo world kept between runs.
pub(crate) fn portalstorm(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_portalstorm"));
    let home = Path::new(env!("CARGO_TARGET_TMPDIR"));
    command.args(arguments).env("PORTALSTORM_CACHE_DIR", home).env("HOME", home);
    command.env("PORTALSTORM_CONFIG_DIR", home.join("no settings"));
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "PORTALSTORM_DAT_DIR", "WINEPREFIX"] {
        command.env_remove(variable);
    }
    command
}

pub(crate) fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The JSON of a run that must succeed, with nothing from the validation layer even as it shuts down.
pub(crate) fn json(command: &mut Command) -> Value {
    let output = command.args(["--json", "--validate"]).output().unwrap();
    let said = format!("{command:?}\n{}\n{}", String::from_utf8_lossy(&output.stdout), stderr(&output));
    assert!(output.status.success() && !stderr(&output).contains("Vulkan validation"), "{said}");
    serde_json::from_slice(&output.stdout).expect(&said)
}

pub(crate) fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

pub(crate) fn holtburg() -> Option<PathBuf> {
    storm_testkit::outside_data("holtburg/dats")
}
