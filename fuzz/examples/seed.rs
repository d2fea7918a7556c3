//! Fills `fuzz/corpus` from the folders of dat files and the capture files that the arguments name.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use storm_dat::{DatKind, DatWriter, Dats, Kind};
use storm_net::Recording;

const SEEDS_OF_A_KIND: usize = 40;
const LARGEST_SEED: usize = 16 << 10;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    for (index, path) in env::args_os().skip(1).map(PathBuf::from).enumerate() {
        if path.is_dir() { from_dats(index, &path)? } else { from_capture(index, &path)? }
    }
    // Two levels of directory, and chains of one to three blocks.
    let mut writer = DatWriter::new(DatKind::Cell);
    (1..64).for_each(|id| writer.insert_bytes(id, vec![1; if id % 30 == 0 { 600 } else { 1 }]));
    Ok(writer.write(seed("container", "written")?)?)
}

fn seed(target: &str, name: &str) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder)?;
    Ok(folder.join(name))
}

fn from_dats(index: usize, folder: &Path) -> Result<()> {
    let (dats, mut counts) = (Dats::open(folder)?, HashMap::<Kind, usize>::new());
    for dat in dats.files() {
        if dat.header().file_size < 128 << 10 {
            fs::copy(dat.path(), seed("container", &format!("{index}-{}", dat.kind().name()))?)?;
        }
        for entry in dat.entries(0..=u32::MAX).flatten().filter(|entry| entry.size as usize <= LARGEST_SEED) {
            let Some(kind) = Kind::of(dat.kind(), entry.id) else { continue };
            if *counts.entry(kind).and_modify(|count| *count += 1).or_default() < SEEDS_OF_A_KIND {
                let input = [&[kind as u8], &dat.read(&entry)?[..]].concat();
                fs::write(seed("records", &format!("{index}-{:08X}", entry.id))?, input)?;
            }
        }
    }
    Ok(())
}

fn from_capture(index: usize, path: &Path) -> Result<()> {
    let file = fs::read(path)?;
    fs::write(seed("packets", &format!("{index}-capture"))?, [b"C", &file[..file.len().min(LARGEST_SEED)]].concat())?;
    for (number, recorded) in (0..).zip(Recording::open(path)?) {
        let mut message = recorded?.bytes;
        fs::write(seed("packets", &format!("{index}-message-{number}"))?, [b"M", &message[..]].concat())?;
        // As one fragment, under each of the first few numbers, since only the next that is due gets through.
        message.resize(message.len().next_multiple_of(4).min(448), 0);
        let size = 16 + message.len() as u32;
        let packet = |due: u32| {
            let words = [due, 0x4, size / 4, due + number % 16, 0, size << 16 | 1, 9 << 16];
            words.into_iter().flat_map(u32::to_le_bytes).chain(message.clone())
        };
        let input = Vec::from_iter([b'P'].into_iter().chain((2..16).flat_map(packet)));
        fs::write(seed("packets", &format!("{index}-packets-{number}"))?, input)?;
    }
    Ok(())
}
