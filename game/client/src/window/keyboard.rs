//! The keyboard and the mouse's buttons, gathered between frames. Keys combine as the original's do.

use std::collections::VecDeque;

use storm_play::Controls;
use storm_settings::KeyAction;

use crate::settings::{Button, Key, Modifier};

/// With more changes than this waiting for a frame, the oldest is taken at once.
const MOST_WAITING: usize = 16;

#[derive(Default)]
pub(super) struct Keyboard {
    pub(super) bindings: Vec<(Key, KeyAction)>,
    /// In the order in which they went down.
    down: Vec<Button>,
    /// The same as of the last frame, with what each does.
    held: Vec<(Button, KeyAction)>,
    /// What has happened since: each press with its action, and each release with none.
    waiting: VecDeque<(Button, Option<KeyAction>)>,
    is_autorunning: bool,
    was_interrupted: bool,
}

impl Keyboard {
    /// The last of them that went down. Shift also walks, and so gives way to another.
    pub(super) fn modifier(&self) -> Option<Modifier> {
        self.down.iter().filter_map(|button| button.modifier()).max_by_key(|&held| held != Modifier::Shift)
    }

    /// What `button` would do now. A modifier that it has no use for is ignored, since that may be held to sink.
    /// But what is pressed with Cmd and has no use here is the desktop's.
    pub(super) fn action_of(&self, button: Button) -> Option<KeyAction> {
        let bound = |key: Key| self.bindings.iter().find(|binding| binding.0 == key).map(|binding| binding.1);
        let held = self.modifier();
        bound(Key(held, button)).or_else(|| bound(Key(None, button)).filter(|_| held != Some(Modifier::Cmd)))
    }

    /// For a button that is meant for something else, and may yet be a modifier.
    pub(super) fn note(&mut self, button: Button) {
        self.down.retain(|&down| down != button);
        self.down.push(button);
    }

    pub(super) fn press(&mut self, button: Button) -> Option<KeyAction> {
        let action = self.action_of(button);
        self.note(button);
        action.inspect(|_| self.wait(button, action))
    }

    pub(super) fn release(&mut self, button: Button) {
        self.down.retain(|&down| down != button);
        self.wait(button, None);
    }

    /// A desktop that takes a shortcut for itself may keep its key's release too.
    pub(super) fn release_cmd(&mut self) {
        self.down.retain(|down| down.modifier() != Some(Modifier::Cmd));
    }

    /// The keyboard goes to a box or to another window. Running on by oneself needs no key, and so goes on.
    pub(super) fn let_go(&mut self) {
        while let Some(change) = self.waiting.pop_front() {
            self.apply(change);
        }
        self.down.clear();
        self.held.clear();
        self.was_interrupted = true;
    }

    pub(super) fn switch_autorun(&mut self) {
        self.is_autorunning = !self.is_autorunning;
    }

    pub(super) fn stop_autorun(&mut self) {
        self.is_autorunning = false;
    }

