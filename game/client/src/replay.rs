//! `portalstorm replay`: plays recorded traffic.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use storm_launch::Interrupt;
use storm_link::Replay;
use storm_net::{Checks, InOrder, Ledger, Recording, RecordingError, ServerMessage, Summary, Traffic};
use storm_state::{Source, State};

use crate::common::Common;
use crate::output;
use crate::traffic::Findings;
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

/// What a capture holds, and what of it could not be read.
#[derive(Serialize)]
pub(crate) struct Survey {
    file: String,
    #[serde(flatten)]
    findings: Findings,
    capture: Checks,
    pub(crate) warnings: Vec<String>,
    /// What ended the reading early.
    #[serde(skip)]
    damage: Option<RecordingError>,
}

impl Survey {
    fn of(path: &Path, interrupt: &Interrupt) -> Result<Self> {
        let file = path.display().to_string();
        let mut recording = Recording::open(path).with_context(|| format!("could not play {file}"))?;
        let (mut summary, mut damage) = (Summary::default(), None);
        let (mut ledger, mut state) = (Ledger::for_watching(), State::default());
        state.restart(Source::Recording);
        for recorded in InOrder::new(&mut recording) {
            interrupt.check()?;
            let Ok(recorded) = recorded.map_err(|error| damage = Some(error)) else { break };
            summary.add(&recorded);
            if let Traffic::Server(Ok(ServerMessage::World(message))) = recorded.traffic {
                ledger.accept(recorded.time, message);
                std::iter::from_fn(|| ledger.poll()).for_each(|event| state.apply(event));
            }
        }
        let capture = recording.checks();
        let undecodable =
            (summary.undecodable > 0).then(|| format!("{} messages are undecodable", summary.undecodable));
        let warnings: Vec<_> = capture.losses().into_iter().chain(undecodable).collect();
        warnings.iter().for_each(|warning| tracing::warn!("{file}: {warning}"));
        Ok(Self { file, findings: Findings::new(summary, &state), capture, warnings, damage })
    }

    /// Reads a capture through before it is played, warns of its losses, and fails if there is nothing to play.
    pub(crate) fn before_playing(path: &Path, interrupt: &Interrupt) -> Result<Self> {
        let mut survey = Self::of(path, interrupt)?;
        survey.ensure_messages().or_else(|why| survey.ensure_whole().and(Err(why))).map(|()| survey)
    }

    fn ensure_whole(&mut self) -> Result<()> {
        self.damage.take().map_or(Ok(()), Err).with_context(|| format!("could not play {}", self.file))
    }

    fn ensure_messages(&self) -> Result<()> {
        let (Summary { server_messages, undecodable, .. }, Checks { frames, packets, .. }) =
            (&self.findings.messages.0, self.capture);
        ensure!(
            server_messages.values().sum::<u64>() > *undecodable,
            "{} has no message from a server that can be read, in {frames} frames with {packets} of the game's packets",
            self.file
        );
        Ok(())
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Checks { frames, packets, failed, damaged, cut_short, unknown_link, truncated, .. } = self.capture;
        let unread = failed + damaged + cut_short + unknown_link + u64::from(truncated);
        writeln!(out, "{}", self.findings)?;
        write!(out, "in {}: {frames} frames, {packets} of the game's packets, {unread} unreadable", self.file)
    }
}

pub(crate) fn run(common: &Common, options: &Options) -> Result<()> {
    if !options.headless {
        // A pipe can be read only once.
        if options.file.is_file() {
            Survey::before_playing(&options.file, &common.interrupt)?;
        }
        return window::run(common, &options.window, Opening::Replay(Box::new(Replay::open(&options.file, 0)?)));
    }
    let mut survey = Survey::of(&options.file, &common.interrupt)?;
    survey.ensure_whole()?;
    common.interrupt.check()?;
    output::report(common.json, &survey)?;
    survey.ensure_messages()
}
