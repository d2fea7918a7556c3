//! A new character while it is being chosen. No choice that a server would refuse can be made.

mod figure;

use std::sync::Arc;

use storm_dat::{Gender, Heritage};
use storm_net::{Attribute, NewCharacter, Request, Training};

use crate::tables::Tables;

const LEAST: u32 = 10;
const MOST: u32 = 100;

/// Something about a character's looks that is one of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "`name` describes them")]
pub enum Look {
    HairStyle,
    HairColour,
    Eyes,
    EyeColour,
    Nose,
    Mouth,
    Hat,
    HatColour,
    Shirt,
    ShirtColour,
    Trousers,
    TrousersColour,
    Shoes,
    ShoesColour,
}

/// The choices so far.
#[derive(Clone)]
pub struct Draft {
    /// As typed.
    pub name: String,
    /// Of skin, hair, hat, shirt, trousers and shoes, from 0 to 1.
    pub shades: [f64; 6],
    tables: Arc<Tables>,
    choices: NewCharacter,
}

impl Look {
    /// In the order to offer them.
    pub const ALL: [Self; 14] = [
        Self::HairStyle,
        Self::HairColour,
        Self::Eyes,
        Self::EyeColour,
        Self::Nose,
        Self::Mouth,
        Self::Hat,
        Self::HatColour,
        Self::Shirt,
        Self::ShirtColour,
        Self::Trousers,
        Self::TrousersColour,
        Self::Shoes,
        Self::ShoesColour,
    ];

    /// For a label.
    pub fn name(self) -> &'static str {
        let names = [
            "Hair",
            "Hair colour",
            "Eyes",
            "Eye colour",
            "Nose",
            "Mouth",
            "Hat",
            "Hat colour",
            "Shirt",
            "Shirt colour",
            "Trousers",
            "Trousers colour",
            "Shoes",
            "Shoes colour",
        ];
        names[self as usize]
    }

    /// Its place among the face's, or else the garment and whether it is its colour.
    fn place(self) -> Result<usize, (usize, usize)> {
        [5, 3, 0, 4, 1, 2].get(self as usize).copied().ok_or_else(|| (self as usize / 2 - 3, self as usize % 2))
    }
}

/// Creation has coordination before quickness.
fn place_of(attribute: Attribute) -> usize {
    [0, 1, 3, 2, 4, 5][attribute.index()]
}

impl Draft {
    /// The first heritage and gender, with even attributes and only the free skills.
    pub fn new(tables: &Arc<Tables>) -> Self {
        Self { name: String::new(), shades: [0.5; 6], tables: tables.clone(), choices: tables.rules.new_character("") }
    }

    /// Those that can be chosen, with their ids, in order. There are none if the dats lack the table.
    pub fn heritages(&self) -> Vec<(u32, &Heritage)> {
        let rules = &self.tables.rules;
        let can_be =
            |(id, it): &&(u32, Heritage)| it.genders.iter().any(|gender| rules.newcomer(*id, gender.0).is_some());
        let mut all = Vec::from_iter(rules.creation.heritages.iter().filter(can_be).map(|(id, it)| (*id, it)));
        all.sort_by_key(|heritage| heritage.0);
        all
    }

    /// The chosen one, with its genders and templates.
    pub fn heritage(&self) -> Option<&Heritage> {
        self.tables.rules.creation.heritages.iter().find(|it| it.0 == self.choices.heritage).map(|it| &it.1)
    }

    fn gender(&self) -> Option<&Gender> {
        self.heritage()?.genders.iter().find(|it| it.0 == self.choices.gender).map(|it| &it.1)
    }

    /// What has been chosen: the ids of heritage and gender, and the indices of template and start area.
    pub fn choices(&self) -> &NewCharacter {
        &self.choices
    }

    /// Another heritage starts afresh, but for the name; another gender only with its looks.
    pub fn set_people(&mut self, heritage: u32, gender: u32) {
        let rules = &self.tables.rules;
        let Some(new) = [gender, 1, 2].into_iter().find_map(|gender| rules.newcomer(heritage, gender)) else { return };
        if heritage != self.choices.heritage {
            self.choices = new;
        } else if new.gender != self.choices.gender {
            (self.choices.gender, self.choices.face, self.choices.clothes) = (new.gender, new.face, new.clothes);
        }
    }

    /// The towns to start in, with their indices.
    pub fn start_areas(&self) -> impl Iterator<Item = (u32, &str)> {
        let own = self.heritage().into_iter().flat_map(|it| it.start_areas.iter().chain(&it.other_start_areas));
        let areas = own.filter_map(|&index| Some((index, self.tables.rules.creation.start_areas.get(index as usize)?)));
        areas.filter(|area| !area.1.places.is_empty()).map(|(index, area)| (index, area.name.as_str()))
    }

    /// One of those.
    pub fn set_start_area(&mut self, index: u32) {
        if self.start_areas().any(|area| area.0 == index) {
            self.choices.start_area = index;
        }
    }

