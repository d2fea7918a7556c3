//! Which dat files a program uses.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use storm_dat::Dats;
use storm_demo::Scale;
use storm_jobs::Pool;

use crate::SettingsFile;
use crate::paths::{cache_folder, variable};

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
    /// Whose they are.
    pub provenance: Provenance,
}

/// Which files a result is about.
#[derive(Clone, Debug, Serialize)]
pub struct Provenance {
    /// The portal file, unless it is the demo's.
    pub dats: Option<String>,
    /// Whether they are the demo world.
    pub is_demo: bool,
    /// Whether that stands in for the game's files, unasked.
    #[serde(skip)]
    pub is_stand_in: bool,
}

impl Provenance {
    /// From what a result's JSON has as `dats`.
    pub fn named(dats: Option<String>) -> Self {
        Self { is_demo: dats.is_none(), dats, is_stand_in: false }
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.dats.as_deref().and_then(|portal| Path::new(portal).parent()) {
            Some(folder) if folder.as_os_str().is_empty() => out.write_str("the files in this folder"),
            Some(folder) => write!(out, "the files in {}", folder.display()),
            None if self.is_stand_in => {
                out.write_str("the demo world, since the game's files were not found (--dat-dir names them)")
            }
            None => out.write_str("the demo world"),
        }
    }
}

/// The files in the folder that the settings name, if they name one.
fn remembered() -> Result<Option<Dats>> {
    let file = SettingsFile::usual();
    let named = || format!("dat_dir in {} is of no use; correct or remove that line", file.path().display());
    file.dat_dir()?.0.map(|folder| Dats::open(folder).with_context(named)).transpose()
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

    /// Whether the demo world was asked for.
    pub fn wants_demo(&self) -> bool {
        self.demo || self.demo_retail_scale
    }

    fn asked_for(&self) -> Option<PathBuf> {
        self.dat_dir.clone().or_else(|| variable("PORTALSTORM_DAT_DIR"))
    }

    fn scale(&self) -> Scale {
        if self.demo_retail_scale { Scale::Retail } else { Scale::Normal }
    }

    /// About keys of the settings that were meant to choose the files and do not, when nothing else has chosen any.
    pub fn warnings(&self) -> Vec<String> {
        let has_say = !self.wants_demo() && self.asked_for().is_none();
        has_say.then(|| SettingsFile::usual().dat_dir().ok()).flatten().unwrap_or_default().1
    }

    /// A file of the demo world that is damaged, so that [`open`](Self::open) would make it again.
    pub fn damaged_demo_file(&self) -> Option<PathBuf> {
        storm_demo::damaged_in_cache(&cache_folder(), self.scale())
    }

    /// The game's own files, unless the demo is wanted or there are none.
    pub fn open_unless_demo(&self) -> Result<Option<Dats>> {
        if self.wants_demo() {
            anyhow::ensure!(self.dat_dir.is_none(), "--dat-dir and --demo each name the files; give one");
            return Ok(None);
        }
        if let Some(asked) = self.asked_for() {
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
            let provenance = Provenance::named(Some(dats.portal().path().display().to_string()));
            return Ok(Files { dats: Arc::new(dats), provenance });
        }
        let spinner = indicatif::ProgressBar::new_spinner().with_message("making the demo world");
        spinner.enable_steady_tick(Duration::from_millis(100));
        let folder = storm_demo::cached(&cache_folder(), self.scale(), pool);
        spinner.finish_and_clear();
        let dats = Dats::open(folder.context("could not make the demo world")?)?;
        Ok(Files {
            dats: Arc::new(dats),
            provenance: Provenance { is_stand_in: !self.wants_demo(), ..Provenance::named(None) },
        })
    }
}
