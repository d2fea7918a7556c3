//! The social panel.

use storm_net::{AllegianceNews, Event, FellowshipNews, News, Object, Phase, SocialNews, Weenie};
use storm_settings::KeyAction;
use storm_state::{
    Allegiance, AllegianceAction, Fellow, Fellowship, FellowshipAction, Friend, Member, Request, SocialAction, Squelch,
};

use crate::player::Player;

const OWN: u32 = 1;
const BO: u32 = 2;

impl Player {
    /// With Bo selected.
    fn in_company() -> Self {
        let mut player = Self::online(Phase::Playing);
        let weenie = Weenie { name: "Bo".into(), behaviour: storm_geometry::behaviour::PLAYER, ..Weenie::default() };
        player.hear(Event::Create(Box::new(Object { guid: BO, weenie, ..Object::default() })));
        (player.game().state.player, player.game().state.selection) = (Some(OWN), Some(BO));
        player
    }

    #[track_caller]
    fn has_sent(&mut self, action: impl Into<storm_net::Action>) {
        self.has_asked(&[Request::from(action.into()).into()]);
    }
}

#[test]
fn a_fellowship_is_founded_recruits_shows_vitals_and_dismisses() {
    let mut player = Player::in_company();
    player.click("Social");
    player.click("The fellowship's name");
    player.type_in("  Night  Watch ");
    player.click("Found");
    let shares_experience = player.game().state.options.has(storm_state::Switch::ShareExperience);
    player.has_sent(FellowshipAction::Found { name: "Night Watch".into(), shares_experience });
    let fellow = |guid, name: &str, health| Fellow {
        guid,
        name: name.into(),
        most: [80; 3],
        current: [health, 1, 2],
        ..Fellow::default()
    };
    let whole = Fellowship { fellows: vec![fellow(OWN, "Ada", 80)], leader: OWN, ..Fellowship::default() };
    player.hear(Event::News(News::Fellowship(FellowshipNews::Whole(Box::new(whole)))));
    player.click("Recruit Bo");
    player.has_sent(FellowshipAction::Recruit(BO));
    player.hear(Event::News(News::Fellowship(FellowshipNews::Fellow(fellow(BO, "Bo", 37)))));
    assert!(player.sees("37 / 80") && !player.sees("Recruit Bo"));
    player.choose("Fellow: Bo", "Dismiss");
    player.has_sent(FellowshipAction::Dismiss(BO));
}

#[test]
fn the_allegiance_is_watched_while_it_is_shown_and_a_break_takes_two_clicks() {
    let mut player = Player::in_company();
    player.press(KeyAction::Allegiance);
    player.has_sent(AllegianceAction::Watch(true));
    player.click("Swear to Bo");
    player.has_sent(AllegianceAction::Swear(BO));
    let member = |guid, patron, name: &str| Member { guid, patron, name: name.into(), ..Member::default() };
    let members = vec![member(3, 0, "Cy"), member(BO, 3, "Bo"), member(OWN, BO, "Ada"), member(4, OWN, "Di")];
    let allegiance = Box::new(Allegiance { members, ..Allegiance::default() });
    player.hear(Event::News(News::Allegiance(AllegianceNews::Own { rank: 1, allegiance })));
    assert!(["Cy: monarch", "Bo: patron", "Di: vassal"].iter().all(|row| player.sees(row)) && !player.sees("Swear to"));
    player.click("Break Bo");
    player.has_asked(&[]);
    player.click("Really? Bo");
    player.has_sent(AllegianceAction::Break(BO));
    player.press(KeyAction::Menu);
    player.has_sent(AllegianceAction::Watch(false));
}

#[test]
fn the_selected_player_is_befriended_or_silenced_and_that_is_undone() {
    let mut player = Player::in_company();
    player.press(KeyAction::Fellowship);
    ["Friends", "Add friend"].into_iter().for_each(|name| player.click(name));
    player.has_sent(SocialAction::AddFriend("Bo".into()));
    player.hear(Event::News(News::Social(SocialNews::Friends(vec![Friend {
        guid: BO,
        name: "Bo".into(),
        is_online: true,
    }]))));
    assert!(player.sees("Bo: online"));
    player.click("Remove Bo");
    player.has_sent(SocialAction::RemoveFriend(BO));
    ["Squelch", "Silence"].into_iter().for_each(|name| player.click(name));
    player.has_sent(SocialAction::Squelch { is_on: true, guid: 0, name: "Bo".into(), chat_type: Squelch::ALL });
    let players = vec![Squelch { guid: BO, name: "Bo".into(), chat_types: !0, whole_account: true }];
    player.hear(Event::News(News::Social(SocialNews::Squelches { players, filtered: 0 })));
    player.click("Hear Bo");
    player.has_sent(SocialAction::SquelchAccount { is_on: false, name: "Bo".into() });
}