    /// Which of a look is chosen, from 0, and how many there are. The first hat is none.
    pub fn look(&self, look: Look) -> (usize, usize) {
        let Some(it) = self.gender() else { return (0, 0) };
        match look.place() {
            Ok(at) => {
                let counts = [
                    it.eyes.len(),
                    it.noses.len(),
                    it.mouths.len(),
                    it.hair_colours.len(),
                    it.eye_colours.len(),
                    it.hair_styles.len(),
                ];
                (self.choices.face[at] as usize, counts[at])
            }
            Err((0, 0)) => (self.choices.clothes[0][0].wrapping_add(1) as usize, it.hats.len() + 1),
            Err((at, 0)) => (self.choices.clothes[at][0] as usize, [&it.shirts, &it.trousers, &it.shoes][at - 1].len()),
            Err((at, _)) => {
                let chosen = it.clothing_colours.iter().position(|&colour| colour == self.choices.clothes[at][1]);
                (chosen.unwrap_or(0), it.clothing_colours.len())
            }
        }
    }

    /// An `index` past the last wraps round.
    pub fn set_look(&mut self, look: Look, index: usize) {
        let Some(index) = index.checked_rem(self.look(look).1) else { return };
        match look.place() {
            Ok(at) => self.choices.face[at] = index as u32,
            Err((at, 0)) => self.choices.clothes[at][0] = (index as u32).wrapping_sub((at == 0).into()),
            Err((at, _)) => self.choices.clothes[at][1] = self.gender().map_or(0, |it| it.clothing_colours[index]),
        }
    }

    /// Takes the attributes and skills of one of the heritage's templates, as far as the credits go.
    pub fn set_template(&mut self, index: usize) {
        let Some(template) = self.heritage().and_then(|it| it.templates.get(index)).cloned() else { return };
        let Some(blank) = self.tables.rules.newcomer(self.choices.heritage, self.choices.gender) else { return };
        (self.choices.template, self.choices.attributes, self.choices.training) =
            (index as u32, [LEAST; 6], blank.training);
        Attribute::ALL.into_iter().for_each(|which| self.set_attribute(which, template.attributes[place_of(which)]));
        template.specialised.iter().for_each(|&skill| _ = self.set_training(skill, Training::Specialised));
        template.trained.iter().for_each(|&skill| _ = self.set_training(skill, Training::Trained));
    }

    /// From 10 to 100.
    pub fn attribute(&self, which: Attribute) -> u32 {
        self.choices.attributes[place_of(which)]
    }

    /// Not yet spent.
    pub fn attribute_credits(&self) -> u32 {
        self.heritage().map_or(330, |it| it.attribute_credits).saturating_sub(self.choices.attributes.iter().sum())
    }

    /// As near to `level` as the limits and the credits allow.
    pub fn set_attribute(&mut self, which: Attribute, level: u32) {
        let most = self.attribute(which).saturating_add(self.attribute_credits()).min(MOST);
        self.choices.attributes[place_of(which)] = level.min(most).max(LEAST);
    }

    /// The most health, stamina and mana that the attributes give.
    pub fn vitals(&self) -> [u32; 3] {
        let table = &self.tables.rules.vitals;
        [table.health, table.stamina, table.mana].map(|formula| formula.apply(|id| self.level_of(id)))
    }

    fn level_of(&self, attribute: u32) -> u32 {
        Attribute::numbered(attribute).map_or(0, |which| self.attribute(which))
    }

    /// Each skill's id, its row of the table and its training, in the order of their names.
    pub fn skills(&self) -> impl Iterator<Item = (u32, &storm_dat::Skill, Training)> {
        self.tables
            .rules
            .skills
            .iter()
            .filter_map(|(id, row)| Some((*id, row, *self.choices.training.get(*id as usize)?)))
    }

    /// What a skill will start at.
    pub fn skill_level(&self, skill: u32) -> u32 {
        let Some((_, row, training)) = self.skills().find(|it| it.0 == skill) else { return 0 };
        let share = if training as u32 >= row.least_training { row.formula.apply(|id| self.level_of(id)) } else { 0 };
        share.saturating_add([0, 0, 5, 10][training as usize])
    }

    /// The credits that so much training takes in all.
    pub fn cost(&self, skill: u32, training: Training) -> u32 {
        self.tables.rules.starting_cost(self.heritage(), skill, training)
    }

    /// Not yet spent.
    pub fn skill_credits(&self) -> u32 {
        let spend = |left: u32, (id, _, training)| left.saturating_sub(self.cost(id, training));
        self.skills().fold(self.heritage().map_or(52, |it| it.skill_credits), spend)
    }

    /// Not so if the credits do not reach, nor to leave a free skill untrained.
    pub fn can_train(&self, skill: u32, training: Training) -> bool {
        let Some((_, _, old)) = self.skills().find(|it| it.0 == skill) else { return false };
        let least = if self.cost(skill, Training::Trained) == 0 { Training::Trained } else { Training::Untrained };
        training >= least && self.cost(skill, training) <= self.skill_credits().saturating_add(self.cost(skill, old))
    }

    /// Says whether that could be done.
    pub fn set_training(&mut self, skill: u32, training: Training) -> bool {
        let can = self.can_train(skill, training);
        if can {
            self.choices.training[skill as usize] = training;
        }
        can
    }

    /// The request that creates it.
    ///
    /// # Errors
    /// What is wrong with the name.
    pub fn request(&self) -> Result<Request, String> {
        let shades = self.shades.map(|shade| if shade.is_nan() { 0.0 } else { shade.clamp(0.0, 1.0) });
        let character = NewCharacter { name: self.name.clone(), shades, ..self.choices.clone() };
        Request::CreateAs(Box::new(character)).checked().map_err(|why| why.to_string())
    }
}
