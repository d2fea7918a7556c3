//! The chat window's lines, and what a typed line means.

use std::collections::VecDeque;
use std::fmt::Display;

use storm_net::Action;

/// Past this, the oldest is dropped.
const KEPT_LINES: usize = 200;
/// In characters; the rest is cut off.
const LONGEST_LINE: usize = 1000;

/// Text from a server, without the characters that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let shown = |character: char| if character.is_control() && character != '\n' { ' ' } else { character };
    text.trim_end().chars().take(LONGEST_LINE).map(shown).collect()
}

#[derive(Default)]
pub(crate) struct Log {
    pub(crate) lines: VecDeque<String>,
}

impl Log {
    pub(crate) fn add(&mut self, line: impl Display) {
        if self.lines.len() == KEPT_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(printable(&line.to_string()));
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Typed {
    Location,
    ForServer(Action),
    Mistake(&'static str),
}

impl Typed {
    /// Commands start with `/` or `@`, as in the original; those that are not the client's go to the server.
    pub(crate) fn parse(line: &str) -> Self {
        let line = line.trim();
        let Some(command) = line.strip_prefix(['/', '@']) else { return Self::ForServer(Action::Talk(line.into())) };
        let (word, rest) = command.split_once(' ').unwrap_or((command, ""));
        match (word.to_lowercase().as_str(), rest.split_once(',')) {
            ("loc", _) => Self::Location,
            ("t" | "tell", Some((to, text))) => {
                Self::ForServer(Action::Tell { to: to.trim().into(), text: text.trim().into() })
            }
            ("t" | "tell", None) => Self::Mistake("Put a comma after the name: /tell NAME, TEXT"),
            _ => Self::ForServer(Action::Talk(format!("@{command}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_lines_are_told_apart_and_a_servers_text_stays_text() {
        assert_eq!(Typed::parse(" /LOC "), Typed::Location);
        assert_eq!(
            Typed::parse("@t Old Tom, hello, you"),
            Typed::ForServer(Action::Tell { to: "Old Tom".into(), text: "hello, you".into() })
        );
        assert_eq!(Typed::parse("/teleloc 1 2"), Typed::ForServer(Action::Talk("@teleloc 1 2".into())));
        assert!(matches!(Typed::parse("/tell Tom hello"), Typed::Mistake(_)));
        assert_eq!(printable("a\u{1b}[2Jb\r\u{9b}c\n"), "a [2Jb  c");
    }
}
