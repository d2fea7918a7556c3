//! Files, values and pixels that another implementation produced.

use crate::all_entries;
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::fs;
use storm_dat::{Dat, Dats, Kind, Palette, RenderSurface};
use storm_testkit::{hex, outside_data, outside_json};

fn open() -> Option<Dats> {
    outside_data("conformance").map(|folder| Dats::open(folder).unwrap())
}

fn expected(name: &str) -> Vec<Value> {
    serde_json::from_value(outside_json(&format!("conformance/expected/{name}.json")).unwrap()).unwrap()
}

fn file<'a>(dats: &'a Dats, name: &str) -> &'a Dat {
    dats.files().find(|dat| dat.kind().name() == name).unwrap()
}

fn locate<'a>(dats: &'a Dats, case: &Value) -> (&'a Dat, u32) {
    (file(dats, case["db"].as_str().unwrap()), hex(&case["id"]))
}

/// Integers and f64s must be equal, and an f32 must be what the expected decimal rounds to.
fn assert_same(ours: &Value, theirs: &Value, at: &str) {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) => {
            assert_eq!(ours.len(), theirs.len(), "{at}: {:?}", ours.keys().collect::<Vec<_>>());
            for (key, theirs) in theirs {
                assert_same(ours.get(key).unwrap_or(&Value::Null), theirs, &format!("{at}.{key}"));
            }
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            assert_eq!(ours.len(), theirs.len(), "{at}");
            ours.iter().zip(theirs).for_each(|(ours, theirs)| assert_same(ours, theirs, at));
        }
        (Value::Number(ours), Value::Number(theirs)) if ours.is_f64() => {
            const DOUBLES: [&str; 7] =
                ["ZeroTimeOfYear", "TickSize", "Birthrate", "TotalSeconds", "Lifespan", "LifespanRand", "StartTime"];
            let theirs = theirs.as_f64().unwrap();
            let rounded = if DOUBLES.iter().any(|name| at.ends_with(name)) { theirs } else { (theirs as f32).into() };
            assert_eq!(ours.as_f64().unwrap(), rounded, "{at}");
        }
        _ => assert_eq!(ours, theirs, "{at}"),
    }
}

#[test]
fn every_value_matches() {
    let Some(dats) = open() else { return };
    let mut compared = 0;
    for kind in Kind::ALL.iter().filter(|&&kind| crate::tables::samples().iter().all(|sample| sample.0 != kind)) {
        for case in expected(kind.name()) {
            let (dat, id) = locate(&dats, &case);
            let record = dat.decode(&dat.entry(id).unwrap().unwrap()).unwrap().unwrap();
            assert_same(&serde_json::to_value(record).unwrap(), &case["value"], &format!("{kind:?} {id:08X}"));
            compared += 1;
        }
    }
    assert_eq!(
        compared,
        ["portal", "cell", "highres"].map(|name| all_entries(file(&dats, name)).len()).iter().sum::<usize>()
    );
}

#[test]
fn the_directory_lists_every_record_with_its_kind_and_hash() {
    let Some(dats) = open() else { return };
    let mut ours = Vec::new();
    for name in ["portal", "cell", "highres"] {
        let dat = file(&dats, name);
        for entry in all_entries(dat) {
            let bytes = dat.bytes(entry.id).unwrap().unwrap();
            let (kind, hash) = (Kind::of(dat.kind(), entry.id).unwrap().name(), hex::encode(Sha256::digest(&bytes)));
            ours.push(format!("{name}\t{:08X}\t{kind}\t{}\t{hash}", entry.id, bytes.len()));
        }
    }
    let index = fs::read_to_string(dats.portal().path().with_file_name("index.tsv")).unwrap();
    let (empty, theirs): (Vec<_>, Vec<_>) = index.lines().skip(1).partition(|line| line.contains("\tEmpty\t"));
    assert_eq!(ours, theirs);
    assert!(empty[0].starts_with("cell\t2698FFFF"));
    assert_eq!(dats.cell().bytes(0x2698_FFFF).unwrap(), None);
}

#[test]
fn headers_entries_and_chains_match() {
    let Some(dats) = open() else { return };
    for case in expected("Container") {
        let dat = file(&dats, case["db"].as_str().unwrap());
        let mut header = serde_json::to_value(dat.header()).unwrap();
        header["MajorVersion"] = hex::encode(dat.header().major_version).into();
        header.as_object().unwrap().iter().for_each(|(key, ours)| assert_eq!(ours, &case[key], "{key}"));
        for deleted in case["deletedIds"].as_array().unwrap() {
            assert_eq!(dat.entry(hex(deleted)).unwrap(), None);
        }
        let raw = fs::read(dat.path()).unwrap();
        for sample in case["sampleEntries"].as_array().unwrap() {
            let Some(entry) = dat.entry(hex(&sample["id"])).unwrap() else {
                assert_eq!(sample["Size"], 0);
                continue;
            };
            let ours = serde_json::to_value(entry).unwrap();
            for key in ["Flags", "Version", "Offset", "Size", "Date", "Iteration"] {
                assert_eq!(ours[key], sample[key], "{key}");
            }
            let mut payloads = Vec::new();
            dat.visit(&entry, |payload| payloads.push(payload.to_vec())).unwrap();
            let blocks = sample["Blocks"].as_array().unwrap();
            assert_eq!(payloads.len(), blocks.len());
            for (payload, offset) in payloads.iter().zip(blocks) {
                assert!(raw[offset.as_u64().unwrap() as usize + 4..].starts_with(payload));
            }
            let borrowed = matches!(dat.read(&entry).unwrap(), Cow::Borrowed(_));
            assert_eq!(borrowed, blocks.len() == 1 && !entry.is_compressed());
        }
    }
}

#[test]
fn every_pixel_matches() {
    let Some(dats) = open() else { return };
    let mut formats = std::collections::BTreeSet::new();
    for case in expected("Pixels") {
        let (dat, id) = locate(&dats, &case);
        let image: RenderSurface = dat.get(id).unwrap();
        let palette: Option<Palette> = image.default_palette_id.map(|id| dats.get(id).unwrap());
        let pixels = image.to_rgba(palette.as_ref(), false).unwrap();
        assert_eq!((&case["width"], &case["height"]), (&pixels.width.into(), &pixels.height.into()));
        let theirs = hex::decode(case["rgba"].as_str().unwrap()).unwrap();
        assert_eq!(pixels.rgba.len(), theirs.len());
        let worst = pixels.rgba.iter().zip(theirs).map(|(ours, theirs)| ours.abs_diff(theirs)).max().unwrap();
        assert!(u64::from(worst) <= case["tolerance"].as_u64().unwrap(), "{id:08X} is off by {worst}");
        formats.insert(image.format);
    }
    assert_eq!(formats.len(), 13);
}

#[test]
fn encoding_gives_back_the_stored_bytes() {
    for name in ["conformance", "holtburg/dats"] {
        let Some(folder) = outside_data(name) else { return };
        let dats = Dats::open(folder).unwrap();
        for dat in dats.files() {
            for entry in all_entries(dat) {
                let encoded = dat.decode(&entry).unwrap().unwrap().encode();
                assert!(encoded == *dat.read(&entry).unwrap(), "{name} {:08X}", entry.id);
            }
        }
    }
}
