//! What the player learns by looking closely.

use storm_net::key::{integer, text};
use storm_net::{Appraisal, CreatureProfile, Vital};

use crate::blows::KEENNESS;
use crate::vendor::ware;
use crate::{CAPTAIN, FIRST_PERSON, Host, MERCHANT, PEDLAR, PLAYER, wares};

impl Host {
    pub(crate) fn appraise(&mut self, guid: u32) {
        let mut it = Appraisal { guid, has_succeeded: true, ..Appraisal::default() };
        match self.item(guid).map(|item| item.good).ok().or(ware(guid)) {
            Some(good) => {
                it = wares::appraisal(guid, good);
                it.weapon.iter_mut().filter(|_| self.is_keen(guid)).for_each(|weapon| weapon.damage += KEENNESS);
            }
            None if let Some(monster) = self.monster(guid) => {
                it.properties.integers.insert(integer::LEVEL, monster.kind().level);
                it.creature = Some(CreatureProfile {
                    health: monster.health,
                    most_health: monster.kind().health,
                    ..CreatureProfile::default()
                });
            }
            None if guid == 0 => return,
            None if guid == PLAYER => {
                let (health, most_health) = (self.character.vitals[0].current, self.most(Vital::Health));
                it.creature = Some(CreatureProfile { health, most_health, ..CreatureProfile::default() });
            }
            None if guid >= FIRST_PERSON || [MERCHANT, PEDLAR, CAPTAIN].contains(&guid) => {
                it.creature = Some(CreatureProfile { health: 60, most_health: 60, ..CreatureProfile::default() });
            }
            None => _ = it.properties.texts.insert(text::USE, "Use it by double-clicking it.".into()),
        }
        self.messages.push_back(it.into());
    }
}
