//! A copy of the chat in a file, written where no frame waits for the disk.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread::JoinHandle;

use storm_state::Log;

pub(crate) struct ChatFile {
    /// How many of the chat's lines have been passed on.
    copied: u64,
    /// `None` once it is closed.
    writer: Option<(mpsc::Sender<String>, JoinHandle<io::Result<()>>)>,
}

/// Always the name of a text file, so that no slip adds chat to the game's files or the settings.
fn path_of(typed: &str) -> io::Result<PathBuf> {
    let name = typed.trim_matches(['"', '\'']);
    let is_text =
        Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case("txt") || it.eq_ignore_ascii_case("log"));
    let name = if is_text { name.to_owned() } else { format!("{name}.txt") };
    let at_home = name.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    std::path::absolute(at_home.unwrap_or(name.into()))
}

impl ChatFile {
    fn open(path: &Path, copied: u64) -> io::Result<Self> {
        // Opening a pipe would wait for its reader.
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let (mut file, (sender, lines)) = (OpenOptions::new().create(true).append(true).open(path)?, mpsc::channel());
        let write = move |line: String| {
            file.write_all(format!("{} {line}\n", chrono::Local::now().format("%Y-%m-%d %H:%M:%S")).as_bytes())
        };
        let thread =
            std::thread::Builder::new().name("chat file".into()).spawn(|| lines.into_iter().try_for_each(write))?;
        Ok(Self { copied, writer: Some((sender, thread)) })
    }

    fn close(&mut self) -> io::Result<()> {
        let Some((sender, thread)) = self.writer.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or(Ok(()))
    }

    /// Ends the copy that is being made, and starts one in the file with this name unless that is empty.
    pub(crate) fn switch(open: &mut Option<Self>, chat: &mut Log, name: &str) {
        Self::copy(open, chat);
        match open.take().map(|mut old| old.close()) {
            Some(Ok(())) => chat.announce("The chat is no longer copied to that file."),
            Some(Err(why)) => chat.note(format_args!("The chat could not be copied to its file: {why}.")),
            None if name.is_empty() => chat.note("Name a file to copy the chat to: /log FILE"),
            None => {}
        }
        if !name.is_empty() {
            match path_of(name).and_then(|path| Ok((ChatFile::open(&path, chat.added())?, path))) {
                Ok((file, path)) => {
                    chat.announce(format_args!("The chat is added to {}. /log stops that.", path.display()));
                    *open = Some(file);
                }
                Err(why) => chat.note(format_args!("Cannot write {name}: {why}.")),
            }
        }
    }

    pub(crate) fn copy(open: &mut Option<Self>, chat: &mut Log) {
        let Some(ChatFile { copied, writer: Some((sender, thread)) }) = open else { return };
        chat.since(std::mem::replace(copied, chat.added())).for_each(|line| _ = sender.send(line.text.clone()));
        if thread.is_finished()
            && let Some(Err(why)) = open.take().map(|mut file| file.close())
        {
            chat.note(format_args!("The chat could not be copied to its file: {why}."));
        }
    }
}

impl Drop for ChatFile {
    fn drop(&mut self) {
        // The program is ending, and there is no chat left to say so in.
        let _ = self.close();
    }
}
