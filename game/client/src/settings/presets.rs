//! The keys of each preset.

use storm_settings::KeyAction::{self, *};
use storm_settings::Preset;
use winit::keyboard::KeyCode;

use super::Modifier::{self, Alt, Cmd, Ctrl, Shift};
use super::{Button, Key};

const WASD: &[(KeyCode, KeyAction)] = &[
    (KeyCode::KeyW, Forward),
    (KeyCode::KeyS, Back),
    (KeyCode::KeyA, Left),
    (KeyCode::KeyD, Right),
    (KeyCode::KeyC, Sink),
    (KeyCode::Slash, Command),
    (KeyCode::KeyE, Use),
    (KeyCode::KeyX, Appraise),
    (KeyCode::KeyG, PickUp),
    (KeyCode::KeyB, Split),
    (KeyCode::KeyR, Reply),
    (KeyCode::KeyP, Character),
    (KeyCode::KeyK, Skills),
    (KeyCode::KeyO, Map),
    (KeyCode::PageUp, LookUp),
    (KeyCode::PageDown, LookDown),
    (KeyCode::Tab, NextObject),
    (KeyCode::KeyH, NextMonster),
    (KeyCode::KeyJ, NextPlayer),
    (KeyCode::KeyU, NextItem),
    (KeyCode::KeyZ, AttackMiddle),
    (KeyCode::Semicolon, LessPower),
    (KeyCode::Quote, MorePower),
    (KeyCode::KeyL, Spellbook),
    (KeyCode::KeyY, Fellowship),
];

const ORIGINAL: &[(KeyCode, KeyAction)] = &[
    (KeyCode::KeyW, Forward),
    (KeyCode::KeyX, Back),
    (KeyCode::KeyA, TurnLeft),
    (KeyCode::KeyD, TurnRight),
    (KeyCode::KeyZ, Left),
    (KeyCode::KeyC, Right),
    (KeyCode::KeyS, Stop),
    (KeyCode::KeyR, Use),
    (KeyCode::KeyE, Appraise),
    (KeyCode::KeyF, PickUp),
    (KeyCode::KeyT, Split),
    (KeyCode::BracketLeft, PreviousItem),
    (KeyCode::BracketRight, NextItem),
    (KeyCode::Backslash, NearestItem),
    (KeyCode::KeyL, PreviousMonster),
    (KeyCode::Semicolon, NextMonster),
    (KeyCode::Quote, NearestMonster),
    (KeyCode::Comma, PreviousPlayer),
    (KeyCode::Period, NextPlayer),
    (KeyCode::Slash, NearestPlayer),
    (KeyCode::Minus, PreviousObject),
    (KeyCode::Equal, NextObject),
    (KeyCode::Backspace, NearestObject),
    (KeyCode::KeyN, PreviousFellow),
    (KeyCode::KeyM, NextFellow),
    (KeyCode::Delete, AttackLow),
    (KeyCode::End, AttackMiddle),
    (KeyCode::PageDown, AttackHigh),
    (KeyCode::Insert, LessPower),
    (KeyCode::PageUp, MorePower),
    (KeyCode::F3, Allegiance),
    (KeyCode::F4, Fellowship),
    (KeyCode::F5, Spellbook),
    (KeyCode::F8, Character),
    (KeyCode::F9, Skills),
    (KeyCode::F10, Map),
    (KeyCode::F11, Options),
    (KeyCode::F12, Inventory),
];

