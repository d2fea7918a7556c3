use storm_settings::KeyAction::*;

use super::signal::Axis;
use super::*;

const BOXED: Situation = Situation { is_boxed: true, windows: 0 };

fn pad() -> Pad {
    let mut pad = Pad::default();
    pad.heed(true);
    pad
}

fn windows(windows: usize) -> Situation {
    Situation { is_boxed: false, windows }
}

impl Pad {
    /// Plays presses such as `+A`, releases such as `-A`, and taps such as `A`.
    fn play(&mut self, script: &str) -> Vec<Order> {
        let signals = script.split(' ').flat_map(|word| {
            let button = serde_json::from_value(word.trim_start_matches(['+', '-']).into()).unwrap();
            [
                (!word.starts_with('-')).then_some(Signal::Press(button)),
                (!word.starts_with('+')).then_some(Signal::Release(button)),
            ]
        });
        signals.flatten().filter_map(|signal| self.hear(0, signal)).collect()
    }

    fn tilt(&mut self, axes: [Axis; 2], to: [f32; 2]) -> Controls {
        (0..2).for_each(|index| _ = self.hear(0, Signal::Tilt(axes[index], to[index])));
        self.frame()
    }

    /// Gives forward, sideways and whether it walks.
    fn left(&mut self, to: [f32; 2]) -> (f32, f32, bool) {
        let controls = self.tilt([Axis::LeftX, Axis::LeftY], to);
        (controls.forward, controls.sideways, controls.walk)
    }

    fn right(&mut self, to: [f32; 2]) -> Controls {
        self.tilt([Axis::RightX, Axis::RightY], to)
    }

    fn frame(&mut self) -> Controls {
        self.steer(Controls::default(), 0.05, &Input::default(), false)
    }
}

fn keys<const N: usize>(actions: [KeyAction; N]) -> [Order; N] {
    actions.map(|action| Order::Do(Job::Key(action)))
}

#[test]
fn the_left_stick_rests_walks_ever_faster_and_then_runs() {
    assert_eq!(pad().left([0.12, -0.12]), (0.0, 0.0, false));
    let [slow, brisk, jog, run] = [0.25, 0.55, 0.7, 0.95].map(|tilt| pad().left([0.0, tilt]));
    assert!(0.3 < slow.0 && slow.0 < 0.5 && brisk.0 > 0.9 && slow.2 && brisk.2, "{slow:?} {brisk:?}");
    assert!((0.8..0.9).contains(&jog.0) && !jog.2, "{jog:?}");
    assert_eq!(
        [run, pad().left([0.2, -0.97]), pad().left([-0.7, 0.7])],
        [(1.0, 0.0, false), (-1.0, 0.0, false), (1.0, -1.0, false)]
    );
    assert_eq!(pad().left([0.45, 0.9]), (1.0, 0.5, false));
    assert_eq!(pad().left([f32::NAN, f32::INFINITY]), (0.0, 0.0, false));
}

#[test]
fn a_trembling_thumb_changes_the_gait_once() {
    for middle in [[0.0, 0.2], [0.0, 0.65], [0.3, 0.9]] {
        let (mut pad, mut gaits) = (pad(), Vec::new());
        for tremble in [-0.015, 0.02].repeat(20) {
            let (forward, sideways, walks) =
                pad.left(middle.map(|axis| if axis == 0.9 || axis == 0.0 { axis } else { axis + tremble }));
            gaits.push((forward != 0.0, sideways != 0.0, walks));
        }
        gaits.dedup();
        assert!(gaits.len() <= 2, "{middle:?}: {gaits:?}");
    }
}

#[test]
fn the_right_stick_looks_by_the_settings_and_with_lb_zooms() {
    let mut pad = pad();
    assert_eq!(pad.right([0.1, 0.1]), Controls::default());
    assert_eq!(pad.right([1.0, 0.0]).look, [9.0, 0.0]);
    assert!((pad.right([-0.55, 0.0]).look[0] + 2.25).abs() < 1e-4);
    assert!(pad.right([0.0, 1.0]).look[1] > 5.0);
    let input = Input { gamepad_speed: 100, invert_gamepad: true, ..Input::default() };
    let after_a_stall = pad.steer(Controls { look: [2.0, 0.0], ..Controls::default() }, 30.0, &input, false);
    assert_eq!(after_a_stall.look, [2.0, -6.0]);
    pad.play("+LB");
    assert_eq!(pad.frame(), Controls { approach: 1.0, ..Controls::default() });
}

#[test]
fn lb_and_lt_change_what_the_others_do() {
    assert_eq!(
        pad().play("RB X RT Up +LB Up Right -LB A"),
        keys([NextMonster, Combat, AttackMiddle, AttackHigh, Inventory, MorePower, Use])
    );
    assert_eq!(
        pad().play("+LT A RT Start View +LB A RT"),
        keys([Shortcut1, Shortcut9, Yes, No, Shortcut10, Shortcut18])
    );
    assert_eq!(pad().play("+A +A +A"), keys([Use]), "a trigger that is an axis says so again and again");
}

