//! What a character has and is: items, their icons and clothes, and the tables of skills and creation.

mod clothes;
mod gear;
mod glyphs;
mod goods;
mod market;
mod spells;
mod tables;

use crate::records::Records;

pub(super) use goods::add_icon;
pub use goods::{Good, Make, Role};
pub use market::{Fixture, Market, market, waymark};
pub use spells::Magic;
pub use tables::experience;

pub(super) fn add(records: &mut Records) {
    [clothes::add, gear::add, goods::add, spells::add, tables::add].into_iter().for_each(|add| add(records));
}
