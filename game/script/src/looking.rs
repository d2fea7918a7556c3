//! What the player knows, as JSON.

use std::fmt::Debug;

use anyhow::Result;
use serde_json::{Value, json};
use storm_geometry::behaviour;
use storm_state::{Object, Statistic, Vital};

use crate::Bot;
use crate::finding::named;

const KINDS: [(u32, &str); 6] = [
    (behaviour::PLAYER, "player"),
    (behaviour::VENDOR, "vendor"),
    (behaviour::CORPSE, "corpse"),
    (behaviour::DOOR, "door"),
    (behaviour::PORTAL, "portal"),
    (behaviour::LIFESTONE, "lifestone"),
];

pub(crate) fn id(guid: u32) -> String {
    format!("0x{guid:08X}")
}

/// A variant's name.
pub(crate) fn word(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// To the centimetre.
fn rounded(number: f32) -> f64 {
    (f64::from(number) * 100.0).round() / 100.0
}

fn list(values: impl Iterator<Item = Value>) -> Value {
    values.collect()
}

impl Bot<'_> {
    pub(crate) fn look(&self, at: &str) -> Result<Value> {
        let views = [
            (Self::own as fn(&Self) -> Value, "self"),
            (Self::pack, "pack"),
            (Self::near, "near"),
            (Self::spells, "spells"),
            (Self::container, "container"),
            (Self::vendor, "vendor"),
            (Self::trade, "trade"),
            (Self::fellowship, "fellowship"),
            (Self::company, "company"),
        ];
        Ok(named("view", at, views)?(self))
    }

    pub(crate) fn item(&self, it: &Object) -> Value {
        let (weenie, is_worn) = (&it.weenie, self.state().worn_slots(it.guid).is_some());
        json!({"guid": id(it.guid), "name": weenie.name, "count": weenie.count(), "value": weenie.value, "worn": is_worn})
    }

    pub(crate) fn place(&self) -> Value {
        let Some(place) = self.play.place() else { return json!({}) };
        json!({"place": place.to_string(), "point": place.pose.origin.as_array().map(rounded)})
    }

    fn own(&self) -> Value {
        let (state, it, mut all) = (self.state(), &self.state().character, self.place());
        let effects = it.effects(state.now()).map(|it| {
            let (name, seconds) = (state.tables.spell_name(it.spell), it.seconds_left.map(f64::round));
            json!({"name": name, "seconds": seconds, "overridden": it.is_overridden})
        });
        all["self"] = json!({
            "guid": state.player.map(id), "name": it.name(), "level": it.level().number, "mode": word(state.mode()),
            "experience": it.level().experience, "unspent": it.unspent_experience(), "credits": it.skill_credits(),
            "coins": it.coins(), "burden": it.burden().load, "vitae": rounded(it.vitae()), "effects": list(effects),
            "skills": Value::from_iter(it.skills().map(|skill| (skill.name, skill.figure.value))),
            "selection": state.selection.map(id),
        });
        for vital in Vital::ALL {
            all["self"][vital.name().to_lowercase()] =
                json!([it.current(vital), it.figure(Statistic::Vital(vital)).value]);
        }
        all
    }

    fn pack(&self) -> Value {
        json!({"items": list(self.state().carried().map(|it| self.item(it)))})
    }

    fn near(&self) -> Value {
        let (state, mut near) = (self.state(), Vec::from_iter(self.play.around()));
        near.sort_by_key(|(it, metres)| (metres.to_bits(), it.guid));
        let things = near.into_iter().filter_map(|(it, metres)| {
            let kind = match KINDS.iter().find(|kind| it.weenie.is(kind.0)) {
                Some(kind) => kind.1,
                None if state.is_foe(it.guid) => "monster",
                None if state.is_alive(it.guid) => "person",
                None if state.is_loose(it.guid) => "item",
                None => "thing",
            };
            let there = self.play.mirror.actors.figure(it.guid)?.place.position();
            let point = there.seen_from(self.play.place()?.cell.landblock()).as_array().map(rounded);
            Some(json!({"guid": id(it.guid), "name": it.weenie.name, "kind": kind, "metres": rounded(metres), "point": point}))
        });
        json!({"things": list(things)})
    }

    fn spells(&self) -> Value {
        let state = self.state();
        let spell = |&id: &u32| json!({"id": id, "name": state.tables.spell_name(id), "mana": state.tables.spell(id).map(|it| it.mana)});
        json!({"spells": list(state.character.spells().iter().map(spell))})
    }

    fn container(&self) -> Value {
        let items =
            self.state().open_container().map(|it| list(self.state().contents(it.guid).map(|it| self.item(it))));
        json!({"items": items})
    }

    fn vendor(&self) -> Value {
        let wares =
            self.state().vendor.as_ref().map(|vendor| {
                list(vendor.stock.iter().map(
                    |it| json!({"guid": id(it.guid), "name": it.weenie.name, "price": vendor.price(&it.weenie, 1)}),
                ))
            });
        json!({"wares": wares})
    }

    pub(crate) fn trade(&self) -> Value {
        let side = |guids: &[u32]| {
            list(guids.iter().filter_map(|&guid| self.state().objects.get(guid)).map(|it| self.item(it)))
        };
        let trade = self.state().trade.as_ref().map(|it| {
            json!({
                "partner": id(it.partner), "own": side(&it.own), "theirs": side(&it.theirs),
                "accepted": it.has_accepted, "partner_accepted": it.has_partner_accepted,
            })
        });
        json!({"trade": trade})
    }

    pub(crate) fn fellowship(&self) -> Value {
        let fellowship = self.state().company.fellowship.as_ref().map(|it| {
            let fellows = it.fellows.iter().map(|it| {
                let [health, stamina, mana] = [0, 1, 2].map(|vital| [it.current[vital], it.most[vital]]);
                json!({"guid": id(it.guid), "name": it.name.as_str(), "level": it.level, "health": health, "stamina": stamina, "mana": mana})
            });
            json!({"name": it.name, "leader": id(it.leader), "fellows": list(fellows)})
        });
        json!({"fellowship": fellowship})
    }

    fn company(&self) -> Value {
        let it = &self.state().company;
        let members = it.allegiance.members.iter();
        json!({
            "allegiance": list(members.map(|it| json!({"guid": id(it.guid), "name": it.name, "patron": id(it.patron), "online": it.is_online}))),
            "friends": list(it.friends.iter().map(|it| json!({"name": it.name, "online": it.is_online}))),
            "squelched": list(it.squelches.iter().map(|it| json!(it.name))),
        })
    }

    pub(crate) fn characters(&self) -> Value {
        json!({"names": list(self.state().lobby.characters.characters.iter().map(|it| json!(it.name)))})
    }
}