#[test]
fn every_button_that_the_panels_name_does_what_they_say() {
    let named = Vec::from_iter(described().keys.into_iter().filter(|row| !row.keys.is_empty() && row.action != Menu));
    for row in &named {
        let arrows = [("↑", "Up"), ("↓", "Down"), ("←", "Left"), ("→", "Right"), ("+", " +")];
        let script = arrows.iter().fold(row.keys.clone(), |script, (cap, name)| script.replace(cap, name));
        assert_eq!(pad().play(&format!("+{script}")), keys([row.action]), "{}", row.keys);
    }
    assert_eq!(named.len(), 11 + 14 + 5 + 18);
}

#[test]
fn a_tap_jumps_for_a_frame_and_only_a_new_step_ends_running_on() {
    let mut pad = pad();
    pad.play("Y");
    assert_eq!([pad.frame().jump, pad.frame().jump], [true, false]);
    let stops = [0.9, 1.0, 0.0, -0.9].map(|tilt| pad.hear(0, Signal::Tilt(Axis::LeftY, tilt)) == Some(keys([Stop])[0]));
    assert_eq!(stops, [true, false, false, true]);
    pad.left([0.4, 0.0]);
    let running_on = pad.steer(Controls { forward: 1.0, ..Controls::default() }, 0.05, &Input::default(), false);
    assert!(running_on.forward == 1.0 && running_on.sideways > 0.0 && !running_on.walk, "{running_on:?}");
}

#[test]
fn the_pointer_comes_and_goes_with_the_panels_and_the_stick_that_was_walking_does_not_fling_it() {
    let mut pad = pad();
    pad.left([0.0, 1.0]);
    pad.follow(windows(1));
    assert_eq!((pad.mode(), pad.left([0.0, 0.9]).0, pad.glide(0.1)[0].y), (Mode::Pointing, 0.0, 0.0));
    pad.left([0.0, 0.0]);
    assert_eq!((pad.left([1.0, 0.0]).1, pad.right([0.0, -1.0]).look), (0.0, [0.0; 2]));
    assert_eq!(pad.glide(0.1), [Vec2::new(0.1, 0.0), Vec2::new(0.0, -0.1)]);
    let expected = [Order::Do(Job::Click), Order::Do(Job::Hop([0, 1])), Order::EndClick, Order::Do(Job::RightClick)];
    assert_eq!(pad.play("+A Down -A X"), expected);

    let mut mode_after = |situation: Situation, script: &str| {
        pad.follow(situation);
        pad.play(script);
        pad.mode() == Mode::Pointing
    };
    assert_eq!(
        [(1, "View"), (1, "LB"), (2, "LB"), (1, "B"), (0, "LB"), (0, "View"), (0, "B")]
            .map(|it| mode_after(windows(it.0), it.1)),
        [false, false, true, true, false, true, false]
    );
    assert_eq!([mode_after(BOXED, "View"), mode_after(windows(0), "LB")], [true, false]);
}

#[test]
fn nothing_stays_held_when_the_pad_is_pulled_out_or_the_window_is_left() {
    let endings: [fn(&mut Pad); 2] =
        [|pad| assert_eq!(pad.hear(0, Signal::Unplug), Some(keys([Stop])[0])), |pad| pad.heed(false)];
    for end in endings {
        let (mut playing, mut dragging) = (pad(), pad());
        playing.play("+Y");
        assert!(playing.left([0.0, 1.0]).0 == 1.0 && playing.right([1.0, 0.0]).jump);
        end(&mut playing);
        assert_eq!(playing.frame(), Controls { was_interrupted: true, ..Controls::default() });
        assert_eq!((playing.frame(), playing.mode()), (Controls::default(), Mode::Idle));

        dragging.follow(BOXED);
        dragging.play("+A");
        end(&mut dragging);
        dragging.heed(true);
        assert!(dragging.take_lost_click() && dragging.play("-A").is_empty());
    }
}

#[test]
fn a_client_in_the_background_does_nothing_and_later_acts_only_on_new_presses() {
    let mut pad = Pad::default();
    assert_eq!(pad.play("A +Y +LT"), []);
    assert_eq!((pad.left([0.0, 1.0]).0, pad.right([1.0, 0.0]), pad.mode()), (0.0, Controls::default(), Mode::Idle));
    pad.heed(true);
    assert!(!pad.frame().jump);
    assert_eq!(pad.play("-Y A"), keys([Shortcut1]));
}

#[test]
fn a_pad_that_shows_as_two_acts_once_and_another_can_take_over() {
    let (mut pad, [press, release]) = (pad(), [Signal::Press(Button::A), Signal::Release(Button::A)]);
    let signals = [(0, press), (1, press), (0, release), (1, release), (1, press), (0, Signal::Unplug), (0, press)];
    let acts = signals.map(|(number, signal)| pad.hear(number, signal).is_some());
    assert_eq!(acts, [true, false, false, false, true, false, false]);
    pad.give_way();
    assert_eq!(pad.mode(), Mode::Playing, "a trackpad may be used with it");
    pad.hear(1, release);
    pad.give_way();
    pad.hear(1, Signal::Tilt(Axis::LeftX, 0.1));
    assert_eq!(pad.mode(), Mode::Idle);
}
