//! The lines of one tab. They are laid out from the bottom up, so only those that show cost anything.

use std::collections::VecDeque;
use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Galley, Key, Rect, Response, Sense, TextFormat, Ui, UiBuilder, pos2, vec2};
use storm_state::{Line, Log};

use super::kinds::{colour_of, tab_of};
use crate::brush::drawn;
use crate::theme::{BODY, BRASS, FADED, SHADE, WELL};
use crate::widgets::{is_pressed, menu_of, named};

const BAR_WIDTH: f32 = 7.0;

/// While the user has scrolled back: the number of the lowest line that shows, and how much of it is cut off below.
#[derive(Default)]
pub(super) struct Scroll(Option<(u64, f32)>);

impl Scroll {
    pub(super) fn is_back(&self) -> bool {
        self.0.is_some()
    }
}

pub(super) struct Lines<'a> {
    pub(super) log: &'a Log,
    pub(super) stamps: &'a VecDeque<(f64, u16)>,
    pub(super) tab: usize,
    pub(super) shows_times: bool,
    /// Lines from before this time are left out. If it is finite, there is no frame behind them.
    pub(super) since: f64,
}

#[derive(Default)]
pub(super) struct Shown {
    /// The time of the topmost line.
    pub(super) oldest: Option<f64>,
    pub(super) wants_reply: bool,
    pub(super) has_menu: bool,
}

