//! Dats that are later than the player's, for ACE to patch from, and a comparison with what the player ends up with.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::{RngCore, SeedableRng};
use serde_json::json;
use storm_dat::{Dat, DatKind, DatWriter, Dats, EnvCell, Iteration, LandBlock, LandBlockInfo, Overlay};

/// The folder with ACE's files.
const LATER: &str = "later";
/// Ada's. They already have the one large record, so that her recording stays small. Bo has the plain demo.
const OWN: &str = "own";

/// It does not compress.
fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    rand_pcg::Pcg32::seed_from_u64(length as u64).fill_bytes(&mut bytes);
    bytes
}

fn records(dat: &Dat) -> impl Iterator<Item = Result<(u32, Vec<u8>)>> {
    dat.entries(0..=Iteration::ID - 1).map(|entry| Ok((entry.clone()?.id, dat.read(&entry?)?.into_owned())))
}

/// Paves the town and a landblock in view of it, and changes a building, a room and the dungeon.
fn change_cells(demo: &Dats, cell: &mut DatWriter) -> Result<()> {
    let town = storm_demo::market().merchant.place.cell.landblock();
    for block in [Some(town), town.step(3, 0)].into_iter().flatten() {
        let land: LandBlock = demo.get(block.terrain_id())?;
        cell.insert(&LandBlock { terrain: land.terrain.map(|it| it | 1), ..land });
    }
    let mut info: LandBlockInfo = demo.get(town.info_id())?;
    info.objects.truncate(3);
    cell.insert(&info);
    cell.begin_iteration();
    for id in [*town.room_ids().start(), storm_demo::population().portals[0].destination.cell.0] {
        let mut room: EnvCell = demo.get(id)?;
        room.surfaces.rotate_left(1);
        cell.insert(&room);
    }
    Ok(())
}

/// Also lists each record that ACE has to send Ada, with its length and checksum, in `patch.json`.
pub(crate) fn write() -> Result<()> {
    let (demo, mut changes) = (Dats::open("dats")?, Vec::new());
    [OWN, LATER].into_iter().try_for_each(fs::create_dir_all)?;
    for kind in DatKind::ALL {
        let mut writer = DatWriter::new(kind);
        for record in demo.file(kind).into_iter().flat_map(records) {
            let (id, bytes) = record?;
            writer.insert_bytes(id, bytes);
        }
        if kind == DatKind::Portal {
            writer.begin_iteration();
            writer.insert_bytes(0x0600_FF00, noise(3 << 20));
            writer.insert_bytes(0x0600_FF01, noise(10));
        }
        writer.write(Path::new(OWN).join(kind.file_name()))?;
        writer.begin_iteration();
        match kind {
            DatKind::Portal => {
                writer.insert_bytes(0x0600_FF01, noise(50).repeat(900));
                // An iteration with no records, and one after it.
                (0..2).for_each(|_| writer.begin_iteration());
                writer.insert_bytes(0x0600_FF02, noise(1501));
            }
            DatKind::Cell => change_cells(&demo, &mut writer)?,
            DatKind::HighRes => writer.insert_bytes(0x0600_FF03, noise(7).repeat(300)),
            DatKind::Language => writer.insert_bytes(0x2300_FF00, noise(33)),
        }
        let path = Path::new(LATER).join(kind.file_name());
        writer.write(&path)?;
        let own = Dat::open(Path::new(OWN).join(kind.file_name()))?;
        for record in records(&Dat::open(path)?) {
            let (id, bytes) = record?;
            if own.bytes(id)?.as_deref() != Some(&bytes) {
                changes.push(json!([kind.name(), id, bytes.len(), crc32fast::hash(&bytes)]));
            }
        }
    }
    Ok(fs::write("patch.json", json!(changes).to_string() + "\n")?)
}

/// Fails unless the files in `own`, under the one overlay in `patches`, have ACE's iterations and every one of its bytes.
pub(crate) fn compare(own: &str, patches: &str) -> Result<()> {
    let mut paths = fs::read_dir(patches)?.flatten().map(|entry| entry.path());
    let overlay = Overlay::open(paths.find(|it| it.extension() == Some("patch".as_ref())).unwrap_or_default())?;
    let later = Dats::open(LATER)?;
    for ours in Dats::open(own)?.patched(&overlay.patches()).files() {
        let (name, theirs) = (ours.kind().name(), later.file(ours.kind()).expect("ACE has every file"));
        let (all, wanted) = (records(ours).collect::<Result<Vec<_>>>()?, records(theirs).collect::<Result<Vec<_>>>()?);
        let differing = wanted.iter().zip(&all).find(|(wanted, found)| wanted != found).map(|it| it.0.0);
        ensure!(all == wanted, "the {name} file of {own} differs from ACE's, first at {differing:08X?}");
        ensure!(ours.iteration()? == theirs.iteration()?, "the {name} file of {own} has other iterations than ACE's");
        println!("{own}: the {name} file's {} records are ACE's, byte for byte", all.len());
    }
    Ok(())
}
