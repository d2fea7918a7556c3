//! What ACE answered when `tests/ace/run` played on it. Each deed must still become the requests that it accepted.

mod company;
mod dealings;
mod fights;
mod patching;
mod tape;

use storm_net::*;
use storm_state::{Deed, Statistic};

use crate::tape::{Tape, recorded};

/// Gives the attributes, and then the vitals' maxima, having checked that ACE works them out as we do.
fn appraise_self(tape: &mut Tape) -> ([u32; 6], [u32; 3]) {
    tape.does(|it| Deed::Appraise(it.state.player));
    let theirs = tape.heard.iter().find_map(|message| match message {
        WorldMessage::News(News::Appraisal(it)) => it.creature,
        _ => None,
    });
    let (health, details) = theirs.map(|it| (it.most_health, it.details.unwrap())).unwrap();
    let value = |statistic| tape.state.character.figure(statistic).value;
    let ours =
        (Attribute::ALL.map(|it| value(Statistic::Attribute(it))), Vital::ALL.map(|it| value(Statistic::Vital(it))));
    assert_eq!(ours, (details.attributes, [health, details.most_stamina, details.most_mana]));
    ours
}

fn assert_sums_agree(tape: &Tape) {
    let (state, character) = (&tape.state, &tape.state.character);
    // ACE's figure for a pack includes what it held when it was described.
    let sack = storm_demo::Good::Sack.make();
    let own = |item: &Object| if item.weenie.name == sack.name { sack.burden } else { item.weenie.burden.unwrap_or(0) };
    let burden = state.carried().map(|item| u32::from(own(item))).sum::<u32>();
    assert_eq!((burden, tape.stacks("Pyreal").iter().sum()), (character.burden().load, character.coins()));
}

#[test]
fn ada_plays_as_she_did_on_ace() {
    let tape = &mut Tape::new("ada");
    dealings::gives_and_grows(tape);
    dealings::loots_and_shops(tape);
    dealings::recruits_and_trades(tape);
    fights::uses_sword_and_bow(tape);
    fights::casts(tape);
    fights::dies_and_returns(tape);
    assert!(tape.is_over());
}

#[test]
fn bo_sees_the_other_side() {
    let tape = &mut Tape::new("bo");
    let question = tape.state.questions[0].clone();
    assert_eq!(question.to_string(), "Ada invites you to a fellowship. Do you accept?");
    tape.sends(Action::Answer(question.id, true));
    assert_eq!(tape.state.company.fellows().len(), 2);
    // ACE names the partner twice to the one who is asked.
    let trade = tape.state.trade.clone().unwrap();
    assert_eq!((trade.partner, trade.theirs), (tape.guid("Ada"), vec![tape.guid("Emerald")]));
    tape.does(|it| Deed::Offer(it.guid("Apple")));
    tape.does(|_| Deed::AcceptTrade(true));
    assert_eq!((tape.stacks("Emerald"), tape.stacks("Apple")), (vec![2], vec![1]));
    assert!(tape.has_read("Your fellow Ada has died!") && tape.state.company.fellowship.is_none());
    tape.state.attempt(Deed::Die);
    tape.does(|_| Deed::Confirm(true));
    // At level 1 the penalty is capped.
    assert_eq!(tape.state.character.vitae(), 0.99);
    assert!(tape.has_read("You have died by your own hand.") && tape.is_over());
}

#[test]
fn every_message_is_read_and_nothing_was_refused() {
    for name in ["ada", "bo", "company/ada"] {
        let (messages, checks) = recorded(name);
        assert!(checks.keyed > 100 && checks.verified == checks.keyed && checks.damaged == 0, "{checks:?}");
        for Recorded { frame, traffic, .. } in messages {
            let is_fine = match &traffic {
                Traffic::Client(message) => message.is_some(),
                Traffic::Server(Err(_)) => false,
                Traffic::Server(Ok(ServerMessage::World(message))) => match message {
                    WorldMessage::UseDone(code) => *code == ErrorCode::NONE,
                    WorldMessage::News(News::Item(ItemNews::Refused { .. })) => false,
                    WorldMessage::News(News::Combat(CombatNews::Swung(code))) => {
                        [ErrorCode::NONE, ErrorCode::CANCELLED].contains(code)
                    }
                    _ => true,
                },
                Traffic::Server(Ok(_)) => true,
            };
            assert!(is_fine, "{name}, frame {frame}: {traffic:?}");
        }
    }
}
