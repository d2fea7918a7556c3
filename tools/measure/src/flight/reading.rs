//! Reading a flight, as it was written or as a spreadsheet has saved it since.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use csv::StringRecord;
use storm_geometry::Place;
use storm_settings::FIELDS_OF_VIEW;
use storm_visibility::Camera;

use super::{COLUMNS, TITLE, VERSION};

/// Four hours at the most shots a second. A larger file is refused.
const LARGEST_BYTES: u64 = 256 << 20;

/// A number with a plain sign and point. Accountants write -1 as (1), and where values are not parted by commas, a
/// comma is the decimal mark.
fn number(field: &str, has_decimal_comma: bool) -> Result<f32> {
    let (sign, digits) =
        field.strip_prefix('(').and_then(|it| it.strip_suffix(')')).map_or(("", field), |it| ("-", it));
    let plain = format!("{sign}{digits}").replace('\u{2212}', "-");
    let plain = if has_decimal_comma { plain.replace(',', ".") } else { plain };
    plain.parse().ok().filter(|value: &f32| value.is_finite()).with_context(|| format!("{field:?} is not a number"))
}

/// Whether the last value of a file with no line end is written more briefly than the same column before it.
fn looks_cut(last: &str, before: &str) -> bool {
    let decimals = |text: &str| text.split_once(['.', ',']).map(|(_, decimals)| decimals.len());
    match (decimals(last), decimals(before)) {
        (None, None) => last.len() < before.len(),
        (last, before) => last < before,
    }
}

/// A spreadsheet pads its rows with empty values.
fn filled(row: &StringRecord) -> Vec<&str> {
    let mut fields: Vec<&str> = row.iter().collect();
    fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
    fields
}

struct Waypoint {
    seconds: f32,
    eye: Place,
    forward: [f32; 3],
    /// In degrees.
    fov: f32,
}

impl Waypoint {
    fn parse(row: &StringRecord, has_decimal_comma: bool) -> Result<Self> {
        let fields = filled(row);
        let [seconds, cell, x, y, z, east, north, up, fov] = fields[..] else {
            return Err(anyhow!("expected the 9 values {COLUMNS}, found {}", fields.len()));
        };
        let [seconds, x, y, z, east, north, up, fov] =
            [seconds, x, y, z, east, north, up, fov].map(|field| number(field, has_decimal_comma));
        let (seconds, eye, forward) = (seconds?, format!("{cell} [{} {} {}]", x?, y?, z?), [east?, north?, up?]);
        ensure!(forward != [0.0; 3], "it looks in no direction");
        let (fov, least, most) = (fov?, FIELDS_OF_VIEW.start(), FIELDS_OF_VIEW.end());
        ensure!(FIELDS_OF_VIEW.contains(&fov.into()), "fov: expected degrees from {least} to {most}");
        Ok(Self { seconds, eye: eye.parse()?, forward, fov })
    }
}

/// A flight that has been read: at least one shot, in the order of time.
pub struct Flight(Vec<Waypoint>);

