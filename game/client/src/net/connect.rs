//! `portalstorm connect`: plays on a server.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use storm_dat::Dats;
use storm_net::{Action, Choice, Connection, Event, Login};

use super::Report;
use super::chat::printable;
use crate::cli::Common;
use crate::interrupt::Interrupt;
use crate::output;
use crate::window::{self, Opening};

const POLLING_PERIOD: Duration = Duration::from_millis(10);

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The server; the port is 9000 if it is left out
    #[arg(value_name = "HOST:PORT", default_value = DEFAULT_SERVER)]
    server: String,
    /// The account. Its password comes from $PORTALSTORM_PASSWORD or a prompt
    #[arg(long, value_name = "NAME")]
    pub(crate) account: String,
    /// The character to play, which is created if the account lacks it [default: ask, or headless the first]
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Enter the world with no window, and report what the server sent
    #[arg(long)]
    pub(crate) headless: bool,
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

const DEFAULT_SERVER: &str = "127.0.0.1:9000";

/// All that it takes to log in. It has no `Debug`, so that the password cannot be printed.
#[derive(Clone)]
pub(crate) struct Credentials {
    pub(crate) server: String,
    pub(crate) account: String,
    pub(crate) password: String,
    pub(crate) choice: Choice,
    pub(crate) summarise: bool,
}

impl Default for Credentials {
    fn default() -> Self {
        Self {
            server: DEFAULT_SERVER.into(),
            account: String::new(),
            password: String::new(),
            choice: Choice::Ask,
            summarise: false,
        }
    }
}

impl Credentials {
    /// `dats` are the game's own. Without them no versions are sent, and the server compares none.
    pub(crate) fn open(&self, dats: Option<&Dats>) -> Result<Connection> {
        let login = Login::new(&self.account, self.password.clone().into())?;
        let mut login = dats.into_iter().fold(login, Login::with_dats);
        (login.choice, login.summarise) = (self.choice.clone(), self.summarise);
        Ok(Connection::open(&self.server, login)?)
    }
}

/// `password` is from a launcher, the environment or the prompt.
pub(crate) fn run(common: &Common, options: &Options, password: Option<String>) -> Result<()> {
    let unnamed = if options.headless { Choice::First } else { Choice::Ask };
    let credentials = Credentials {
        server: options.server.clone(),
        account: options.account.clone(),
        password: password.unwrap_or_default(),
        choice: options.character.clone().map_or(unnamed, Choice::Named),
        summarise: common.json || options.headless,
    };
    if !options.headless {
        return window::run(common, &options.window, Opening::Connect(credentials));
    }
    anyhow::ensure!(
        !credentials.password.is_empty(),
        "there is no password: set PORTALSTORM_PASSWORD, or run in a terminal"
    );
    common.files.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    let mut connection = credentials.open(common.files.open_unless_demo()?.as_ref())?;
    stay(&mut connection, options.seconds, &common.interrupt)?;
    output::report(common.json, &Report(connection.close()))
}

/// Counts `time` from entering the world.
fn stay(connection: &mut Connection, time: Duration, interrupt: &Interrupt) -> Result<()> {
    let mut entered: Option<Instant> = None;
    while entered.is_none_or(|entered| entered.elapsed() < time) {
        interrupt.check()?;
        match connection.poll() {
            Some(Event::Placed { teleported: true, .. }) => {
                connection.request(Action::Arrived.into())?;
                entered.get_or_insert_with(Instant::now);
            }
            Some(Event::Chat(line)) => output::note(printable(&line.to_string())),
            Some(Event::Refused(why)) => bail!("{} (--character NAME chooses or creates a character)", printable(&why)),
            Some(Event::Ended(ending)) => bail!("{}", printable(&ending.to_string())),
            Some(_) => {}
            None => std::thread::sleep(POLLING_PERIOD),
        }
    }
    Ok(())
}
