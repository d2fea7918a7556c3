//! An appraisal in words.

use storm_net::key::{flag, integer, text};
use storm_net::{Appraisal, Attribute, CreatureProfile, Properties, Vital, WeaponProfile, Weenie, slot};

use crate::character::{Character, Statistic};
use crate::chat::{one_line, paragraphs};
use crate::tables::Tables;
use crate::words::{damage_types, grouped, item_name, listed};

const PROTECTIONS: [&str; 8] = ["Slashing", "Piercing", "Bludgeoning", "Cold", "Fire", "Acid", "Nether", "Lightning"];
const COVERED: [(u32, &str); 9] = [
    (0x1, "head"),
    (0x202, "chest"),
    (0x404, "abdomen"),
    (0x808, "upper arms"),
    (0x1010, "lower arms"),
    (0x20, "hands"),
    (0x2040, "upper legs"),
    (0x4080, "lower legs"),
    (0x100, "feet"),
];
/// The first of three integers for each thing that wielding takes: its kind, which one, and how much.
const REQUIREMENTS: [u32; 4] = [integer::REQUIREMENT_KIND, 270, 273, 276];
/// Integers that are shown as they are.
const PLAIN: [(u32, &str); 6] = [
    (38, "Lockpick resistance"),
    (integer::RESTORES, "Restores"),
    (105, "Workmanship"),
    (106, "Spellcraft"),
    (109, "Arcane Lore needed"),
    (171, "Times tinkered"),
];
/// Floats that are factors, shown as bonuses; with what is no bonus.
const BONUSES: [(u32, &str, f64); 5] = [
    (29, "Melee defence", 1.0),
    (149, "Missile defence", 1.0),
    (150, "Magic defence", 1.0),
    (144, "Mana conversion", 0.0),
    (152, "Elemental damage", 1.0),
];
const BONDED: u32 = 33;
const ATTUNED: u32 = 114;

/// What is known of something. All its text is safe to print.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// With its material and number.
    pub name: String,
    /// `None` until the server has answered; unset if the player's skill did not tell all.
    pub has_succeeded: Option<bool>,
    /// The most telling first.
    pub facts: Vec<Fact>,
    /// The names of the spells that it casts, and of those on it.
    pub spells: Vec<String>,
    /// Its use, description and inscription; each may have several lines.
    pub texts: Vec<String>,
    /// The name of the worn item that it would replace.
    pub compared_with: Option<String>,
}

/// One line of a report.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fact {
    /// Such as "Armour level".
    pub label: &'static str,
    /// Such as "120".
    pub value: String,
    /// Set for a requirement that the player does not meet.
    pub is_unmet: bool,
    /// From the worn item that it would replace, if there is any.
    pub difference: Option<Difference>,
    /// To compare by, and whether more is better.
    measure: Option<(f64, bool)>,
}

/// How a fact compares.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// Such as "+20".
    pub text: String,
    /// Than what is worn.
    pub is_better: bool,
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

