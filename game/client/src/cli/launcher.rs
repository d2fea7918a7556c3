//! The arguments that launchers give the original client, such as `-a ACCOUNT -v PASSWORD -h HOST:PORT`.
//!
//! Any word of such a line may be the password, or a piece of it, so no message here repeats one.

use std::ffi::{OsStr, OsString};
use std::net::Ipv6Addr;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Account,
    Password,
    /// Stands in where there is no password: some launchers pass that as a ticket.
    Ticket,
    Host,
    Port,
    /// It has a value, or may have, which means nothing here.
    Ignored,
    /// It has no value, and means nothing here.
    Flag,
}

/// All of the original client's switches, then those of its own launcher. The client never reads `user` or `create`.
const SWITCHES: [(&[&str], Role); 7] = [
    (&["a", "account", "username"], Role::Account),
    (&["v", "vgpassword", "password"], Role::Password),
    (&["z", "zoneticket", "glsticketdirect"], Role::Ticket),
    (&["h", "host"], Role::Host),
    (&["p", "port"], Role::Port),
    (
        &["u", "user", "r", "create", "q", "outport", "rodat", "language", "prefs", "debug", "migrationurl", "w"],
        Role::Ignored,
    ),
    (&["glsticket", "usemem", "2", "3"], Role::Flag),
];

#[derive(Clone, Copy)]
enum Word<'a> {
    /// With its value, if that follows `=`.
    Switch(Role, Option<&'a str>),
    /// One of `connect`'s options, and whether the next word is its value.
    Own(bool),
    Other,
}

impl<'a> Word<'a> {
    fn of(word: &'a OsStr, parser: &clap::Command) -> Self {
        let Some(text) = word.to_str() else { return Self::Other };
        let long =
            text.strip_prefix("--").map(|rest| rest.split_once('=').map_or((rest, None), |it| (it.0, Some(it.1))));
        let Some((name, value)) = long.or(text.strip_prefix(['-', '/']).map(|name| (name, None))) else {
            return Self::Other;
        };
        if let Some(&(_, role)) = SWITCHES.iter().find(|it| it.0.iter().any(|known| known.eq_ignore_ascii_case(name))) {
            return Self::Switch(role, value);
        }
        let mut options =
            parser.find_subcommand("connect").into_iter().chain([parser]).flat_map(|it| it.get_arguments());
        match options.find(|option| long.is_some() && option.get_long() == Some(name)) {
            Some(option) => Self::Own(value.is_none() && option.get_action().takes_values()),
            None if text == "--help" => Self::Own(false),
            None => Self::Other,
        }
    }
}

/// Launchers leave out a blank value, and a password can look like a switch. So a word is taken for a switch only if
/// it could work as one: `-v -h HOST` has no password, and that of `-v -h -h HOST` is `-h`.
fn starts_with_value(words: &[Word<'_>]) -> bool {
    match words {
        [Word::Other, ..] => true,
        [Word::Switch(Role::Host | Role::Port, None), rest @ ..] => !matches!(rest, [Word::Other, ..]),
        [Word::Switch(Role::Account | Role::Password | Role::Ticket, None), rest @ ..] => !starts_with_value(rest),
        _ => false,
    }
}

/// After one of our options, `/a` is a folder.
fn is_own_value(argument: &OsStr, word: Word<'_>) -> bool {
    matches!(word, Word::Other) || argument.as_encoded_bytes().starts_with(b"/")
}

/// Whether there is a switch before any command. `-h` and `-V` alone are this program's.
pub(crate) fn is_launchers(arguments: &[OsString], parser: &clap::Command) -> bool {
    let mut is_value = false;
    for (index, argument) in arguments.iter().enumerate().skip(1) {
        let word = Word::of(argument, parser);
        match word {
            Word::Switch(..) if argument == "-h" || (argument == "-V" && index + 1 == arguments.len()) => {}
            _ if is_value && is_own_value(argument, word) => {}
            Word::Switch(..) => return true,
            Word::Other if argument == "help" || parser.find_subcommand(argument).is_some() => break,
            _ => {}
        }
        is_value = matches!(word, Word::Own(true));
    }
    false
}

/// A host's own port wins over `-p`.
fn address(host: &str, port: Option<&str>) -> Result<String, &'static str> {
    let is_bare_ipv6 = host.parse::<Ipv6Addr>().is_ok();
    let has_port = host.contains(':') && !is_bare_ipv6 && !host.ends_with(']');
    match port.filter(|port| !has_port && !port.is_empty()) {
        None => Ok(host.to_owned()),
        Some(port) if port.parse::<u16>().is_err() => Err("the port after -p is not a number up to 65534"),
        Some(port) if is_bare_ipv6 => Ok(format!("[{host}]:{port}")),
        Some(port) => Ok(format!("{host}:{port}")),
    }
}

