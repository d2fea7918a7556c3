//! Writing a flight.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use storm_files::{Draft, cannot_write};
use storm_frame::Shot;

use super::{COLUMNS, TITLE, VERSION};

/// Of faster frames only some are kept, which holds a file to about 1 MB a minute.
const LEAST_SECONDS_APART: f64 = 1.0 / 240.0;
/// The most that a crash loses.
const SECONDS_BETWEEN_WRITES: f64 = 0.5;

/// Writes a flight as it goes, so that a crash loses only its end. An older file stays until [`Self::finish`], and a
/// flight that is never finished stays beside it.
pub struct FlightRecorder {
    path: PathBuf,
    /// Or the first failure, after which nothing more is written.
    file: io::Result<BufWriter<Draft>>,
    has_shots: bool,
    now: f64,
    next_due: f64,
    next_write: f64,
}

impl FlightRecorder {
    /// With no shots yet.
    pub fn new(path: &Path) -> Result<Self> {
        let create = || {
            let mut file = BufWriter::new(Draft::new(path)?);
            writeln!(file, "{TITLE},{VERSION}\n{COLUMNS}").map(|()| file)
        };
        let file = Ok(create().with_context(|| cannot_write(path))?);
        Ok(Self { path: path.to_owned(), file, has_shots: false, now: 0.0, next_due: 0.0, next_write: 0.0 })
    }

    /// A frame that took `seconds`. A failure to write is kept for [`Self::finish`], so that play goes on.
    pub fn add(&mut self, Shot { camera, .. }: &Shot, seconds: f32) {
        let now = self.now;
        self.now += f64::from(seconds);
        let Some(file) = self.file.as_mut().ok().filter(|_| now >= self.next_due) else { return };
        self.next_due = now + LEAST_SECONDS_APART;
        let (cell, [x, y, z], [east, north, up]) =
            (camera.eye.cell, *camera.eye.point.as_array(), *camera.forward.as_array());
        let fov = camera.vertical_fov.to_degrees();
        let mut written = writeln!(file, "{now:.4},{cell},{x},{y},{z},{east},{north},{up},{fov:.3}");
        if now >= self.next_write {
            self.next_write = now + SECONDS_BETWEEN_WRITES;
            written = written.and_then(|()| file.flush());
        }
        match written {
            Ok(()) if self.has_shots => {}
            Ok(()) => (self.has_shots, _) = (true, file.get_mut().appear_if_new()),
            Err(error) => self.file = Err(error),
        }
    }

    /// Nothing, if there is no shot in it.
    fn take(&mut self) -> io::Result<Option<Draft>> {
        let file = std::mem::replace(&mut self.file, Err(io::ErrorKind::NotFound.into()))?;
        Ok(self.has_shots.then(|| file.into_inner()).transpose()?)
    }

    /// Replaces the older file.
    pub fn finish(mut self) -> Result<()> {
        match self.take().transpose() {
            Some(draft) => draft.and_then(Draft::finish).with_context(|| cannot_write(&self.path)),
            None => {
                tracing::warn!("{} is not written: the camera was never in the world", self.path.display());
                Ok(())
            }
        }
    }
}

impl Drop for FlightRecorder {
    fn drop(&mut self) {
        self.take().into_iter().flatten().for_each(|draft| _ = draft.set_aside(&self.path));
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use storm_geometry::Place;
    use storm_visibility::Camera;
    use ultraviolet::Vec3;

    use super::*;
    use crate::flight::Flight;

    fn recorded(path: &Path, seconds: usize) -> FlightRecorder {
        let eye = "0x80800100 [1 2 3]".parse::<Place>().unwrap().position();
        let (mut recorder, shot) =
            (FlightRecorder::new(path).unwrap(), Camera::new(eye, Vec3::unit_y(), 1.0, [4, 3]).into());
        (0..seconds).for_each(|_| recorder.add(&shot, 1.0));
        recorder
    }

    #[test]
    fn a_crash_loses_neither_the_old_flight_nor_the_new() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("f.flight");
        let lengths = || {
            let mut paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
            paths.sort();
            paths.iter().map(|path| Flight::read(path).unwrap().seconds()).collect::<Vec<_>>()
        };
        drop(recorded(&path, 0));
        assert_eq!(lengths(), [0.0; 0]);
        std::mem::forget(recorded(&path, 2));
        assert!(path.exists() && lengths() == [2.0]);
        recorded(&path, 0).finish().unwrap();
        assert_eq!(lengths(), [2.0]);
        recorded(&path, 3).finish().unwrap();
        std::mem::forget(recorded(&path, 4));
        assert_eq!(lengths(), [3.0, 4.0]);
        drop(recorded(&path, 4));
        assert_eq!(lengths(), [3.0, 4.0, 4.0]);
    }
}
