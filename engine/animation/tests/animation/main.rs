//! Expected figures are worked out from the rules, in the comments beside them, and never taken from the code.

mod motion;
mod outside;
mod particles;
mod scripts;

use std::sync::Arc;

use storm_animation::Library;
use storm_dat::{DatKind, DatWriter, Dats};
use tempfile::TempDir;
use ultraviolet::Vec3;

/// Over a portal file with the records that `fill` adds.
fn library(fill: impl FnOnce(&mut DatWriter)) -> (Library, TempDir) {
    let (folder, mut portal) = (TempDir::new().unwrap(), DatWriter::new(DatKind::Portal));
    fill(&mut portal);
    portal.write(folder.path().join(DatKind::Portal.file_name())).unwrap();
    DatWriter::new(DatKind::Cell).write(folder.path().join(DatKind::Cell.file_name())).unwrap();
    (Library::new(Arc::new(Dats::open(folder.path()).unwrap())), folder)
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!((found - Vec3::from(expected)).mag() < 1e-3, "{found:?} is not {expected:?}");
}