/// The same as a `connect` command, and the password, which that does not hold.
pub(crate) fn rewrite(
    arguments: &[OsString],
    parser: &clap::Command,
) -> Result<(Vec<OsString>, Option<String>), String> {
    let words: Vec<Word<'_>> = arguments.iter().map(|argument| Word::of(argument, parser)).collect();
    let (mut given, mut own, mut index) = (Vec::<(Role, String)>::new(), Vec::new(), 1);
    while let Some(&word) = words.get(index) {
        let has_value = match word {
            Word::Switch(Role::Flag, _) | Word::Switch(_, Some(_)) | Word::Own(false) => false,
            Word::Switch(Role::Account | Role::Password | Role::Ticket, None) => starts_with_value(&words[index + 1..]),
            Word::Switch(_, None) => matches!(words.get(index + 1), Some(Word::Other)),
            Word::Own(true) => arguments.get(index + 1).is_some_and(|next| is_own_value(next, words[index + 1])),
            Word::Other => {
                return Err(format!(
                    "argument {index} is neither a launcher's switch nor an option of `connect`. It is not shown, since \
                     it may be a password; one with a space needs quotes"
                ));
            }
        };
        let next = index + 1 + usize::from(has_value);
        match word {
            Word::Switch(role, attached) => {
                let value =
                    if has_value { arguments[index + 1].to_string_lossy() } else { attached.unwrap_or("").into() };
                given.push((role, value.into_owned()));
            }
            _ => own.extend_from_slice(&arguments[index..next]),
        }
        index = next;
    }

    let last = |role| given.iter().rev().find(|it| it.0 == role).map(|it| it.1.as_str());
    let filled = |role| last(role).filter(|value| !value.is_empty());
    let (whole, apart) = (last(Role::Account).unwrap_or_default(), filled(Role::Password));
    let (account, password) = match whole.split_once(':') {
        // As GDLE servers take them. With another password beside it, the colon is part of the name.
        Some((account, joined)) if apart.is_none_or(|apart| apart == joined) => (account, Some(joined)),
        _ => (whole, apart.or(filled(Role::Ticket)).or(last(Role::Password))),
    };
    if account.trim().is_empty() {
        return Err("there is no account; write -a ACCOUNT -v PASSWORD -h HOST:PORT".into());
    }
    let host = last(Role::Host).map_or("127.0.0.1", str::trim);
    if host.is_empty() {
        return Err("there is no host after -h".into());
    }
    let address = address(host, last(Role::Port).map(str::trim))?;
    let command = [arguments[0].clone(), "connect".into(), format!("--account={account}").into(), address.into()];
    // The original client would send a password that is joined to the account in GDLE's way.
    let is_named = own.iter().any(|word| word.as_encoded_bytes().starts_with(b"--emulator"));
    own.extend((account != whole && !is_named).then(|| "--emulator=auto".into()));
    Ok((command.into_iter().chain(own).collect(), password.map(String::from)))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    fn words(line: &str) -> Vec<OsString> {
        ["ac"].into_iter().chain(line.split(' ')).map(OsString::from).collect()
    }

    #[track_caller]
    fn assert_means(line: &str, connect: &str, password: Option<&str>) {
        assert!(is_launchers(&words(line), &Cli::command()), "{line}");
        let expected = (words(&format!("connect --account={connect}")), password.map(String::from));
        let (mut command, password) = rewrite(&words(line), &Cli::command()).unwrap();
        assert_eq!(command.pop_if(|last| last == "--emulator=auto").is_some(), line.contains("bob:"), "{line}");
        assert_eq!((command, password), expected, "{line}");
    }

    #[test]
    fn every_launchers_line_gives_the_same_login() {
        for line in [
            // ACE's instructions and ThwargLauncher for ACE; Chorizite; ThwargLauncher for GDLE; PhatAC's launcher.
            "-a bob -v pw -h host:9050",
            "-h host -p 9050 -a bob -v pw -rodat off",
            "-h host -p 9050 -a bob:pw -rodat on",
            "-h host -p 9050 -rodat off -a bob:pw",
            "-a bob -h host:9050 -glsticketdirect pw",
            "-rodat -a bob -v pw -h host:9050 -rodat",
            "-rodat -v pw -a bob -h host:9050 -p 9000",
            "--rodat --host host --port=9050 --account bob --glsticketdirect pw",
            "/A bob /VGPassword pw /Host host /P 9050",
            "-username bob -password pw -w Frostfell -2 -3 -h host:9050",
            "-a bob -z pw -h host:9050 -glsticket -usemem -q 9100 -language English -prefs C:\\a.ini -debug 0x200",
            "-a bob -v pw -z ticket -h host:9050 -r Newcomer -create Newcomer -u Walker -user Walker",
            "-a bob:pw -v pw -h host:9050 -p",
        ] {
            assert_means(line, "bob host:9050", Some("pw"));
        }
    }

    #[test]
    fn a_password_may_be_blank_or_look_like_anything() {
        for password in ["p:w:", ":", "-h", "-p", "-a", "/v", "-pw", "--pw=1", "render", "-"] {
            assert_means(&format!("-a bob -v {password} -h host"), "bob host", Some(password));
            assert_means(&format!("-h host -a bob -v {password}"), "bob host", Some(password));
            assert_means(&format!("-h host -a bob:{password} -rodat off"), "bob host", Some(password));
        }
        for line in ["-a bob -v -h host", "-h host -a bob -v -rodat off", "-h host -a bob:", "-h host -a bob -v"] {
            assert_means(line, "bob host", Some(""));
        }
        assert_means("-a bob -h host", "bob host", None);
        assert_means("-a b:ob -v pw -h host", "b:ob host", Some("pw"));
    }

    #[test]
    fn addresses_are_joined_and_own_options_are_kept() {
        assert_means("-a bob -h ::1 -p 7", "bob [::1]:7", None);
        assert_means("-a bob -h [::1] -p 7", "bob [::1]:7", None);
        assert_means("-a bob -p 7", "bob 127.0.0.1:7", None);
        assert_means("--radius 3 -a bob -rodat --mute -h x --at=inn", "bob x --radius 3 --mute --at=inn", None);
        assert_means("--dat-dir /a -a bob -h x", "bob x --dat-dir /a", None);
    }

    #[test]
    fn other_lines_are_left_alone() {
        for line in ["-h", "-V", "--demo", "--dat-dir /a render -o /v", "--json connect --account bob", "help -h"] {
            assert!(!is_launchers(&words(line), &Cli::command()), "{line}");
        }
    }
}
