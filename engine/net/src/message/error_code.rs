//! Words for the codes that a server sends in place of text.

use std::fmt;

use crate::wire::{Field, Parsed, Reader};

/// Each line is some codes in hexadecimal, a colon and their words. `{}` is the detail that comes with the code.
const WORDS: &str = include_str!("error_codes.txt");

/// Why something failed, or another notice that has a number. It displays as a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ErrorCode(pub u32);

#[allow(missing_docs, reason = "a code is described where its name is not enough")]
impl ErrorCode {
    /// Success, or a failure that is explained in another message.
    pub const NONE: Self = Self(0);
    pub const BUSY: Self = Self(0x1D);
    pub const CANNOT_GO_THERE: Self = Self(0x20);
    pub const CANCELLED: Self = Self(0x36);
    pub const GONE: Self = Self(0x37);
    pub const UNREACHABLE: Self = Self(0x39);
    pub const DEAD: Self = Self(0x3A);
    pub const SLOT_TAKEN: Self = Self(0x3F3);
    pub const NO_AMMUNITION: Self = Self(0x3F8);
    pub const UNKNOWN_SPELL: Self = Self(0x3FC);
    pub const NO_COMPONENTS: Self = Self(0x400);
    pub const NO_MANA: Self = Self(0x401);
    pub const FIZZLED: Self = Self(0x402);
    pub const NO_TARGET: Self = Self(0x42C);
    pub const NOT_WANTED: Self = Self(0x46A);
    pub const TRADED: Self = Self(0x529);
    pub const OUT_OF_RANGE: Self = Self(0x550);

    /// Not so for success, nor for the server's notes to itself that a move was cut short or an error has been told.
    pub fn is_worth_telling(self) -> bool {
        !matches!(self.0, 0 | 0x3B | 0x3C | 0x436 | 0x511)
    }

    /// The wording that has a place for `detail` if there is one, or else the one that has none.
    pub(super) fn word(self, detail: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_listed = |codes: &str| codes.split(' ').any(|code| u32::from_str_radix(code, 16) == Ok(self.0));
        let wordings = WORDS.lines().filter_map(|line| line.split_once(": ")).filter(|(codes, _)| is_listed(codes));
        let best = wordings.map(|(_, words)| words).min_by_key(|words| words.contains("{}") == detail.is_empty());
        match best.map(|words| words.split_once("{}").ok_or(words)) {
            Some(Ok(("", after))) if detail.is_empty() => write!(out, "Someone{after}"),
            Some(Ok((before, after))) if detail.is_empty() => write!(out, "{before}(unnamed){after}"),
            Some(Ok((before, after))) => write!(out, "{before}{detail}{after}"),
            Some(Err(words)) => out.write_str(words),
            None => write!(out, "The server reports code 0x{:04X}. {detail}", self.0),
        }
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.word("", out)
    }
}

impl Field for ErrorCode {
    fn read(r: &mut Reader) -> Parsed<Self> {
        r.u32().map(Self)
    }
}
