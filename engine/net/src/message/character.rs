//! Attributes, vitals and skills, and what a character can do about itself.

use crate::wire::{Field, Parsed, Reader, actions, layouts, numbered};

numbered! {
    /// The six that all else follows from.
    pub enum Attribute {
        Strength = 1,
        Endurance = 2,
        Quickness = 3,
        Coordination = 4,
        Focus = 5,
        /// The game calls it self.
        Will = 6,
    }
}

numbered! {
    /// Numbered as their most is; the current value's number is one higher.
    pub enum Vital { Health = 1, Stamina = 3, Mana = 5 }
}

numbered! {
    /// How well a skill has been learnt.
    #[derive(Default)]
    pub enum Training {
        /// The character does not have it.
        #[default]
        Unused = 0,
        Untrained = 1,
        Trained = 2,
        Specialised = 3,
    }
}

layouts! {
    /// How far an attribute, vital or skill has been raised.
    #[derive(Copy)]
    pub struct Progress {
        pub ranks: u32,
        /// What it started with.
        pub innate: u32,
        /// Spent on it in all.
        pub experience: u32,
    }

    /// A vital, less the attributes' share of its most.
    #[derive(Copy)]
    pub struct VitalRecord { pub progress: Progress, pub current: u32 }
}

/// A skill, less the attributes' share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SkillRecord {
    /// Its `innate` is the bonus for training it at the start.
    pub progress: Progress,
    /// Decides what a rank costs.
    pub training: Training,
}

actions! {
    /// What a character does about itself. Raising takes the experience to spend.
    pub enum CharacterAction {
        0x0044 => RaiseVital { vital: Vital, experience: u32 },
        0x0045 => RaiseAttribute { attribute: Attribute, experience: u32 },
        0x0046 => RaiseSkill { skill: u32, experience: u32 },
        /// For exactly the skill table's cost.
        0x0047 => Train { skill: u32, credits: u32 },
        0x01A8 => ForgetSpell(spell: u32),
        /// With an empty name, its own.
        0x01C2 => AskAge(name: String),
        0x01C4 => AskBirth(name: String),
        0x0279 => Die,
        /// Fights other such players from now on, with nothing at stake.
        0x028F => BecomeLiteKiller,
    }
}

actions! {
    /// Where a character can have itself taken.
    #[derive(Copy)]
    pub enum Recall {
        0x0063 => Lifestone,
        0x028D => Marketplace,
        0x0262 => House,
        /// The monarch's.
        0x0278 => Mansion,
        /// The allegiance's.
        0x02AB => Hometown,
        0x0027 => KillersArena,
        0x0026 => LiteKillersArena,
    }
}

impl Attribute {
    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        self as usize - 1
    }

    /// As the game has it.
    pub fn name(self) -> &'static str {
        ["Strength", "Endurance", "Quickness", "Coordination", "Focus", "Self"][self.index()]
    }
}

impl Vital {
    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        self as usize / 2
    }

    /// As the game has it.
    pub fn name(self) -> &'static str {
        ["Health", "Stamina", "Mana"][self.index()]
    }
}

impl Progress {
    /// What it started with, and the ranks since.
    pub fn level(self) -> u32 {
        self.innate.saturating_add(self.ranks)
    }
}

impl Field for SkillRecord {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let ([ranks, _version], [training, experience, innate]) = (r.get::<[u16; 2]>()?, r.get::<[u32; 3]>()?);
        // How and when it was last used.
        r.skip(12)?;
        let progress = Progress { ranks: ranks.into(), innate, experience };
        Ok(Self { progress, training: Training::numbered(training).unwrap_or_default() })
    }
}
