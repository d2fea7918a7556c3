//! What went wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why some bytes could not be understood. It knows nothing of the file that they came from.
#[derive(Clone, Debug, PartialEq, Eq)]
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

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}

/// A failure to read or write a dat file. Its message names the file, the record if there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    path: PathBuf,
    id: Option<u32>,
    cause: Fault,
}

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), id: None, cause: Fault::new(cause) }
    }

    pub(crate) fn in_record(path: &Path, id: u32, cause: impl fmt::Display) -> Self {
        Self { id: Some(id), ..Self::in_file(path, cause) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.path.display())?;
        if let Some(id) = self.id {
            write!(f, "record 0x{id:08X}: ")?;
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}
