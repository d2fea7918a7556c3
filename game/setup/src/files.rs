//! Which dat files a program uses.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use storm_dat::Dats;
use storm_demo::Scale;
use storm_jobs::Pool;

use crate::SettingsFile;
use crate::paths::{cache_folder, typed_path, variable};

/// The options that choose the files.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct FileOptions {
    /// The folder with the game's files, or one of them [default: $PORTALSTORM_DAT_DIR, the settings, the usual
    /// folders, the demo]
    #[arg(long, global = true, value_name = "DIR")]
    dat_dir: Option<PathBuf>,
    /// Use the demo world
    #[arg(long, global = true)]
    demo: bool,
    /// Use the demo world padded to the size of the game's files, for benchmarks
    #[arg(long, global = true)]
    demo_retail_scale: bool,
}

/// The files in use.
#[derive(Clone)]
pub struct Files {
    /// Opened.
    pub dats: Arc<Dats>,
    /// Whether they are the demo world.
    pub is_demo: bool,
}

/// The files in the folder that the settings name, if they name one.
fn remembered() -> Result<Option<Dats>> {
    #[derive(serde::Deserialize)]
    struct Settings {
        #[serde(default)]
        dat_dir: String,
    }
    let file = SettingsFile::usual();
    let Settings { dat_dir } = file.load()?.0;
    let named = || format!("dat_dir in {} is {dat_dir:?}; correct or remove that line", file.path().display());
    let folder = file.path().with_file_name("").join(typed_path(&dat_dir));
    (!dat_dir.trim().is_empty()).then(|| Dats::open(folder).with_context(named)).transpose()
}

impl FileOptions {
    /// As if `--dat-dir` named `folder`.
    pub fn at(folder: PathBuf) -> Self {
        Self { dat_dir: Some(folder), ..Self::default() }
    }

    /// Whether `--dat-dir` was given.
    pub fn names_a_folder(&self) -> bool {
        self.dat_dir.is_some()
    }

    /// The folder that `--dat-dir` names or else the demo world, whatever other files there are.
    pub fn or_demo(&self) -> Self {
        Self { demo: self.dat_dir.is_none(), ..self.clone() }
    }

    /// The game's own files, unless the demo is wanted or there are none.
    pub fn open_unless_demo(&self) -> Result<Option<Dats>> {
        if self.demo || self.demo_retail_scale {
            anyhow::ensure!(self.dat_dir.is_none(), "--dat-dir and --demo each name the files; give one");
            return Ok(None);
        }
        if let Some(asked) = self.dat_dir.clone().or_else(|| variable("PORTALSTORM_DAT_DIR")) {
            return Ok(Some(Dats::open(asked)?));
        }
        match remembered()? {
            None => Ok(Dats::usual_folders().first().map(Dats::open).transpose()?),
            found => Ok(found),
        }
    }

    /// Opens the files. A folder that was asked for and is wrong is an error, never a reason to use the demo.
    pub fn open(&self, pool: &Pool) -> Result<Files> {
        if let Some(dats) = self.open_unless_demo()? {
            return Ok(Files { dats: Arc::new(dats), is_demo: false });
        }
        let spinner = indicatif::ProgressBar::new_spinner().with_message("making the demo world");
        spinner.enable_steady_tick(Duration::from_millis(100));
        let scale = if self.demo_retail_scale { Scale::Retail } else { Scale::Normal };
        let folder = storm_demo::cached(&cache_folder(), scale, pool);
        spinner.finish_and_clear();
        Ok(Files { dats: Arc::new(Dats::open(folder.context("could not make the demo world")?)?), is_demo: true })
    }
}
