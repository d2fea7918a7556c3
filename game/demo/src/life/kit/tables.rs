//! The tables of skills, vitals, experience and creation, and the maps of icons.

use storm_dat::{
    CreationTable, ExperienceTable, Eyes, FaceStrip, Garment, Gender, HairStyle, Heritage, IconMaps, IdMap,
    ModelChanges, PartSwap, SkillCost, SkillTable, StartArea, Template, VitalTable,
};

use super::clothes::{SKIN_SET, shades_of};
use super::glyphs::*;
use super::goods::{Good, add_icon};
use crate::art::encode::Format;
use crate::art::glyph::{SIDE, backing};
use crate::art::{Picture, rgb};
use crate::life::human::{HUMAN, Piece};
use crate::life::skeleton::HEAD;
use crate::life::wardrobe::{BASE_PALETTE, BEARDED_FACE, DYES, EYE_DYES, FACE, HAIRS, SKINS, dye_palette, swap};
use crate::life::{COMBAT_TABLE, EFFECTS, FIRST_ICON};
use crate::records::{Records, frame, image_id};

/// A person, a chest, a sign, a book and a lifestone.
pub(super) const FIXTURE_ICONS: u16 = FIRST_ICON + 0x40;
const SKILL_ICONS: u16 = FIRST_ICON + 0x50;
const TILES: u16 = FIRST_ICON + 0x90;
/// By the number of an item type's bit, from 1.
const BACKINGS: [(u32, u32); 10] = [
    (1, 0x6A3A38),
    (2, 0x44546C),
    (3, 0x4C6450),
    (4, 0x5C4470),
    (6, 0x6C5C34),
    (7, 0x3C4C48),
    (10, 0x5C4C3C),
    (12, 0x34506C),
    (14, 0x585044),
    (IconMaps::PLAIN, 0x4C4C54),
];
/// For magic, and for what restores health, mana and stamina.
const OUTLINES: [(u32, u32); 5] =
    [(1, 0x58A8FF), (3, 0xF06050), (4, 0x6078F8), (5, 0xF0D050), (IconMaps::PLAIN, 0x14100C)];

/// The demo's own figures, which start near the game's.
pub fn experience() -> ExperienceTable {
    let totals = |first: f64, ranks: i32| {
        let cost = |rank: i32| (first * (1.0 + 0.52 * f64::from(rank)) * (1.0 + f64::from(rank * rank) / 900.0)) as u32;
        Vec::from_iter((0..=ranks).map(|rank| (0..rank).map(cost).sum::<u32>()))
    };
    let level = |level: u64| {
        (
            level.saturating_sub(1).pow(2) * (900 + 50 * level),
            u32::from(level > 1 && (level <= 10 || level.is_multiple_of(5))),
        )
    };
    ExperienceTable {
        id: ExperienceTable::ID,
        attributes: totals(110.0, 190),
        vitals: totals(73.0, 196),
        trained_skills: totals(58.0, 208),
        specialised_skills: totals(23.0, 226),
        levels: (0..=275).map(level).collect(),
    }
}

fn skills(records: &mut Records) -> SkillTable {
    let mut table = SkillTable::usual();
    for (id, skill) in &mut table.skills {
        let (glyph, dye, description) = match id {
            6 | 7 | 15 | 48 => (SHIELD, *id as usize % DYES.len(), "Helps you to come to no harm."),
            41 | 44 | 49 | 50 => (SWORD, 0, "Helps you to fight at close quarters."),
            45 | 46 | 51 | 52 => (DAGGER, 0, "Helps you to strike quickly."),
            37 | 47 => (BOW, 0, "Has to do with bows and what they shoot."),
            16 | 31..=34 | 43 | 54 => (STAR, [0, 2, 3, 4, 6, 7, 8][*id as usize % 7], "Helps you to work magic."),
            18 | 23 | 28..=30 | 40 => (HAMMER, 0, "Helps you to take things apart, and to better them."),
            22 | 24 => (BOOTS, 0, "Helps you to get about."),
            14 => (BOOK, 6, "Lets you use magical items."),
            21 => (BANDAGES, 0, "Helps you to dress wounds."),
            38 => (POTION, 4, "Lets you brew draughts."),
            39 => (BREAD, 0, "Lets you prepare food."),
            _ => (PERSON, *id as usize % DYES.len(), "Helps you to deal with others."),
        };
        (skill.icon, skill.description) = (add_icon(records, SKILL_ICONS + *id as u16, glyph, dye), description.into());
    }
    table
}

