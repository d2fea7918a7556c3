//! The controller on frames that were recorded on a busy machine, with a model of what each step saves.
//!
//! The recording is three columns of `bench --scene town --scene dungeon --frames 200 --size 640x360 --csv`, on a
//! software device. Its times are divided to stand for other machines.

use storm_settings::Quality;

use super::*;

const RATE: u32 = 60;
const BUDGET: f32 = 1e3 / RATE as f32;

#[derive(Clone, Copy)]
struct Machine {
    scene: &'static str,
    /// The median frame's times at the player's own settings, in budgets.
    cpu: f32,
    device: f32,
    /// For how many milliseconds each recorded frame stands; with 0, for one frame.
    dwell: f32,
    limit: Limit,
}

const TOWN: Machine = Machine { scene: "town", cpu: 0.1, device: 2.0, dwell: 0.0, limit: Limit::None };

struct Run {
    holder: Holder,
    own: Graphics,
    now: Graphics,
    seconds: f32,
    /// When each was made, in seconds.
    changes: Vec<f32>,
}

/// The CPU's and the device's times, in shares of their medians.
fn recorded(scene: &str) -> Vec<[f32; 2]> {
    let rows = include_str!("recorded.csv").lines().filter_map(|row| row.strip_prefix(scene)?.strip_prefix(','));
    let times = |row: &str| <[&str; 2]>::from(row.split_once(',').unwrap()).map(|time| time.parse::<f32>().unwrap());
    let rows = Vec::from_iter(rows.map(times));
    let median = |column: usize| {
        *Vec::from_iter(rows.iter().map(|row| row[column])).select_nth_unstable_by(rows.len() / 2, f32::total_cmp).1
    };
    let medians = [0, 1].map(median);
    rows.iter().map(|row| [row[0] / medians[0], row[1] / medians[1]]).collect()
}

impl Run {
    fn new() -> Self {
        let own = Graphics { hold_rate: RATE, ..Graphics::default().at(Quality::High) };
        Self { holder: Holder::default(), now: own.clone(), own, seconds: 0.0, changes: Vec::new() }
    }

    /// What the CPU's and the device's times are multiplied by. It is not the ladder's own guess.
    fn costs(&self) -> [f32; 2] {
        let (own, now) = (&self.own, &self.now);
        let reach = (now.object_distance + now.land_distance) as f32 / (own.object_distance + own.land_distance) as f32;
        let effects = 0.55 + 0.045 * now.effects.names().len() as f32;
        [0.3 + 0.7 * reach, effects * (0.8 * (now.render_scale as f32 / 100.0).powi(2) + 0.2 * reach)]
    }

    /// Gives the share of the time in which the last quarter of a second kept the rate.
    fn play(&mut self, machine: Machine, seconds: f32) -> f32 {
        let (rows, start) = (recorded(machine.scene), self.seconds);
        let (mut frame, mut stall, mut recent, mut kept) = (0, 0.0, BUDGET, 0.0);
        while self.seconds < start + seconds {
            frame = if machine.dwell > 0.0 { (1e3 * self.seconds / machine.dwell) as usize } else { frame + 1 };
            let (row, costs) = (rows[frame % rows.len()], self.costs());
            let cpu = row[0] * costs[0] * machine.cpu * BUDGET + std::mem::take(&mut stall);
            let device = row[1] * costs[1] * machine.device * BUDGET;
            let times = match machine.limit {
                Limit::None => Frame { interval: cpu.max(device), cpu, device },
                Limit::Cap(fps) => Frame { interval: cpu.max(device).max(1e3 / fps as f32), cpu, device },
                // At its worst: a late frame waits for the next refresh, and the device's clock counts the wait.
                Limit::Vsync(fps) => {
                    let interval = (cpu.max(device) * fps as f32 / 1e3).ceil() * 1e3 / fps as f32;
                    Frame { interval, cpu, device: interval }
                }
            };
            self.seconds += times.interval / 1e3;
            recent += (times.interval - recent) * (times.interval / 250.0).min(1.0);
            kept += if recent < 1.1 * BUDGET { times.interval / 1e3 } else { 0.0 };
            if self.holder.watch(times, &self.own, machine.limit) {
                // New targets, or new pipelines.
                (self.now, stall) = (self.holder.lowered(&self.own), 400.0);
                self.changes.push(self.seconds);
            }
        }
        assert!(self.changes.windows(2).all(|pair| pair[1] - pair[0] > 3.0), "{:?}", self.changes);
        kept / (self.seconds - start)
    }

