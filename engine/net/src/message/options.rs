//! The options, shortcuts and spell bars that a server keeps for a character. It answers no change to them.

use super::window_settings;
use crate::wire::{Field, Malformed, Parsed, Reader, Sent, Writer, actions, layouts, numbered};

// The flags that announce each part.
const SHORTCUTS: u32 = 0x1;
const FIVE_BARS: u32 = 0x4;
const COMPONENTS: u32 = 0x8;
const SEVEN_BARS: u32 = 0x10;
const FILTER: u32 = 0x20;
const SECOND_WORD: u32 = 0x40;
const TIME_FORMAT: u32 = 0x80;
const WINDOW_SETTINGS: u32 = 0x200;
const EIGHT_BARS: u32 = 0x400;
const KNOWN_PARTS: u32 = 0x6FF;

numbered! {
    /// Something that is on or off. Some are only the original client's own.
    pub enum Switch {
        RepeatAttacks = 0x00,
        IgnoreAllegianceRequests = 0x01,
        IgnoreFellowshipRequests = 0x02,
        IgnoreTradeRequests = 0x03,
        HideWeather = 0x04,
        AlwaysDay = 0x05,
        AcceptGifts = 0x06,
        KeepTargetInView = 0x07,
        ShowTooltips = 0x08,
        Deceive = 0x09,
        RunByDefault = 0x0A,
        StayInChat = 0x0B,
        AdvancedCombat = 0x0C,
        ChooseNextTarget = 0x0D,
        VividTarget = 0x0E,
        ShareExperience = 0x0F,
        AcceptLootPermissions = 0x10,
        ShareLoot = 0x11,
        AcceptFellowships = 0x12,
        VitalsSideBySide = 0x13,
        ShowCoordinates = 0x14,
        ShowSpellDurations = 0x15,
        HideHouseBarriers = 0x16,
        DragOpensTrade = 0x17,
        ShowAllegianceLogins = 0x18,
        Charge = 0x19,
        ConfirmCrafting = 0x1A,
        HearAllegiance = 0x1B,
        ShowBirth = 0x1C,
        ShowAge = 0x1D,
        ShowChessRank = 0x1E,
        ShowFishingSkill = 0x1F,
        ShowDeaths = 0x20,
        ShowTimestamps = 0x21,
        SalvageSeveral = 0x22,
        HearGeneral = 0x23,
        HearTrade = 0x24,
        HearGroupFinding = 0x25,
        HearRolePlay = 0x26,
        AppearOffline = 0x27,
        ShowTitles = 0x28,
        PreferMainPack = 0x29,
        LeadTargets = 0x2A,
        FastMissiles = 0x2B,
        FilterLanguage = 0x2C,
        ConfirmRareGems = 0x2D,
        HearSociety = 0x2E,
        ShowHelm = 0x2F,
        HideFog = 0x30,
        MouseTurning = 0x31,
        ShowCloak = 0x32,
        LockInterface = 0x33,
        HearKillerDeaths = 0x34,
    }
}

/// Each switch's bit in [`Options::switches`].
const BITS: [u8; Switch::ALL.len()] = [
    1, 2, 3, 17, 16, 32, 6, 7, 8, 9, 10, 11, 12, 13, 15, 18, 19, 20, 29, 21, 22, 23, 25, 26, 27, 28, 31, 30, 33, 37,
    34, 35, 36, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57,
];

/// The default is a new character's.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Bits; the first of the two words on the wire is the low half.
    pub switches: u64,
    /// In no particular order.
    pub shortcuts: Vec<Shortcut>,
    /// Spell ids.
    pub spell_bars: [Vec<u32>; 8],
    /// How many of each class of component to keep in stock.
    pub wanted_components: Vec<(u32, u32)>,
    /// What the spellbook shows: 0x1 creature, 0x2 item, 0x4 life, 0x8 war and 0x2000 void magic; 0x10 and up, levels.
    pub spellbook_filter: u32,
    /// The original client's, as they came. Saving without them leaves those on the server as they are.
    pub window_settings: Option<Vec<u8>>,
}

layouts! {
    /// One place on the shortcut bar.
    #[derive(Copy)]
    pub struct Shortcut {
        /// From 0.
        pub index: u32,
        pub guid: u32,
        /// The original leaves it 0.
        pub spell: u32,
    }
}

actions! {
    /// A change to the [`Options`]. Bars and places count from 0.
    pub enum OptionAction {
        0x0005 => Set { switch: Switch, is_on: bool },
        0x019C => AddShortcut(shortcut: Shortcut),
        0x019D => RemoveShortcut(index: u32),
        0x01E3 => AddToBar { spell: u32, place: u32, bar: u32 },
        0x01E4 => RemoveFromBar { spell: u32, bar: u32 },
        0x0224 => WantComponent { class: u32, amount: u32 },
        0x0286 => FilterSpellbook(filter: u32),
        /// Only the original sends this, which replaces the window settings on the server.
        0x01A1 => Save(options: Box<Options>),
    }
}

impl Default for Options {
    fn default() -> Self {
        let (shortcuts, spell_bars, wanted_components, window_settings) = Default::default();
        let (switches, spellbook_filter) = (0x0094_8700_50C4_A54A, 0x3FFF);
        Self { switches, shortcuts, spell_bars, wanted_components, spellbook_filter, window_settings }
    }
}

