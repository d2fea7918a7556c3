//! The chat window's lines. Text from a server stays text, and never passes for someone else's.

use std::collections::VecDeque;
use std::fmt::Display;

use storm_net::{Chat, ChatKind};

/// Past either of these, the oldest lines are dropped.
const KEPT_LINES: usize = 2000;
const KEPT_BYTES: usize = 1 << 20;
/// In characters. A longer line goes on in the next, because all of a line is laid out to show any of it.
const LONGEST_LINE: usize = 2000;

/// Less the marks that make a name into a link in the original: `<Tell:IIDString:1:Ada>Ada<\Tell>`.
fn without_links(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, tagged)) = text.split_once("<Tell:")
        && let Some((name, after)) = tagged.split_once('>').and_then(|(_, rest)| rest.split_once("<\\Tell>"))
    {
        plain.extend([before, name]);
        text = after;
    }
    plain + text
}

/// Without line breaks, and without the characters that a terminal would obey or that reverse the text after them.
pub fn one_line(text: &str) -> String {
    let is_obeyed = |it: char| it.is_control() || matches!(it, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.trim_end().replace("\r\n", " ").replace(is_obeyed, " ")
}

/// A message as it is shown, line by line. Only the server's own words may take several.
pub fn printable(chat: &Chat) -> Vec<String> {
    let text = chat.to_string();
    match chat.kind {
        ChatKind::System(_) | ChatKind::Popup | ChatKind::Notice if !is_quotation(chat.kind) => {
            without_links(&text).lines().map(one_line).collect()
        }
        _ => vec![one_line(&without_links(&text))],
    }
}

/// ACE passes speech, tells and emotes on as its own text too, under their chat types.
fn is_quotation(kind: ChatKind) -> bool {
    matches!(kind, ChatKind::System(0x2..=0x4 | 0x8..=0xC | 0x12 | 0x13))
}

/// One line of chat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// How it was said.
    pub kind: ChatKind,
    /// Safe to print.
    pub text: String,
}

/// What has been said.
#[derive(Default)]
pub struct Log {
    lines: VecDeque<Line>,
    bytes: usize,
}

impl Log {
    /// Oldest first.
    pub fn lines(&self) -> &VecDeque<Line> {
        &self.lines
    }

    /// Adds the client's own words.
    pub fn note(&mut self, words: impl Display) {
        self.add(&Chat { kind: ChatKind::Notice, speaker: String::new(), guid: 0, text: words.to_string() });
    }

    pub(crate) fn add(&mut self, chat: &Chat) {
        for line in printable(chat) {
            let (mut rest, mut lead) = (line.as_str(), "");
            while let Some((end, _)) = rest.char_indices().nth(LONGEST_LINE) {
                self.push(chat.kind, format!("{lead}{}", &rest[..end]));
                (rest, lead) = (&rest[end..], "…");
            }
            self.push(chat.kind, format!("{lead}{rest}"));
        }
    }

    fn push(&mut self, kind: ChatKind, text: String) {
        self.bytes += text.len();
        self.lines.push_back(Line { kind, text });
        while self.lines.len() > KEPT_LINES || self.bytes > KEPT_BYTES {
            self.bytes -= self.lines.pop_front().map_or(0, |line| line.text.len());
        }
    }
}
