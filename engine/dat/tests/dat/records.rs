//! Layouts that the conformance files lack, given as bytes, and what the encoder derives.

use crate::words;
use storm_dat::*;

#[test]
fn an_iteration_may_have_several_runs_and_lone_patches() {
    let bytes = words(&[8, -5_i32 as u32, 1, 9, -2_i32 as u32, 20]);
    assert_eq!(Iteration::decode(Iteration::ID, &bytes).unwrap().runs, [(-5, 1), (-1, 9), (-2, 20)]);
}

#[test]
fn strings_are_windows_1252_and_may_be_long_or_end_in_nul() {
    let nameless = Region::default().encode();
    let name = |stored: &[u8]| Region::decode(0, &[&nameless[..12], stored, &nameless[16..]].concat()).unwrap();
    assert_eq!(name(b"\x04\0\xE9\x80\x92\0..").region_name, "é€’");
    assert_eq!(name(b"\xFF\xFF\x02\0\0\0ab").region_name, "ab");
    for length in [0xFFFE, 0xFFFF, 0x1_0000] {
        let region = Region { region_name: "é".repeat(length), ..Region::default() };
        assert!(Region::decode(0, &region.encode()).unwrap() == region);
    }
}

#[test]
fn a_region_from_before_2012_has_no_sky_scripts() {
    const SCRIPT: u32 = 0x3300_ABCD;
    let region = |default_pes_object_id| {
        let sun = SkyObject { default_gfx_object_id: 5, default_pes_object_id, properties: 3, ..Default::default() };
        let day_groups = vec![DayGroup { sky_objects: vec![sun; 3], ..Default::default() }; 2];
        Region { parts_mask: 0x10, sky_info: Some(SkyInfo { day_groups, ..Default::default() }), ..Default::default() }
    };
    let old: Vec<_> =
        region(SCRIPT).encode().chunks(4).filter(|word| *word != SCRIPT.to_le_bytes()).flatten().copied().collect();
    assert_eq!(Region::decode(0, &old).unwrap(), region(0));
}

#[test]
fn hook_zero_and_nested_sound_tables_decode() {
    let script = PhysicsScript::decode(1, &words(&[1, 1, 0, 0, 0, 1])).unwrap();
    assert_eq!(script.script_data[0].hook, Hook { direction: 1, kind: HookKind::Nothing });
    let table = SoundTable::decode(1, &words(&[1, 0, 0, 1, 7, 0, 1, 8, 1, 99, 0, 0, 0, 0])).unwrap();
    assert_eq!((table.children[0].children[0].key, table.children[0].children[0].entries[0].id), (8, 99));
}

#[test]
fn presence_bits_follow_the_options_and_other_bits_stay() {
    let cell = EnvCell { flags: 0x103, restriction_obj: Some(5), ..Default::default() };
    assert_eq!(EnvCell::decode(0, &cell.encode()).unwrap().flags, 0x109);
    let textured = Surface { r#type: Surface::ALPHA, orig_texture_id: Some(5), ..Default::default() };
    assert_eq!(Surface::decode(0, &textured.encode()).unwrap().r#type, Surface::ALPHA | Surface::IMAGE);

    let polygon = Polygon { stippling: 1, sides_type: 2, vertex_ids: vec![0, 1, 2].into(), ..Default::default() };
    let tree = Some(Tree::new(TreeKind::Drawing));
    let model = GfxObj { flags: 0xD, polygons: Some(vec![(0, polygon)]), drawing_bsp: tree, ..Default::default() };
    let decoded = GfxObj::decode(0, &model.encode()).unwrap();
    assert_eq!((decoded.flags, decoded.polygons.unwrap()[0].1.stippling), (6, 13));
}

#[test]
fn a_built_tree_gets_the_tags_of_its_shape() {
    let (plane, sphere) = Default::default();
    let portal = TreePortal { poly_id: 4, portal_index: 1 };
    let mut tree = Tree::new(TreeKind::Drawing);
    let root = tree.add_split(plane, sphere, &[1, 2], &[]);
    let end = tree.add_split(plane, sphere, &[3], &[]);
    let door = tree.add_split(plane, sphere, &[], &[portal]);
    let middle = tree.add_split(plane, sphere, &[], &[]);
    tree.link(root, Some(door), Some(middle));
    tree.link(middle, None, Some(end));
    tree.link(door, None, None);
    let model = GfxObj { polygons: Some(Vec::new()), drawing_bsp: Some(tree.clone()), ..Default::default() };

    let decoded = GfxObj::decode(0, &model.encode()).unwrap().drawing_bsp.unwrap();
    let tags: Vec<_> = decoded.nodes.iter().map(|node| &node.tag).collect();
    assert_eq!(tags, [b"BPIN", b"PORT", b"LEAF", b"LEAF", b"BpnN", b"BpIn"]);
    assert_eq!((decoded.polygons(&decoded.nodes[0]), decoded.portals(&decoded.nodes[1])), (&[1, 2][..], &[portal][..]));
    assert_eq!(decoded, tree);
    assert_ne!(decoded, Tree::new(TreeKind::Drawing));
}

#[test]
fn a_clip_map_makes_the_first_eight_indices_holes() {
    let palette = Palette { id: 0, colors: vec![0xFF10_2030; 9] };
    let source_data = vec![7, 0, 8, 0];
    let image =
        RenderSurface { format: RenderSurface::INDEX16, width: 2, height: 1, source_data, ..Default::default() };
    assert_eq!(image.to_rgba(Some(&palette), true).unwrap().rgba, [0, 0, 0, 0, 0x10, 0x20, 0x30, 0xFF]);
    assert_eq!(image.to_rgba(Some(&palette), false).unwrap().rgba, [0x10, 0x20, 0x30, 0xFF].repeat(2));
}

#[test]
fn short_block_data_is_padded_with_zeros() {
    let source_data = vec![0x00, 0xF8];
    let image = RenderSurface { format: RenderSurface::DXT1, width: 2, height: 2, source_data, ..Default::default() };
    assert_eq!(image.to_rgba(None, false).unwrap().rgba, [255, 0, 0, 255].repeat(4));
}
