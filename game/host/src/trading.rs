//! The pedlar, who trades as a player would: an amulet for anything.

use storm_demo::Good;
use storm_net::{ErrorCode, TradeAction, TradeNews};

use crate::items::Site;
use crate::messages::coded;
use crate::{Host, PEDLAR, PLAYER};

/// The guids of what is on offer.
#[derive(Default)]
pub(crate) struct Trade {
    own: Vec<u32>,
    theirs: Option<u32>,
}

impl Host {
    pub(crate) fn trade(&mut self, action: TradeAction) {
        let news = match (action, &mut self.trade) {
            (TradeAction::Open(PEDLAR), None) => {
                self.trade = Some(Trade::default());
                TradeNews::Opened { opener: PLAYER, other: PEDLAR, stamp: 0.0 }
            }
            (TradeAction::Open(_), _) | (_, None) => return,
            (TradeAction::Offer { item, .. }, Some(trade)) => {
                trade.own.push(item);
                self.messages.push_back(TradeNews::Offered { item, is_own: true }.into());
                self.make_counteroffer();
                TradeNews::Accepted(PEDLAR)
            }
            (TradeAction::Accept { .. }, Some(trade)) => {
                let own = trade.own.clone();
                self.messages.push_back(TradeNews::Accepted(PLAYER).into());
                if own.is_empty() || own.iter().any(|&item| self.root(item) != PLAYER) {
                    return;
                }
                own.into_iter().for_each(|item| self.resize(item, 0));
                self.hand_over(Good::Amulet, 1);
                self.messages.push_back(coded(ErrorCode::TRADED));
                self.clear_offers(Some(Trade::default()));
                TradeNews::Reset(PLAYER)
            }
            (TradeAction::Withdraw, _) => TradeNews::Withdrawn(PLAYER),
            (TradeAction::Reset, _) => {
                self.clear_offers(Some(Trade::default()));
                TradeNews::Reset(PLAYER)
            }
            (TradeAction::Close, _) => {
                self.clear_offers(None);
                TradeNews::Closed(1)
            }
        };
        self.messages.push_back(news.into());
    }

    fn make_counteroffer(&mut self) {
        if self.trade.as_ref().is_some_and(|trade| trade.theirs.is_none()) {
            let item = self.stock(Good::Amulet, 1, Site::In(PEDLAR));
            self.messages.extend([self.items[&item].creation(item), TradeNews::Offered { item, is_own: false }.into()]);
            self.trade.iter_mut().for_each(|trade| trade.theirs = Some(item));
        }
    }

    fn clear_offers(&mut self, next: Option<Trade>) {
        let old = std::mem::replace(&mut self.trade, next);
        old.and_then(|trade| trade.theirs).into_iter().for_each(|item| self.resize(item, 0));
    }
}
