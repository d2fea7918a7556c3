//! The sizes and encodings that texture arrays come in.

/// How texels are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Encoding {
    /// Four bytes each.
    #[default]
    Rgba,
    /// DXT1.
    Bc1,
    /// DXT3.
    Bc2,
    /// DXT5.
    Bc3,
}

impl Encoding {
    /// The side of a block of texels, and its bytes.
    pub fn block(self) -> (u32, u32) {
        match self {
            Self::Rgba => (1, 4),
            Self::Bc1 => (4, 8),
            Self::Bc2 | Self::Bc3 => (4, 16),
        }
    }

    /// The bytes in one row of blocks of an image `side` texels wide.
    pub fn row_bytes(self, side: u32) -> usize {
        let (block_side, block_bytes) = self.block();
        (side.div_ceil(block_side) * block_bytes) as usize
    }
}

/// What the layers of a texture array have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextureClass {
    /// In texels: a power of two.
    pub side: u32,
    /// How they are stored.
    pub encoding: Encoding,
}

impl TextureClass {
    /// Smaller images are tiled to this size.
    pub const SMALLEST_SIDE: u32 = 64;
    /// Larger ones are scaled down to it.
    pub const LARGEST_SIDE: u32 = 1024;

    pub(crate) fn fitting(size: [u32; 2], encoding: Encoding) -> Self {
        Self { side: size[0].max(size[1]).clamp(Self::SMALLEST_SIDE, Self::LARGEST_SIDE).next_power_of_two(), encoding }
    }

    /// Mip levels, down to one texel.
    pub fn levels(self) -> u32 {
        self.side.ilog2() + 1
    }

    /// The size of one layer with its mip levels.
    pub fn layer_bytes(self) -> usize {
        self.encoding.row_bytes(self.side) * self.side.div_ceil(self.encoding.block().0) as usize * 4 / 3
    }
}
