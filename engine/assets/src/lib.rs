//! Records made drawable: meshes, textures and baked light. Knows addresses on the device, but no Vulkan.

mod appearance;
mod detail;
mod free_ranges;
mod ground;
mod layout;
mod library;
mod light;
mod material;
mod merge;
mod mesh;
mod model;
mod pages;
mod store;
mod texture;

pub use appearance::{Appearance, SubPalette};
pub use detail::Detail;
pub use ground::{GroundTextures, wet_cells};
pub use layout::{Instance, Lighting, Look, Transform, Vertex, to_byte, to_rgb};
pub use library::{Assets, Budget};
pub use light::{LampSet, MOST_LAMPS, PointLight};
pub use material::Cover;
pub use mesh::{BlendedRun, Facade, Facing, Mesh, Opening, Run, SHEAF, Veiled};
pub use model::{Level, Model, Part, Shape};
pub use pages::Page;
pub use store::{Heap, Limits, Span, Store, Upload};
pub use texture::{Encoding, TextureClass};

/// Why something cannot be drawn. It costs that one thing, with a warning.
#[derive(Debug, thiserror::Error)]
pub enum AssetError {
    /// A record is missing or does not decode.
    #[error(transparent)]
    Dat(#[from] storm_dat::Error),
    /// A record decodes, but makes no sense.
    #[error("0x{0:08X} {1}")]
    Unusable(u32, String),
    /// The device's store has no more room.
    #[error("there is no room for more {0}; lower the view distance")]
    Full(&'static str),
}
