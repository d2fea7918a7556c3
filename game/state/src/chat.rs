//! The chat window's lines. Text from a server stays text, and never passes for someone else's.

use std::collections::VecDeque;
use std::fmt::Display;

use storm_net::chat_type::*;
use storm_net::{Channel, Chat, ChatKind, ErrorCode};

/// Past either of these, the oldest lines are dropped.
const KEPT_LINES: usize = 2000;
const KEPT_BYTES: usize = 1 << 20;
/// In characters. A longer line goes on in the next, because all of a line is laid out to show any of it.
const LONGEST_LINE: usize = 2000;
const PLAYER_GUIDS: std::ops::Range<u32> = 0x5000_0000..0x6000_0000;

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

/// With its line breaks, but nothing else that a terminal would obey.
pub(crate) fn paragraphs(text: &str) -> String {
    Vec::from_iter(without_links(text).trim().lines().map(one_line)).join("\n")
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
    matches!(kind, ChatKind::System(SPEECH..=OWN_TELL | CHANNEL..=EMOTE | ALLEGIANCE | FELLOWSHIP))
}

/// What a line is about, for its tab and its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// Said aloud.
    Speech,
    /// Acted out.
    Emote,
    /// Said to the player alone, or by it to one other.
    Tell,
    /// Among fellows.
    Fellowship,
    /// Among patrons and vassals.
    Allegiance,
    /// In a room that all the world shares.
    Global,
    /// Blows and deaths.
    Combat,
    /// Spells and their words.
    Magic,
    /// Levels and ranks gained.
    Advancement,
    /// Why something did not work, and the client's own words.
    Notice,
    /// All else that the server says.
    System,
}

/// One line of chat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// How it was said.
    pub kind: ChatKind,
    /// Safe to print.
    pub text: String,
}

impl Line {
    /// Servers pass much on as their own text, under the chat type of what it is.
    pub fn topic(&self) -> Topic {
        match self.kind {
            ChatKind::Speech | ChatKind::System(SPEECH) => Topic::Speech,
            ChatKind::Emote | ChatKind::System(EMOTE) => Topic::Emote,
            ChatKind::Tell | ChatKind::System(TELL | OWN_TELL) => Topic::Tell,
            ChatKind::Channel(Channel::Fellowship) | ChatKind::System(FELLOWSHIP) => Topic::Fellowship,
            ChatKind::Channel(Channel::Allegiance) | ChatKind::System(SOCIAL | OWN_SOCIAL | ALLEGIANCE) => {
                Topic::Allegiance
            }
            ChatKind::Channel(channel) if channel.room_index().is_some() => Topic::Global,
            ChatKind::Channel(Channel::Other(_)) | ChatKind::System(CHANNEL | OWN_CHANNEL) => Topic::Global,
            ChatKind::Channel(_) => Topic::Allegiance,
            ChatKind::System(COMBAT | OWN_BLOWS | OTHERS_BLOWS) => Topic::Combat,
            ChatKind::Incantation | ChatKind::System(MAGIC | SPELL_WORDS) => Topic::Magic,
            ChatKind::System(ADVANCEMENT) => Topic::Advancement,
            ChatKind::Notice | ChatKind::Code(_) => Topic::Notice,
            ChatKind::System(_) | ChatKind::Popup => Topic::System,
        }
    }
}

/// What has been said.
#[derive(Default)]
pub struct Log {
    lines: VecDeque<Line>,
    bytes: usize,
    added: u64,
    last_teller: Option<String>,
}

impl Log {
    /// Oldest first.
    pub fn lines(&self) -> &VecDeque<Line> {
        &self.lines
    }

    /// How many lines there have ever been.
    pub fn added(&self) -> u64 {
        self.added
    }

    /// Those that have come since [`added`](Self::added) was so many, and are still kept.
    pub fn since(&self, added: u64) -> impl Iterator<Item = &Line> {
        self.lines.range(self.lines.len().saturating_sub((self.added - added) as usize)..)
    }

    /// The name of the player to reply to.
    pub fn last_teller(&self) -> Option<&str> {
        self.last_teller.as_deref()
    }

    /// For a recording that goes back to before they were said.
    pub fn forget_lines(&mut self) {
        (self.lines, self.bytes) = Default::default();
    }

    /// Adds the client's answer to a command.
    pub fn announce(&mut self, words: impl Display) {
        self.tell(BROADCAST, words.to_string());
    }

    /// Adds the client's own words on why something does not work.
    pub fn note(&mut self, words: impl Display) {
        self.add(&Chat::unspoken(ChatKind::Notice, words.to_string()));
    }

    /// Adds a line as if the server had said it.
    pub(crate) fn tell(&mut self, chat_type: u32, words: impl Into<String>) {
        self.add(&Chat::unspoken(ChatKind::System(chat_type), words));
    }

    pub(crate) fn add_error(&mut self, error: ErrorCode) {
        if error.is_worth_telling() {
            self.add(&Chat::unspoken(ChatKind::Code(error), ""));
        }
    }

    pub(crate) fn add(&mut self, chat: &Chat) {
        // What is no player cannot be answered by name.
        if chat.kind == ChatKind::Tell && PLAYER_GUIDS.contains(&chat.guid) {
            self.last_teller = Some(one_line(chat.speaker_name()));
        }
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
        (self.bytes, self.added) = (self.bytes + text.len(), self.added + 1);
        self.lines.push_back(Line { kind, text });
        while self.lines.len() > KEPT_LINES || self.bytes > KEPT_BYTES {
            self.bytes -= self.lines.pop_front().map_or(0, |line| line.text.len());
        }
    }
}
