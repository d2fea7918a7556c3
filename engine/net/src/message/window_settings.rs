//! Finds the end of the original client's window settings, which have no length.

use crate::wire::{Malformed, Parsed, Reader};

/// The original's have two levels.
const DEPTH: u32 = 4;

pub(super) fn skip(r: &mut Reader) -> Parsed<()> {
    r.skip(4)?;
    skip_entries(r, DEPTH)?;
    r.align();
    Ok(())
}

fn skip_entries(r: &mut Reader, depth: u32) -> Parsed<()> {
    let [_buckets, count] = r.get::<[u8; 2]>()?;
    for _ in 0..count {
        let [key, _again] = r.get::<[u32; 2]>()?;
        match key ^ 0x1000_0000 {
            0x80 | 0x81 | 0x86..=0x89 => r.skip(4)?,
            0x8A => r.skip(1)?,
            0x7F => r.skip(8)?,
            0x8C if depth > 0 => _ = r.counted(|r| r.skip(4).and_then(|()| skip_entries(r, depth - 1)))?,
            0x8D => skip_title(r)?,
            _ => return Err(Malformed("a window setting has an unknown key")),
        }
    }
    Ok(())
}

/// A reference to one of the game's texts, or the user's own.
fn skip_title(r: &mut Reader) -> Parsed<()> {
    if r.u8()? == 0 { r.skip(8) } else { r.wide_text().map(drop) }?;
    r.skip(6)
}
