//! Ids, as people type them and as all output spells them.

use serde::{Serialize, Serializer};
use std::fmt::{self, Display};

#[derive(Clone, Copy)]
pub(crate) struct Id(pub(crate) u32);

impl Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:08X}", self.0)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A hexadecimal number, with or without `0x`, in either case.
pub(crate) struct Typed {
    pub(crate) value: u32,
    /// Four digits or fewer name a landblock, where one is allowed.
    pub(crate) is_short: bool,
}

impl Typed {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        let digits = text.strip_prefix("0x").unwrap_or(&text);
        Some(Self { value: u32::from_str_radix(digits, 16).ok()?, is_short: digits.len() <= 4 })
    }
}
