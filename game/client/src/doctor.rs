//! `portalstorm doctor`: what a bug report needs.

use std::fmt;

use anyhow::{Result, ensure};
use serde::Serialize;
use storm_config::{FileOptions, SettingsFile};
use storm_dat::{Dat, Dats};
use storm_jobs::Pool;
use storm_launch::Build;
use storm_render::{DeviceReport, Options, Renderer};
use storm_settings::Graphics;
use storm_world::Land;

use crate::common::Common;
use crate::settings::Settings;
use crate::{device, output};

#[derive(Serialize)]
struct Device {
    name: String,
    driver: String,
    vulkan: String,
    memory_mb: u64,
    subpixel_bits: u32,
    is_software: bool,
    is_portable: bool,
    missing: Vec<&'static str>,
}

impl From<DeviceReport> for Device {
    fn from(report: DeviceReport) -> Self {
        let DeviceReport { name, driver, vulkan, memory_mb, subpixel_bits, is_software, is_portable, missing, .. } =
            report;
        Self { name, driver, vulkan, memory_mb, subpixel_bits, is_software, is_portable, missing }
    }
}

#[derive(Serialize)]
struct File {
    db: &'static str,
    path: String,
    bytes: u32,
    iteration: Option<i32>,
}

impl From<&Dat> for File {
    fn from(dat: &Dat) -> Self {
        Self {
            db: dat.kind().name(),
            path: dat.path().display().to_string(),
            bytes: dat.header().file_size,
            iteration: dat.iteration().ok().map(|iteration| iteration.total),
        }
    }
}

#[derive(Default, Serialize)]
struct Report {
    #[serde(flatten)]
    build: Build,
    /// The widest that the processor has.
    vectors: &'static str,
    devices: Vec<Device>,
    /// The one that would be used.
    device: Option<String>,
    files: Vec<File>,
    is_demo: bool,
    settings: String,
    graphics: Graphics,
    log: String,
    warnings: Vec<String>,
    /// What stops the game from starting.
    problems: Vec<String>,
}

impl Report {
    fn attempt<T, E: Into<anyhow::Error>>(&mut self, outcome: Result<T, E>) -> Option<T> {
        let problem = match outcome {
            Ok(found) => return Some(found),
            Err(error) => format!("{:#}", error.into()),
        };
        self.problems.extend(Some(problem).filter(|problem| !self.problems.contains(problem)));
        None
    }

    fn examine_devices(&mut self, options: Options, common: &Common) {
        let Some(devices) = self.attempt(storm_render::devices()) else { return };
        self.devices = devices.into_iter().map(Device::from).collect();
        let opened = device::open(options, common, &mut self.warnings, |it| Renderer::offscreen(it, &Pool::new(1)));
        let Some(renderer) = self.attempt(opened) else { return };
        self.device = Some(renderer.device().name.clone());
        if renderer.device().is_software {
            self.warnings.push("the device is a software rasteriser, which is slow; install your card's driver".into());
        }
    }

    fn examine_demo(&mut self, files: &FileOptions) {
        self.is_demo = true;
        let Some(damaged) = files.damaged_demo_file() else { return };
        let fate =
            if self.attempt(files.open(&Pool::new(storm_jobs::cores()))).is_some() { "has been" } else { "must be" };
        self.warnings
            .push(format!("{} was damaged or missing, so the demo world {fate} made again", damaged.display()));
    }

    fn examine_files(&mut self, dats: Dats) {
        let all = [Some(dats.portal()), Some(dats.cell()), dats.highres(), dats.language()];
        self.files = all.into_iter().flatten().map(File::from).collect();
        self.attempt(Land::open(dats.into()));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Build { version, commit, system, cores } = &self.build;
        writeln!(out, "Portalstorm {version} ({commit}) on {system}, {cores} cores, {} vectors", self.vectors)?;
        for Device { name, driver, vulkan, memory_mb, subpixel_bits, is_portable, missing, .. } in &self.devices {
            let subset = if *is_portable { ", portability subset" } else { "" };
            let chosen = if self.device.as_ref() == Some(name) { " (in use)" } else { "" };
            let missing = if missing.is_empty() { "nothing".into() } else { missing.join(", ") };
            writeln!(out, "device:   {name}{chosen}\n          {driver}; Vulkan {vulkan}{subset}; {memory_mb} MB;")?;
            writeln!(out, "          {subpixel_bits} subpixel bits; lacks {missing}")?;
        }
        for File { db, path, bytes, iteration } in &self.files {
            let iteration = iteration.map_or("unknown".into(), |total| total.to_string());
            writeln!(out, "{:<9} {path}; iteration {iteration}; {bytes} bytes", format!("{db}:"))?;
        }
        if self.is_demo {
            writeln!(out, "files:    the demo world; --dat-dir or the window's menu chooses the game's own")?;
        }
        let graphics = serde_json::to_string(&self.graphics).map_err(|_| fmt::Error)?;
        write!(out, "settings: {}\n          {graphics}\nlog:      {}", self.settings, self.log)?;
        self.warnings.iter().try_for_each(|warning| write!(out, "\nwarning:  {warning}"))?;
        self.problems.iter().try_for_each(|problem| write!(out, "\nproblem:  {problem}"))
    }
}

pub(crate) fn run(common: &Common, commit: &'static str) -> Result<()> {
    let file = SettingsFile::usual();
    let mut report = Report {
        build: Build::new(commit),
        vectors: storm_visibility::Vectors::widest(true).name(),
        settings: file.path().display().to_string(),
        log: storm_config::log_path().display().to_string(),
        ..Default::default()
    };
    let settings: Settings;
    (settings, report.warnings) = report.attempt(file.load()).unwrap_or_default();
    report.graphics = settings.graphics.clone();
    let mut options = common.rendering();
    options.device = options.device.or(Some(settings.graphics.gpu).filter(|name| !name.is_empty()));
    report.examine_devices(options, common);
    match report.attempt(common.files.open_unless_demo()) {
        Some(Some(dats)) => report.examine_files(dats),
        Some(None) => report.examine_demo(&common.files),
        None => {}
    }
    common.interrupt.check()?;
    output::report(common.json, &report)?;
    ensure!(report.problems.is_empty(), "{}", report.problems.join("; "));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_card_is_a_problem_only_if_the_command_line_names_it() {
        let examined = |gpu: Option<&str>| {
            let (mut report, mut options) = (Report::default(), Options::default());
            options.device = Some("abacus".into());
            report.examine_devices(options, &Common { gpu: gpu.map(String::from), ..Default::default() });
            report
        };
        let Report { device, warnings, problems, .. } = examined(None);
        assert!(device.is_some() && problems.is_empty() && warnings[0].contains("abacus"), "{problems:?}");
        let Report { device, problems, .. } = examined(Some("abacus"));
        assert!(device.is_none() && problems[0].contains("abacus"), "{problems:?}");
    }
}
