//! The first bytes of a file, which say what it is.

use crate::Fault;
use crate::error::bail;
use crate::wire::{Reader, Wire};
use std::ops::RangeInclusive;

/// Which of the game's four files a dat is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DatKind {
    /// Models, textures, sounds and the region.
    Portal,
    /// Terrain and rooms.
    Cell,
    /// Larger versions of some images.
    HighRes,
    /// Text and interface layouts.
    Language,
}

impl DatKind {
    /// In the order of their declaration, which overlays store.
    pub const ALL: [Self; 4] = [Self::Portal, Self::Cell, Self::HighRes, Self::Language];

    /// The name that the game gives the file; for a language file, the English one.
    pub const fn file_name(self) -> &'static str {
        match self {
            Self::Portal => "client_portal.dat",
            Self::Cell => "client_cell_1.dat",
            Self::HighRes => "client_highres.dat",
            Self::Language => "client_local_English.dat",
        }
    }

    /// A short name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portal => "portal",
            Self::Cell => "cell",
            Self::HighRes => "highres",
            Self::Language => "language",
        }
    }
}

sequential_structs! {
    /// A file's header. Offsets are in bytes from the start of the file.
    #[derive(Default)]
    struct Header {
        magic: u32,
        /// Includes each block's four-byte link.
        block_size: u32,
        file_size: u32,
        data_set: u32,
        subset: u32,
        free_head: u32,
        free_tail: u32,
        free_count: u32,
        /// The offset of the directory's root node.
        root: u32,
        /// Unused, and partly filler.
        #[cfg_attr(feature = "serde", serde(skip))]
        lru: [u32; 3],
        master_map_id: u32,
        engine_version: u32,
        game_version: u32,
        major_version: [u8; 16],
        minor_version: u32,
    }
}

const MAGIC: u32 = 0x5442;
const HIGH_RES_SUBSET: u32 = u32::from_le_bytes(*b"HiFi");
/// Where files from before June 2005 have their magic number.
const OLD_START: usize = 0x12C;
pub(super) const BLOCK_SIZES: RangeInclusive<u32> = 256..=65536;

impl Header {
    pub(super) const START: usize = 0x140;
    pub(super) const END: usize = Self::START + Self::MIN_SIZE;

    /// The header that the game's file of this kind has, without sizes and offsets.
    pub(super) fn blank(kind: DatKind) -> Self {
        let (data_set, subset, block_size, engine_version) = match kind {
            DatKind::Portal => (1, 0, 1024, 110),
            DatKind::Cell => (2, 1, 256, 22),
            DatKind::HighRes => (1, HIGH_RES_SUBSET, 1024, 110),
            DatKind::Language => (3, 1, 1024, 110),
        };
        Self {
            magic: MAGIC,
            block_size,
            data_set,
            subset,
            master_map_id: if kind == DatKind::Portal { 0x2500_0000 } else { 0 },
            engine_version,
            minor_version: 0x1A01,
            ..Self::default()
        }
    }

    pub(super) fn parse(file: &[u8]) -> Result<(Self, DatKind), Fault> {
        let length = file.len();
        let header: Self = match file.get(Self::START..Self::END) {
            Some(bytes) => Reader::new(bytes).read()?,
            None if length == 0 => bail!("the file is empty"),
            None => bail!("its {length} bytes are too few for a dat file"),
        };
        if header.magic != MAGIC {
            if file[OLD_START..].starts_with(&MAGIC.to_le_bytes()) {
                bail!("it has the format from before June 2005 (Throne of Destiny); use the files of a later client");
            }
            bail!("it is not a dat file");
        }
        if !BLOCK_SIZES.contains(&header.block_size) || !header.block_size.is_multiple_of(4) {
            bail!("its header is damaged: the block size is {}", header.block_size);
        }
        if length < header.file_size as usize {
            bail!("it is truncated: it has {length} of its {} bytes", header.file_size);
        }
        let kind = match (header.data_set, header.subset) {
            (1, HIGH_RES_SUBSET) => DatKind::HighRes,
            (1, _) => DatKind::Portal,
            (2, _) => DatKind::Cell,
            (3, _) => DatKind::Language,
            (other, _) => bail!("its header is damaged: data set {other} is unknown"),
        };
        Ok((header, kind))
    }
}
