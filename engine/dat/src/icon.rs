//! The icons of items and spells, which are several images laid over each other.

use crate::{Dats, IdMap, Pixels, Spell};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// An icon's layers, bottom first, as RenderSurface ids; 0 for none. Equal icons look the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Icon {
    /// Tells the kind of item, or the power of a spell.
    pub backing: u32,
    /// An item's own.
    pub underlay: u32,
    /// The thing itself.
    pub picture: u32,
    /// An item's own, or whom a spell is for.
    pub overlay: u32,
    /// No layer: its pixels replace the pure white ones of the last two. Without it they are black.
    pub outline: u32,
}

/// The images that go with all icons.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IconMaps {
    item_backings: IdMap,
    item_outlines: IdMap,
    spell_backings: IdMap,
    spell_marks: IdMap,
}

impl IconMaps {
    /// The key in [`IdMap::ROOT`] of the backings, by the number of an item type's lowest bit, counted from 1.
    pub const ITEM_BACKINGS: u32 = 0x1000_0004;
    /// Of the outlines, likewise by an item's icon effects.
    pub const ITEM_OUTLINES: u32 = 0x1000_0005;
    /// Of the backings by a spell's scarab power.
    pub const SPELL_BACKINGS: u32 = 0x1000_0006;
    /// Of the outlines of reversed spells (1) and others (2), and the overlays for self (3) and fellowship (4).
    pub const SPELL_MARKS: u32 = 0x1000_0007;
    /// In the items' maps, the key for no bit.
    pub const PLAIN: u32 = 0x21;

    /// A map that is missing or damaged leaves its layer out.
    pub fn new(dats: &Dats) -> Self {
        let root: IdMap = dats.get(IdMap::ROOT).unwrap_or_default();
        let [item_backings, item_outlines, spell_backings, spell_marks] =
            [Self::ITEM_BACKINGS, Self::ITEM_OUTLINES, Self::SPELL_BACKINGS, Self::SPELL_MARKS]
                .map(|key| root.get(key).and_then(|id| dats.get(id).ok()).unwrap_or_default());
        Self { item_backings, item_outlines, spell_backings, spell_marks }
    }

    /// The backing and the outline for an item's type and icon effects. The other layers are the item's own.
    pub fn item(&self, item_type: u32, effects: u32) -> Icon {
        let by_lowest_bit =
            |map: &IdMap, bits: u32| map.get(bits.trailing_zeros() + 1).or(map.get(Self::PLAIN)).unwrap_or(0);
        Icon {
            backing: by_lowest_bit(&self.item_backings, item_type),
            outline: by_lowest_bit(&self.item_outlines, effects),
            ..Icon::default()
        }
    }

    /// All of a spell's layers.
    pub fn spell(&self, spell: &Spell) -> Icon {
        let has = |flag: u32| spell.flags & flag != 0;
        let whom = if has(Spell::ON_FELLOWSHIP) { Some(4) } else { has(Spell::ON_SELF).then_some(3) };
        Icon {
            backing: self.spell_backings.get(spell.scarab_power()).unwrap_or(0),
            underlay: 0,
            picture: spell.icon,
            overlay: whom.and_then(|key| self.spell_marks.get(key)).unwrap_or(0),
            outline: self.spell_marks.get(if has(Spell::REVERSED) { 1 } else { 2 }).unwrap_or(0),
        }
    }
}

impl Icon {
    /// The width and height of the game's icons.
    pub const SIDE: u32 = 32;

    /// [`SIDE`](Self::SIDE) pixels square; an image of another size is scaled to that. One that is missing or damaged
    /// is left out, and a grey disc stands in for the picture. This reads the files, so keep the result.
    pub fn compose(&self, dats: &Dats) -> Pixels {
        let [backing, underlay, picture, overlay, outline] =
            [self.backing, self.underlay, self.picture, self.overlay, self.outline].map(|id| decoded(dats, id));
        let pixel = |x: u32, y: u32| {
            let of = |image: &Option<Pixels>| image.as_ref().map(|image| sample(image, x, y));
            let outlined = |colour| if colour == WHITE { of(&outline).unwrap_or(BLACK) } else { colour };
            let picture = of(&picture).or_else(|| disc(x, y));
            [of(&backing), of(&underlay), picture.map(outlined), of(&overlay).map(outlined)]
                .into_iter()
                .flatten()
                .fold([0; 4], laid_over)
        };
        let rgba = (0..Self::SIDE * Self::SIDE).flat_map(|at| pixel(at % Self::SIDE, at / Self::SIDE)).collect();
        Pixels { width: Self::SIDE, height: Self::SIDE, rgba }
    }
}

/// In whole numbers, so that what is opaque stays so.
fn laid_over(below: [u8; 4], above: [u8; 4]) -> [u8; 4] {
    let own = u32::from(above[3]);
    let rest = (u32::from(below[3]) * (255 - own) + 127) / 255;
    let mixed = |at: usize| (u32::from(above[at]) * own + u32::from(below[at]) * rest) / (own + rest).max(1);
    [mixed(0), mixed(1), mixed(2), own + rest].map(|channel| channel as u8)
}

fn decoded(dats: &Dats, id: u32) -> Option<Pixels> {
    dats.pixels_of(&dats.find(id).ok()??, false).ok()
}

fn sample(image: &Pixels, x: u32, y: u32) -> [u8; 4] {
    image.rgba.as_chunks().0[(y * image.height / Icon::SIDE * image.width + x * image.width / Icon::SIDE) as usize]
}

fn disc(x: u32, y: u32) -> Option<[u8; 4]> {
    let [x, y] = [x, y].map(|at| (2 * at + 1).abs_diff(Icon::SIDE));
    (x * x + y * y < 20 * 20).then_some([150, 150, 150, 255])
}
