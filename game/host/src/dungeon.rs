//! The dungeon's monsters and waymarks. Only those near the player exist for it, and only those take any time.

use std::collections::VecDeque;

use storm_demo::Lair;
use storm_geometry::{Place, Position, behaviour, heading_of, state};
use storm_net::{Change, WorldMessage};
use ultraviolet::Vec3;

use crate::bestiary::posts;
use crate::messages::{change, thing};
use crate::monster::{Monster, Mood, Quarry};
use crate::task::Hint;
use crate::{FIRST_MONSTER, FIRST_WAYMARK, Host};

/// Things are shown so many rooms from the player, and removed one room farther.
const RANGE: u16 = 6;
/// Monsters that are nearer to each other push each other aside.
const ELBOW_ROOM: f32 = 1.5;
/// In metres a second.
const SHOVE: f32 = 1.5;
/// Its place among the monsters.
const WARDEN: usize = 0;
/// Metres east and north of the entrance.
const FIRST_WAYMARK_OFFSET: [f32; 2] = [1.3, -1.3];

pub(crate) struct Dungeon {
    pub(crate) lair: Lair,
    pub(crate) monsters: Vec<Monster>,
    /// Each with whether it is shown.
    waymarks: Vec<(Place, bool)>,
    /// The player's, if it is in here.
    room: Option<usize>,
    /// Each room's distance from that.
    steps: Vec<u16>,
    queue: VecDeque<usize>,
}

impl Dungeon {
    pub(crate) fn new() -> Self {
        let lair = Lair::default();
        let way = lair.way();
        let middle = |room| lair.place(room, [0.0; 2], 0.0).pose.origin;
        let waymark = |pair: &[usize]| {
            let onward = middle(pair[1]) - middle(pair[0]);
            // The first lies ahead of one who has just arrived, and not beside its feet.
            let offset = if pair[0] == way[0] { FIRST_WAYMARK_OFFSET } else { (onward.xy() * 0.2).into() };
            (lair.place(pair[0], offset, heading_of(onward)), false)
        };
        Self {
            monsters: (FIRST_MONSTER..)
                .zip(posts(&lair, &way))
                .map(|(guid, post)| Monster::new(guid, post, &lair))
                .collect(),
            waymarks: way.windows(2).filter(|pair| !lair.is_ramp(pair[0])).map(waymark).collect(),
            room: None,
            steps: Vec::with_capacity(lair.rooms()),
            queue: VecDeque::with_capacity(lair.rooms()),
            lair,
        }
    }

    /// Shows what has come near the player, and removes what is far.
    fn follow(&mut self, room: Option<usize>, messages: &mut VecDeque<WorldMessage>) {
        self.room = room;
        room.inspect(|&room| self.lair.measure(room, &mut self.steps, &mut self.queue));
        let is_near = |feet: Position, is_shown: bool| {
            room.and(self.lair.room(feet.cell)).is_some_and(|it| self.steps[it] <= RANGE + u16::from(is_shown))
        };
        for monster in self.monsters.iter_mut().filter(|it| it.is_alive()) {
            if monster.is_shown && !is_near(monster.feet, true) {
                monster.hide(messages);
                monster.reset();
            }
            if !monster.is_shown && is_near(monster.feet, false) {
                monster.show(messages);
            }
        }
        for (guid, (place, is_shown)) in (FIRST_WAYMARK..).zip(&mut self.waymarks) {
            match (*is_shown, is_near(place.position(), *is_shown)) {
                (false, true) => {
                    let mut it = thing(guid, "Waymark", storm_demo::waymark(), *place);
                    it.physics.state = state::STATIC | state::ETHEREAL | state::IGNORES_COLLISIONS;
                    it.weenie.behaviour = behaviour::STUCK | behaviour::HIDDEN_FROM_INTERFACE;
                    messages.push_back(WorldMessage::Create(Box::new(it)));
                }
                (true, false) => messages.push_back(change(guid, Change::Delete)),
                _ => continue,
            }
            *is_shown = !*is_shown;
        }
    }

    fn shove(&self, index: usize) -> Vec3 {
        let own = &self.monsters[index];
        let others = self.monsters.iter().filter(|it| it.guid != own.guid && it.is_shown && it.is_alive());
        // Two in one spot part by their guids.
        let apart = |other: &Monster| {
            own.feet.point - other.feet.point + Vec3::unit_x() * if own.guid < other.guid { 0.01 } else { -0.01 }
        };
        others.map(apart).filter(|way| way.mag() < ELBOW_ROOM).map(|way| way.normalized() * SHOVE).sum()
    }
}

impl Host {
    /// One that the player can see and fight.
    pub(crate) fn monster(&self, guid: u32) -> Option<&Monster> {
        let monsters = &self.dungeon.as_ref()?.monsters;
        monsters.get(guid.wrapping_sub(FIRST_MONSTER) as usize).filter(|it| it.is_shown && it.is_alive())
    }

    /// Whether no wall is between the player and a point of the dungeon's floor.
    pub(crate) fn is_in_sight(&self, there: Position) -> bool {
        let both = self.dungeon.as_ref().filter(|it| it.room.is_some()).zip(self.viewer);
        both.is_some_and(|(dungeon, here)| dungeon.lair.is_clear(there.point, here.point, 0.0))
    }

    pub(crate) fn stir_dungeon(&mut self, dt: f32, feet: Position) {
        let Some(dungeon) = &self.dungeon else { return };
        let (room, count) = (dungeon.lair.room(feet.cell), dungeon.monsters.len());
        if room.is_some() && dungeon.room.is_none() {
            self.enter_dungeon();
        }
        self.dungeon.iter_mut().filter(|it| it.room != room).for_each(|it| it.follow(room, &mut self.messages));
        (0..count).for_each(|index| _ = self.stir_monster(index, dt, feet));
    }

    /// With the Warden's heart gone, given or lost, all its creatures rise again.
    fn enter_dungeon(&mut self) {
        let is_warden_slain = self.dungeon.as_ref().is_some_and(|it| it.monsters[WARDEN].mood == Mood::Slain);
        if is_warden_slain && self.is_every_heart_lost() {
            self.dungeon.iter_mut().flat_map(|it| &mut it.monsters).for_each(Monster::reset);
            self.clear_monsters_corpses();
        }
        self.hint(Hint::Dungeon);
    }

    fn stir_monster(&mut self, index: usize, dt: f32, feet: Position) -> Option<()> {
        let is_alive = self.is_alive();
        let dungeon = self.dungeon.as_mut().filter(|it| it.monsters[index].is_shown)?;
        let shove = if dungeon.monsters[index].mood == Mood::Hunting { dungeon.shove(index) } else { Vec3::zero() };
        let monster = &mut dungeon.monsters[index];
        let (guid, kind, place, prize) = (monster.guid, monster.kind(), monster.place(), monster.post.prize);
        match monster.mood {
            Mood::Dying(left) if left > dt => monster.mood = Mood::Dying(left - dt),
            Mood::Dying(_) => {
                monster.mood = Mood::Slain;
                monster.hide(&mut self.messages);
                self.leave_corpse(kind, place, prize);
            }
            before => {
                let quarry = Quarry { feet, is_alive, steps: &dungeon.steps };
                let is_due = monster.live(dt, shove, quarry, &dungeon.lair, &mut self.messages);
                if before == Mood::Watching && monster.mood == Mood::Hunting {
                    self.hint(if index == WARDEN { Hint::Warden } else { Hint::Fight });
                }
                is_due.then(|| self.suffer_attack(guid, kind, place.position()));
            }
        }
        Some(())
    }
}
