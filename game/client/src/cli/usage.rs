//! Reading the command line, and what is said of a mistake in it.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::{ContextKind, ErrorKind};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches};

use super::{Cli, launcher};

/// A command line that has been read.
pub(crate) struct CommandLine {
    pub(crate) cli: Result<Cli, clap::Error>,
    /// Whether it is a launcher's, whose player may have no terminal.
    pub(crate) is_launchers: bool,
    /// Whether any of its words is a password, or may be.
    pub(crate) is_secret: bool,
    pub(crate) password: Option<String>,
}

impl CommandLine {
    /// With another password `inherited`, a colon in `--account` is part of the name.
    pub(crate) fn read(mut arguments: Vec<OsString>, inherited: Option<&str>) -> Self {
        let mut parser = Cli::command();
        let is_launchers = launcher::is_launchers(&arguments, &parser);
        let password = if is_launchers {
            match launcher::rewrite(&arguments, &parser) {
                Ok((connect, password)) => {
                    arguments = connect;
                    password
                }
                Err(why) => {
                    let cli = Err(parser.error(ErrorKind::InvalidValue, why));
                    return Self { cli, is_launchers, is_secret: true, password: None };
                }
            }
        } else {
            take_joined_password(&mut arguments, inherited)
        };
        let is_login = arguments.iter().any(|word| word == "connect");
        let cli = parse(arguments).map_err(|mistake| without_secrets(mistake, is_login));
        Self { is_secret: is_launchers || password.is_some() || cli.is_err(), cli, is_launchers, password }
    }
}

/// Of `--account NAME:PASSWORD`, as GDLE's players are used to writing it.
fn take_joined_password(arguments: &mut [OsString], inherited: Option<&str>) -> Option<String> {
    let is_account =
        |pair: &[OsString]| pair[0] == "--account" || pair[1].as_encoded_bytes().starts_with(b"--account=");
    let word = &mut arguments[1 + arguments.windows(2).position(is_account)?];
    let text = word.to_string_lossy().into_owned();
    let (account, password) = text.split_once(':').filter(|it| inherited.is_none_or(|inherited| inherited == it.1))?;
    *word = account.into();
    Some(password.into())
}

fn parse(arguments: Vec<OsString>) -> Result<Cli, clap::Error> {
    let mut parser = Cli::command();
    let matches = parser.try_get_matches_from_mut(arguments)?;
    let (mut command, mut given) = (&parser, &matches);
    while let Some((name, inner)) = given.subcommand() {
        (command, given) = (command.find_subcommand(name).unwrap_or(command), inner);
    }
    match misplaced_option(&parser, &matches).or_else(|| shared_file(command, given)).or_else(|| user_in_host(given)) {
        Some(why) => Err(parser.error(ErrorKind::ArgumentConflict, why)),
        None => Cli::from_arg_matches(&matches),
    }
}

/// A window's option does nothing before a command. The common ones may stand anywhere.
fn misplaced_option(parser: &clap::Command, matches: &ArgMatches) -> Option<String> {
    let is_given = |option: &&Arg| matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine);
    let own = parser.get_arguments().filter(|option| !option.is_global_set()).find(is_given)?;
    let (option, command) = (own.get_long()?, matches.subcommand_name()?);
    Some(format!("--{option} does nothing before `{command}`; a command's own options come after it"))
}

/// Asking clap for every path means that no option can be forgotten here. Only the two builds of `bench ab`, which
/// have no option's name, are inputs that may be one file.
fn shared_file(command: &clap::Command, given: &ArgMatches) -> Option<String> {
    let path_of = |option: &Arg| given.try_get_one::<PathBuf>(option.get_id().as_str()).ok().flatten();
    let paths: Vec<_> = command.get_arguments().filter_map(|option| Some((option, path_of(option)?))).collect();
    let pairs = paths.iter().enumerate().flat_map(|(index, one)| paths[..index].iter().map(move |other| [other, one]));
    let [one, other] = pairs
        .filter(|pair| !pair.iter().all(|(option, _)| option.is_positional()))
        .find(|[one, other]| storm_files::is_same_file(one.1, other.1))?
        .map(|(option, path)| {
            format!("{}{}", option.get_long().map_or(String::new(), |it| format!("--{it} ")), path.display())
        });
    Some(format!("`{one}` and `{other}` name the same file, and writing one would destroy the other"))
}

/// Errors about a server name its address.
fn user_in_host(given: &ArgMatches) -> Option<String> {
    let server = given.try_get_one::<String>("server").ok()??;
    server.contains('@').then(|| "a server's address is HOST:PORT, with no account or password in it".into())
}

