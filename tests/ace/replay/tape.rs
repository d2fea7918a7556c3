//! Plays ACE's side of a recording to a state that makes the client's side anew.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use storm_dat::Dats;
use storm_net::*;
use storm_state::{Deed, Source, State, Tables};

/// Enough for the power bar to fill, or the player to straighten up.
const HESITATION: Duration = Duration::from_millis(1100);

pub(crate) fn recorded(name: &str) -> (Vec<Recorded>, Checks) {
    let mut recording = Recording::open(format!("{}/{name}.pcap", env!("CARGO_MANIFEST_DIR"))).unwrap();
    (recording.by_ref().map(Result::unwrap).collect(), recording.checks())
}

/// Leaves out movement, talk, and what the client asks by itself.
fn is_deed(action: &Action) -> bool {
    use CombatAction::{StopAttacking, WatchHealth};
    match action {
        Action::Combat(action) => !matches!(action, WatchHealth(_) | StopAttacking),
        Action::Item(action) => !matches!(action, ItemAction::Close(_)),
        Action::Trade(action) => !matches!(action, TradeAction::Close),
        Action::Fellowship(action) => !matches!(action, FellowshipAction::WatchVitals(_)),
        _ => matches!(action, Action::Use(_) | Action::Character(_) | Action::Recall(_) | Action::Answer(..)),
    }
}

fn deed_in(recorded: &Recorded) -> Option<&Action> {
    let Traffic::Client(Some(ClientMessage::Action { action, .. })) = &recorded.traffic else { return None };
    is_deed(action).then_some(action)
}

pub(crate) struct Tape {
    pub(crate) state: State,
    /// What ACE has said since the last step began.
    pub(crate) heard: Vec<WorldMessage>,
    ledger: Ledger,
    rest: VecDeque<Recorded>,
}

impl Tape {
    /// It stops before the first deed.
    pub(crate) fn new(name: &str) -> Self {
        let (cache, pool) = (Path::new(env!("CARGO_TARGET_TMPDIR")), storm_jobs::Pool::new(1));
        let dats = Dats::open(storm_demo::cached(cache, storm_demo::Scale::Normal, &pool).unwrap()).unwrap();
        let (mut state, rest) = (State::new(Tables::from_dats(&dats)), recorded(name).0.into());
        state.restart(Source::Server);
        let mut tape = Self { state, heard: Vec::new(), ledger: Ledger::for_watching(), rest };
        tape.listen();
        tape
    }

    fn listen(&mut self) {
        while let Some(next) = self.rest.pop_front_if(|next| deed_in(next).is_none()) {
            self.state.pass_time(next.time.max(self.state.now()));
            match next.traffic {
                Traffic::Server(Ok(ServerMessage::World(message))) => {
                    self.heard.push(message.clone());
                    self.ledger.accept(next.time, message);
                    std::iter::from_fn(|| self.ledger.poll()).for_each(|event| self.state.apply(event));
                }
                Traffic::Client(Some(ClientMessage::AskToEnter)) => {
                    self.ledger = Ledger::for_watching();
                    self.state.restart(Source::Server);
                }
                _ => {}
            }
        }
    }

    fn wanted(&mut self) -> Option<Action> {
        std::iter::from_fn(|| self.state.next_request()).find_map(|request| match request {
            Request::Act(action) if is_deed(&action) => Some(action),
            _ => None,
        })
    }

    #[track_caller]
    fn answer(&mut self, ours: &Action) {
        let theirs = self.rest.pop_front().expect("the recording goes on");
        assert_eq!(Some(ours), deed_in(&theirs), "frame {}", theirs.frame);
        self.state.pass_time(theirs.time.max(self.state.now()));
        self.listen();
    }

    /// The deed must become just the requests that ACE was sent.
    #[track_caller]
    pub(crate) fn does(&mut self, deed: impl FnOnce(&Self) -> Deed) {
        let (deed, start) = (deed(self), self.rest.len());
        self.heard.clear();
        self.state.attempt(deed.clone());
        while let Some(ours) = self.wanted().or_else(|| {
            self.state.pass_time(self.state.now() + HESITATION);
            self.wanted()
        }) {
            self.answer(&ours);
        }
        assert!(self.rest.len() < start, "{deed:?} asked for nothing: {:?}", self.state.chat.lines().back());
        assert!(!self.state.is_busy() && !self.state.is_fighting(), "ACE's answer has not ended {deed:?}");
    }

    /// For what is typed in the chat.
    #[track_caller]
    pub(crate) fn sends(&mut self, action: impl Into<Action>) {
        self.heard.clear();
        self.answer(&action.into());
    }

    /// What is carried comes first.
    #[track_caller]
    pub(crate) fn guid(&self, name: &str) -> u32 {
        let mut all = self.state.carried().chain(self.state.objects.iter());
        all.find(|it| it.weenie.name == name).unwrap_or_else(|| panic!("there is no {name}")).guid
    }

    /// The sizes of the carried stacks.
    pub(crate) fn stacks(&self, name: &str) -> Vec<u32> {
        self.state.carried().filter(|it| it.weenie.name == name).map(|it| it.weenie.count()).collect()
    }

    pub(crate) fn has_read(&self, line: &str) -> bool {
        self.state.chat.lines().iter().any(|it| it.text == line)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.rest.is_empty()
    }
}
