//! Traces and probes.

use std::collections::HashMap;

use serde_json::Value;

use crate::program::{json, portalstorm, stderr};

#[test]
fn a_trace_has_nested_jobs_in_named_lanes_with_the_devices_passes_and_counters() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = portalstorm(&["bench", "--scene", "inn", "--frames", "4", "--radius", "1", "--size", "64x40"]);
    json(command.args(["--workers", "2", "--trace", "t.json"]).current_dir(&folder));
    let trace: Vec<Value> = serde_json::from_slice(&std::fs::read(folder.path().join("t.json")).unwrap()).unwrap();

    let of_kind = |kind: &'static str| trace.iter().filter(move |event| event["ph"] == kind);
    let lanes: HashMap<&Value, &Value> = of_kind("M").map(|event| (&event["tid"], &event["args"]["name"])).collect();
    let lane_of = |name: &str| lanes[&of_kind("B").find(|event| event["name"] == name).expect(name)["tid"]];
    for job in ["load landblock", "flood", "partition", "record", "sleep", "wait for the device"] {
        assert_ne!(lane_of(job), "GPU");
    }
    assert_eq!(lane_of("first layer"), "GPU");
    assert!(of_kind("C").any(|event| event["name"] == "triangles" && event["args"]["value"].as_f64().unwrap() > 0.0));

    for lane in lanes.keys() {
        assert_ne!(**lane, 0, "Perfetto would merge it with another");
        let (mut depth, mut now) = (0_u32, 0.0);
        for event in trace.iter().filter(|event| event["tid"] == **lane && (event["ph"] == "B" || event["ph"] == "E")) {
            assert!(std::mem::replace(&mut now, event["ts"].as_f64().unwrap()) <= now, "{event}");
            depth = if event["ph"] == "B" { depth + 1 } else { depth.checked_sub(1).unwrap() };
        }
        assert_eq!(depth, 0);
    }
}

#[test]
fn a_probe_speaks_only_when_it_is_switched_on() {
    let folder = tempfile::tempdir().unwrap();
    let said = |arguments: &[&str]| stderr(&portalstorm(arguments).current_dir(&folder).output().unwrap());
    let render = ["render", "--at", "inn", "--radius", "1", "--size", "64x40", "-o", "f.png", "--probe", "flood"];
    let flood = said(&render);
    assert!(flood.contains("flood: 0x80800100 in layer 0") && !flood.contains("viewer:"), "{flood}");

    let walk = ["walk", "--at", "inn", "--to", "82.75,60", "--to", "82.75,140"];
    assert_eq!(said(&walk), "");
    let probed = said(&[&walk[..], &["--probe", "cell,collision"]].concat());
    assert!(probed.contains("cell: ") && probed.contains("collision: "), "{probed}");
}
