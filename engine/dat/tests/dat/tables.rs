//! The game's tables: stored bytes, the way back, and an independent reader.

use std::io::Cursor;

use storm_dat::*;

use crate::words;

fn spells() -> SpellTable {
    let spell = |name: &str, kind, duration, fading| Spell {
        name: name.into(),
        description: "Restores 10 – 25 points of the caster's health.".into(),
        school: 2,
        icon: 0x0600_1234,
        category: 67,
        flags: 0xC,
        mana: 15,
        range: 5.0,
        range_factor: 0.25,
        power: 50,
        formula_version: 1,
        kind,
        duration,
        fading,
        components: vec![2, 63, 7, 26, 41, 61],
        effects: [3, 31, 0],
        display_order: 9,
        target_type: 0x10,
        extra_mana: 4,
        ..Spell::default()
    };
    let spells = vec![
        (6, spell("Mend", 3, 0.0, [0.0; 2])),
        (2, spell("Vigour", 1, 1800.0, [0.5, -666.0])),
        (157, spell("Gate", 7, 60.0, [0.0; 2])),
    ];
    SpellTable { id: SpellTable::ID, spells, sets: vec![(4, SpellSet { tiers: vec![(2, vec![2, 6])] })] }
}

fn creation() -> CreationTable {
    let changes = ModelChanges {
        base_palette: 0x0400_007E,
        sub_palettes: vec![SubPalette { palette: 0x0401_02B6, offset: 3, length: 1 }],
        textures: vec![TextureSwap { part: 16, old: 0x0500_0098, new: 0x0500_9000 }],
        parts: vec![PartSwap { part: 16, model: 0x0100_4800 }],
    };
    let gender = Gender {
        name: "Woman".into(),
        scale: 100,
        combat_table: 0x3000_0000,
        base_changes: changes.clone(),
        hair_colours: vec![0x0F00_0001],
        hair_styles: vec![HairStyle { icon: 1, is_bald: true, setup: 2, changes: changes.clone() }],
        eyes: vec![Eyes { bald_changes: changes.clone(), ..Eyes::default() }],
        mouths: vec![FaceStrip { icon: 3, changes }],
        shoes: vec![Garment { name: "Clogs".into(), clothing_table: 0x1000_0001, class: 132 }],
        clothing_colours: (0..200).collect(),
        ..Gender::default()
    };
    let heritage = Heritage {
        name: "Islander".into(),
        attribute_credits: 330,
        skill_credits: 52,
        start_areas: vec![0],
        skill_costs: vec![SkillCost { skill: 14, training: 0, specialising: 2 }],
        templates: vec![Template { attributes: [10, 20, 30, 40, 50, 60], trained: vec![6], ..Template::default() }],
        genders: vec![(2, gender)],
        ..Heritage::default()
    };
    let start_areas = vec![StartArea { name: "Harbour".into(), places: vec![(0xA9B4_0019, Frame::default())] }];
    CreationTable { id: CreationTable::ID, unknown: 0, start_areas, heritages: vec![(1, heritage)] }
}

fn sample<T: Record + PartialEq + std::fmt::Debug>(record: T) -> (Kind, u32, Vec<u8>) {
    let bytes = record.encode();
    assert_eq!(T::decode(record.id(), &bytes).unwrap(), record);
    (T::KIND, record.id(), bytes)
}

