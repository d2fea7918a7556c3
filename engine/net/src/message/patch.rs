//! How a server changes a client's dats.

use storm_dat::DatKind;

use crate::wire::{Malformed, Parsed, Reader};

/// A dat's type and id on the wire.
pub(super) const fn name_of(dat: DatKind) -> [u32; 2] {
    match dat {
        DatKind::Portal => [0, 1],
        DatKind::Cell => [1, 2],
        DatKind::HighRes => [u32::from_le_bytes(*b"HiFi"), 1],
        DatKind::Language => [1, 3],
    }
}

fn read_dat(r: &mut Reader) -> Parsed<DatKind> {
    let name = r.array(Reader::u32)?;
    DatKind::ALL.into_iter().find(|&dat| name_of(dat) == name).ok_or(Malformed("it names an unknown file"))
}

/// An iteration that the client lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    /// Which file has it.
    pub dat: DatKind,
    /// Its number.
    pub iteration: u32,
    /// The records that the server will send unasked.
    pub downloads: Vec<u32>,
    /// Those that the client is to forget. It asks for those of the cell file when it needs them.
    pub purges: Vec<u32>,
}

/// A record of a dat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentRecord {
    /// Which file has it.
    pub dat: DatKind,
    /// Its id.
    pub id: u32,
    /// Whether the bytes are a length and a zlib stream.
    pub is_compressed: bool,
    /// As they came.
    pub bytes: Vec<u8>,
}

/// A step in patching the dats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatchMessage {
    /// What is to change.
    Offer {
        /// Of all that will be sent unasked, as it will be sent.
        bytes: u32,
        /// In the order of their records.
        revisions: Vec<Revision>,
    },
    /// One that was offered or asked for.
    Record(SentRecord),
    /// The record with this id will not be sent.
    Withheld(u32),
}

impl PatchMessage {
    const RECORD: u32 = 0xF7E2;
    const WITHHELD: u32 = 0xF7E4;
    const OFFER: u32 = 0xF7E7;

    /// Whether these bytes, from their opcode, are meant as one that a patch cannot do without.
    pub(crate) fn is_essential(bytes: &[u8]) -> bool {
        matches!(Reader::new(bytes).u32(), Ok(Self::RECORD | Self::OFFER))
    }

    pub(super) fn read(opcode: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        let revision = |r: &mut Reader| {
            let (dat, iteration) = (read_dat(r)?, r.u32()?);
            if !(1..i32::MAX as u32).contains(&iteration) {
                return Err(Malformed("it names an impossible iteration"));
            }
            Ok(Revision { dat, iteration, downloads: r.counted(Reader::u32)?, purges: r.counted(Reader::u32)? })
        };
        Ok(Some(match opcode {
            Self::OFFER => Self::Offer { bytes: r.u32()?, revisions: r.counted(revision)? },
            Self::WITHHELD => Self::Withheld(r.array::<_, 3>(Reader::u32)?[1]),
            Self::RECORD => {
                let (dat, [_type, id, _iteration]) = (read_dat(r)?, r.array(Reader::u32)?);
                // Nothing pads this byte, and the length counts itself.
                let (is_compressed, [_version, length]) = (r.u8()? != 0, r.array(Reader::u32)?);
                let bytes = r.take(length.saturating_sub(4) as usize)?.to_vec();
                Self::Record(SentRecord { dat, id, is_compressed, bytes })
            }
            _ => return Ok(None),
        }))
    }
}
