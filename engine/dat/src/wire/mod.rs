//! Reading and writing one record's bytes.

mod forms;
mod primitives;

pub(crate) use self::forms::*;
use crate::Fault;
use crate::error::bail;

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
