//! What the tests of several crates share.

mod confined;
pub mod damage;
pub mod heap;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use confined::confined;

/// The path of `name` in the outside test data, or `None` after saying that the test is skipped.
///
/// # Panics
/// If the data is missing and `PORTALSTORM_REQUIRE_TEST_DATA` is set, as it is in CI.
pub fn outside_data(name: &str) -> Option<PathBuf> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = env::var_os("PORTALSTORM_TEST_DATA").unwrap_or_else(|| "../shared".into());
    let path = checkout.join(folder).join(name);
    if path.exists() {
        return Some(path);
    }
    assert!(env::var_os("PORTALSTORM_REQUIRE_TEST_DATA").is_none(), "{} is missing", path.display());
    // Written directly, because the test harness swallows `eprintln!` from a test that passes.
    let _ = writeln!(io::stderr(), "skipped: {} is missing (set PORTALSTORM_TEST_DATA)", path.display());
    None
}

/// A JSON file of the outside test data; see [`outside_data`].
pub fn outside_json(name: &str) -> Option<serde_json::Value> {
    let text = std::fs::read_to_string(outside_data(name)?).expect("test data is readable");
    Some(serde_json::from_str(&text).expect("test data is JSON"))
}

/// The folder with the game's own files, for the tests that only their owners run.
///
/// # Panics
/// If `PORTALSTORM_DAT_DIR` is not set.
pub fn own_files() -> PathBuf {
    env::var_os("PORTALSTORM_DAT_DIR").expect("PORTALSTORM_DAT_DIR names the game's files").into()
}

/// A JSON array of numbers.
pub fn floats<const N: usize>(array: &serde_json::Value) -> [f32; N] {
    std::array::from_fn(|index| array[index].as_f64().expect("a number") as f32)
}

/// A JSON string such as `"0xA9B4"`.
pub fn hex(text: &serde_json::Value) -> u32 {
    u32::from_str_radix(text.as_str().expect("a string").trim_start_matches("0x"), 16).expect("hexadecimal")
}
