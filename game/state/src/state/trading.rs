//! Secure trade. The window must show just what the server would exchange.

use storm_net::{TradeAction, TradeNews};

use super::State;

/// Items on one side of a trade; further ones are not shown.
const OFFERS: usize = 1024;

/// A secure trade with another player.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trade {
    /// The other player's guid.
    pub partner: u32,
    /// The guids of what the player offers.
    pub own: Vec<u32>,
    /// Of what the partner offers.
    pub theirs: Vec<u32>,
    /// Any change to either offer takes both acceptances back.
    pub has_accepted: bool,
    /// Likewise.
    pub has_partner_accepted: bool,
    opener: u32,
    stamp: f64,
}

impl Trade {
    pub(super) fn acceptance(&self) -> TradeAction {
        let Self { partner, opener, stamp, has_partner_accepted: has, .. } = *self;
        let (has_opener_accepted, has_other_accepted) = if opener == partner { (has, true) } else { (true, has) };
        TradeAction::Accept { partner, stamp, status: 0, opener, has_opener_accepted, has_other_accepted }
    }

    fn hear(&mut self, news: TradeNews) {
        let has_accepted = matches!(news, TradeNews::Accepted(_));
        match news {
            TradeNews::Accepted(who) | TradeNews::Withdrawn(who) if who == self.partner => {
                return self.has_partner_accepted = has_accepted;
            }
            TradeNews::Accepted(_) | TradeNews::Withdrawn(_) => return self.has_accepted = has_accepted,
            TradeNews::Offered { item, is_own } => {
                let side = if is_own { &mut self.own } else { &mut self.theirs };
                side.extend((side.len() < OFFERS && !side.contains(&item)).then_some(item));
            }
            TradeNews::Removed(item) => {
                [&mut self.own, &mut self.theirs].into_iter().for_each(|side| side.retain(|&it| it != item))
            }
            TradeNews::Reset(_) => (self.own, self.theirs) = Default::default(),
            _ => {}
        }
        (self.has_accepted, self.has_partner_accepted) = (false, false);
    }
}

impl State {
    pub(super) fn offer_in_trade(&mut self, item: u32) {
        match self.trade.as_ref().map(|trade| &trade.own) {
            None => self.chat.note("You are not trading."),
            Some(_) if !self.is_carried(item) => self.chat.note("You can offer only what you carry."),
            Some(own) if own.contains(&item) => {}
            Some(own) => self.send(TradeAction::Offer { item, index: own.len() as u32 }),
        }
    }

    pub(super) fn hear_of_trade(&mut self, news: TradeNews) {
        match (news, &mut self.trade) {
            (TradeNews::Opened { opener, other, stamp }, _) => {
                let partner = if Some(opener) == self.player { other } else { opener };
                self.trade = Some(Trade { partner, opener, stamp, ..Trade::default() });
            }
            (TradeNews::Closed(_), _) => self.trade = None,
            (TradeNews::Refused { error, .. }, _) if error.is_worth_telling() => self.chat.add_error(error),
            (TradeNews::Refused { .. }, _) => self.chat.note("That cannot be traded."),
            // The exchange has failed. ACE has dropped both offers without a word, and other servers may keep them.
            (TradeNews::AcceptancesCleared, Some(trade)) if trade.has_accepted && trade.has_partner_accepted => {
                trade.hear(news);
                self.send(TradeAction::Reset);
            }
            (_, Some(trade)) => trade.hear(news),
            // ACE ignores a closing while the items change hands, and would allow no further trade or purchase.
            (TradeNews::Reset(_), None) => self.send(TradeAction::Close),
            (_, None) => {}
        }
        if let TradeNews::Offered { item, .. } = news {
            self.keep_in_view_if_offered(item);
        }
    }

    /// An item may be described as being in one of the partner's packs, which is not itself described.
    pub(super) fn keep_in_view_if_offered(&mut self, item: u32) {
        if let Some(trade) = self.trade.as_ref().filter(|trade| trade.theirs.contains(&item)) {
            self.objects.entrust(item, Some(trade.partner));
        }
    }
}
