//! Running a house. Servers answer in words.

use crate::wire::actions;

actions! {
    /// What the player does about its house.
    pub enum HouseAction {
        /// Which house the player has, if any.
        0x021E => Ask,
        0x021F => Abandon,
        0x0245 => AddGuest(name: String),
        0x0246 => RemoveGuest(name: String),
        0x025E => RemoveAllGuests,
        0x024D => ListGuests,
        0x0267 => AdmitAllegiance(is_on: bool),
        0x0247 => SetOpen(is_open: bool),
        0x0249 => ShareStorage { name: String, is_on: bool },
        0x025C => ShareStorageWithGuests,
        0x024C => ShareStorageWithNobody,
        0x0268 => ShareStorageWithAllegiance(is_on: bool),
        0x024A => Boot(name: String),
        0x025F => BootAll,
        0x0266 => ShowHooks(is_on: bool),
        /// 1 cottages, 2 villas, 3 mansions, 4 apartments.
        0x0270 => ListVacant(kind: u32),
    }
}
