//! The keys that a player has chosen in place of a preset's.

use std::collections::BTreeMap;
use std::fmt;

use clap::ValueEnum;
use serde::de::value;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use winit::keyboard::KeyCode;

use super::keys::{Action, Preset};
use crate::cli::name_of;

/// A key by its place on a US keyboard. Its name is the web's `code`, less any `Key`, `Digit` or `Arrow` before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(crate) KeyCode);

const PREFIXES: [&str; 4] = ["Key", "Digit", "Arrow", ""];

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = format!("{:?}", self.0);
        out.write_str(PREFIXES.iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(&code))
    }
}

impl Key {
    /// In any letter case, and with or without spaces.
    fn named(name: &str) -> Option<Self> {
        let wanted = name.replace([' ', '_'], "");
        // serde numbers an enum's variants, which is the only list of them that winit has.
        let all =
            (0..).map_while(|index| KeyCode::deserialize(value::U32Deserializer::<value::Error>::new(index)).ok());
        let is_it =
            |key: &Self| [key.to_string(), format!("{:?}", key.0)].iter().any(|it| it.eq_ignore_ascii_case(&wanted));
        all.map(Self).find(is_it)
    }
}

/// One name or a list of them.
struct Keys(Vec<Key>);

impl<'a> Deserialize<'a> for Keys {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a key's name in quotes, or a list of them")]
        enum Names {
            One(String),
            Many(Vec<String>),
        }
        let names = match Names::deserialize(from)? {
            Names::One(name) => vec![name],
            Names::Many(names) => names,
        };
        let unknown = |name: &str| Error::custom(format_args!("{name:?} is not a key such as W, Up, F5 or ShiftLeft"));
        names.iter().map(|name| Key::named(name).ok_or_else(|| unknown(name))).collect::<Result<_, _>>().map(Self)
    }
}

/// An action that is listed has these keys and no others.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bindings(BTreeMap<Action, Vec<Key>>);

impl Bindings {
    /// Makes `key` the only one for `action`, and takes it from any other.
    pub(crate) fn bind(&mut self, action: Action, key: Key) {
        self.0.values_mut().for_each(|keys| keys.retain(|&other| other != key));
        self.0.insert(action, vec![key]);
    }

    /// These, and what they leave of `preset`.
    pub(crate) fn over(&self, preset: Preset) -> Vec<(KeyCode, Action)> {
        let own = self.0.iter().flat_map(|(&action, keys)| keys.iter().map(move |key| (key.0, action)));
        let is_free = |&(key, action): &(KeyCode, Action)| {
            !self.0.contains_key(&action) && own.clone().all(|(taken, _)| taken != key)
        };
        own.clone().chain(preset.bindings().filter(is_free)).collect()
    }
}

impl Serialize for Bindings {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let names = |keys: &[Key]| keys.iter().map(Key::to_string).collect::<Vec<_>>();
        to.collect_map(self.0.iter().map(|(action, keys)| (name_of(action), names(keys))))
    }
}

impl<'a> Deserialize<'a> for Bindings {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self::default())
    }
}

/// Written out so that an unknown action is passed over like any other unknown key.
impl<'a> Visitor<'a> for Bindings {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a table of actions and their keys")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut table: M) -> Result<Self, M::Error> {
        while let Some(name) = table.next_key::<String>()? {
            match Action::from_str(&name, false) {
                Ok(action) => _ = self.0.insert(action, table.next_value::<Keys>()?.0),
                Err(_) => _ = table.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_of_a_preset_is_found_by_the_name_that_is_shown_in_any_case() {
        for (code, _) in Preset::Wasd.bindings().chain(Preset::Original.bindings()) {
            assert_eq!(Key::named(&Key(code).to_string().to_lowercase()), Some(Key(code)));
        }
        assert_eq!(Key::named("page up"), Some(Key(KeyCode::PageUp)));
        assert_eq!(Key::named("KeyW"), Some(Key(KeyCode::KeyW)));
        assert_eq!(Key::named("F35"), Some(Key(KeyCode::F35)));
        assert_eq!(Key::named("Any"), None);
    }

    #[test]
    fn a_key_does_one_thing_and_a_bound_action_loses_its_other_keys() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::Jump, Key(KeyCode::KeyE));
        bindings.bind(Action::Forward, Key(KeyCode::KeyE));
        let all = bindings.over(Preset::Wasd);
        let keys =
            |action| all.iter().filter(|binding| binding.1 == action).map(|binding| binding.0).collect::<Vec<_>>();
        assert_eq!(keys(Action::Forward), [KeyCode::KeyE]);
        assert!(keys(Action::Use).is_empty() && keys(Action::Jump).is_empty());
        assert_eq!(keys(Action::Back), [KeyCode::KeyS, KeyCode::ArrowDown]);
    }
}
