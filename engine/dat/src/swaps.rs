//! The changes that dress a model, as a server's messages give them.

/// Colours taken from another palette, at the same indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "PascalCase"))]
pub struct SubPalette {
    /// The id of the other palette.
    pub palette: u32,
    /// The first colour, in eights.
    pub offset: u8,
    /// How many colours, in eights; 0 is all of them.
    pub length: u8,
}

/// One texture of one part, replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "PascalCase"))]
pub struct TextureSwap {
    /// An index into the Setup's parts.
    pub part: u8,
    /// A SurfaceTexture's id.
    pub old: u32,
    /// A SurfaceTexture's id.
    pub new: u32,
}

/// One part, replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "PascalCase"))]
pub struct PartSwap {
    /// An index into the Setup's parts.
    pub part: u8,
    /// A GfxObj's id.
    pub model: u32,
}
