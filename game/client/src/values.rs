//! The values that options take.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::value_parser;
use storm_settings::{FIELDS_OF_VIEW, LARGEST_RENDER_SCALE, LARGEST_SIDE, LEAST_RENDER_SCALE};
use ultraviolet::Vec3;

/// A file to write.
pub(crate) fn output() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| storm_config::ensure_replaceable(&path).map(|()| path))
}

/// `N` finite numbers with commas or spaces between them.
pub(crate) fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let words = text.split([',', ' ', '[', ']', '(', ')']).filter(|word| !word.is_empty());
    let number = |word: &str| {
        word.parse().ok().filter(|value: &f32| value.is_finite()).ok_or(format!("{word:?} is not a number"))
    };
    let values: Vec<f32> = words.map(number).collect::<Result<_, _>>()?;
    values
        .try_into()
        .map_err(|values: Vec<f32>| format!("expected {N} numbers with commas between them, found {}", values.len()))
}

pub(crate) fn point(text: &str) -> Result<Vec3, String> {
    numbers::<3>(text).map(Vec3::from)
}

pub(crate) fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("expected a size such as 1280x720, with sides from 1 to {LARGEST_SIDE}"))
}

pub(crate) fn degrees<T: FromStr + Copy + Into<f64>>(text: &str, range: RangeInclusive<f64>) -> Result<T, String> {
    let value = text.trim().parse().ok().filter(|&value: &T| range.contains(&value.into()));
    value.ok_or_else(|| format!("expected degrees from {} to {}", range.start(), range.end()))
}

pub(crate) fn field_of_view(text: &str) -> Result<f32, String> {
    degrees(text, FIELDS_OF_VIEW)
}

pub(crate) fn render_scale() -> impl TypedValueParser<Value = u32> {
    value_parser!(u32).range(i64::from(LEAST_RENDER_SCALE)..=i64::from(LARGEST_RENDER_SCALE))
}

pub(crate) fn day_share(text: &str) -> Result<f32, String> {
    let (hours, minutes) = text.trim().split_once(':').unwrap_or((text.trim(), "0"));
    match (hours.parse::<u16>(), minutes.parse::<u16>()) {
        (Ok(hours @ 0..24), Ok(minutes @ 0..60)) => Ok(f32::from(hours * 60 + minutes) / 1440.0),
        (Ok(24), Ok(0)) => Ok(0.0),
        _ => Err("expected a time from 00:00 to 23:59".into()),
    }
}