fn gender(name: &str, scale: u32, has_beards: bool) -> Gender {
    let hair = |piece: Piece| HairStyle {
        changes: ModelChanges { parts: vec![PartSwap { part: HEAD, model: piece.id() }], ..ModelChanges::default() },
        ..HairStyle::default()
    };
    // A server takes one swap from each strip, even if it changes nothing.
    let face = |new| ModelChanges { textures: vec![swap(HEAD, FACE, new)], ..ModelChanges::default() };
    let strip = |new| FaceStrip { icon: 0, changes: face(new) };
    let garment = |(name, good): (&str, Good)| {
        let (clothing_table, _) = good.make().clothing().expect("it is a garment");
        Garment { name: name.into(), clothing_table, class: good.class() }
    };
    let styles = if has_beards { [Piece::Head, Piece::LongHairedHead] } else { [Piece::LongHairedHead, Piece::Head] };
    Gender {
        name: name.into(),
        scale,
        setup: HUMAN.setup,
        sound_table: HUMAN.sound_table,
        motion_table: HUMAN.motion_table,
        script_table: EFFECTS,
        combat_table: COMBAT_TABLE,
        icon: image_id(FIXTURE_ICONS),
        base_palette: BASE_PALETTE,
        skin_colours: SKIN_SET,
        hair_colours: (0..HAIRS.len()).map(shades_of).collect(),
        hair_styles: styles.map(hair).into(),
        eye_colours: EYE_DYES.map(|dye| dye_palette(SKINS.len() + HAIRS.len() + dye)).into(),
        eyes: vec![Eyes { changes: face(FACE), ..Eyes::default() }],
        noses: vec![strip(FACE)],
        mouths: [FACE].into_iter().chain(has_beards.then_some(BEARDED_FACE)).map(strip).collect(),
        hats: [("Cap", Good::Cap), ("Brimmed hat", Good::Hat), ("Pointed hat", Good::WizardsHat)].map(garment).into(),
        shirts: [("Shirt", Good::Shirt), ("Tunic", Good::Tunic)].map(garment).into(),
        trousers: vec![garment(("Breeches", Good::Breeches))],
        shoes: vec![garment(("Boots", Good::Boots))],
        clothing_colours: (1..=DYES.len() as u32).cycle().skip(1).take(DYES.len()).collect(),
        ..Gender::default()
    }
}

fn creation() -> CreationTable {
    let template = |name: &str, icon: u16, attributes, trained: &[u32], specialised: &[u32]| Template {
        name: name.into(),
        icon: image_id(SKILL_ICONS + icon),
        title: 0,
        attributes,
        trained: trained.into(),
        specialised: specialised.into(),
    };
    let templates = vec![
        template("Adventurer", 24, [55; 6], &[], &[]),
        template("Soldier", 44, [100, 60, 100, 50, 10, 10], &[21, 7], &[44, 6, 48]),
        template("Archer", 47, [40, 40, 100, 100, 40, 10], &[21, 37, 32], &[47, 6]),
        template("Mage", 34, [30, 50, 10, 40, 100, 100], &[16, 33], &[34]),
    ];
    let heritage = |name: &str, height: u32, gift: u32| Heritage {
        name: name.into(),
        icon: image_id(FIXTURE_ICONS),
        setup: HUMAN.setup,
        attribute_credits: 330,
        skill_credits: 52,
        start_areas: vec![0],
        skill_costs: vec![SkillCost { skill: gift, training: 0, specialising: 4 }],
        templates: templates.clone(),
        genders: vec![(1, gender("Male", height, true)), (2, gender("Female", height - 6, false))],
        ..Heritage::default()
    };
    let places = crate::places::place("town").map(|start| (start.cell.0, frame(start.pose))).into_iter().collect();
    CreationTable {
        id: CreationTable::ID,
        unknown: 0,
        start_areas: vec![StartArea { name: "The town".into(), places }],
        heritages: vec![
            (1, heritage("Lakelander", 100, 39)),
            (2, heritage("Highlander", 106, 35)),
            (3, heritage("Forester", 96, 37)),
        ],
    }
}

fn add_icon_maps(records: &mut Records) {
    let mut numbers = TILES..;
    let mut tile = |picture: Picture| records.add_image(numbers.next().expect("it has no end"), &picture, Format::Argb);
    let backings = BACKINGS.map(|(key, tone)| (key, tile(Picture::paint(SIDE, |u, v| backing(tone, u, v)))));
    let outlines = OUTLINES.map(|(key, tone)| (key, tile(Picture::paint(SIDE, |_, _| rgb(tone)))));
    let maps = [(IconMaps::ITEM_BACKINGS, IdMap::ROOT + 1), (IconMaps::ITEM_OUTLINES, IdMap::ROOT + 2)];
    for (id, ids) in (IdMap::ROOT..).zip([&maps[..], &backings, &outlines]) {
        records.add(&IdMap { id, ids: ids.into(), ..IdMap::default() });
    }
}

pub(super) fn add(records: &mut Records) {
    for (number, glyph) in (FIXTURE_ICONS..).zip([PERSON, CHEST, SIGN, BOOK, GEM]) {
        add_icon(records, number, glyph, 0);
    }

    let skills = skills(records);
    records.add(&skills);

    records.add(&VitalTable::usual());
    records.add(&experience());
    records.add(&creation());
    add_icon_maps(records);
}
