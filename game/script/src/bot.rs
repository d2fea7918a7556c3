//! The game's frames, with nothing drawn.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};
use storm_frame::Director;
use storm_geometry::Place;
use storm_jobs::Pool;
use storm_link::Link;
use storm_play::{Controls, Play};
use storm_state::{Deed, State, Wish};
use storm_world::{Land, Live, World};

use crate::order::Order;
use crate::watch::Watch;

/// The original's tick.
const FRAME: f32 = 1.0 / 30.0;
/// Nothing looks through the camera.
const FOV: f32 = 60.0;

// Why an order has failed, if the game has not said.
pub(crate) const REFUSED: &str = "the server has refused";
pub(crate) const UNANSWERED: &str = "the server has not answered";

/// How time passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Only while an order is carried out, and as fast as the machine goes. Every run is the same.
    Simulated,
    /// By the clock, for a server that keeps its own.
    Real,
}

/// Why no further order can be carried out.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Over(pub(crate) String);

/// A player that a script steers.
pub struct Bot<'a> {
    /// The game.
    pub play: Play,
    /// Asked in every frame; if it says so, the script is over.
    pub is_interrupted: Box<dyn Fn() -> bool + 'a>,
    /// How many lines have failed.
    pub failures: usize,
    world: World,
    live: Live,
    /// Of one worker, so that all loading is done between the same two frames in every run.
    pool: Pool,
    out: &'a mut dyn Write,
    /// When the last frame began, if the pace is real.
    last_frame: Option<Instant>,
    /// In seconds.
    pub(crate) time: f64,
    lines: usize,
    pub(crate) watch: Watch,
    /// The corpses that have been opened, and are still there.
    pub(crate) looted: Vec<u32>,
}

impl<'a> Bot<'a> {
    /// `start` is where the offline world has its player. Events go to `out`.
    pub fn new(land: Arc<Land>, link: Box<dyn Link>, start: Place, pace: Pace, out: &'a mut dyn Write) -> Result<Self> {
        let pool = Pool::new(1);
        let mut world = World::new(land, Default::default(), &pool)?;
        let mut play = Play::new(&mut world, link, start, FOV)?;
        play.mirror.copies = Some(Vec::new());
        let (last_frame, is_interrupted) = ((pace == Pace::Real).then(Instant::now), Box::new(|| false));
        let (live, failures, time, lines, watch, looted) = Default::default();
        Ok(Self { play, is_interrupted, failures, world, live, pool, out, last_frame, time, lines, watch, looted })
    }

    /// Carries out one line, and ends with the event `done` or `error`.
    ///
    /// # Errors
    /// Only if no further line could be: the session is over, or nobody reads the events.
    pub fn obey(&mut self, line: &str) -> Result<()> {
        self.lines += 1;
        let Some(order) = Order::parse(line).transpose() else { return Ok(()) };
        self.watch.begin_order();
        let outcome = order.and_then(|order| self.carry_out(order));
        self.play.controls = Controls::default();
        match outcome {
            Ok(mut findings) => {
                findings["line"] = self.lines.into();
                self.emit("done", findings)
            }
            Err(why) => {
                self.failures += 1;
                self.emit("error", json!({"line": self.lines, "cause": format!("{why:#}")}))?;
                if why.is::<Over>() { Err(why) } else { Ok(()) }
            }
        }
    }

    /// Lets one frame pass.
    ///
    /// # Errors
    /// As [`Self::obey`].
    pub fn step(&mut self) -> Result<()> {
        ensure!(!(self.is_interrupted)(), Over("interrupted".into()));
        self.follow_patches().map_err(|why| Over(format!("the server's changes cannot be used: {why:#}")))?;
        let Self { play, world, live, pool, last_frame, .. } = self;
        play.seconds = last_frame.as_mut().map_or(FRAME, |last| {
            std::thread::sleep(Duration::from_secs_f32(FRAME).saturating_sub(last.elapsed()));
            std::mem::replace(last, Instant::now()).elapsed().as_secs_f32()
        });
        let (viewer, uploads) = (play.advance(world, live, pool).camera.eye, &mut Vec::new());
        world.stream(viewer.cell, 0, usize::MAX, uploads, pool);
        while pool.run_background_job() || !world.is_loaded() {
            world.stream(viewer.cell, 0, usize::MAX, uploads, pool);
        }
        let mirror = &mut play.mirror;
        mirror.actors.finish_loading(world, live, mirror.surroundings.space_mut(), viewer, uploads, pool);
        mirror.actors.take_sounds().for_each(drop);
        live.relist(world, pool);
        self.time += f64::from(self.play.seconds);
        self.tell_news()
    }

    fn follow_patches(&mut self) -> Result<()> {
        let patches = &self.play.mirror.state.lobby.patches;
        if patches != self.world.land.dats.patches() {
            self.world = World::new(Arc::new(self.world.land.patched(patches)?), Default::default(), &self.pool)?;
            self.live = Live::default();
            self.play.move_into(&mut self.world)?;
        }
        Ok(())
    }

    pub(crate) fn emit(&mut self, event: &str, mut fields: Value) -> Result<()> {
        fields["time"] = ((self.time * 100.0).round() / 100.0).into();
        // The kind comes first, for those who read along.
        let written = writeln!(self.out, "{{\"event\":\"{event}\",{}", &fields.to_string()[1..]);
        Ok(written.and_then(|()| self.out.flush()).map_err(|why| Over(format!("cannot write the events: {why}")))?)
    }

    pub(crate) fn state(&self) -> &State {
        &self.play.mirror.state
    }

    /// Lets frames pass until `found` gives something, or for so long.
    pub(crate) fn wait_for<T>(
        &mut self,
        seconds: f32,
        mut found: impl FnMut(&mut Self) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut end = self.time + f64::from(seconds);
        loop {
            // A patch takes as long as it takes.
            if self.state().lobby.patching.is_some() {
                end += f64::from(self.play.seconds);
            }
            match found(self) {
                None if self.time < end => self.step()?,
                outcome => return Ok(outcome),
            }
        }
    }

    /// Likewise, and says whether it came true.
    pub(crate) fn until(&mut self, seconds: f32, is_true: impl Fn(&Self) -> bool) -> Result<bool> {
        Ok(self.wait_for(seconds, |bot| is_true(bot).then_some(()))?.is_some())
    }

    /// Likewise, and fails if it does not.
    pub(crate) fn expect(&mut self, seconds: f32, otherwise: &str, is_true: impl Fn(&Self) -> bool) -> Result<()> {
        if self.until(seconds, is_true)? { Ok(()) } else { Err(self.failure(otherwise)) }
    }

    pub(crate) fn pause(&mut self, seconds: f32) -> Result<()> {
        self.until(seconds, |_| false).map(drop)
    }

    /// What the game has last objected during this order, or else these words.
    pub(crate) fn failure(&self, otherwise: &str) -> anyhow::Error {
        anyhow!(self.watch.objection.clone().unwrap_or(otherwise.into()))
    }

    /// Fails if the client refuses at once. A script means what it says, so it is not asked whether it is sure.
    pub(crate) fn wish(&mut self, wish: Wish) -> Result<()> {
        self.play.grant(wish);
        if self.state().warning().is_some() {
            self.play.grant(Wish::Do(Deed::Confirm(true)));
        }
        let earlier = self.watch.objection.take();
        self.tell_news()?;
        std::mem::replace(&mut self.watch.objection, earlier).map_or(Ok(()), |why| Err(anyhow!(why)))
    }
}
