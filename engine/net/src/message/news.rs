//! The game events that go to the player's state as they are.

use super::{
    AllegianceNews, Appraisal, BookNews, CombatNews, Description, FellowshipNews, ItemNews, MagicNews, SocialNews,
    TradeNews, Vendor,
};
use crate::wire::{Parsed, Reader, wraps};

/// Something that the player learns. Each variant's contents turn into this, and into a
/// [`WorldMessage`](super::WorldMessage), with `into`.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the contents are described")]
pub enum News {
    Allegiance(AllegianceNews),
    Appraisal(Box<Appraisal>),
    Book(BookNews),
    Combat(CombatNews),
    Description(Box<Description>),
    Fellowship(FellowshipNews),
    Item(ItemNews),
    Magic(MagicNews),
    /// The ids of the chat rooms: allegiance, general, trade, group-finding, role-play, Olthoi, the player's society
    /// and the three societies. 0 is none.
    Rooms([u32; 10]),
    Social(SocialNews),
    Trade(TradeNews),
    Vendor(Box<Vendor>),
}

wraps! {
    News: Allegiance(AllegianceNews), Appraisal(Appraisal), Book(BookNews), Combat(CombatNews),
    Description(Description), Fellowship(FellowshipNews), Item(ItemNews), Magic(MagicNews), Social(SocialNews),
    Trade(TradeNews), Vendor(Vendor),
}

impl News {
    pub(super) fn read(event: u32, player: u32, r: &mut Reader) -> Parsed<Option<Self>> {
        // Only the subject that knows the event reads anything.
        Ok(match event {
            0x0013 => Some(Description::read(player, r)?.into()),
            0x0062 => Some(r.get::<Vendor>()?.into()),
            0x00C9 => Some(r.get::<Appraisal>()?.into()),
            0x0295 => Some(Self::Rooms(r.get()?)),
            _ => (AllegianceNews::read(event, r)?.map(Self::from))
                .or(BookNews::read(event, r)?.map(Self::from))
                .or(CombatNews::read(event, r)?.map(Self::from))
                .or(FellowshipNews::read(event, r)?.map(Self::from))
                .or(ItemNews::read(event, r)?.map(Self::from))
                .or(MagicNews::read(event, r)?.map(Self::from))
                .or(SocialNews::read(event, r)?.map(Self::from))
                .or(TradeNews::read(event, r)?.map(Self::from)),
        })
    }
}
