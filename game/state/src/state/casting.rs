//! The spellbook, the spell bars and casting. The server checks mana, range and components.

use std::time::Duration;

use storm_dat::Spell;
use storm_net::{CombatAction, OptionAction};

use super::State;
use super::fighting::Aim;
use crate::spells::{self, Need, Stock};

/// The longest spells take some eight seconds, and the server may turn the player twice.
const PATIENCE: Duration = Duration::from_secs(15);
/// The first bit of a spellbook filter's levels.
const FIRST_LEVEL: u32 = 0x10;

#[derive(Default)]
pub(super) struct Casting {
    /// With when to give up waiting for its end.
    spell: Option<(u32, Duration)>,
    bar: usize,
    place: usize,
}

impl State {
    /// The id of the spell that is being cast.
    pub fn casting(&self) -> Option<u32> {
        self.casting.spell.filter(|it| self.now < it.1).map(|it| it.0)
    }

    /// The known spells that pass [the filter](storm_net::Options::spellbook_filter), in the original's order.
    pub fn spellbook(&self) -> impl Iterator<Item = (u32, &Spell)> {
        let filter = self.options.spellbook_filter;
        let is_shown = move |spell: &Spell| {
            let school = spells::School::numbered(spell.school).is_none_or(|school| filter & school.filter_bit() != 0);
            school && filter & FIRST_LEVEL << (spells::spell_level(spell) - 1) != 0
        };
        self.tables.spells().filter(move |(id, spell)| self.character.spells().contains(id) && is_shown(spell))
    }

    /// The bar that is shown and the chosen place on it, both from 0.
    pub fn chosen_place(&self) -> (usize, usize) {
        (self.casting.bar, self.casting.place.min(self.spell_bar().len().saturating_sub(1)))
    }

    /// The ids of the spells on the bar that is shown.
    pub fn spell_bar(&self) -> &[u32] {
        &self.options.spell_bars[self.casting.bar]
    }

    /// What the player needs to cast a spell, with what it has. A server may waive them all. This allocates.
    pub fn needs(&self, spell: u32) -> Vec<Need<'_>> {
        let Some(spell) = self.tables.spell(spell) else { return Vec::new() };
        let has_focus = spells::School::numbered(spell.school).is_some_and(|school| {
            let is_focus = |class: u32| class == school.focus();
            self.player.is_some_and(|player| self.contents(player).any(|it| is_focus(it.weenie.class)))
                || self.character.number(school.infusion()) > 0
        });
        spells::needs(spell, &self.lobby.characters.account, has_focus, &self.tables, |class| self.count_of(class))
    }

    /// The components that the player carries or wants to keep in stock, by kind and name. This allocates.
    pub fn components(&self) -> Vec<Stock<'_>> {
        let stock = self.tables.components().map(|(class, component)| {
            let wanted = self.options.wanted_components.iter().find(|it| it.0 == class).map_or(0, |it| it.1);
            Stock { class, component, held: self.count_of(class), wanted }
        });
        let mut stock = Vec::from_iter(stock.filter(|it| it.held > 0 || it.wanted > 0));
        stock.sort_by_key(|it| (it.component.kind, &it.component.name));
        stock
    }

    fn count_of(&self, class: u32) -> u32 {
        self.carried().filter(|it| it.weenie.class == class).map(|it| it.weenie.count()).sum()
    }

    pub(super) fn cast(&mut self, spell: u32, target: Option<u32>) {
        if !self.character.spells().contains(&spell) {
            return self.chat.note("You do not know that spell.");
        }
        let target = match self.tables.spell(spell) {
            Some(it) if it.flags & Spell::ON_SELF != 0 => self.player,
            Some(it) if it.target_type == 0 => None,
            Some(it) if target.is_none() => return self.chat.note(format!("Select what to cast {} on.", it.name)),
            _ => target,
        };
        self.aim_at(Aim::Cast(
            target.map_or(CombatAction::Cast(spell), |target| CombatAction::CastAt { target, spell }),
        ));
    }

    pub(super) fn start_casting(&mut self, action: CombatAction) {
        self.note_casting(action);
        self.send(action);
    }

    pub(super) fn note_casting(&mut self, action: CombatAction) {
        let (CombatAction::Cast(spell) | CombatAction::CastAt { spell, .. }) = action else { return };
        (self.casting.spell, self.revision) = (Some((spell, self.now + PATIENCE)), self.revision + 1);
        // A bolt may still be on its way while the player heals itself.
        if let CombatAction::CastAt { target, .. } = action
            && self.is_foe(target)
        {
            self.fight.target = Some(target);
        }
    }

    /// The server ends a spell as it ends a use.
    pub(super) fn end_use(&mut self) {
        self.casting.spell = None;
        self.errands.end_use();
    }

    /// Both wrap round.
    pub(super) fn choose_place(&mut self, bar: isize, place: isize) {
        self.casting.bar = bar.rem_euclid(self.options.spell_bars.len() as isize) as usize;
        self.casting.place = place.checked_rem_euclid(self.spell_bar().len() as isize).unwrap_or(0) as usize;
    }

    pub(super) fn cast_from_bar(&mut self, place: usize) {
        if let Some(&spell) = self.spell_bar().get(place) {
            self.casting.place = place;
            self.cast(spell, self.selection);
        }
    }

    pub(super) fn put_on_bar(&mut self, spell: u32, bar: u32, place: Option<u32>) {
        let Some(spells) = self.options.spell_bars.get(bar as usize) else { return };
        let others = spells.iter().filter(|&&it| it != spell).count();
        if others < spells.len() {
            self.set_option(OptionAction::RemoveFromBar { spell, bar });
        }
        if let Some(place) = place.filter(|_| self.character.spells().contains(&spell)) {
            self.set_option(OptionAction::AddToBar { spell, place: place.min(others as u32), bar });
        }
    }
}
