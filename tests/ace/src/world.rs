//! Who and what is in the world.

use std::io::Result;

use serde_json::{Value, json};
use storm_demo::{Beast, COMBAT_TABLE, EFFECTS, Fixture, Good, Population, Role, Scale, market, place, population};
use storm_geometry::Place;

use crate::row::Row;
use crate::{goods, spells};

// Classes. ACE knows the first three.
const HUMAN: u32 = 1;
const CORPSE: u32 = 21;
const ALLEGIANCE: u32 = 1149;
const MERCHANT: u32 = 2000;
const CHEST: u32 = 2001;
const LIFESTONE: u32 = 2002;
const PORTAL: u32 = 2003;
const FIRST_BEAST: u32 = 2010;
// Where a created item goes.
const CONTAINED: u32 = 1;
const FOR_SALE: u32 = 4;
const TREASURE: u32 = 9;
/// Every character is trained in it, and so gets its starting gear.
const RUN: u32 = 24;

fn items(destination: u32, goods: &[(Good, i32)]) -> Value {
    let item = |&(good, count): &(Good, i32)| json!({"DestinationType": destination, "WeenieClassId": good.class(), "StackSize": count});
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
        .with("DID", json!({"CombatTable": COMBAT_TABLE, "PhysicsEffectTable": EFFECTS}))
        .with("Bool", json!({"Stuck": true}))
        .with("Attribute", Value::from_iter(attributes.map(|name| (name, json!({"InitLevel": level})))))
        .with("Attribute2nd", json!({"MaxHealth": vital(health), "MaxStamina": vital(0), "MaxMana": vital(0)}))
        .with("BodyPart", json!({"Chest": Value::from_iter(sides.map(|side| (side, 1))), "Hand": hand, "Foot": hand}))
}

fn fixture(class: u32, kind: &str, it: &Fixture) -> Row {
    Row::new(class, kind, it.name, it.body, it.icon)
}

fn merchant(it: &Fixture) -> Row {
    // It tells, gives experience, allows recalls, and gives coins.
    let reward = json!([
        {"Type": 10, "Message": "Any friend of Bram's is welcome."},
        {"Type": 2, "Amount64": 150_000},
        {"Type": 69, "Stat": 107, "Amount": 0},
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

/// It waits in the square, and fights only who attacks it. No two are of one type, or they would help each other.
fn monster(beast: Beast) -> (Row, (u32, Place)) {
    let (spot, level, health, damage) = match beast {
        Beast::Spider => ([112.0, 74.0], 15, 25, 3),
        Beast::Skeleton => ([104.0, 78.0], 15, 30, 3),
        Beast::Wisp => ([106.0, 88.0], 15, 25, 3),
        Beast::Golem => ([118.0, 86.0], 150, 500, 30),
    };
    let (class, mut place) = (FIRST_BEAST + beast as u32, place("town").expect("the demo has it"));
    [place.pose.origin.x, place.pose.origin.y] = spot;
    let row =
        creature(Row::new(class, "Creature", &format!("{beast:?}"), beast.body(), beast.icon()), level, health, damage)
            .integers(json!({"Tolerance": 0x60, "XpOverride": 400, "CreatureType": 1 + beast as u32}))
            .floats(json!({"VisualAwarenessRange": 20}))
            .with("CreateList", items(TREASURE, &[(Good::Silk, 2)]));
    (row, (class, place))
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
    let (market, Population { human, portals, .. }) = (market(), population());
    let (portal, known) = (&portals[0], spells::KNOWN.map(|magic| ((magic as u32).to_string(), 2)));
    let (at, [w, x, y, z]) = (portal.destination.pose.origin, portal.destination.pose.quaternion());
    let destination = json!({"ObjCellId": portal.destination.cell.0, "PositionX": at.x, "PositionY": at.y, "PositionZ": at.z,
        "RotationW": w, "RotationX": x, "RotationY": y, "RotationZ": z});
    let arms = [(Good::Sword, 1), (Good::Bow, 1), (Good::Arrow, 40), (Good::Wand, 1), (Good::Emerald, 3)];
    let icon = market.merchant.icon;
    let mut rows = vec![
        creature(Row::new(HUMAN, "Creature", "Human", human, icon), 10, 0, 2)
            .integers(json!({"CreatureType": 31, "PlayerKillerStatus": 2}))
            .with("SpellBook", Value::from_iter(known))
            .with("Int64", json!({"TotalExperience": 0, "AvailableExperience": 0})),
        container(Row::new(CORPSE, "Corpse", "Corpse", human, icon)).integers(json!({"PhysicsState": 0x41C})),
        merchant(&market.merchant),
        container(fixture(CHEST, "Chest", &market.chest)).with("CreateList", items(CONTAINED, &arms)),
        fixture(LIFESTONE, "LifeStone", &market.lifestone)
            .integers(json!({"ItemType": 0x1000_0000, "ItemUseable": 32, "PhysicsState": 0x410}))
            .with("String", json!({"UseMessage": "The lifestone knows you now."}))
            .floats(json!({"UseRadius": 2}))
            .with("Bool", json!({"Stuck": true})),
        Row::new(PORTAL, "Portal", &portal.name, portal.body, icon)
            .integers(json!({"ItemType": 0x1_0000, "ItemUseable": 32, "PhysicsState": 0xC0C, "PortalBitmask": 1}))
            .floats(json!({"UseRadius": -0.1}))
            .with("Position", json!({"Destination": destination}))
            .with("Bool", json!({"Stuck": true})),
        spells::flame(),
        Row::new(ALLEGIANCE, "Allegiance", "Allegiance", human, icon),
    ];
    rows.extend(Good::ALL.iter().copied().filter_map(goods::row));
    let mut placed = vec![
        (MERCHANT, market.merchant.place),
        (CHEST, market.chest.place),
        (LIFESTONE, market.lifestone.place),
        (PORTAL, portal.place),
    ];
    for (row, spot) in Beast::ALL.iter().copied().map(monster) {
        rows.push(row);
        placed.push(spot);
    }
    let world = json!({
        "Weenies": Value::from_iter(rows.into_iter().map(|row| row.0)),
        "Instances": Value::from_iter(placed.into_iter().enumerate().map(instance)),
        "Spells": spells::effects(),
    });
    std::fs::write("world.json", format!("{world:#}"))?;
    let components = Good::ALL.iter().filter(|good| good.make().role == Role::Component).map(|&good| (good, 20));
    let gear = [(Good::Letter, 1), (Good::Coin, 200), (Good::Apple, 5)].into_iter().chain(components);
    let gear = Value::from_iter(gear.map(|(good, count)| json!({"weenieId": good.class(), "stacksize": count})));
    std::fs::write("starterGear.json", json!({"skills": [{"id": RUN, "gear": gear}]}).to_string())
}
