//! The settings file as people write it, seen through `doctor`.

use serde_json::Value;

use crate::program::{holtburg, portalstorm, stderr};

/// Every key of the format's first version, which must open in all later releases.
const VERSION_1: &str = r#"version = 1
dat_dir = ""

[server]
address = "127.0.0.1:9000"
account = "zoë"

[graphics]
land_distance = 12 # landblocks
object_distance = 5
render_scale = 80
msaa = 2
anisotropy = 4
fov = 60
present = "VSync"
frame_cap = "144"
background_cap = 15
fullscreen = true
gpu = ""

[sound]
volume = 40
mute = true

[input]
preset = "original"
sensitivity = 0.2
invert_mouse = true

[keys]
forward = ["I", "Up"]
jump = "shift left"
fly = []
"#;

/// Without a driver, which makes it quick: that is then its first problem after any with the settings.
fn examined(bytes: &[u8]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), bytes).unwrap();
    let mut command = portalstorm(&["doctor", "--json"]);
    command.env("PORTALSTORM_CONFIG_DIR", folder.path());
    let output = command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json").output().unwrap();
    assert_eq!(std::fs::read(folder.path().join("settings.toml")).unwrap(), bytes);
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", stderr(&output)))
}

#[test]
fn the_first_version_opens_whole_however_notepad_saved_it() {
    let windows = format!("\u{FEFF}{}", VERSION_1.trim_end().replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [VERSION_1.as_bytes(), windows.as_bytes(), &wide] {
        let report = examined(bytes);
        let expected = serde_json::json!({
            "land_distance": 12, "object_distance": 5, "render_scale": 80, "msaa": 2, "anisotropy": 4, "fov": 60.0,
            "present": "vsync", "frame_cap": 144, "background_cap": 15, "hold_rate": 0, "fullscreen": true, "gpu": "",
            "effects": {
                "shadows": false, "occlusion": false, "lamps": false, "bloom": false, "water": false, "foliage": false,
                "fades": false, "portal_space": false, "smoothing": false, "sharpening": false,
            },
        });
        assert!(report["graphics"] == expected && report["warnings"] == Value::Array(vec![]), "{report}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let cases = [
        ("land_distance = 12", "land_distance = 26", "line 9: expected a number from 0 to 25"),
        ("fov = 60", "fov = 60,5", "line 14"),
        ("fov = 60", "fov = nan", "line 14"),
        ("\"VSync\"", "\"fast\"", "line 15: expected one of immediate, mailbox, vsync"),
        ("\"shift left\"", "\"Any\"", "line 32: \"Any\" is not a key"),
        ("dat_dir = \"\"", "dat_dir = \"C:\\Games\"", "write / for \\"),
        ("[sound]", "[graphics]", "line 21"),
    ];
    for (right, wrong, cause) in cases {
        let report = examined(VERSION_1.replace(right, wrong).as_bytes());
        assert!(report["problems"][0].as_str().unwrap().contains(cause), "{wrong}: {report}");
    }
    let latin: Vec<u8> = VERSION_1.chars().map(|letter| letter as u8).collect();
    assert!(examined(&latin)["problems"][0].as_str().unwrap().contains("line 6 is not UTF-8"));
}

#[test]
fn unknown_keys_warn_and_the_rest_is_used() {
    let report = examined(VERSION_1.replace("render_scale", "bloom").replace("fly =", "dance =").as_bytes());
    let warnings = report["warnings"].to_string();
    assert!(warnings.contains("graphics.bloom") && warnings.contains("keys.dance"), "{report}");
    assert_eq!(report["graphics"]["land_distance"], 12);
}

#[test]
fn a_remembered_folder_is_used_and_a_wrong_one_is_never_the_demo() {
    let report = examined(b"dat_dir = 'moved'");
    assert!(report["is_demo"] == false && report["problems"].to_string().contains("correct or remove"), "{report}");
    let Some(dats) = holtburg() else { return };
    let report = examined(format!("dat_dir = '{}'", dats.display()).as_bytes());
    assert_eq!(report["files"][1]["db"], "cell", "{report}");
}
