//! The switches for what makes the picture better than the original's. The settings, the lists and the renderer share them.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! effects {
    ($($name:ident: $about:literal,)*) => {
        /// Which effects are on. With none, the picture is the original's.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Effects {
            $(#[doc = $about] pub $name: bool,)*
        }

        impl Effects {
            /// Every one on.
            pub const ALL: Self = Self { $($name: true,)* };
            /// Every one off.
            pub const NONE: Self = Self { $($name: false,)* };

            /// Each with its name and what it does.
            pub fn switches(&mut self) -> impl Iterator<Item = (&'static str, &'static str, &mut bool)> {
                [$((stringify!($name), $about, &mut self.$name),)*].into_iter()
            }

            /// Those that are on in both.
            pub fn and(self, other: Self) -> Self {
                Self { $($name: self.$name && other.$name,)* }
            }
        }
    };
}

effects! {
    shadows: "The sun and the moon cast shadows.",
    occlusion: "Corners are shaded, and so is the floor under figures indoors.",
    lamps: "Lamps and spells light each pixel softly, also in the street at night.",
    bloom: "What is luminous glows.",
    water: "Water moves and reflects the sky.",
    foliage: "The edges of leaves and fences are soft, and do not shimmer.",
    fades: "One level of detail fades into the next.",
    portal_space: "A teleport leads through portal space.",
    smoothing: "Smooths jagged edges cheaply, while samples are off.",
    sharpening: "Keeps the picture sharp at render scales under 100.",
}

impl Effects {
    /// Those that are on.
    pub fn names(mut self) -> Vec<&'static str> {
        self.switches().filter(|switch| *switch.2).map(|switch| switch.0).collect()
    }

    /// After `changes`, in their order.
    pub fn changed(mut self, changes: &[Change]) -> Self {
        for Change { name, is_on } in changes {
            self.switches().filter(|it| name.is_none_or(|name| name == it.0)).for_each(|it| *it.2 = *is_on);
        }
        self
    }
}

/// As it is typed: `NAME`, `no-NAME`, `all` or `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// `None` for all.
    name: Option<&'static str>,
    is_on: bool,
}

impl FromStr for Change {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (word, names) = (typed.trim().to_lowercase().replace(['-', ' '], "_"), Effects::ALL.names());
        let (wanted, is_on) = word.strip_prefix("no_").map_or((&*word, true), |rest| (rest, false));
        match names.iter().find(|&&name| name == wanted) {
            Some(&name) => Ok(Self { name: Some(name), is_on }),
            None if word == "all" || word == "none" => Ok(Self { name: None, is_on: word == "all" }),
            None => Err(format!("expected all, none, or one of these with or without no-: {}", names.join(", "))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_apply_in_order_however_they_are_typed() {
        let after = |from: Effects, typed: &str| {
            from.changed(&Vec::from_iter(typed.split(',').map(|word| word.parse().unwrap()))).names()
        };
        assert_eq!(after(Effects::NONE, "Water, portal-space"), ["water", "portal_space"]);
        assert_eq!(after(Effects::ALL, "none,bloom,lamps,no-bloom"), ["lamps"]);
        assert_eq!(after(Effects::NONE, "all,no_shadows"), Effects::ALL.names()[1..]);
        assert!("no-all".parse::<Change>().unwrap_err().contains("shadows, occlusion"));
    }
}
