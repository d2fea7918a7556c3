//! Flight files: where a camera went, kept so that `bench` can go there again.
//!
//! A flight is CSV: the title with the format's version, the column names, and a row for each shot.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::engine::Shot;

const TITLE: &str = "portalstorm flight";
const VERSION: u32 = 1;
const COLUMNS: &str = "seconds,cell,x,y,z,forward_x,forward_y,forward_z,fov";
/// Of faster frames only some are kept, which holds a file to about 1 MB a minute.
const LEAST_SECONDS_APART: f64 = 1.0 / 240.0;

/// Writes a flight as it goes, so that a crash loses only its end.
pub(crate) struct Recorder {
    path: PathBuf,
    /// Or the first failure, after which nothing more is written.
    file: io::Result<BufWriter<File>>,
    now: f64,
    next_due: f64,
}

impl Recorder {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let create = || {
            let mut file = BufWriter::new(File::create(path)?);
            writeln!(file, "{TITLE},{VERSION}\n{COLUMNS}").map(|()| file)
        };
        let file = create().with_context(|| format!("could not write {}", path.display()))?;
        Ok(Self { path: path.to_owned(), file: Ok(file), now: 0.0, next_due: 0.0 })
    }

    /// A frame that took `seconds`. A failure to write is kept for [`Self::finish`], so that play goes on.
    pub(crate) fn add(&mut self, Shot { camera, .. }: &Shot, seconds: f32) {
        let now = self.now;
        self.now += f64::from(seconds);
        let Some(file) = self.file.as_mut().ok().filter(|_| now >= self.next_due) else { return };
        self.next_due = now + LEAST_SECONDS_APART;
        let (cell, [x, y, z], [east, north, up]) =
            (camera.eye.cell, *camera.eye.point.as_array(), *camera.forward.as_array());
        let fov = camera.vertical_fov.to_degrees();
        if let Err(error) = writeln!(file, "{now:.4},{cell},{x},{y},{z},{east},{north},{up},{fov:.3}") {
            self.file = Err(error);
        }
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.file.and_then(|mut file| file.flush()).with_context(|| format!("could not write {}", self.path.display()))
    }
}
