//! The results: a table that grows as the cases finish, or one JSON object at the end.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::measure::{Bench, Comparison, Count};

/// Later releases may add keys without changing this.
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Report {
    format_version: u32,
    workers: usize,
    quick: bool,
    cases: Vec<Row>,
    #[serde(skip)]
    is_json: bool,
}

#[derive(Serialize)]
pub(crate) struct Row {
    name: &'static str,
    target: f64,
    ratio: f64,
    #[serde(flatten)]
    comparison: Comparison,
}

impl Row {
    pub(crate) fn new(name: &'static str, target: f64, comparison: Comparison) -> Self {
        Self { name, target, ratio: comparison.peer_ns as f64 / comparison.ours_ns as f64, comparison }
    }

    fn print(&self, is_judged: bool) -> io::Result<()> {
        let Comparison { peer, ours_ns, peer_ns, ratio_quartiles, counts, vectors, .. } = &self.comparison;
        let [ours, theirs] = [ours_ns, peer_ns].map(|&time| format!("{:.1?}", Duration::from_nanos(time)));
        let times = |ratio: f64| format!("{ratio:.*}", if ratio < 10.0 { 2 } else { usize::from(ratio < 100.0) });
        let verdict = match (is_judged, self.ratio >= self.target) {
            (false, _) => "",
            (true, true) => " met",
            (true, false) => " MISSED",
        };
        let (ratio, spread) = (times(self.ratio), ratio_quartiles.map(times).join("-"));
        let name = vectors.map_or(self.name.into(), |vectors| format!("{}, {vectors}", self.name));
        print_line([&name, peer, &ours, &theirs, &ratio, &spread, &format!("{}{verdict}", self.target)])?;
        counts.iter().try_for_each(|(name, Count { ours, peer })| {
            print_line(["", &format!("  {name}"), &ours.to_string(), &peer.to_string(), "", "", ""])
        })
    }
}

fn print_line([name, peer, ours, theirs, ratio, spread, target]: [&str; 7]) -> io::Result<()> {
    let line = format!("{name:<16} {peer:<24} {ours:>10} {theirs:>10} {ratio:>7} {spread:>12}  {target}");
    writeln!(io::stdout(), "{}", line.trim_end())
}

impl Report {
    pub(crate) fn start(bench: &Bench, is_json: bool) -> Result<Self> {
        let (workers, quick) = (bench.pool.workers(), bench.is_quick);
        if !is_json {
            writeln!(io::stdout(), "{} on {workers} workers", if quick { "Single samples" } else { "Medians" })?;
            print_line(["case", "peer", "ours", "peer's", "ratio", "quartiles", "target"])?;
        }
        Ok(Self { format_version: FORMAT_VERSION, workers, quick, cases: Vec::new(), is_json })
    }

    pub(crate) fn add(&mut self, row: Row) -> Result<()> {
        if !self.is_json {
            row.print(!self.quick)?;
        }
        self.cases.push(row);
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<()> {
        if self.is_json {
            writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&self)?)?;
        }
        Ok(())
    }
}
