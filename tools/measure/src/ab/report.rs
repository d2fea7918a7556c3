//! What the rounds of a comparison add up to.

use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;
use storm_launch::Provenance;

use super::interval::{CONFIDENCE, Change, MARGIN_PERCENT, Verdict, WIDEST_EQUAL_PERCENT, fewest_rounds, median};
use super::round::Results;
use crate::bench::{FORMAT_VERSION, write_rows};

/// The keys of a scene that are shown side by side.
const COUNTS: [&str; 7] = ["draw_commands", "draws", "instances", "triangles", "vertex_runs", "overdraw", "device_mb"];

#[derive(Serialize)]
struct Count {
    name: &'static str,
    old: Option<f64>,
    new: Option<f64>,
}

#[derive(Serialize)]
struct Side {
    program: String,
    commit: Option<String>,
    device: String,
    #[serde(flatten)]
    provenance: Option<Provenance>,
}

#[derive(Serialize)]
struct StageChange {
    name: String,
    old_ms: f64,
    new_ms: f64,
    #[serde(flatten)]
    change: Change,
}

#[derive(Serialize)]
struct SceneChanges {
    name: String,
    workers: Option<u32>,
    /// Whether both builds had the same poses and draw lists.
    same_state: bool,
    /// Unless either drew none.
    same_picture: Option<bool>,
    counts: Vec<Count>,
    stages: Vec<StageChange>,
}

/// The results, as JSON or as a table.
#[derive(Serialize)]
pub struct Comparison {
    format_version: u32,
    old: Side,
    new: Side,
    rounds: usize,
    confidence: f64,
    margin_percent: f64,
    scenes: Vec<SceneChanges>,
}

/// The stages of one scene that both builds timed in every round, with those times.
fn timed_stages(rounds: &[[Results; 2]], scene: usize) -> Vec<(String, Vec<[f64; 2]>)> {
    let time = |results: &Results, name: &str| {
        results.scenes.get(scene)?.stages().into_iter().find(|stage| stage.0 == name).map(|stage| stage.1)
    };
    let in_every_round = |(name, _): (String, f64)| {
        let times = rounds.iter().map(|[old, new]| Some([time(old, &name)?, time(new, &name)?]));
        times.collect::<Option<_>>().map(|times| (name, times))
    };
    rounds[0][0].scenes[scene].stages().into_iter().filter_map(in_every_round).collect()
}

fn count_stages(rounds: &[[Results; 2]]) -> usize {
    (0..rounds[0][0].scenes.len()).map(|scene| timed_stages(rounds, scene).len()).sum()
}

/// Fails if, going by the first round, `wanted` rounds could not show anything.
pub(super) fn ensure_comparable(first: &[[Results; 2]], wanted: u16) -> Result<()> {
    let [old, new] = first[0].each_ref().map(|results| results.scenes.iter().map(|it| &it.name).collect::<Vec<_>>());
    ensure!(old == new, "the builds ran different scenes, {old:?} and {new:?}; choose them with --scene");
    let stages = count_stages(first);
    ensure!(stages > 0, "the builds timed nothing in common");
    let fewest = fewest_rounds(stages);
    ensure!(usize::from(wanted) >= fewest, "comparing {stages} stages takes at least --rounds {fewest}");
    Ok(())
}

impl Comparison {
    /// Fails if a whole frame, its CPU time or its GPU time is slower in any scene.
    pub fn ensure_no_slower(&self) -> Result<()> {
        let is_slower = |stage: &StageChange| stage.change.verdict == Verdict::Slower && !stage.name.contains(':');
        let slower =
            Vec::from_iter(self.scenes.iter().filter(|it| it.stages.iter().any(is_slower)).map(|it| &it.name[..]));
        ensure!(slower.is_empty(), "the new build is slower in {}", slower.join(", "));
        Ok(())
    }

