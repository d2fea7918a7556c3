//! What the demo's spells do, which is a server's to know.

use serde_json::{Value, json};
use storm_demo::{Body, Bolt, Good, Magic};

use crate::goods::INELASTIC;
use crate::row::Row;

const FLAME: u32 = 2100;
/// Those that a new character knows.
pub(crate) const KNOWN: [Magic; 6] =
    [Magic::OxStrength, Magic::Vigour, Magic::Mend, Magic::Stoneskin, Magic::FlameBolt, Magic::KeenEdge];

pub(crate) fn flame() -> Row {
    let body = Body { setup: Bolt::Flame.setup(), ..Body::default() };
    Row::new(FLAME, "ProjectileSpell", "Flame Bolt", body, Good::Wand.icon())
        .with("DID", json!({"PhysicsEffectTable": Bolt::Flame.script_table()}))
        .integers(json!({"PhysicsState": INELASTIC | 0x8B48}))
        .floats(json!({"MaximumVelocity": 15}))
}

pub(crate) fn effects() -> Value {
    let lasting =
        |flags: u32, key: u32, value: f32| json!({"StatModType": flags, "StatModKey": key, "StatModVal": value});
    let effects = [
        (Magic::OxStrength, lasting(0x9001, 1, 20.0)),
        (Magic::Vigour, lasting(0x9001, 1, 15.0)),
        (Magic::Stoneskin, lasting(0xA080, 0, 50.0)),
        (Magic::KeenEdge, lasting(0x9004, 44, 4.0)),
        (Magic::Vitae, lasting(0xA0_6012, 0, 1.0)),
        (Magic::Mend, json!({"DamageType": 0x80, "Boost": 25, "BoostVariance": 15})),
        (
            Magic::FlameBolt,
            json!({"EType": 0x10, "BaseIntensity": 16, "Variance": 12, "Wcid": FLAME, "NumProjectiles": 1}),
        ),
    ];
    Value::from_iter(effects.map(|(magic, mut effect)| {
        (effect["Id"], effect["Name"]) = ((magic as u32).into(), magic.record().name.into());
        effect
    }))
}
