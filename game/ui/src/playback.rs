//! A recording's clock, and the buttons that work it.

use std::time::Duration;

use egui::{Align2, Color32, Rect, Sense, Ui, pos2, vec2};
use storm_settings::KeyAction;
use storm_state::{Cue, Playback, Wish};

use crate::brush::drawn;
use crate::frames::Panel;
use crate::theme::{BRASS, GOLD, PARCHMENT, SMALL};
use crate::widgets::{columns, fitted, knob, named};
use crate::{Action, View};

/// Under the vitals, since a fight fills the bottom of the screen.
pub(crate) const PANEL: Panel = Panel::new("replay", [0.0, 0.17, 360.0, 62.0], [300.0, 62.0]).within([0.33, 0.3]);
const ROW_HEIGHT: f32 = 23.0;
const CLOCK_WIDTH: f32 = 104.0;

/// What a key asks of a recording.
pub(crate) fn cue_of(key: KeyAction) -> Option<Cue> {
    Some(match key {
        KeyAction::Pause => Cue::PauseOrPlay,
        KeyAction::SkipBack => Cue::Back,
        KeyAction::SkipForward => Cue::Forward,
        KeyAction::Slower => Cue::Slower,
        KeyAction::Faster => Cue::Faster,
        _ => return None,
    })
}

fn clock(time: Duration) -> String {
    match [time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60] {
        [0, minutes, seconds] => format!("{minutes}:{seconds:02}"),
        [hours, minutes, seconds] => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Going back means reading the recording again, so a drag seeks only where it ends.
fn timeline(ui: &Ui, row: Rect, Playback { position, length, .. }: Playback) -> Option<Cue> {
    let (track, words) = row.split_left_right_at_x(row.right() - CLOCK_WIDTH);
    let (response, track) =
        (ui.interact(track, ui.id().with("timeline"), Sense::CLICK | Sense::DRAG), track.shrink2(vec2(5.0, 7.0)));
    named(&response, || "Timeline");
    let pointed = response.interact_pointer_pos().map(|at| ((at.x - track.left()) / track.width()).clamp(0.0, 1.0));
    let shown = pointed.map_or(position, |share| length.mul_f32(share));
    let share = if length.is_zero() { 1.0 } else { shown.div_duration_f32(length).min(1.0) };
    ui.painter().add(drawn(ui, |brush| {
        brush.bar(track, share, BRASS);
        let colour = if response.hovered() || pointed.is_some() { Color32::WHITE } else { GOLD };
        brush.stud(pos2(track.left() + track.width() * share, track.center().y), 6.0, colour);
    }));
    let time = format!("{} / {}", clock(shown), clock(length));
    fitted(ui, words, Align2::CENTER_CENTER, &time, SMALL, PARCHMENT);
    named(&ui.interact(words, ui.id().with("clock"), Sense::hover()), || format!("Clock: {time}"));
    (response.clicked() || response.drag_stopped()).then_some(Cue::Seek(shown))
}

pub(crate) fn show(ui: &mut Ui, playback: Playback, View { outlook, status, .. }: View<'_>, actions: &mut Vec<Action>) {
    let (top, row) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - ROW_HEIGHT);
    actions.extend(timeline(ui, top, playback).map(|cue| Wish::Cue(cue).into()));
    let [back, pause, forward, slower, speed, faster, camera] = columns(row, [5.0, 6.0, 5.0, 3.0, 5.0, 3.0, 10.0]);
    let pausing = if playback.is_paused { "Play" } else { "Pause" };
    let buttons = [
        (back, KeyAction::SkipBack, "−10 s", "Skip back"),
        (pause, KeyAction::Pause, pausing, pausing),
        (forward, KeyAction::SkipForward, "+10 s", "Skip forward"),
        (slower, KeyAction::Slower, "−", "Slower"),
        (faster, KeyAction::Faster, "+", "Faster"),
        (camera, KeyAction::Fly, "Free camera", "Free camera"),
    ];
    for (rect, key, words, name) in buttons {
        let button = knob(ui, rect, words, SMALL, key == KeyAction::Fly && outlook.is_flying, || name);
        actions.extend(button.clicked().then(|| cue_of(key).map_or(Wish::FlyOrLand, Wish::Cue).into()));
        if let Some(key) = status.key(key).filter(|_| button.hovered()) {
            button.on_hover_text(format!("{name}: {key}"));
        }
    }
    let times =
        if playback.speed < 1.0 { format!("1/{}×", playback.speed.recip()) } else { format!("{}×", playback.speed) };
    fitted(ui, speed, Align2::CENTER_CENTER, &times, SMALL, if playback.speed == 1.0 { PARCHMENT } else { GOLD });
    named(&ui.interact(speed, ui.id().with("speed"), Sense::hover()), || format!("Speed: {times}"));
}
