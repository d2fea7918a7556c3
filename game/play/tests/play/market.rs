//! The offline traveller's belongings, and the market by the start.

use storm_dat::Dats;
use storm_host::{BOOK, CHEST, Host, MERCHANT, PEDLAR, PLAYER};
use storm_jobs::Pool;
use storm_link::Offline;
use storm_state::{Attribute, Deed, Draft, Look, Lot, Spot, State, Statistic, Training, Vital, Wish, slot};

use crate::stage::{Client, FRAME, demo_folder, demo_land};

const STRENGTH: Statistic = Statistic::Attribute(Attribute::Strength);

const PREVIEW: u32 = 1;

struct Game(Client, Pool);

impl Game {
    fn with(items: usize) -> Self {
        Self::on(Host::new(Default::default()), items)
    }

    fn on(host: Host, items: usize) -> Self {
        let (start, pool) = (storm_demo::place("town").unwrap(), Pool::new(1));
        let link = Box::new(Offline::new(host.with_traveller(start, items)));
        let mut game = Self(Client::new(demo_land(), link, start, &pool), pool);
        game.run(0.2);
        game
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / FRAME) as u32).for_each(|_| self.0.frame(&self.1));
    }

    fn state(&self) -> &State {
        &self.0.game.mirror.state
    }

    /// Gives time to walk there.
    #[track_caller]
    fn does(&mut self, deed: Deed) -> &State {
        let seconds =
            if matches!(deed, Deed::Use(MERCHANT | CHEST | BOOK | PEDLAR) | Deed::Give { .. }) { 2.5 } else { 0.25 };
        self.0.game.grant(Wish::Do(deed));
        self.run(seconds);
        assert!(!self.state().is_busy());
        self.state()
    }

    #[track_caller]
    fn named(&self, name: &str) -> u32 {
        self.state().carried().find(|it| it.weenie.name == name).expect(name).guid
    }

    fn count(&self, name: &str) -> Vec<u32> {
        self.state().carried().filter(|it| it.weenie.name == name).map(|it| it.weenie.count()).collect()
    }
}

#[test]
fn what_is_put_on_shows_on_the_body_and_what_is_dropped_lies_on_the_ground() {
    let mut game = Game::with(0);
    let [dagger, sword, tunic, shirt] = ["Dagger", "Long Sword", "Crimson Tunic", "Shirt"].map(|name| game.named(name));
    let report = game.does(Deed::Appraise(Some(sword))).report(sword).unwrap();
    let differences =
        report.facts.iter().filter_map(|it| it.difference.as_ref().map(|by| (it.label, &by.text[..], by.is_better)));
    assert_eq!(
        Vec::from_iter(differences),
        [("Damage", "+6.8", true), ("Speed", "+20", false), ("Burden", "+315", false)]
    );
    assert!(game.0.sees(dagger).is_some() && game.0.sees(sword).is_none());
    assert_eq!(game.does(Deed::UseShortcut(0)).worn_slots(sword), Some(slot::MELEE_WEAPON));
    assert!(game.0.sees(dagger).is_none() && game.0.sees(sword).is_some());

    let before = game.state().own().unwrap().appearance.clone();
    let state = game.does(Deed::Use(tunic));
    assert!(
        state.spot(shirt) == Some(Spot::In(PLAYER)) && state.own().unwrap().appearance.parts.len() > before.parts.len()
    );

    let load = state.character.burden().load;
    assert_eq!(game.does(Deed::Drop { item: dagger, amount: 1 }).character.burden().load, load - 135);
    assert!((game.0.sees(dagger).unwrap() - game.0.feet()).mag() < 0.5);
    assert!(game.does(Deed::Use(dagger)).is_carried(dagger) && game.0.sees(dagger).is_none());
}

#[test]
fn stacks_are_split_merged_moved_and_used_up() {
    let mut game = Game::with(0);
    let [bread, sack, bandage] = ["Bread Roll", "Sack", "Bandage"].map(|name| game.named(name));
    let part = game.does(Deed::Split { item: bread, amount: 2 }).items_in(sack).nth(2).unwrap().guid;
    assert_eq!(game.count("Bread Roll"), [4, 2]);
    game.does(Deed::Move { item: part, container: PLAYER, index: 0, amount: Deed::ALL });
    assert_eq!(game.count("Bread Roll"), [2, 4]);
    game.does(Deed::Merge { from: part, to: bread, amount: Deed::ALL });
    assert_eq!(game.count("Bread Roll"), [6]);

    assert_eq!(game.does(Deed::Use(bandage)).aiming(), Some(bandage));
    game.0.game.grant(Wish::Select(Some(PLAYER)));
    assert_eq!(game.does(Deed::UseShortcut(1)).character.current(Vital::Health), 100);
    assert_eq!((game.count("Bandage"), game.count("Healing Draught"), game.state().aiming()), (vec![9], vec![4], None));
}

