//! The keys that a player has chosen in place of a preset's.

use std::collections::BTreeMap;
use std::fmt;

use clap::ValueEnum;
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use storm_settings::{KeyAction, Preset, name_of};

use super::Key;
use super::presets::keys_of;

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
        let unknown =
            |name: &str| Error::custom(format_args!("{name:?} is not a key such as W, Up, F5, ShiftLeft or Ctrl+1"));
        names.iter().map(|name| Key::named(name).ok_or_else(|| unknown(name))).collect::<Result<_, _>>().map(Self)
    }
}

/// An action that is listed has these keys and no others.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bindings(BTreeMap<KeyAction, Vec<Key>>);

impl Bindings {
    /// Puts `key` in place of the first that `action` has, and takes it from any other.
    pub(crate) fn bind(&mut self, action: KeyAction, key: Key, preset: Preset) {
        let others =
            self.over(preset).into_iter().filter(|binding| binding.1 == action).map(|binding| binding.0).skip(1);
        self.0.values_mut().for_each(|keys| keys.retain(|&other| other != key));
        self.0.insert(action, [key].into_iter().chain(others.filter(|&other| other != key)).collect());
    }

    pub(crate) fn unbind(&mut self, action: KeyAction) {
        self.0.insert(action, Vec::new());
    }

    /// These, and what they leave of `preset`.
    pub(crate) fn over(&self, preset: Preset) -> Vec<(Key, KeyAction)> {
        let own = self.0.iter().flat_map(|(&action, keys)| keys.iter().map(move |&key| (key, action)));
        let is_free = |&(key, action): &(Key, KeyAction)| {
            !self.0.contains_key(&action) && own.clone().all(|(taken, _)| taken != key)
        };
        own.clone().chain(keys_of(preset).filter(is_free)).collect()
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
            match KeyAction::from_str(&name, false) {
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

    fn key(name: &str) -> Key {
        Key::named(name).unwrap()
    }

    #[test]
    fn every_key_of_a_preset_does_one_thing_and_is_found_by_its_name_and_its_cap_in_any_case() {
        for preset in [Preset::Wasd, Preset::Original] {
            for (it, _) in keys_of(preset) {
                assert_eq!([key(&it.to_string().to_lowercase()), key(&it.cap())], [it; 2]);
                assert_eq!(keys_of(preset).filter(|other| other.0 == it).count(), 1, "{it}");
            }
        }
        let names = ["page up", "KeyW", "F35", "SHIFT + 1", "mouse back", "alt+num +", "cmd + ,", "BracketLeft"];
        let caps = ["Page Up", "W", "F35", "Shift+1", "Mouse Back", "Alt+Num +", "Cmd+,", "["];
        assert_eq!(names.map(|name| key(name).cap()), caps);
        assert_eq!(["Any", "MouseLeft", "Shift+"].map(Key::named), [None; 3]);
    }

    #[test]
    fn a_key_does_one_thing_and_replaces_only_the_first_of_an_action() {
        let mut bindings = Bindings::default();
        bindings.bind(KeyAction::Jump, key("E"), Preset::Wasd);
        bindings.bind(KeyAction::Forward, key("E"), Preset::Wasd);
        let all = bindings.over(Preset::Wasd);
        let keys =
            |action| all.iter().filter(|binding| binding.1 == action).map(|binding| binding.0).collect::<Vec<_>>();
        assert_eq!(keys(KeyAction::Forward), [key("E"), key("Up")]);
        assert!(keys(KeyAction::Use).is_empty() && keys(KeyAction::Jump).is_empty());
        assert_eq!(keys(KeyAction::Back), [key("S"), key("Down")]);
    }
}
