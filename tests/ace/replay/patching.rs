//! ACE's datagrams from `run --patching`, given to a session as they came.

use std::time::Duration;

use storm_dat::{DatKind, DatWriter, Dats};
use storm_net::*;

use crate::tape::recorded;

/// Of the pcap file, of each frame in it, and Ethernet's, IPv4's and UDP's.
const HEADERS: [usize; 3] = [24, 16, 42];

/// Each datagram's time, source port and payload.
fn datagrams(mut file: &[u8]) -> Vec<(Duration, u16, &[u8])> {
    let mut all = Vec::new();
    file = &file[HEADERS[0]..];
    while let Some((header, rest)) = file.split_at_checked(HEADERS[1]) {
        let word = |index: usize| u32::from_le_bytes(header.as_chunks().0[index]);
        let frame;
        (frame, file) = rest.split_at(word(2) as usize);
        let time = Duration::new(word(0).into(), word(1) * 1000);
        all.push((time, u16::from_be_bytes([frame[34], frame[35]]), &frame[HEADERS[2]..]));
    }
    all
}

#[test]
fn aces_patch_gives_its_own_records_for_the_requests_that_it_answered() {
    let folder = tempfile::tempdir().unwrap();
    for kind in DatKind::ALL {
        let mut writer = DatWriter::new(kind);
        if kind == DatKind::Portal {
            writer.begin_iteration();
        }
        writer.write(folder.path().join(kind.file_name())).unwrap();
    }
    let mut dats = Dats::open(folder.path()).unwrap();
    let mut login = Login::new("ada", "throwaway".to_owned().into()).unwrap().with_dats(&dats);
    (login.choice, login.overlay) = (Choice::NamedOrNew("ada".into()), Some(folder.path().join("overlay")));
    let (mut session, mut sent, mut steps) = (Session::new(login), Vec::new(), Vec::new());
    for (now, port, bytes) in datagrams(include_bytes!("../patch.pcap")) {
        match port {
            9000 => session.receive(now, Port::Main, bytes),
            9001 => session.receive(now, Port::Second, bytes),
            _ => {}
        }
        sent.extend(std::iter::from_fn(|| session.transmit(now)).flat_map(|it| it.1));
        while let Some(event) = session.poll() {
            match event {
                Event::Patched(patches) => dats = dats.patched(&patches),
                Event::Patching(PatchProgress { done: 0, total }) => steps.push(format!("waits for {total}")),
                Event::Placed { location, teleported: true } => {
                    let has = |id: u32| dats.cell().entry(id).unwrap().is_some();
                    let cell = location.position.cell;
                    assert!(has(if cell.is_indoor() { cell.0 } else { cell.landblock().terrain_id() }), "{cell}");
                    steps.push("placed".into());
                }
                _ => {}
            }
        }
    }
    assert_eq!(steps, ["waits for 4", "waits for 3", "placed", "waits for 1", "placed"]);

    let theirs: Vec<(String, u32, usize, u32)> = serde_json::from_str(include_str!("../patch.json")).unwrap();
    assert_eq!(theirs.len(), 9);
    for (name, id, length, checksum) in theirs {
        let bytes = dats.files().find(|dat| dat.kind().name() == name).unwrap().bytes(id).unwrap().unwrap();
        assert_eq!((bytes.len(), crc32fast::hash(&bytes)), (length, checksum), "{id:08X}");
    }
    assert_eq!(Vec::from_iter(dats.files().map(|dat| dat.iteration().unwrap().total)), [5, 3, 2, 2]);

    let (mut requests, mut compressed) = (0, Vec::new());
    for Recorded { traffic, bytes, .. } in recorded("patch").0 {
        match traffic {
            Traffic::Client(Some(ClientMessage::DataVersions(_) | ClientMessage::AskForCell(_))) => {
                assert!(sent.windows(bytes.len()).any(|it| it == bytes), "{bytes:02X?}");
                requests += 1;
            }
            Traffic::Server(Ok(ServerMessage::Lobby(LobbyMessage::Patch(PatchMessage::Record(record))))) => {
                compressed.push(record.is_compressed);
            }
            _ => {}
        }
    }
    assert!(requests == 5 && compressed.len() == 9 && compressed.contains(&true) && compressed.contains(&false));
}
