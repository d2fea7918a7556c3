//! From a name to a guid.

use anyhow::{Result, anyhow};
use storm_state::{Object, State, item_name};

use crate::Bot;

/// What is named may still be on its way from the server.
const PATIENCE: f32 = 3.0;

/// Which objects may be meant.
pub(crate) type Scope = (&'static str, fn(&State, &Object) -> bool);

pub(crate) const ANYWHERE: Scope = ("here", |_, _| true);
pub(crate) const CARRIED: Scope = ("in the packs", |state, it| state.is_carried(it.guid));
pub(crate) const WORN: Scope = ("being worn", |state, it| state.worn_slots(it.guid).is_some());
pub(crate) const LOOSE: Scope = ("to pick up", |state, it| state.is_loose(it.guid));
pub(crate) const ALIVE: Scope = ("alive here", |state, it| state.is_alive(it.guid));

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "")
}

/// 0 if `wanted` is the name, whatever its case and spacing, and 1 if it is part of it.
pub(crate) fn likeness(name: &str, wanted: &str) -> Option<u8> {
    let (name, wanted) = (letters(name), letters(wanted));
    (!wanted.is_empty() && name.contains(&wanted)).then_some((name != wanted).into())
}

/// The one of `all` whose name is most like `wanted`.
pub(crate) fn named<T, S: AsRef<str>>(kind: &str, wanted: &str, all: impl IntoIterator<Item = (T, S)>) -> Result<T> {
    let mut all = Vec::from_iter(all);
    let best = all.iter().enumerate().filter_map(|(index, it)| Some((likeness(it.1.as_ref(), wanted)?, index))).min();
    let Some((_, index)) = best else {
        let names = Vec::from_iter(all.iter().map(|it| it.1.as_ref())).join(", ");
        return Err(anyhow!(
            "there is no {kind} {wanted:?}; there are: {}",
            if all.is_empty() { "none" } else { &names }
        ));
    };
    Ok(all.swap_remove(index).0)
}

pub(crate) fn guid_in(text: &str) -> Option<u32> {
    u32::from_str_radix(text.trim().to_lowercase().strip_prefix("0x")?, 16).ok()
}

impl Bot<'_> {
    /// The best match; among equals what is carried, in the packs' order, and then the nearest.
    pub(crate) fn seek(&self, wanted: &str, is_meant: impl Fn(&State, &Object) -> bool) -> Option<u32> {
        let state = self.state();
        let exact = match letters(wanted).as_str() {
            "self" | "me" => state.player,
            "selection" => state.selection,
            _ => guid_in(wanted),
        };
        if let Some(guid) = exact {
            return state.objects.get(guid).filter(|it| is_meant(state, it)).map(|it| it.guid);
        }
        let opened = state.open_container().into_iter().flat_map(|it| state.contents(it.guid));
        let at_hand = state.carried().chain(opened).enumerate().map(|(index, it)| (it, (false, index as u32)));
        let all = at_hand.chain(self.play.around().map(|(it, metres)| (it, (true, metres.to_bits()))));
        let ranked = all.filter(|it| is_meant(state, it.0)).filter_map(|(it, nearness)| {
            let names = [it.weenie.name.clone(), item_name(&it.weenie), format!("{}s", it.weenie.name)];
            Some((names.iter().filter_map(|name| likeness(name, wanted)).min()?, nearness, it.guid))
        });
        ranked.min().map(|it| it.2)
    }

    pub(crate) fn find(&mut self, wanted: &str, (place, is_meant): Scope) -> Result<u32> {
        let found = self.wait_for(PATIENCE, |bot| bot.seek(wanted, is_meant))?;
        found.ok_or_else(|| anyhow!("there is no {wanted:?} {place}"))
    }
}
