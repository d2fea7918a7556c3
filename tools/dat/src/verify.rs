//! Decoding every record, on the job pool.

use crate::output::{Output, note};
use anyhow::{Result, bail, ensure};
use serde::Serialize;
use std::num::NonZeroUsize;
use storm_dat::{Dat, DatKind, Entry, Error, Iteration};
use storm_jobs::Pool;

/// Failures past this many are counted, but not described.
const DESCRIBED_FAILURES: usize = 100;
const RECORDS_PER_JOB: usize = 256;

#[derive(Default, Serialize)]
struct Tally {
    records: usize,
    decoded: usize,
    unknown: usize,
    failed: usize,
    failures: Vec<String>,
}

impl Tally {
    /// Counts a record that was decoded (`true`), is of an unknown kind (`false`), or failed.
    fn count(&mut self, outcome: Result<bool, Error>) {
        self.records += 1;
        match outcome {
            Ok(true) => self.decoded += 1,
            Ok(false) => self.unknown += 1,
            Err(error) => {
                self.failed += 1;
                self.failures.extend((self.failures.len() < DESCRIBED_FAILURES).then(|| error.to_string()));
            }
        }
    }

    fn add(&mut self, other: Self) {
        self.records += other.records;
        self.decoded += other.decoded;
        self.unknown += other.unknown;
        self.failed += other.failed;
        self.failures.extend(other.failures);
        self.failures.truncate(DESCRIBED_FAILURES);
    }
}

/// Whether the record was decoded. One of an unknown kind must still be readable.
fn check(dat: &Dat, entry: &Entry) -> Result<bool, Error> {
    match dat.decode(entry)? {
        Some(_) => Ok(true),
        None => dat.read(entry).map(|_| false),
    }
}

/// Says whether it found anything to judge. Even a blank file has its version.
fn verify_file(dat: &Dat, pool: &Pool, total: &mut Tally) -> bool {
    // A damaged directory hides the records past the damage, and counts as one failure.
    let listed = dat.entries(0..=u32::MAX).filter_map(|entry| entry.map_err(|error| total.count(Err(error))).ok());
    let entries: Vec<_> = listed.collect();
    let jobs: Vec<_> = entries.chunks(RECORDS_PER_JOB).collect();
    let tallies = pool.map("verify", &jobs, |entries| {
        let mut tally = Tally::default();
        entries.iter().for_each(|entry| tally.count(check(dat, entry)));
        tally
    });
    tallies.into_iter().for_each(|tally| total.add(tally));
    entries.iter().any(|entry| entry.id != Iteration::ID)
}

pub(crate) fn verify(files: &[&Dat], workers: Option<NonZeroUsize>, out: &mut Output) -> Result<()> {
    let pool = Pool::new(workers.map_or_else(storm_jobs::cores, NonZeroUsize::get));
    let mut tally = Tally::default();
    let blank: Vec<_> = files.iter().filter(|dat| !verify_file(dat, &pool, &mut tally)).collect();
    out.ensure_intact()?;

    let Tally { records, decoded, unknown, failed, failures } = &tally;
    failures.iter().for_each(note);
    let printed = out.print(&tally, |out, source| {
        writeln!(out, "{records} records: {decoded} decoded, {unknown} of unknown kinds, {failed} failed\nin {source}")
    });
    // Checked first, so that a closed pipe cannot hide a failure.
    ensure!(*failed == 0, "{failed} of {records} records failed");
    let is_needed = |dat: &Dat| files.len() == 1 || matches!(dat.kind(), DatKind::Portal | DatKind::Cell);
    if let Some(dat) = blank.into_iter().find(|dat| is_needed(dat)) {
        bail!("{} holds no records", dat.path().display());
    }
    printed
}
