//! One line of a script.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

/// Things, people, spells and skills are given by name or by number.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Order {
    Create(Creation),
    Enter {
        name: Option<String>,
    },
    LogOff {},
    Walk {
        to: Goal,
        #[serde(default)]
        via: Vec<Goal>,
        within: Option<f32>,
    },
    Keys(Keys),
    Select {
        what: Option<String>,
    },
    Use {
        what: String,
        on: Option<String>,
    },
    Take {
        what: String,
    },
    Loot {
        what: Option<String>,
    },
    Put {
        what: String,
        into: String,
        amount: Option<u32>,
    },
    Drop {
        what: String,
        amount: Option<u32>,
    },
    Give {
        what: String,
        to: String,
        amount: Option<u32>,
    },
    Wield {
        what: String,
        #[serde(default)]
        off_hand: bool,
    },
    Unwield {
        what: String,
    },
    Split {
        what: String,
        amount: u32,
    },
    Merge {
        what: String,
        into: String,
        amount: Option<u32>,
    },
    Appraise {
        what: String,
    },
    Buy {
        what: String,
        amount: Option<u32>,
    },
    Sell {
        what: String,
        amount: Option<u32>,
    },
    Trade {
        with: String,
    },
    Offer {
        what: String,
    },
    Accept {},
    Close {},
    Raise {
        what: String,
        ranks: Option<u32>,
    },
    Train {
        what: String,
    },
    Combat {
        on: bool,
    },
    Attack {
        what: Option<String>,
        height: Option<String>,
        power: Option<f32>,
        seconds: Option<f32>,
    },
    Cast {
        spell: Value,
        at: Option<String>,
    },
    Say {
        text: String,
    },
    Answer {
        yes: bool,
    },
    Set {
        option: String,
        on: bool,
    },
    Wait {
        seconds: Option<f32>,
        text: Option<String>,
        event: Option<String>,
    },
    Look {
        at: String,
    },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a goal is a name, a /loc line or [X, Y]")]
pub(crate) enum Goal {
    /// From the corner of the landblock in which the walk starts.
    Point([f32; 2]),
    Named(String),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Keys {
    pub(crate) forward: f32,
    pub(crate) sideways: f32,
    pub(crate) turn: f32,
    pub(crate) walk: bool,
    pub(crate) jump: bool,
    pub(crate) seconds: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Creation {
    pub(crate) name: String,
    pub(crate) heritage: Option<String>,
    pub(crate) gender: Option<String>,
    pub(crate) template: Option<String>,
    pub(crate) town: Option<String>,
    pub(crate) attributes: BTreeMap<String, u32>,
    pub(crate) trained: Vec<String>,
    pub(crate) specialised: Vec<String>,
}

impl Order {
    /// `None` for an empty line or a comment.
    pub(crate) fn parse(line: &str) -> Result<Option<Self>> {
        let line = line.trim_start_matches('\u{FEFF}').trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        let mut order: Value = serde_json::from_str(line).context("it is not JSON")?;
        let Some(Value::String(verb)) = order.get_mut("do") else {
            bail!(r#"an order is an object with a "do", such as {{"do": "look", "at": "self"}}"#)
        };
        *verb = verb.trim().to_lowercase().replace([' ', '-'], "_");
        let unknown =
            |why: serde_json::Error| anyhow::anyhow!(why.to_string().replace("unknown variant", "unknown order"));
        serde_json::from_value(order).map(Some).map_err(unknown)
    }
}
