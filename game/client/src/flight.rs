//! Flight files: where a camera went, kept so that `bench` can go there again.
//!
//! A flight is CSV: the title with the format's version, the column names, and a row for each shot.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use csv::StringRecord;
use storm_frame::Shot;
use storm_geometry::Place;
use storm_visibility::Camera;

use crate::cli;
use crate::output::cannot_write;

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
        let file = create().with_context(|| cannot_write(path))?;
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
        self.file.and_then(|mut file| file.flush()).with_context(|| cannot_write(&self.path))
    }
}

struct Waypoint {
    seconds: f32,
    eye: Place,
    forward: [f32; 3],
    /// In degrees.
    fov: f32,
}

impl Waypoint {
    fn parse(row: &StringRecord) -> Result<Self> {
        let fields: Vec<&str> = row.iter().collect();
        let [seconds, cell, x, y, z, east, north, up, fov] = fields[..] else {
            return Err(anyhow!("expected the 9 values {COLUMNS}, found {}", fields.len()));
        };
        let [seconds, forward @ ..] =
            cli::numbers::<4>(&[seconds, east, north, up].join(",")).map_err(|why| anyhow!(why))?;
        ensure!(forward != [0.0; 3], "it looks in no direction");
        let fov = cli::field_of_view(fov).map_err(|why| anyhow!("fov: {why}"))?;
        Ok(Self { seconds, eye: format!("{cell} [{x} {y} {z}]").parse()?, forward, fov })
    }
}

/// A flight that has been read: at least one shot, in the order of time.
pub(crate) struct Track(Vec<Waypoint>);

impl Track {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(File::open(path)?);
        read().with_context(|| format!("could not fly {}", path.display()))
    }

    fn parse(file: impl io::Read) -> Result<Self> {
        let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(file);
        let is_blank = |row: &StringRecord| row.iter().all(str::is_empty);
        let mut rows = reader.into_records().filter(|row| !row.as_ref().is_ok_and(is_blank)).peekable();
        let title = rows.next().and_then(Result::ok).filter(|row| &row[0] == TITLE);
        let title = title.with_context(|| format!("it does not start with \"{TITLE},{VERSION}\""))?;
        let version = title.get(1).unwrap_or_default();
        ensure!(version.parse() == Ok(VERSION), "it has version {version:?}, and this build reads {VERSION}");
        let names = rows.next().transpose()?;
        ensure!(names.is_none_or(|row| row.iter().eq(COLUMNS.split(','))), "its second row must be {COLUMNS}");

        let mut waypoints: Vec<Waypoint> = Vec::new();
        while let Some(row) = rows.next().transpose()? {
            let earliest = waypoints.last().map_or(0.0, |last| last.seconds);
            let in_order = |it: Waypoint| (it.seconds >= earliest).then_some(it).context("its time runs backwards");
            match Waypoint::parse(&row).and_then(in_order).with_context(|| format!("shot {}", waypoints.len() + 1)) {
                Ok(waypoint) => waypoints.push(waypoint),
                // A crash cuts the file off anywhere.
                Err(why) if rows.peek().is_none() && !waypoints.is_empty() => {
                    tracing::warn!("the flight's last row is left out: {why:#}")
                }
                Err(why) => return Err(why),
            }
        }
        ensure!(!waypoints.is_empty(), "it has no shots");
        Ok(Self(waypoints))
    }

    pub(crate) fn start(&self) -> Place {
        self.0[0].eye
    }

    /// The last shot lasts as long as the others do on average.
    pub(crate) fn seconds(&self) -> f32 {
        let count = self.0.len();
        (self.0[count - 1].seconds - self.0[0].seconds) * count as f32 / (count - 1).max(1) as f32
    }

    /// The shot nearest to `progress`, from 0 to 1. One between two shots could be in a wall, or halfway to a teleport.
    pub(crate) fn camera(&self, progress: f32, size: [u32; 2]) -> Camera {
        let now = self.0[0].seconds + progress * self.seconds();
        let next = self.0.partition_point(|waypoint| waypoint.seconds < now).min(self.0.len() - 1);
        let (before, after) = (&self.0[next.saturating_sub(1)], &self.0[next]);
        let nearest = if now - before.seconds < after.seconds - now { before } else { after };
        Camera::new(nearest.eye.position(), nearest.forward.into(), nearest.fov.to_radians(), size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: [&str; 3] =
        ["0,0x80800100,1,2,3,0,1,0,50", "0.5,0x80800101,4,5,6,1,0,0,60", "1,0x02800100,7,-8,9,0,-1,0,70"];

    fn parse(rows: &[&str]) -> Result<Track> {
        Track::parse(format!("{TITLE},1\n{COLUMNS}\n{}", rows.join("\n")).as_bytes())
    }

    fn cells(track: &Track, progress: [f32; 4]) -> [u32; 4] {
        progress.map(|progress| track.camera(progress, [4, 3]).eye.cell.0)
    }

    #[test]
    fn each_moment_takes_the_nearest_shot() {
        let track = parse(&ROWS).unwrap();
        assert_eq!(track.seconds(), 1.5);
        assert_eq!(cells(&track, [0.1, 0.2, 0.6, 1.0]), [0x8080_0100, 0x8080_0101, 0x0280_0100, 0x0280_0100]);
        let last = track.camera(1.0, [4, 3]);
        assert_eq!((last.eye.point.y, last.forward.y, last.vertical_fov), (-8.0, -1.0, 70_f32.to_radians()));
        assert_eq!(cells(&parse(&ROWS[..1]).unwrap(), [0.0, 0.3, 0.6, 1.0]), [0x8080_0100; 4]);
    }

    #[test]
    fn a_spreadsheets_copy_and_a_file_cut_off_by_a_crash_are_read() {
        let saved = format!("\u{FEFF}\"{TITLE}\",1,,,,,,,\r\n{COLUMNS}\r\n{}\r\n,,,,,,,,\r\n", ROWS.join("\r\n"));
        assert_eq!(Track::parse(saved.as_bytes()).unwrap().0.len(), 3);
        assert_eq!(parse(&[ROWS[0], ROWS[1], &ROWS[2][..15]]).unwrap().0.len(), 2);
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let second = |row: &str| parse(&[ROWS[1], row, ROWS[2]]);
        for (outcome, cause) in [
            (Track::parse(&b"\x89PNG\r\n"[..]), "does not start with"),
            (Track::parse(&b"portalstorm flight,2\n"[..]), "version \"2\""),
            (Track::parse(&b"portalstorm flight,1\nx,y\n"[..]), "second row"),
            (parse(&[]), "no shots"),
            (second(ROWS[0]), "shot 2: its time runs backwards"),
            (second("0.6,0x80800100,1,2"), "found 4"),
            (second("0.6,0x80800100,1,NaN,3,0,1,0,50"), "not a number"),
            (second("0.6,0x80800100,1,2,3,0,0,0,50"), "no direction"),
            (second("0.6,0x80800100,1,2,3,0,1,0,500"), "fov"),
        ] {
            let said = format!("{:#}", outcome.err().unwrap());
            assert!(said.contains(cause), "{said}");
        }
    }
}
