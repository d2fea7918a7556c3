//! The mouse's movement, from whatever a desktop reports as raw motion.
//!
//! That is not always counts. An X server sends each report twice to a program that holds the pointer, and a tablet,
//! a virtual machine or a remote desktop reports positions.

use std::time::{Duration, Instant};

/// After so many reports in a row that came only once, this X server is taken not to repeat them.
const LONE_REPORTS: u8 = 3;
/// A smaller report is never taken for a position at first sight.
const LEAST_POSITION: f64 = 150.0;
/// Nor a larger one for counts, if it comes from nowhere.
const MOST_COUNTS: f64 = 4000.0;
/// A hand speeds up by less than this factor from one report to the next, and moves a pointer by a smaller share.
const SUDDEN: f64 = 4.0;
/// A report that could be either is held back for so long, to see the next.
const DOUBT: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Kind {
    /// There has been no raw motion, as under a compositor that offers none.
    #[default]
    Unknown,
    Counts,
    Positions,
}

#[derive(Default)]
pub(super) struct Motion {
    kind: Kind,
    /// While reports may come twice: the one that has come once so far, and how many in a row never came again.
    echo: Option<(Option<[f64; 2]>, u8)>,
    last: [f64; 2],
    /// Set if that came from nowhere, and then to when it came for as long as it is held back.
    doubted: Option<Option<Instant>>,
    sum: [f64; 2],
}

fn length([x, y]: [f64; 2]) -> f64 {
    x.hypot(y)
}

impl Motion {
    /// Whether the cursor must stay free to move, because its moves are all that there is to go by.
    pub(super) fn needs_cursor(&self) -> bool {
        self.kind == Kind::Positions
    }

    pub(super) fn expect_echoes(&mut self, are_expected: bool) {
        self.echo = are_expected.then_some((None, 0));
    }

    fn is_echo(&mut self, report: [f64; 2]) -> bool {
        let Some((first, lone)) = &mut self.echo else { return false };
        let is_echo = *first == Some(report);
        *lone = if is_echo { 0 } else { *lone + u8::from(first.is_some()) };
        *first = (!is_echo).then_some(report);
        self.echo.take_if(|(_, lone)| *lone >= LONE_REPORTS);
        is_echo
    }

    pub(super) fn raw(&mut self, report: [f64; 2], now: Instant) {
        if self.is_echo(report) {
            return;
        }
        let (size, step) = (length(report), length([report[0] - self.last[0], report[1] - self.last[1]]));
        let is_on_screen = report[0] >= 0.0 && report[1] >= 0.0;
        let is_position = match self.kind {
            Kind::Positions => is_on_screen && size * SUDDEN * SUDDEN >= LEAST_POSITION,
            _ => self.doubted.is_some() && is_on_screen && step > 0.0 && step * SUDDEN < size,
        };
        if is_position {
            (self.kind, self.doubted) = (Kind::Positions, None);
        } else {
            self.release();
            let is_sudden =
                report[0] > 0.0 && report[1] > 0.0 && size >= LEAST_POSITION.max(SUDDEN * length(self.last));
            (self.kind, self.doubted) = (Kind::Counts, is_sudden.then_some(Some(now)));
            self.add(if is_sudden { [0.0; 2] } else { report });
        }
        self.last = report;
    }

    /// The cursor has moved by so many pixels.
    pub(super) fn cursor(&mut self, moved: [f64; 2]) {
        self.add(if self.kind == Kind::Counts { [0.0; 2] } else { moved });
    }

    /// Across and down, since the last call.
    pub(super) fn take(&mut self, now: Instant) -> [f64; 2] {
        if self.doubted.flatten().is_some_and(|since| now >= since + DOUBT) {
            self.release();
        }
        std::mem::take(&mut self.sum)
    }

    fn release(&mut self) {
        if self.doubted.as_mut().and_then(Option::take).is_some() && length(self.last) < MOST_COUNTS {
            self.add(self.last);
        }
    }

    fn add(&mut self, [across, down]: [f64; 2]) {
        self.sum = [self.sum[0] + across, self.sum[1] + down];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sum of these reports, 8 ms apart and each sent so many `times`. The cursor moves by one pixel for each.
    fn moved(reports: &[[f64; 2]], expects_echoes: bool, times: usize) -> ([f64; 2], bool) {
        let (mut motion, start) = (Motion::default(), Instant::now());
        motion.expect_echoes(expects_echoes);
        for (index, &report) in (0..).zip(reports) {
            (0..times).for_each(|_| motion.raw(report, start + Duration::from_millis(8) * index));
            motion.cursor([1.0, 0.0]);
        }
        (motion.take(start + Duration::from_secs(9)), motion.needs_cursor())
    }

    #[test]
    fn counts_are_summed_once_whether_or_not_the_server_repeats_them() {
        let flick = [[3.0, 1.0], [40.0, 9.0], [140.0, 30.0], [420.0, 90.0], [430.0, 95.0], [30.0, -5.0]];
        for (reports, sum) in
            [(&[[10.0, 0.0]; 30][..], [300.0, 0.0]), (&[[300.0, 200.0]; 2], [600.0, 400.0]), (&flick, [1063.0, 220.0])]
        {
            assert_eq!(moved(reports, true, 2), (sum, false));
            assert_eq!(moved(reports, false, 1), (sum, false));
        }
        assert_eq!(moved(&[&flick[..], &[[1.0, 0.0]; 10]].concat(), true, 1).0, [1073.0, 220.0]);
    }

    #[test]
    fn positions_are_not_taken_for_counts_and_the_cursor_is_followed_instead() {
        for (first, step) in [([32_000.0, 30_000.0], 34.0), ([640.0, 360.0], 1.0)] {
            let reports = Vec::from_iter((0..20).map(|index| [first[0] + step * f64::from(index), first[1]]));
            assert_eq!(moved(&reports, false, 1), ([19.0, 0.0], true));
            assert_eq!(moved(&reports, true, 2), ([19.0, 0.0], true));
            assert_eq!(moved(&[&reports[..], &[[-5.0, 2.0]]].concat(), false, 1), ([14.0, 2.0], false));
        }
        let mut motion = Motion::default();
        motion.cursor([7.0, -2.0]);
        assert_eq!(motion.take(Instant::now()), [7.0, -2.0], "with no raw motion at all");
    }
}
