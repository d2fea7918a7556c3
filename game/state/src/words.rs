//! Numbers and bits in a player's words.

use storm_net::chat_type::{OTHERS_BLOWS, OWN_BLOWS};
use storm_net::{CombatNews, Hit, Weenie};

const MATERIALS: &str = "Ceramic,Porcelain,Cloth,Linen,Satin,Silk,Velvet,Wool,Gem,Agate,Amber,Amethyst,Aquamarine,\
    Azurite,Black Garnet,Black Opal,Bloodstone,Carnelian,Citrine,Diamond,Emerald,Fire Opal,Green Garnet,Green Jade,\
    Hematite,Imperial Topaz,Jet,Lapis Lazuli,Lavender Jade,Malachite,Moonstone,Onyx,Opal,Peridot,Red Garnet,Red Jade,\
    Rose Quartz,Ruby,Sapphire,Smoky Quartz,Sunstone,Tiger Eye,Tourmaline,Turquoise,White Jade,White Quartz,\
    White Sapphire,Yellow Garnet,Yellow Topaz,Zircon,Ivory,Leather,Armoredillo Hide,Gromnie Hide,Reedshark Hide,Metal,\
    Brass,Bronze,Copper,Gold,Iron,Pyreal,Silver,Steel,Stone,Alabaster,Granite,Marble,Obsidian,Sandstone,Serpentine,\
    Wood,Ebony,Mahogany,Oak,Pine,Teak";
const DAMAGE: [(u32, &str); 8] = [
    (0x1, "slashing"),
    (0x2, "piercing"),
    (0x4, "bludgeoning"),
    (0x8, "cold"),
    (0x10, "fire"),
    (0x20, "acid"),
    (0x40, "lightning"),
    (0x400, "nether"),
];

/// As in 12,345.
pub fn grouped(number: impl Into<u64>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

/// With what it is made of, and how many it is: "Steel Dagger", "25 Arrows".
pub fn item_name(item: &Weenie) -> String {
    let material = item.material.and_then(|id| MATERIALS.split(',').nth((id as usize).wrapping_sub(1)));
    let material = material.filter(|it| !item.name.contains(it)).map(|it| format!("{it} ")).unwrap_or_default();
    match (item.count(), item.plural_name.as_deref()) {
        (1, _) => material + &item.name,
        (count, Some(plural)) if !plural.is_empty() => format!("{} {material}{plural}", grouped(count)),
        (count, _) if item.name.ends_with('s') => format!("{} {material}{}", grouped(count), item.name),
        (count, _) => format!("{} {material}{}s", grouped(count), item.name),
    }
}

/// The names of the entries that have any of these bits.
pub(crate) fn listed(bits: u32, names: &[(u32, &str)]) -> String {
    Vec::from_iter(names.iter().filter(|it| it.0 & bits != 0).map(|it| it.1)).join(", ")
}

pub(crate) fn damage_types(bits: u32) -> String {
    listed(bits, &DAMAGE)
}

/// The chat type and the line, if `player` is to be told.
pub(crate) fn of_combat(news: &CombatNews, player: Option<u32>) -> Option<(u32, String)> {
    let critical = |hit: &Hit| if hit.is_critical { "Critical hit! " } else { "" };
    let harm = |hit: &Hit| format!("{} {}", hit.damage, damage_types(hit.damage_type)).trim_end().to_owned();
    Some(match news {
        CombatNews::Dealt(hit) => {
            (OWN_BLOWS, format!("{}You hit {} for {} damage.", critical(hit), hit.name, harm(hit)))
        }
        CombatNews::Taken(hit) => {
            (OTHERS_BLOWS, format!("{}{} hits you for {} damage.", critical(hit), hit.name, harm(hit)))
        }
        CombatNews::Missed(name) => (OWN_BLOWS, format!("{name} evades your attack.")),
        CombatNews::Evaded(name) => (OTHERS_BLOWS, format!("You evade {name}.")),
        CombatNews::Killed(text) => (OWN_BLOWS, text.clone()),
        CombatNews::Died(text) => (OTHERS_BLOWS, text.clone()),
        CombatNews::Death { victim, killer, .. } if player == Some(*victim) || player == Some(*killer) => return None,
        CombatNews::Death { text, .. } => (OTHERS_BLOWS, text.clone()),
        CombatNews::Health { .. } | CombatNews::Swinging | CombatNews::Swung(_) => return None,
    })
}
