//! Items and the character, in the offline world.

use egui::accesskit::Role;
use egui::{Key, pos2};
use egui_kittest::kittest::Queryable;
use storm_host::{BOOK, CHEST, MERCHANT, PEDLAR};
use storm_settings::KeyAction;
use storm_state::{Attribute, Deed, Ring, Source, Spot, Statistic, item_name};

use crate::player::Player;

const OPEN_GROUND: egui::Pos2 = pos2(600.0, 500.0);

fn with_inventory(items: usize) -> Player {
    let mut player = Player::travelling(items);
    player.click("Inventory");
    player
}

#[test]
fn gear_goes_on_and_off_by_drag_double_click_and_right_click() {
    let mut player = with_inventory(0);
    player.drag("Round Shield", "Empty Shield");
    player.double_click("Long Sword");
    player.choose("Felt Cap", "Put on");
    // Anywhere on the figure will do.
    player.drag("Leather Jerkin", "Empty Neck");
    for worn in ["Shield: Round Shield", "Held: Long Sword", "Head: Felt Cap", "Chest: Leather Jerkin"] {
        assert!(player.sees(worn), "{worn}");
    }
    player.drag("Head: Felt Cap", "Pack: Sack");
    player.double_click("Shield: Round Shield");
    assert!(player.sees("Empty Head") && player.sees("Empty Shield") && !player.sees("Felt Cap"));
    player.click("Pack: Sack");
    assert!(player.sees("Felt Cap") && !player.sees("Journal"));
}

#[test]
fn items_are_moved_split_and_merged() {
    let mut player = with_inventory(0);
    let first = player.rect("1,500 Pyreals");
    player.drag("Felt Cap", "1,500 Pyreals");
    assert_eq!(player.rect("Felt Cap"), first);
    player.choose("5 Healing Draughts", "Split…");
    player.hit(Key::Enter);
    player.drag("2 Healing Draughts", "3 Healing Draughts");
    assert!(!player.sees("2 Healing") && player.game().count("Healing Draught") == 5);
}

#[test]
fn what_is_worn_or_holds_things_is_dropped_only_after_asking_and_escape_calls_a_drag_off() {
    let mut player = with_inventory(0);
    for (name, warning) in [("Held: Dagger", "You are wearing"), ("Pack: Sack", "holds")] {
        player.drag_to(name, OPEN_GROUND);
        assert!(player.sees(warning));
        player.click_on("No ");
        assert!(player.sees(name) && !player.sees(warning));
    }
    player.drag_to("Held: Dagger", OPEN_GROUND);
    player.press(KeyAction::Yes);
    assert_eq!(player.game().count("Dagger"), 0);

    // A miss that lands on a panel does nothing.
    player.drag("Felt Cap", "Menu");
    player.0.drag_at(player.rect("Felt Cap").center());
    player.0.hover_at(OPEN_GROUND);
    player.hit(Key::Escape);
    player.0.drop_at(OPEN_GROUND);
    player.settle();
    assert_eq!(player.game().count("Felt Cap"), 1);
    player.drag_to("Felt Cap", OPEN_GROUND);
    assert_eq!(player.game().count("Felt Cap"), 0);
}

#[test]
fn an_item_that_is_let_go_over_someone_is_given_and_the_pop_up_is_read() {
    let mut player = with_inventory(0);
    player.game().outlook.hovered = Some(Ring { guid: MERCHANT, centre: [0.5; 2], radii: [0.1; 2] });
    player.drag_to("Letter of Introduction", OPEN_GROUND);
    assert_eq!((player.game().count("Letter of Introduction"), player.game().state.popups.len()), (0, 1));
    player.click("OK");
    assert!(player.game().state.popups.is_empty());
}

#[test]
fn search_and_order_span_all_packs() {
    let mut player = with_inventory(0);
    player.drag("Jade Ring", "Pack: Sack");
    assert!(!player.sees("Jade Ring"));
    player.0.get_by_role(Role::TextInput).click();
    player.settle();
    player.type_in(" RING jade");
    assert!(player.sees("Jade Ring") && !player.sees("Felt Cap"));
    player.click_on("Main pack");
    player.0.get_by_role(Role::ComboBox).click();
    player.settle();
    player.click("By value");
    let [ring, cap] = ["Jade Ring", "Felt Cap"].map(|name| player.rect(name).min).map(|at| (at.y, at.x));
    assert!(ring < cap);
}

