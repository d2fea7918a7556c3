//! The file that the adventure is saved in.

use std::fs;
use std::path::Path;

use storm_host::{CAPTAIN, Host};
use storm_link::{Link, Offline, SaveFile, Sightings};
use storm_net::{Action, ChatKind, Event, Phase};

/// A game that has just started, and what it has said in pop-ups.
fn open(path: &Path, afresh: bool) -> (Offline, String) {
    let (start, (file, saved)) = (storm_demo::place("town").unwrap(), SaveFile::open(path.into(), afresh));
    let host = match saved {
        Some(saved) => Host::default().with_progress(start, saved),
        None => Host::default().with_traveller(start, 0),
    };
    let mut game = Offline::saved_in(host, file);
    let popup =
        |event| if let Event::Chat(it) = event { (it.kind == ChatKind::Popup).then_some(it.text) } else { None };
    let said = run(&mut game, 0.1).into_iter().filter_map(popup).collect();
    (game, said)
}

/// With everything within reach.
fn run(game: &mut Offline, seconds: f32) -> Vec<Event> {
    let viewer = storm_demo::place("town").unwrap().position();
    game.advance(seconds, &Sightings { viewer, of: &|_| Some(viewer) });
    std::iter::from_fn(|| game.poll()).collect()
}

fn act(game: &mut Offline, action: Action) -> Vec<Event> {
    game.request(action.into()).unwrap();
    run(game, 0.1)
}

fn has_task(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|text| text.contains("\"given\""))
}

#[test]
fn progress_is_saved_while_playing_and_taken_up_at_the_next_start() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/adventure.json");
    let (mut game, said) = open(&path, false);
    assert_eq!(said, "");
    act(&mut game, Action::Use(CAPTAIN));
    run(&mut game, 10.0);
    let written = (0..3000).any(|_| (std::thread::sleep(std::time::Duration::from_millis(10)), has_task(&path)).1);
    assert!(written);
    drop(game);
    drop(open(&path, false));
    assert!(has_task(&path));
}

#[test]
fn starting_afresh_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("adventure.json");
    act(&mut open(&path, false).0, Action::Use(CAPTAIN));
    let mut game = open(&path, true).0;
    act(&mut game, Action::Use(CAPTAIN));
    for is_sure in [false, true] {
        let asked = act(&mut game, Action::Talk("@restart".into()));
        let question =
            asked.iter().find_map(|it| if let Event::Question(it) = it { Some(it.id) } else { None }).unwrap();
        assert_eq!(act(&mut game, Action::Answer(question, is_sure)).contains(&Event::Phase(Phase::Choosing)), is_sure);
    }
    drop(game);
    let files = ["adventure.json", "adventure.old-1.json", "adventure.old-2.json"].map(|name| folder.path().join(name));
    assert!(path.exists() && files.map(|file| has_task(&file)) == [false, true, true]);
}

#[test]
fn a_damaged_file_is_put_aside_and_a_newer_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("adventure.json");
    for (text, kept, words) in
        [("{\"vers", "adventure.damaged-1.json", "is damaged"), ("{\"version\":9}", "adventure.json", "newer")]
    {
        fs::write(&path, text).unwrap();
        let (mut game, said) = open(&path, false);
        act(&mut game, Action::Use(CAPTAIN));
        drop(game);
        assert!(said.contains(words) && said.contains(kept), "{said}");
        assert_eq!(fs::read_to_string(folder.path().join(kept)).unwrap(), text);
    }
}

#[test]
fn a_second_window_does_not_save_over_the_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("adventure.json");
    let ((mut first, _), (second, said)) = (open(&path, false), open(&path, true));
    act(&mut first, Action::Use(CAPTAIN));
    drop((first, second));
    assert!(said.contains("Another window") && has_task(&path), "{said}");
}
