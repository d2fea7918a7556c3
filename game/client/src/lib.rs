//! An Asheron's Call client built for frame rate: the command line and the window.

mod bench;
mod check;
mod cli;
mod common;
mod connect;
mod credentials;
mod desktop;
mod device;
mod doctor;
mod fatal;
mod frugal;
mod keyring;
mod output;
mod password;
mod pictures;
mod places;
mod program;
mod render;
mod replay;
mod script;
mod servers;
mod settings;
mod signals;
mod tour;
mod trace;
mod traffic;
mod values;
mod walk;
mod window;

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::CommandFactory;

use crate::cli::{Cli, Command, CommandLine};
pub use crate::program::Program;

/// Does what the command line says.
///
/// # Safety
/// No other thread may be running, because it changes the environment.
pub unsafe fn run(program: Program<'_>) -> ExitCode {
    // SAFETY: the caller's promise.
    let inherited = unsafe { password::take_from_environment() };
    let arguments: Vec<_> = std::env::args_os().collect();
    let is_unattended = arguments.iter().any(|word| word == "--json" || word == "--headless" || word == "--script");
    let line = CommandLine::read(arguments, inherited.as_deref());
    if line.is_secret {
        password::hide_arguments();
    }
    let cli = line.cli.unwrap_or_else(|mistake| {
        if line.is_launchers && mistake.use_stderr() && !is_unattended {
            fatal::announce(mistake.to_string().lines().next().unwrap_or_default(), true);
        }
        mistake.exit()
    });
    let is_windowed = match &cli.command {
        None => !cli.script,
        Some(Command::Connect(options)) => !options.headless && !options.script,
        Some(Command::Replay(options)) => !options.headless,
        Some(_) => false,
    };
    let log = is_windowed.then(fatal::open_log).flatten();
    if is_windowed {
        fatal::log_panics();
    } else if matches!(cli.command, Some(Command::Connect(_))) {
        frugal::refuse_huge_pages();
    }
    let (password, interrupt) = (line.password.or(inherited), cli.common.interrupt.clone());
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| traced(cli, log, password, program))).unwrap_or_else(|_| {
        Err(anyhow!("a fault in Portalstorm. Please report it, with what `portalstorm doctor` prints"))
    });
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    output::note(format_args!("error: {error:#}"));
    if is_windowed {
        let is_news = !interrupt.is_raised() && !error.is::<fatal::AlreadyShown>();
        fatal::announce(&format!("{error:#}"), is_news && !is_unattended);
    }
    interrupt.exit_code().map_or(ExitCode::FAILURE, ExitCode::from)
}

fn traced(mut cli: Cli, log: Option<std::fs::File>, mut password: Option<String>, program: Program<'_>) -> Result<()> {
    // Asked while a signal still ends the program at once.
    if let (None, Some(Command::Connect(options))) = (&password, &cli.command) {
        password = options.find_password()?;
    }
    let (interrupt, common) = (cli.common.interrupt.clone(), &mut cli.common);
    signals::listen(interrupt.clone())?;
    let (probes, trace) = trace::start(common.trace.as_deref(), log)?;
    common.probes = probes;
    common.probe.iter().for_each(|&probe| common.probes.switch(probe, true));
    common.expand_quality();
    let outcome = dispatch(cli, password, program);
    let has_failed = outcome.is_err() && !interrupt.is_raised();
    outcome.and(trace.map_or(Ok(()), |trace| trace.finish(has_failed)))
}

fn dispatch(
    Cli { common, command, window, script, .. }: Cli,
    password: Option<String>,
    program: Program<'_>,
) -> Result<()> {
    match command {
        None if script => script::run(&common, None, window.record.as_deref()),
        None => window::run(&common, &window, window::Opening::Offline),
        Some(Command::Connect(options)) => connect::run(&common, &options, password),
        Some(Command::Servers(options)) => servers::run(&common, &options),
        Some(Command::Replay(options)) => replay::run(&common, &options),
        Some(Command::Render(options)) => render::run(&common, &options),
        Some(Command::Check(options)) => check::run(&common, &options),
        Some(Command::Walk(options)) => walk::run(&common, &options),
        Some(Command::Bench(options)) => bench::run(&common, &options, program, Cli::command()),
        Some(Command::Doctor) => doctor::run(&common, program.commit),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "portalstorm", &mut script);
            output::report(false, &String::from_utf8(script)?)
        }
    }
}
