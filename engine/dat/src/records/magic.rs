//! Spells, and what they are cast with.

use encoding_rs::WINDOWS_1252;

use crate::Fault;
use crate::wire::{Form, Hidden, Reader, Table, Wire, Writer};

const MOST_COMPONENTS: usize = 8;
/// The components that are scarabs, weakest first.
const SCARABS: [u32; 10] = [1, 2, 3, 4, 5, 6, 110, 112, 192, 193];

sequential_structs! {
    /// Spells by id.
    #[derive(Default)]
    struct SpellTable { id: u32, spells: Vec<(u32, Spell)> => Table, sets: Vec<(u32, SpellSet)> => Table }

    /// The spells that a set of equipment gives, by how much of it is worn.
    #[derive(Default)]
    struct SpellSet { tiers: Vec<(u32, Vec<u32>)> => Table }

    /// Components by id.
    #[derive(Default)]
    struct ComponentTable { id: u32, components: Vec<(u32, Component)> => Table }

    /// Something that casting needs.
    #[derive(Default)]
    struct Component {
        name: String => Hidden,
        category: u32,
        icon: u32,
        /// 1 scarab, 2 herb, 3 powder, 4 potion, 5 talisman, 6 taper, 7 pea.
        kind: u32,
        /// A whole motion command.
        gesture: u32,
        seconds: f32,
        /// Its part of the spell's words.
        word: String => Hidden,
        /// Scales the chance that it is used up.
        loss: f32,
    }
}

structs! {
    /// One spell.
    #[derive(Default)]
    struct Spell {
        name: String,
        description: String,
        /// 1 war, 2 life, 3 item, 4 creature, 5 void.
        school: u32,
        icon: u32,
        /// Of the enchantments of one category, only the most powerful counts.
        category: u32,
        /// Such as [`Self::ON_SELF`].
        flags: u32,
        mana: u32,
        /// In metres.
        range: f32,
        /// Added for each point of the school's skill that does not come from attributes.
        range_factor: f32,
        /// Its difficulty.
        power: u32,
        economy: f32,
        /// Which rule makes its tapers follow from the account's name; 0 for none.
        formula_version: u32,
        component_loss: f32,
        /// 1 enchantment, 2 projectile, 3 boost, 7 portal summoning, 12 fellowship enchantment, and others.
        kind: u32,
        own_id: u32,
        /// In seconds. Stored only for the kinds 1, 7 and 12.
        duration: f64,
        /// How it fades. Stored only for the kinds 1 and 12.
        fading: [f32; 2],
        /// Up to eight keys of the [`ComponentTable`].
        components: Vec<u32>,
        /// Keys of script tables: for the caster, for the target and for a fizzle.
        effects: [u32; 3],
        recovery_seconds: f64,
        recovery_amount: f32,
        display_order: u32,
        /// The item types that it can be cast at; 0 if it takes no target.
        target_type: u32,
        /// For each target.
        extra_mana: u32,
    }
}

impl SpellTable {
    /// There is only one.
    pub const ID: u32 = 0x0E00_000E;

    /// The hash that hides a spell's components, and that an account's tapers follow from.
    pub fn hash(text: &str) -> u32 {
        WINDOWS_1252.encode(text).0.iter().take_while(|&&byte| byte != 0).fold(0_u32, |hash, &byte| {
            let sum = (hash << 4).wrapping_add_signed((byte as i8).into());
            (sum ^ (sum >> 24 & 0xF0)) & 0x0FFF_FFFF
        })
    }
}

impl ComponentTable {
    /// There is only one.
    pub const ID: u32 = 0x0E00_000F;

    /// From 1 for lead to 10; `None` for a component that is no scarab.
    pub fn scarab_power(component: u32) -> Option<u32> {
        SCARABS.iter().position(|&scarab| scarab == component).map(|index| index as u32 + 1)
    }
}

impl Spell {
    /// It does its target good.
    pub const HELPFUL: u32 = 0x4;
    /// Its target is the caster.
    pub const ON_SELF: u32 = 0x8;
    /// It undoes what another does.
    pub const REVERSED: u32 = 0x10;
    /// Its targets are the caster's fellows.
    pub const ON_FELLOWSHIP: u32 = 0x2000;

    /// That of its first component; 0 if that is no scarab.
    pub fn scarab_power(&self) -> u32 {
        self.components.first().copied().and_then(ComponentTable::scarab_power).unwrap_or(0)
    }
}

fn disguise(name: &str, description: &str) -> u32 {
    (SpellTable::hash(name) % 0x1210_7680).wrapping_add(SpellTable::hash(description) % 0xBEAD_CF45)
}

/// Whether a kind of spell stores a duration, and how it fades.
fn stored_by(kind: u32) -> (bool, bool) {
    (matches!(kind, 1 | 7 | 12), matches!(kind, 1 | 12))
}

impl Wire for Spell {
    const MIN_SIZE: usize = 124;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let (name, description) = (Hidden::read(r)?, Hidden::read(r)?);
        let ([school, icon, category, flags, mana], [range, range_factor]) = r.read()?;
        let ((power, economy), (formula_version, component_loss)) = r.read()?;
        let [kind, own_id] = r.read()?;
        let ((lasts, fades), key) = (stored_by(kind), disguise(&name, &description));
        let (duration, fading) = (r.read_if(lasts)?.unwrap_or_default(), r.read_if(fades)?.unwrap_or_default());
        let stored: [u32; MOST_COMPONENTS] = r.read()?;
        Ok(Self {
            name,
            description,
            school,
            icon,
            category,
            flags,
            mana,
            range,
            range_factor,
            power,
            economy,
            formula_version,
            component_loss,
            kind,
            own_id,
            duration,
            fading,
            // Only the low byte, as in ACE, whose authors found spells where the rest is off.
            components: stored.into_iter().filter(|&it| it != 0).map(|it| it.wrapping_sub(key) & 0xFF).collect(),
            effects: r.read()?,
            recovery_seconds: r.read()?,
            recovery_amount: r.read()?,
            display_order: r.read()?,
            target_type: r.read()?,
            extra_mana: r.read()?,
        })
    }

    fn write(&self, w: &mut Writer) {
        assert!(self.components.len() <= MOST_COMPONENTS, "{} has too many components", self.name);
        let ((lasts, fades), key) = (stored_by(self.kind), disguise(&self.name, &self.description));
        let stored = |index| self.components.get(index).map_or(0, |component: &u32| component.wrapping_add(key));
        Hidden::write(&self.name, w);
        Hidden::write(&self.description, w);
        w.put(&[self.school, self.icon, self.category, self.flags, self.mana]).put(&[self.range, self.range_factor]);
        w.put(&(self.power, self.economy)).put(&(self.formula_version, self.component_loss));
        w.put(&[self.kind, self.own_id]).put_some(&lasts.then_some(self.duration));
        w.put_some(&fades.then_some(self.fading)).put(&std::array::from_fn::<_, MOST_COMPONENTS, _>(stored));
        w.put(&self.effects).put(&(self.recovery_seconds, self.recovery_amount));
        w.put(&[self.display_order, self.target_type, self.extra_mana]);
    }
}
