//! The command line.

use crate::export::Subject;
use crate::id::Typed;
use crate::site::Site;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use storm_dat::{DatKind, Kind};

/// Inspects Asheron's Call dat files. It never changes them.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) files: storm_config::FileOptions,
    /// Look in this file only
    #[arg(long, global = true, ignore_case = true, value_parser = one_of(&DatKind::ALL, DatKind::name))]
    pub(crate) db: Option<DatKind>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Describe each file, and count its records by kind
    Info,
    /// List the records: file, id, kind and stored size
    List {
        /// List only these kinds
        #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of(Kind::ALL, Kind::name))]
        kind: Vec<Kind>,
    },
    /// Print a record's fields as JSON
    Show {
        /// In hexadecimal, such as 0xA9B40171
        #[arg(value_parser = parse_id)]
        id: u32,
    },
    /// Write a record's bytes, inflated (with --json, as an array of numbers)
    Cat {
        /// In hexadecimal, such as 0xA9B40171
        #[arg(value_parser = parse_id)]
        id: u32,
    },
    /// Write a texture as PNG, a sound as WAV, or a model, building or dungeon as glTF
    Export {
        /// A record; a room, for its building or dungeon; a landblock such as 0x01D9; or a place, as for `map`
        #[arg(value_name = "ID")]
        subject: Subject,
        /// The file to write: .png, .wav, .glb or .gltf
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Draw the whole land, or the floor plan of one landblock's rooms
    Map {
        /// The PNG file to write
        #[arg(short, long, value_name = "F.png")]
        output: PathBuf,
        /// A landblock such as 0x01D9, a cell, a /loc line, map coordinates or a name from the demo world
        #[arg(value_name = "PLACE")]
        site: Option<Site>,
        /// The same as PLACE
        #[arg(long, value_name = "PLACE", conflicts_with = "site", allow_hyphen_values = true)]
        at: Option<Site>,
    },
    /// Decode every record, and exit with 1 if any fails
    Verify {
        /// Threads to use [default: one for each core]
        #[arg(long, value_name = "N")]
        workers: Option<NonZeroUsize>,
    },
    /// Print the script that completes this program's arguments in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

fn one_of<T: Copy + Send + Sync>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |text| {
        all.iter().copied().find(|&value| name(value).eq_ignore_ascii_case(&text)).ok_or("no such name")
    })
}

fn parse_id(text: &str) -> Result<u32, &'static str> {
    Typed::parse(text).map(|id| id.value).ok_or("an id is up to eight hexadecimal digits, such as 0xA9B40171")
}
