//! The files themselves: other readers open them, they never vary, and the cache keeps them safely.

use std::fs;
use std::io::Cursor;
use std::thread;

use asheron_rs::dat::DatDatabase;
use asheron_rs::dat::reader::{SyncDatFileReader, SyncFileRangeReader};
use storm_dat::{Palette, Surface, SurfaceTexture};
use storm_demo::Scale;
use storm_jobs::Pool;

use crate::{DEMO, all, both};

const FILES: [&str; 3] = ["client_portal.dat", "client_cell_1.dat", "client_highres.dat"];

#[test]
fn an_independent_reader_finds_the_same_records_and_all_decode() {
    let folder = tempfile::tempdir().unwrap();
    storm_demo::generate_stress(&folder, &Pool::new(2)).unwrap();
    let stress = storm_dat::Dats::open(folder.path()).unwrap();
    for dat in [&DEMO.dats, &stress].into_iter().flat_map(|dats| [dats.portal(), dats.cell()]) {
        let file = fs::read(dat.path()).unwrap();
        let peer = DatDatabase::read(&mut Cursor::new(&file)).unwrap();
        let mut listed = peer.list_files(true).unwrap();
        listed.sort_by_key(|entry| entry.object_id);
        assert_eq!(listed.len(), dat.entries(0..=u32::MAX).count());
        for (theirs, ours) in listed.iter().zip(dat.entries(0..=u32::MAX).map(Result::unwrap)) {
            let mut reader =
                SyncDatFileReader::new(theirs.file_size as usize, peer.header.block_size as usize).unwrap();
            let bytes =
                reader.read_file(&mut SyncFileRangeReader::new(Cursor::new(&file)), theirs.file_offset).unwrap();
            assert!(theirs.object_id == ours.id && bytes == *dat.read(&ours).unwrap(), "{:08X}", ours.id);
            assert!(dat.decode(&ours).unwrap().is_some());
        }
    }
}

#[test]
fn every_surface_in_use_leads_to_pixels() {
    for world in both() {
        let surfaces = all::<Surface>(world.dats.portal(), |id| id >> 24 == 0x08);
        let of_cells = world.cells.values().flat_map(|cell| &cell.surfaces);
        assert!(
            world.models.values().flat_map(|model| &model.surfaces).chain(of_cells).all(|id| surfaces.contains_key(id))
        );
        for (surface, texture) in surfaces.values().filter_map(|surface| Some((surface, surface.orig_texture_id?))) {
            let image = world.dats.image_of(&world.dats.get::<SurfaceTexture>(texture).unwrap()).unwrap();
            let palette = image.default_palette_id.map(|id| world.dats.get::<Palette>(id).unwrap());
            let cut_out = surface.r#type & Surface::CLIP_MAP != 0;
            let pixels = image.to_rgba(palette.as_ref(), cut_out).unwrap();
            let has_holes = pixels.rgba.as_chunks::<4>().0.iter().any(|texel| texel[3] < 255);
            assert_eq!(has_holes, cut_out || surface.r#type & Surface::ALPHA != 0, "{:08X}", surface.id);
        }
    }
}

#[test]
fn two_starts_at_once_share_one_world_and_clear_away_what_others_left() {
    let root = tempfile::tempdir().unwrap();
    let [stale, killed, foreign] =
        ["demo-world-0123456789abcdef-normal", "demo-world-unfinished", "shaders"].map(|name| root.path().join(name));
    for folder in [&stale, &killed, &foreign] {
        fs::create_dir(folder).unwrap();
        FILES.iter().for_each(|file| fs::write(folder.join(file), "not a dat").unwrap());
    }
    let start = || storm_demo::cached(root.path(), Scale::Normal, &Pool::new(1)).unwrap();
    let (one, other) = thread::scope(|scope| {
        let other = scope.spawn(start);
        (start(), other.join().unwrap())
    });
    assert_eq!(one, other);
    assert!(!stale.exists() && !killed.exists() && foreign.exists());
    // The shared world was made by two workers.
    assert!(FILES.iter().all(|file| fs::read(one.join(file)).unwrap() == fs::read(DEMO.folder.join(file)).unwrap()));

    fs::write(one.join("mark"), "").unwrap();
    assert!(start().join("mark").exists(), "a sound world is kept");

    let damaged = || storm_demo::damaged_in_cache(root.path(), Scale::Normal);
    let damages: [fn(&mut Vec<u8>); 3] = [|bytes| bytes.truncate(9999), Vec::clear, |bytes| bytes[99_999] ^= 1];
    for (file, damage) in FILES.into_iter().zip(damages).rev() {
        let mut bytes = fs::read(one.join(file)).unwrap();
        damage(&mut bytes);
        fs::write(one.join(file), bytes).unwrap();
        assert_eq!(damaged(), Some(one.join(file)));
    }
    assert!(start() == one && damaged().is_none());
    assert!(FILES.iter().all(|file| fs::read(one.join(file)).unwrap() == fs::read(DEMO.folder.join(file)).unwrap()));
}

#[test]
fn a_cache_that_cannot_be_made_is_named_in_the_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = storm_demo::cached(&file.path().join("below"), Scale::Normal, &Pool::new(1)).unwrap_err();
    assert!(error.to_string().contains("below"), "{error}");
}

#[test]
#[ignore = "writes half a gigabyte"]
fn the_retail_scale_only_adds_records() {
    let folder = tempfile::tempdir().unwrap();
    storm_demo::generate(folder.path(), Scale::Retail, &Pool::new(2)).unwrap();
    let dats = storm_dat::Dats::open(folder.path()).unwrap();
    let count = |kind: u32| dats.portal().entries(kind << 24..=kind << 24 | 0xFF_FFFF).count();
    assert!(dats.cell().entries(0..=u32::MAX).count() > 800_000 && count(0x01) > 15_000 && count(0x05) > 7_000);
    for (small, large, ids) in
        [(DEMO.dats.portal(), dats.portal(), 0..=u32::MAX), (DEMO.dats.cell(), dats.cell(), 0x7000_0000..=0x9000_0000)]
    {
        let inland = small
            .entries(ids)
            .map(Result::unwrap)
            .filter(|entry| small.kind() == storm_dat::DatKind::Portal || (2..253).contains(&(entry.id >> 16 & 0xFF)));
        inland.for_each(|entry| {
            assert!(large.bytes(entry.id).unwrap() == Some(small.read(&entry).unwrap()), "{:08X}", entry.id)
        });
    }
}