    fn wait(&mut self, button: Button, action: Option<KeyAction>) {
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front().into_iter().for_each(|change| self.apply(change));
        }
        self.waiting.push_back((button, action));
    }

    fn apply(&mut self, (button, action): (Button, Option<KeyAction>)) {
        self.held.retain(|held| held.0 != button);
        self.held.extend(action.map(|action| (button, action)));
        match action {
            Some(KeyAction::Autorun) => self.switch_autorun(),
            Some(KeyAction::Forward | KeyAction::Back | KeyAction::Stop) => self.is_autorunning = false,
            _ => {}
        }
    }

    fn is_held(&self, action: KeyAction) -> bool {
        self.held.iter().any(|held| held.1 == action)
    }

    /// Takes in a frame's changes. A tap lasts a frame, however short it was, and a jump begins and ends with the keys
    /// that were down just then: so what follows either waits for the next frame.
    fn catch_up(&mut self) {
        let (was_jumping, mut fresh) = (self.is_held(KeyAction::Jump), 0);
        while self.is_held(KeyAction::Jump) == was_jumping
            && let Some(&(button, action)) = self.waiting.front()
            && !self.held.iter().rev().take(fresh).any(|held| held.0 == button)
        {
            self.waiting.pop_front();
            self.apply((button, action));
            fresh += usize::from(action.is_some());
        }
    }

    /// Of two keys that oppose each other the later one counts, and the earlier one again once that is let go.
    fn axis(&self, less: KeyAction, more: KeyAction) -> f32 {
        let value =
            |action: KeyAction| [(less, -1.0), (more, 1.0)].into_iter().find(|it| it.0 == action).map(|it| it.1);
        self.held.iter().rev().find_map(|held| value(held.1)).unwrap_or(0.0)
    }

    pub(super) fn take(&mut self) -> Controls {
        use KeyAction::*;
        self.catch_up();
        let moving = |less: KeyAction, more: KeyAction| if self.is_held(Stop) { 0.0 } else { self.axis(less, more) };
        Controls {
            forward: if self.is_autorunning { 1.0 } else { moving(Back, Forward) },
            sideways: moving(Left, Right),
            turn: moving(TurnLeft, TurnRight),
            tilt: self.axis(LookDown, LookUp),
            swing: self.axis(CameraLeft, CameraRight),
            approach: self.axis(ZoomOut, ZoomIn),
            resets_camera: self.is_held(CameraReset),
            jump: self.is_held(Jump),
            sink: self.is_held(Sink),
            walk: self.is_held(Walk),
            was_interrupted: std::mem::take(&mut self.was_interrupted),
            ..Controls::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use storm_settings::Preset;

    use super::*;
    use crate::settings::Bindings;

    /// Plays presses such as `+W`, releases such as `-W`, and `chat`. Gives forward, sideways and jump at each `|`.
    fn frames(preset: Preset, script: &str) -> Vec<(f32, f32, bool)> {
        let mut keyboard = Keyboard { bindings: Bindings::default().over(preset), ..Keyboard::default() };
        let step = |word: &str| {
            match word.split_at(1) {
                ("+", name) => _ = keyboard.press(Key::named(name).unwrap().1),
                ("-", name) => keyboard.release(Key::named(name).unwrap().1),
                ("|", _) => return Some(keyboard.take()).map(|it| (it.forward, it.sideways, it.jump)),
                ("!", "Cmd") => keyboard.release_cmd(),
                _ => keyboard.let_go(),
            }
            None
        };
        script.split(' ').filter_map(step).collect()
    }

    fn forward(script: &str) -> Vec<f32> {
        frames(Preset::Wasd, script).iter().map(|frame| frame.0).collect()
    }

    #[test]
    fn the_later_of_two_opposed_keys_counts_and_the_earlier_comes_back() {
        assert_eq!(forward("+W | +S | -S | +Up -W | -Up |"), [1.0, -1.0, 1.0, 1.0, 0.0]);
        assert_eq!(
            frames(Preset::Original, "+Z +W | +C | +S | -S -C |"),
            [(1.0, -1.0, false), (1.0, 1.0, false), (0.0, 0.0, false), (1.0, -1.0, false)]
        );
    }

    #[test]
    fn autorun_outlasts_typing_and_stepping_aside_but_not_a_new_forward_or_back() {
        assert_eq!(forward("+Q -Q | | +A | chat | +S | -S |"), [1.0, 1.0, 1.0, 1.0, -1.0, 0.0]);
        assert_eq!(forward("+W | +Q | -Q -W | +Q |"), [1.0, 1.0, 1.0, 0.0]);
        assert_eq!(forward("+Q chat | +W | chat |"), [1.0, 1.0, 0.0]);
    }

    #[test]
    fn a_key_with_cmd_is_the_desktops_and_cmd_does_not_stick() {
        assert_eq!(forward("+SuperLeft +Q -Q +W | -W -SuperLeft +W |"), [0.0, 1.0]);
        assert_eq!(forward("+W +SuperRight | -W !Cmd +S |"), [1.0, -1.0]);
    }

    #[test]
    fn taps_and_the_order_round_a_jump_survive_a_slow_frame() {
        assert_eq!(forward("+W -W | |"), [1.0, 0.0]);
        let seen = frames(Preset::Wasd, "+Space +W -Space -W | | | |");
        assert_eq!(seen, [(0.0, 0.0, true), (1.0, 0.0, false), (0.0, 0.0, false), (0.0, 0.0, false)]);
    }

    #[test]
    fn the_originals_keys_do_what_they_did_there_and_a_modifier_without_a_use_is_ignored() {
        let mut keyboard = Keyboard { bindings: Bindings::default().over(Preset::Original), ..Keyboard::default() };
        let mut press =
            |names: &[&str]| names.iter().map(|name| keyboard.press(Key::named(name).unwrap().1)).collect::<Vec<_>>();
        {
            use KeyAction::*;
            let company = [Allegiance, Fellowship, Spellbook, Components, PreviousFellow, NextFellow];
            assert_eq!(press(&["F3", "F4", "F5", "F6", "N", "M"]), company.map(Some));
            let fighting = [Combat, AttackLow, AttackMiddle, AttackHigh, LessPower, MorePower, Attacker];
            assert_eq!(press(&["`", "Delete", "End", "Page Down", "Insert", "Page Up", "Home"]), fighting.map(Some));
            let expected =
                [Appraise, Use, PickUp, Split, PreviousItem, NextObject, NextPlayer, Map, Inventory, Shortcut3];
            assert_eq!(press(&["E", "R", "F", "T", "[", "=", ".", "F10", "F12", "3"]), expected.map(Some));
            assert_eq!(press(&["Left Alt", "3"]), [None, Some(Shortcut12)]);
        }
        assert_eq!(
            press(&["Num 4", "Left Ctrl", "F", "W"]),
            [KeyAction::CameraLeft, KeyAction::Sink, KeyAction::Fly, KeyAction::Forward].map(Some)
        );
    }
}
