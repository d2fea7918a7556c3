//! Friends, those who are not heard, and those who may loot a corpse.

use crate::wire::{Field, Parsed, Reader, actions};

actions! {
    /// What the player does about other players. A `chat_type` of [`Squelch::ALL`] is every one.
    pub enum SocialAction {
        0x0018 => AddFriend(name: String),
        0x0017 => RemoveFriend(guid: u32),
        0x0025 => RemoveAllFriends,
        /// By its guid, or if that is 0 by its name.
        0x0058 => Squelch { is_on: bool, guid: u32, name: String, chat_type: u32 },
        0x0059 => SquelchAccount { is_on: bool, name: String },
        /// From everyone.
        0x005B => Filter { is_on: bool, chat_type: u32 },
        /// Lets one loot the player's corpse.
        0x0219 => Permit(name: String),
        0x021A => Unpermit(name: String),
        /// Of those who let the player loot theirs.
        0x0217 => ListConsents,
        0x0218 => RemoveConsent(name: String),
        0x0216 => ClearConsents,
    }
}

/// One of the player's list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Friend {
    /// Its own object's.
    pub guid: u32,
    /// The server's, and may hold any character.
    pub name: String,
    /// Whether it is in the world, and lets that be known.
    pub is_online: bool,
}

/// One whom the server keeps from being heard.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Squelch {
    /// Its own object's.
    pub guid: u32,
    /// The server's, and may hold any character.
    pub name: String,
    /// A bit for each chat type.
    pub chat_types: u32,
    /// Whether it goes for all characters of the account.
    pub whole_account: bool,
}

/// A change to the player's lists.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum SocialNews {
    /// All of them.
    Friends(Vec<Friend>),
    /// These are new, or have entered or left the world.
    FriendsChanged(Vec<Friend>),
    /// These are off the list.
    FriendsRemoved(Vec<Friend>),
    /// All of them, and a bit for each chat type that is heard from nobody.
    Squelches { players: Vec<Squelch>, filtered: u32 },
}

impl Squelch {
    /// The chat type that stands for all.
    pub const ALL: u32 = 1;

    fn read(guid: u32, r: &mut Reader) -> Parsed<Self> {
        let chat_types = r.get::<Vec<u32>>()?.first().copied().unwrap_or(0);
        Ok(Self { guid, chat_types, name: r.get()?, whole_account: r.get()? })
    }
}

impl Field for Friend {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let (guid, is_online, is_hiding, name) = (r.get()?, r.flag()?, r.flag()?, r.get()?);
        let (_its_friends, _friend_of): (Vec<u32>, Vec<u32>) = (r.get()?, r.get()?);
        Ok(Self { guid, name, is_online: is_online && !is_hiding })
    }
}

impl SocialNews {
    pub(super) fn read(event: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        Ok(Some(match event {
            0x0021 => match (r.get()?, r.u32()?) {
                (friends, 0) => Self::Friends(friends),
                (friends, 2 | 3) => Self::FriendsRemoved(friends),
                (friends, _) => Self::FriendsChanged(friends),
            },
            0x01F4 => {
                let [accounts, _buckets] = r.get::<[u16; 2]>()?;
                r.list(accounts, |r| r.text().and_then(|_| r.skip(4)))?;
                let [count, _buckets] = r.get::<[u16; 2]>()?;
                let players = r.list(count, |r| Squelch::read(r.u32()?, r))?;
                Self::Squelches { players, filtered: Squelch::read(0, r)?.chat_types }
            }
            _ => return Ok(None),
        }))
    }
}
