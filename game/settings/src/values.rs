//! Checks on single values, made while the file is read so that an error has its line.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// As it is typed.
pub fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Number {
    Plain(f64),
    Quoted(String),
}

pub(crate) fn between<'a, D: Deserializer<'a>>(from: D, range: RangeInclusive<f64>) -> Result<f64, D::Error> {
    let wanted = || Error::custom(format_args!("expected a number from {} to {}", range.start(), range.end()));
    let value = match Number::deserialize(from) {
        Ok(Number::Plain(value)) => Some(value),
        Ok(Number::Quoted(text)) => text.trim().parse().ok(),
        Err(_) => None,
    };
    value.filter(|value| range.contains(value)).ok_or_else(wanted)
}

pub(crate) fn within<'a, const LEAST: u32, const MOST: u32, D: Deserializer<'a>>(from: D) -> Result<u32, D::Error> {
    let value = between(from, LEAST.into()..=MOST.into())?;
    if value.fract() == 0.0 { Ok(value as u32) } else { Err(Error::custom("expected a whole number")) }
}

/// As on the command line, in any letter case.
pub(crate) fn by_name<'a, T: ValueEnum, D: Deserializer<'a>>(from: D) -> Result<T, D::Error> {
    let names = || T::value_variants().iter().map(name_of).collect::<Vec<_>>().join(", ");
    let found = String::deserialize(from).ok().and_then(|name| T::from_str(name.trim(), true).ok());
    found.ok_or_else(|| Error::custom(format_args!("expected one of {}", names())))
}
