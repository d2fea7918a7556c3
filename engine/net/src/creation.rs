//! Default choices for a new character.
//!
//! ACE looks the heritage, gender, template, start area and each look up in the creation table, and does not answer if
//! one is not there. It wants attributes from 10 to 100 within the heritage's credits, and exactly 55 skills, with
//! those that the skill table lacks left inactive.

use crate::rules::Skill;
use crate::wire::{Parsed, Reader};
use crate::{Appearance, NewCharacter};

const SKILLS: u32 = 55;
const INACTIVE: u32 = 0;
const UNTRAINED: u32 = 1;
const TRAINED: u32 = 2;
const NO_HAT: u32 = u32::MAX;

/// A male Aluvian adventurer from Holtburg, valid with the final retail files.
pub(crate) fn retail() -> NewCharacter {
    let training = |skill| match skill {
        // Arcane lore, magic defence, jump, run, loyalty and salvaging are free.
        14 | 15 | 22 | 24 | 36 | 40 => TRAINED,
        // Retired, or never used.
        0..=5 | 8..=13 | 17 | 25 | 26 | 42 | 53 => INACTIVE,
        _ => UNTRAINED,
    };
    NewCharacter {
        account: String::new(),
        heritage: 1,
        gender: 1,
        face: [0; 6],
        clothes: [[NO_HAT, 0], [0, 2], [0, 2], [0, 2]],
        shades: [0.5; 6],
        template: 0,
        attributes: [55; 6],
        slot: 0,
        class: 1,
        training: (0..SKILLS).map(training).collect(),
        name: String::new(),
        start_area: 0,
    }
}

/// The lowest-numbered heritage and gender for which the first entry of every list exists.
pub(crate) fn choose(table: &[u8], skills: &[(u32, Skill)]) -> Option<NewCharacter> {
    let (areas, heritages) = read_table(&mut Reader::new(table)).ok()?;
    let candidates = heritages.iter().filter_map(|heritage| {
        let start_area = *heritage.start_areas.iter().find(|&&area| areas.get(area as usize) == Some(&true))?;
        let gender = heritage.genders.iter().filter(|gender| gender.complete).min_by_key(|gender| gender.id)?;
        let each = Some((heritage.attribute_credits / 6).min(100)).filter(|&each| each >= 10)?;
        let mut character = NewCharacter { heritage: heritage.id, gender: gender.id, start_area, ..retail() };
        character.attributes = [each; 6];
        if let Some(colour) = gender.colour {
            character.clothes[1..].fill([0, colour]);
        }
        if !skills.is_empty() {
            character.training = (0..SKILLS).map(|id| heritage.free_training(id, skills)).collect();
        }
        heritage.has_template.then_some(character)
    });
    candidates.min_by_key(|character| character.heritage)
}

struct Heritage {
    id: u32,
    attribute_credits: u32,
    start_areas: Vec<u32>,
    /// Skill, cost to train and cost to specialise, where they differ from the skill table's.
    skill_costs: Vec<[i32; 3]>,
    has_template: bool,
    genders: Vec<Gender>,
}

struct Gender {
    id: u32,
    complete: bool,
    colour: Option<u32>,
}

impl Heritage {
    fn free_training(&self, wanted: u32, skills: &[(u32, Skill)]) -> u32 {
        let Some((_, skill)) = skills.iter().find(|(id, _)| *id == wanted) else { return INACTIVE };
        let special = self.skill_costs.iter().find(|costs| costs[0] == wanted as i32);
        if special.map_or(skill.training_cost, |costs| costs[1]) == 0 { TRAINED } else { UNTRAINED }
    }
}

/// Whether each start area has a position, and the heritages.
fn read_table(r: &mut Reader) -> Parsed<(Vec<bool>, Vec<Heritage>)> {
    r.skip(8)?;
    let areas = list(r, |r| skip_named(r, 0).and_then(|()| any(r, |r| r.skip(32))))?;
    let _buckets = r.u8()?;
    Ok((areas, list(r, read_heritage)?))
}

fn read_heritage(r: &mut Reader) -> Parsed<Heritage> {
    let id = r.u32()?;
    skip_named(r, 12)?;
    let [attribute_credits, _skill_credits] = r.array(Reader::u32)?;
    let start_areas = [list(r, Reader::u32)?, list(r, Reader::u32)?].concat();
    let skill_costs = list(r, |r| r.array(Reader::i32))?;
    let has_template = any(r, |r| {
        skip_named(r, 32)?;
        Ok((list(r, Reader::u32)?, list(r, Reader::u32)?))
    })?;
    let _buckets = r.u8()?;
    Ok(Heritage { id, attribute_credits, start_areas, skill_costs, has_template, genders: list(r, read_gender)? })
}

fn read_gender(r: &mut Reader) -> Parsed<Gender> {
    let id = r.u32()?;
    skip_named(r, 36)?;
    look_after(r, 0)?;
    let hair = any(r, Reader::u32)? & any(r, |r| look_after(r, 9))?;
    let eyes = any(r, Reader::u32)? & any(r, |r| look_after(r, 8).and_then(|_| look_after(r, 0)))?;
    let nose_and_mouth = any(r, |r| look_after(r, 4))? & any(r, |r| look_after(r, 4))?;
    let [_hats, shirts, trousers, shoes] = r.array(|r| any(r, |r| skip_named(r, 8)))?;
    let complete = hair && eyes && nose_and_mouth && shirts && trousers && shoes;
    Ok(Gender { id, complete, colour: list(r, Reader::u32)?.first().copied() })
}

fn list<'a, T>(r: &mut Reader<'a>, read: impl FnMut(&mut Reader<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
    let count = r.compressed()?;
    r.list(count, read)
}

/// Passes over a list, and says whether it had anything in it.
fn any<'a, T>(r: &mut Reader<'a>, read: impl FnMut(&mut Reader<'a>) -> Parsed<T>) -> Parsed<bool> {
    Ok(!list(r, read)?.is_empty())
}

/// Passes over a name and `more` bytes.
fn skip_named(r: &mut Reader, more: usize) -> Parsed<()> {
    let length = r.compressed()?;
    r.skip(length as usize + more)
}

fn look_after(r: &mut Reader, before: usize) -> Parsed<Appearance> {
    r.skip(before)?;
    r.align();
    Appearance::read(r)
}
