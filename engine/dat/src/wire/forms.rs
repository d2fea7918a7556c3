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

/// The game's readers only need it not to be 0.
const BUCKETS: u16 = 64;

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

fn exchanged(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|byte| byte.rotate_left(4)).collect()
}

pub(super) fn text_of(bytes: &[u8]) -> String {
    WINDOWS_1252.decode_without_bom_handling(bytes.strip_suffix(&[0]).unwrap_or(bytes)).0.into_owned()
}
