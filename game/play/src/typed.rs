//! What a line that is typed into the chat window means.

mod plain;

use storm_geometry::behaviour;
use storm_net::{Action, AllegianceAction, FellowshipAction, SocialAction, Squelch, Switch};
use storm_state::{Deed, State};

use self::plain::{COMMANDS, Command};
use crate::emotes::{self, Emote};

const HELP: &str = "/tell NAME, TEXT is private, /r TEXT replies and /rt TEXT tells again. /e acts out, and /emotes lists poses.
/f is your fellowship, /a your allegiance, and /cg, /ct, /clfg and /crp the world's rooms, which you can /join and /leave.
/found, /recruit, /dismiss, /leader, /resign and /disband run a fellowship; /swear and /forswear an allegiance.
/friends, /squelch, /filter, /afk, /permit, /consent, /allegiance and /house are as in the original: try /help house.
/loc, /corpse, /lifestone, /marketplace, /die, /fillcomps, /age and /birth. /log FILE copies the chat to a file.
Any other line that starts with / or @ is for the server: try @acehelp.";
const ROOMS: [(&str, Switch); 6] = [
    ("allegiance", Switch::HearAllegiance),
    ("general", Switch::HearGeneral),
    ("trade", Switch::HearTrade),
    ("lfg", Switch::HearGroupFinding),
    ("roleplay", Switch::HearRolePlay),
    ("society", Switch::HearSociety),
];
/// The chat types that can be squelched.
const KINDS: [(&str, u32); 14] = [
    ("speech", 0x2),
    ("tell", 0x3),
    ("combat", 0x6),
    ("magic", 0x7),
    ("emote", 0xC),
    ("appraisal", 0x10),
    ("spellcasting", 0x11),
    ("allegiance", 0x12),
    ("fellowship", 0x13),
    ("combat_enemy", 0x15),
    ("combat_self", 0x16),
    ("recall", 0x17),
    ("craft", 0x18),
    ("salvaging", 0x19),
];

pub(crate) enum Typed {
    Location,
    /// The name of a file, or nothing.
    Log(String),
    Action(Action),
    Deed(Deed),
    /// With what is left to say.
    Emote(Emote, String),
    Answer(String),
}

/// What follows the words of `phrase`, if `line` starts with them in any case and spacing.
fn after<'a>(line: &'a str, phrase: &str) -> Option<&'a str> {
    phrase.split(' ').try_fold(line, |line, wanted| {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        word.eq_ignore_ascii_case(wanted).then_some(rest.trim())
    })
}

fn listed<'a>(heading: &str, names: impl Iterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names).join(", ");
    format!("{heading}: {}.", if names.is_empty() { "none" } else { &names })
}

/// The value that goes with a word.
fn choice<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|it| it.0.eq_ignore_ascii_case(word.trim_start_matches('-')));
    found.map(|it| it.1).ok_or_else(|| listed("Choose one of", choices.iter().map(|it| it.0)))
}

/// How the commands that start with this word are written.
fn usage(word: &str) -> Option<String> {
    let written = |&(spellings, argument, _): &Command| {
        let spelling = spellings.split('|').find(|it| after(it, word).is_some())?;
        Some(format!("/{spelling} {argument}").trim_end().to_owned())
    };
    COMMANDS.iter().filter_map(written).reduce(|all, one| all + ", " + &one)
}

/// The guid of one of `people`, or with no name of the selection.
fn guid_of<'a>(
    name: &str,
    state: &State,
    mut people: impl Iterator<Item = (u32, &'a str)>,
    who: &str,
) -> Result<u32, String> {
    // An administrator's name starts with a plus.
    let is_named = |it: &str| it.trim_start_matches('+').eq_ignore_ascii_case(name.trim_start_matches('+'));
    match people.find(|&(guid, it)| if name.is_empty() { state.selection == Some(guid) } else { is_named(it) }) {
        Some((guid, _)) => Ok(guid),
        None if name.is_empty() => Err(format!("Name or select a {who}.")),
        None => Err(format!("There is no {who} called {name}.")),
    }
}

fn squelch(is_on: bool, mut rest: &str, state: &State) -> Result<Action, String> {
    let (mut chat_type, mut is_account, mut teller) = (Squelch::ALL, false, None);
    while let Some(flagged) = rest.strip_prefix('-') {
        let (flag, name) = flagged.split_once(char::is_whitespace).unwrap_or((flagged, ""));
        match flag.to_lowercase().as_str() {
            "account" => is_account = true,
            "reply" => teller = state.chat.last_teller(),
            _ => chat_type = choice(flag, &KINDS)?,
        }
        rest = name.trim();
    }
    let name = teller.or((!rest.is_empty()).then_some(rest)).ok_or("Name a player.")?.to_owned();
    Ok(match is_account {
        true => SocialAction::SquelchAccount { is_on, name }.into(),
        false => SocialAction::Squelch { is_on, guid: 0, name, chat_type }.into(),
    })
}

