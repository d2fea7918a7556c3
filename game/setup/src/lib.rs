//! Finds the settings and the game's files, or makes the demo world, for every program.

mod settings_file;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use directories::ProjectDirs;
use storm_dat::Dats;
use storm_demo::Scale;
use storm_jobs::Pool;

pub use crate::settings_file::SettingsFile;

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

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn own_folder(name: &str, usual: fn(&ProjectDirs) -> &Path) -> PathBuf {
    let usual = || Some(usual(&ProjectDirs::from("", "", "portalstorm")?).to_owned());
    variable(name).or_else(usual).unwrap_or_else(|| env::temp_dir().join("portalstorm"))
}

/// Where what can be made again is kept: `$PORTALSTORM_CACHE_DIR`, else the platform's folder for that.
pub fn cache_folder() -> PathBuf {
    own_folder("PORTALSTORM_CACHE_DIR", ProjectDirs::cache_dir)
}

/// A path as people type or paste it where no shell helps: perhaps in quotes, or starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches('"'));
    path.strip_prefix("~").ok().zip(env::home_dir()).map_or(path.to_owned(), |(rest, home)| home.join(rest))
}

/// Refuses an output that would replace a dat file under any name, or pass for one.
pub fn ensure_not_dat(output: &Path) -> Result<()> {
    let is_dat = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("dat"))
        || (output.is_file() && storm_dat::Dat::open(output).is_ok());
    anyhow::ensure!(!is_dat, "{} names a dat file, and those are never written to", output.display());
    Ok(())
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
