//! Taking a server's changes to the dats. `tests/ace` has the same from ACE itself.

use std::time::Duration;

use storm_dat::{DatKind, DatWriter, Dats, Overlay};
use storm_net::{Action, Ending, Event, Login, PatchProgress, Phase, Request};
use storm_test_server::{Config, Patch};
use tempfile::TempDir;

use crate::play::north;
use crate::stage::{Stage, Table, login};

const ADA: u32 = 0x5000_0001;

/// Where the test server's characters start, three landblocks from there, and a dungeon far away.
const HERE: [u32; 3] = [0xA9B4_FFFF, 0xA9B4_FFFE, 0xA9B4_0100];
const IN_VIEW: u32 = 0xACB4_FFFF;
const DUNGEON: [u32; 2] = [0x0125_0107, 0x0125_0108];

struct Player(Dats, TempDir);

impl Player {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for kind in DatKind::ALL {
            DatWriter::new(kind).write(folder.path().join(kind.file_name())).unwrap();
        }
        Self(Dats::open(folder.path()).unwrap(), folder)
    }

    fn login(&self, account: &str) -> Login {
        let mut login = login(account, "secret", account).with_dats(&self.0);
        login.overlay = Some(self.1.path().join("overlay"));
        login
    }

    fn patched(&self) -> Dats {
        self.0.patched(&Overlay::open(self.1.path().join("overlay")).unwrap().patches())
    }
}

fn bytes(id: u32) -> Vec<u8> {
    id.to_le_bytes().repeat(301)[1..].to_vec()
}

fn patch(file: usize, iteration: u32, ids: &[u32]) -> Patch {
    Patch { file, iteration, records: ids.iter().map(|&id| (id, bytes(id))).collect(), is_compressed: false }
}

fn stage(patches: Vec<Patch>) -> Stage {
    Stage::new(Config { patches, ..Config::default() })
}

/// The dats as the game has them when it is told of the player's place.
fn at_placement(stage: &mut Stage, client: usize, dats: &Dats) -> Dats {
    let mut patches = dats.patches().clone();
    stage.expect(client, |event| match event {
        Event::Patched(new) => {
            patches = new;
            None
        }
        event => matches!(event, Event::Placed { .. }).then_some(()),
    });
    dats.patched(&patches)
}

fn has(dats: &Dats, kind: DatKind, id: u32) -> bool {
    dats.file(kind).unwrap().bytes(id).unwrap().is_some_and(|found| *found == *bytes(id))
}

#[test]
fn every_file_is_patched_before_the_player_is_placed_and_nothing_is_sent_twice() {
    for seed in 0..10 {
        let patches =
            vec![patch(0, 2, &[1, 2]), patch(0, 3, &[]), patch(1, 2, &[3]), patch(2, 2, &HERE), patch(3, 2, &[4])];
        let (mut stage, player) = (Stage::new(Config { patches, loss: 0.1, seed, ..Config::default() }), Player::new());
        for account in ["Ada", "Bo"] {
            let client = stage.join(player.login(account));
            let dats = at_placement(&mut stage, client, &player.0);
            let others = [(DatKind::Portal, 1), (DatKind::Portal, 2), (DatKind::Language, 3), (DatKind::HighRes, 4)];
            assert!(others.into_iter().chain(HERE.map(|id| (DatKind::Cell, id))).all(|it| has(&dats, it.0, it.1)));
            assert_eq!(stage.server.records_sent(), [&[1, 2, 3, 4][..], &[HERE[0], HERE[1], HERE[2]]].concat());
        }
        assert_eq!(stage.server.faults(), [""; 0]);
    }
}

#[test]
fn a_patch_that_stops_goes_on_after_its_last_whole_iteration() {
    // The last has no records, and must still wait for its turn.
    let (whole, player) = (vec![patch(0, 2, &[1]), patch(0, 3, &[2, 3]), patch(0, 4, &[])], Player::new());
    let mut patches = whole.clone();
    patches[1].records[1].1.clear();
    let mut stage = stage(patches);
    stage.join(player.login("Ada"));
    (0..=2).for_each(|done| stage.wait_for(0, Event::Patching(PatchProgress { done, total: 3 })));
    assert_eq!(stage.ending(0), Ending::Lost("the server stopped sending its changes"));
    assert_eq!([1, 2].map(|id| has(&player.patched(), DatKind::Portal, id)), [true, false]);

    stage.server.set_patches(whole);
    stage.join(player.login("Bo"));
    let dats = at_placement(&mut stage, 1, &player.0);
    assert!([1, 2, 3].into_iter().all(|id| has(&dats, DatKind::Portal, id)));
    assert_eq!(stage.server.records_sent(), [1, 2, 2, 3]);
}

