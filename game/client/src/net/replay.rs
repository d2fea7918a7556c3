//! `portalstorm replay`: plays recorded traffic.

use std::path::PathBuf;

use anyhow::Result;
use storm_link::Replay;
use storm_net::Summary;

use super::Report;

use crate::cli::Common;
use crate::output;
use crate::window::{self, Opening};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A pcap or pcapng file
    #[arg(value_name = "F.pcap")]
    file: PathBuf,
    /// Only read it and report what it holds; needs no dats and no device
    #[arg(long)]
    pub(crate) headless: bool,
    #[command(flatten)]
    window: window::Options,
}

pub(crate) fn run(common: &Common, options: &Options) -> Result<()> {
    if !options.headless {
        return window::run(common, &options.window, Opening::Replay(Box::new(Replay::open(&options.file, 0)?)));
    }
    let mut summary = Summary::default();
    storm_link::read(&options.file)?.try_for_each(|recorded| recorded.map(|recorded| summary.add(&recorded)))?;
    output::report(common.json, &Report(summary))
}
