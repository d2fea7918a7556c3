//! The rule tables and versions of the dats.

use rand::SeedableRng;
use storm_dat::{DatKind, DatWriter, Dats, Iteration};
use storm_net::{ClientMessage, DataVersion, Ending, Rules, Traffic};
use storm_test_server::Config;

use crate::captures::all_messages;
use crate::ledger::words;
use crate::mutation::mutate;
use crate::stage::{Stage, Table, login};

/// Files with the final retail versions, and these tables.
fn with_dats<T>(tables: &[Vec<u8>], job: impl FnOnce(&Dats) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    for (kind, total) in [(DatKind::Portal, 2072), (DatKind::Language, 994), (DatKind::Cell, 982)] {
        let mut writer = DatWriter::new(kind);
        writer.insert(&Iteration { id: Iteration::ID, total, runs: vec![(-total, 1)] });
        (0x0E00_0002..).zip(tables).for_each(|(id, table)| writer.insert_bytes(id, table.clone()));
        writer.write(folder.path().join(kind.file_name())).unwrap();
    }
    job(&Dats::open(folder.path()).unwrap())
}

/// Heritage 2 starts in area 1 with 300 credits; only its second gender has shoes.
fn creation_table() -> Vec<u8> {
    let mut table = words(&[0x0E00_0002, 0]);
    table.extend(
        [&b"\x02\x01A\x00\x01B\x01"[..], &[0; 32], &[1, 1], &words(&[2]), b"\x03Sho", &words(&[0, 0, 0, 300, 52])]
            .concat(),
    );
    table.extend([&[2][..], &words(&[0, 1]), &[0, 1], &words(&[14, 0, 2]), b"\x01\x01T", &[0; 34], &[1, 2]].concat());
    let look = |table: &mut Vec<u8>, before: &[u8]| {
        table.extend(before);
        table.resize(table.len().next_multiple_of(4), 0);
        table.extend([0x11, 0, 1, 0, 16, 5, 0, 6, 0, 0, 0, 0]);
    };
    let list_of_one = |size: usize| [vec![1], vec![0; size]].concat();
    for gender in [1, 2] {
        look(&mut table, &[&words(&[gender])[..], b"\x02Xy", &[0; 36]].concat());
        look(&mut table, &[list_of_one(4), list_of_one(9)].concat());
        look(&mut table, &[list_of_one(4), list_of_one(8)].concat());
        [vec![], list_of_one(4), list_of_one(4)].iter().for_each(|before| look(&mut table, before));
        let shoes = if gender == 2 { list_of_one(9) } else { vec![0] };
        table.extend([vec![0], list_of_one(9), list_of_one(9), shoes, vec![1], words(&[77])].concat());
    }
    table
}

/// Stamina is twice endurance, and run is half of strength.
fn tables() -> Vec<Vec<u8>> {
    let skill = |id, cost| words(&[id, 0, 0x41_0001, 0, cost, 4, 1, 1, 1, 0, 1, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0]);
    let vitals = words(&[0x0E00_0003, 0, 1, 0, 2, 2, 0, 0, 2, 0, 1, 2, 0, 0, 1, 0, 1, 6, 0]);
    vec![
        creation_table(),
        vitals,
        [words(&[0x0E00_0004, 0x20_0003]), skill(6, 10), skill(14, 4), skill(24, 0)].concat(),
    ]
}

/// The words after the account.
fn choices(rules: &Rules) -> Vec<u32> {
    let bytes = ClientMessage::Create(Box::new(rules.new_character("N"))).encode();
    bytes[8..].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn the_tables_decide_skills_and_new_characters() {
    let rules = with_dats(&tables(), Rules::from_dats);
    let sent = choices(&rules);
    assert_eq!((sent[1], sent[2], sent[12], &sent[30..36], sent[95]), (2, 2, 77, &[50; 6][..], 1));
    let active: Vec<_> = (0..).zip(&sent[39..94]).filter(|(_, training)| **training != 0).collect();
    assert_eq!(active, [(6, &1), (14, &2), (24, &2)]);

    let level = |id: u32| [0, 100, 60, 80, 50][id as usize];
    assert_eq!([rules.skill(24).unwrap().formula, rules.vitals.stamina].map(|formula| formula.apply(level)), [50, 120]);
}

#[test]
fn missing_and_damaged_tables_leave_a_valid_character() {
    assert_eq!(with_dats(&[], Rules::from_dats), Rules::default());
    let mut random = rand_pcg::Pcg32::seed_from_u64(4);
    for _ in 0..200 {
        let mut tables = tables();
        tables.iter_mut().for_each(|table| mutate(&mut random, table));
        let sent = choices(&with_dats(&tables, Rules::from_dats));
        assert!(sent[38] == 55 && sent[30..36].iter().all(|level| (10..=100).contains(level)));
    }
}

#[test]
fn versions_and_default_skills_are_those_that_the_original_sent() {
    let Some(messages) = all_messages() else { return };
    let ours = ClientMessage::DataVersions(with_dats(&[], |dats| DataVersion::of(dats, false))).encode();
    assert!(messages.iter().any(|message| message.bytes == ours));

    let created = messages.iter().find(|it| matches!(it.traffic, Traffic::Client(Some(ClientMessage::Create(_)))));
    let theirs = created.unwrap().bytes[188..408].iter().step_by(4);
    for (skill, (&ours, &theirs)) in choices(&Rules::default())[39..94].iter().zip(theirs).enumerate() {
        assert!((ours == 0) == (theirs == 0) && ours <= theirs.into(), "skill {skill}");
    }
}

#[test]
fn the_server_compares_versions() {
    let login = with_dats(&[], |dats| login("one", "secret", "Ada").with_dats(dats));
    let mut stage = Stage::new(Config { iterations: Some([2072, 994, 982]), ..Config::default() });
    stage.join(login.clone());
    stage.arrive(0);
    let mut stage = Stage::new(Config { iterations: Some([2072, 994, 983]), ..Config::default() });
    stage.join(login);
    assert_eq!(stage.ending(0), Ending::Booted(" because your data files are not the server's".into()));
}
