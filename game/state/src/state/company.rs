//! The player's fellowship, allegiance and friends, and those that it does not hear.

use storm_net::chat_type::{ALLEGIANCE, FELLOWSHIP};
use storm_net::{
    Allegiance, AllegianceNews, Fellow, Fellowship, FellowshipAction, FellowshipNews, Friend, SocialNews, Squelch,
    Switch,
};

use super::State;
use crate::chat::{one_line, paragraphs};

/// Further ones are ignored.
const FRIENDS: usize = 1024;

/// Who the player belongs with. All names are safe to print.
#[derive(Debug, Default)]
pub struct Company {
    /// The fellows' vitals are kept up to date.
    pub fellowship: Option<Fellowship>,
    /// It has no members if the player is in none.
    pub allegiance: Allegiance,
    /// The player's in that.
    pub rank: u32,
    /// By name.
    pub friends: Vec<Friend>,
    /// Those whom the server keeps from being heard.
    pub squelches: Vec<Squelch>,
    /// A bit for each chat type that it passes on from nobody.
    pub filtered: u32,
}

impl Company {
    /// The player among them.
    pub fn fellows(&self) -> &[Fellow] {
        self.fellowship.as_ref().map_or(&[], |it| &it.fellows)
    }

    /// The one with this guid.
    pub fn fellow(&self, guid: u32) -> Option<&Fellow> {
        self.fellows().iter().find(|it| it.guid == guid)
    }
}

fn tidy(mut allegiance: Allegiance) -> Allegiance {
    (allegiance.name, allegiance.message) = (one_line(&allegiance.name), paragraphs(&allegiance.message));
    allegiance.members.iter_mut().for_each(|member| member.name = one_line(&member.name));
    allegiance
}

impl State {
    pub(super) fn hear_of_fellowship(&mut self, news: FellowshipNews) {
        match news {
            FellowshipNews::Whole(mut new) => {
                let (fellows, is_new) = (std::mem::take(&mut new.fellows), self.company.fellowship.is_none());
                new.name = one_line(&new.name);
                if is_new {
                    self.chat.tell(FELLOWSHIP, format!("You are in the fellowship {}.", new.name));
                    self.send(FellowshipAction::WatchVitals(true));
                }
                new.fellows = self.company.fellowship.take().map(|old| old.fellows).unwrap_or_default();
                new.fellows.retain(|old| fellows.iter().any(|it| it.guid == old.guid));
                self.company.fellowship = Some(*new);
                fellows.into_iter().for_each(|fellow| self.admit(fellow, !is_new));
            }
            FellowshipNews::Fellow(fellow) => self.admit(fellow, true),
            FellowshipNews::Left(guid) => self.part_with(guid, "left"),
            FellowshipNews::Dismissed(guid) => self.part_with(guid, "been dismissed from"),
            FellowshipNews::Disbanded => {
                if self.company.fellowship.take().is_some() {
                    self.chat.tell(FELLOWSHIP, "The fellowship is disbanded.");
                }
            }
        }
    }

    fn admit(&mut self, mut fellow: Fellow, is_told: bool) {
        let Some(Fellowship { fellows, .. }) = &mut self.company.fellowship else { return };
        if let Some(old) = fellows.iter_mut().find(|old| old.guid == fellow.guid) {
            *old = Fellow { name: std::mem::take(&mut old.name), ..fellow };
        } else if fellows.len() < Fellowship::FELLOWS {
            fellow.name = one_line(&fellow.name).into();
            let words = is_told.then(|| format!("{} has joined the fellowship.", fellow.name));
            fellows.push(fellow);
            words.into_iter().for_each(|words| self.chat.tell(FELLOWSHIP, words));
        }
    }

    fn part_with(&mut self, guid: u32, how: &str) {
        let Some(name) = self.company.fellow(guid).map(|it| it.name.clone()) else { return };
        if self.player == Some(guid) {
            self.company.fellowship = None;
            self.chat.tell(FELLOWSHIP, format!("You have {how} the fellowship."));
        } else {
            self.company.fellowship.iter_mut().for_each(|it| it.fellows.retain(|it| it.guid != guid));
            self.chat.tell(FELLOWSHIP, format!("{name} has {how} the fellowship."));
        }
    }

    pub(super) fn hear_of_allegiance(&mut self, news: AllegianceNews) {
        match news {
            AllegianceNews::Own { rank, allegiance } => {
                (self.company.rank, self.company.allegiance) = (rank, tidy(*allegiance))
            }
            AllegianceNews::About { member, allegiance } => {
                let allegiance = tidy(*allegiance);
                let Some(it) = allegiance.member(member) else { return };
                let patron = allegiance.patron_of(member).map_or("none", |it| &it.name);
                let vassals = Vec::from_iter(allegiance.vassals_of(member).map(|it| it.name.as_str())).join(", ");
                let vassals = if vassals.is_empty() { "none" } else { &vassals };
                self.chat.tell(
                    ALLEGIANCE,
                    format!("{} has rank {}. Patron: {patron}. Vassals: {vassals}.", it.name, it.rank),
                );
            }
            AllegianceNews::Presence { member, is_online } => {
                let Some(it) = self.company.allegiance.members.iter_mut().find(|it| it.guid == member) else { return };
                let words = format!("{} has {} the world.", it.name, if is_online { "entered" } else { "left" });
                it.is_online = is_online;
                if self.options.has(Switch::ShowAllegianceLogins) {
                    self.chat.tell(ALLEGIANCE, words);
                }
            }
        }
    }

    pub(super) fn hear_of_friends(&mut self, news: SocialNews) {
        let Company { friends, squelches, filtered, .. } = &mut self.company;
        match news {
            SocialNews::Friends(all) => *friends = all,
            SocialNews::FriendsChanged(new) => {
                friends.retain(|old| new.iter().all(|it| it.guid != old.guid));
                friends.extend(new);
            }
            SocialNews::FriendsRemoved(gone) => friends.retain(|old| gone.iter().all(|it| it.guid != old.guid)),
            SocialNews::Squelches { players, filtered: bits } => (*squelches, *filtered) = (players, bits),
        }
        friends.truncate(FRIENDS);
        let names = friends.iter_mut().map(|it| &mut it.name).chain(squelches.iter_mut().map(|it| &mut it.name));
        names.for_each(|name| *name = one_line(name));
        friends.sort_by(|a, b| a.name.cmp(&b.name));
    }
}