    fn changes_after(&self, seconds: f32) -> usize {
        self.changes.iter().filter(|&&at| at > seconds).count()
    }
}

#[test]
fn a_slow_device_reaches_the_rate_in_a_few_steps_and_then_stays_put() {
    for limit in [Limit::None, Limit::Cap(RATE), Limit::Cap(144)] {
        let (mut run, machine) = (Run::new(), Machine { limit, ..TOWN });
        run.play(machine, 20.0);
        let kept = run.play(machine, 600.0);
        assert!(kept > 0.75 && run.changes.len() <= 5 && run.now.render_scale > 50, "{kept}, {:?}", run.changes);
    }
}

#[test]
fn a_walk_through_light_and_heavy_streets_does_not_make_it_hunt() {
    for (dwell, limit) in
        [(100.0, Limit::None), (300.0, Limit::Cap(RATE)), (1000.0, Limit::None), (300.0, Limit::Vsync(RATE))]
    {
        let mut run = Run::new();
        let kept = run.play(Machine { dwell, limit, device: 1.5, ..TOWN }, 1800.0);
        assert!(kept > 0.85 && run.changes_after(600.0) <= 12, "{dwell}: {kept}, {:?}", run.changes);
    }
}

#[test]
fn a_slow_cpu_costs_distance_and_nothing_else() {
    let mut run = Run::new();
    run.play(Machine { cpu: 1.3, device: 0.3, ..TOWN }, 120.0);
    assert!(run.now.land_distance < run.own.land_distance);
    assert_eq!((run.now.render_scale, run.now.effects), (100, run.own.effects));
}

#[test]
fn all_is_given_back_in_a_lighter_place_even_where_a_cap_or_vsync_hides_the_room() {
    for (limit, seconds) in [(Limit::None, 20.0), (Limit::Cap(RATE), 20.0), (Limit::Vsync(RATE), 180.0)] {
        let mut run = Run::new();
        run.play(Machine { limit, ..TOWN }, 30.0);
        assert_ne!(run.now, run.own);
        run.play(Machine { limit, scene: "dungeon", device: 0.3, ..TOWN }, seconds);
        assert_eq!(run.now, run.own, "{:?}", run.changes);
    }
}

#[test]
fn a_rate_out_of_reach_stops_at_the_bounds_and_nothing_ever_rises_above_the_players_own() {
    let mut run = Run::new();
    run.play(Machine { device: 30.0, ..TOWN }, 300.0);
    assert_eq!(
        run.holder.describe(&run.own, Limit::None).unwrap(),
        "Holding 60 fps: render scale 50%, land to 4, objects to 2, \
         no shadows, no occlusion, no lamps, no bloom, no water, no foliage, no fades"
    );
    let least = Graphics { render_scale: 30, land_distance: 1, ..Graphics::default() };
    assert_eq!(run.holder.lowered(&least), least);
}

#[test]
fn hitches_loading_and_limits_that_no_step_could_lift_lower_nothing() {
    let frame = |interval, work| Frame { interval, cpu: work, device: work };
    let changes = |limit, frame: &dyn Fn(u32) -> Option<Frame>| {
        let Run { mut holder, own, .. } = Run::new();
        let mut changes = |number: &u32| match frame(*number) {
            Some(times) => holder.watch(times, &own, limit),
            None => {
                holder.skip();
                false
            }
        };
        (0..5000).filter(&mut changes).count()
    };
    let (slow, quick) = (frame(40.0, 40.0), frame(12.0, 12.0));
    assert!(changes(Limit::None, &|_| Some(slow)) > 0);
    assert_eq!(changes(Limit::None, &|number| Some(if number % 70 == 0 { frame(900.0, 900.0) } else { quick })), 0);
    assert_eq!(changes(Limit::None, &|number| (number % 50 > 0).then_some(slow)), 0);
    assert_eq!(changes(Limit::Cap(25), &|_| Some(frame(40.0, 30.0))), 0);
    // A compositor that keeps to a rate of its own.
    assert_eq!(changes(Limit::None, &|_| Some(frame(33.0, 5.0))), 0);
}
