//! What is on the disk at each step of a write.

use std::fs;
use std::io::Write;
use std::path::Path;

use storm_files::{Draft, ensure_writable, is_same_file, write};
use tempfile::tempdir;

fn count(folder: impl AsRef<Path>) -> usize {
    fs::read_dir(folder).unwrap().count()
}

fn draft(path: &Path, text: &str) -> Draft {
    let mut draft = Draft::new(path).unwrap();
    draft.write_all(text.as_bytes()).unwrap();
    draft
}

#[test]
fn the_old_file_stays_until_the_new_one_is_finished() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("é".repeat(120));
    let held = || fs::read_to_string(&path).unwrap();
    ensure_writable(&path).unwrap();
    assert_eq!(count(&folder), 0);
    write(&path, b"old").unwrap();
    drop(draft(&path, "dropped"));
    assert_eq!((held().as_str(), count(&folder)), ("old", 1));

    let mut new = draft(&path, "new");
    assert!(!new.appear_if_new() && held() == "old");
    new.finish().unwrap();
    assert_eq!((held().as_str(), count(&folder)), ("new", 1));

    let aside = draft(&path, "aside").set_aside(&path).unwrap();
    assert!(held() == "new" && fs::read(aside).unwrap() == b"aside");
}

#[test]
fn a_draft_that_replaces_nothing_can_appear_early_and_go_on() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("f");
    let mut new = draft(&path, "one");
    assert!(!path.exists() && new.appear_if_new());
    new.write_all(b" two").unwrap();
    drop(new);
    assert_eq!((fs::read(&path).unwrap(), count(&folder)), (b"one two".into(), 1));
}

#[test]
fn what_cannot_be_a_file_is_refused() {
    let folder = tempdir().unwrap();
    write(&folder.path().join("file"), b"").unwrap();
    for name in ["", "missing/f", "missing/", "file/f", "missing/.."] {
        assert!(ensure_writable(&folder.path().join(name)).is_err(), "{name}");
    }
    assert!(write(Path::new(""), b"").is_err() && count(&folder) == 1);
}

#[cfg(unix)]
#[test]
fn a_file_is_known_under_any_name_even_before_it_exists() {
    use std::os::unix::fs::symlink;

    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("sub")).and_then(|()| symlink(".", path("here"))).unwrap();
    symlink("../f", path("sub/soft")).and_then(|()| symlink("ring", path("ring"))).unwrap();
    let are_same = || ["f", "sub/../f", "here/f", "sub/soft", "g"].map(|name| is_same_file(&path("f"), &path(name)));
    assert_eq!(are_same(), [true, true, true, true, false]);
    write(&path("sub/soft"), b"f").and_then(|()| write(&path("g"), b"f")).unwrap();
    assert_eq!(are_same(), [true, true, true, true, false]);
    fs::hard_link(path("f"), path("hard")).unwrap();
    assert!(is_same_file(&path("f"), &path("hard")) && path("sub/soft").is_symlink());
    assert!(!is_same_file("/dev/null".as_ref(), "/dev/null".as_ref()) && write(&path("ring"), b"").is_err());
}

#[cfg(target_os = "linux")]
#[test]
fn devices_and_open_descriptors_are_written_to_and_never_replaced() {
    use std::os::fd::AsRawFd;

    write("/dev/null".as_ref(), b"gone").unwrap();
    assert_eq!(write("/dev/full".as_ref(), b"x").unwrap_err().kind(), std::io::ErrorKind::StorageFull);
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(b"one ").unwrap();
    write(format!("/dev/fd/{}", file.as_raw_fd()).as_ref(), b"two").unwrap();
    assert_eq!(fs::read(file.path()).unwrap(), b"one two");
}
