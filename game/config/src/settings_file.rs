//! The settings file: reading it as people save it, and changing it without losing what they wrote.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml_edit::{DocumentMut, Item, TableLike};

use crate::paths::{own_folder, typed_path};

/// Raised when a key changes its meaning. Keys may be added without that.
const VERSION: i64 = 1;
/// A larger file is refused.
const LARGEST_BYTES: u64 = 1 << 20;
/// A save waits so long for those of other programs, and then fails.
const PATIENCE: Duration = Duration::from_secs(3);

/// A TOML file, which need not exist.
#[derive(Clone, Debug)]
pub struct SettingsFile(PathBuf);

impl SettingsFile {
    /// In `$PORTALSTORM_CONFIG_DIR`, else in the platform's folder for settings.
    pub fn usual() -> Self {
        Self(own_folder("PORTALSTORM_CONFIG_DIR", directories::ProjectDirs::config_dir).join("settings.toml"))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// What it holds, and a warning for each key that `T` does not know.
    pub fn load<T: DeserializeOwned>(&self) -> Result<(T, Vec<String>)> {
        self.text().and_then(|text| self.parse(&text)).with_context(|| format!("in the settings, {}", self.0.display()))
    }

    /// Whether one of these keys or tables is at its top level.
    pub fn has_any(&self, keys: &[&str]) -> bool {
        let document = self.text().ok().and_then(|text| text.parse::<DocumentMut>().ok());
        document.is_some_and(|document| keys.iter().any(|key| document.contains_key(key)))
    }

    /// Writes the keys in which an `after` differs from a `before`, and leaves the rest as the file has it now. Those two
    /// may depend on what it holds, and no other program saves meanwhile. A file with a mistake in it is not touched.
    pub fn save<T: Serialize + DeserializeOwned>(&self, before_and_after: impl FnOnce(T) -> [T; 2]) -> Result<()> {
        let save = || {
            let (_held, text) = (self.lock()?, self.text()?);
            let both = before_and_after(self.parse(&text)?.0);
            let mut document: DocumentMut = text.parse()?;
            document.entry("version").or_insert(toml_edit::value(VERSION));
            let [before, after] = both.each_ref().map(toml_edit::ser::to_document);
            change(document.as_table_mut(), before?.as_table(), after?.as_table());
            anyhow::Ok(storm_files::write(&self.0, document.to_string().as_bytes())?)
        };
        save().with_context(|| format!("the settings were not saved to {}", self.0.display()))
    }

    /// The folder that `dat_dir` names. If there is none, a warning for each key that may have been meant for it.
    pub(crate) fn dat_dir(&self) -> Result<(Option<PathBuf>, Vec<String>)> {
        #[derive(serde::Deserialize)]
        struct Settings {
            #[serde(default)]
            dat_dir: String,
        }
        let Settings { dat_dir } = self.load()?.0;
        if !dat_dir.trim().is_empty() {
            return Ok((Some(self.beside(&dat_dir)), Vec::new()));
        }
        let mut strays = Vec::new();
        self.find_strays(self.text()?.parse::<DocumentMut>()?.as_table(), "", &mut strays);
        Ok((None, strays.iter().filter(|&key| key != "dat_dir").map(|key| self.unknown(key)).collect()))
    }

    fn beside(&self, typed: &str) -> PathBuf {
        self.0.with_file_name("").join(typed_path(typed))
    }

    fn find_strays(&self, table: &dyn TableLike, prefix: &str, strays: &mut Vec<String>) {
        for (key, item) in table.iter() {
            let names_dats = |text: &str| !text.trim().is_empty() && storm_dat::Dats::open(self.beside(text)).is_ok();
            if resembles_dat_dir(key) || item.as_str().is_some_and(names_dats) {
                strays.push(format!("{prefix}{key}"));
            } else if let Some(inner) = item.as_table_like() {
                self.find_strays(inner, &format!("{prefix}{key}."), strays);
            }
        }
    }

    fn unknown(&self, key: &str) -> String {
        let is_near = key.split('.').any(resembles_dat_dir);
        let advice = if is_near { "; the game's folder is dat_dir, above the first [table]" } else { "" };
        format!("{} has an unknown key, {key:?}, which is ignored{advice}", self.0.display())
    }

    fn text(&self) -> Result<String> {
        let mut bytes = Vec::new();
        match File::open(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            file => _ = file?.take(LARGEST_BYTES + 1).read_to_end(&mut bytes)?,
        }
        ensure!(bytes.len() as u64 <= LARGEST_BYTES, "it is over the limit of 1 MiB");
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let line = || line_at(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        ensure!(!is_malformed, "line {} is not UTF-8; save the file with that encoding", line());
        Ok(text.into_owned())
    }

    fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<(T, Vec<String>)> {
        let mistake = |error: toml_edit::de::Error| {
            let line = line_at(text, error.span().map_or(0, |span| span.start));
            let written = text.lines().nth(line - 1).unwrap_or_default();
            let advice = if written.contains('\\') { " (between double quotes, write / for \\)" } else { "" };
            anyhow!(
                "line {line}: {}{advice}",
                error.message().trim_end().escape_debug().to_string().replace("\\\"", "\"")
            )
        };
        let (mut warnings, file) = (Vec::new(), self.0.display());
        let document = toml_edit::Document::parse(text).map_err(|error| mistake(error.into()))?;
        if document.get("version").and_then(Item::as_integer).is_some_and(|version| version > VERSION) {
            warnings.push(format!("{file} is from a newer Portalstorm"));
        }
        let unknown = |key: serde_ignored::Path<'_>| match key.to_string() {
            key if key == "version" => {}
            key => warnings.push(self.unknown(&key)),
        };
        let reader = toml_edit::de::Deserializer::from(document);
        Ok((serde_ignored::deserialize(reader, unknown).map_err(mistake)?, warnings))
    }

    /// The file itself is replaced by each save, so the lock is on one beside it.
    fn lock(&self) -> Result<File> {
        let (path, start) = (storm_files::resolve(&self.0).with_added_extension("lock"), Instant::now());
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = File::options().create(true).append(true).read(true).open(path)?;
        // Some file systems have no locks.
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            ensure!(start.elapsed() < PATIENCE, "another program is saving them, and does not finish");
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(file)
    }
}

fn resembles_dat_dir(key: &str) -> bool {
    let key = key.trim().to_lowercase();
    key.starts_with("dat") || ["dir", "directory", "folder", "path"].iter().any(|end| key.ends_with(end))
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn change(file: &mut dyn TableLike, before: &dyn TableLike, after: &dyn TableLike) {
    for (key, _) in before.iter().filter(|(key, _)| !after.contains_key(key)) {
        file.remove(key);
    }
    let differs = |(key, new): &(&str, &Item)| before.get(key).is_none_or(|old| old.to_string() != new.to_string());
    for (key, new) in after.iter().filter(differs) {
        if let Some((old, new)) = before.get(key).and_then(Item::as_table_like).zip(new.as_table_like()) {
            let table = file.entry(key).or_insert(toml_edit::table());
            table.as_table_like_mut().into_iter().for_each(|table| change(table, old, new));
        } else if let Some((written, new)) = file.get_mut(key).and_then(Item::as_value_mut).zip(new.as_value()) {
            // A value's decor holds the comment after it.
            *written.decor_mut() = std::mem::replace(written, new.clone()).decor().clone();
        } else {
            file.insert(key, new.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    struct Sound {
        volume: u32,
        mute: bool,
    }

    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    struct Settings {
        folder: Option<String>,
        sound: Sound,
    }

    fn after_saving(text: &str, change: impl FnOnce(&mut Settings)) -> (Result<()>, String) {
        let folder = tempfile::tempdir().unwrap();
        let file = SettingsFile(folder.path().join("settings.toml"));
        fs::write(file.path(), text).unwrap();
        let before: Settings = file.load().unwrap_or_default().0;
        let mut after = before.clone();
        change(&mut after);
        let outcome = file.save(|_| [before, after.clone()]);
        assert!(outcome.is_err() || file.load::<Settings>().unwrap().0 == after);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "the file and its lock");
        (outcome, fs::read_to_string(file.path()).unwrap())
    }

    #[test]
    fn a_save_changes_one_value_and_keeps_comments_and_unknown_keys() {
        let text = "version = 1\n# mine\ncolour = 'red'\n[sound]\nvolume = 3 # quiet\nbass = 2\n[later]\nkey = [1]\n";
        assert_eq!(after_saving(text, |settings| settings.sound.volume = 9).1, text.replace("= 3", "= 9"));
    }

    #[test]
    fn a_save_finds_its_key_however_the_table_is_written() {
        for text in ["", "sound.volume = 3", "sound = { volume = 3 }", "\u{FEFF}[sound]\r\nvolume = 3\r\n"] {
            let (outcome, saved) = after_saving(text, |settings| {
                (settings.sound.mute, settings.folder) = (true, Some("C:\\Asheron's \"Call\"\n[é]".into()));
            });
            assert!(outcome.is_ok() && saved.contains("version = 1"), "{saved}");
        }
    }

    #[test]
    fn ten_who_save_at_once_keep_each_others_keys() {
        type Keys = std::collections::BTreeMap<String, u32>;
        let folder = tempfile::tempdir().unwrap();
        let file = &SettingsFile(folder.path().join("settings.toml"));
        let save = |number| file.save(|_| [Keys::new(), Keys::from([(format!("key{number}"), number)])]).unwrap();
        std::thread::scope(|scope| (0..10).for_each(|number| _ = scope.spawn(move || save(number))));
        let saved = file.load::<Keys>().unwrap().0;
        assert!((0..10).all(|number| saved.get(&format!("key{number}")) == Some(&number)), "{saved:?}");
    }

    #[cfg(unix)]
    #[test]
    fn a_save_follows_links_and_keeps_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [first, second, target] = ["settings.toml", "link", "kept/own.toml"].map(|name| folder.path().join(name));
        symlink(&second, &first).and_then(|()| symlink("kept/own.toml", &second)).unwrap();
        let at = |volume| Settings { folder: None, sound: Sound { volume, mute: false } };
        let save = |volume| SettingsFile(first.clone()).save(|_| [at(0), at(volume)]);
        let saved = || SettingsFile(target.clone()).load::<Settings>().unwrap().0;

        save(1).unwrap();
        assert_eq!(saved(), at(1));
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        save(2).unwrap();
        assert_eq!((saved(), fs::metadata(&target).unwrap().permissions().mode() & 0o777), (at(2), 0o640));
        fs::set_permissions(&target, fs::Permissions::from_mode(0o440)).unwrap();
        assert!(format!("{:#}", save(3).unwrap_err()).contains("read-only"));
        assert!(saved() == at(2) && first.is_symlink() && second.is_symlink());
    }

    #[test]
    fn a_file_with_a_mistake_is_left_as_it_is() {
        for text in ["[sound]\nvolume = loud\n", "[sound]\nvolume = 'loud'\n", "[sound]\n[sound]\n"] {
            let (outcome, saved) = after_saving(text, |settings| settings.sound.mute = true);
            assert!(format!("{:#}", outcome.unwrap_err()).contains("line 2"));
            assert_eq!(saved, text);
        }
    }
}
