//! Corpses, the player's death, and the lifestone.

use storm_demo::command::{self, effect, seconds, sound};
use storm_demo::{Good, Magic, Outfit};
use storm_geometry::{Place, behaviour, state};
use storm_net::key::integer;
use storm_net::{
    Change, CombatMode, CombatNews, Enchantment, ItemNews, Layer, MagicNews, Object, Vital, WorldMessage, item_type,
};

use crate::bestiary::Kind;
use crate::items::{ROOM, Site};
use crate::messages::{appearance, change, doing, marked, moves, plain_text, shows, sounds, thing};
use crate::task::Hint;
use crate::{FIRST_CORPSE, HUMAN, Host, PLAYER};

/// Each death takes so many hundredths from vitals and skills, up to the most.
const VITAE_LOSS: u32 = 5;
const MOST_VITAE_LOSS: u32 = 30;
/// The experience that wins back one hundredth.
const VITAE_PRICE: i64 = 500;
/// As on ACE: the seconds that the player lies dead, and then stands at the lifestone before its vitals come back.
const LYING: f32 = seconds::DEATH + 1.0;
const WAKING: f32 = 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Corpse {
    /// `None` for the player's own.
    pub(crate) kind: Option<&'static Kind>,
    pub(crate) place: Place,
}

/// What the player waits for, with the seconds left.
#[derive(Clone, Copy)]
pub(crate) enum Fate {
    Death(f32),
    Waking(f32),
    Recall(f32),
}

impl Corpse {
    pub(crate) fn creation(&self, guid: u32) -> Object {
        let name = self.kind.map_or("Your Corpse".into(), |kind| format!("Corpse of {}", kind.name));
        let body = thing(guid, &name, self.kind.map_or(HUMAN, |kind| kind.beast.body()), self.place);
        let mut it = marked(
            body,
            state::ETHEREAL | state::IGNORES_COLLISIONS,
            behaviour::STUCK | behaviour::OPENABLE | behaviour::CORPSE,
        );
        (it.physics.motion, it.physics.scale) =
            (Some(doing(command::AT_PEACE, Some(command::DEAD))), self.kind.map(|it| it.scale));
        (it.weenie.item_type, it.weenie.icon) =
            (item_type::CONTAINER, self.kind.map_or(Good::Sack.icon(), |it| it.beast.icon()));
        [it.weenie.item_capacity, it.weenie.container_capacity] = ROOM.map(Some);
        match self.kind {
            Some(_) => it.weenie.radar_behaviour = None,
            None => it.appearance = appearance(&Outfit::of([Good::Shirt, Good::Breeches, Good::Boots])),
        }
        it
    }
}

/// The weakness of one who has lost so many hundredths.
pub(crate) fn vitae(loss: u32) -> Enchantment {
    Enchantment {
        id: Layer { spell: Magic::Vitae as u16, layer: 0 },
        category: Magic::Vitae.record().category as u16,
        duration: -1.0,
        caster: PLAYER,
        flags: Enchantment::VITAE
            | Enchantment::MULTIPLIES
            | Enchantment::ON_ALL
            | Enchantment::ON_VITAL
            | Enchantment::ON_SKILL,
        value: 1.0 - loss as f32 / 100.0,
        ..Enchantment::default()
    }
}

impl Host {
    pub(crate) fn is_alive(&self) -> bool {
        !matches!(self.fate, Some(Fate::Death(_) | Fate::Waking(_)))
    }

    fn lay(&mut self, corpse: Corpse) -> u32 {
        self.items_made += 1;
        let guid = FIRST_CORPSE + self.items_made;
        self.corpses.insert(guid, corpse);
        let is_near =
            self.viewer.is_some_and(|feet| feet.cell.landblock().rings_from(corpse.place.cell.landblock()) <= 1);
        self.messages.extend(is_near.then(|| WorldMessage::Create(Box::new(corpse.creation(guid)))));
        guid
    }

    pub(crate) fn leave_corpse(&mut self, kind: &'static Kind, place: Place, prize: Option<Good>) {
        let corpse = self.lay(Corpse { kind: Some(kind), place });
        for (good, most, chance) in prize.map(|good| (good, 1, 1.0)).into_iter().chain(kind.loot.iter().copied()) {
            if self.dice.chance(chance) {
                let count = (most as f32 * self.dice.between(0.4, 1.0)).ceil() as u32;
                self.stock(good, count, Site::In(corpse));
            }
        }
        self.has_progressed = true;
        self.hint(Hint::Loot);
    }

    pub(crate) fn clear_monsters_corpses(&mut self) {
        let guids = Vec::from_iter(self.corpses.iter().filter(|(_, it)| it.kind.is_some()).map(|(&guid, _)| guid));
        guids.into_iter().for_each(|guid| self.remove_corpse(guid));
    }

    fn remove_corpse(&mut self, guid: u32) {
        self.contents(guid).into_iter().for_each(|inside| self.resize(inside.guid, 0));
        self.corpses.remove(&guid);
        self.messages.push_back(change(guid, Change::Delete));
    }

