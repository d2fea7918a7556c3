//! From a Wave record to samples.

use std::error::Error;
use std::io::Cursor;
use std::ops::RangeInclusive;

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use storm_dat::Wave;

const PCM: u16 = 1;
const MP3: u16 = 0x55;
/// Waves outside these limits are refused. The rate sets the mixer's work, and the sizes bound what a wave decodes to.
const RATES: RangeInclusive<u32> = 100..=192_000;
const MOST_PCM_BYTES: usize = 16 << 20;
const MOST_MP3_BYTES: usize = 1 << 20;

/// The samples of a Wave: as they are stored or, for an MP3, decoded to 16 bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pcm {
    /// In hertz.
    pub sample_rate: u32,
    /// 1 or 2.
    pub channels: u16,
    /// 8 or 16.
    pub bits: u16,
    /// Signed and of that many bits, the channels in turn.
    pub samples: Vec<i16>,
}

impl Pcm {
    /// Decodes a record.
    ///
    /// # Errors
    /// If it is damaged, past a limit, or neither PCM nor MP3.
    pub fn new(wave: Wave) -> Result<Self, Box<dyn Error>> {
        let Format { tag, channels, bits, .. } = Format::of(&wave)?;
        let (channels, bits) = if tag == MP3 { (channels.clamp(1, 2), 16) } else { (channels, bits) };
        let (sound, full_scale) = (decode(wave)?, 2_f32.powi(i32::from(bits) - 1));
        let levels = sound.frames.iter().flat_map(|frame| [frame.left, frame.right].into_iter().take(channels.into()));
        let samples = levels.map(|level| (level * full_scale).round() as i16).collect();
        Ok(Self { sample_rate: sound.sample_rate, channels, bits, samples })
    }
}

/// What we use of a WAVEFORMATEX.
struct Format {
    tag: u16,
    channels: u16,
    sample_rate: u32,
    bits: u16,
}

impl Format {
    fn of(wave: &Wave) -> Result<Self, &'static str> {
        let header = wave.header.first_chunk::<16>().ok_or("its header is cut short")?;
        let word = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let sample_rate = u32::from(word(4)) | u32::from(word(6)) << 16;
        Ok(Self { tag: word(0), channels: word(2), sample_rate, bits: word(14) })
    }
}

pub(crate) fn decode(wave: Wave) -> Result<StaticSoundData, Box<dyn Error>> {
    let Format { tag: format, channels, sample_rate, bits } = Format::of(&wave)?;
    let limit = if format == MP3 { MOST_MP3_BYTES } else { MOST_PCM_BYTES };
    if wave.data.len() > limit {
        return Err(format!("it is longer than the limit of {limit} bytes").into());
    }
    let sample: fn(&[u8]) -> f32 = match (format, bits) {
        (MP3, _) => return Ok(StaticSoundData::from_cursor(Cursor::new(wave.data))?),
        (PCM, 8) => |bytes| f32::from(bytes[0]) / 128.0 - 1.0,
        (PCM, 16) => |bytes| f32::from(i16::from_le_bytes([bytes[0], bytes[1]])) / 32768.0,
        _ => return Err(format!("format {format:#X} with {bits} bits is not supported").into()),
    };
    if !matches!(channels, 1 | 2) || !RATES.contains(&sample_rate) {
        return Err(format!("{channels} channels at {sample_rate} Hz are not supported").into());
    }
    let (width, stride) = (usize::from(bits / 8), usize::from(bits / 8 * channels));
    let frames = wave.data.chunks_exact(stride).map(|both| Frame::new(sample(both), sample(&both[stride - width..])));
    Ok(StaticSoundData { sample_rate, frames: frames.collect(), settings: Default::default(), slice: None })
}
