//! `portalstorm walk`: a human walks from point to point. Needs no device.

use std::fmt;

use anyhow::{Context, Result};
use serde::Serialize;
use storm_config::Provenance;
use storm_play::scenery_of;
use ultraviolet::Vec2;

use crate::common::Common;
use crate::output;
use crate::values;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A point of PLACE's landblock to walk towards; may be repeated
    #[arg(long, value_name = "X,Y", required = true, allow_hyphen_values = true, value_parser = values::numbers::<2>)]
    to: Vec<[f32; 2]>,
}

#[derive(Serialize)]
struct Report {
    cell: String,
    position: [f32; 3],
    cells: Vec<String>,
    arrived: bool,
    on_ground: bool,
    #[serde(flatten)]
    provenance: Provenance,
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (how, [x, y, z]) = (if self.arrived { "arrived" } else { "blocked; ended" }, self.position);
        let footing = if self.on_ground { "" } else { ", off the ground" };
        writeln!(formatter, "{how} at {} [{x:.3} {y:.3} {z:.3}]{footing}", self.cell)?;
        write!(formatter, "by way of {}\nin {}", self.cells.join(" "), self.provenance)
    }
}

pub(crate) fn run(common: &Common, options: &Options) -> Result<()> {
    let launch = common.launch()?;
    let shift = common.at.map_or(Vec2::zero(), |at| at.shift().xy());
    let targets: Vec<Vec2> = options.to.iter().map(|&point| Vec2::from(point) + shift).collect();
    let walked = launch.undisturbed(|| {
        storm_walker::walk(launch.land.dats.clone(), scenery_of(&launch.land), launch.start, &targets)
            .with_context(|| format!("in {}", launch.provenance))
    })?;
    let report = Report {
        cell: walked.cell.to_string(),
        position: walked.position.into(),
        cells: walked.cells.iter().map(ToString::to_string).collect(),
        arrived: walked.arrived,
        on_ground: walked.on_ground,
        provenance: launch.provenance,
    };
    output::report(common.json, &report)
}
