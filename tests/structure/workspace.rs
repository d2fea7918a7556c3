//! The workspace's crates, as Cargo lists them.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub(crate) struct Crate {
    pub(crate) name: String,
    /// From the workspace's root, such as `game/play`.
    pub(crate) folder: PathBuf,
    /// What its own code may name, on any platform. Its tests may name more.
    pub(crate) dependencies: Vec<String>,
    /// Its library and its programs.
    pub(crate) targets: Vec<Target>,
}

pub(crate) struct Target {
    /// Its first file.
    pub(crate) root: PathBuf,
    pub(crate) is_library: bool,
    pub(crate) runs_tests: bool,
    pub(crate) runs_doc_tests: bool,
}

pub(crate) fn crates() -> Vec<Crate> {
    let output = Command::new(env!("CARGO")).args(["metadata", "--format-version=1", "--no-deps"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let target = |target: &Value| Target {
        root: text(&target["src_path"]).into(),
        is_library: target["kind"][0] == "lib",
        runs_tests: target["test"] == true,
        runs_doc_tests: target["doctest"] == true,
    };
    let describe = |package: &Value| {
        let (list, manifest) = (|key: &str| package[key].as_array().unwrap().iter(), text(&package["manifest_path"]));
        let is_shipped = |target: &&Value| target["kind"][0] == "lib" || target["kind"][0] == "bin";
        Crate {
            name: text(&package["name"]),
            folder: Path::new(&manifest)
                .parent()
                .unwrap()
                .strip_prefix(text(&metadata["workspace_root"]))
                .unwrap()
                .into(),
            dependencies: list("dependencies").filter(|it| it["kind"].is_null()).map(|it| text(&it["name"])).collect(),
            targets: list("targets").filter(is_shipped).map(target).collect(),
        }
    };
    metadata["packages"].as_array().unwrap().iter().map(describe).collect()
}
