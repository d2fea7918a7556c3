//! `export`: records in the formats that other programs read.

mod gltf;
mod landblock;
mod material;
mod mesh;
mod scene;
mod sound;
mod texture;

use crate::id::{Id, Typed};
use crate::inspect::{kind_name, locate};
use crate::output::Output;
use crate::site::Site;
use anyhow::{Context, Result, bail, ensure};
use scene::Scene;
use std::path::Path;
use std::str::FromStr;
use storm_config::Files;
use storm_dat::{AnyRecord, Dat, Dats, EnvCell, Kind};
use storm_geometry::CellId;

const PICTURE: &[&str] = &["png"];
const SOUND: &[&str] = &["wav"];
const SHAPE: &[&str] = &["glb", "gltf"];

/// What to export.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Record(u32),
    Site(Site),
}

impl FromStr for Subject {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Typed::parse(text) {
            Some(Typed { value, is_short: false }) => Ok(Self::Record(value)),
            _ => text.parse().map(Self::Site),
        }
    }
}

/// A file's extension, and its contents.
type Exported = (&'static str, Vec<u8>);

pub(crate) fn export(opened: &Files, files: &[&Dat], subject: Subject, path: &Path, out: &mut Output) -> Result<()> {
    let (format, bytes) = match subject {
        Subject::Record(id) => record(&opened.dats, files, id, path)?,
        Subject::Site(site) => place(&opened.dats, site.cell_in(opened)?, path)?,
    };
    out.save(path, &bytes)?;
    let report = serde_json::json!({"format": format, "bytes": bytes.len()});
    out.print(&report, |to, source| writeln!(to, "{}: {} bytes, from {source}", path.display(), bytes.len()))
}

fn record(dats: &Dats, files: &[&Dat], id: u32, path: &Path) -> Result<Exported> {
    let (dat, entry) = locate(files, id)?;
    let name = format!("{}: record {}", dat.path().display(), Id(id));
    let picture = |pixels| Ok((format_of(path, PICTURE)?, texture::png(&pixels)?));
    match dat.decode(&entry)? {
        Some(AnyRecord::RenderSurface(image)) => picture(dats.pixels_of(&image, false)?),
        Some(AnyRecord::SurfaceTexture(_)) => picture(texture::of_texture(dats, id, false)?),
        Some(AnyRecord::Surface(surface)) => picture(texture::of_surface(dats, &surface)?),
        Some(AnyRecord::Wave(wave)) => Ok((format_of(path, SOUND)?, sound::wav(*wave).context(name)?)),
        Some(AnyRecord::GfxObj(object)) => shapes(dats, &name, path, |scene| scene.add_as_stored(&object)),
        Some(AnyRecord::Setup(_)) => shapes(dats, &name, path, |scene| scene.add_object(id, &<_>::default(), false)),
        Some(AnyRecord::EnvCell(_)) => place(dats, CellId(id), path),
        Some(AnyRecord::LandBlock(_) | AnyRecord::LandBlockInfo(_)) => place(dats, CellId(id & !0xFFFF), path),
        _ => bail!(
            "{name} is of the kind {}. These can be exported: Surface, SurfaceTexture, RenderSurface, Wave, GfxObj, \
             Setup, EnvCell and landblocks",
            kind_name(Kind::of(dat.kind(), id))
        ),
    }
}

/// A room's building or dungeon, or all that stands on a land cell's landblock.
fn place(dats: &Dats, cell: CellId, path: &Path) -> Result<Exported> {
    if !cell.is_indoor() {
        let name = format!("landblock {}", cell.landblock());
        return shapes(dats, &name, path, |scene| landblock::add_all(scene, cell.landblock()));
    }
    dats.get::<EnvCell>(cell.0)?;
    shapes(dats, &format!("room {cell}"), path, |scene| landblock::add_connected(scene, cell))
}

fn shapes(dats: &Dats, name: &str, path: &Path, fill: impl FnOnce(&mut Scene) -> Result<()>) -> Result<Exported> {
    let (format, mut scene) = (format_of(path, SHAPE)?, Scene::new(dats));
    fill(&mut scene).with_context(|| name.to_owned())?;
    ensure!(!scene.is_empty(), "{name} has nothing to draw");
    let document = scene.finish()?;
    Ok((format, if format == "gltf" { document.into_text() } else { document.into_binary() }))
}

/// The one of `formats` that the path's extension names, or the first if it has none.
fn format_of(path: &Path, formats: &[&'static str]) -> Result<&'static str> {
    let is_named = |format: &&str| path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case(format));
    let refusal =
        || format!("this cannot be written as {}; end the name in .{}", path.display(), formats.join(" or ."));
    formats.iter().copied().find(is_named).with_context(refusal)
}
