//! States on the test server, which shares no code with them.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use storm_net::{Action, Attribute, Choice, Event, Login, Phase, Port, Request, Session};
use storm_state::{Deed, Draft, Source, State};
use storm_test_server::{Config, Datagram, Kind, Prop, Server, Site};

struct Table {
    server: Server,
    players: Vec<(Session, State)>,
    now: Duration,
}

impl Table {
    fn with(choices: &[Choice]) -> Self {
        let player = |(index, choice): (usize, &Choice)| {
            let (mut login, mut state) =
                (Login::new(&format!("account{index}"), "secret".to_owned().into()).unwrap(), State::default());
            login.choice = choice.clone();
            state.restart(Source::Server);
            (Session::new(login), state)
        };
        let players = choices.iter().enumerate().map(player).collect();
        let mut table = Self { server: Server::new(Config::default()), players, now: Duration::ZERO };
        table.run(2);
        table
    }

    fn run(&mut self, seconds: u32) {
        for _ in 0..20 * seconds {
            self.now += Duration::from_millis(50);
            for (port, (session, state)) in (0..).zip(&mut self.players) {
                while let Some(event) = session.poll() {
                    matches!(event, Event::Placed { .. }).then(|| session.request(Action::Arrived.into()));
                    state.apply(event);
                }
                state.pass_time(self.now);
                std::iter::from_fn(|| state.next_request()).for_each(|request| session.request(request).unwrap());
                while let Some((to, bytes)) = session.transmit(self.now) {
                    let client = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
                    self.server.receive(self.now, &Datagram { client, second_port: to == Port::Second, bytes });
                }
            }
            for Datagram { client, second_port, bytes } in self.server.transmit(self.now) {
                let from = if second_port { Port::Second } else { Port::Main };
                self.players[usize::from(client.port())].0.receive(self.now, from, &bytes);
            }
        }
        assert_eq!(self.server.faults(), [""; 0]);
    }

    fn does(&mut self, player: usize, deed: Deed) {
        self.players[player].1.attempt(deed);
        self.run(1);
    }

    fn asks(&mut self, request: Request, seconds: u32) -> &State {
        self.players[0].0.request(request).unwrap();
        self.run(seconds);
        &self.players[0].1
    }
}

#[test]
fn characters_are_created_deleted_after_asking_and_restored() {
    let mut table = Table::with(&[Choice::Ask]);
    let mut draft = Draft::new(&table.players[0].1.tables);
    draft.set_attribute(Attribute::Focus, 10);
    for name in ["Ada", "Bo"] {
        draft.name = name.into();
        assert_eq!(table.asks(draft.request().unwrap(), 1).lobby.phase, Phase::Playing);
        table.asks(Request::LogOff, 8);
    }
    assert_eq!(table.asks(draft.request().unwrap(), 1).lobby.trouble.as_deref(), Some("that name is taken"));
    let marks = |table: &Table| {
        Vec::from_iter(table.players[0].1.lobby.characters.characters.iter().map(|it| it.being_deleted))
    };
    let bo = table.players[0].1.lobby.characters.characters[1].guid;
    table.does(0, Deed::DeleteCharacter(bo));
    assert_eq!(marks(&table), [false, false]);
    table.does(0, Deed::Confirm(true));
    assert_eq!(marks(&table), [false, true]);
    table.asks(Request::Restore(bo), 1);
    assert_eq!(marks(&table), [false, false]);
    // One that cannot be restored costs no more than a message.
    let lobby = &table.asks(Request::Restore(bo), 1).lobby;
    assert!(lobby.phase == Phase::Choosing && lobby.trouble.is_some());
}

#[test]
fn two_players_trade_and_a_changed_offer_takes_back_acceptance() {
    let mut table = Table::with(&["Ada", "Bo"].map(|name| Choice::NamedOrNew(name.into())));
    let guids = [0, 1].map(|index| table.players[index].1.player.unwrap());
    let model = Config::default().player;
    let items = guids
        .map(|owner| table.server.add(Prop { name: "Stone".into(), kind: Kind::Item, model, site: Site::In(owner) }));
    table.players[0].1.select(Some(guids[1]));
    table.run(1);
    assert_eq!(table.players[0].1.target_health(), Some(0.75));
    for (player, deed) in [(0, Deed::Use(guids[1])), (0, Deed::Offer(items[0])), (1, Deed::AcceptTrade(true))] {
        table.does(player, deed);
    }
    let acceptances = |table: &Table| {
        [0, 1].map(|at| {
            table.players[at].1.trade.as_ref().map(|it| (it.partner, it.has_accepted, it.has_partner_accepted))
        })
    };
    assert_eq!(acceptances(&table), [Some((guids[1], false, true)), Some((guids[0], true, false))]);
    table.does(1, Deed::Offer(items[1]));
    assert_eq!(acceptances(&table), [Some((guids[1], false, false)), Some((guids[0], false, false))]);
    [0, 1].into_iter().for_each(|player| table.does(player, Deed::AcceptTrade(true)));
    assert_eq!(
        [0, 1].map(|at| Vec::from_iter(table.players[at].1.carried().map(|it| it.guid))),
        [[items[1]], [items[0]]]
    );
    table.does(1, Deed::CloseTrade);
    assert_eq!(acceptances(&table), [None, None]);
}