#[test]
fn a_tooltip_and_an_appraisal_compare_gear_with_what_is_worn() {
    let mut player = with_inventory(0);
    player.hover("Long Sword");
    assert!(player.sees("Replaces your Dagger"));
    player.choose("Long Sword", "Appraise");
    assert!(player.sees("Speed: 40 (+20)"));
    player.click("Close appraisal");
    assert_eq!(player.game().state.examined, None);
}

#[test]
fn a_shortcut_is_made_used_and_thrown_away_without_its_item() {
    let mut player = with_inventory(0);
    player.drag("Round Shield", "Empty shortcut 7");
    player.click("shortcut 7: Round Shield");
    assert!(player.sees("Shield: Round Shield"));
    player.press(KeyAction::Shortcut7);
    assert!(player.sees("Empty Shield"));
    player.drag_to("shortcut 7: Round Shield", OPEN_GROUND);
    assert!(player.sees("Empty shortcut 7") && player.game().count("Round Shield") == 1);
}

#[test]
fn a_chest_takes_and_gives() {
    let mut player = with_inventory(0);
    player.does(Deed::Use(CHEST));
    let (cap, first) =
        (player.game().guid("Felt Cap"), player.game().state.items_in(CHEST).map(|it| item_name(&it.weenie)).next());
    player.drag("Felt Cap", &first.unwrap());
    assert_eq!(player.game().state.spot(cap), Some(Spot::In(CHEST)));
    player.click("Take all");
    player.settle();
    assert!(player.sees("It is empty.") && player.game().state.is_carried(cap));
    player.click("Close container");
    assert!(player.game().state.open_container().is_none());
}

#[test]
fn the_vendor_deals_only_when_the_basket_is_settled_and_at_the_price_shown() {
    let mut player = Player::travelling(0);
    player.does(Deed::Use(MERCHANT));
    player.double_click("For sale: Dagger");
    ["Add Dagger", "Add Round Shield", "Put back Round Shield"].into_iter().for_each(|name| player.click(name));
    assert_eq!(player.game().state.character.coins(), 1500);
    player.click("Buy for 108");
    assert_eq!((player.game().count("Dagger"), player.game().state.character.coins()), (3, 1392));

    player.drag("Long Sword", "For sale: Dagger");
    let guid = player.game().guid("Long Sword");
    let offer = player.game().state.offer(storm_state::Lot { guid, amount: 1 }).unwrap() as u32;
    player.click(&format!("Sell for {offer}"));
    assert_eq!((player.game().count("Long Sword"), player.game().state.character.coins()), (0, 1392 + offer));
}

#[test]
fn a_trade_is_offered_accepted_and_closed() {
    let mut player = Player::travelling(0);
    player.does(Deed::Use(PEDLAR));
    player.drag("Felt Cap", "Your offer");
    assert!(player.sees("Their offer: accepted") && player.sees("Amulet"));
    player.click("Accept");
    assert!(
        player.game().count("Felt Cap") == 0
            && player.game().state.carried().any(|it| it.weenie.name.contains("Amulet"))
    );
    player.click("Close trade");
    assert!(player.game().state.trade.is_none());
}

#[test]
fn experience_and_credits_are_spent_on_the_sheet() {
    let (mut player, strength) = (Player::travelling(0), Statistic::Attribute(Attribute::Strength));
    let cost = player.game().state.character.cost(strength, 1).unwrap();
    ["Character", "Raise Strength", "Strength: 101"].into_iter().for_each(|name| player.click(name));
    assert_eq!(player.game().state.character.unspent_experience(), 25_000 - u64::from(cost));
    player.click_on("+1 for");
    assert!(player.sees("Strength: 102"));

    player.click("Skills");
    let character = &player.game().state.character;
    let cheap = character.skills().find(|it| it.training_cost.is_some_and(|cost| cost <= 8)).unwrap();
    let (row, cost) = (format!("{}: {}", cheap.name, cheap.figure.value), cheap.training_cost.unwrap());
    player.hover("Raise Healing");
    for _ in 0..20 {
        if !player.sees(&row) {
            player.scroll(-44.0);
        }
    }
    player.scroll(-44.0);
    player.click(&row);
    player.click(&format!("Train for {cost} credits"));
    assert!(player.sees(&format!("Skill credits: {}", 8 - cost)));
}

