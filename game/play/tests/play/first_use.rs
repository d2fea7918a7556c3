//! What the first use of a monster, a spell or an effect costs a frame, in a battle where all of them are new.

use std::ops::Range;
use std::time::Duration;

use storm_actors::OWN_GUIDS;
use storm_dat::{Dat, SpellTable};
use storm_frame::Director;
use storm_host::{Battle, Host, Sightings};
use storm_jobs::Pool;
use storm_link::Link;
use storm_net::{Event, InputError, Ledger, Request};
use storm_state::{Outlook, Source};

use crate::stage::{Client, demo_land};

/// Says nothing of the battle until its first half second has passed.
struct Front {
    host: Host,
    battle: Battle,
    ledger: Ledger,
    peace: f32,
}

impl Link for Front {
    fn source(&self) -> Source {
        Source::Offline
    }

    fn advance(&mut self, seconds: f32, sightings: &Sightings<'_>) {
        self.peace -= seconds;
        self.battle.update(if self.peace > 0.0 { 0.0 } else { seconds }, sightings);
    }

    fn poll(&mut self) -> Option<Event> {
        loop {
            if let Some(event) = self.ledger.poll() {
                return Some(event);
            }
            let message = self.host.poll().or_else(|| (self.peace <= 0.0).then(|| self.battle.poll())?)?;
            self.ledger.accept(Duration::ZERO, message);
        }
    }

    fn request(&mut self, _: Request) -> Result<(), InputError> {
        Ok(())
    }
}

/// Where a dat is mapped. The system counts the pages of that which this process has touched.
struct Mapping(Range<usize>);

impl Mapping {
    fn of(dat: &Dat) -> Self {
        let mut inside = 0;
        dat.visit(&dat.entry(SpellTable::ID).unwrap().unwrap(), |bytes| inside = bytes.as_ptr().addr()).unwrap();
        let range = |line: &str| {
            let (from, to) = line.split(' ').next()?.split_once('-')?;
            Some(usize::from_str_radix(from, 16).ok()?..usize::from_str_radix(to, 16).ok()?)
        };
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        Self(maps.lines().filter_map(range).find(|it| it.contains(&inside)).unwrap())
    }

    /// In kB, since the last call.
    fn take_touched(&self) -> usize {
        let all = std::fs::read_to_string("/proc/self/smaps").unwrap();
        let own = all.split_once(&format!("{:x}-{:x} ", self.0.start, self.0.end)).unwrap().1;
        // SAFETY: the file is mapped read-only, so its pages come back as they were.
        assert_eq!(unsafe { libc::madvise(self.0.start as _, self.0.len(), libc::MADV_DONTNEED) }, 0);
        own.split_once("Rss:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }
}

#[test]
fn no_frame_of_a_new_battle_touches_the_files_and_emitters_are_made_only_beside_other_loading() {
    let (land, pool, start) = (demo_land(), Pool::new(1), storm_demo::place("town").unwrap());
    let (battle, mapping) = (Battle::new(start.position(), |_| start.pose.origin.z), Mapping::of(land.dats.portal()));
    let front =
        Front { host: Host::default().with_traveller(start, 0), battle, ledger: Ledger::for_playing(), peace: 0.5 };
    let mut client = Client::new(land, Box::new(front), start, &pool);
    (0..20).for_each(|_| client.frame(&pool));
    let (Client { game, world, live, .. }, mut outlook) = (&mut client, Outlook::default());
    let (mut by_jobs, mut sounds, mut emitters) = (0, 0, 0);
    game.seconds = 1.0 / 30.0;
    mapping.take_touched();
    for frame in 0..450 {
        let eye = game.advance(world, live, &pool).camera.eye;
        world.stream(eye.cell, 0, usize::MAX, &mut Vec::new(), &pool);
        live.relist(world, &pool);
        let seen = Vec::from_iter((0..).zip(live.entities()).filter(|it| !it.1.is_hidden).map(|it| it.0));
        game.mirror.actors.pose(live, &seen, &pool);
        sounds += game.mirror.actors.take_sounds().count();
        let (mut scene, state) = game.split();
        scene.survey(state, Some([0.5; 2]), &mut outlook);
        assert_eq!(mapping.take_touched(), 0, "frame {frame}");

        let jobs = (0..).take_while(|_| pool.run_background_job()).count();
        by_jobs += if jobs > 0 { mapping.take_touched() } else { 0 };
        let before = std::mem::replace(
            &mut emitters,
            live.entities().iter().filter(|it| OWN_GUIDS.contains(&it.guid())).count(),
        );
        // By then each kind has been seen, and what is left to come is a new peak of them.
        assert!(frame < 150 || jobs > 0 || emitters == before, "frame {frame} has made an emitter");
    }
    assert!(by_jobs > 100 && sounds > 100 && emitters > 50, "{by_jobs} kB, {sounds} sounds, {emitters} emitters");
}
