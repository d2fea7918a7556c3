//! A vendor's stock and prices.

use super::{Weenie, item_type};
use crate::wire::{Field, Parsed, Reader, layouts};

/// What every vendor asks for a trade note. All pay its value.
const TRADE_NOTE_RATE: f32 = 1.15;

layouts! {
    /// It comes when a vendor is used, and again with each deal.
    pub struct Vendor {
        pub guid: u32,
        /// Bits of [`item_type`].
        pub types_bought: u32,
        /// Of one item that it buys.
        pub least_value: i32,
        /// Likewise; none if it is not above 0.
        pub greatest_value: i32,
        pub buys_magic: bool,
        /// The share of an item's value that it pays.
        pub paying_rate: f32,
        pub charging_rate: f32,
        /// The class of the items that it takes in place of coins, or 0.
        pub currency: u32,
        /// How many of those the player has.
        pub currency_held: u32,
        pub currency_name: String,
        pub stock: Vec<Ware>,
    }
}

/// Something for sale. It is not created in the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ware {
    /// To buy or appraise it by.
    pub guid: u32,
    /// `None` if there is no end to them.
    pub amount: Option<u32>,
    /// What it is.
    pub weenie: Weenie,
}

impl Field for Ware {
    fn read(r: &mut Reader) -> Parsed<Self> {
        // A signed number of 24 bits.
        let amount = u32::try_from(r.i32()? << 8 >> 8).ok();
        Ok(Self { amount, guid: r.get()?, weenie: Weenie::read(r)? })
    }
}

impl Ware {
    /// How many are bought by asking for `wanted`. ACE parts with a stack that it has bought only as a whole.
    pub fn dealt(&self, wanted: u32) -> u32 {
        match self.amount {
            Some(all) if wanted > 0 && all == self.weenie.count() => all,
            left => wanted.min(left.unwrap_or(u16::MAX.into())),
        }
    }
}

fn value_of(item: &Weenie, amount: u32) -> f32 {
    (u64::from(item.value.unwrap_or(0)) * u64::from(amount) / u64::from(item.count())) as f32
}

impl Vendor {
    /// What it asks for so many of an item. Each stack that they fill is rounded by itself.
    pub fn price(&self, item: &Weenie, amount: u32) -> u64 {
        let rate = if item.item_type == item_type::TRADE_NOTE { TRADE_NOTE_RATE } else { self.charging_rate };
        let of_stack = |size| (f64::from(rate * value_of(item, size)) - 0.1).ceil().clamp(1.0, u32::MAX.into()) as u64;
        let largest = u32::from(item.largest_stack.unwrap_or(1).max(1));
        let rest = Some(amount % largest).filter(|&rest| rest > 0);
        u64::from(amount / largest) * of_stack(largest) + rest.map_or(0, of_stack)
    }

    /// What it pays for so many of a stack; `None` if it does not buy such things.
    pub fn offer(&self, item: &Weenie, amount: u32) -> Option<u64> {
        let is_note = item.item_type == item_type::TRADE_NOTE;
        let each = i64::from(item.value.filter(|&value| value > 0)? / item.count());
        let is_too_dear = self.greatest_value > 0 && each > self.greatest_value.into();
        let is_in_range = is_note || each >= self.least_value.into() && !is_too_dear;
        let rate = if is_note { 1.0 } else { self.paying_rate };
        let offer = (f64::from(rate * value_of(item, amount)) + 0.1).clamp(1.0, u32::MAX.into()) as u64;
        (item.item_type & self.types_bought != 0 && is_in_range).then_some(offer)
    }

    /// The one with this guid.
    pub fn ware(&self, guid: u32) -> Option<&Ware> {
        self.stock.iter().find(|ware| ware.guid == guid)
    }
}
