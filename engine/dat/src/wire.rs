//! The primitives that records are made of, read from and written to bytes.

use crate::Fault;
use crate::error::bail;
use encoding_rs::WINDOWS_1252;
use ultraviolet::Vec3;

/// Declares plain structs with public fields. `field as "Name"` gives a serialised name that is not the PascalCase one.
macro_rules! structs {
    ($($(#[$meta:meta])* struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident $(as $shown:literal)?: $type:ty),* $(,)?
    })*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "PascalCase"))]
        #[allow(missing_docs, reason = "a field is described where its name is not enough")]
        $(#[$meta])*
        pub struct $name {$(
            $(#[$field_meta])*
            $(#[cfg_attr(feature = "serde", serde(rename = $shown))])?
            #[cfg_attr(feature = "serde", serde(serialize_with = "crate::show::Show::show"))]
            #[cfg_attr(feature = "serde", serde(skip_serializing_if = "crate::show::Show::is_absent"))]
            pub $field: $type,
        )*}

        #[cfg(feature = "serde")]
        crate::show::as_serialized!($name);
    )*};
}

/// As `structs!`, for those stored as nothing but their fields in order.
macro_rules! sequential_structs {
    ($($(#[$meta:meta])* struct $name:ident {
        $($(#[$field_meta:meta])* $field:ident $(as $shown:literal)?: $type:ty),* $(,)?
    })*) => {$(
        structs! { $(#[$meta])* struct $name { $($(#[$field_meta])* $field $(as $shown)?: $type),* } }

        impl crate::wire::Wire for $name {
            const MIN_SIZE: usize = 0 $(+ <$type as crate::wire::Wire>::MIN_SIZE)*;

            #[inline]
            fn read(r: &mut crate::wire::Reader) -> Result<Self, crate::Fault> {
                Ok(Self { $($field: r.read()?),* })
            }

            fn write(&self, w: &mut crate::wire::Writer) {
                $(w.put(&self.$field);)*
            }
        }
    )*};
}

/// A value with one stored form.
pub(crate) trait Wire: Sized {
    /// No value is stored in fewer bytes. This bounds a count before anything is allocated for it.
    const MIN_SIZE: usize;

    fn read(r: &mut Reader) -> Result<Self, Fault>;

    fn write(&self, w: &mut Writer);

    fn read_many(r: &mut Reader, count: usize) -> Result<Vec<Self>, Fault> {
        r.repeat(count, Self::MIN_SIZE, Self::read)
    }
}

/// A position in one record's bytes.
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    length: usize,
    /// Whether sky objects have the layout from before August 2012.
    pub(crate) old_sky: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, length: bytes.len(), old_sky: false }
    }

    fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    #[cold]
    fn ended(&self) -> Fault {
        Fault::new(format_args!("it ends early: its {} bytes stop inside a field", self.length))
    }

    #[inline]
    pub(crate) fn read<T: Wire>(&mut self) -> Result<T, Fault> {
        T::read(self)
    }

    #[inline]
    pub(crate) fn read_if<T: Wire>(&mut self, present: bool) -> Result<Option<T>, Fault> {
        present.then(|| self.read()).transpose()
    }

    #[inline]
    fn chunk<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let Some((chunk, rest)) = self.rest.split_first_chunk() else { return Err(self.ended()) };
        self.rest = rest;
        Ok(*chunk)
    }

    #[inline]
    fn check_count(&self, count: usize, item_size: usize) -> Result<(), Fault> {
        if count.saturating_mul(item_size) > self.rest.len() {
            bail!("a count of {count} at byte {} needs more than the {} bytes left", self.position(), self.rest.len());
        }
        Ok(())
    }

    /// The next `count` groups of `N` bytes.
    #[inline]
    pub(crate) fn chunks<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]], Fault> {
        self.check_count(count, N)?;
        let (taken, rest) = self.rest.split_at(count * N);
        self.rest = rest;
        Ok(taken.as_chunks().0)
    }

    #[inline]
    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        Ok(self.chunks::<1>(count)?.as_flattened())
    }

    #[inline]
    pub(crate) fn many<T: Wire>(&mut self, count: impl Into<u32>) -> Result<Vec<T>, Fault> {
        T::read_many(self, count.into() as usize)
    }

    /// Reads `count` items, each of which takes at least `min_size` bytes.
    #[inline]
    pub(crate) fn repeat<T>(
        &mut self,
        count: usize,
        min_size: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.check_count(count, min_size)?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    /// A u32 count.
    #[inline]
    pub(crate) fn count(&mut self) -> Result<usize, Fault> {
        Ok(self.read::<u32>()? as usize)
    }

    /// A list whose count takes one, two or four bytes.
    pub(crate) fn packed_list<T: Wire>(&mut self) -> Result<Vec<T>, Fault> {
        let first = u32::from(self.read::<u8>()?);
        if first < 0x80 {
            return self.many(first);
        }
        let high = (first & 0x3F) << 8 | u32::from(self.read::<u8>()?);
        let count = if first < 0xC0 { high } else { high << 16 | u32::from(self.read::<u16>()?) };
        self.many(count)
    }

    /// Skips to a multiple of four bytes from the start of the record.
    pub(crate) fn align(&mut self) -> Result<(), Fault> {
        let padding = self.position().wrapping_neg() % 4;
        self.rest = self.rest.get(padding..).ok_or_else(|| self.ended())?;
        Ok(())
    }

    /// Reads a value that must end exactly where the record does.
    pub(crate) fn read_to_end<T: Wire>(mut self) -> Result<T, Fault> {
        let value = self.read()?;
        if !self.rest.is_empty() {
            bail!("its layout ends at byte {} of {}", self.position(), self.length);
        }
        Ok(value)
    }
}