impl Report {
    pub(crate) fn new(item: &Weenie, appraisal: Option<&Appraisal>, tables: &Tables, reader: &Character) -> Self {
        let (mut it, nothing) = (Self { name: item_name(item), ..Self::default() }, Appraisal::default());
        it.has_succeeded = appraisal.map(|appraisal| appraisal.has_succeeded);
        let Appraisal { properties, spells, enchantments, protections, creature, weapon, .. } =
            appraisal.unwrap_or(&nothing);
        let number = |key: u32| properties.integers.get(&key).and_then(|&value| u32::try_from(value).ok());
        creature.inspect(|creature| it.describe_creature(creature, number(integer::LEVEL)));
        weapon.inspect(|weapon| it.describe_weapon(weapon, tables));
        if let Some(level) = number(integer::ARMOUR_LEVEL) {
            it.measure("Armour level", level.into(), true);
            for (label, factor) in PROTECTIONS.into_iter().zip(protections.iter().flatten()).filter(|_| level > 0) {
                it.measure(label, (f64::from(level) * f64::from(*factor)).round(), true);
            }
        }
        if let Some(slots) = item.valid_slots.filter(|slots| slots & slot::GARMENTS != 0) {
            it.say("Covers", listed(slots, &COVERED));
        }
        for (key, label, none) in BONUSES {
            properties.floats.get(&key).inspect(|&factor| it.bonus(label, factor - none));
        }
        REQUIREMENTS
            .into_iter()
            .for_each(|first| it.require([0, 1, 2].map(|at| number(first + at).unwrap_or(0)), tables, reader));
        PLAIN.into_iter().for_each(|(key, label)| _ = number(key).inspect(|&value| it.say(label, grouped(value))));
        it.out_of("Mana", number(integer::MANA), number(integer::MOST_MANA));
        it.out_of("Uses", item.uses_left.map(u32::from), item.most_uses.map(u32::from));
        item.item_capacity.filter(|_| !item.is_creature()).inspect(|places| it.say("Holds", format!("{places} items")));
        item.value.or(number(integer::VALUE)).inspect(|&value| it.say("Value", grouped(value)));
        item.burden
            .map(u32::from)
            .or(number(integer::BURDEN))
            .inspect(|&burden| it.measure("Burden", burden.into(), false));
        let marks = [
            (number(ATTUNED) > Some(0), "attuned"),
            (number(BONDED) > Some(0), "bonded"),
            (properties.flag(flag::LOCKED), "locked"),
        ];
        it.say("It is", Vec::from_iter(marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1)).join(", "));
        it.spells = spells.iter().chain(enchantments).map(|&id| tables.spell_name(id)).collect();
        it.texts = texts(properties);
        it
    }

    pub(crate) fn compare(&mut self, worn: Self) {
        for fact in &mut self.facts {
            let theirs = worn.facts.iter().find(|it| it.label == fact.label).and_then(|it| it.measure);
            // What an appraised item does not mention, it does not have.
            let theirs = theirs.map(|it| it.0).or((worn.has_succeeded == Some(true)).then_some(0.0));
            let Some(((own, is_more_better), theirs)) = fact.measure.zip(theirs) else { continue };
            let gain = tenths(own - theirs);
            fact.difference = (gain != 0.0)
                .then(|| Difference { text: format!("{gain:+}"), is_better: (gain > 0.0) == is_more_better });
        }
        self.compared_with = Some(worn.name);
    }

    fn say(&mut self, label: &'static str, value: String) {
        self.facts.extend((!value.is_empty()).then(|| Fact { label, value, ..Fact::default() }));
    }

    fn rate(&mut self, label: &'static str, value: String, measure: f64, is_more_better: bool) {
        self.facts.push(Fact { label, value, measure: Some((measure, is_more_better)), ..Fact::default() });
    }

    fn measure(&mut self, label: &'static str, amount: f64, is_more_better: bool) {
        self.rate(label, grouped(amount as u64), amount, is_more_better);
    }

    fn bonus(&mut self, label: &'static str, share: f64) {
        let percent = tenths(100.0 * share);
        if percent != 0.0 {
            self.rate(label, format!("{percent:+}%"), percent, true);
        }
    }

    fn out_of(&mut self, label: &'static str, left: Option<u32>, most: Option<u32>) {
        left.zip(most).inspect(|&(left, most)| self.say(label, format!("{} / {}", grouped(left), grouped(most))));
    }

    fn describe_creature(&mut self, creature: &CreatureProfile, level: Option<u32>) {
        level.inspect(|level| self.say("Level", level.to_string()));
        self.out_of("Health", Some(creature.health), Some(creature.most_health));
        let Some(details) = creature.details else { return };
        self.out_of("Stamina", Some(details.stamina), Some(details.most_stamina));
        self.out_of("Mana", Some(details.mana), Some(details.most_mana));
        Attribute::ALL
            .into_iter()
            .zip(details.attributes)
            .for_each(|(which, level)| self.say(which.name(), level.to_string()));
    }

    fn describe_weapon(&mut self, weapon: &WeaponProfile, tables: &Tables) {
        if weapon.damage > 0 {
            let (least, most) = (tenths(weapon.least_damage()), f64::from(weapon.damage));
            let value = format!("{least} to {most} {}", damage_types(weapon.damage_type));
            self.rate("Damage", value.trim_end().into(), (least + most) / 2.0, true);
        }
        self.bonus("Damage bonus", weapon.damage_factor - 1.0);
        self.bonus("Attack", weapon.attack_factor - 1.0);
        self.measure("Speed", weapon.speed.into(), false);
        self.say("Skill", if weapon.skill == 0 { String::new() } else { tables.skill_name(weapon.skill) });
    }

    fn require(&mut self, [kind, id, least]: [u32; 3], tables: &Tables, reader: &Character) {
        // Kinds come in pairs: with spells, and without.
        let of =
            |statistic| Some(reader.figure(statistic)).map_or(0, |it| if kind % 2 == 1 { it.value } else { it.base });
        let (value, own) = match (kind, Attribute::numbered(id), Vital::numbered(id)) {
            (1 | 2, ..) => (format!("{} {least}", tables.skill_name(id)), of(Statistic::Skill(id))),
            (3 | 4, Some(which), _) => (format!("{} {least}", which.name()), of(Statistic::Attribute(which))),
            (5 | 6, _, Some(which)) => (format!("{} {least}", which.name()), of(Statistic::Vital(which))),
            (7, ..) => (format!("Level {least}"), reader.level().number),
            (8, ..) => {
                let training = reader.skills.get(&id).map_or(0, |skill| skill.training as u32);
                (format!("{} {}", tables.skill_name(id), if least > 2 { "specialised" } else { "trained" }), training)
            }
            _ => return,
        };
        self.facts.push(Fact { label: "Requires", value, is_unmet: own < least, ..Fact::default() });
    }
}

fn texts(properties: &Properties) -> Vec<String> {
    let of = |key: u32| Some(paragraphs(properties.text(key))).filter(|text| !text.is_empty());
    let scribe = of(text::SCRIBE).map(|name| format!(" ({})", one_line(&name))).unwrap_or_default();
    let inscription = of(text::INSCRIPTION).map(|words| format!("\"{words}\"{scribe}"));
    [of(text::USE), of(text::DESCRIPTION).or(of(text::SHORT_DESCRIPTION)), inscription].into_iter().flatten().collect()
}
