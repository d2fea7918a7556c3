//! The keys of each preset.

use storm_settings::KeyAction::{self, *};
use storm_settings::Preset;
use winit::keyboard::KeyCode;

use super::{Button, Key, Modifier};

const WASD: &[(KeyCode, KeyAction)] = &[
    (KeyCode::KeyW, Forward),
    (KeyCode::KeyS, Back),
    (KeyCode::KeyA, Left),
    (KeyCode::KeyD, Right),
    (KeyCode::KeyC, Sink),
    (KeyCode::Slash, Command),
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
    (KeyCode::PageUp, LookUp),
    (KeyCode::PageDown, LookDown),
    (KeyCode::KeyF, Fly),
    (KeyCode::KeyV, FirstPerson),
    (KeyCode::KeyE, Use),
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

const WITH_ALT: &[(KeyCode, KeyAction)] = &[(KeyCode::KeyY, Yes), (KeyCode::KeyN, No)];

/// The original has other uses for the keys of these, so with its preset they take Ctrl.
const CLASHING: [KeyAction; 11] =
    [Fly, Teleport, Earlier, Later, Weather, Nearer, Farther, Mute, Quieter, Louder, Freeze];

pub(super) fn keys_of(preset: Preset) -> impl Iterator<Item = (Key, KeyAction)> {
    let (own, is_original) = if preset == Preset::Wasd { (WASD, false) } else { (ORIGINAL, true) };
    let held = move |action: KeyAction| (is_original && CLASHING.contains(&action)).then_some(Modifier::Ctrl);
    let plain = own.iter().chain(SHARED).map(move |&(code, action)| (Key(held(action), Button::Key(code)), action));
    plain.chain(WITH_ALT.iter().map(|&(code, action)| (Key(Some(Modifier::Alt), Button::Key(code)), action)))
}