#[test]
fn cells_are_asked_for_as_the_player_comes_near_and_one_that_never_comes_is_given_up() {
    let (mut cells, player) = (patch(2, 2, &[IN_VIEW, DUNGEON[0], DUNGEON[1]]), Player::new());
    cells.records[2].1.clear();
    let mut stage = stage(vec![cells]);
    stage.join(player.login("Ada"));
    assert!(!has(&at_placement(&mut stage, 0, &player.0), DatKind::Cell, IN_VIEW));
    stage.act(0, Action::Arrived);
    let patches = stage.expect(0, |event| if let Event::Patched(patches) = event { Some(patches) } else { None });
    assert!(has(&player.0.patched(&patches), DatKind::Cell, IN_VIEW));
    assert_eq!(stage.server.records_sent(), [IN_VIEW]);

    stage.act(0, Action::Talk("@teleloc 0x01250107 [24 -26 0.5]".into()));
    stage.wait_for(0, Event::Patching(PatchProgress { done: 1, total: 2 }));
    let dats = at_placement(&mut stage, 0, &player.0);
    assert_eq!(DUNGEON.map(|id| has(&dats, DatKind::Cell, id)), [true, false]);
    assert_eq!(stage.server.faults(), [""; 0]);
}

/// With Ada on her way into a dungeon, none of whose many rooms the server will send.
fn kept_waiting(player: &Player) -> Stage {
    let mut rooms = patch(2, 2, &Vec::from_iter(0x0125_0100..0x0125_0500));
    rooms.records.iter_mut().for_each(|record| record.1.clear());
    let mut stage = stage(vec![rooms]);
    stage.join(player.login("Ada"));
    stage.arrive(0);
    stage.act(0, Action::Talk("@teleloc 0x01250107 [24 -26 0.5]".into()));
    stage.wait_for(0, Event::Patching(PatchProgress { done: 0, total: 1024 }));
    stage
}

#[test]
fn a_teleport_waits_a_minute_at_most_for_a_server_that_sends_no_cells() {
    let mut stage = kept_waiting(&Player::new());
    let start = stage.now;
    stage.arrive(0);
    assert!(stage.now - start < Duration::from_secs(61), "{:?}", stage.now - start);
}

#[test]
fn a_player_who_logs_off_while_a_teleport_waits_can_arrive_again() {
    let mut stage = kept_waiting(&Player::new());
    stage.request(0, Request::LogOff);
    stage.wait_for(0, Event::Phase(Phase::Choosing));
    stage.request(0, Request::Enter(ADA));
    let location = north(stage.arrive(0), 1.0);
    stage.act(0, Action::Position { location, on_ground: true });
    stage.run(1);
    assert_eq!(stage.server.spot(ADA).point, <[f32; 3]>::from(location.position.point));
}

#[test]
fn a_question_that_comes_and_goes_while_a_teleport_waits_does_not_stay_open() {
    let mut stage = kept_waiting(&Player::new());
    assert!(stage.server.ask(7, "Are you sure?"));
    let id = stage.expect(0, |event| if let Event::Question(it) = event { Some(it.id) } else { None });
    assert_eq!(stage.next(0), Event::Settled(id));
}

#[test]
fn a_session_says_which_overlay_it_plays_with() {
    let (mut stage, player) = (stage(vec![patch(0, 2, &[1])]), Player::new());
    stage.join(player.login("Ada"));
    let mark = stage.expect(0, |event| if let Event::Overlay(mark) = event { Some(mark) } else { None });
    assert!(has(&player.0.patched(&mark.find(player.1.path()).unwrap()), DatKind::Portal, 1));
}

#[test]
fn a_server_that_goes_back_on_its_changes_can_be_entered_at_the_next_try() {
    let (mut stage, player) = (stage(vec![patch(0, 2, &[1]), patch(0, 3, &[2])]), Player::new());
    stage.join(player.login("Ada"));
    stage.wait_for(0, Event::Phase(Phase::Playing));
    stage.request(0, Request::Leave);
    stage.server.set_patches(vec![patch(0, 2, &[1])]);
    stage.join(player.login("Bo"));
    assert!(matches!(stage.ending(1), Ending::PatchOutdated(_)));
    stage.join(player.login("Cy"));
    let dats = at_placement(&mut stage, 2, &player.0);
    assert_eq!([1, 2].map(|id| has(&dats, DatKind::Portal, id)), [true, false]);
}

#[test]
fn a_bad_record_or_nowhere_to_keep_it_ends_the_login_by_name() {
    let player = Player::new();
    let mut stage = stage(vec![Patch { is_compressed: true, ..patch(0, 2, &[0x0600_0001]) }]);
    stage.join(player.login("Ada"));
    let said = stage.ending(0).to_string();
    assert!(
        said.contains("0x06000001") && said.contains("does not inflate") && player.patched().patches().is_empty(),
        "{said}"
    );

    stage.server.set_patches(vec![patch(0, 2, &[1])]);
    let mut login = player.login("Bo");
    login.overlay = Some(player.0.portal().path().join("overlay"));
    stage.join(login);
    assert!(stage.ending(1).to_string().contains("client_portal.dat"));
}
