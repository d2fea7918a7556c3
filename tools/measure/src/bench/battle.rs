//! The script of `battle`: the whole game's frame, fed with a server's messages, and seen as `crowd` is.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use storm_frame::{Engine, Viewpoint};
use storm_geometry::Place;
use storm_host::{Battle, Host, Sightings};
use storm_launch::Launch;
use storm_link::Link;
use storm_net::{Change, CombatNews, Event, Height, InputError, Ledger, News, Phase, Request};
use storm_render::Delivery;
use storm_state::{Deed, Source, Wish};

use super::played::{Fit, Played, Setting};
use super::script::Script;
use crate::route::Route;

/// The offline world describes the player, and the battle says all the rest. Neither hears the player.
struct Front {
    host: Host,
    battle: Battle,
    ledger: Ledger,
    opening: Option<Event>,
    /// Set by an event that needs memory of its own: an object that comes or goes, or a line of chat.
    has_news: Arc<AtomicBool>,
}

impl Link for Front {
    fn source(&self) -> Source {
        Source::Server
    }

    fn advance(&mut self, seconds: f32, sightings: &Sightings<'_>) {
        self.battle.update(seconds, sightings);
    }

    fn poll(&mut self) -> Option<Event> {
        loop {
            let Some(event) = self.opening.take().or_else(|| self.ledger.poll()) else {
                self.ledger.accept(Duration::ZERO, self.host.poll().or_else(|| self.battle.poll())?);
                continue;
            };
            let is_blow = matches!(event, Event::News(News::Combat(CombatNews::Dealt(_) | CombatNews::Taken(_))));
            let is_news =
                is_blow || matches!(event, Event::Create(_) | Event::Change(_, Change::Delete) | Event::Chat(_));
            self.has_news.fetch_or(is_news, Ordering::Relaxed);
            return Some(event);
        }
    }

    fn request(&mut self, _: Request) -> Result<(), InputError> {
        Ok(())
    }
}

/// Its CPU time ends with the recorded commands, as that of `crowd` does.
pub(super) struct Fought {
    played: Played,
    route: Route,
    start: Route,
    has_news: Arc<AtomicBool>,
}

impl Fought {
    pub(super) fn new(launch: &Launch, engine: &mut Engine, place: Place, route: Route, fit: Fit<'_>) -> Result<Self> {
        let has_news = Arc::<AtomicBool>::default();
        let front = Front {
            host: Host::default().with_traveller(place, 0),
            battle: Battle::new(place.position(), crate::ground_of(&engine.world.land)),
            ledger: Ledger::for_playing(),
            opening: Some(Event::Phase(Phase::Playing)),
            has_news: has_news.clone(),
        };

        let mut played = Played::new(launch, engine, Box::new(front), place, Setting::TOWN, fit)?;
        [Wish::Select(Some(Battle::OWN_FOE)), Wish::Do(Deed::Attack(Height::Middle))]
            .into_iter()
            .for_each(|it| played.play.grant(it));
        ensure!(played.play.mirror.state.is_fighting(), "the player has not joined the battle");
        Ok(Self { played, start: route.clone(), route, has_news })
    }
}

impl Script for Fought {
    fn rewind(&mut self) {
        self.route = self.start.clone();
    }

    fn load(&mut self, engine: &mut Engine, _: f32) -> Result<bool> {
        self.played.play.mirror.finish_loading(self.route.eye, engine)
    }

    fn record(&mut self, engine: &mut Engine, progress: f32, size: [u32; 2]) -> Result<u32> {
        (self.route.progress, self.route.size) = (progress, size);
        self.played.play.staged_shot = Some(self.route.shot(&engine.world));
        self.has_news.store(false, Ordering::Relaxed);
        self.played.record(engine, progress, size)
    }

    fn was_steady(&self) -> bool {
        self.played.was_steady() && !self.has_news.load(Ordering::Relaxed)
    }

    fn deliver(&mut self, engine: &mut Engine, delivery: Delivery<'_>) -> Result<()> {
        self.played.deliver(engine, delivery)
    }
}