impl Typed {
    /// Commands start with `/` or `@`, as in the original; those that are not the client's go to the server.
    pub(crate) fn parse(line: &str, state: &State, last_told: Option<&str>) -> Result<Self, String> {
        let line = line.trim();
        let Some(command) = line.strip_prefix(['/', '@']) else {
            return Ok(emotes::find(line).map_or(Self::Action(Action::Talk(line.into())), |it| Self::Emote(it.0, it.1)));
        };
        let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let (word, rest) = (word.to_lowercase(), rest.trim());
        let spelt = COMMANDS.iter().flat_map(|it| it.0.split('|').map(move |spelling| (spelling, it)));
        let plain =
            spelt.filter_map(|(spelling, it)| Some((after(command, spelling)?, it))).min_by_key(|it| it.0.len());
        match plain {
            Some((rest, &(_, argument, action))) if rest.is_empty() == argument.is_empty() => {
                Ok(Self::Action(action(rest.into())))
            }
            _ => match Self::of_own(&word, rest, state, last_told)? {
                Some(typed) => Ok(typed),
                None => usage(&word).map_or(Ok(Self::Action(Action::Talk(format!("@{command}")))), |it| {
                    Err(format!("Write it so: {it}"))
                }),
            },
        }
    }

    /// The commands that need the state.
    fn of_own(word: &str, rest: &str, state: &State, last_told: Option<&str>) -> Result<Option<Self>, String> {
        let tell = |to: &str, text: &str| Action::Tell { to: to.trim().into(), text: text.trim().into() };
        let company = &state.company;
        let near = state.objects.iter().filter(|it| it.weenie.is(behaviour::PLAYER) && Some(it.guid) != state.player);
        let near = near.map(|it| (it.guid, it.weenie.name.as_str()));
        let fellows = company.fellows().iter().map(|it| (it.guid, it.name.as_str()));
        let members = company.allegiance.members.iter().map(|it| (it.guid, it.name.as_str()));
        let friends = company.friends.iter().map(|it| (it.guid, it.name.as_str()));
        let own = |typed| Ok(Some(typed));
        let action: Action = match (word, rest.to_lowercase().as_str()) {
            ("loc", _) => return own(Self::Location),
            ("log", _) => return own(Self::Log(rest.into())),
            ("help" | "?", "") => return own(Self::Answer(HELP.into())),
            ("help" | "?", topic) => return Ok(usage(topic.trim_start_matches(['/', '@'])).map(Self::Answer)),
            ("emotes", _) => return own(Self::Answer(emotes::list())),
            ("die", _) => return own(Self::Deed(Deed::Die)),
            ("fillcomps", _) => return own(Self::Deed(Deed::FillComponents)),
            ("join" | "leave", room) => return own(Self::Deed(Deed::SetOption(choice(room, &ROOMS)?, word == "join"))),
            ("consent", it @ ("on" | "off")) => {
                return own(Self::Deed(Deed::SetOption(Switch::AcceptLootPermissions, it == "on")));
            }
            ("corpse" | "cor", _) => {
                let place = state.character.corpse().ok_or("You have left no corpse outdoors.")?.place();
                return own(Self::Answer(format!("You last died outdoors at: {place}")));
            }
            ("friends", which @ ("" | "online")) => {
                let shown = company.friends.iter().filter(|it| it.is_online || which.is_empty());
                return own(Self::Answer(listed("Friends", shown.map(|it| it.name.as_str()))));
            }
            ("squelch" | "unsquelch", "") => {
                return own(Self::Answer(listed("Squelched", company.squelches.iter().map(|it| it.name.as_str()))));
            }
            ("filter" | "unfilter", "") => {
                let kinds = KINDS.iter().filter(|kind| company.filtered >> kind.1 & 1 != 0);
                return own(Self::Answer(listed("Filtered", kinds.map(|kind| kind.0))));
            }
            ("t" | "tell" | "w" | "whisper" | "send", _) => {
                rest.split_once(',').map(|it| tell(it.0, it.1)).ok_or("Put a comma after the name: /tell NAME, TEXT")?
            }
            ("r" | "rp" | "reply", _) => {
                tell(state.chat.last_teller().ok_or("Nobody has told you anything yet.")?, rest)
            }
            ("rt" | "retell", _) => tell(last_told.ok_or("You have told nobody anything yet.")?, rest),
            ("squelch" | "unsquelch", _) => squelch(word == "squelch", rest, state)?,
            ("filter" | "unfilter", kind) => {
                SocialAction::Filter { is_on: word == "filter", chat_type: choice(kind, &KINDS)? }.into()
            }
            ("friends", _) => match after(rest, "remove") {
                Some(name) => SocialAction::RemoveFriend(guid_of(name, state, friends, "friend")?).into(),
                None => {
                    return Err(
                        "Write it so: /friends, /friends online, /friends add NAME, /friends remove NAME".into()
                    );
                }
            },
            ("recruit", _) => FellowshipAction::Recruit(guid_of(rest, state, near, "player nearby")?).into(),
            ("dismiss", _) => FellowshipAction::Dismiss(guid_of(rest, state, fellows, "fellow")?).into(),
            ("leader", _) => FellowshipAction::MakeLeader(guid_of(rest, state, fellows, "fellow")?).into(),
            ("swear", _) => AllegianceAction::Swear(guid_of(rest, state, near, "player nearby")?).into(),
            ("forswear", _) => AllegianceAction::Break(guid_of(rest, state, members, "patron or vassal")?).into(),
            _ => return Ok(None),
        };
        own(Self::Action(action))
    }
}
