//! `portalstorm replay`: plays recorded traffic.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use storm_launch::Interrupt;
use storm_link::{Recorder, Replay, Viewing};
use storm_net::{Checks, InOrder, Recording, RecordingError, Summary};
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
    /// The time of its last message.
    #[serde(skip)]
    length: Duration,
    /// Whether it is one of ours, and all of it was played in the demo's files.
    #[serde(skip)]
    is_demo: bool,
    /// What ended the reading early.
    #[serde(skip)]
    damage: Option<RecordingError>,
}

impl Survey {
    /// What may be shared of it goes to `copy`.
    fn of(path: &Path, mut copy: Option<&mut Recorder>, interrupt: &Interrupt) -> Result<Self> {
        let file = path.display().to_string();
        let mut recording = Recording::open(path).with_context(|| format!("could not play {file}"))?;
        let (mut summary, mut damage) = (Summary::default(), None);
        let (mut viewing, mut state, mut length, mut is_demo) =
            (Viewing::default(), State::default(), Duration::ZERO, true);
        state.restart(Source::Recording);
        for recorded in InOrder::new(&mut recording) {
            interrupt.check()?;
            let Ok(recorded) = recorded.map_err(|error| damage = Some(error)) else { break };
            summary.add(&recorded);
            let passed = recorded.time.saturating_sub(length);
            length += passed;
            viewing.take(recorded);
            is_demo &= viewing.opening.is_some_and(|opening| opening.is_demo);
            if let Some(copy) = &mut copy {
                copy.pass(passed);
                viewing.opening.inspect(|it| (copy.opening.is_demo, copy.opening.forgets) = (it.is_demo, it.forgets));
            }
            while let Some(event) = viewing.poll() {
                copy.iter_mut().for_each(|copy| copy.hear(&event));
                state.apply(event);
            }
            copy.iter_mut().for_each(|copy| copy.settle(&state, &|_| None));
        }
        let capture = recording.checks();
        let undecodable =
            (summary.undecodable > 0).then(|| format!("{} messages are undecodable", summary.undecodable));
        let newer = viewing.opening.map(|it| it.version).filter(|&version| version > storm_net::Opening::VERSION);
        let newer = newer.map(|version| format!("it is from a newer Portalstorm (format {version})"));
        let warnings: Vec<_> = capture.losses().into_iter().chain(undecodable).chain(newer).collect();
        warnings.iter().for_each(|warning| tracing::warn!("{file}: {warning}"));
        Ok(Self { file, findings: Findings::new(summary, &state), capture, warnings, length, is_demo, damage })
    }

    /// Reads a capture through before it is played, warns of its losses, and fails if there is nothing to play.
    pub(crate) fn before_playing(path: &Path, interrupt: &Interrupt) -> Result<Self> {
        let mut survey = Self::of(path, None, interrupt)?;
        survey.ensure_messages().or_else(|why| survey.ensure_whole().and(Err(why))).map(|()| survey)
    }

    /// `common`, with the files that it was recorded in unless others are named.
    pub(crate) fn suited(&self, common: &Common) -> Common {
        let is_choosing = self.is_demo && !common.files.wants_demo();
        Common { files: if is_choosing { common.files.or_demo() } else { common.files.clone() }, ..common.clone() }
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
    let copy = options.window.record.as_deref();
    if !options.headless {
        ensure!(copy.is_none(), "--record copies what may be shared of a recording, and needs --headless for that");
        // A pipe can be read only once.
        let survey =
            options.file.is_file().then(|| Survey::before_playing(&options.file, &common.interrupt)).transpose()?;
        let replay = Replay::open(&options.file, 0)?.lasting(survey.as_ref().map(|survey| survey.length));
        let replay = replay.with_overlays(crate::credentials::patch_folder());
        let common = survey.map_or(common.clone(), |survey| survey.suited(common));
        return window::run(&common, &options.window, Opening::Replay(Box::new(replay)));
    }
    let mut copy = copy.map(|file| Recorder::new(false, Some(file))).transpose()?;
    let mut survey = Survey::of(&options.file, copy.as_mut(), &common.interrupt)?;
    survey.ensure_whole()?;
    common.interrupt.check()?;
    output::report(common.json, &survey)?;
    survey.ensure_messages()?;
    copy.map_or(Ok(()), |mut copy| copy.finish_file())
}
