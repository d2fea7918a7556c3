//! Reading and writing little-endian fields.

use crate::Spot;

pub(crate) struct In<'a>(pub(crate) &'a [u8]);

impl<'a> In<'a> {
    pub(crate) fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub(crate) fn u16(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes(self.take(2)?.try_into().ok()?))
    }

    pub(crate) fn u32(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    pub(crate) fn u32s(&mut self, count: u32) -> Option<Vec<u32>> {
        (0..count).map(|_| self.u32()).collect()
    }

    pub(crate) fn f32s<const N: usize>(&mut self) -> Option<[f32; N]> {
        Some(<[u32; N]>::try_from(self.u32s(N as u32)?).ok()?.map(f32::from_bits))
    }

    /// As UTF-8, like ACE.
    pub(crate) fn text(&mut self) -> Option<String> {
        let length = usize::from(self.u16()?);
        let padded = self.take((length + 2).next_multiple_of(4) - 2)?;
        Some(String::from_utf8_lossy(&padded[..length]).into_owned())
    }

    pub(crate) fn spot(&mut self) -> Option<Spot> {
        Some(Spot { cell: self.u32()?, point: self.f32s()?, rotation: self.f32s()? })
    }
}

#[derive(Default)]
pub(crate) struct Out(pub(crate) Vec<u8>);

/// A message that starts with these words.
pub(crate) fn words(values: &[u32]) -> Out {
    Out::default().u32s(values)
}

impl Out {
    pub(crate) fn raw(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    pub(crate) fn u16s(self, values: &[u16]) -> Self {
        values.iter().fold(self, |out, value| out.raw(&value.to_le_bytes()))
    }

    pub(crate) fn u32s(self, values: &[u32]) -> Self {
        values.iter().fold(self, |out, value| out.raw(&value.to_le_bytes()))
    }

    pub(crate) fn f32s(self, values: &[f32]) -> Self {
        values.iter().fold(self, |out, value| out.raw(&value.to_le_bytes()))
    }

    pub(crate) fn f64s(self, values: &[f64]) -> Self {
        values.iter().fold(self, |out, value| out.raw(&value.to_le_bytes()))
    }

    /// The type's own byte is left out, and what remains takes one word or, marked by the top bit, two.
    pub(crate) fn packed(self, id: u32) -> Self {
        match id & 0xFF_FFFF {
            short @ ..0x8000 => self.u16s(&[short as u16]),
            long => self.u16s(&[(long >> 16) as u16 | 0x8000, long as u16]),
        }
    }

    pub(crate) fn align(mut self) -> Self {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        self
    }

    pub(crate) fn text(self, text: &str) -> Self {
        self.u16s(&[text.len() as u16]).raw(text.as_bytes()).align()
    }

    pub(crate) fn spot(self, spot: Spot) -> Self {
        self.u32s(&[spot.cell]).f32s(&spot.point).f32s(&spot.rotation)
    }
}