#[test]
fn a_book_is_paged_through_and_the_target_has_its_name_and_health() {
    let mut player = Player::travelling(0);
    player.game().state.select(Some(MERCHANT));
    player.does(Deed::Use(BOOK));
    assert!(player.sees("Selected: Mirela the Merchant") && player.sees(": 100%"));
    let pages =
        Vec::from_iter(player.game().state.book.iter().flat_map(|it| &it.pages).map(|it| it.text.clone().unwrap()));
    assert!(player.sees(&pages[0]) && !player.sees(&pages[1]));
    player.click("Next page");
    assert!(player.sees(&pages[1]));
}

#[test]
fn a_recording_shows_the_same_panels_and_changes_nothing() {
    let mut player = with_inventory(0);
    player.game().state.source = Source::Recording;
    player.press(KeyAction::Character);
    player.drag("Round Shield", "Empty Shield");
    player.double_click("Long Sword");
    assert!(player.sees("Empty Shield") && player.sees("Held: Dagger") && player.sees("A recording"));
    assert!(player.sees("Strength: 100") && !player.sees("Raise Strength"));
}

#[test]
fn escape_closes_every_window_and_only_then_opens_the_menu() {
    let mut player = Player::travelling(0);
    player.game().open_all();
    player.settle();
    let windows = ["inventory", "character", "map", "vendor", "trade", "container", "appraisal", "book"];
    assert_eq!(windows.map(|name| player.sees(&format!("Close {name}"))), [true; 8]);
    player.press(KeyAction::Menu);
    assert!(!player.sees("Close") && !player.game().interface.menu.is_open);
    player.press(KeyAction::Menu);
    assert!(player.sees("Samples"));
}

#[test]
fn what_lies_in_the_world_is_dragged_into_a_pack_onto_the_figure_and_to_a_person() {
    let mut player = with_inventory(0);
    let lift = |player: &mut Player, name: &str, to: egui::Pos2, over: Option<u32>| {
        let item = player.game().guid(name);
        player.does(Deed::Drop { item, amount: Deed::ALL });
        player.click("Close inventory");
        player.0.drag_at(OPEN_GROUND);
        player.0.step();
        player.game().interface.lift(item);
        player.game().outlook.hovered = over.map(|guid| Ring { guid, centre: [0.5; 2], radii: [0.1; 2] });
        player.0.hover_at(to);
        player.settle();
        assert!(player.sees("Close inventory") && player.game().state.is_loose(item));
        player.0.drop_at(to);
        (0..3).for_each(|_| player.settle());
        player.game().state.spot(item)
    };
    let (sack, [on_sack, on_head]) =
        (player.game().guid("Sack"), ["Pack: Sack", "Empty Head"].map(|it| player.rect(it).center()));
    assert_eq!(lift(&mut player, "Jade Ring", on_sack, None), Some(Spot::In(sack)));
    assert!(matches!(lift(&mut player, "Felt Cap", on_head, None), Some(Spot::Worn { .. })));
    assert_eq!(lift(&mut player, "Round Shield", pos2(500.0, 400.0), None), None);
    lift(&mut player, "Letter of Introduction", pos2(500.0, 400.0), Some(MERCHANT));
    assert_eq!(player.game().count("Emerald"), 1, "the merchant's thanks");
}

#[test]
fn a_search_of_the_wares_does_not_hide_what_can_be_sold() {
    let mut player = Player::travelling(0);
    player.does(Deed::Use(MERCHANT));
    player.click("Close inventory");
    player.0.get_by_role(Role::TextInput).click();
    player.settle();
    player.type_in("heal");
    assert!(player.sees("For sale: Healing Draught") && !player.sees("For sale: Long Sword"));
    player.click("Sell");
    assert!(player.sees("To sell: Long Sword"));
}
