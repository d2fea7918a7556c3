//! Seeded damage to sound files and records: the outcome may be an error, but no panic and no large allocation.

use crate::{all_entries, exercise, write_dat};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use std::collections::BTreeMap;
use std::fs;
use storm_dat::{Dat, DatKind, Dats, Kind};
use storm_testkit::outside_data;

fn mutate(bytes: &mut [u8], random: &mut Pcg64Mcg) {
    let at = random.random_range(0..bytes.len() - 3);
    let word = match random.random_range(0..4) {
        0 => *[0, 1, 61, 62, 0x7FFF, 0xFFFF, 0x7FFF_FFFF, 0x8000_0000, u32::MAX].choose(random).unwrap(),
        1 => u32::from_le_bytes(*bytes[random.random_range(0..bytes.len() - 3) & !3..].first_chunk().unwrap()),
        2 => return bytes[at] ^= 1 << random.random_range(0..8),
        _ => return bytes[at] = random.random(),
    };
    bytes[at & !3..][..4].copy_from_slice(&word.to_le_bytes());
}

#[test]
fn damaged_records_fail_or_survive_encoding() {
    let Some(folder) = outside_data("conformance") else { return };
    let dats = Dats::open(folder).unwrap();
    let mut samples = BTreeMap::<_, Vec<_>>::new();
    for dat in [dats.portal(), dats.cell()] {
        for entry in all_entries(dat).iter().filter(|entry| entry.size < 20_000) {
            let kind = Kind::of(dat.kind(), entry.id).unwrap();
            samples.entry(kind).or_default().push((entry.id, dat.read(entry).unwrap()));
        }
    }
    for (kind, id, bytes) in crate::tables::samples() {
        samples.entry(kind).or_default().push((id, bytes.into()));
    }
    assert_eq!(samples.len(), Kind::ALL.len());
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for (kind, samples) in samples {
        let mut outcomes = [0, 0];
        for _ in 0..4000 {
            let (id, original) = samples.choose(&mut random).unwrap();
            let mut bytes = original.to_vec();
            (0..random.random_range(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
            if random.random_ratio(1, 10) {
                bytes.truncate(random.random_range(0..bytes.len()));
            }
            outcomes[usize::from(exercise::record(kind, *id, &bytes))] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 100), "{kind:?}: {outcomes:?}");
    }
}

#[test]
fn damaged_containers_fail_or_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_dat(folder.path(), DatKind::Cell, (1..130).map(|id| (id, vec![1; id as usize * 5])));
    let original = fs::read(&path).unwrap();
    let directory = all_entries(&Dat::open(&path).unwrap()).last().unwrap().offset as usize;
    let mut random = Pcg64Mcg::seed_from_u64(2);
    let mut outcomes = [0, 0];
    for _ in 0..2000 {
        let mut bytes = original.clone();
        let part = [0x140..0x190, directory..bytes.len(), 0..bytes.len()].choose(&mut random).unwrap().clone();
        (0..random.random_range(1..20)).for_each(|_| mutate(&mut bytes[part.clone()], &mut random));
        fs::write(&path, &bytes).unwrap();
        outcomes[usize::from(exercise::container(&path) == 130)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
