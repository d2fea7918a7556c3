//! What a server drops without a word.

use std::path::Path;
use std::sync::Arc;

use storm_dat::Dats;
use storm_geometry::CellId;
use storm_jobs::Pool;
use storm_link::Link;
use storm_net::{Event, InputError, Location, Object, Phase, Request, Weenie};
use storm_script::{Bot, Pace};
use storm_state::Source;
use storm_world::Land;

/// A server that says these things, and then nothing.
struct Says(std::vec::IntoIter<Event>);

impl Link for Says {
    fn source(&self) -> Source {
        Source::Server
    }

    fn poll(&mut self) -> Option<Event> {
        self.0.next()
    }

    fn request(&mut self, _: Request) -> Result<(), InputError> {
        Ok(())
    }
}

#[test]
fn a_creature_that_has_long_been_out_of_view_is_gone() {
    let folder = storm_demo::cached(Path::new(env!("CARGO_TARGET_TMPDIR")), storm_demo::Scale::Normal, &Pool::new(1));
    let land = Arc::new(Land::open(Arc::new(Dats::open(folder.unwrap()).unwrap())).unwrap());
    let town = storm_demo::place("town").unwrap();
    let creature = |guid: u32, cell: CellId| {
        let weenie = Weenie { item_type: Weenie::CREATURE, ..Weenie::default() };
        let mut object = Object { guid, weenie, ..Object::default() };
        object.physics.location = Some(Location::new(cell, &town.pose));
        Event::Create(Box::new(object))
    };
    let events = vec![Event::Phase(Phase::Playing), creature(7, town.cell), creature(8, CellId(0x1010_0001))];
    let mut out = Vec::new();
    let mut bot = Bot::new(land, Box::new(Says(events.into_iter())), town, Pace::Simulated, &mut out).unwrap();
    bot.obey(r#"{"do": "wait", "event": "gone"}"#).unwrap();
    drop(bot);
    let out = String::from_utf8(out).unwrap();
    let gone = Vec::from_iter(out.lines().filter(|line| line.starts_with(r#"{"event":"gone""#)));
    assert!(gone.len() == 1 && gone[0].contains("0x00000008"), "{out}");
}
