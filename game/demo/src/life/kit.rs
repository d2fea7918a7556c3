//! What a character has and is: items, their icons and clothes, and the tables of skills and creation.

mod clothes;
mod gear;
mod glyphs;
mod goods;
mod market;
mod tables;

use crate::records::Records;

pub use goods::{Good, Make, Role};
pub use market::{Fixture, Market, market};
pub use tables::{RING_SPELL, experience};

pub(super) fn add(records: &mut Records) {
    [clothes::add, gear::add, goods::add, tables::add].into_iter().for_each(|add| add(records));
}
