//! What to measure. `bench ab` takes the same options, and hands them to both builds.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use storm_jobs::Pool;
use storm_measure::Flight;
use storm_measure::bench::{self, MOST_FRAMES, Scene};
use storm_settings::{Graphics, Presenting};
use storm_visibility::Culling;

use crate::common::Common;
use crate::values;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Options {
    /// A scene to run; may be repeated [default: town, inn and dungeon, or `place` with --at or --dat-dir]
    #[arg(long = "scene", value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = scene())]
    scenes: Vec<Scene>,
    /// Measure a recording from its busiest moment on, turning on the spot where its player is
    #[arg(long, value_name = "F.pcap", conflicts_with = "scenes")]
    pub(super) replay: Option<PathBuf>,
    /// Fly what --record-flight wrote, in the files that it was recorded in
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scenes", "replay"])]
    pub(super) flight: Option<PathBuf>,
    /// Frames to measure in each scene [default: the scene's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_FRAMES)))]
    frames: Option<u32>,
    /// The picture's size in pixels, or the window's
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: [u32; 2],
    /// Draw at this share of that width and height [default: 100, or as --quality says]
    #[arg(long, value_name = "PERCENT", value_parser = values::render_scale())]
    render_scale: Option<u32>,
    /// Record every frame and submit none, to measure the CPU alone; uploads still happen
    #[arg(long)]
    no_submit: bool,
    /// Switch these stages off, to see what they save
    #[arg(long, value_name = "STAGES", value_delimiter = ',', value_parser = Culling::default().switches().map(|it| it.0))]
    without: Vec<String>,
    /// Show the frames, time them from present to present, and say what sets the limit
    #[arg(long, conflicts_with = "no_submit")]
    pub(super) window: bool,
    /// When they reach the screen [default: mailbox, or as --quality says]
    #[arg(long, value_name = "MODE", ignore_case = true, requires = "window")]
    present: Option<Presenting>,
    /// Run each scene at each of these worker counts [default: 1, 2, 4 and so on, up to the cores]
    #[arg(long, value_name = "N,N", value_delimiter = ',', num_args = 0..=1)]
    #[arg(value_parser = value_parser!(u32).range(1..=Pool::MAX_WORKERS as i64))]
    sweep: Option<Vec<u32>>,
}

fn scene() -> impl TypedValueParser<Value = Scene> {
    PossibleValuesParser::new(Scene::all().map(|scene| PossibleValue::new(scene.name).help(scene.about)))
        .try_map(|name| Scene::named(&name).ok_or("there is no such scene"))
}

fn doublings_up_to(most: usize) -> Vec<usize> {
    (0..).map(|power| 1 << power).take_while(|&count| count < most).chain([most]).collect()
}

impl Options {
    /// The scenes to run, if the options agree with each other.
    pub(super) fn scenes(&self, common: &Common) -> Result<Vec<Scene>> {
        let usual = |names: &[&str]| names.iter().copied().filter_map(Scene::named).collect();
        let scenes: Vec<Scene> = match (&self.replay, &self.flight) {
            // No server's place is in the demo world, so whoever asks for that is not after the picture.
            (Some(path), _) => vec![Scene::replay(path.clone(), !common.files.wants_demo())],
            (_, Some(path)) => vec![Scene::recorded(Flight::read(path)?)],
            _ if !self.scenes.is_empty() => self.scenes.clone(),
            _ if common.at.is_some() || common.files.names_a_folder() => usual(&["place"]),
            _ => usual(&["town", "inn", "dungeon"]),
        };
        let has_place = scenes.iter().any(|scene| scene.name == "place");
        ensure!(common.at.is_none() || has_place, "--at applies only to the scene `place`");
        ensure!(
            self.sweep.is_none() || common.workers.is_none(),
            "--sweep and --workers each set the workers; give one"
        );
        match scenes.iter().find(|scene| self.window && scene.streams()) {
            Some(scene) => bail!("`{}` sets its own pace, so --window cannot say what limits it", scene.name),
            None => Ok(scenes),
        }
    }

    pub(super) fn worker_counts(&self, usual: usize) -> Vec<usize> {
        match self.sweep.as_deref() {
            None => vec![usual],
            Some([]) => doublings_up_to(storm_jobs::cores().min(Pool::MAX_WORKERS)),
            Some(asked) => asked.iter().map(|&count| count as usize).collect(),
        }
    }

    /// The settings file has no say, so a command means the same for everyone.
    pub(super) fn for_all_scenes(&self, common: &Common, keeps_shots: bool) -> bench::Options {
        let preset = common.quality.into_iter().fold(Graphics::default(), Graphics::at);
        let graphics = Graphics {
            render_scale: self.render_scale.unwrap_or(preset.render_scale),
            present: self.present.unwrap_or(preset.present),
            ..preset
        };
        bench::Options {
            frames: self.frames,
            size: self.size,
            graphics,
            submits: !self.no_submit,
            without: self.without.clone(),
            keeps_shots,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sweep_doubles_and_ends_at_the_cores() {
        assert_eq!([1, 4, 6].map(super::doublings_up_to), [vec![1], vec![1, 2, 4], vec![1, 2, 4, 6]]);
    }
}
