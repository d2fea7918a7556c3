//! The basic types of the wire.

mod fields;
mod writer;

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;
use ultraviolet::Vec3;

pub(crate) use self::fields::*;
pub(crate) use self::writer::Writer;

/// Why some bytes are not a packet, message or table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub(crate) &'static str);

pub(crate) type Parsed<T> = Result<T, Malformed>;

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub(crate) fn left(&self) -> usize {
        self.bytes.len() - self.at
    }

    pub(crate) fn take(&mut self, count: usize) -> Parsed<&'a [u8]> {
        let taken = self.bytes[self.at..].get(..count).ok_or(Malformed("it ends too soon"))?;
        self.at += count;
        Ok(taken)
    }

    pub(crate) fn skip(&mut self, count: usize) -> Parsed<()> {
        self.take(count).map(drop)
    }

    /// Padding may be missing at the very end.
    pub(crate) fn align(&mut self) {
        self.at = self.at.next_multiple_of(4).min(self.bytes.len());
    }

    fn bytes<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("N bytes were taken"))
    }

    pub(crate) fn u8(&mut self) -> Parsed<u8> {
        self.bytes().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> Parsed<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Parsed<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub(crate) fn i32(&mut self) -> Parsed<i32> {
        self.bytes().map(i32::from_le_bytes)
    }

    pub(crate) fn u64(&mut self) -> Parsed<u64> {
        self.bytes().map(u64::from_le_bytes)
    }

    pub(crate) fn flag(&mut self) -> Parsed<bool> {
        Ok(self.u32()? != 0)
    }

    pub(crate) fn get<T: Field>(&mut self) -> Parsed<T> {
        T::read(self)
    }

    /// Always finite, as an `f32` is.
    pub(crate) fn f64(&mut self) -> Parsed<f64> {
        let value = f64::from_le_bytes(self.bytes()?);
        Ok(if value.is_nan() { 0.0 } else { value.clamp(f64::MIN, f64::MAX) })
    }

    /// Always finite: NaN reads as 0, and an infinity as the largest number.
    pub(crate) fn f32(&mut self) -> Parsed<f32> {
        let value = f32::from_le_bytes(self.bytes()?);
        Ok(if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) })
    }

    pub(crate) fn vec3(&mut self) -> Parsed<Vec3> {
        self.array(Self::f32).map(Vec3::from)
    }

    pub(crate) fn packed(&mut self) -> Parsed<u32> {
        let first = u32::from(self.u16()?);
        Ok(if first & 0x8000 == 0 { first } else { (first & 0x7FFF) << 16 | u32::from(self.u16()?) })
    }

    /// A packed dat id, with its type's `prefix` restored.
    pub(crate) fn id(&mut self, prefix: u32) -> Parsed<u32> {
        self.packed().map(|low| if low == 0 { 0 } else { low | prefix })
    }

    /// A count of UTF-16 units in one or two bytes, and the units.
    pub(crate) fn wide_text(&mut self) -> Parsed<String> {
        let first = u32::from(self.u8()?);
        let count = if first < 0x80 { first } else { (first & 0x7F) << 8 | u32::from(self.u8()?) };
        self.list(count, Self::u16).map(|units| String::from_utf16_lossy(&units))
    }

    /// The bytes from `start`, an earlier value of [`left`](Self::left), to here.
    pub(crate) fn since(&self, start: usize) -> &'a [u8] {
        &self.bytes[self.bytes.len() - start..self.at]
    }

    pub(crate) fn text(&mut self) -> Parsed<String> {
        self.borrowed_text().map(Cow::into_owned)
    }

    fn borrowed_text(&mut self) -> Parsed<Cow<'a, str>> {
        let length = match self.u16()? {
            u16::MAX => self.u32()? as usize,
            short => short.into(),
        };
        let text = WINDOWS_1252.decode_without_bom_handling(self.take(length)?).0;
        self.skip(((length + 2).wrapping_neg() % 4).min(self.left()))?;
        Ok(text)
    }

    pub(crate) fn when<T>(&mut self, flag: u32, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        (flag != 0).then(|| read(self)).transpose()
    }

    /// Passes over the fields, given as (flag, size), that `flags` says are there.
    pub(crate) fn skip_flagged(&mut self, flags: u32, fields: &[(u32, usize)]) -> Parsed<()> {
        self.skip(fields.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, size)| size).sum())
    }

    /// `read` must consume bytes, so that a false count runs into the end.
    pub(crate) fn list<T>(
        &mut self,
        count: impl Into<u32>,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        (0..count.into()).map(|_| read(self)).collect()
    }

    /// A u32 count and so many items.
    pub(crate) fn counted<T>(&mut self, read: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let count = self.u32()?;
        self.list(count, read)
    }

    /// A hash table: a u16 count, a u16 number of buckets, and entries that start with a u32 key.
    pub(crate) fn table<T>(&mut self, mut read: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<(u32, T)>> {
        let [count, _] = self.array(Self::u16)?;
        self.list(count, |r| Ok((r.u32()?, read(r)?)))
    }

    pub(crate) fn array<T: Copy + Default, const N: usize>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<[T; N]> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = read(self)?;
        }
        Ok(items)
    }
}
