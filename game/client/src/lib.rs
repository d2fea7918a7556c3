//! An Asheron's Call client built for frame rate: the command line, the window and the frame graph.

mod allocator;
mod bench;
mod check;
mod cli;
mod engine;
mod flight;
mod game;
mod living;
mod net;
mod output;
mod pictures;
mod places;
mod render;
mod route;
mod session;
mod tour;
mod trace;
mod walk;
mod window;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

pub use crate::allocator::CountingAllocator;
use crate::cli::{Cli, Command};

/// Does what the command line says. `allocator` is the program's global one.
pub fn run(allocator: &CountingAllocator) -> ExitCode {
    let (arguments, password) = net::launcher::rewrite(std::env::args_os().collect());
    match dispatch(Cli::parse_from(arguments), password, allocator) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn dispatch(Cli { common, command, play }: Cli, password: Option<String>, allocator: &CountingAllocator) -> Result<()> {
    let _trace = trace::start(common.trace.as_deref())?;
    match command {
        None => window::run(&common, &play, window::Opening::Offline),
        Some(Command::Connect(options)) => net::connect::run(&common, &options, password),
        Some(Command::Replay(options)) => net::replay::run(&common, &options),
        Some(Command::Render(options)) => render::run(&common, &options),
        Some(Command::Check(options)) => check::run(&common, &options),
        Some(Command::Walk(options)) => walk::run(&common, &options),
        Some(Command::Bench(options)) => bench::run(&common, &options, allocator),
    }
}
