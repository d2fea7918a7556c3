//! Writing the basic types of the wire.

use encoding_rs::WINDOWS_1252;

use super::Sent;

/// A longer text would need another form, and is cut.
const LONGEST_TEXT: usize = 0xFFFE;

#[derive(Default)]
pub(crate) struct Writer(pub(crate) Vec<u8>);

impl Writer {
    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub(crate) fn put(&mut self, value: &impl Sent) -> &mut Self {
        value.write(self);
        self
    }

    pub(crate) fn halves(&mut self, values: &[u16]) -> &mut Self {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        self
    }

    pub(crate) fn words(&mut self, values: &[u32]) -> &mut Self {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        self
    }

    pub(crate) fn floats(&mut self, values: &[f32]) -> &mut Self {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        self
    }

    pub(crate) fn align(&mut self) -> &mut Self {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        self
    }

    /// Replaces the word that was written at this offset.
    pub(crate) fn patch(&mut self, at: usize, word: u32) -> &mut Self {
        self.0[at..at + 4].copy_from_slice(&word.to_le_bytes());
        self
    }

    pub(crate) fn packed(&mut self, value: u32) -> &mut Self {
        let [high, low] = [(value >> 16) as u16, value as u16];
        if value < 0x8000 { self.halves(&[low]) } else { self.halves(&[high | 0x8000, low]) }
    }

    /// A dat id, packed and without its type's `prefix`.
    pub(crate) fn id(&mut self, prefix: u32, id: u32) -> &mut Self {
        self.packed(id & !prefix)
    }

    /// A u32 count and so many items.
    pub(crate) fn counted<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(T, &mut Self)) {
        let at = self.words(&[0]).0.len() - 4;
        let count = items.into_iter().fold(0, |count, item| {
            write(item, self);
            count + 1
        });
        self.patch(at, count);
    }

    /// A hash table: a u16 count, a u16 number of buckets, and the entries.
    pub(crate) fn table<T>(&mut self, entries: impl IntoIterator<Item = T>, write: impl FnMut(T, &mut Self)) {
        let at = self.0.len();
        self.counted(entries.into_iter().take(u16::MAX.into()), write);
        self.0[at + 2] = 64;
    }

    /// Must start on a multiple of four bytes. A character that the encoding lacks becomes a question mark.
    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        let byte = |it: char| {
            let mut encoded = [b'?'];
            let encoder = &mut WINDOWS_1252.new_encoder();
            _ = encoder.encode_from_utf8_without_replacement(it.encode_utf8(&mut [0; 4]), &mut encoded, true);
            encoded[0]
        };
        let characters = text.chars().take(LONGEST_TEXT);
        self.halves(&[characters.clone().count() as u16]);
        self.0.extend(characters.map(|it| if it.is_ascii() { it as u8 } else { byte(it) }));
        self.align()
    }

    /// Of at most 32,767 units.
    pub(crate) fn wide_text(&mut self, text: &str) -> &mut Self {
        let units = Vec::from_iter(text.encode_utf16().take(0x7FFF));
        let [high, low] = (units.len() as u16).to_be_bytes();
        if units.len() < 0x80 { self.bytes(&[low]) } else { self.bytes(&[high | 0x80, low]) }.halves(&units)
    }

    pub(crate) fn finish(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0)
    }
}
