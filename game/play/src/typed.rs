//! What a line that is typed into the chat window means.

use storm_net::{Action, Channel, ChatAction, Recall};

const HELP: &str = "/tell NAME, TEXT is private and /r TEXT replies; /e acts out. /f is your fellowship, /a your \
    allegiance, and /cg, /ct, /clfg and /crp the world's rooms. /loc prints your place, and /lifestone takes you there. \
    Any other line that starts with / or @ is for the server: try @acehelp.";

#[derive(Debug, PartialEq)]
pub(crate) enum Typed {
    Location,
    Action(Action),
    Answer(&'static str),
}

impl Typed {
    /// Commands start with `/` or `@`, as in the original; those that are not the client's go to the server.
    pub(crate) fn parse(line: &str, last_teller: Option<&str>) -> Self {
        let line = line.trim();
        let Some(command) = line.strip_prefix(['/', '@']) else { return Self::Action(Action::Talk(line.into())) };
        let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let tell = |to: &str, text: &str| Action::Tell { to: to.trim().into(), text: text.trim().into() };
        let say = |channel| ChatAction::Say { channel, text: rest.into() }.into();
        Self::Action(match word.to_lowercase().as_str() {
            "loc" => return Self::Location,
            "help" if rest.is_empty() => return Self::Answer(HELP),
            "t" | "tell" => match rest.split_once(',') {
                Some((to, text)) => tell(to, text),
                None => return Self::Answer("Put a comma after the name: /tell NAME, TEXT"),
            },
            "r" | "reply" => match last_teller {
                Some(to) => tell(to, rest),
                None => return Self::Answer("Nobody has told you anything yet."),
            },
            "s" | "say" => Action::Talk(rest.into()),
            "e" | "em" | "me" | "emote" => ChatAction::Emote(rest.into()).into(),
            "f" | "fellow" => say(Channel::Fellowship),
            "a" => say(Channel::Allegiance),
            "v" | "vassals" => say(Channel::Vassals),
            "p" | "patron" => say(Channel::Patron),
            "m" | "monarch" => say(Channel::Monarch),
            "c" | "covassals" => say(Channel::CoVassals),
            "cg" => say(Channel::General),
            "ct" => say(Channel::Trade),
            "clfg" => say(Channel::GroupFinding),
            "crp" => say(Channel::RolePlay),
            "ls" | "lifestone" => Recall::Lifestone.into(),
            "mp" | "marketplace" => Recall::Marketplace.into(),
            "hr" => Recall::House.into(),
            "hom" => Recall::Mansion.into(),
            "ah" => Recall::Hometown.into(),
            _ => Action::Talk(format!("@{command}")),
        })
    }
}