/// Clap quotes what it cannot place or parse. In a login, that is all too often the password.
fn without_secrets(mistake: clap::Error, is_login: bool) -> clap::Error {
    let context = |kind| mistake.get(kind).map(ToString::to_string);
    let is_more_than_a_word = context(ContextKind::InvalidSubcommand).is_some_and(|it| it.contains([':', ' ']));
    let cause = match mistake.kind() {
        _ if !is_login && !is_more_than_a_word => return mistake,
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand => {
            let guess = context(ContextKind::SuggestedArg).map(|option| format!(" (is {option} meant?)"));
            format!("there is an unexpected argument{}", guess.unwrap_or_default())
        }
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => {
            let choices =
                context(ContextKind::ValidValue).filter(|it| !it.is_empty()).map(|it| format!(" (it takes {it})"));
            let option = context(ContextKind::InvalidArg).unwrap_or_default();
            format!("'{option}' has no valid value{}", choices.unwrap_or_default())
        }
        _ => return mistake,
    };
    let advice = "What was typed is not shown, since it may be a password. `connect` takes that from \
                  $PORTALSTORM_PASSWORD or a prompt; see `portalstorm connect --help`";
    clap::Error::raw(mistake.kind(), format!("{cause}.\n{advice}\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A `+` stands for a space within a word.
    fn read(line: &str) -> CommandLine {
        CommandLine::read(
            ["ac"].into_iter().chain(line.split(' ')).map(|word| word.replace('+', " ").into()).collect(),
            None,
        )
    }

    #[track_caller]
    fn refusal(line: &str) -> String {
        let refusal = read(line).cli.err().expect(line);
        assert_eq!(refusal.exit_code(), 2, "{line}");
        refusal.to_string()
    }

    #[test]
    fn only_common_options_may_come_before_a_command() {
        assert!(read("--mute --size 64x40").cli.is_ok() && read("replay f.pcap --mute").cli.is_ok());
        assert_eq!(read("--radius 3 render -o f.png --size 64x40").cli.unwrap().common.radius, Some(3));
        assert!(refusal("--size 64x40 render -o f.png").contains("--size"));
        assert!(refusal("--mute replay f.pcap").contains("--mute"));
    }

    #[test]
    fn no_two_paths_name_one_file_except_the_builds_that_are_compared() {
        for line in [
            "--trace f replay ./f",
            "replay f --record-flight f",
            "bench --replay f --csv f",
            "bench --flight f --graph f",
            "bench --csv f --record-flight f",
            "bench ab f g --trace g",
            "render -o f --depth f",
            "check -o f --trace f",
            "--record-flight f --trace f",
            "-a bob --record-flight f --trace f",
        ] {
            assert!(refusal(line).contains("name the same file"), "{line}");
        }
        assert!(read("bench ab f f").cli.is_ok() && read("check --dat-dir . -o .").cli.is_ok());
    }

    #[test]
    fn no_mistake_repeats_the_password() {
        for (line, cause) in [
            ("-a -v SECRET -h host", "no account"),
            ("-a :SECRET -h host", "no account"),
            ("-rodat -v SECRET -h host", "no account"),
            ("-a bob -v open SECRET -h host", "argument 5"),
            ("-a bob:open SECRET -h host", "argument 3"),
            ("-a bob -v open --SECRET -h host", "argument 5"),
            ("-a bob SECRET -h host", "argument 3"),
            ("-a bob -vSECRET", "argument 3"),
            ("SECRET -a bob", "argument 1"),
            ("-a bob -h -v SECRET", "no host"),
            ("-a bob -h host -p SECRET", "port"),
            ("-a bob --radius -v SECRET", "--radius"),
            ("-a bob --keys SECRET", "wasd"),
            ("-a+bob+-v+SECRET", "unexpected"),
            ("/a+bob+/v+SECRET", "unexpected"),
            ("bob:SECRET", "unexpected"),
            ("connect host SECRET --account bob", "unexpected"),
            ("connect host --account bob --SECRET", "unexpected"),
            ("connect host --account bob --password=SECRET", "unexpected"),
            ("connect host -a bob -v SECRET", "unexpected"),
            ("connect host --acount bob:SECRET", "--account"),
            ("connect host --account bob --seconds SECRET", "--seconds"),
            ("connect host --account bob --headless=SECRET", "--headless"),
            ("connect bob:SECRET@host --account bob", "HOST:PORT"),
        ] {
            let said = refusal(line);
            assert!(said.contains(cause) && !said.contains("SECRET") && read(line).is_secret, "{line}: {said}");
        }
        for line in ["connect host --account bob:SE:CRET", "connect --account=bob:SE:CRET host"] {
            let CommandLine { cli, password, is_secret, .. } = read(line);
            assert!(cli.is_ok() && is_secret && password.unwrap() == "SE:CRET");
        }
        assert!(!read("connect host --account bob").is_secret && refusal("rendr").contains("render"));
    }
}
