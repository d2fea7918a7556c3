//! The program on a desktop of its own: Xvfb, driven by xdotool. Each step waits for its effect, never for a time.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use storm_geometry::Place;
use tempfile::TempDir;

use crate::network::PASSWORD;
use crate::program::{portalstorm, text};

/// Only so that a hang ends the test.
const PATIENCE: Duration = Duration::from_secs(30);
const SCREEN: [usize; 2] = [640, 480];

pub(crate) struct Killed(pub(crate) Child);

impl Drop for Killed {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// An X server that keeps its screen in `folder`, and its name for $DISPLAY.
pub(crate) fn display(folder: &Path) -> (Killed, String) {
    let mut server = Command::new("Xvfb");
    server.args([
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-nocursor",
        // A key that a busy machine lets go of late must not repeat.
        "-r",
        "-screen",
        "0",
        "640x480x24",
        "-fbdir",
        text(folder),
    ]);
    let mut server =
        Killed(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed; see tools/test"));
    let display = format!(":{}", BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap());
    (server, display)
}

pub(crate) struct Desktop {
    program: Killed,
    _server: Killed,
    display: String,
    pub(crate) window: String,
    pub(crate) folder: TempDir,
}

impl Desktop {
    pub(crate) fn start(arguments: &[&str]) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), arguments)
    }

    /// `folder` is the program's own, and holds its settings.
    pub(crate) fn start_in(folder: TempDir, arguments: &[&str]) -> Self {
        Self::launch(folder, &[arguments, &["--size", "320x240"]].concat(), &[])
    }

    /// Goes past the front door, if that is shown.
    pub(crate) fn launch(folder: TempDir, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let desktop = Self::open(folder, arguments, variables);
        desktop.until("the interface", |desktop| desktop.widget("Explore").or(desktop.widget("Menu")));
        if desktop.widget("Explore").is_some() {
            desktop.xdotool(&["key", "Escape"]);
            desktop.until_shown("Menu");
        }
        desktop
    }

    pub(crate) fn open(folder: TempDir, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::open_with_no_radius(folder, &[arguments, &["--radius", "1"]].concat(), variables)
    }

    pub(crate) fn open_with_no_radius(folder: TempDir, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::spawn(folder, arguments, variables).await_start()
    }

    pub(crate) fn spawn(folder: TempDir, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let (server, display) = display(folder.path());
        let mut command = portalstorm(arguments);
        command.args(["--validate", "--probe", "widgets"]).env("PORTALSTORM_PASSWORD", PASSWORD);
        command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").envs(variables.iter().copied());
        command.env("PORTALSTORM_CONFIG_DIR", folder.path()).current_dir(&folder);
        let program = Killed(command.stderr(File::create(folder.path().join("stderr")).unwrap()).spawn().unwrap());
        Self { program, _server: server, display, window: String::new(), folder }
    }

    pub(crate) fn await_start(mut self) -> Self {
        self.window = self.until("the window", |desktop| {
            Some(desktop.xdotool(&["search", "--name", "^Portalstorm - "])).filter(|id| !id.is_empty())
        });
        self.focus();
        self.until_at("the start", |_| true);
        self
    }

    pub(crate) fn xdotool(&self, arguments: &[&str]) -> String {
        let output = Command::new("xdotool")
            .args(arguments)
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool is installed; see tools/test");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub(crate) fn focus(&self) {
        self.xdotool(&["windowmove", &self.window, "0", "0", "windowfocus", "--sync", &self.window]);
    }

    pub(crate) fn process(&self) -> u32 {
        self.program.0.id()
    }

    pub(crate) fn stderr(&self) -> String {
        self.said().lines().filter(|line| !line.contains("widgets: ")).collect::<Vec<_>>().join("\n")
    }

    /// Also the probe's lists of widgets.
    pub(crate) fn said(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.folder.path().join("stderr")).unwrap()).into_owned()
    }

    /// The middle of the widget with this name, or else of one whose name holds it, and whether it has the keyboard.
    pub(crate) fn widget(&self, name: &str) -> Option<(i32, i32, bool)> {
        let all = self.widgets()?;
        all.get(name).or_else(|| all.iter().find(|it| it.0.contains(name)).map(|it| it.1)).copied()
    }

    fn widgets(&self) -> Option<BTreeMap<String, (i32, i32, bool)>> {
        self.said().lines().rev().find_map(|line| serde_json::from_str(line.split_once("widgets: ")?.1).ok())
    }

    /// The rest of the name that starts so.
    pub(crate) fn name_after(&self, start: &str) -> Option<String> {
        self.widgets()?.keys().find_map(|name| Some(name.strip_prefix(start)?.to_owned()))
    }

    pub(crate) fn until_shown(&self, name: &str) {
        self.until(name, |desktop| desktop.widget(name));
    }

    pub(crate) fn until_gone(&self, name: &str) {
        self.until(name, |desktop| desktop.widget(name).is_none().then_some(()));
    }

    pub(crate) fn click(&self, name: &str) {
        self.at(name, &["click", "1"]);
    }

    /// Puts the pointer on a widget, and gives xdotool these commands.
    pub(crate) fn at(&self, name: &str, commands: &[&str]) {
        let (x, y, _) = self.until(name, |desktop| desktop.widget(name));
        self.xdotool(&[&["mousemove", &x.to_string(), &y.to_string()], commands].concat());
    }

    pub(crate) fn fill_screen(&self) {
        self.xdotool(&["windowsize", "--sync", &self.window, "640", "480"]);
    }

    pub(crate) fn until_saved(&self, line: &str) -> String {
        let read = |desktop: &Self| std::fs::read_to_string(desktop.folder.path().join("settings.toml")).ok();
        self.until(line, |desktop| read(desktop).filter(|saved| saved.contains(line)))
    }

    pub(crate) fn until<T>(&self, what: &str, mut found: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = found(self) {
                return found;
            }
            let has_failed = ["error:", "panicked"].iter().any(|sign| self.stderr().contains(sign));
            if has_failed || start.elapsed() > PATIENCE {
                let picture = format!("{}/screen-{}.png", env!("CARGO_TARGET_TMPDIR"), self.program.0.id());
                let (pixels, [width, height]) = (self.pixels([0, 0, SCREEN[0], SCREEN[1]]), SCREEN.map(|it| it as u32));
                image::save_buffer(&picture, pixels.as_flattened(), width, height, image::ColorType::Rgb8).unwrap();
                panic!(
                    "gave up waiting for {what}; at {:?}; see {picture}\n{}",
                    self.place(),
                    self.stderr() + self.said().lines().last().unwrap_or_default()
                );
            }
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    fn title(&self) -> String {
        self.xdotool(&["getwindowname", &self.window])
    }

    pub(crate) fn until_titled(&self, words: &str) {
        self.until(words, |desktop| desktop.title().contains(words).then_some(()));
    }

    /// From the title, which ends with it once all is loaded.
    pub(crate) fn place(&self) -> Option<Place> {
        self.title().rsplit(" - ").next()?.parse().ok()
    }

    pub(crate) fn until_at(&self, what: &str, is_there: impl Fn(&Place) -> bool) -> Place {
        self.until(what, |desktop| desktop.place().filter(&is_there))
    }

    /// Red, green and blue of the screen's pixels in a rectangle.
    pub(crate) fn pixels(&self, [left, top, width, height]: [usize; 4]) -> Vec<[u8; 3]> {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let screen = file[file.len() - 4 * SCREEN[0] * SCREEN[1]..].as_chunks::<4>().0;
        let rows = screen.chunks(SCREEN[0]).skip(top).take(height);
        rows.flat_map(|row| &row[left..left + width]).map(|&[blue, green, red, _]| [red, green, blue]).collect()
    }

    /// Waits for the red, green and blue marks that Holtburg's walls carry.
    pub(crate) fn until_textured(&self, area: [usize; 4]) {
        let has_marks = |pixels: Vec<[u8; 3]>| {
            (0..3).all(|channel| {
                pixels.iter().any(|pixel| (0..3).all(|other| other == channel || pixel[other] < pixel[channel] / 3))
            })
        };
        self.until("textured walls", |desktop| has_marks(desktop.pixels(area)).then_some(()));
    }

    pub(crate) fn quit(self) -> TempDir {
        self.xdotool(&["key", "F10"]);
        self.ended()
    }

    pub(crate) fn ended(self) -> TempDir {
        self.ended_with(0)
    }

    pub(crate) fn ended_with(mut self, status: i32) -> TempDir {
        let start = Instant::now();
        while self.program.0.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "it did not end");
            std::thread::sleep(Duration::from_millis(30));
        }
        assert!(
            self.program.0.wait().unwrap().code() == Some(status) && !self.stderr().contains("Vulkan validation"),
            "{}",
            self.stderr()
        );
        self.folder
    }
}
