//! Layered icons.

use storm_dat::*;

use crate::write_dat;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const CLEAR: [u8; 4] = [0; 4];

/// Upright stripes.
fn image(low: u32, stripes: &[[u8; 4]]) -> (u32, Vec<u8>) {
    let (id, format, width) = (0x0600_0000 + low, RenderSurface::A8R8G8B8, stripes.len() as i32);
    let source_data = stripes.iter().flat_map(|&[r, g, b, a]| [b, g, r, a]).collect();
    (id, RenderSurface { id, format, width, height: 1, source_data, ..Default::default() }.encode())
}

fn with_dats(has_maps: bool, job: impl FnOnce(&Dats)) {
    let map = |id: u32, base: u32, ids: &[(u32, u32)]| {
        let (id, ids) = (IdMap::ROOT + id, ids.iter().map(|&(key, low)| (key, base + low)).collect());
        (id, IdMap { id, ids, ..IdMap::default() }.encode())
    };
    let maps = [
        map(0, IdMap::ROOT, &[(0x1000_0004, 1), (0x1000_0005, 2), (0x1000_0006, 3), (0x1000_0007, 4)]),
        map(1, 0x0600_0000, &[(3, 1), (0x21, 9)]),
        map(2, 0x0600_0000, &[(1, 2), (0x21, 8)]),
        map(3, 0x0600_0000, &[(7, 17)]),
        map(4, 0x0600_0000, &[(1, 11), (2, 12), (3, 13), (4, 14)]),
    ];
    let images = [
        image(1, &[BLUE]),
        image(2, &[GREEN]),
        image(3, &[CLEAR, CLEAR, CLEAR, WHITE]),
        image(4, &[CLEAR, WHITE, RED, CLEAR]),
        image(5, &[CLEAR, CLEAR, [0, 0, 0, 128], CLEAR]),
    ];
    let folder = tempfile::tempdir().unwrap();
    write_dat(folder.path(), DatKind::Portal, images.into_iter().chain(maps.into_iter().filter(|_| has_maps)));
    write_dat(folder.path(), DatKind::Cell, []);
    job(&Dats::open(folder.path()).unwrap());
}

fn stripes(icon: Icon, dats: &Dats) -> [[u8; 4]; 4] {
    let pixels = icon.compose(dats);
    [0, 8, 16, 24].map(|x| pixels.rgba.as_chunks().0[16 * 32 + x])
}

#[test]
fn layers_lie_in_order_and_only_the_top_two_lose_their_white() {
    with_dats(true, |dats| {
        let own = |icon| Icon { underlay: 0x0600_0003, picture: 0x0600_0004, overlay: 0x0600_0005, ..icon };
        let maps = IconMaps::new(dats);
        let [backing, outline, shaded, underlay] = stripes(own(maps.item(0x84, 0x5)), dats);
        assert_eq!([backing, outline, underlay], [BLUE, GREEN, WHITE]);
        assert!(matches!(shaded, [126..=128, 0, 0, 255]), "{shaded:?}");
        assert_eq!(maps.item(0, 0), Icon { backing: 0x0600_0009, outline: 0x0600_0008, ..Icon::default() });
    });
}

#[test]
fn a_spell_shows_its_scarab_and_whom_it_is_for() {
    with_dats(true, |dats| {
        let layers = |flags| {
            let icon = IconMaps::new(dats).spell(&Spell { flags, components: vec![110, 1], ..Spell::default() });
            [icon.backing, icon.outline, icon.overlay].map(|id| id & 0xFF)
        };
        assert_eq!([0x10, 0x8, 0x2008].map(layers), [[17, 11, 0], [17, 12, 13], [17, 12, 14]]);
    });
}

#[test]
fn without_maps_or_a_picture_an_icon_is_plain() {
    with_dats(false, |dats| {
        let bare = IconMaps::new(dats).item(0x4, 0x1);
        assert_eq!(stripes(Icon { picture: 0x0600_0004, ..bare }, dats), [CLEAR, [0, 0, 0, 255], RED, CLEAR]);
        assert_eq!(stripes(Icon { picture: 0x0600_0BAD, ..bare }, dats)[2], [150, 150, 150, 255]);
    });
}
