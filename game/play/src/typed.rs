//! What a line that is typed into the chat window means.

use storm_net::Action;

const HELP: &str = "/loc prints your place, /tell NAME, TEXT is private, and /lifestone takes you there. \
    Any other line that starts with / or @ is for the server: try @acehelp.";

#[derive(Debug, PartialEq)]
pub(crate) enum Typed {
    Location,
    Action(Action),
    Answer(&'static str),
}

impl Typed {
    /// Commands start with `/` or `@`, as in the original; those that are not the client's go to the server.
    pub(crate) fn parse(line: &str) -> Self {
        let line = line.trim();
        let Some(command) = line.strip_prefix(['/', '@']) else { return Self::Action(Action::Talk(line.into())) };
        let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        match (word.to_lowercase().as_str(), rest.split_once(',')) {
            ("loc", _) => Self::Location,
            ("help", _) if rest.is_empty() => Self::Answer(HELP),
            ("ls" | "lifestone", _) => Self::Action(Action::Recall),
            ("t" | "tell", Some((to, text))) => {
                Self::Action(Action::Tell { to: to.trim().into(), text: text.trim().into() })
            }
            ("t" | "tell", None) => Self::Answer("Put a comma after the name: /tell NAME, TEXT"),
            _ => Self::Action(Action::Talk(format!("@{command}"))),
        }
    }
}
