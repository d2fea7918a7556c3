//! A kind of object in ACE's world database. The keys are the names of ACE's classes and enumerations.

use serde_json::{Value, json};
use storm_demo::Body;

pub(crate) struct Row(pub(crate) Value);

impl Row {
    pub(crate) fn new(class: u32, kind: &str, name: &str, body: Body, icon: u32) -> Self {
        let ids = json!({"Setup": body.setup, "MotionTable": body.motion_table, "SoundTable": body.sound_table});
        let mut row = Self(json!({"WeenieClassId": class, "ClassName": name.to_lowercase(), "WeenieType": kind}));
        row = row.with("String", json!({"Name": name})).with("DID", ids).with("DID", json!({"Icon": icon}));
        row.0["PropertiesDID"].as_object_mut().expect("it has just been set").retain(|_, id| id != 0);
        row
    }

    /// Adds to a table of properties, or replaces a list.
    pub(crate) fn with(mut self, table: &str, values: Value) -> Self {
        match (&mut self.0[format!("Properties{table}")], values) {
            (Value::Object(old), Value::Object(new)) => old.extend(new),
            (old, new) => *old = new,
        }
        self
    }

    pub(crate) fn integers(self, values: Value) -> Self {
        self.with("Int", values)
    }

    pub(crate) fn floats(self, values: Value) -> Self {
        self.with("Float", values)
    }

    /// ACE finds a few kinds by such a name.
    pub(crate) fn known_as(mut self, name: &str) -> Self {
        self.0["ClassName"] = name.into();
        self
    }
}
