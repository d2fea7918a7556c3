//! `--script`: orders from standard input, events to standard output.

use std::io::{self, BufRead};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use storm_launch::Launch;
use storm_link::{Link, Recorder};
use storm_measure::CountingAllocator;
use storm_script::{Bot, Pace};

use crate::common::Common;
use crate::credentials::Credentials;

/// How often a script that waits for its next line, while time stands still, looks for a Ctrl+C.
const POLLING_PERIOD: Duration = Duration::from_millis(100);
/// How often a bot on a server gives back the memory that loading has freed.
const TIDYING_PERIOD: Duration = Duration::from_secs(2);

/// In the offline world, or with `credentials` on a server.
pub(crate) fn run(common: &Common, credentials: Option<&Credentials>, record: Option<&Path>) -> Result<()> {
    let launch = common.launch()?;
    let recorder = record.map(|file| Recorder::new(false, Some(file))).transpose()?;
    let (link, pace): (Box<dyn Link>, _) = match credentials {
        Some(it) => (Box::new(it.open((!launch.provenance.is_demo).then_some(&launch.land.dats))?), Pace::Real),
        None => (launch.offline(Some(launch.start))?, Pace::Simulated),
    };
    let out = &mut io::stdout();
    let mut bot = Bot::new(launch.land.clone(), link, launch.start, pace, out)?;
    bot.is_interrupted = Box::new(|| launch.interrupt.is_raised());
    if let Some(mut recorder) = recorder {
        recorder.opening.is_demo = launch.provenance.is_demo;
        bot.play.mirror.record_with(recorder);
    }
    let outcome = launch.undisturbed(|| follow(&mut bot, pace, &launch));
    credentials.inspect(|it| it.keep_password(&bot.play.mirror.state));
    let recorder = bot.play.mirror.recorder.take();
    bot.play.close();
    outcome?;
    recorder.map_or(Ok(()), |mut recorder| recorder.finish_file())?;
    ensure!(bot.failures == 0, "{} of the script's lines failed", bot.failures);
    Ok(())
}

fn follow(bot: &mut Bot<'_>, pace: Pace, launch: &Launch) -> Result<()> {
    let (sender, lines) = mpsc::sync_channel(1);
    let read = move || io::stdin().lock().split(b'\n').try_for_each(|line| sender.send(line));
    std::thread::Builder::new().name("script".into()).spawn(read)?;
    let mut next_tidying = Instant::now();
    loop {
        if pace == Pace::Real && Instant::now() >= next_tidying {
            CountingAllocator::give_back();
            next_tidying = Instant::now() + TIDYING_PERIOD;
        }
        match lines.recv_timeout(if pace == Pace::Real { Duration::ZERO } else { POLLING_PERIOD }) {
            Ok(line) => bot.obey(&String::from_utf8_lossy(&line.context("cannot read the script")?))?,
            Err(RecvTimeoutError::Timeout) if pace == Pace::Real => bot.step()?,
            Err(RecvTimeoutError::Timeout) => launch.interrupt.check()?,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}
