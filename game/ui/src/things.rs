//! What kind of thing an object is to a player, and choosing one by key.

use egui::CursorIcon;
use storm_geometry::behaviour;
use storm_settings::KeyAction;
use storm_state::{CombatMode, Outlook, State, Weenie};

/// A bit of an object's usability.
const UNUSABLE: u32 = 0x1;
/// The radar behaviours "while it moves", "while it attacks" and "always".
const SHOWN_ON_RADAR: std::ops::RangeInclusive<u8> = 2..=4;

fn is_monster(weenie: &Weenie) -> bool {
    weenie.is_creature() && weenie.is(behaviour::ATTACKABLE) && !weenie.is(behaviour::PLAYER | behaviour::VENDOR)
}

pub(crate) fn is_unusable(weenie: &Weenie) -> bool {
    weenie.usability == Some(UNUSABLE)
}

pub(crate) fn is_on_radar(weenie: &Weenie) -> bool {
    weenie.radar_behaviour.is_some_and(|it| SHOWN_ON_RADAR.contains(&it))
}

/// Whether it could be picked up, if it lay in the world.
fn is_loose(weenie: &Weenie) -> bool {
    !weenie.is_creature() && !weenie.is(behaviour::STUCK | behaviour::DOOR | behaviour::PORTAL | behaviour::CORPSE)
}

/// What using it where it stands does.
pub(crate) fn verb_for(weenie: &Weenie) -> Option<&'static str> {
    Some(match () {
        () if is_monster(weenie) => return None,
        () if weenie.is(behaviour::PLAYER) => "trade",
        () if weenie.is(behaviour::VENDOR) => "buy and sell",
        () if weenie.is(behaviour::PORTAL) => "enter",
        () if weenie.is(behaviour::DOOR) => "open or close",
        () if weenie.is_creature() => "talk",
        () if is_loose(weenie) => "pick up",
        () if weenie.item_capacity.is_some() => "open",
        () if is_unusable(weenie) => return None,
        () => "use",
    })
}

/// What the attack key does to a foe.
pub(crate) fn attack_verb(state: &State) -> &'static str {
    if state.suitable_mode() == CombatMode::Magic { "cast" } else { "attack" }
}

pub(crate) fn cursor_for(weenie: &Weenie) -> CursorIcon {
    match () {
        () if is_monster(weenie) => CursorIcon::Crosshair,
        () if is_loose(weenie) => CursorIcon::Grab,
        () if verb_for(weenie).is_some() => CursorIcon::PointingHand,
        () => CursorIcon::Help,
    }
}

/// If `key` is one that selects from the radar: the object that it comes to, going outwards from the player and round again.
pub(crate) fn chosen_by(key: KeyAction, state: &State, outlook: &Outlook) -> Option<Option<u32>> {
    use KeyAction::*;
    if !matches!(key, PreviousObject | NextObject | NearestObject) {
        return None;
    }
    let guids = outlook.marks.iter().map(|mark| mark.guid);
    let all = Vec::from_iter(guids.filter(|&guid| state.objects.get(guid).is_some_and(|it| is_on_radar(&it.weenie))));
    let index = match (key, all.iter().position(|&guid| Some(guid) == state.selection)) {
        (PreviousObject, Some(at)) => (at + all.len() - 1) % all.len(),
        (NextObject, Some(at)) => (at + 1) % all.len(),
        _ => 0,
    };
    Some(all.get(index).copied())
}
