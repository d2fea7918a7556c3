//! The command line.

mod launcher;
mod usage;

use clap::{Parser, Subcommand};

pub(crate) use self::usage::CommandLine;
use crate::common::Common;
use crate::{bench, check, connect, render, replay, servers, walk, window};

/// An Asheron's Call client built for frame rate. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "portalstorm", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    /// Play the offline world with no window: orders as JSON lines on standard input, events on standard output
    #[arg(long)]
    pub(crate) script: bool,
    /// As with `connect`; --script means it anyway
    #[arg(long, requires = "script")]
    headless: bool,
    #[command(flatten)]
    pub(crate) window: window::Options,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Play on a server. A launcher's line, such as -a ACCOUNT -v PASSWORD -h HOST:PORT, does the same
    Connect(connect::Options),
    /// List the community's servers
    Servers(servers::Options),
    /// Play recorded traffic
    Replay(replay::Options),
    /// Draw one fully loaded frame to a file
    Render(render::Options),
    /// Compare random views round a place with the ray reference, pixel by pixel
    Check(check::Options),
    /// Walk a human from a place towards each of some points
    Walk(walk::Options),
    /// Time scripted flights
    Bench(Box<bench::Arguments>),
    /// Report the device, driver, files and settings: what a bug report needs
    Doctor,
    /// Print a shell's completions
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}
