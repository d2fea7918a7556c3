//! `portalstorm servers`, and the community's list that it prints.

mod fetch;
mod list;

use std::fmt;

use anyhow::Result;
use serde::Serialize;
use storm_settings::Listed;

pub(crate) use self::fetch::{Listing, load};
use crate::common::Common;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Fetch the list even if the last one is less than a day old
    #[arg(long)]
    refresh: bool,
}

#[derive(Serialize)]
struct Report {
    servers: Vec<Listed>,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for server in &self.servers {
            writeln!(out, "{}: {}", server.name, server.facts())?;
            let more = [&server.description, &server.website, &server.discord];
            more.into_iter().filter(|text| !text.is_empty()).try_for_each(|text| writeln!(out, "    {text}"))?;
        }
        write!(out, "Servers listed: {}", self.servers.len())
    }
}

pub(crate) fn run(common: &Common, options: &Options) -> Result<()> {
    let Listing { servers, warning } = load(common.server_list.as_deref(), options.refresh)?;
    warning.iter().for_each(|warning| tracing::warn!("{warning}"));
    output::report(common.json, &Report { servers })
}