const SHARED: &[(KeyCode, KeyAction)] = &[
    (KeyCode::Space, Jump),
    (KeyCode::ControlLeft, Sink),
    (KeyCode::ShiftLeft, Walk),
    (KeyCode::ShiftRight, Walk),
    (KeyCode::KeyQ, Autorun),
    (KeyCode::ArrowUp, Forward),
    (KeyCode::ArrowDown, Back),
    (KeyCode::ArrowLeft, TurnLeft),
    (KeyCode::ArrowRight, TurnRight),
    (KeyCode::Backquote, Combat),
    (KeyCode::Home, Attacker),
    (KeyCode::F6, Components),
    (KeyCode::KeyF, Fly),
    (KeyCode::KeyV, FirstPerson),
    (KeyCode::KeyI, Inventory),
    (KeyCode::Digit0, MakeShortcut),
    (KeyCode::KeyM, Mute),
    (KeyCode::BracketLeft, Quieter),
    (KeyCode::BracketRight, Louder),
    (KeyCode::KeyT, Teleport),
    (KeyCode::Comma, Earlier),
    (KeyCode::Period, Later),
    (KeyCode::KeyN, Weather),
    (KeyCode::Minus, Nearer),
    (KeyCode::Equal, Farther),
    (KeyCode::F1, Help),
    (KeyCode::F2, Connect),
    (KeyCode::F3, Profiler),
    (KeyCode::F5, Freeze),
    (KeyCode::F12, Screenshot),
    (KeyCode::F9, SaveReplay),
    (KeyCode::Pause, Pause),
    (KeyCode::F4, Names),
    (KeyCode::Enter, Chat),
    (KeyCode::F11, Fullscreen),
    (KeyCode::Escape, Menu),
    (KeyCode::F10, Quit),
    (KeyCode::Numpad4, CameraLeft),
    (KeyCode::Numpad6, CameraRight),
    (KeyCode::Numpad8, LookUp),
    (KeyCode::Numpad2, LookDown),
    (KeyCode::NumpadAdd, ZoomIn),
    (KeyCode::NumpadSubtract, ZoomOut),
    (KeyCode::Numpad0, CameraReset),
    (KeyCode::NumpadDecimal, FirstPerson),
];

type Chords = &'static [(Modifier, KeyCode, KeyAction)];

const WASD_CHORDS: Chords = &[
    (Shift, KeyCode::Tab, PreviousObject),
    (Shift, KeyCode::KeyH, PreviousMonster),
    (Ctrl, KeyCode::KeyH, NearestMonster),
    (Shift, KeyCode::KeyJ, PreviousPlayer),
    (Ctrl, KeyCode::KeyJ, NearestPlayer),
    (Shift, KeyCode::KeyU, PreviousItem),
    (Ctrl, KeyCode::KeyU, NearestItem),
    (Ctrl, KeyCode::KeyZ, AttackLow),
    (Shift, KeyCode::KeyZ, AttackHigh),
    (Shift, KeyCode::KeyY, Allegiance),
];
const ORIGINAL_CHORDS: Chords =
    &[(Ctrl, KeyCode::KeyR, Reply), (Ctrl, KeyCode::PageUp, LookUp), (Ctrl, KeyCode::PageDown, LookDown)];
const SHARED_CHORDS: Chords = &[
    (Alt, KeyCode::KeyY, Yes),
    (Alt, KeyCode::KeyN, No),
    (Alt, KeyCode::KeyP, Pause),
    (Alt, KeyCode::ArrowLeft, SkipBack),
    (Alt, KeyCode::ArrowRight, SkipForward),
    (Alt, KeyCode::ArrowDown, Slower),
    (Alt, KeyCode::ArrowUp, Faster),
];

/// A Mac's function keys need Fn, and F11 shows its desktop. Cmd+Q and Cmd+H are the system's.
const MAC_CHORDS: Chords = if cfg!(target_os = "macos") {
    &[(Cmd, KeyCode::KeyF, Fullscreen), (Cmd, KeyCode::Comma, Options), (Cmd, KeyCode::Slash, Help)]
} else {
    &[]
};

/// The original has other uses for the keys of these, so with its preset they take Ctrl.
const CLASHING: [KeyAction; 17] = [
    Fly, Teleport, Earlier, Later, Weather, Nearer, Farther, Mute, Quieter, Louder, Freeze, Profiler, Names, Quit,
    Fullscreen, Screenshot, SaveReplay,
];
/// For the first nine shortcuts, and with Alt for the rest.
const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

pub(super) fn keys_of(preset: Preset) -> impl Iterator<Item = (Key, KeyAction)> {
    let (own, is_original) = if preset == Preset::Wasd { (WASD, false) } else { (ORIGINAL, true) };
    let held = move |action: KeyAction| (is_original && CLASHING.contains(&action)).then_some(Ctrl);
    let plain = own.iter().chain(SHARED).map(move |&(code, action)| (Key(held(action), Button::Key(code)), action));
    let digits = [None, Some(Alt)].into_iter().flat_map(|held| DIGITS.map(|code| Key(held, Button::Key(code))));
    let shortcuts = digits.zip(KeyAction::shortcuts().iter().copied());
    let chords = if is_original { ORIGINAL_CHORDS } else { WASD_CHORDS }.iter().chain(SHARED_CHORDS).chain(MAC_CHORDS);
    plain.chain(chords.map(|&(held, code, action)| (Key(Some(held), Button::Key(code)), action))).chain(shortcuts)
}
