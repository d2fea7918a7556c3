//! The kinds of record, and what all of them can do.

use crate::error::bail;
use crate::records::*;
use crate::wire::{Reader, Wire, Writer};
use crate::{DatKind, Fault, limits};

/// A record that can be decoded and encoded.
pub trait Record: Sized {
    /// Which kind this is.
    const KIND: Kind;

    /// The id under which the directory lists it.
    fn id(&self) -> u32;

    /// Decodes the inflated bytes of the record `id`.
    ///
    /// # Errors
    /// If the layout does not end with the bytes, they begin with another id, or they pass one of the [`limits`].
    fn decode(id: u32, bytes: &[u8]) -> Result<Self, Fault>;

    /// The stored form. Flag bits that announce a section follow that section's `Option`; other bits are kept.
    ///
    /// # Panics
    /// If the format cannot hold the value: a list too long for its count, lists that share a count and differ in
    /// length, polygons without their tree, or an id that lies below those of its kind.
    fn encode(&self) -> Vec<u8>;
}

/// Decodes a record that begins with its id.
fn decode_with_id<T: Record + Wire>(id: u32, bytes: &[u8]) -> Result<T, Fault> {
    let stored: u32 = Reader::new(bytes).read()?;
    if stored != id {
        bail!("it begins with another id, 0x{stored:08X}");
    }
    Reader::new(bytes).read_to_end()
}

fn decode_surface(id: u32, bytes: &[u8]) -> Result<Surface, Fault> {
    Ok(Surface { id, ..Reader::new(bytes).read_to_end()? })
}

fn decode_iteration(id: u32, bytes: &[u8]) -> Result<Iteration, Fault> {
    Ok(Iteration { id, ..Reader::new(bytes).read_to_end()? })
}

/// Nothing marks a region from before August 2012, except that today's layout does not fit it.
fn decode_region(id: u32, bytes: &[u8]) -> Result<Region, Fault> {
    decode_with_id(id, bytes).or_else(|fault| {
        let mut r = Reader::new(bytes);
        r.old_sky = true;
        r.read_to_end().ok().filter(|region: &Region| region.id == id).ok_or(fault)
    })
}

/// For the lists whose items each cost far more to use than to store.
fn at_most(limit: usize, count: usize, what: &str) -> Result<(), Fault> {
    if count > limit {
        bail!("its {count} {what} are over the limit of {limit}");
    }
    Ok(())
}

fn decode_setup(id: u32, bytes: &[u8]) -> Result<Setup, Fault> {
    let setup: Setup = decode_with_id(id, bytes)?;
    at_most(limits::MODEL_PARTS, setup.parts.len(), "parts")?;
    at_most(limits::MODEL_PARTS, setup.lights.len(), "lights")?;
    at_most(limits::MODEL_PARTS, setup.spheres.len(), "spheres")?;
    at_most(limits::MODEL_PARTS, setup.cyl_spheres.len(), "cylinders").map(|()| setup)
}

fn decode_detail_levels(id: u32, bytes: &[u8]) -> Result<GfxObjDegradeInfo, Fault> {
    let levels: GfxObjDegradeInfo = decode_with_id(id, bytes)?;
    at_most(limits::DETAIL_LEVELS, levels.degrades.len(), "levels of detail").map(|()| levels)
}

fn decode_scene(id: u32, bytes: &[u8]) -> Result<Scene, Fault> {
    let scene: Scene = decode_with_id(id, bytes)?;
    at_most(limits::SCENE_OBJECTS, scene.objects.len(), "objects").map(|()| scene)
}

macro_rules! records {
    ($($name:ident => $decode:ident,)*) => {
        /// The kinds of record that this crate decodes, each named after its struct.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum Kind { $($name),* }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The name of the kind's struct.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),* }
            }
        }

        /// A record whose kind is known only at run time.
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum AnyRecord { $($name(Box<$name>)),* }

        impl AnyRecord {
            /// As [`Record::decode`].
            pub fn decode(kind: Kind, id: u32, bytes: &[u8]) -> Result<Self, Fault> {
                Ok(match kind { $(Kind::$name => Self::$name(Box::new($name::decode(id, bytes)?))),* })
            }

            /// As [`Record::encode`].
            pub fn encode(&self) -> Vec<u8> {
                match self { $(Self::$name(record) => record.encode()),* }
            }
        }

        $(impl Record for $name {
            const KIND: Kind = Kind::$name;

            fn id(&self) -> u32 {
                self.id
            }

            fn decode(id: u32, bytes: &[u8]) -> Result<Self, Fault> {
                Self::KIND.check_size(bytes.len())?;
                $decode(id, bytes)
            }

            fn encode(&self) -> Vec<u8> {
                let mut w = Writer::default();
                w.put(self);
                w.0
            }
        })*
    };
}

