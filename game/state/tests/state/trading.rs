//! Trades in which ACE does more than it says.

use std::time::Duration;

use storm_net::{Request, TradeAction, TradeNews};
use storm_state::{Deed, State};

use crate::deeds::{PLAYER, create, entered, hear, inside};

const PARTNER: u32 = 8;

fn trading() -> State {
    let mut state = entered();
    hear(&mut state, TradeNews::Opened { opener: PLAYER, other: PARTNER, stamp: 0.0 });
    state
}

fn asking(action: TradeAction) -> Option<Request> {
    Some(Request::Act(action.into()))
}

#[test]
fn an_offer_from_the_partners_side_pack_stays_for_as_long_as_the_partner() {
    const SIDE_PACK: u32 = 9;
    let state = &mut trading();
    // In view for as long as the player is.
    create(state, PARTNER, inside(PLAYER));
    create(state, 10, inside(SIDE_PACK));
    [10, 11].into_iter().for_each(|item| hear(state, TradeNews::Offered { item, is_own: false }));
    [11, 12].into_iter().for_each(|item| create(state, item, inside(SIDE_PACK)));
    let forgotten = [0, 60].map(|time| state.objects.forgotten(Some(PLAYER), Duration::from_secs(time), |_| true));
    assert_eq!(forgotten, [vec![], vec![12]]);
}

#[test]
fn an_exchange_that_fails_takes_back_both_offers() {
    let state = &mut trading();
    hear(state, TradeNews::AcceptancesCleared);
    assert_eq!(state.next_request(), None);
    for news in [TradeNews::Accepted(PLAYER), TradeNews::Accepted(PARTNER), TradeNews::AcceptancesCleared] {
        hear(state, news);
    }
    assert_eq!(state.next_request(), asking(TradeAction::Reset));
}

#[test]
fn a_closing_that_crosses_the_exchange_is_sent_again() {
    let state = &mut trading();
    state.attempt(Deed::CloseTrade);
    assert_eq!(state.next_request(), asking(TradeAction::Close));
    hear(state, TradeNews::Reset(PLAYER));
    assert_eq!(state.next_request(), asking(TradeAction::Close));
}
