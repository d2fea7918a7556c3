//! Finding and combining the files of an installation.

use crate::{assert_fails, words, write_dat};
use std::fs;
use storm_dat::DatKind::{Cell, HighRes, Language, Portal};
use storm_dat::*;
use tempfile::tempdir;

#[test]
fn files_are_found_in_any_case_read_only_and_open_elsewhere() {
    let temporary = tempdir().unwrap();
    let folder = temporary.path().join("Jeux vidéo/Asheron's Call");
    let names = [(Portal, "CLIENT_PORTAL.DAT"), (Cell, "Client_Cell_1.dat"), (Language, "client_local_Deutsch.DAT")];
    let _other_client = names.map(|(kind, name)| {
        fs::rename(write_dat(&folder, kind, []), folder.join(name)).unwrap();
        let file = fs::File::options().write(true).open(folder.join(name)).unwrap();
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        file.set_permissions(permissions).unwrap();
        file
    });
    for path in ["", names[0].1, names[1].1, names[2].1] {
        let dats = Dats::open(folder.join(path)).unwrap();
        assert!(dats.portal().path().ends_with(names[0].1) && dats.cell().path().ends_with(names[1].1));
        assert!(dats.highres().is_none() && dats.language().is_some());
    }
}

#[test]
fn a_named_file_is_the_one_used() {
    let folder = tempdir().unwrap();
    let backup = folder.path().join("backup.dat");
    fs::rename(write_dat(folder.path(), Portal, []), &backup).unwrap();
    write_dat(folder.path(), Portal, []);
    write_dat(folder.path(), Cell, []);
    assert_eq!(Dats::open(&backup).unwrap().portal().path(), backup);
}

#[test]
fn a_wrong_folder_says_what_is_wrong() {
    let temporary = tempdir().unwrap();
    let folder = temporary.path();
    assert_fails(Dats::open(folder.join("nowhere")), &["nowhere"]);
    assert_fails(Dats::open(folder), &["no client_portal.dat"]);
    fs::write(folder.join("Portal.dat"), [vec![0; 0x12C], words(&[0x5442]), vec![0; 999]].concat()).unwrap();
    assert_fails(Dats::open(folder), &["Portal.dat", "before June 2005"]);
    let portal = write_dat(folder, Portal, []);
    assert_fails(Dats::open(folder), &["no client_cell_1.dat"]);
    for (kind, cause) in [(Cell, "a cell file"), (HighRes, "a highres file")] {
        fs::copy(write_dat(folder, kind, []), &portal).unwrap();
        assert_fails(Dats::open(folder), &["client_portal.dat", cause]);
        assert_fails(Dats::open(&portal), &["client_portal.dat", cause]);
    }
}

#[test]
fn records_come_from_the_file_of_their_kind() {
    const ID: u32 = 0x0400_FFFF;
    let folder = tempdir().unwrap();
    let (palette, land) = (Palette { id: ID, colors: vec![1] }, LandBlock { id: ID, ..Default::default() });
    write_dat(folder.path(), Portal, [(ID, palette.encode()), (0x0400_0001, vec![1])]);
    write_dat(folder.path(), Cell, [(ID, land.encode())]);
    let dats = Dats::open(folder.path()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(dats.get(ID), Ok(palette)));
        scope.spawn(|| assert_eq!(dats.get(ID), Ok(land)));
    });
    assert_eq!(dats.find::<GfxObj>(0), Ok(None));
    assert_fails(dats.get::<EnvCell>(0x0101_0100), &["client_cell_1.dat", "0x01010100", "no such EnvCell"]);
    assert_fails(dats.get::<PaletteSet>(ID), &["0x0400FFFF", "no PaletteSet"]);
    assert_fails(dats.get::<EnvCell>(Iteration::ID), &["no EnvCell"]);
    assert_fails(dats.get::<Palette>(0x0400_0001), &["client_portal.dat", "0x04000001", "ends early"]);
}

#[test]
fn the_better_image_needs_the_high_resolution_file() {
    let [plain, better, best, absent] = [0x0600_0001, 0x0600_0002, 0x0600_0003, 0x0600_0004];
    let image = |id| (id, RenderSurface { id, ..Default::default() }.encode());
    let folder = tempdir().unwrap();
    let choose = |ids: &[u32]| {
        let texture = SurfaceTexture { textures: ids.to_vec(), ..Default::default() };
        Dats::open(folder.path())?.image_of(&texture).map(|image| image.id)
    };
    let choices = || [&[plain][..], &[better, plain], &[best, plain], &[absent, plain]].map(|ids| choose(ids).unwrap());
    write_dat(folder.path(), Portal, [image(plain), image(better)]);
    write_dat(folder.path(), Cell, []);
    assert_eq!(choices(), [plain; 4]);
    write_dat(folder.path(), HighRes, [image(best)]);
    assert_eq!(choices(), [plain, better, best, plain]);
    assert_fails(choose(&[]), &["lists no image"]);
}
