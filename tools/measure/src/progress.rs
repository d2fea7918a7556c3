//! How far a long measurement has come.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error, if that is a terminal.
pub(crate) fn bar(what: &str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:40} {pos}/{len}").expect("the template is sound");
    ProgressBar::new(steps)
        .with_style(style)
        .with_prefix(what.to_owned())
        .with_finish(indicatif::ProgressFinish::AndClear)
}
