//! The commands that describe files and records.

use crate::id::Id;
use crate::output::{Output, Sourced, note, or_warn};
use anyhow::{Context, Result, bail};
use serde::Serialize;
use std::collections::BTreeMap;
use std::thread;
use storm_dat::{AnyRecord, Dat, Entry, Kind, limits};

/// Printing a BSP tree recurses once for each of its levels.
const PRINTING_STACK: usize = limits::TREE_DEPTH * 4096;

pub(crate) fn kind_name(kind: Option<Kind>) -> &'static str {
    kind.map_or("unknown", Kind::name)
}

#[derive(Serialize)]
struct FileInfo {
    db: &'static str,
    path: String,
    bytes: u32,
    block_size: u32,
    iteration: Option<i32>,
    records: usize,
    kinds: BTreeMap<&'static str, usize>,
}

fn describe(dat: &Dat) -> Result<FileInfo> {
    let mut kinds = BTreeMap::new();
    for entry in dat.entries(0..=u32::MAX) {
        *kinds.entry(kind_name(Kind::of(dat.kind(), entry?.id))).or_default() += 1;
    }
    Ok(FileInfo {
        db: dat.kind().name(),
        path: dat.path().display().to_string(),
        bytes: dat.header().file_size,
        block_size: dat.header().block_size,
        iteration: or_warn(dat.iteration()).map(|iteration| iteration.total),
        records: kinds.values().sum(),
        kinds,
    })
}

pub(crate) fn info(files: &[&Dat], out: &mut Output) -> Result<()> {
    let files = files.iter().copied().map(describe).collect::<Result<Vec<_>>>()?;
    out.print(&BTreeMap::from([("files", &files)]), |out, provenance| {
        writeln!(out, "{provenance}")?;
        for FileInfo { db, path, bytes, block_size, iteration, records, kinds } in &files {
            let iteration = iteration.map_or("unknown".into(), |total| total.to_string());
            writeln!(out, "{db}: {path}")?;
            writeln!(out, "  iteration {iteration}, {bytes} bytes in blocks of {block_size}, {records} records")?;
            kinds.iter().try_for_each(|(kind, count)| writeln!(out, "  {count:>8} {kind}"))?;
        }
        Ok(())
    })
}

#[derive(Serialize)]
struct Row {
    db: &'static str,
    id: Id,
    kind: &'static str,
    size: u32,
}

pub(crate) fn list(files: &[&Dat], kinds: &[Kind], out: &mut Output) -> Result<()> {
    let mut rows = Vec::new();
    for dat in files {
        for entry in dat.entries(0..=u32::MAX) {
            let Entry { id, size, .. } = entry?;
            let kind = Kind::of(dat.kind(), id);
            if kinds.is_empty() || kind.is_some_and(|kind| kinds.contains(&kind)) {
                rows.push(Row { db: dat.kind().name(), id: Id(id), kind: kind_name(kind), size });
            }
        }
    }
    out.print(&BTreeMap::from([("records", &rows)]), |out, _| {
        rows.iter().try_for_each(|Row { db, id, kind, size }| writeln!(out, "{db:<8} {id} {kind:<18} {size:>8}"))
    })
}

/// Finds the first file that has `id`. Each file numbers its records by itself, so any others are pointed out.
pub(crate) fn locate<'a>(files: &[&'a Dat], id: u32) -> Result<(&'a Dat, Entry)> {
    for (index, dat) in files.iter().enumerate() {
        let Some(entry) = dat.entry(id)? else { continue };
        for other in files[index + 1..].iter().filter(|other| matches!(other.entry(id), Ok(Some(_)))) {
            let (used, other) = (dat.kind().name(), other.kind().name());
            note(format_args!("note: this is the {used} file's {}; --db {other} gives another", Id(id)));
        }
        return Ok((dat, entry));
    }
    let paths: Vec<_> = files.iter().map(|dat| dat.path().display().to_string()).collect();
    bail!("there is no record {} in {}", Id(id), paths.join(" or "))
}

#[derive(Serialize)]
struct Found<T> {
    db: &'static str,
    id: Id,
    kind: &'static str,
    value: T,
}

impl<T> Found<T> {
    fn new(dat: &Dat, id: u32, value: T) -> Self {
        Self { db: dat.kind().name(), id: Id(id), kind: kind_name(Kind::of(dat.kind(), id)), value }
    }
}

pub(crate) fn show(files: &[&Dat], id: u32, out: &mut Output) -> Result<()> {
    let (dat, entry) = locate(files, id)?;
    let unknown =
        || format!("{}: record {} is of an unknown kind; `cat` gives its bytes", dat.path().display(), Id(id));
    let found: Found<AnyRecord> = Found::new(dat, id, dat.decode(&entry)?.with_context(unknown)?);
    let print = || {
        out.print(&found, |out, provenance| {
            serde_json::to_writer_pretty(&mut *out, &Sourced { report: &found, provenance })?;
            writeln!(out)
        })
    };
    thread::scope(|scope| {
        let printer = thread::Builder::new().stack_size(PRINTING_STACK).spawn_scoped(scope, print)?;
        printer.join().expect("printing does not panic")
    })
}

pub(crate) fn cat(files: &[&Dat], id: u32, out: &mut Output) -> Result<()> {
    let (dat, entry) = locate(files, id)?;
    let bytes = dat.read(&entry)?.into_owned();
    out.print(&Found::new(dat, id, &bytes), |out, _| out.write_all(&bytes))
}
