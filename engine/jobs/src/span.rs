//! The marker round a job, which costs two comparisons while nobody listens.
//!
//! A plain disabled span makes several calls once any crate turns on tracing's `log` feature, as winit's event loop does.

use std::mem::ManuallyDrop;

use tracing::Level;
use tracing::level_filters::LevelFilter;
use tracing::span::EnteredSpan;

/// Ends a job's span when it is dropped.
#[must_use]
pub struct JobSpan(
    // Dropped by hand, because the compiler's own code for that is a call even when there is no span.
    ManuallyDrop<Option<EnteredSpan>>,
);

/// Enters the span that a trace shows for a job. The pool marks its own jobs; this is for work outside it.
#[inline]
pub fn job_span(name: &'static str) -> JobSpan {
    JobSpan(ManuallyDrop::new((Level::INFO <= LevelFilter::current()).then(|| enter(name))))
}

#[cold]
fn enter(name: &'static str) -> EnteredSpan {
    tracing::info_span!(target: "job", "job", name).entered()
}

#[cold]
fn exit(span: &mut Option<EnteredSpan>) {
    *span = None;
}

impl Drop for JobSpan {
    #[inline]
    fn drop(&mut self) {
        if self.0.is_some() {
            exit(&mut self.0);
        }
    }
}