#[test]
fn the_chest_is_emptied_and_its_ring_makes_strong() {
    let mut game = Game::with(0);
    assert_eq!(game.does(Deed::Use(CHEST)).items_in(CHEST).count(), 6);
    let state = game.does(Deed::TakeAll);
    assert_eq!((state.items_in(CHEST).count(), state.character.coins()), (0, 1750));
    assert_eq!(game.count("Apple"), [7]);
    assert!(game.does(Deed::CloseContainer).open_container().is_none());
    let ring = game.named("Ring of the Ox");
    assert_eq!([(); 2].map(|()| game.does(Deed::Use(ring)).character.figure(STRENGTH).value), [120, 100]);
}

#[test]
fn a_chest_is_closed_by_walking_away() {
    let mut game = Game::with(0);
    assert!(game.does(Deed::Use(CHEST)).open_container().is_some());
    game.0.game.controls.forward = -1.0;
    game.run(6.0);
    assert!(game.state().open_container().is_none());
}

#[test]
fn nothing_blocks_the_way_from_the_captain_to_the_portal_and_no_name_shows_through_portal_space() {
    let mut population = storm_demo::population();
    population.townsfolk.clear();
    let mut game = Game::on(Host::new(population), 0);
    let find = |name: &str| game.state().objects.iter().find(|it| it.weenie.name == name).unwrap().guid;
    let (captain, portal) = (find("Captain Aldis"), find("Portal to the Dungeon"));
    game.does(Deed::Use(captain));
    game.0.game.has_portal_space = true;
    game.0.game.mirror.state.attempt(Deed::Use(portal));
    let marks = Vec::from_iter((0..100).filter_map(|_| {
        game.run(0.05);
        let (play, mut outlook) = (&mut game.0.game, storm_state::Outlook::default());
        let (mut scene, state) = play.split();
        scene.survey(state, None, &mut outlook);
        (outlook.place?.cell == storm_demo::population().portals[0].destination.cell).then_some(outlook.marks.len())
    }));
    assert!(marks.len() > 40 && marks[5..15] == [0; 10] && marks.last() > Some(&0), "{marks:?}");
}

#[test]
fn the_merchant_deals_and_takes_her_letter_and_is_left_by_walking_away() {
    let mut game = Game::with(0);
    let stock = &game.does(Deed::Use(MERCHANT)).vendor.as_ref().unwrap().stock;
    let [hat, surcoat] =
        ["Brimmed Hat", "Watchman's Surcoat"].map(|name| stock.iter().find(|it| it.weenie.name == name).unwrap().guid);
    assert_eq!(game.does(Deed::Buy(vec![Lot { guid: hat, amount: 2 }])).character.coins(), 1500 - 2 * 54);
    let state = game.does(Deed::Buy(vec![Lot { guid: surcoat, amount: 2 }]));
    assert_eq!(state.chat.lines().back().unwrap().text, "That costs 1,756, and you have 1,392.");
    let draughts = game.named("Healing Draught");
    assert_eq!(game.does(Deed::Sell(vec![Lot { guid: draughts, amount: 2 }])).character.coins(), 1392 + 153);
    assert_eq!((game.count("Healing Draught"), game.count("Brimmed Hat")), (vec![3], vec![1, 1]));

    let give = |item| Deed::Give { item, to: MERCHANT, amount: 1 };
    let (cap, letter) = (game.named("Felt Cap"), game.named("Letter of Introduction"));
    assert!(game.does(give(cap)).is_carried(cap));
    let state = game.does(give(letter));
    assert!(!state.is_carried(letter) && state.popups.len() == 1 && state.vendor.is_some());
    game.0.game.controls.forward = -1.0;
    game.run(6.0);
    assert!(game.state().vendor.is_none());
}

#[test]
fn a_book_fetches_its_pages_and_the_pedlar_trades() {
    let mut game = Game::with(0);
    let pages = &game.does(Deed::Use(BOOK)).book.as_ref().unwrap().pages;
    assert!(pages.len() == 3 && pages.iter().all(|page| page.text.as_ref().is_some_and(|text| text.len() > 20)));
    let cap = game.named("Felt Cap");
    game.does(Deed::Use(PEDLAR));
    let trade = game.does(Deed::Offer(cap)).trade.as_ref().unwrap();
    assert!(trade.own == [cap] && trade.theirs.len() == 1 && trade.has_partner_accepted && !trade.has_accepted);
    assert!(game.does(Deed::AcceptTrade(true)).trade.as_ref().is_some_and(|trade| trade.own.is_empty()));
    assert_eq!((game.count("Felt Cap"), game.count("Lake Amulet")), (vec![], vec![1]));
}

