//! Damaged copies of sound dat files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_dat::{AnyRecord, Dat, DatKind, DatWriter, Dats, Kind, Record, Region};

const FLOATS: [f32; 12] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e18, -1e9, 5e4, 1e-20, 1e-42, 0.0, -1.0];
/// Counts and indices, and the upper halves of an `f64` that is infinite, huge or tiny.
const WORDS: [u32; 7] = [u32::MAX, 0x7FFF_FFFF, 0x8000_0000, 0x0100_FFFF, 0x7FF0_0000, 0x7FE0_0000, 0x0010_0000];

/// Copies the portal and cell records of `dats` into `folder`, passing each through `change`. One that is left with
/// no bytes is absent.
pub fn rewrite(dats: &Dats, folder: &Path, mut change: impl FnMut(Kind, u32, &mut Vec<u8>)) {
    fs::create_dir_all(folder).unwrap();
    for dat in [dats.portal(), dats.cell()] {
        let mut writer = DatWriter::new(dat.kind());
        for entry in dat.entries(0..=u32::MAX).map(Result::unwrap) {
            let mut bytes = dat.read(&entry).unwrap().into_owned();
            Kind::of(dat.kind(), entry.id).inspect(|&kind| change(kind, entry.id, &mut bytes));
            writer.insert_bytes(entry.id, bytes);
        }
        writer.write(folder.join(dat.kind().file_name())).unwrap();
    }
}

/// As [`rewrite`], changing the record `id`.
pub fn edit<T: Record>(dats: &Dats, folder: &Path, id: u32, change: impl FnOnce(&mut T)) {
    let mut record = dats.get(id).unwrap();
    change(&mut record);
    rewrite(dats, folder, |kind, found, bytes| {
        if (kind, found) == (T::KIND, id) {
            *bytes = record.encode();
        }
    });
}

/// As [`rewrite`], with records that still decode but hold NaNs, infinities, huge numbers, and ids that lead nowhere,
/// elsewhere or back to themselves. Each seed picks some kinds, so that the others still lead the engine to them.
pub fn poison(dats: &Dats, folder: &Path, seed: u64) {
    let mut random = Pcg32::seed_from_u64(seed);
    let ids: Vec<u32> = dats.portal().entries(0..=u32::MAX).map(|entry| entry.unwrap().id).collect();
    let shares: BTreeMap<Kind, f64> =
        Kind::ALL.iter().map(|&kind| (kind, *[0.0, 0.0, 0.0, 0.2, 1.0].choose(&mut random).unwrap())).collect();
    rewrite(dats, folder, |kind, id, bytes| {
        let is_bulk = matches!(kind, Kind::RenderSurface | Kind::Wave | Kind::LandBlock | Kind::Palette);
        let length = if is_bulk { bytes.len().min(32) } else { bytes.len() };
        if !random.random_bool(shares[&kind]) || length < 8 {
            return;
        }
        let word_at = |bytes: &[u8], at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap());
        // Nothing is aligned, so fields are told by their values.
        let places = |is_wanted: &dyn Fn(u32) -> bool| {
            Vec::from_iter((4..length - 3).filter(|&at| is_wanted(word_at(bytes, at))))
        };
        let floats = places(&|word| (0.01..1e4).contains(&f32::from_bits(word).abs()));
        let links = places(&|word| ids.binary_search(&word).is_ok());
        for _ in 0..random.random_range(1..=(length / 40).clamp(2, 60)) {
            let (at, word) = match (random.random_range(0..8), floats.choose(&mut random), links.choose(&mut random)) {
                (0..4, Some(&at), _) => (at, FLOATS.choose(&mut random).unwrap().to_bits()),
                (4, _, Some(&at)) => {
                    let alike = ids.iter().filter(|&&other| other >> 24 == word_at(bytes, at) >> 24).copied();
                    let other = Vec::from_iter(alike).choose(&mut random).copied().unwrap_or(0);
                    (at, *[id, other, other, other ^ 0xFFFF].choose(&mut random).unwrap())
                }
                (5, ..) => (random.random_range(4..length - 3) & !3, FLOATS.choose(&mut random).unwrap().to_bits()),
                _ => (random.random_range(4..length - 3) & !3, *WORDS.choose(&mut random).unwrap()),
            };
            let old = word_at(bytes, at);
            bytes[at..][..4].copy_from_slice(&word.to_le_bytes());
            if AnyRecord::decode(kind, id, bytes).is_err() {
                bytes[at..][..4].copy_from_slice(&old.to_le_bytes());
            }
        }
    });
}

/// The seeds for [`poison`]: `usual` many, or as many as `$PORTALSTORM_DAMAGE_ROUNDS` says.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("PORTALSTORM_DAMAGE_ROUNDS").map_or(usual, |rounds| rounds.parse().expect("a number"))
}

/// Folders under `root` with which no world can be loaded, each with the file and the cause that an error must name.
pub fn unusable_installations(dats: &Dats, root: &Path) -> Vec<(PathBuf, [&'static str; 2])> {
    const PORTAL: &str = DatKind::Portal.file_name();
    const CELL: &str = DatKind::Cell.file_name();
    let read = |dat: &Dat| fs::read(dat.path()).unwrap();
    let (portal, cell) = (read(dats.portal()), read(dats.cell()));
    let patched = |changes: &[(u32, u32)]| {
        let mut bytes = portal.clone();
        changes.iter().for_each(|&(at, word)| bytes[at as usize..][..4].copy_from_slice(&word.to_le_bytes()));
        bytes
    };
    let (node, region) = (dats.portal().header().root, dats.portal().entry(Region::ID).unwrap().unwrap().offset);
    let old = patched(&[(0x140, 0), (0x12C, 0x5442)]);
    let with_portal = |bytes: Vec<u8>| vec![(PORTAL, bytes), (CELL, cell.clone())];
    let with_cell = |bytes: &[u8]| vec![(PORTAL, portal.clone()), (CELL, bytes.to_vec())];
    let cases = [
        (vec![(CELL, cell.clone())], [PORTAL, "there is no"]),
        (vec![(PORTAL, portal.clone())], [CELL, "there is no"]),
        (with_portal(Vec::new()), [PORTAL, "empty"]),
        (with_cell(&[]), [CELL, "empty"]),
        (with_portal(portal[..portal.len() / 2].to_vec()), [PORTAL, "truncated"]),
        (with_cell(&cell[..cell.len() - 1]), [CELL, "truncated"]),
        (vec![(PORTAL, cell.clone()), (CELL, portal.clone())], [PORTAL, "it is a cell file"]),
        (with_portal(old.clone()), [PORTAL, "before June 2005"]),
        (vec![("portal.dat", old.clone()), ("cell.dat", old)], ["portal.dat", "before June 2005"]),
        (with_portal(patched(&Vec::from_iter((1..=62).map(|child| (node + 4 * child, node))))), [PORTAL, "directory"]),
        (with_portal(patched(&[(region, region)])), [PORTAL, "loops"]),
        // The length of the region's name.
        (with_portal(patched(&[(region + 16, u32::MAX), (region + 20, u32::MAX)])), [PORTAL, "a count of"]),
        ([with_cell(&cell), vec![("client_highres.dat", vec![7; 999])]].concat(), ["highres.dat", "not a dat file"]),
    ];
    let mut written = Vec::new();
    for (files, words) in cases {
        let folder = root.join(written.len().to_string());
        fs::create_dir(&folder).unwrap();
        files.into_iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
        written.push((folder, words));
    }
    written
}
