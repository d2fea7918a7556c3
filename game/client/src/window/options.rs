//! The window's own options. Each overrides a setting for one run, and is not saved.

use std::path::PathBuf;

use storm_settings::{Presenting, Preset, SENSITIVITIES};

use crate::common::Common;
use crate::settings::Settings;
use crate::values;

#[derive(Clone, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Window options, which override the settings for one run")]
pub(crate) struct Options {
    /// The window's size [default: as it was left, or 1280x720]
    #[arg(long, value_name = "WxH",  value_parser = values::size)]
    size: Option<[u32; 2]>,
    /// Fill the screen (F11 switches)
    #[arg(long)]
    fullscreen: bool,
    /// Start with the flying camera (F switches)
    #[arg(long)]
    pub(super) fly: bool,
    /// The vertical angle of view
    #[arg(long, value_name = "DEG", value_parser = values::field_of_view)]
    fov: Option<f32>,
    /// Draw the world at this share of the window's width and height
    #[arg(long, value_name = "PERCENT", value_parser = values::render_scale())]
    render_scale: Option<u32>,
    /// When frames reach the screen
    #[arg(long, value_name = "MODE", ignore_case = true)]
    present: Option<Presenting>,
    /// The most frames a second; 0 is no cap
    #[arg(long, value_name = "FPS", value_parser = clap::value_parser!(u32).range(..=10_000))]
    frame_cap: Option<u32>,
    /// Hold this frame rate by lowering render scale, distances and effects when need be; 0 is off
    #[arg(long, value_name = "FPS", value_parser = clap::value_parser!(u32).range(..=10_000))]
    hold_rate: Option<u32>,
    /// Which keys do what
    #[arg(long, value_name = "PRESET", ignore_case = true)]
    keys: Option<Preset>,
    /// Degrees of turn for each count of the mouse
    #[arg(long, value_name = "DEG", value_parser = |text: &str| values::degrees::<f64>(text, SENSITIVITIES))]
    sensitivity: Option<f64>,
    /// Look down when the mouse moves forward
    #[arg(long)]
    invert_mouse: bool,
    /// How loud the sound is
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u32).range(..=100))]
    volume: Option<u32>,
    /// Start with the sound off (M switches)
    #[arg(long)]
    mute: bool,
    /// Start the demo's adventure afresh; the saved progress is put aside
    #[arg(long)]
    pub(super) restart: bool,
    /// Record the camera's flight, for `bench --flight`
    #[arg(long, value_name = "FILE", value_parser = values::output())]
    pub(super) record_flight: Option<PathBuf>,
}

fn set<T>(setting: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *setting = given;
    }
}

impl Options {
    /// Whether any of them sets what a preset does.
    pub(super) fn choose_quality(&self, common: &Common) -> bool {
        let numbers = [common.radius, common.object_radius, common.msaa, common.anisotropy, self.render_scale];
        common.quality.is_some() || !common.effects.is_empty() || numbers.iter().any(Option::is_some)
    }

    pub(super) fn override_in(&self, common: &Common, Settings { graphics, sound, input, window, .. }: &mut Settings) {
        let preset = common.quality.map(|quality| graphics.clone().at(quality));
        set(graphics, preset);
        set(&mut graphics.land_distance, common.radius);
        set(&mut graphics.object_distance, common.object_radius);
        set(&mut graphics.msaa, common.msaa);
        set(&mut graphics.anisotropy, common.anisotropy);
        set(&mut graphics.gpu, common.gpu.clone());
        set(&mut graphics.fov, self.fov.map(f64::from));
        set(&mut graphics.render_scale, self.render_scale);
        set(&mut graphics.present, self.present);
        set(&mut graphics.frame_cap, self.frame_cap);
        set(&mut graphics.hold_rate, self.hold_rate);
        set(&mut input.preset, self.keys);
        set(&mut input.sensitivity, self.sensitivity);
        set(&mut sound.volume, self.volume);
        if let Some([width, height]) = self.size {
            (window.width, window.height, window.maximised) = (width, height, false);
        }
        graphics.effects = graphics.effects.changed(&common.effects);
        graphics.fullscreen |= self.fullscreen;
        input.invert_mouse |= self.invert_mouse;
        sound.mute |= self.mute;
    }
}