#[test]
fn experience_and_credits_are_spent_by_the_tables() {
    const LOCKPICK: u32 = 23;
    let mut game = Game::with(0);
    let abilities = game.state().character.abilities().unwrap();
    assert_eq!((abilities.run, abilities.jump, abilities.stamina), (200, 200, 100), "as a player with no character");
    let it = &game.does(Deed::Raise(STRENGTH, 2)).character;
    assert_eq!(
        (it.figure(STRENGTH).value, it.unspent_experience(), it.figure(Statistic::Skill(LOCKPICK)).value),
        (102, 25_000 - 277, 0)
    );
    let it = &game.does(Deed::Train(LOCKPICK)).character;
    assert_eq!((it.skill_credits(), it.figure(Statistic::Skill(LOCKPICK)).value), (2, 47));
    let ranks = it.affordable_ranks(Statistic::Skill(LOCKPICK));
    let it = &game.does(Deed::Raise(Statistic::Skill(LOCKPICK), ranks)).character;
    assert_eq!(
        (it.figure(Statistic::Skill(LOCKPICK)).ranks, it.affordable_ranks(Statistic::Skill(LOCKPICK))),
        (ranks, 0)
    );
}

#[test]
fn three_hundred_items_have_icons_and_cost_a_steady_frame_no_allocation() {
    let (mut game, dats) = (Game::with(300), Dats::open(demo_folder()).unwrap());
    let state = game.state();
    assert_eq!(state.carried().count(), 300);
    let icons = std::collections::HashSet::<_>::from_iter(state.carried().map(|it| state.tables.icon(&it.weenie)));
    let pictures = std::collections::HashSet::<_>::from_iter(icons.iter().map(|icon| icon.compose(&dats).rgba));
    assert_eq!(pictures.len(), storm_demo::Good::ALL.len());
    assert!(
        pictures.iter().flat_map(|it| it.as_chunks().0).all(|pixel: &[u8; 4]| pixel[3] == 255 && *pixel != [255; 4])
    );
    game.run(1.0);
    let (before, Game(Client { game: play, world, live, .. }, pool)) = (game.state().revision(), &mut game);
    let ((), used) = storm_testkit::heap::measure(|| {
        (0..60).for_each(|_| _ = storm_frame::Director::advance(play, world, live, pool))
    });
    assert_eq!((used.bytes, game.state().revision()), (0, before));
}

#[test]
fn a_draft_keeps_within_its_credits_and_every_look_shows() {
    let (mut game, dats) = (Game::with(0), Dats::open(demo_folder()).unwrap());
    let mut draft = Draft::new(&game.state().tables);
    assert!(draft.request().unwrap_err().contains("name is empty"));
    for (template, attributes, skills) in [(1, 0, 4), (2, 0, 2), (3, 0, 6)] {
        draft.set_template(template);
        assert_eq!((draft.attribute_credits(), draft.skill_credits()), (attributes, skills), "{template}");
    }
    draft.set_attribute(Attribute::Quickness, 500);
    assert!(draft.attribute(Attribute::Quickness) == 40 && draft.attribute(Attribute::Coordination) == 10);
    assert!(!draft.set_training(43, Training::Trained) && !draft.set_training(24, Training::Untrained));
    assert!(draft.set_training(21, Training::Trained) && draft.skill_credits() == 0);
    for look in Look::ALL.into_iter().filter(|&look| Draft::new(&game.state().tables).look(look).1 > 1) {
        let (before, (index, count)) = (draft.figure(&dats).unwrap(), draft.look(look));
        draft.set_look(look, index + 1);
        assert!(draft.look(look) == ((index + 1) % count, count) && draft.figure(&dats).unwrap() != before, "{look:?}");
    }
    draft.set_people(2, 2);
    assert_eq!((draft.figure(&dats).unwrap().physics.scale, draft.skill_credits()), (Some(1.0), 52));

    game.0.game.controls.forward = 1.0;
    game.run(1.0);
    game.0.game.join(Box::new(Offline::new(Host::default())));
    game.0.game.show_preview(draft.figure(&dats));
    let headings = [(); 2].map(|()| {
        game.run(1.0);
        game.0.game.mirror.actors.figure(PREVIEW).unwrap().place.pose.heading()
    });
    assert!(
        (game.0.sees(PREVIEW).unwrap() - game.0.feet()).mag() < 0.1 && (headings[1] - headings[0] - 30.0).abs() < 1.0,
        "{headings:?}"
    );
    game.0.game.show_preview(None);
    game.run(0.1);
    assert!(!game.0.keeps(PREVIEW));
}
