//! Flight files: where a camera went, kept so that `bench` can go there again.
//!
//! A flight is CSV: the title with the format's version, the column names, and a row for each shot.

mod reading;
mod recorder;

pub use self::reading::Flight;
pub use self::recorder::FlightRecorder;

const TITLE: &str = "portalstorm flight";
const VERSION: u32 = 1;
const COLUMNS: &str = "seconds,cell,x,y,z,forward_x,forward_y,forward_z,fov";
