//! `portalstorm connect`: plays on a server.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use storm_config::SettingsFile;
use storm_launch::Interrupt;
use storm_link::Recorder;
use storm_net::{Action, Choice, Connection, Emulator, Event, Phase, Request, canonical_address};
use storm_state::{Source, State, one_line, printable};

use crate::common::Common;
use crate::credentials::{Credentials, DEFAULT_SERVER};
use crate::keyring::Slot;
use crate::settings::Settings;
use crate::traffic::Findings;
use crate::window::{self, Opening};
use crate::{output, password};

const POLLING_PERIOD: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, clap::ValueEnum)]
enum Program {
    Ace,
    Gdle,
    /// As GDLE if the server does not answer as ACE
    Auto,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The server; the port is 9000 if it is left out
    #[arg(value_name = "HOST:PORT", default_value = DEFAULT_SERVER)]
    server: String,
    /// The account. Its password comes from $PORTALSTORM_PASSWORD or a prompt
    #[arg(long, value_name = "NAME")]
    account: String,
    /// Take the password from the system's keyring, or keep the one that is given there
    #[arg(long)]
    keyring: bool,
    /// What the server runs [default: as last time in the window, or ace]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    emulator: Option<Program>,
    /// The version of the client to name, if the server wants another [default: as last time in the window, or 1802]
    #[arg(long, value_name = "TEXT")]
    client_version: Option<String>,
    /// The character to play [default: ask, or headless the first]
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Create that character if the account lacks it
    #[arg(long, requires = "character")]
    create: bool,
    /// Enter the world with no window, and report what the server sent
    #[arg(long)]
    pub(crate) headless: bool,
    /// Play with no window: orders as JSON lines on standard input, events on standard output
    #[arg(long, conflicts_with = "seconds")]
    pub(crate) script: bool,
    /// How long to stay in the world, headless
    #[arg(long, value_name = "N", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    #[command(flatten)]
    window: window::Options,
}

fn seconds(text: &str) -> Result<Duration, String> {
    text.trim()
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds".into())
}

impl Options {
    /// From the keyring if that is asked for and has it, or else from a prompt.
    pub(crate) fn find_password(&self) -> Result<Option<String>> {
        let kept = if self.keyring { Slot::new(&self.server, &self.account)?.read() } else { Ok(None) };
        match kept {
            Ok(Some(password)) => return Ok(Some(password)),
            Ok(None) => {}
            Err(why) => output::note(format_args!("warning: {why:#}")),
        }
        password::ask(&self.account)
    }
}

/// `password` is from a launcher, the environment, the keyring or the prompt.
pub(crate) fn run(common: &Common, options: &Options, password: Option<String>) -> Result<()> {
    let unnamed = if options.headless && !options.script { Choice::First } else { Choice::Ask };
    // Whatever reads the settings for their own sake complains of a bad file.
    let known = SettingsFile::usual().load::<Settings>().unwrap_or_default().0.server;
    let (is_gdle, version) = known.login(&canonical_address(&options.server).unwrap_or_default());
    let credentials = Credentials {
        server: options.server.clone(),
        account: options.account.clone(),
        password: password.unwrap_or_default(),
        keeps_password: options.keyring,
        emulator: match options.emulator.unwrap_or(if is_gdle { Program::Gdle } else { Program::Ace }) {
            Program::Ace => Emulator::Ace,
            Program::Gdle => Emulator::Gdle,
            Program::Auto => Emulator::Either,
        },
        version: options.client_version.as_deref().unwrap_or(version).into(),
        choice: options
            .character
            .clone()
            .map_or(unnamed, if options.create { Choice::NamedOrNew } else { Choice::Named }),
        summarise: (common.json || options.headless) && !options.script,
    };
    if !options.headless && !options.script {
        return window::run(common, &options.window, Opening::Connect(credentials));
    }
    anyhow::ensure!(
        !credentials.password.is_empty(),
        "there is no password: set PORTALSTORM_PASSWORD, or run in a terminal"
    );
    if options.script {
        return crate::script::run(common, Some(&credentials), options.window.record.as_deref());
    }
    common.files.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    let mut recorder = options.window.record.as_deref().map(|file| Recorder::new(false, Some(file))).transpose()?;
    let mut connection = credentials.open(common.files.open_unless_demo()?.as_ref())?;
    let mut state = State::default();
    state.restart(Source::Server);
    let outcome = stay(&mut connection, &mut state, recorder.as_mut(), options.seconds, &common.interrupt);
    credentials.keep_password(&state);
    outcome?;
    recorder.map_or(Ok(()), |mut recorder| recorder.finish_file())?;
    output::report(common.json, &Findings::new(connection.close(), &state))
}

/// Counts `time` from entering the world, and then makes sure that the server is still there.
fn stay(
    connection: &mut Connection,
    state: &mut State,
    mut recorder: Option<&mut Recorder>,
    time: Duration,
    interrupt: &Interrupt,
) -> Result<()> {
    let (mut entered, mut is_leaving): (Option<Instant>, _) = (None, false);
    let mut last = Instant::now();
    while !interrupt.is_raised() {
        if !is_leaving && entered.is_some_and(|entered| entered.elapsed() >= time) {
            is_leaving = true;
            connection.request(Request::Listen)?;
        }
        let event = connection.poll().inspect(|event| state.apply(event.clone()));
        if let Some(recorder) = &mut recorder {
            let before = std::mem::replace(&mut last, Instant::now());
            recorder.pass(last - before);
            event.iter().for_each(|event| recorder.hear(event));
            recorder.settle(state, &|_| None);
        }
        match event {
            Some(Event::Placed { teleported: true, .. }) => {
                connection.request(Action::Arrived.into())?;
                entered.get_or_insert_with(Instant::now);
                connection.doze(true);
            }
            Some(Event::Patching(progress)) if progress.is_milestone() => output::note(progress),
            Some(Event::Chat(chat)) => printable(&chat).into_iter().for_each(output::note),
            Some(Event::Question(question)) => output::note(one_line(&question.to_string())),
            Some(Event::Quiet(false)) if is_leaving => return Ok(()),
            Some(Event::Quiet(true)) if is_leaving => bail!("the server has stopped answering"),
            Some(Event::Phase(Phase::Choosing)) if entered.is_some() => {
                bail!("the server has logged the character off")
            }
            Some(Event::Refused(why)) => {
                bail!("{}. --character NAME chooses one, and with --create makes it", one_line(&why))
            }
            Some(Event::Ended(ending)) => bail!("{}", one_line(&ending.to_string())),
            Some(_) => {}
            None => std::thread::sleep(POLLING_PERIOD),
        }
    }
    // One who never got in has shown nothing.
    if entered.is_some() { Ok(()) } else { interrupt.check() }
}
