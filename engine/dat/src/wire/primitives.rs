//! The stored forms of numbers, vectors, strings, arrays, lists and pairs.

use super::{Reader, Wire, Writer};
use crate::Fault;
use encoding_rs::WINDOWS_1252;
use ultraviolet::Vec3;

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
numbers!(u8 u16 u32 u64 i16 i32 f32 f64);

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
        // Copied first: text that passed for ASCII in the map could be anything a moment later.
        let bytes = r.bytes(length)?.to_vec();
        r.align()?;
        Ok(super::forms::text_of(&bytes))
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