impl Flight {
    /// A last row that was cut off is left out, with a warning.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            let is_small = file.metadata()?.len() <= LARGEST_BYTES
                && file.take(LARGEST_BYTES + 1).read_to_end(&mut bytes)? as u64 <= LARGEST_BYTES;
            ensure!(is_small, "it is over the limit of 256 MiB");
            Self::parse(&bytes)
        };
        read().with_context(|| format!("could not fly {}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let no_title = || format!("it does not start with \"{TITLE},{VERSION}\"");
        // Whatever follows the title parts the values.
        let after_title = text.split_once(TITLE).with_context(no_title)?.1.trim_start_matches(['"', ' ']);
        let delimiter = after_title.bytes().next().filter(|it| b";\t|".contains(it)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter);
        let rows = reader.from_reader(text.as_bytes()).into_records();
        let mut rows = rows.filter(|row| !row.as_ref().is_ok_and(|row| filled(row).is_empty())).peekable();
        let title = rows.next().and_then(Result::ok).filter(|row| &row[0] == TITLE).with_context(no_title)?;
        let version = title.get(1).unwrap_or_default();
        let is_known = number(version, delimiter != b',').is_ok_and(|version| version == VERSION as f32);
        ensure!(is_known, "it has version {version:?}, and this build reads {VERSION}");
        let are_ours = |row: StringRecord| filled(&row).join(",").eq_ignore_ascii_case(COLUMNS);
        ensure!(rows.next().transpose()?.is_none_or(are_ours), "its second row must be {COLUMNS}");

        let (mut waypoints, mut row_before) = (Vec::<Waypoint>::new(), None::<StringRecord>);
        while let Some(row) = rows.next().transpose()? {
            let (before, is_last) = (waypoints.last(), rows.peek().is_none());
            let checked = |it: Waypoint| {
                ensure!(it.seconds >= before.map_or(0.0, |before| before.seconds), "its time runs backwards");
                // A first row that begins as the recorder's does must end as that does.
                let usual = row_before.as_ref().map_or(if &row[0] == "0.0000" { ".000" } else { "" }, |row| &row[8]);
                let is_open_ended =
                    is_last && text.ends_with(&row[8]) && before.is_none_or(|before| before.fov != it.fov);
                ensure!(!is_open_ended || !looks_cut(&row[8], usual), "the file ends inside its last number");
                Ok(it)
            };
            let waypoint = Waypoint::parse(&row, delimiter != b',').and_then(checked);
            match waypoint.with_context(|| format!("shot {}", waypoints.len() + 1)) {
                Ok(waypoint) => waypoints.push(waypoint),
                // A crash cuts the file off anywhere.
                Err(why) if is_last && !waypoints.is_empty() => {
                    tracing::warn!("the flight's last row is left out: {why:#}")
                }
                Err(why) => return Err(why),
            }
            row_before = Some(row);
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

    fn parse(rows: &[&str]) -> Result<Flight> {
        Flight::parse(format!("{TITLE},1\n{COLUMNS}\n{}", rows.join("\n")).as_bytes())
    }

    fn cells(flight: &Flight, progress: [f32; 4]) -> [u32; 4] {
        progress.map(|progress| flight.camera(progress, [4, 3]).eye.cell.0)
    }

    #[test]
    fn each_moment_takes_the_nearest_shot() {
        let flight = parse(&ROWS).unwrap();
        assert_eq!(flight.seconds(), 1.5);
        assert_eq!(cells(&flight, [0.1, 0.2, 0.6, 1.0]), [0x8080_0100, 0x8080_0101, 0x0280_0100, 0x0280_0100]);
        let last = flight.camera(1.0, [4, 3]);
        assert_eq!((last.eye.point.y, last.forward.y, last.vertical_fov), (-8.0, -1.0, 70_f32.to_radians()));
        assert_eq!(cells(&parse(&ROWS[..1]).unwrap(), [0.0, 0.3, 0.6, 1.0]), [0x8080_0100; 4]);
    }

    #[test]
    fn a_spreadsheets_copy_and_a_file_cut_off_by_a_crash_are_read() {
        let saved = format!("\u{FEFF}\"{TITLE}\",1,,,,,,,\r\n{COLUMNS}\r\n{}\r\n,,,,,,,,\r\n", ROWS.join("\r\n"));
        assert_eq!(Flight::parse(saved.as_bytes()).unwrap().0.len(), 3);
        assert_eq!(parse(&[ROWS[0], ROWS[1], &ROWS[2][..15]]).unwrap().0.len(), 2);
    }

    #[test]
    fn a_file_cut_anywhere_gives_only_shots_as_they_were_written() {
        let rows = ["0.0000,0x80800100,1,2,3,0,1,0,53.600", "0.5000,0x80800100,4,5,6,1,0,0,101.250"];
        let whole = format!("{TITLE},1\n{COLUMNS}\n{}\n", rows.join("\n"));
        let angles = |length: usize| {
            Flight::parse(&whole.as_bytes()[..length]).map_or(Vec::new(), |it| it.0.iter().map(|it| it.fov).collect())
        };
        (0..whole.len())
            .for_each(|length| assert!([53.6, 101.25].starts_with(&angles(length)), "{}", &whole[..length]));
        assert_eq!(angles(whole.len() - 1), [53.6, 101.25], "an editor may drop the last line end");
    }

    #[test]
    fn numbers_are_read_as_spreadsheets_write_them() {
        for (delimiter, y, north) in [(",", "(8.5)", "(1)"), (";", "-8,5", "\u{2212}1"), ("\t", "-8.5E+00", "-1.00")] {
            let row = ["0", "0x02800100", "7", y, "9", "0", north, "0", "70", ""].join(delimiter);
            let text = format!("\u{FEFF}{TITLE},1\n{COLUMNS}\n").replace(',', delimiter) + &row;
            for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
                let camera = Flight::parse(&bytes).unwrap().camera(0.0, [4, 3]);
                assert_eq!((camera.eye.point.y, camera.forward.y), (-8.5, -1.0));
            }
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        let second = |row: &str| parse(&[ROWS[1], row, ROWS[2]]);
        for (outcome, cause) in [
            (Flight::parse(&b"\x89PNG\r\n"[..]), "does not start with"),
            (Flight::parse(&b"portalstorm flight,2\n"[..]), "version \"2\""),
            (Flight::parse(&b"portalstorm flight,1\nx,y\n"[..]), "second row"),
            (parse(&[]), "no shots"),
            (second(ROWS[0]), "shot 2: its time runs backwards"),
            (second("0.6,0x80800100,1,2"), "found 4"),
            (second("0.6,0x80800100,1,NaN,3,0,1,0,50"), "not a number"),
            (second("0.6,0x80800100,1,(-2),3,0,1,0,50"), "not a number"),
            (second("0.6,0x80800100,1,\"2,5\",3,0,1,0,50"), "not a number"),
            (second("0.6,0x80800100,1,2,3,0,0,0,50"), "no direction"),
            (second("0.6,0x80800100,1,2,3,0,1,0,500"), "fov"),
        ] {
            let said = format!("{:#}", outcome.err().unwrap());
            assert!(said.contains(cause), "{said}");
        }
    }
}
