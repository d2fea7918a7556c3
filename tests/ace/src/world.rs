//! Writes the demo's dats, and who and what ACE is to put in them, into the current folder.

use anyhow::Result;
use serde_json::{Value, json};
use storm_demo::{Fixture, Good, Scale, market, population};
use storm_geometry::Place;

use crate::goods;
use crate::row::Row;

// Classes. ACE knows the first two.
const HUMAN: u32 = 1;
const CORPSE: u32 = 21;
const MERCHANT: u32 = 2000;
const CHEST: u32 = 2001;
// Where a created item goes.
const CONTAINED: u32 = 1;
const FOR_SALE: u32 = 4;
/// Every character is trained in it, and so gets its starting gear.
const RUN: u32 = 24;

fn items(destination: u32, goods: &[(Good, i32)]) -> Value {
    let item = |&(good, count): &(Good, i32)| {
        json!({"DestinationType": destination, "WeenieClassId": good.class(), "StackSize": count})
    };
    goods.iter().map(item).collect()
}

/// With every attribute at `level`. Any blow strikes its chest, and its own blows do `damage`.
fn creature(row: Row, level: u32, health: u32, damage: u32) -> Row {
    let attributes = ["Strength", "Endurance", "Quickness", "Coordination", "Focus", "Self"];
    let vital = |extra: u32| json!({"InitLevel": extra, "CurrentLevel": extra + level});
    let sides = ["HLF", "MLF", "LLF", "HRF", "MRF", "LRF", "HLB", "MLB", "LLB", "HRB", "MRB", "LRB"];
    let hand = json!({"DType": 4, "DVal": damage, "DVar": 0.5});
    row.integers(json!({"ItemType": 0x10, "ItemUseable": 1, "Level": 1, "PhysicsState": 0x408, "ShowableOnRadar": 4}))
        .integers(json!({"ItemsCapacity": 102, "ContainersCapacity": 7}))
        .floats(json!({"HeartbeatInterval": 5, "HealthRate": 0.3, "StaminaRate": 3, "ManaRate": 1}))
        .with("Bool", json!({"Stuck": true}))
        .with("Attribute", Value::from_iter(attributes.map(|name| (name, json!({"InitLevel": level})))))
        .with("Attribute2nd", json!({"MaxHealth": vital(health), "MaxStamina": vital(0), "MaxMana": vital(0)}))
        .with("BodyPart", json!({"Chest": Value::from_iter(sides.map(|side| (side, 1))), "Hand": hand, "Foot": hand}))
}

fn fixture(class: u32, kind: &str, it: &Fixture) -> Row {
    Row::new(class, kind, it.name, it.body, it.icon)
}

fn merchant(it: &Fixture) -> Row {
    let reward = json!([
        {"Type": 10, "Message": "Any friend of Bram's is welcome."},
        {"Type": 2, "Amount64": 5000},
        {"Type": 3, "WeenieClassId": Good::Coin.class(), "StackSize": 500},
    ]);
    let gift = json!({"Category": "Give", "Probability": 1, "WeenieClassId": Good::Letter.class(), "PropertiesEmoteAction": reward});
    creature(fixture(MERCHANT, "Vendor", it), 50, 0, 0)
        .integers(json!({"ItemUseable": 32, "PlayerKillerStatus": 16, "MerchandiseItemTypes": 0xFFFF}))
        .integers(json!({"MerchandiseMinValue": 0, "MerchandiseMaxValue": 100_000}))
        .floats(json!({"UseRadius": 3, "BuyPrice": 0.9, "SellPrice": 1.35}))
        .with("Bool", json!({"Attackable": false, "AllowGive": true}))
        .with("CreateList", items(FOR_SALE, &[(Good::Apple, -1), (Good::HealingPotion, -1), (Good::Sack, -1)]))
        .with("Emote", json!([gift]))
}

fn container(row: Row) -> Row {
    row.integers(json!({"ItemType": 0x200, "ItemUseable": 48, "ItemsCapacity": 120, "ContainersCapacity": 10}))
        .floats(json!({"UseRadius": 1}))
        .with("Bool", json!({"Stuck": true}))
}

fn instance((number, (class, place)): (usize, (u32, Place))) -> Value {
    let (block, at, [w, x, y, z]) = (place.cell.0 >> 16, place.pose.origin, place.pose.quaternion());
    json!({
        "Guid": 0x7000_0000 | block << 12 | number as u32, "Landblock": block, "WeenieClassId": class, "ObjCellId": place.cell.0,
        "OriginX": at.x, "OriginY": at.y, "OriginZ": at.z, "AnglesW": w, "AnglesX": x, "AnglesY": y, "AnglesZ": z,
    })
}

pub(crate) fn write() -> Result<()> {
    storm_demo::generate("dats", Scale::Normal, &storm_jobs::Pool::new(storm_jobs::cores()))?;
    let (market, human) = (market(), population().human);
    let icon = market.merchant.icon;
    let mut rows = vec![
        creature(Row::new(HUMAN, "Creature", "Human", human, icon), 10, 0, 2)
            .integers(json!({"CreatureType": 31, "PlayerKillerStatus": 2}))
            .with("Int64", json!({"TotalExperience": 0, "AvailableExperience": 0})),
        container(Row::new(CORPSE, "Corpse", "Corpse", human, icon)).integers(json!({"PhysicsState": 0x41C})),
        merchant(&market.merchant),
        container(fixture(CHEST, "Chest", &market.chest))
            .with("CreateList", items(CONTAINED, &[(Good::Sword, 1), (Good::Emerald, 3)])),
    ];
    rows.extend(Good::ALL.iter().copied().filter_map(goods::row));
    let placed = [(MERCHANT, market.merchant.place), (CHEST, market.chest.place)];
    let world = json!({
        "Weenies": Value::from_iter(rows.into_iter().map(|row| row.0)),
        "Instances": Value::from_iter(placed.into_iter().enumerate().map(instance)),
        "Spells": [],
    });
    std::fs::write("world.json", format!("{world:#}"))?;
    let gear = [(Good::Letter, 1), (Good::Coin, 200), (Good::Apple, 5)];
    let gear = gear.map(|(good, count)| json!({"weenieId": good.class(), "stacksize": count}));
    Ok(std::fs::write("starterGear.json", json!({"skills": [{"id": RUN, "gear": gear}]}).to_string())?)
}