records! {
    Animation => decode_with_id,
    EnvCell => decode_with_id,
    Environment => decode_with_id,
    GfxObj => decode_with_id,
    GfxObjDegradeInfo => decode_detail_levels,
    Iteration => decode_iteration,
    LandBlock => decode_with_id,
    LandBlockInfo => decode_with_id,
    MotionTable => decode_with_id,
    Palette => decode_with_id,
    PaletteSet => decode_with_id,
    ParticleEmitter => decode_with_id,
    PhysicsScript => decode_with_id,
    PhysicsScriptTable => decode_with_id,
    Region => decode_region,
    RenderSurface => decode_with_id,
    Scene => decode_scene,
    Setup => decode_setup,
    SoundTable => decode_with_id,
    Surface => decode_surface,
    SurfaceTexture => decode_with_id,
    Wave => decode_with_id,
    ClothingTable => decode_with_id,
    CombatTable => decode_with_id,
    ComponentTable => decode_with_id,
    CreationTable => decode_with_id,
    ExperienceTable => decode_with_id,
    IdMap => decode_with_id,
    SkillTable => decode_with_id,
    SpellTable => decode_with_id,
    VitalTable => decode_with_id,
}

impl Kind {
    /// The kind that `id` has in a file of the given kind, or `None` for those that this crate does not decode.
    pub fn of(file: DatKind, id: u32) -> Option<Self> {
        Some(match (file, id >> 24, id & 0xFFFF) {
            _ if id == Iteration::ID => Self::Iteration,
            (DatKind::Language, ..) => return None,
            (DatKind::Cell, _, 0xFFFF) => Self::LandBlock,
            (DatKind::Cell, _, 0xFFFE) => Self::LandBlockInfo,
            (DatKind::Cell, _, 0x0100..) => Self::EnvCell,
            (DatKind::Cell, ..) => return None,
            (_, 0x01, _) => Self::GfxObj,
            (_, 0x02, _) => Self::Setup,
            (_, 0x03, _) => Self::Animation,
            (_, 0x04, _) => Self::Palette,
            (_, 0x05, _) => Self::SurfaceTexture,
            (_, 0x06 | 0x07, _) => Self::RenderSurface,
            (_, 0x08, _) => Self::Surface,
            (_, 0x09, _) => Self::MotionTable,
            (_, 0x0A, _) => Self::Wave,
            (_, 0x0D, _) => Self::Environment,
            _ if id == CreationTable::ID => Self::CreationTable,
            _ if id == VitalTable::ID => Self::VitalTable,
            _ if id == SkillTable::ID => Self::SkillTable,
            _ if id == SpellTable::ID => Self::SpellTable,
            _ if id == ComponentTable::ID => Self::ComponentTable,
            _ if id == ExperienceTable::ID => Self::ExperienceTable,
            (_, 0x0F, _) => Self::PaletteSet,
            (_, 0x10, _) => Self::ClothingTable,
            (_, 0x11, _) => Self::GfxObjDegradeInfo,
            (_, 0x12, _) => Self::Scene,
            (_, 0x13, _) => Self::Region,
            (_, 0x20, _) => Self::SoundTable,
            (_, 0x25 | 0x27, _) => Self::IdMap,
            (_, 0x30, _) => Self::CombatTable,
            (_, 0x32, _) => Self::ParticleEmitter,
            (_, 0x33, _) => Self::PhysicsScript,
            (_, 0x34, _) => Self::PhysicsScriptTable,
            _ => return None,
        })
    }

    fn check_size(self, size: usize) -> Result<(), Fault> {
        let limit = match self {
            Self::RenderSurface | Self::Wave => limits::RECORD_BYTES,
            _ => limits::STRUCTURED_RECORD_BYTES,
        };
        if size > limit {
            bail!("its {size} bytes are over the limit of {limit} for a {}", self.name());
        }
        Ok(())
    }
}
