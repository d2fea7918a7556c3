//! Keys and their names. A key goes by its place on a US keyboard, so WASD is the same shape on any layout.

use std::fmt;

use serde::Deserialize;
use serde::de::value;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

/// What can be pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Key(KeyCode),
    Mouse(MouseButton),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    Ctrl,
    Alt,
    Shift,
    /// Or the Windows key.
    Cmd,
}

/// A button, perhaps with another held. Its name is the web's `code`, less any `Key`, `Digit` or `Arrow` before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(crate) Option<Modifier>, pub(crate) Button);

const PREFIXES: [&str; 4] = ["Key", "Digit", "Arrow", ""];
/// The left and right ones select and look.
const MOUSE_BUTTONS: [MouseButton; 3] = [MouseButton::Middle, MouseButton::Back, MouseButton::Forward];
/// What is printed on a key, where its name says something else.
const CAPS: [(KeyCode, &str); 25] = {
    use KeyCode::*;
    [
        (BracketLeft, "["),
        (BracketRight, "]"),
        (Equal, "="),
        (Minus, "-"),
        (Comma, ","),
        (Period, "."),
        (Slash, "/"),
        (Backslash, "\\"),
        (Semicolon, ";"),
        (Quote, "'"),
        (Backquote, "`"),
        (ShiftLeft, "Left Shift"),
        (ShiftRight, "Right Shift"),
        (ControlLeft, "Left Ctrl"),
        (ControlRight, "Right Ctrl"),
        (AltLeft, "Left Alt"),
        (AltRight, "Right Alt"),
        (PageUp, "Page Up"),
        (PageDown, "Page Down"),
        (NumpadAdd, "Num +"),
        (NumpadSubtract, "Num -"),
        (NumpadMultiply, "Num *"),
        (NumpadDivide, "Num /"),
        (NumpadDecimal, "Num ."),
        (NumpadEnter, "Num Enter"),
    ]
};

impl Button {
    /// What holding it does to other keys.
    pub(crate) fn modifier(self) -> Option<Modifier> {
        match self {
            Self::Key(KeyCode::ControlLeft | KeyCode::ControlRight) => Some(Modifier::Ctrl),
            Self::Key(KeyCode::AltLeft | KeyCode::AltRight) => Some(Modifier::Alt),
            Self::Key(KeyCode::ShiftLeft | KeyCode::ShiftRight) => Some(Modifier::Shift),
            Self::Key(KeyCode::SuperLeft | KeyCode::SuperRight) => Some(Modifier::Cmd),
            _ => None,
        }
    }

    pub(crate) fn of_mouse(button: MouseButton) -> Option<Self> {
        MOUSE_BUTTONS.contains(&button).then_some(Self::Mouse(button))
    }

    fn code(self) -> String {
        match self {
            Self::Key(key) => format!("{key:?}"),
            Self::Mouse(button) => format!("Mouse{button:?}"),
        }
    }

    fn name(self) -> String {
        let code = self.code();
        PREFIXES.iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(&code).to_owned()
    }

    fn cap(self) -> String {
        let printed = CAPS.iter().find(|(key, _)| self == Self::Key(*key));
        printed
            .map_or_else(|| self.name().replace("Numpad", "Num ").replace("Mouse", "Mouse "), |(_, cap)| (*cap).into())
    }
}

/// As the settings file has it.
impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written(Button::name))
    }
}

impl Key {
    fn written(self, name: fn(Button) -> String) -> String {
        self.0.map(|modifier| format!("{modifier:?}+")).unwrap_or_default() + &name(self.1)
    }

    /// As a player is shown it.
    pub(crate) fn cap(self) -> String {
        self.written(Button::cap)
    }

    /// By its name or its cap, in any letter case, and with or without spaces.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let squeezed = |name: String| name.replace([' ', '_'], "").to_lowercase();
        let wanted = squeezed(name.into());
        let modified =
            [("ctrl+", Modifier::Ctrl), ("alt+", Modifier::Alt), ("shift+", Modifier::Shift), ("cmd+", Modifier::Cmd)]
                .into_iter();
        let held =
            modified.filter_map(|(prefix, modifier)| Some((Some(modifier), wanted.strip_prefix(prefix)?))).next();
        let (modifier, wanted) = held.unwrap_or((None, &wanted));
        // serde numbers an enum's variants, which is the only list of them that winit has.
        let keys =
            (0..).map_while(|index| KeyCode::deserialize(value::U32Deserializer::<value::Error>::new(index)).ok());
        let mut all = keys.map(Button::Key).chain(MOUSE_BUTTONS.map(Button::Mouse));
        let found =
            all.find(|button| [button.name(), button.code(), button.cap()].map(squeezed).iter().any(|it| it == wanted));
        found.map(|button| Self(modifier, button))
    }
}
