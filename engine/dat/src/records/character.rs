//! The tables that a character's skills, vitals, levels and blows follow.

use crate::Fault;
use crate::wire::{Reader, Table, Wire, Writer};

sequential_structs! {
    /// The attributes' share of a skill or vital.
    #[derive(Copy, Default)]
    struct Formula {
        constant: u32,
        weights: [u32; 2],
        divisor: u32,
        /// 1 strength, 2 endurance, 3 quickness, 4 coordination, 5 focus, 6 self; 0 for none.
        attributes: [u32; 2],
    }

    /// What the most health, stamina and mana come from.
    #[derive(Default)]
    struct VitalTable { id: u32, health: Formula, stamina: Formula, mana: Formula }

    /// Skills by id. Retired ones are missing.
    #[derive(Default)]
    struct SkillTable { id: u32, skills: Vec<(u32, Skill)> => Table }

    /// One skill.
    #[derive(Default)]
    struct Skill {
        description: String,
        name: String,
        icon: u32,
        /// In skill credits.
        training_cost: i32,
        /// Training included.
        specialising_cost: i32,
        /// 1 combat, 2 other, 3 magic.
        category: u32,
        is_offered_at_creation: bool,
        /// With less, the formula counts for nothing: 1 untrained, 2 trained.
        least_training: u32,
        formula: Formula,
        upper_bound: f64,
        lower_bound: f64,
        learning_factor: f64,
    }

    /// Which motion a creature strikes with.
    #[derive(Default)]
    struct CombatTable { id: u32, manoeuvres: Vec<Manoeuvre> }

    /// One blow.
    #[derive(Copy, Default)]
    struct Manoeuvre {
        /// A whole motion command.
        stance: u32,
        /// 1 high, 2 middle, 3 low.
        height: u32,
        /// One bit: 0x1 punch, 0x2 thrust, 0x4 slash, 0x8 kick, and others for two weapons or several blows.
        attack_type: u32,
        least_skill: u32,
        /// A whole motion command.
        motion: u32,
    }
}

structs! {
    /// The experience that each rank and level takes in all. Every list starts with that for none, and is never empty.
    struct ExperienceTable {
        id: u32,
        attributes: Vec<u32>,
        vitals: Vec<u32>,
        trained_skills: Vec<u32>,
        specialised_skills: Vec<u32>,
        /// With the skill credits that the level brings.
        levels: Vec<(u64, u32)>,
    }
}

impl VitalTable {
    /// There is only one.
    pub const ID: u32 = 0x0E00_0003;
}

impl SkillTable {
    /// There is only one.
    pub const ID: u32 = 0x0E00_0004;
}

impl ExperienceTable {
    /// There is only one.
    pub const ID: u32 = 0x0E00_0018;
}

impl Formula {
    /// The sum of these attributes over `divisor`.
    pub const fn of(attributes: [u32; 2], divisor: u32) -> Self {
        let weights = [(attributes[0] != 0) as u32, (attributes[1] != 0) as u32];
        Self { constant: 0, weights, divisor, attributes }
    }

    /// Rounded half up. `level` gives each attribute's by its id.
    pub fn apply(&self, level: impl Fn(u32) -> u32) -> u32 {
        let share = |index: usize| f64::from(self.weights[index]) * f64::from(level(self.attributes[index]));
        let sum = f64::from(self.constant) + share(0) + share(1);
        if self.divisor == 0 { 0 } else { (sum / f64::from(self.divisor)).round() as u32 }
    }
}

impl Wire for ExperienceTable {
    const MIN_SIZE: usize = 52;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let (id, highest): (u32, [u32; 5]) = r.read()?;
        let [attributes, vitals, trained, specialised, levels] = highest.map(|rank| rank.saturating_add(1));
        Ok(Self {
            id,
            attributes: r.many(attributes)?,
            vitals: r.many(vitals)?,
            trained_skills: r.many(trained)?,
            specialised_skills: r.many(specialised)?,
            levels: r.many(levels)?.into_iter().zip(r.many(levels)?).collect(),
        })
    }

    fn write(&self, w: &mut Writer) {
        let ranks = [&self.attributes, &self.vitals, &self.trained_skills, &self.specialised_skills];
        let (totals, credits): (Vec<_>, Vec<_>) = self.levels.iter().copied().unzip();
        w.put(&self.id);
        for length in ranks.map(Vec::len).into_iter().chain([totals.len()]) {
            w.count::<u32>(length.checked_sub(1).expect("a list of totals starts with that for no rank"));
        }
        ranks.into_iter().fold(w, |w, totals| w.many(totals)).many(&totals).many(&credits);
    }
}
