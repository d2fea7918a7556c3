//! Compiled pipelines, kept on disk between runs.

use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ash::vk;

use crate::device::{Gpu, Owned, create};
use crate::error::Result;

pub(crate) struct PipelineCache {
    pub(crate) handle: Owned<vk::PipelineCache>,
    file: Option<PathBuf>,
    saved: Vec<u8>,
}

/// A driver must ignore another's data, but may trust the inside of its own, so a damaged file must not reach it.
fn checksum(data: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    hasher.write(data);
    hasher.finish().to_le_bytes()
}

fn read(file: &Path) -> Option<Vec<u8>> {
    let bytes = std::fs::read(file).ok()?;
    let (sum, data) = bytes.split_first_chunk()?;
    (*sum == checksum(data)).then(|| data.to_vec())
}

fn write(file: &Path, data: &[u8]) -> io::Result<()> {
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    storm_files::write(file, &[&checksum(data), data].concat())
}

impl PipelineCache {
    pub(crate) fn open(gpu: &Arc<Gpu>, folder: Option<&Path>) -> Result<Self> {
        let file = folder.map(|folder| folder.join(format!("pipelines-{:08x}.bin", gpu.about.model)));
        let saved = file.as_deref().and_then(read).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&saved);
        Ok(Self { handle: create!(gpu, create_pipeline_cache, destroy_pipeline_cache, &info), file, saved })
    }

    /// Failing to costs only time at the next start.
    pub(crate) fn save(self) {
        // SAFETY: no pipeline is being built with it any more.
        let data = unsafe { self.handle.gpu.raw.get_pipeline_cache_data(*self.handle) };
        if let Some((file, data)) = self.file.zip(data.ok().filter(|data| *data != self.saved))
            && let Err(cause) = write(&file, &data)
        {
            tracing::info!("could not write {}: {cause}", file.display());
        }
    }
}
