//! Where signals come from. A thread waits for them, so that a frame only looks into a queue.

use std::error::Error;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{EventType, GilrsBuilder};

use super::signal::{Axis, Button, Signal};

/// For tests: names a pipe of JSON such as `[0, {"Press": "A"}]`, which is read in place of the real pads.
const STAND_IN: &str = "PORTALSTORM_TEST_GAMEPAD";
/// Half a second of the fastest pads. Past it the thread waits, and the system keeps the rest.
const QUEUE: usize = 2048;
/// How far in a trigger counts as pressed, and then as let go.
const TRIGGER: [f32; 2] = [0.4, 0.25];
/// A pad that has just been pulled out wakes the thread without end, until the system says that it is gone.
const REST: Duration = Duration::from_millis(1);

/// Each with the number of its pad.
pub(in crate::window) type Signals = Receiver<(usize, Signal)>;

/// The thread ends with the first signal that nobody is left to receive.
pub(in crate::window) fn listen() -> Signals {
    let (queue, signals) = sync_channel(QUEUE);
    let read = move || {
        let outcome = match std::env::var_os(STAND_IN) {
            Some(path) => read_pipe(path.as_ref(), &queue),
            None => read_pads(&queue),
        };
        outcome.unwrap_or_else(|why| tracing::warn!("gamepads cannot be used: {why}"));
    };
    if let Err(why) = thread::Builder::new().name("gamepads".into()).spawn(read) {
        tracing::warn!("gamepads cannot be used: {why}");
    }
    signals
}

fn read_pipe(path: &Path, queue: &SyncSender<(usize, Signal)>) -> Result<(), Box<dyn Error>> {
    let mut all = serde_json::Deserializer::from_reader(BufReader::new(File::open(path)?)).into_iter();
    while all.next().transpose()?.is_some_and(|signal| queue.send(signal).is_ok()) {}
    Ok(())
}

fn read_pads(queue: &SyncSender<(usize, Signal)>) -> Result<(), Box<dyn Error>> {
    // Its own dead zones would come on top of ours.
    let builder = GilrsBuilder::new().with_force_feedback(false).with_default_filters(false).set_update_state(false);
    let hint = if cfg!(target_os = "linux") { "; they need libudev.so.1, from the package libudev1" } else { "" };
    let mut pads = builder.set_axis_to_btn(TRIGGER[0], TRIGGER[1]).build().map_err(|why| format!("{why}{hint}"))?;
    loop {
        let Some(event) = pads.next_event_blocking(None).filter_ev(&axis_dpad_to_button, &mut pads) else {
            thread::sleep(REST);
            continue;
        };
        pads.update(&event);
        let has_two_sticks = pads.gamepad(event.id).axis_code(gilrs::Axis::RightStickX).is_some();
        if translate(event.event, has_two_sticks).is_some_and(|signal| queue.send((event.id.into(), signal)).is_err()) {
            return Ok(());
        }
    }
}

fn button_of(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button::*;
    Some(match button {
        South => Button::A,
        East => Button::B,
        West => Button::X,
        North => Button::Y,
        DPadUp => Button::Up,
        DPadDown => Button::Down,
        DPadLeft => Button::Left,
        DPadRight => Button::Right,
        LeftTrigger => Button::LB,
        RightTrigger => Button::RB,
        LeftTrigger2 => Button::LT,
        RightTrigger2 => Button::RT,
        LeftThumb => Button::L3,
        RightThumb => Button::R3,
        Select => Button::View,
        Start => Button::Start,
        C | Z | Mode | Unknown => return None,
    })
}

fn translate(event: EventType, has_two_sticks: bool) -> Option<Signal> {
    let trigger = |button: Button, value: f32| match (value + 1.0) / 2.0 {
        depth if depth >= TRIGGER[0] => Some(Signal::Press(button)),
        depth => (depth <= TRIGGER[1]).then_some(Signal::Release(button)),
    };
    match event {
        EventType::ButtonPressed(button, _) => button_of(button).map(Signal::Press),
        EventType::ButtonReleased(button, _) => button_of(button).map(Signal::Release),
        EventType::AxisChanged(axis, value, _) => match axis {
            gilrs::Axis::LeftStickX => Some(Signal::Tilt(Axis::LeftX, value)),
            gilrs::Axis::LeftStickY => Some(Signal::Tilt(Axis::LeftY, value)),
            gilrs::Axis::RightStickX => Some(Signal::Tilt(Axis::RightX, value)),
            gilrs::Axis::RightStickY => Some(Signal::Tilt(Axis::RightY, value)),
            // The triggers of a pad that gilrs has not heard of, unless these axes are its second stick.
            gilrs::Axis::LeftZ if has_two_sticks => trigger(Button::LT, value),
            gilrs::Axis::RightZ if has_two_sticks => trigger(Button::RT, value),
            _ => None,
        },
        EventType::Disconnected => Some(Signal::Unplug),
        _ => None,
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn gilrs_can_search_for_pads_through_the_libudev_that_we_open() {
        assert_eq!(GilrsBuilder::new().with_force_feedback(false).build().err().map(|why| why.to_string()), None);
    }
}
