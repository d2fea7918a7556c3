//! Default choices for a new character.
//!
//! ACE looks the heritage, gender, template, start area and each look up in the creation table, and does not answer if
//! one is not there. It wants attributes from 10 to 100 within the heritage's credits, and exactly 55 skills, with
//! those that the skill table lacks left unused.

use storm_dat::{Gender, Heritage};

use crate::{NewCharacter, Rules, Training};

/// Gear Knights and both kinds of Olthoi, whose clothes ACE does not look up.
const UNCLOTHED: [u32; 3] = [6, 12, 13];

/// Whether the first entry of every list that a server looks in exists.
fn is_complete(heritage: u32, gender: &Gender) -> bool {
    let Gender { hair_colours, hair_styles, eye_colours, eyes, noses, mouths, shirts, trousers, shoes, .. } = gender;
    let face = [hair_colours.len(), hair_styles.len(), eye_colours.len(), eyes.len(), noses.len(), mouths.len()];
    !face.contains(&0)
        && (UNCLOTHED.contains(&heritage) || [shirts, trousers, shoes].iter().all(|garments| !garments.is_empty()))
}

impl Rules {
    /// A character of the first heritage and gender that will do, with even attributes and only the skills that cost
    /// nothing, which leaves every credit to spend later.
    pub fn new_character(&self, name: &str) -> NewCharacter {
        let pairs = self.creation.heritages.iter().flat_map(|(id, it)| it.genders.iter().map(|gender| (*id, gender.0)));
        let candidates = pairs.filter_map(|(heritage, gender)| self.newcomer(heritage, gender));
        let first = candidates.min_by_key(|character| (character.heritage, character.gender));
        NewCharacter { name: name.into(), ..first.unwrap_or_else(|| self.aluvian(None)) }
    }

    /// The same of one heritage and gender, with no name; `None` if a server could not make one.
    pub fn newcomer(&self, heritage: u32, gender: u32) -> Option<NewCharacter> {
        let people = &self.creation.heritages.iter().find(|it| it.0 == heritage && !it.1.templates.is_empty())?.1;
        let body = &people.genders.iter().find(|it| it.0 == gender && is_complete(heritage, &it.1))?.1;
        let exists = |&area: &u32| self.creation.start_areas.get(area as usize).is_some_and(|it| !it.places.is_empty());
        let start_area = people.start_areas.iter().chain(&people.other_start_areas).copied().find(exists)?;
        let each = Some((people.attribute_credits / 6).min(100)).filter(|&each| each >= 10)?;
        let mut character =
            NewCharacter { heritage, gender, start_area, attributes: [each; 6], ..self.aluvian(Some(people)) };
        if let Some(&colour) = body.clothing_colours.first() {
            character.clothes.iter_mut().for_each(|garment| garment[1] = colour);
        }
        Some(character)
    }

    /// A male adventurer from Holtburg, valid with the final retail files.
    fn aluvian(&self, costs: Option<&Heritage>) -> NewCharacter {
        let training = |skill| match self.skill(skill) {
            None => Training::Unused,
            Some(_) if self.starting_cost(costs, skill, Training::Trained) == 0 => Training::Trained,
            Some(_) => Training::Untrained,
        };
        NewCharacter {
            account: String::new(),
            heritage: 1,
            gender: 1,
            face: [0; 6],
            clothes: [[NewCharacter::NO_HAT, 0], [0, 2], [0, 2], [0, 2]],
            shades: [0.5; 6],
            template: 0,
            attributes: [55; 6],
            slot: 0,
            class: 1,
            training: (0..NewCharacter::SKILLS).map(training).collect(),
            name: String::new(),
            start_area: 0,
        }
    }
}
