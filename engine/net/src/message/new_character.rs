//! The request for a new character.

use super::Training;
use crate::wire::{Parsed, Reader, Writer};

/// The choices that make a character; [`Rules::new_character`](crate::Rules::new_character) gives valid ones to start
/// from. Each is a key or an index in the [`CreationTable`](storm_dat::CreationTable).
#[derive(Clone, Debug, PartialEq)]
pub struct NewCharacter {
    /// A session fills it in.
    pub account: String,
    /// A key.
    pub heritage: u32,
    /// A key of the heritage's.
    pub gender: u32,
    /// Eyes, nose, mouth, hair colour, eye colour, hair style.
    pub face: [u32; 6],
    /// The style and dye of hat, shirt, trousers and shoes. A hat may be [`Self::NO_HAT`].
    pub clothes: [[u32; 2]; 4],
    /// Of skin, hair and the four garments, from 0 to 1.
    pub shades: [f64; 6],
    /// It only decides the title.
    pub template: u32,
    /// Strength, endurance, coordination, quickness, focus, self.
    pub attributes: [u32; 6],
    /// In the account's list; a session fills it in.
    pub slot: u32,
    /// ACE does not use it.
    pub class: u32,
    /// By skill id. ACE takes exactly [`Self::SKILLS`].
    pub training: Vec<Training>,
    /// As the user typed it.
    pub name: String,
    /// One of the heritage's.
    pub start_area: u32,
}

impl NewCharacter {
    /// The style of no hat.
    pub const NO_HAT: u32 = u32::MAX;
    /// How many skill ids there are.
    pub const SKILLS: u32 = 55;

    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
        let (account, [_version, heritage, gender]) = (r.text()?, r.array(Reader::u32)?);
        Ok(Self {
            account,
            heritage,
            gender,
            face: r.array(Reader::u32)?,
            clothes: r.array(|r| r.array(Reader::u32))?,
            shades: r.array(Reader::f64)?,
            template: r.u32()?,
            attributes: r.array(Reader::u32)?,
            slot: r.u32()?,
            class: r.u32()?,
            training: r.get()?,
            name: r.text()?,
            start_area: r.u32()?,
        })
    }

    pub(super) fn write(&self, w: &mut Writer) {
        w.text(&self.account).words(&[1, self.heritage, self.gender]);
        w.words(&self.face).words(self.clothes.as_flattened()).bytes(self.shades.map(f64::to_le_bytes).as_flattened());
        w.words(&[self.template]).words(&self.attributes);
        w.words(&[self.slot, self.class]).put(&self.training).text(&self.name);
        // The original ends with a sum of the main choices, which ACE does not read.
        let styles = self.clothes.map(|[style, _]| style);
        let summed = [&[self.heritage, self.gender, self.template][..], &self.face, &styles, &self.attributes];
        w.words(&[self.start_area, 0, 0, summed.concat().into_iter().fold(0, u32::wrapping_add)]);
    }
}
