//! Finds the game's files, or makes the demo world, for every program.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use directories::ProjectDirs;
use storm_dat::Dats;
use storm_demo::Scale;
use storm_jobs::Pool;

/// The options that choose the files.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct FileOptions {
    /// The folder with the game's files, or one of them [default: $PORTALSTORM_DAT_DIR, the usual folders, the demo]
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

/// Where what can be made again is kept: `$PORTALSTORM_CACHE_DIR`, else the platform's folder for that.
pub fn cache_folder() -> PathBuf {
    let usual = || Some(ProjectDirs::from("", "", "portalstorm")?.cache_dir().to_owned());
    variable("PORTALSTORM_CACHE_DIR").or_else(usual).unwrap_or_else(|| env::temp_dir().join("portalstorm"))
}

impl FileOptions {
    /// Whether `--dat-dir` was given.
    pub fn names_a_folder(&self) -> bool {
        self.dat_dir.is_some()
    }

    /// The folder that `--dat-dir` names or else the demo world, whatever other files there are.
    pub fn or_demo(&self) -> Self {
        Self { demo: self.dat_dir.is_none(), ..self.clone() }
    }

    /// The folder with the game's own files, unless the demo is wanted or there is none.
    fn real_folder(&self) -> Result<Option<PathBuf>> {
        let wants_demo = self.demo || self.demo_retail_scale;
        anyhow::ensure!(!(wants_demo && self.dat_dir.is_some()), "--dat-dir and --demo each name the files; give one");
        let asked = || self.dat_dir.clone().or_else(|| variable("PORTALSTORM_DAT_DIR"));
        Ok((!wants_demo).then(|| asked().or_else(|| Dats::usual_folders().into_iter().next())).flatten())
    }

    /// As [`Self::open`], for a command that has no use for the demo world.
    pub fn open_unless_demo(&self) -> Result<Option<Dats>> {
        Ok(self.real_folder()?.map(Dats::open).transpose()?)
    }

    /// Opens the files. A folder that was asked for and is wrong is an error, never a reason to use the demo.
    pub fn open(&self, pool: &Pool) -> Result<Files> {
        let folder = self.real_folder()?;
        let (is_demo, scale) = (folder.is_none(), if self.demo_retail_scale { Scale::Retail } else { Scale::Normal });
        let folder = match folder {
            Some(folder) => folder,
            None => storm_demo::cached(&cache_folder(), scale, pool).context("could not make the demo world")?,
        };
        Ok(Files { dats: Arc::new(Dats::open(folder)?), is_demo })
    }
}
