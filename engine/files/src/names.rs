//! What a path really names.

use std::fs;
use std::path::{Path, PathBuf};

/// As on Linux, where opening a path with more fails.
const MOST_LINKS: usize = 40;

/// `path`, then where each link leads, with their folders resolved. The last need not exist.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: PathBuf| {
        let folder = path.parent().and_then(|folder| fs::canonicalize(Path::new(".").join(folder)).ok());
        folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name))
    };
    let follow = move |link: &PathBuf| Some(in_real_folder(link.parent()?.join(fs::read_link(link).ok()?)));
    std::iter::successors(Some(in_real_folder(path.to_owned())), follow).take(1 + MOST_LINKS)
}

/// The file that writing to `path` would create or change.
pub fn resolve(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

/// Whether it is a device, a pipe, or a descriptor that is already open, as `/dev/stdout` is even where the shell has
/// pointed that at a file.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_descriptor = |link: PathBuf| {
        link.parent().is_some_and(|it| it.ends_with("fd") && (it.starts_with("/proc") || it.starts_with("/dev")))
    };
    // Windows spells `NUL`, `CON` and its pipes so, and tells nothing more about them.
    let is_device = std::path::absolute(path).is_ok_and(|it| it.as_os_str().as_encoded_bytes().starts_with(br"\\.\"));
    is_device || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir()) || links(path).any(is_descriptor)
}

/// Whether both name one ordinary file, or would once it is written. Folders, devices and pipes can be shared.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    match [one, other].map(|path| fs::metadata(path).ok().map(|found| found.is_file())) {
        [Some(true), Some(true)] => same_file::is_same_file(one, other).unwrap_or(resolve(one) == resolve(other)),
        [None, None] if is_stream(one) => false,
        [None, None] if cfg!(target_os = "linux") => resolve(one) == resolve(other),
        [None, None] => resolve(one).as_os_str().eq_ignore_ascii_case(resolve(other)),
        _ => false,
    }
}
