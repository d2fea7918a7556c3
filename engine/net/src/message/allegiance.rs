//! Patrons and vassals.

use crate::wire::{Parsed, Reader, actions};

// A member's flags.
const ONLINE: u32 = 0x1;
const HAS_LEVEL: u32 = 0x8;

actions! {
    /// What the player does about an allegiance. All from `SetName` on need rank in it.
    pub enum AllegianceAction {
        0x001D => Swear(patron: u32),
        /// With a patron or a vassal.
        0x001E => Break(member: u32),
        /// Asks how it stands, and says whether the user is looking.
        0x001F => Watch(is_looking: bool),
        0x0030 => AskName,
        0x0255 => AskMessage,
        0x0033 => SetName(name: String),
        0x0031 => ClearName,
        /// The message of the day.
        0x0254 => SetMessage(text: String),
        0x0256 => ClearMessage,
        0x027B => AskAbout(name: String),
        0x0277 => Boot { name: String, whole_account: bool },
        0x02A1 => Ban(name: String),
        0x02A2 => Unban(name: String),
        0x02A3 => ListBans,
        /// Levels are from 1 to 3.
        0x003B => SetOfficer { name: String, level: u32 },
        0x02A5 => RemoveOfficer(name: String),
        0x02A6 => ListOfficers,
        0x02A7 => ClearOfficers,
        0x003C => SetTitle { level: u32, title: String },
        0x003D => ListTitles,
        0x003E => ClearTitles,
        /// 1 off, 2 on, 3 toggle, 4 check, 5 list the approved, 6 clear them.
        0x003F => Lock(what: u32),
        /// Lets one swear although it is locked.
        0x0040 => Approve(name: String),
        0x0041 => Gag { name: String, is_gagged: bool },
        0x02A0 => BootFromChat { name: String, reason: String },
        /// 1 check, 2 and 3 open and close it to guests, 4 and 5 likewise its storage.
        0x0042 => House(what: u32),
    }
}

/// The part of an allegiance that is round one member.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allegiance {
    /// All who are in it.
    pub size: u32,
    /// All who are under this member.
    pub followers: u32,
    /// The monarch's, unless it has its own.
    pub name: String,
    /// The message of the day.
    pub message: String,
    /// Whether only the approved may swear.
    pub is_locked: bool,
    /// The monarch, then the patron, the member and its vassals. Empty if there is no allegiance.
    pub members: Vec<Member>,
}

/// One of an allegiance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    /// Its own object's.
    pub guid: u32,
    /// The nearest above it that is listed; 0 for the monarch.
    pub patron: u32,
    /// The server's, and may hold any character.
    pub name: String,
    /// From 1.
    pub rank: u16,
    /// From 1.
    pub level: u32,
    /// Whether it is in the world.
    pub is_online: bool,
    /// The experience that it has passed up in all.
    pub tithed: u32,
    /// Its skill.
    pub loyalty: u16,
    /// Its skill.
    pub leadership: u16,
}

/// How an allegiance stands.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum AllegianceNews {
    /// Round the player, who has this rank.
    Own { rank: u32, allegiance: Box<Allegiance> },
    /// Round a member who was asked about.
    About { member: u32, allegiance: Box<Allegiance> },
    /// A member has entered or left the world.
    Presence { member: u32, is_online: bool },
}

impl Allegiance {
    /// The one with this guid.
    pub fn member(&self, guid: u32) -> Option<&Member> {
        self.members.iter().find(|member| member.guid == guid)
    }

    /// Of the member with this guid.
    pub fn patron_of(&self, guid: u32) -> Option<&Member> {
        self.member(self.member(guid)?.patron)
    }

    /// Likewise.
    pub fn vassals_of(&self, guid: u32) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.patron == guid)
    }

    fn read(r: &mut Reader) -> Parsed<Box<Self>> {
        let ([size, followers], [count, _version]) = (r.get()?, r.get::<[u16; 2]>()?);
        let (_officers, _titles, _broadcasts) = (r.table(Reader::u32)?, r.get::<Vec<String>>()?, r.skip(16)?);
        let (message, _its_author, _room_and_hometown) = (r.text()?, r.text()?, r.skip(36)?);
        let (name, [_named_at, is_locked, _approved]) = (r.text()?, r.get()?);
        let mut members = Vec::new();
        for index in 0..count {
            let patron = r.when(index.into(), Reader::u32)?.unwrap_or(0);
            members.push(Member::read(patron, r)?);
        }
        Ok(Box::new(Self { size, followers, name, message, is_locked, members }))
    }
}

impl Member {
    fn read(patron: u32, r: &mut Reader) -> Parsed<Self> {
        let ([guid, _unclaimed, tithed, flags], [_gender_and_heritage, rank]) = (r.get()?, r.get()?);
        let level = r.when(flags & HAS_LEVEL, Reader::u32)?.unwrap_or(0);
        let ([loyalty, leadership], _times, name) = (r.get()?, r.skip(8)?, r.get()?);
        Ok(Self { guid, patron, name, rank, level, is_online: flags & ONLINE != 0, tithed, loyalty, leadership })
    }
}

impl AllegianceNews {
    pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x0020 => Self::Own { rank: r.get()?, allegiance: Allegiance::read(r)? },
            0x027C => Self::About { member: r.get()?, allegiance: Allegiance::read(r)? },
            0x027A => Self::Presence { member: r.get()?, is_online: r.get()? },
            _ => return Ok(None),
        }))
    }
}
