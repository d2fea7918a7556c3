//! What a new character may choose.

use super::{Frame, ModelChanges};
use crate::wire::{Byte, Packed, PackedTable};

sequential_structs! {
    /// Where new characters start, and their heritages by id.
    #[derive(Default)]
    struct CreationTable {
        id: u32,
        unknown: u32,
        start_areas: Vec<StartArea> => Packed,
        heritages: Vec<(u32, Heritage)> => PackedTable,
    }

    /// A town to start in.
    #[derive(Default)]
    struct StartArea {
        name: String => Packed,
        /// Each with its cell.
        places: Vec<(u32, Frame)> => Packed,
    }

    /// A people.
    #[derive(Default)]
    struct Heritage {
        name: String => Packed,
        icon: u32,
        setup: u32,
        /// The Setup that stands behind the preview.
        backdrop: u32,
        /// The most that the six attributes may add up to.
        attribute_credits: u32,
        skill_credits: u32,
        /// Indices into the table's.
        start_areas: Vec<u32> => Packed,
        other_start_areas: Vec<u32> => Packed,
        skill_costs: Vec<SkillCost> => Packed,
        templates: Vec<Template> => Packed,
        /// 1 male, 2 female.
        genders: Vec<(u32, Gender)> => PackedTable,
    }

    /// What a skill costs one heritage, in place of the skill table's figures.
    #[derive(Copy, Default)]
    struct SkillCost {
        skill: u32,
        training: i32,
        /// On top of training.
        specialising: i32,
    }

    /// A ready-made choice of attributes and skills.
    #[derive(Default)]
    struct Template {
        name: String => Packed,
        icon: u32,
        title: u32,
        /// Strength, endurance, coordination, quickness, focus, self.
        attributes: [u32; 6],
        trained: Vec<u32> => Packed,
        specialised: Vec<u32> => Packed,
    }

    /// The body and looks of one gender of a heritage.
    #[derive(Default)]
    struct Gender {
        name: String => Packed,
        /// In hundredths.
        scale: u32,
        setup: u32,
        sound_table: u32,
        icon: u32,
        base_palette: u32,
        /// A PaletteSet.
        skin_colours: u32,
        script_table: u32,
        motion_table: u32,
        combat_table: u32,
        base_changes: ModelChanges,
        /// PaletteSets.
        hair_colours: Vec<u32> => Packed,
        hair_styles: Vec<HairStyle> => Packed,
        /// Palettes.
        eye_colours: Vec<u32> => Packed,
        eyes: Vec<Eyes> => Packed,
        noses: Vec<FaceStrip> => Packed,
        mouths: Vec<FaceStrip> => Packed,
        hats: Vec<Garment> => Packed,
        shirts: Vec<Garment> => Packed,
        trousers: Vec<Garment> => Packed,
        shoes: Vec<Garment> => Packed,
        /// Keys of a ClothingTable's dyes.
        clothing_colours: Vec<u32> => Packed,
    }

    /// A head with its hair.
    #[derive(Default)]
    struct HairStyle {
        icon: u32,
        is_bald: bool => Byte,
        /// Replaces the gender's, unless it is 0.
        setup: u32,
        changes: ModelChanges,
    }

    /// The top of a face, under hair and without.
    #[derive(Default)]
    struct Eyes { icon: u32, bald_icon: u32, changes: ModelChanges, bald_changes: ModelChanges }

    /// A nose or a mouth.
    #[derive(Default)]
    struct FaceStrip { icon: u32, changes: ModelChanges }

    /// Something to wear at the start.
    #[derive(Default)]
    struct Garment {
        name: String => Packed,
        clothing_table: u32,
        /// Of the item that the server makes.
        class: u32,
    }
}

impl CreationTable {
    /// There is only one.
    pub const ID: u32 = 0x0E00_0002;
}
