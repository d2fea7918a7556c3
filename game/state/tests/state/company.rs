//! Fellowships and friends, in the layouts that ACE writes.

use storm_net::{Action, FellowshipAction};

use crate::deeds::{PLAYER, entered, hear, last_line};
use crate::message;

/// A length of 2, and the letters.
const AL: u32 = 0x6C41_0002;
const BO: u32 = 0x6F42_0002;
/// The same with a line break for its second letter.
const FORGED: u32 = 0x0A43_0002;

fn event(kind: u32, parts: &[&[u32]]) -> storm_net::WorldMessage {
    message(&[&[0xF7B0, PLAYER, 1, kind][..], &parts.concat()].concat())
}

fn fellow(guid: u32, health: u32, name: u32) -> [u32; 12] {
    [guid, 0, 0, 9, 50, 60, 70, health, 6, 7, 0, name]
}

#[test]
fn a_fellowship_is_followed_from_its_founding_to_the_players_leaving() {
    let state = &mut entered();
    hear(
        state,
        event(0x02BE, &[&[0x10_0001], &fellow(PLAYER, 5, AL), &[BO, PLAYER, 1, 1, 0, 0, 0x20_0000, 0x20_0000]]),
    );
    assert_eq!(state.next_request(), Some(Action::from(FellowshipAction::WatchVitals(true)).into()));
    hear(state, event(0x02C0, &[&fellow(8, 40, FORGED), &[1]]));
    assert_eq!(last_line(state), "C has joined the fellowship.");
    hear(state, event(0x02C0, &[&fellow(8, 12, FORGED), &[3]]));
    let fellows =
        Vec::from_iter(state.company.fellows().iter().map(|it| (it.name.as_str(), it.level, it.current, it.most)));
    assert_eq!(fellows, [("Al", 9, [5, 6, 7], [50, 60, 70]), ("C", 9, [12, 6, 7], [50, 60, 70])]);
    hear(state, event(0x00A4, &[&[8]]));
    assert_eq!((state.company.fellows().len(), last_line(state)), (1, "C has been dismissed from the fellowship."));
    hear(state, event(0x00A3, &[&[PLAYER]]));
    assert!(state.company.fellowship.is_none() && state.next_request().is_none());
}

#[test]
fn friends_come_go_and_hide() {
    let state = &mut entered();
    let friends =
        |state: &storm_state::State| Vec::from_iter(state.company.friends.iter().map(|it| (it.guid, it.is_online)));
    hear(state, event(0x0021, &[&[2], &[8, 1, 0, BO, 0, 0], &[9, 0, 0, AL, 0, 0], &[0]]));
    assert_eq!(friends(state), [(9, false), (8, true)]);
    hear(state, event(0x0021, &[&[1], &[8, 1, 1, BO, 0, 0], &[4]]));
    hear(state, event(0x0021, &[&[1], &[9, 0, 0, AL, 0, 0], &[2]]));
    assert_eq!(friends(state), [(8, false)]);
}