    /// An empty corpse goes with it.
    pub(crate) fn close_container(&mut self) {
        let Some(guid) = self.open.take() else { return };
        self.messages.push_back(ItemNews::Closed(guid).into());
        if self.corpses.contains_key(&guid) && self.contents(guid).is_empty() {
            self.remove_corpse(guid);
        }
    }

    pub(crate) fn die(&mut self, sentence: String) {
        self.messages.push_back(CombatNews::Died(sentence).into());
        self.drain(Vital::Health, u32::MAX);
        self.turn_back();
        self.close_container();
        let stance = self.stance();
        self.fate = Some(Fate::Death(LYING));
        self.take_stance(CombatMode::Peace);
        self.messages.push_back(moves(PLAYER, doing(stance, Some(command::DEAD))));
        self.character.enchantments.clear();
        self.messages.push_back(MagicNews::Purged { harmful_only: false }.into());
        self.owe_vitae(self.vitae_debt + VITAE_PRICE * i64::from(VITAE_LOSS));
        self.messages.push_back(MagicNews::Enchanted(vec![vitae(self.vitae_loss())]).into());
        for vital in [Vital::Stamina, Vital::Mana] {
            self.drain(vital, self.character.vitals[vital.index()].current.saturating_sub(self.most(vital)));
        }
        self.has_progressed = true;
    }

    /// How much of a vital one has who has been dead.
    pub(crate) fn on_waking(&self, vital: Vital) -> u32 {
        self.most(vital) * 3 / 4
    }

    /// In hundredths.
    pub(crate) fn vitae_loss(&self) -> u32 {
        ((self.vitae_debt + VITAE_PRICE - 1) / VITAE_PRICE) as u32
    }

    pub(crate) fn owe_vitae(&mut self, debt: i64) {
        self.vitae_debt = debt.clamp(0, VITAE_PRICE * i64::from(MOST_VITAE_LOSS));
    }

    pub(crate) fn repay_vitae(&mut self, experience: i64) {
        let before = self.vitae_loss();
        self.owe_vitae(self.vitae_debt - experience);
        match self.vitae_loss() {
            loss if loss == before => {}
            0 => self
                .messages
                .extend([MagicNews::Dispelled(vec![vitae(0).id]).into(), plain_text("You are whole again.")]),
            loss => self.messages.push_back(MagicNews::Enchanted(vec![vitae(loss)]).into()),
        }
    }

    pub(crate) fn start_recall(&mut self) {
        if self.fate.is_none() {
            self.take_stance(CombatMode::Peace);
            self.fate = Some(Fate::Recall(seconds::RECALL));
            self.messages.push_back(plain_text("You are recalling to the lifestone."));
            self.make_gesture(PLAYER, command::AT_PEACE, command::RECALL);
        }
    }

    pub(crate) fn touch_lifestone(&mut self) {
        self.take_stance(CombatMode::Peace);
        self.make_gesture(PLAYER, command::AT_PEACE, command::BIND);
        self.messages.extend([sounds(PLAYER, sound::LIFESTONE), shows(PLAYER, effect::PROTECT)]);
        self.messages.push_back(plain_text(
            "The lifestone restores you. You will wake here if you die, and /lifestone brings you here.",
        ));
        Vital::ALL.into_iter().for_each(|vital| _ = self.restore(vital, u32::MAX));
    }

    pub(crate) fn send_home(&mut self) {
        self.market
            .as_ref()
            .map(|market| market.sanctuary)
            .or(self.start)
            .into_iter()
            .for_each(|it| self.send_player_to(it));
    }

    pub(crate) fn meet_fate(&mut self, dt: f32) {
        let Some(Fate::Death(left) | Fate::Waking(left) | Fate::Recall(left)) = &mut self.fate else { return };
        *left -= dt;
        if *left > 0.0 {
            return;
        }
        match self.fate.take() {
            Some(Fate::Death(_)) => {
                self.fate = Some(Fate::Waking(WAKING));
                self.drop_coins();
                self.send_home();
                self.messages.push_back(moves(PLAYER, doing(command::AT_PEACE, None)));
            }
            Some(Fate::Waking(_)) => {
                for vital in Vital::ALL {
                    self.character.vitals[vital.index()].current = 0;
                    self.restore(vital, self.on_waking(vital));
                }
                (self.calm, self.resting) = (f32::INFINITY, 0.0);
                self.hint(Hint::Death);
            }
            _ => self.send_home(),
        }
    }

    /// Half of them stay on a corpse.
    fn drop_coins(&mut self) {
        let lost =
            (self.character.properties.integer(integer::COINS) as u32 / 2).min(Good::Coin.make().largest_stack.into());
        let Some(place) = self.whereabouts().filter(|_| lost > 0) else { return };
        self.pay(lost);
        let corpse = self.lay(Corpse { kind: None, place });
        self.stock(Good::Coin, lost, Site::In(corpse));
        self.messages.push_back(plain_text(&format!("You have left {lost} pyreals on your corpse.")));
        self.tally();
    }
}
