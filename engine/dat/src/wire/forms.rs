//! Other stored forms of lists and text, as the game's tables use them.

use encoding_rs::WINDOWS_1252;

use super::{Reader, Wire, Writer};
use crate::Fault;

/// One way to store a `T`.
pub(crate) trait Form<T> {
    /// As [`Wire::MIN_SIZE`].
    const MIN_SIZE: usize;

    fn read(r: &mut Reader) -> Result<T, Fault>;

    fn write(value: &T, w: &mut Writer);
}

/// The type's own.
pub(crate) struct Usual;
/// After a count of one, two or four bytes, with no padding.
pub(crate) struct Packed;
/// A hash table's entries, after a u16 count and a u16 number of buckets.
pub(crate) struct Table;
/// A hash table's entries, after a byte that chooses its number of buckets and a packed count.
pub(crate) struct PackedTable;
/// Text with the halves of each byte exchanged.
pub(crate) struct Hidden;
/// A truth value in one byte.
pub(crate) struct Byte;
/// An id of a known kind, as its distance from the `FIRST` of that kind, in one u16 or two.
pub(crate) struct PackedId<const FIRST: u32>;

/// The game's readers only need it not to be 0.
const BUCKETS: u16 = 64;
/// Set in the first u16 of a [`PackedId`] that has two.
const TWO_WORDS: u16 = 0x8000;

impl<T: Wire> Form<T> for Usual {
    const MIN_SIZE: usize = T::MIN_SIZE;

    #[inline]
    fn read(r: &mut Reader) -> Result<T, Fault> {
        r.read()
    }

    #[inline]
    fn write(value: &T, w: &mut Writer) {
        w.put(value);
    }
}

impl<T: Wire> Form<Vec<T>> for Packed {
    const MIN_SIZE: usize = 1;

    fn read(r: &mut Reader) -> Result<Vec<T>, Fault> {
        r.packed_list()
    }

    fn write(items: &Vec<T>, w: &mut Writer) {
        w.packed_list(items);
    }
}

impl Form<String> for Packed {
    const MIN_SIZE: usize = 1;

    fn read(r: &mut Reader) -> Result<String, Fault> {
        r.packed_list().map(|bytes| text_of(&bytes))
    }

    fn write(text: &String, w: &mut Writer) {
        w.packed_list(&WINDOWS_1252.encode(text).0);
    }
}

impl<T: Wire> Form<Vec<T>> for Table {
    const MIN_SIZE: usize = 4;

    fn read(r: &mut Reader) -> Result<Vec<T>, Fault> {
        let [count, _buckets]: [u16; 2] = r.read()?;
        r.many(count)
    }

    fn write(entries: &Vec<T>, w: &mut Writer) {
        w.count::<u16>(entries.len()).put(&BUCKETS).many(entries);
    }
}

impl<T: Wire> Form<Vec<T>> for PackedTable {
    const MIN_SIZE: usize = 2;

    fn read(r: &mut Reader) -> Result<Vec<T>, Fault> {
        r.read::<u8>().and_then(|_buckets| r.packed_list())
    }

    fn write(entries: &Vec<T>, w: &mut Writer) {
        w.put(&1_u8).packed_list(entries);
    }
}

impl Form<String> for Hidden {
    const MIN_SIZE: usize = 2;

    fn read(r: &mut Reader) -> Result<String, Fault> {
        let length: u16 = r.read()?;
        let bytes = exchanged(r.bytes(length.into())?);
        r.align().map(|()| text_of(&bytes))
    }

    fn write(text: &String, w: &mut Writer) {
        let bytes = exchanged(&WINDOWS_1252.encode(text).0);
        w.count::<u16>(bytes.len()).many(&bytes).align();
    }
}

impl Form<bool> for Byte {
    const MIN_SIZE: usize = 1;

    fn read(r: &mut Reader) -> Result<bool, Fault> {
        Ok(r.read::<u8>()? != 0)
    }

    fn write(value: &bool, w: &mut Writer) {
        w.put(&u8::from(*value));
    }
}

impl<const FIRST: u32> Form<u32> for PackedId<FIRST> {
    const MIN_SIZE: usize = 2;

    fn read(r: &mut Reader) -> Result<u32, Fault> {
        let first: u16 = r.read()?;
        let distance = match r.read_if::<u16>(first & TWO_WORDS != 0)? {
            Some(low) => u32::from(first & 0x3FFF) << 16 | u32::from(low),
            None => first.into(),
        };
        Ok(FIRST + distance)
    }

    fn write(id: &u32, w: &mut Writer) {
        match id.wrapping_sub(FIRST) {
            distance @ ..0x4000 => w.put(&(distance as u16)),
            distance @ ..0x4000_0000 => w.put(&[(distance >> 16) as u16 | TWO_WORDS, distance as u16]),
            _ => panic!("0x{id:08X} cannot be stored as an id from 0x{FIRST:08X} on"),
        };
    }
}

fn exchanged(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| byte.rotate_left(4)).collect()
}

pub(super) fn text_of(bytes: &[u8]) -> String {
    WINDOWS_1252.decode_without_bom_handling(bytes.strip_suffix(&[0]).unwrap_or(bytes)).0.into_owned()
}
