//! Walking.

use anyhow::{Context, Result, bail, ensure};
use storm_geometry::{Place, Position, heading_of};
use storm_play::Controls;

use crate::Bot;
use crate::finding::ANYWHERE;
use crate::order::{Goal, Keys};

/// In metres: how near a point is there, and how near an object's side.
const AT_A_POINT: f32 = 0.4;
const AT_AN_OBJECT: f32 = 1.2;
/// So much of the way's end is walked, so that no tick carries the player past it.
const WALKED: f32 = 1.0;
/// The way is blocked after so many seconds that bring the player less than so many metres nearer.
const PATIENCE: f64 = 4.0;
const PROGRESS: f32 = 0.2;

enum End {
    Point(Position),
    Object(u32),
}

impl Bot<'_> {
    /// Straight from each goal to the next. A teleport on the way ends the walk.
    pub(crate) fn walk(&mut self, via: Vec<Goal>, to: Goal, within: Option<f32>) -> Result<()> {
        ensure!(within.is_none_or(|it| it >= 0.1), "within is at least 0.1 metres");
        let (start, teleports) = (self.play.place().context("the player is nowhere")?.position(), self.watch.teleports);
        for (goal, within) in via.into_iter().map(|goal| (goal, None)).chain([(to, within)]) {
            let end = match goal {
                Goal::Point([x, y]) => End::Point(Position { point: [x, y, 0.0].into(), ..start }),
                Goal::Named(text) => match text.parse::<Place>() {
                    Ok(place) if self.seek(&text, ANYWHERE.1).is_none() => End::Point(place.position()),
                    _ => End::Object(self.find(&text, ("here", |_, it| it.physics.location.is_some()))?),
                },
            };
            self.head_for(&end, within)?;
            if self.watch.teleports != teleports {
                break;
            }
        }
        self.play.controls = Controls::default();
        self.step().and_then(|()| self.arrive())
    }

    fn head_for(&mut self, end: &End, within: Option<f32>) -> Result<()> {
        let (mut nearest, mut since, teleports) = (f32::INFINITY, self.time, self.watch.teleports);
        while let Some(here) = self.play.place().filter(|_| self.watch.teleports == teleports) {
            let (there, near_enough) = match *end {
                End::Point(point) => (point, within.unwrap_or(AT_A_POINT)),
                End::Object(guid) => {
                    let figure = self.play.mirror.actors.figure(guid).context("it is gone")?;
                    (figure.place.position(), figure.radius + within.unwrap_or(AT_AN_OBJECT))
                }
            };
            let way = there.seen_from(here.cell.landblock()) - here.pose.origin;
            let left = way.xy().mag() - near_enough;
            if left <= 0.0 {
                break;
            } else if left < nearest - PROGRESS {
                (nearest, since) = (left, self.time);
            } else if self.time > since + PATIENCE {
                bail!("the way is blocked at {here}, {left:.1} m short");
            }
            self.play.player.set_heading(heading_of(way));
            self.play.controls = Controls { forward: 1.0, walk: left < WALKED, ..Controls::default() };
            self.step()?;
        }
        Ok(())
    }

    pub(crate) fn hold(&mut self, Keys { forward, sideways, turn, walk, jump, seconds }: Keys) -> Result<()> {
        ensure!(seconds > 0.0, "say for how many seconds the keys are held");
        self.play.controls = Controls { forward, sideways, turn, walk, jump, ..Controls::default() };
        self.pause(seconds)?;
        self.play.controls = Controls::default();
        self.step()
    }
}
