//! Waves as WAV files. An MP3 is decoded, because many programs read only PCM from such a file.

use anyhow::{Result, anyhow};
use hound::{SampleFormat, WavSpec, WavWriter};
use std::io::Cursor;
use storm_audio::Pcm;
use storm_dat::Wave;

pub(super) fn wav(wave: Wave) -> Result<Vec<u8>> {
    let Pcm { sample_rate, channels, bits, samples } = Pcm::new(wave).map_err(|cause| anyhow!("{cause}"))?;
    let mut file = Cursor::new(Vec::new());
    let spec = WavSpec { channels, sample_rate, bits_per_sample: bits, sample_format: SampleFormat::Int };
    let mut writer = WavWriter::new(&mut file, spec)?;
    samples.into_iter().try_for_each(|sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(file.into_inner())
}
