//! One round of a comparison: both builds run the same bench, in turns.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use storm_launch::Interrupt;
use tempfile::TempDir;

use crate::bench::FORMAT_VERSION;
use crate::turns;

/// How often a wait for a build looks whether it should stop.
const POLLING_PERIOD: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
struct Median {
    p50: f64,
}

/// What a comparison reads of a scene's JSON.
#[derive(Deserialize)]
pub(super) struct SceneTimes {
    pub(super) name: String,
    pub(super) workers: Option<u32>,
    pub(super) state_hash: String,
    pub(super) picture_hash: Option<String>,
    frame_ms: Option<Median>,
    cpu_ms: Median,
    jobs_ms: BTreeMap<String, Median>,
    gpu_ms: Option<Median>,
    passes_ms: BTreeMap<String, Median>,
    #[serde(flatten)]
    others: BTreeMap<String, serde_json::Value>,
}

impl SceneTimes {
    pub(super) fn count(&self, key: &str) -> Option<f64> {
        // Builds that do not count vertex runs give the driver's own figure as `overdraw`, which means something else.
        self.others.get(key).filter(|_| key != "overdraw" || self.others.contains_key("vertex_runs"))?.as_f64()
    }

    /// Each stage that took any time, with its median in milliseconds.
    pub(super) fn stages(&self) -> Vec<(String, f64)> {
        let whole = |name: &str, time: Option<&Median>| time.map(|time| (name.to_owned(), time.p50));
        let parts = |kind: &str, times: &BTreeMap<String, Median>| {
            times.iter().map(|(name, time)| (format!("{kind}: {name}"), time.p50)).collect::<Vec<_>>()
        };
        (whole("frame", self.frame_ms.as_ref()).into_iter())
            .chain(whole("cpu", Some(&self.cpu_ms)))
            .chain(parts("job", &self.jobs_ms))
            .chain(whole("gpu", self.gpu_ms.as_ref()))
            .chain(parts("pass", &self.passes_ms))
            .filter(|stage| stage.1 > 0.0)
            .collect()
    }
}

#[derive(Deserialize)]
pub(super) struct Settings {
    pub(super) dats: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Results {
    pub(super) settings: Option<Settings>,
    pub(super) commit: Option<String>,
    pub(super) device: String,
    pub(super) scenes: Vec<SceneTimes>,
}

impl Results {
    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        const FOREIGN: &str = "it did not print a bench's results";
        let version = serde_json::from_str::<Versioned>(text).context(FOREIGN)?.format_version;
        ensure!(version == FORMAT_VERSION, "its results have format {version}, and this build reads {FORMAT_VERSION}");
        serde_json::from_str(text).context(FOREIGN)
    }
}

/// A running build, which ends if it is dropped.
struct Contender {
    child: Child,
    lines: Receiver<io::Result<String>>,
    interrupt: Interrupt,
    complaints: Option<JoinHandle<io::Result<Vec<u8>>>>,
    _folder: TempDir,
}

impl Drop for Contender {
    fn drop(&mut self) {
        // Either fails only if it has ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Contender {
    fn start(program: &Path, arguments: &[OsString], interrupt: &Interrupt) -> Result<Self> {
        // A file keeps its place in memory from run to run, and that alone can be worth 5% of a short job.
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join(program.file_name().context("it is not a file")?);
        std::fs::copy(program, &copy)?;
        let mut command = Command::new(&copy);
        command.args(["bench", "--json"]).args(arguments).env(turns::VARIABLE, "1");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("its copy {} did not start", copy.display()))?;
        let (output, mut errors) = child.stdout.take().zip(child.stderr.take()).context("it has no output")?;
        let complaints = thread::spawn(move || {
            let mut bytes = Vec::new();
            errors.read_to_end(&mut bytes).map(|_| bytes)
        });
        let (printed, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(output).lines().try_for_each(|line| printed.send(line)));
        Ok(Self { child, lines, interrupt: interrupt.clone(), complaints: Some(complaints), _folder: folder })
    }

    /// `None` once it has closed its output.
    fn next_line(&self) -> Result<Option<String>> {
        loop {
            self.interrupt.check()?;
            match self.lines.recv_timeout(POLLING_PERIOD) {
                Err(RecvTimeoutError::Timeout) => {}
                line => return Ok(line.ok().transpose()?),
            }
        }
    }

    /// Returns when it waits for its next turn, or has ended with these results.
    fn finish_turn(&mut self) -> Result<Option<Results>> {
        let mut text = String::new();
        while let Some(line) = self.next_line()? {
            if text.is_empty() && line == turns::WAITING {
                return Ok(None);
            }
            text += &line;
        }
        let status = self.child.wait()?;
        let said = self.complaints.take().and_then(|thread| thread.join().ok()).transpose()?.unwrap_or_default();
        let said = String::from_utf8_lossy(&said);
        ensure!(status.success(), "it ended with {status}\n{}", said.trim_end());
        said.lines().for_each(|line| tracing::warn!("{}", line.trim_start().trim_start_matches("WARN ")));
        Results::parse(&text).map(Some)
    }

    fn next_turn(&mut self) -> Result<Option<Results>> {
        // If it has died meanwhile, its status will say more than a broken pipe.
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(b"\n"));
        self.finish_turn()
    }
}

/// The results of both `programs`. The one numbered `first` has the first turn.
pub(super) fn run(
    programs: [&Path; 2],
    arguments: &[OsString],
    first: usize,
    interrupt: &Interrupt,
) -> Result<[Results; 2]> {
    let (mut running, mut results): ([Option<Contender>; 2], [Option<Results>; 2]) = Default::default();
    let mut side = first;
    loop {
        if results[side].is_none() {
            let turn = match &mut running[side] {
                Some(contender) => contender.next_turn(),
                unstarted => Contender::start(programs[side], arguments, interrupt)
                    .and_then(|it| unstarted.insert(it).finish_turn()),
            };
            results[side] = turn.with_context(|| format!("could not bench {}", programs[side].display()))?;
        }
        if let [Some(old), Some(new)] = results {
            return Ok([old, new]);
        }
        side = 1 - side;
    }
}