    pub(super) fn new(programs: [&Path; 2], rounds: &[[Results; 2]]) -> Self {
        let intervals = count_stages(rounds);
        let stage = |(name, times): (String, Vec<[f64; 2]>)| {
            let [old_ms, new_ms] = [0, 1].map(|side| median(times.iter().map(|pair| pair[side]).collect()));
            StageChange { name, old_ms, new_ms, change: Change::of(&times, intervals) }
        };
        let [old, new] = &rounds[0];
        let scenes = old.scenes.iter().zip(&new.scenes).enumerate().map(|(index, (old, new))| SceneChanges {
            name: new.name.clone(),
            workers: new.workers,
            same_state: old.state_hash == new.state_hash,
            same_picture: old.picture_hash.as_ref().zip(new.picture_hash.as_ref()).map(|(old, new)| old == new),
            counts: COUNTS.map(|name| Count { name, old: old.count(name), new: new.count(name) }).into(),
            stages: timed_stages(rounds, index).into_iter().map(stage).collect(),
        });
        let build = |program: &Path, results: &Results| Side {
            program: program.display().to_string(),
            commit: results.commit.clone(),
            device: results.device.clone(),
            provenance: results.settings.as_ref().map(|settings| Provenance::named(settings.dats.clone())),
        };
        Self {
            format_version: FORMAT_VERSION,
            old: build(programs[0], old),
            new: build(programs[1], new),
            rounds: rounds.len(),
            confidence: CONFIDENCE,
            margin_percent: MARGIN_PERCENT,
            scenes: scenes.collect(),
        }
    }
}

impl SceneChanges {
    fn count_rows(&self) -> Vec<Vec<String>> {
        let text = |count: Option<f64>| count.map_or("-".into(), |count| ((count * 100.0).round() / 100.0).to_string());
        let rows = self.counts.iter().map(|it| vec![it.name.into(), text(it.old), text(it.new)]);
        [["count", "old", "new"].map(String::from).into()].into_iter().chain(rows).collect()
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let title = self.workers.map_or(self.name.clone(), |workers| format!("{}, workers: {workers}", self.name));
        let row = |StageChange { name, old_ms, new_ms, change }: &StageChange| {
            let Change { change_percent, interval_percent: [low, high], verdict } = change;
            let verdict = match verdict {
                Verdict::Faster => "FASTER",
                Verdict::Equal => "equal",
                Verdict::Slower => "SLOWER",
                Verdict::Unknown => "unknown",
            };
            let [old, new] = [old_ms, new_ms].map(|time| format!("{:.2}", time * 1e3));
            vec![
                name.clone(),
                old,
                new,
                format!("{change_percent:+.1}%"),
                format!("{low:+.1}% to {high:+.1}%"),
                verdict.into(),
            ]
        };
        let names = [&title, "old µs", "new µs", "change", "interval", "verdict"].map(String::from).into();
        [names].into_iter().chain(self.stages.iter().map(row)).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (side, Side { program, commit, device, provenance }) in [("old", &self.old), ("new", &self.new)] {
            let provenance = provenance.as_ref().map_or(String::new(), |provenance| format!(", in {provenance}"));
            writeln!(out, "{side}: {program} ({}) on {device}{provenance}", commit.as_deref().unwrap_or("unknown"))?;
        }
        for scene in &self.scenes {
            write_rows(out, &scene.rows())?;
            writeln!(out)?;
            write_rows(out, &scene.count_rows())?;
            if scene.same_picture == Some(false) {
                write!(out, "\nThe builds draw different pictures.")?;
            }
            writeln!(
                out,
                "{}",
                if scene.same_state { "" } else { "\nThe builds differ in their poses or draw lists." }
            )?;
        }
        write!(
            out,
            "\n{} rounds. The intervals hold together with {:.0}% confidence. ",
            self.rounds,
            self.confidence * 100.0
        )?;
        write!(
            out,
            "A stage is equal if its interval comes within {}% of zero and stays within {WIDEST_EQUAL_PERCENT}%.",
            self.margin_percent
        )
    }
}