/// One record's bytes so far.
#[derive(Default)]
pub(crate) struct Writer(pub(crate) Vec<u8>);

impl Writer {
    #[inline]
    pub(crate) fn put<T: Wire>(&mut self, value: &T) -> &mut Self {
        value.write(self);
        self
    }

    pub(crate) fn put_some<T: Wire>(&mut self, value: &Option<T>) -> &mut Self {
        self.many(value.as_slice())
    }

    pub(crate) fn many<T: Wire>(&mut self, items: &[T]) -> &mut Self {
        self.0.reserve(items.len() * T::MIN_SIZE);
        items.iter().for_each(|item| item.write(self));
        self
    }

    /// Writes a count as the integer type `T`, in which it must fit.
    pub(crate) fn count<T: Wire + TryFrom<usize>>(&mut self, count: usize) -> &mut Self {
        let Ok(stored) = T::try_from(count) else { panic!("{count} does not fit a field of {} bytes", T::MIN_SIZE) };
        self.put(&stored)
    }

    pub(crate) fn packed_list<T: Wire>(&mut self, items: &[T]) -> &mut Self {
        assert!(items.len() < 1 << 30, "a packed count holds 30 bits");
        let [b0, b1, b2, b3] = (items.len() as u32).to_le_bytes();
        match items.len() {
            ..0x80 => self.put(&b0),
            0x80..0x4000 => self.put(&[b1 | 0x80, b0]),
            _ => self.put(&[b3 | 0xC0, b2, b0, b1]),
        }
        .many(items)
    }

    pub(crate) fn align(&mut self) -> &mut Self {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        self
    }
}

/// `flags` with each listed bit set to say whether its section is present.
pub(crate) fn with_presence<const N: usize>(flags: u32, sections: [(u32, bool); N]) -> u32 {
    sections.into_iter().fold(flags, |flags, (bit, present)| if present { flags | bit } else { flags & !bit })
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Wire for $type {
            const MIN_SIZE: usize = size_of::<Self>();

            #[inline]
            fn read(r: &mut Reader) -> Result<Self, Fault> {
                r.chunk().map(Self::from_le_bytes)
            }

            #[inline]
            fn write(&self, w: &mut Writer) {
                w.0.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn read_many(r: &mut Reader, count: usize) -> Result<Vec<Self>, Fault> {
                Ok(r.chunks(count)?.iter().copied().map(Self::from_le_bytes).collect())
            }
        }
    )*};
}
numbers!(u8 u16 u32 i16 i32 f32 f64);

impl Wire for bool {
    const MIN_SIZE: usize = 4;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        Ok(r.read::<u32>()? != 0)
    }

    fn write(&self, w: &mut Writer) {
        w.put(&u32::from(*self));
    }
}

impl Wire for Vec3 {
    const MIN_SIZE: usize = 12;

    #[inline]
    fn read(r: &mut Reader) -> Result<Self, Fault> {
        r.read::<[f32; 3]>().map(Self::from)
    }

    fn write(&self, w: &mut Writer) {
        w.put(self.as_array());
    }
}

/// A string length that stands for "a u32 length follows".
const LONG_STRING: u16 = 0xFFFF;

impl Wire for String {
    const MIN_SIZE: usize = 2;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let length = match r.read()? {
            LONG_STRING => r.count()?,
            length => length.into(),
        };
        let bytes = r.bytes(length)?;
        r.align()?;
        Ok(WINDOWS_1252.decode_without_bom_handling(bytes.strip_suffix(&[0]).unwrap_or(bytes)).0.into_owned())
    }

    fn write(&self, w: &mut Writer) {
        let bytes = WINDOWS_1252.encode(self).0;
        if bytes.len() < LONG_STRING.into() {
            w.count::<u16>(bytes.len());
        } else {
            w.put(&LONG_STRING).count::<u32>(bytes.len());
        }
        w.many(&bytes).align();
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    const MIN_SIZE: usize = N * T::MIN_SIZE;

    #[inline]
    fn read(r: &mut Reader) -> Result<Self, Fault> {
        // One check here lets the compiler drop those of the items.
        if r.rest.len() < Self::MIN_SIZE {
            return Err(r.ended());
        }
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = r.read()?;
        }
        Ok(items)
    }

    fn write(&self, w: &mut Writer) {
        w.many(self);
    }
}

/// A u32 count, then the items.
impl<T: Wire> Wire for Vec<T> {
    const MIN_SIZE: usize = 4;

    #[inline]
    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let count = r.count()?;
        T::read_many(r, count)
    }

    fn write(&self, w: &mut Writer) {
        w.count::<u32>(self.len()).many(self);
    }
}

/// A key, then its value.
impl<K: Wire, T: Wire> Wire for (K, T) {
    const MIN_SIZE: usize = K::MIN_SIZE + T::MIN_SIZE;

    #[inline]
    fn read(r: &mut Reader) -> Result<Self, Fault> {
        Ok((r.read()?, r.read()?))
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.0).put(&self.1);
    }
}
