//! `company/ada.jsonl`: what ACE says of an allegiance, of friends and of those who are not heard.

use storm_net::{Ledger, ServerMessage, Traffic};
use storm_state::{Company, State};

use crate::tape::recorded;

/// Each value that something of Ada's company has had, in order; and the state at the end.
fn history<T: PartialEq>(of: impl Fn(&Company) -> T) -> (Vec<T>, State) {
    let (mut ledger, mut state, mut all) = (Ledger::for_watching(), State::default(), Vec::new());
    for it in recorded("company/ada").0 {
        let Traffic::Server(Ok(ServerMessage::World(message))) = it.traffic else { continue };
        ledger.accept(it.time, message);
        std::iter::from_fn(|| ledger.poll()).for_each(|event| state.apply(event));
        all.push(of(&state.company));
    }
    all.dedup();
    (all, state)
}

#[test]
fn a_vassal_swears_leaves_the_world_comes_back_and_is_let_go() {
    let (all, state) = history(|Company { allegiance, rank, .. }| {
        let members = allegiance.members.iter().map(|it| {
            let patron = allegiance.patron_of(it.guid).map_or("nobody", |it| &it.name);
            format!("{} of level {} under {patron}{}", it.name, it.level, if it.is_online { "" } else { ", away" })
        });
        format!(
            "{:?} {}/{}/{rank}: {}",
            allegiance.name,
            allegiance.size,
            allegiance.followers,
            Vec::from_iter(members).join("; ")
        )
    });
    let both = r#""Ada" 2/1/1: Ada of level 1 under nobody; Bo of level 1 under Ada"#;
    assert_eq!(all, [r#""" 0/0/0: "#, both, &format!("{both}, away"), both, r#""" 0/0/0: "#]);
    assert!(state.chat.lines().iter().any(|it| it.text == "Bo has rank 1. Patron: Ada. Vassals: none."));
}

#[test]
fn a_player_and_then_its_account_are_squelched_and_a_kind_of_line_is_filtered() {
    // ACE's SquelchMask.
    const TELL: u32 = 0x8;
    const EMOTE: u32 = 0x1000;
    let squelches =
        |it: &Company| Vec::from_iter(it.squelches.iter().map(|it| (it.name.clone(), it.chat_types, it.whole_account)));
    let bo = |chat_types: u32, whole_account: bool| vec![("Bo".to_owned(), chat_types, whole_account)];
    assert_eq!(history(squelches).0, [vec![], bo(TELL, false), bo(u32::MAX, true), vec![]]);
    assert_eq!(history(|it| it.filtered).0, [0, EMOTE, 0]);
}

#[test]
fn a_friend_is_seen_to_go_and_come() {
    let (all, _) = history(|it| Vec::from_iter(it.friends.iter().map(|it| (it.name == "Bo", it.is_online))));
    assert_eq!(all, [vec![], vec![(true, true)], vec![(true, false)], vec![(true, true)], vec![(true, false)]]);
}
