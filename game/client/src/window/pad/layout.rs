//! Which button does what, and how the help says so.

use clap::ValueEnum;
use storm_settings::KeyAction::{self, *};
use storm_ui::{Gamepad, KeyRow};

use super::signal::Button::{self, A, B, Down, L3, R3, RB, RT, Start, Up, View, X, Y};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::window) enum Job {
    Key(KeyAction),
    /// Escape, except that it never opens the menu.
    Cancel,
    /// The menu, or Enter in a box.
    Proceed,
    SwitchPointer,
    Click,
    RightClick,
    DoubleClick,
    /// To the next thing that can be clicked, so far to the right and down.
    Hop([i8; 2]),
}

const PLAIN: [(Button, Job, &str); 14] = [
    (A, Job::Key(Use), "use what is selected or near"),
    (B, Job::Cancel, "close; clear the selection"),
    (X, Job::Key(Combat), "fighting stance or peace"),
    (Y, Job::Key(Jump), "jump (hold to charge)"),
    (RT, Job::Key(AttackMiddle), "attack; cast"),
    (Up, Job::Key(AttackHigh), "attack high; next spell"),
    (Down, Job::Key(AttackLow), "attack low; previous spell"),
    (RB, Job::Key(NextMonster), "next monster"),
    (Button::Right, Job::Key(NextObject), "next on the radar"),
    (Button::Left, Job::Key(NextItem), "next item"),
    (L3, Job::Key(Autorun), "keep running"),
    (R3, Job::Key(FirstPerson), "first person"),
    (View, Job::SwitchPointer, "pointer on or off"),
    (Start, Job::Proceed, "menu; Enter in a box"),
];
const POINTING: [(Button, Job); 7] = [
    (A, Job::Click),
    (X, Job::RightClick),
    (Y, Job::DoubleClick),
    (Up, Job::Hop([0, -1])),
    (Down, Job::Hop([0, 1])),
    (Button::Left, Job::Hop([-1, 0])),
    (Button::Right, Job::Hop([1, 0])),
];
const WITH_LB: [(Button, KeyAction); 14] = [
    (Up, Inventory),
    (Down, Map),
    (Y, Character),
    (B, Spellbook),
    (L3, Fellowship),
    (A, PickUp),
    (X, Appraise),
    (Button::Left, LessPower),
    (Button::Right, MorePower),
    (RB, PreviousMonster),
    (RT, Attacker),
    (R3, NextPlayer),
    (Start, Chat),
    (View, Help),
];
const WITH_LT: [(Button, KeyAction); 5] =
    [(Start, Yes), (View, No), (RB, NextFellow), (L3, SaveReplay), (R3, Screenshot)];
/// With LT the first nine, and with LB too the rest.
const SHORTCUTS: [Button; 9] = [A, B, X, Y, Up, Button::Right, Down, Button::Left, RT];

/// What else is so when a button goes down.
#[derive(Clone, Copy)]
pub(super) struct Shifts {
    pub(super) lb: bool,
    pub(super) lt: bool,
    pub(super) is_pointing: bool,
}

pub(super) fn job_of(button: Button, Shifts { lb, lt, is_pointing }: Shifts) -> Option<Job> {
    let key = |table: &[(Button, KeyAction)]| table.iter().find(|it| it.0 == button).map(|it| Job::Key(it.1));
    match SHORTCUTS.iter().position(|&it| it == button) {
        Some(place) if lt => Some(Job::Key(KeyAction::shortcuts()[place + SHORTCUTS.len() * usize::from(lb)])),
        _ if lt => key(&WITH_LT),
        _ if lb => key(&WITH_LB),
        _ if let Some(it) = POINTING.iter().find(|it| is_pointing && it.0 == button) => Some(it.1),
        _ => PLAIN.iter().find(|it| it.0 == button).map(|it| it.1),
    }
}

/// The buttons for `action`, as they are printed; empty if it has none.
fn cap_of(action: KeyAction) -> String {
    let wanted = Some(if action == Menu { Job::Proceed } else { Job::Key(action) });
    let chords = [(false, false, ""), (true, false, "LB+"), (false, true, "LT+"), (true, true, "LT+LB+")];
    let found = chords.into_iter().find_map(|(lb, lt, held)| {
        let &(button, ..) = PLAIN.iter().find(|it| job_of(it.0, Shifts { lb, lt, is_pointing: false }) == wanted)?;
        Some(format!("{held}{}", button.cap()))
    });
    found.unwrap_or_default()
}

/// For the panels.
pub(in crate::window) fn described() -> Gamepad {
    let written = |rows: &[(&str, &'static str)]| Vec::from_iter(rows.iter().map(|&(keys, what)| (keys.into(), what)));
    let chords =
        |table: &[(Button, KeyAction)]| Vec::from_iter(table.iter().map(|it| (cap_of(it.1), it.1.description())));
    let shortcuts = format!("LT+{}", SHORTCUTS.map(Button::cap).join(" "));
    let legend = [
        written(&[("left stick", "walk; farther to run"), ("right stick", "look; with LB, zoom")]),
        PLAIN.map(|(button, _, what)| (button.cap(), what)).into(),
        written(&[(&shortcuts, "shortcuts 1 to 9, or spells"), ("the same with LB", "shortcuts 10 to 18")]),
        chords(&WITH_LT),
        chords(&WITH_LB),
        written(&[
            ("", ""),
            ("", "With the pointer:"),
            ("left stick", "move it"),
            ("← ↑ ↓ →", "to the next button"),
            ("right stick", "scroll"),
            ("A", "click; hold to drag"),
            ("X, Y", "right click, double click"),
        ]),
    ];
    let keys = KeyAction::value_variants().iter().map(|&action| KeyRow { action, keys: cap_of(action) });
    Gamepad { keys: keys.collect(), legend: legend.concat(), ..Gamepad::default() }
}
