//! The game's rules, from the tables in the portal file.

use storm_dat::{CreationTable, Dats, ExperienceTable, Heritage, Skill, SkillTable, VitalTable};

use crate::Training;

/// How skills follow from attributes, what they cost, and what a new character may choose. The default has the final
/// retail game's skills and vitals.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    /// In the order of their names.
    pub skills: Vec<(u32, Skill)>,
    /// The attributes' share of them.
    pub vitals: VitalTable,
    /// Without it, nothing can be raised.
    pub experience: Option<ExperienceTable>,
    /// Without heritages, a new character has only a name to choose.
    pub creation: CreationTable,
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(None, None)
    }
}

impl Rules {
    fn new(skills: Option<SkillTable>, vitals: Option<VitalTable>) -> Self {
        let mut skills = skills.filter(|table| !table.skills.is_empty()).unwrap_or_else(SkillTable::usual).skills;
        skills.sort_by(|a, b| a.1.name.cmp(&b.1.name));
        Self {
            skills,
            vitals: vitals.unwrap_or_else(VitalTable::usual),
            experience: None,
            creation: CreationTable::default(),
        }
    }

    /// Reads the tables. The default stands in for one that is missing or damaged.
    pub fn from_dats(dats: &Dats) -> Self {
        Self {
            experience: dats.get(ExperienceTable::ID).ok(),
            creation: dats.get(CreationTable::ID).unwrap_or_default(),
            ..Self::new(dats.get(SkillTable::ID).ok(), dats.get(VitalTable::ID).ok())
        }
    }

    /// The one with this id.
    pub fn skill(&self, id: u32) -> Option<&Skill> {
        self.skills.iter().find(|skill| skill.0 == id).map(|skill| &skill.1)
    }

    /// The credits that so much training in a skill costs a new character in all.
    pub fn starting_cost(&self, heritage: Option<&Heritage>, skill: u32, training: Training) -> u32 {
        let special = heritage.and_then(|it| it.skill_costs.iter().find(|cost| cost.skill == skill));
        let usual = || self.skill(skill).map(|it| [it.training_cost, it.specialising_cost]);
        let costs = special.map(|it| [it.training, it.training.saturating_add(it.specialising)]).or_else(usual);
        match (training, costs) {
            (Training::Trained, Some([cost, _])) | (Training::Specialised, Some([_, cost])) => cost.max(0) as u32,
            _ => 0,
        }
    }
}
