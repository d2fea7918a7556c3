//! `portalstorm walk` on the real cottage.

use storm_testkit::floats;

use crate::program::{holtburg, json, portalstorm, text};

#[test]
fn a_human_walks_from_the_street_to_the_cellar_and_back_and_a_wall_stops_it() {
    let Some(dats) = holtburg() else { return };
    let walk = |targets: &[&str]| {
        let mut command = portalstorm(&["walk", "--dat-dir", text(&dats), "--at", "0xA9B40031 [155.4 18.5 94.005]"]);
        command.env("VK_ICD_FILENAMES", "none.json").args(targets.iter().flat_map(|target| ["--to", target]));
        json(&mut command)
    };
    let report = walk(&["155.4,12", "153.9,11.2", "153.9,5.1", "153.9,11.2", "155.4,12", "155.4,18.5"]);
    let cells = ["0031", "0170", "0171", "0175", "0174", "0175", "0171", "0170", "0031"]
        .map(|number| format!("0xA9B4{number}"));
    assert!(report["arrived"] == true && report["on_ground"] == true, "{report}");
    assert_eq!(report["cells"].as_array().unwrap()[..], cells);

    // The main room's west wall is at x = 152.929, and a human is 0.48 in radius.
    let report = walk(&["155.4,12", "-20,12"]);
    let [x, _, z] = floats(&report["position"]);
    assert!(report["arrived"] == false && report["cell"] == "0xA9B40171", "{report}");
    assert!((-0.001..0.05).contains(&(x - 152.929 - 0.48)) && (z - 94.005).abs() < 0.001, "{report}");
}
