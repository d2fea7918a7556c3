//! The arguments that launchers give the original client: `-a ACCOUNT -v PASSWORD -h HOST:PORT`.

use std::ffi::OsString;

/// Turns them into a `connect` command. The password is taken out, so that no usage message can repeat it.
/// Any other command line comes back as it is.
pub(crate) fn rewrite(arguments: Vec<OsString>) -> (Vec<OsString>, Option<String>) {
    let [mut account, mut password, mut host, mut port]: [Option<OsString>; 4] = Default::default();
    let (mut others, mut rest) = (Vec::new(), arguments.iter().skip(1).cloned());
    while let Some(argument) = rest.next() {
        match argument.to_str() {
            Some("-a") => account = rest.next(),
            Some("-v") => password = rest.next(),
            Some("-h") => host = rest.next(),
            Some("-p") => port = rest.next(),
            // Whether to open the dats read-only, as they always are.
            Some("-rodat") => drop(rest.next()),
            _ => others.push(argument),
        }
    }
    let Some(account) = account else { return (arguments, None) };
    if let Some((host, port)) = host.as_mut().zip(port) {
        host.extend([":".into(), port]);
    }
    let mut named = OsString::from("--account=");
    named.push(account);
    let command = arguments.into_iter().take(1).chain(["connect".into(), named]).chain(host).chain(others);
    (command.collect(), password.map(|password| password.to_string_lossy().into_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(line: &str) -> (String, Option<String>) {
        let (arguments, password) = rewrite(line.split(' ').map(OsString::from).collect());
        (arguments.join(" ".as_ref()).into_string().unwrap(), password)
    }

    #[test]
    fn a_launchers_line_becomes_connect_and_help_stays_help() {
        let expected = ("ac connect --account=bob host:9000 --mute".to_owned(), Some("-h".to_owned()));
        assert_eq!(rewritten("ac -a bob -v -h -h host:9000 -rodat off --mute"), expected);
        assert_eq!(rewritten("ac -h host -p 9000 --mute -v -h -a bob"), expected);
        assert_eq!(rewritten("ac -h"), ("ac -h".to_owned(), None));
    }
}
