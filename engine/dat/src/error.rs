//! What went wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why some bytes could not be understood. It knows nothing of the file that they came from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(Box<str>);

/// Returns a [`Fault`] with a formatted message from the enclosing function.
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::Fault::new(format_args!($($message)*))) };
}
pub(crate) use bail;

impl Fault {
    #[cold]
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string().into())
    }
}

/// A failure to read or write a dat file. Its message names the file, the record if there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: Fault,
}

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), cause: Fault::new(cause) }
    }
}