/// One record of each kind of table, which has come back from its bytes.
pub(crate) fn samples() -> Vec<(Kind, u32, Vec<u8>)> {
    let [health, stamina, mana] = [([2, 0], 2), ([2, 0], 1), ([6, 0], 1)].map(|(of, by)| Formula::of(of, by));
    let skill = Skill { name: "Run".into(), specialising_cost: 4, formula: Formula::of([3, 0], 1), ..Skill::default() };
    let herb = Component { name: "Sage".into(), kind: 2, word: "Malar".into(), loss: 0.5, ..Component::default() };
    let slash = Manoeuvre { stance: 0x8000_003E, height: 2, attack_type: 4, least_skill: 0, motion: 0x1000_005C };
    let names = vec![KeyName { key: 1, name: "Lead".into() }];
    let sleeve = ClothedPart { part: 10, model: 0x0100_0001, textures: vec![(0x0500_0001, 0x0500_0002)] };
    let red = Dye { icon: 7, tints: vec![Tint { ranges: vec![(320, 64)], palette_set: 0x0F00_0002 }] };
    vec![
        sample(spells()),
        sample(creation()),
        sample(VitalTable { id: VitalTable::ID, health, stamina, mana }),
        sample(SkillTable { id: SkillTable::ID, skills: vec![(24, skill)] }),
        sample(ComponentTable { id: ComponentTable::ID, components: vec![(7, herb)] }),
        sample(CombatTable { id: 0x3000_0000, manoeuvres: vec![slash] }),
        sample(IdMap { id: IdMap::COMPONENT_CLASSES, ids: vec![(1, 691), (2, 689)], names, ..IdMap::default() }),
        sample(ClothingTable { id: 0x1000_0001, fits: vec![(0x0200_0001, vec![sleeve])], dyes: vec![(14, red)] }),
        sample(ExperienceTable {
            id: ExperienceTable::ID,
            attributes: vec![0, 110, 277],
            vitals: vec![0, 73],
            trained_skills: vec![0, 58],
            specialised_skills: vec![0],
            levels: vec![(0, 0), (0, 0), (1 << 33, 1)],
        }),
    ]
}

#[test]
fn each_table_is_found_by_its_id() {
    samples().into_iter().for_each(|(kind, id, _)| assert_eq!(Kind::of(DatKind::Portal, id), Some(kind)));
}

#[test]
fn another_reader_finds_the_same_spells_and_choices() {
    let theirs = asheron_rs::dat::file_types::SpellTable::read(&mut Cursor::new(spells().encode())).unwrap();
    assert_eq!((theirs.spells.len(), theirs.spell_set.len()), (3, 1));
    for (id, ours) in spells().spells {
        let theirs = &theirs.spells[&id];
        assert_eq!((&theirs.name, theirs.power, theirs.mana_mod), (&ours.name, ours.power, ours.extra_mana));
    }
    let (bytes, mut read) = (creation().encode(), Cursor::new(creation().encode()));
    // It starts after the id.
    read.set_position(4);
    let theirs = asheron_rs::dat::file_types::CharGen::read(&mut read).unwrap();
    assert_eq!((theirs.heritage_groups[0].skill_credits, read.position()), (52, bytes.len() as u64));
}

#[test]
fn a_packed_id_has_fourteen_bits_in_its_first_half_and_takes_two_halves_from_0x4000_on() {
    let table = |model| {
        let base_changes = ModelChanges { parts: vec![PartSwap { part: 16, model }], ..ModelChanges::default() };
        let heritage = Heritage { genders: vec![(1, Gender { base_changes, ..Gender::default() })], ..<_>::default() };
        CreationTable { heritages: vec![(1, heritage)], ..CreationTable::default() }
    };
    for (model, stored) in
        [(0x0100_3FFF, &[0xFF, 0x3F][..]), (0x0100_4000, &[0, 0x80, 0, 0x40]), (0x0334_5678, &[0x34, 0x82, 0x78, 0x56])]
    {
        let (bytes, changes) = (table(model).encode(), [&[0x11, 0, 0, 1, 16], stored].concat());
        assert!(bytes.windows(changes.len()).any(|found| found == changes), "{model:08X}");
        assert_eq!(CreationTable::decode(0, &bytes).unwrap(), table(model));
    }
}

#[test]
fn experience_lists_are_one_longer_than_their_highest_ranks() {
    let stored = words(&[ExperienceTable::ID, 1, 0, 0, 0, 1, 0, 110, 0, 0, 0, 0, 0, 5, 1, 0, 2]);
    let table = ExperienceTable::decode(ExperienceTable::ID, &stored).unwrap();
    assert_eq!((table.attributes, table.levels), (vec![0, 110], vec![(0, 0), (5 + (1 << 32), 2)]));
}

#[test]
fn a_formula_rounds_half_up_and_survives_any_numbers() {
    assert_eq!([3, 4].map(|level| Formula::of([2, 0], 2).apply(|_| level)), [2, 2]);
    assert_eq!(Formula::of([1, 4], 0).apply(|_| 100), 0);
    assert_eq!(Formula { weights: [u32::MAX; 2], ..Formula::of([1, 4], 1) }.apply(|_| u32::MAX), u32::MAX);
}
