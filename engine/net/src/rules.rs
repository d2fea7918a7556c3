//! The game's rules, from the tables in the portal file.

use storm_dat::Dats;

use crate::NewCharacter;
use crate::creation;
use crate::wire::{Parsed, Reader};

const CREATION_TABLE: u32 = 0x0E00_0002;
const VITAL_TABLE: u32 = 0x0E00_0003;
const SKILL_TABLE: u32 = 0x0E00_0004;

const STRENGTH: u32 = 1;
const ENDURANCE: u32 = 2;
const QUICKNESS: u32 = 3;
const COORDINATION: u32 = 4;
pub(crate) const JUMP: u32 = 22;
pub(crate) const RUN: u32 = 24;

/// How skills follow from attributes, and what a new character may choose. The default is the final retail game's.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    /// The attributes' share of the run skill.
    pub run: Formula,
    /// Of the jump skill.
    pub jump: Formula,
    /// Of the most stamina.
    pub stamina: Formula,
    newcomer: NewCharacter,
}

/// The attributes' share of a skill or vital.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formula {
    constant: u32,
    weights: [u32; 2],
    divisor: u32,
    attributes: [u32; 2],
}

/// A row of the skill table.
pub(crate) struct Skill {
    pub(crate) training_cost: i32,
    formula: Formula,
}

impl Default for Rules {
    fn default() -> Self {
        let of = |attributes, weights, divisor| Formula { constant: 0, weights, divisor, attributes };
        Self {
            run: of([QUICKNESS, 0], [1, 0], 1),
            jump: of([STRENGTH, COORDINATION], [1, 1], 2),
            stamina: of([ENDURANCE, 0], [1, 0], 1),
            newcomer: creation::retail(),
        }
    }
}

impl Rules {
    /// Reads the tables. The retail rule stands in for one that is missing or damaged.
    pub fn from_dats(dats: &Dats) -> Self {
        let table = |id| dats.portal().bytes(id).ok().flatten().unwrap_or_default();
        let retail = Self::default();
        let skills = read_skills(&mut Reader::new(&table(SKILL_TABLE))).unwrap_or_default();
        let formula = |wanted| skills.iter().find(|(id, _)| *id == wanted).map(|(_, skill)| skill.formula);
        Self {
            run: formula(RUN).unwrap_or(retail.run),
            jump: formula(JUMP).unwrap_or(retail.jump),
            stamina: read_stamina(&mut Reader::new(&table(VITAL_TABLE))).unwrap_or(retail.stamina),
            newcomer: creation::choose(&table(CREATION_TABLE), &skills).unwrap_or(retail.newcomer),
        }
    }

    /// A human with even attributes and only the skills that cost nothing, which leaves every credit to spend later.
    #[doc(hidden)]
    pub fn new_character(&self, account: &str, name: &str) -> NewCharacter {
        NewCharacter { account: account.to_owned(), name: name.to_owned(), ..self.newcomer.clone() }
    }
}

impl Formula {
    fn read(r: &mut Reader) -> Parsed<Self> {
        Ok(Self {
            constant: r.u32()?,
            weights: r.array(Reader::u32)?,
            divisor: r.u32()?,
            attributes: r.array(Reader::u32)?,
        })
    }

    /// `attribute` gives each one's level by its id.
    pub fn apply(&self, attribute: impl Fn(u32) -> f32) -> f32 {
        let share = |index: usize| self.weights[index] as f32 * attribute(self.attributes[index]);
        if self.divisor == 0 {
            0.0
        } else {
            ((self.constant as f32 + share(0) + share(1)) / self.divisor as f32).round()
        }
    }
}

fn read_skills(r: &mut Reader) -> Parsed<Vec<(u32, Skill)>> {
    let _id = r.u32()?;
    r.table(|r| {
        let (_description, _name, _icon, training_cost) = (r.text()?, r.text()?, r.u32()?, r.i32()?);
        r.skip(16)?;
        let formula = Formula::read(r)?;
        r.skip(24).map(|()| Skill { training_cost, formula })
    })
}

fn read_stamina(r: &mut Reader) -> Parsed<Formula> {
    let (_id, _health) = (r.u32()?, Formula::read(r)?);
    Formula::read(r)
}
