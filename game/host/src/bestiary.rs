//! What each kind of monster can do, and where they stand.

use storm_demo::{Beast, Good, Lair};
use storm_geometry::{Place, heading_of};

/// Damage types.
pub(crate) const SLASHING: u32 = 0x1;
pub(crate) const PIERCING: u32 = 0x2;
pub(crate) const BLUDGEONING: u32 = 0x4;
const FIRE: u32 = 0x10;

pub(crate) struct Kind {
    pub(crate) name: &'static str,
    pub(crate) beast: Beast,
    pub(crate) scale: f32,
    pub(crate) level: i32,
    pub(crate) health: u32,
    pub(crate) armour: f32,
    /// Its skills.
    pub(crate) attack: f32,
    pub(crate) defence: f32,
    /// The most that a blow or bolt does.
    pub(crate) damage: f32,
    pub(crate) damage_type: u32,
    /// Seconds from the start of one attack to the next.
    pub(crate) period: f32,
    /// Metres between its feet and its victim's. One that reaches beyond [`Kind::ARM`] casts.
    pub(crate) reach: f32,
    /// In metres a second.
    pub(crate) speed: f32,
    pub(crate) experience: i64,
    /// Each with the most of it, and its chance.
    pub(crate) loot: &'static [(Good, u32, f32)],
}

impl Kind {
    const ARM: f32 = 3.0;

    pub(crate) fn casts(&self) -> bool {
        self.reach > Self::ARM
    }
}

#[rustfmt::skip]
pub(crate) static KINDS: [Kind; 4] = {
    use Good::*;
    [
        Kind {
            name: "Cave Spider", beast: Beast::Spider, scale: 1.0, level: 6, health: 45, armour: 10.0, attack: 70.0, defence: 30.0,
            damage: 10.0, damage_type: PIERCING, period: 1.8, reach: 2.0, speed: 4.8, experience: 1500,
            loot: &[(Silk, 2, 1.0), (Coin, 40, 0.6), (Nettle, 5, 0.4)],
        },
        Kind {
            name: "Restless Skeleton", beast: Beast::Skeleton, scale: 1.0, level: 11, health: 80, armour: 30.0, attack: 85.0, defence: 45.0,
            damage: 18.0, damage_type: SLASHING, period: 2.2, reach: 2.1, speed: 4.0, experience: 3000,
            loot: &[(Coin, 160, 1.0), (HealingPotion, 2, 0.7), (Arrow, 25, 0.5), (RustySword, 1, 0.3), (Emerald, 1, 0.15)],
        },
        Kind {
            name: "Ember Wisp", beast: Beast::Wisp, scale: 1.0, level: 10, health: 55, armour: 0.0, attack: 0.0, defence: 55.0,
            damage: 14.0, damage_type: FIRE, period: 3.5, reach: 14.0, speed: 3.0, experience: 2600,
            loot: &[(ManaPotion, 2, 1.0), (Sulphur, 6, 0.7), (LeadScarab, 3, 0.5)],
        },
        Kind {
            name: "Stone Warden", beast: Beast::Golem, scale: 1.55, level: 18, health: 320, armour: 60.0, attack: 100.0, defence: 45.0,
            damage: 34.0, damage_type: BLUDGEONING, period: 2.8, reach: 2.6, speed: 3.4, experience: 16_000,
            loot: &[(Heart, 1, 1.0), (Coin, 1200, 1.0), (Emerald, 3, 1.0), (HomewardScroll, 1, 1.0)],
        },
    ]
};

/// Where a monster keeps watch, and what it has besides its kind's loot.
pub(crate) struct Post {
    pub(crate) kind: &'static Kind,
    pub(crate) place: Place,
    pub(crate) prize: Option<Good>,
}

/// They grow harder along `way`, and the Warden comes first. Saved progress counts on their order.
pub(crate) fn posts(lair: &Lair, way: &[usize]) -> Vec<Post> {
    let [spider, skeleton, wisp, warden] = &KINDS;
    let groups: [(&[&Kind], _); 9] = [
        (&[spider], None),
        (&[spider], None),
        (&[spider, spider], None),
        (&[skeleton], Some(Good::YewBow)),
        (&[wisp], Some(Good::FrostScroll)),
        (&[skeleton, spider], None),
        (&[wisp, spider], None),
        (&[skeleton], Some(Good::Amulet)),
        (&[skeleton, wisp], None),
    ];
    let post = |step: usize, kind, offset, prize| {
        let [here, before] = [step, step - 1].map(|it| lair.place(way[it], [0.0; 2], 0.0).pose.origin);
        Post { kind, place: lair.place(way[step], offset, heading_of(before - here)), prize }
    };
    let mut posts = vec![post(way.len() - 1, warden, [0.0; 2], None)];
    for (index, (kinds, prize)) in groups.iter().enumerate() {
        let step = 3 + index * (way.len() - 7) / (groups.len() - 1);
        posts.extend(
            kinds.iter().zip([[-0.7, 0.7], [0.9, -0.9]]).map(|(&kind, offset)| post(step, kind, offset, *prize)),
        );
    }
    // Those who stray from the way find something too.
    let astray = way.iter().skip(4).flat_map(|&room| lair.neighbours(room)).flat_map(|room| lair.neighbours(room));
    let astray = astray.filter(|&room| !way.contains(&room) && lair.neighbours(room).all(|it| !way.contains(&it)));
    let lurker = |(room, kind)| Post { kind, place: lair.place(room, [0.0; 2], 0.0), prize: Some(Good::Emerald) };
    posts.extend(astray.step_by(5).zip([spider, skeleton, spider, wisp, skeleton]).map(lurker));
    posts
}