impl Lines<'_> {
    fn stamp(&self, index: usize) -> (f64, u16) {
        self.stamps.get(index).copied().unwrap_or_default()
    }

    fn has(&self, line: &Line) -> bool {
        self.tab == 0 || tab_of(line) == self.tab
    }

    /// Of the lines in the tab.
    fn indices(&self, range: std::ops::Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        range.filter(|&index| self.has(&self.log.lines()[index]))
    }

    fn galley(&self, ui: &Ui, index: usize, width: f32) -> Arc<Galley> {
        let (line, minute, mut job) = (&self.log.lines()[index], self.stamp(index).1, LayoutJob::default());
        if self.shows_times {
            job.append(&format!("{:02}:{:02} ", minute / 60, minute % 60), 0.0, TextFormat::simple(BODY, FADED));
        }
        job.append(&line.text, 0.0, TextFormat::simple(BODY, colour_of(line)));
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    }

    /// Moves the lowest line's `cut` into that line, and not so far back that a gap is left at the top.
    fn settle(&self, ui: &Ui, rect: Rect, (mut lowest, mut cut): (usize, f32)) -> Option<(usize, f32)> {
        let (height, count) = (|index: usize| self.galley(ui, index, rect.width()).size().y, self.log.lines().len());
        let mut filled = -cut;
        _ = self.indices(0..lowest + 1).rev().find(|&index| {
            filled += height(index);
            filled >= rect.height()
        });
        cut -= (rect.height() - filled).max(0.0);
        while cut >= height(lowest)
            && let Some(earlier) = self.indices(0..lowest).next_back()
        {
            (cut, lowest) = (cut - height(lowest), earlier);
        }
        while cut <= 0.0 {
            lowest = self.indices(lowest + 1..count).next()?;
            cut += height(lowest);
        }
        Some((lowest, cut))
    }

    /// Gives the lowest line and its cut, unless that is the last.
    fn scroll(&self, ui: &Ui, rect: Rect, bar: Rect, scroll: &mut Scroll) -> Option<(usize, f32)> {
        let (count, first) = (self.log.lines().len(), self.log.added() - self.log.lines().len() as u64);
        let last = self.indices(0..count).next_back()?;
        let kept = scroll.0.map(|(number, cut)| ((number.saturating_sub(first) as usize).min(last), cut));
        let (mut lowest, mut cut) = kept.unwrap_or((last, 0.0));
        cut += if ui.rect_contains_pointer(ui.max_rect()) { ui.input(|it| it.smooth_scroll_delta.y) } else { 0.0 };
        cut +=
            0.8 * rect.height() * (f32::from(is_pressed(ui, Key::PageUp)) - f32::from(is_pressed(ui, Key::PageDown)));
        let handle = ui.interact(bar, ui.id().with("scroll"), Sense::DRAG);
        named(&handle, || "Scroll the chat");
        if let Some(pointer) = handle.interact_pointer_pos() {
            (lowest, cut) = ((((pointer.y - bar.top()) / bar.height() * count as f32) as usize).min(last), 0.0);
        }
        let lowest = self.indices(lowest..count).next().unwrap_or(last);
        let settled = self.settle(ui, rect, (lowest, cut));
        scroll.0 = settled.map(|(index, cut)| (first + index as u64, cut));
        let share = settled.map_or(1.0, |(index, _)| index as f32 / count as f32);
        let thumb = Rect::from_min_size(bar.min + vec2(0.0, (bar.height() - 18.0) * share), vec2(BAR_WIDTH, 18.0));
        ui.painter()
            .add(drawn(ui, |brush| [(bar, WELL), (thumb, BRASS)].into_iter().for_each(|it| brush.fill(it.0, it.1))));
        settled
    }

    pub(super) fn show(&self, ui: &mut Ui, rect: Rect, scroll: &mut Scroll) -> Shown {
        let (rect, bar) = rect.split_left_right_at_x(rect.right() - BAR_WIDTH);
        let (rect, is_bare, mut shown) = (rect.shrink2(vec2(3.0, 0.0)), self.since.is_finite(), Shown::default());
        // With no frame to hide it, half a row would hang in the air.
        let row_height = ui.painter().layout_no_wrap("W".into(), BODY, FADED).size().y;
        let rect = if is_bare { rect.with_min_y(rect.top() + rect.height() % row_height) } else { rect };
        let scrolled = if is_bare { None } else { self.scroll(ui, rect, bar, scroll) };
        let (end, cut) = scrolled.map_or((self.log.lines().len(), 0.0), |(lowest, cut)| (lowest + 1, cut));
        let mut page = ui.new_child(UiBuilder::new().max_rect(rect));
        page.shrink_clip_rect(rect.expand2(vec2(3.0, 0.0)));
        let (mut bottom, ground) = (rect.bottom() + cut, page.painter().add(egui::Shape::Noop));
        for index in self.indices(0..end).rev().take_while(|&index| self.stamp(index).0 >= self.since) {
            if bottom <= rect.top() + 1.0 {
                break;
            }
            let (line, galley) = (&self.log.lines()[index], self.galley(ui, index, rect.width()));
            let row = Rect::from_min_max(pos2(rect.left(), bottom - galley.size().y), pos2(rect.right(), bottom));
            let number = self.log.added() - (self.log.lines().len() - index) as u64;
            let response = page.interact(row, ui.id().with(number), Sense::CLICK);
            named(&response, || &line.text);
            page.painter().galley(row.min, galley, FADED);
            self.offer(&response, line, &mut shown);
            (bottom, shown.oldest) = (row.top(), Some(self.stamp(index).0));
        }
        if is_bare && shown.oldest.is_some() {
            page.painter().set(
                ground,
                drawn(ui, |brush| brush.fill(rect.with_min_y(bottom - 2.0).expand2(vec2(3.0, 0.0)), SHADE)),
            );
        }
        shown
    }

    fn offer(&self, response: &Response, line: &Line, shown: &mut Shown) {
        let menu = menu_of(response, |ui| {
            shown.wants_reply |=
                self.log.last_teller().is_some_and(|name| ui.button(format!("Reply to {name}")).clicked());
            if ui.button("Copy this line").clicked() {
                ui.copy_text(line.text.clone());
            }
            if ui.button("Copy the whole tab").clicked() {
                let all = self.log.lines().iter().filter(|line| self.has(line));
                ui.copy_text(all.flat_map(|line| [&*line.text, "\n"]).collect());
            }
        });
        shown.has_menu |= menu;
    }
}