impl Options {
    /// How many shortcuts the original has.
    pub const SHORTCUTS: u32 = 18;

    /// Whether it is on.
    pub fn has(&self, switch: Switch) -> bool {
        self.switches >> BITS[switch as usize] & 1 != 0
    }

    /// The guid of what is at this place on the shortcut bar.
    pub fn shortcut(&self, index: u32) -> Option<u32> {
        self.shortcuts.iter().find(|shortcut| shortcut.index == index).map(|shortcut| shortcut.guid)
    }

    /// Makes the change that a server makes.
    pub fn apply(&mut self, action: &OptionAction) {
        match *action {
            OptionAction::Set { switch, is_on } => {
                let bit = BITS[switch as usize];
                self.switches = self.switches & !(1 << bit) | u64::from(is_on) << bit;
            }
            OptionAction::AddShortcut(new) => {
                self.shortcuts.retain(|old| old.index != new.index);
                self.shortcuts.extend((new.index < Self::SHORTCUTS).then_some(new));
            }
            OptionAction::RemoveShortcut(index) => self.shortcuts.retain(|old| old.index != index),
            OptionAction::AddToBar { spell, place, bar } => {
                if let Some(bar) = self.spell_bars.get_mut(bar as usize).filter(|bar| !bar.contains(&spell)) {
                    bar.insert(bar.len().min(place as usize), spell);
                }
            }
            OptionAction::RemoveFromBar { spell, bar } => {
                self.spell_bars.get_mut(bar as usize).into_iter().for_each(|bar| bar.retain(|&old| old != spell));
            }
            OptionAction::WantComponent { class, amount } => {
                self.wanted_components.retain(|old| old.0 != class);
                self.wanted_components.extend((amount > 0).then_some((class, amount)));
            }
            OptionAction::FilterSpellbook(filter) => self.spellbook_filter = filter,
            OptionAction::Save(ref new) => {
                let window_settings = new.window_settings.clone().or(self.window_settings.take());
                *self = Self { window_settings, ..(**new).clone() };
            }
        }
    }

    /// Within the player's description. What was read before an error is kept.
    pub(super) fn read_described(&mut self, r: &mut Reader) -> Parsed<()> {
        self.read_parts(r, window_settings::skip)
    }

    fn read_parts(&mut self, r: &mut Reader, skip_settings: fn(&mut Reader) -> Parsed<()>) -> Parsed<()> {
        let [parts, first_word] = r.get::<[u32; 2]>()?;
        self.switches = self.switches >> 32 << 32 | u64::from(first_word);
        self.shortcuts = r.when(parts & SHORTCUTS, Reader::get)?.unwrap_or_default();
        let bars = [(EIGHT_BARS, 8), (SEVEN_BARS, 7), (FIVE_BARS, 5)].into_iter().find(|(flag, _)| parts & flag != 0);
        for bar in &mut self.spell_bars[..bars.map_or(1, |(_, count)| count)] {
            *bar = r.get()?;
        }
        self.wanted_components = r.when(parts & COMPONENTS, |r| r.table(Reader::u32))?.unwrap_or_default();
        self.spellbook_filter = r.when(parts & FILTER, Reader::u32)?.unwrap_or(self.spellbook_filter);
        if let Some(second_word) = r.when(parts & SECOND_WORD, Reader::u32)? {
            self.switches = u64::from(second_word) << 32 | u64::from(first_word);
        }
        r.when(parts & TIME_FORMAT, Reader::text)?;
        if parts & !KNOWN_PARTS != 0 {
            return Err(Malformed("the options have an unknown part"));
        }
        let start = r.left();
        self.window_settings = r.when(parts & WINDOW_SETTINGS, skip_settings)?.map(|()| r.since(start).to_vec());
        Ok(())
    }
}

/// As a client saves them, with the window settings last.
impl Field for Box<Options> {
    fn read(r: &mut Reader) -> Parsed<Self> {
        let mut options = Self::default();
        options.read_parts(r, |r| r.skip(r.left())).map(|()| options)
    }
}

impl Sent for Box<Options> {
    fn write(&self, w: &mut Writer) {
        self.write_with(self.window_settings.as_deref(), w);
    }
}

impl Options {
    pub(crate) fn write_with(&self, window_settings: Option<&[u8]>, w: &mut Writer) {
        let shortcuts = if self.shortcuts.is_empty() { 0 } else { SHORTCUTS };
        let components = if self.wanted_components.is_empty() { 0 } else { COMPONENTS };
        let settings = if window_settings.is_none() { 0 } else { WINDOW_SETTINGS };
        w.words(&[shortcuts | components | settings | EIGHT_BARS | FILTER | SECOND_WORD, self.switches as u32]);
        if shortcuts != 0 {
            w.put(&self.shortcuts);
        }
        self.spell_bars.iter().for_each(|bar| bar.write(w));
        if components != 0 {
            w.halves(&[self.wanted_components.len() as u16, 256]);
            self.wanted_components.iter().for_each(|&(class, amount)| _ = w.words(&[class, amount]));
        }
        w.words(&[self.spellbook_filter, (self.switches >> 32) as u32]);
        w.bytes(window_settings.unwrap_or_default());
    }
}

impl Sent for Shortcut {
    fn write(&self, w: &mut Writer) {
        w.words(&[self.index, self.guid, self.spell]);
    }
}
