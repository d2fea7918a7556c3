//! A client's game actions, from their bytes.

use storm_geometry::{CellId, Position};
use storm_net::{
    Action, Attribute, BookAction, CharacterAction, ChatAction, CombatAction, CombatMode, Drive, Height, ItemAction,
    Location, Lot, OptionAction, QuestionId, RawMotion, Recall, Shortcut, Switch, TradeAction, Vital,
};

use crate::Spot;
use crate::bytes::In;

pub(super) fn location(Spot { cell, point, rotation }: Spot) -> Location {
    Location { position: Position { cell: CellId(cell), point: point.into() }, rotation }
}

/// Only which keys are held.
fn keys(m: &mut In) -> Option<RawMotion> {
    let word = m.u32()?;
    let fields: Vec<_> =
        (0..11).map(|bit| if word >> bit & 1 == 0 { Some(None) } else { m.u32().map(Some) }).collect::<Option<_>>()?;
    m.take(8 * (word >> 11) as usize)?;
    let [forward, sidestep, turn] = [2, 5, 8].map(|at| Drive { command: fields[at], ..Drive::default() });
    Some(RawMotion { forward, sidestep, turn, ..RawMotion::default() })
}

fn lots(m: &mut In) -> Option<Vec<Lot>> {
    (0..m.u32()?).map(|_| Some(Lot { amount: m.u32()?, guid: m.u32()? })).collect()
}

/// With the teleport counter, if it reports a place.
pub(super) fn read(m: &mut In) -> Option<(Action, Option<u16>)> {
    let mut teleport = None;
    let mut place = |m: &mut In| {
        let spot = m.spot()?;
        teleport = Some([m.u16()?, m.u16()?, m.u16()?, m.u16()?][2]);
        Some(location(spot))
    };
    let action = match m.u32()? {
        0x00A1 => Action::Arrived,
        0xF61C => {
            Action::Move { motion: keys(m)?, location: place(m)?, on_ground: m.u32()? & 1 != 0, long_jump: false }
        }
        0xF753 => Action::Position { location: place(m)?, on_ground: m.u32()? & 1 != 0 },
        0xF61B => Action::Jump { power: m.f32s::<1>()?[0], velocity: m.f32s::<3>()?.into(), location: place(m)? },
        0x0015 => Action::Talk(m.text()?),
        0x005D => Action::Tell { text: m.text()?, to: m.text()? },
        0x01DF | 0x01E1 => ChatAction::Emote(m.text()?).into(),
        0x0036 => Action::Use(m.u32()?),
        0x0063 => Recall::Lifestone.into(),
        0x00AE => BookAction::ReadPage { book: m.u32()?, page: m.u32()? }.into(),
        0x0275 => Action::Answer(QuestionId { kind: m.u32()?, context: m.u32()? }, m.u32()? != 0),

        0x0019 => ItemAction::Move { item: m.u32()?, container: m.u32()?, index: m.u32()? }.into(),
        0x001A => ItemAction::Wear { item: m.u32()?, slots: m.u32()? }.into(),
        0x001B => ItemAction::Drop(m.u32()?).into(),
        0x0035 => ItemAction::UseOn { item: m.u32()?, target: m.u32()? }.into(),
        0x0054 => ItemAction::Merge { from: m.u32()?, to: m.u32()?, amount: m.u32()? }.into(),
        0x0055 => ItemAction::Split { stack: m.u32()?, container: m.u32()?, index: m.u32()?, amount: m.u32()? }.into(),
        0x0056 => ItemAction::DropPart { stack: m.u32()?, amount: m.u32()? }.into(),
        0x005F => ItemAction::Buy { vendor: m.u32()?, goods: lots(m)?, currency: m.u32()? }.into(),
        0x0060 => ItemAction::Sell { vendor: m.u32()?, goods: lots(m)? }.into(),
        0x00C8 => ItemAction::Appraise(m.u32()?).into(),
        0x00CD => ItemAction::Give { receiver: m.u32()?, item: m.u32()?, amount: m.u32()? }.into(),
        0x0195 => ItemAction::Close(m.u32()?).into(),

        0x0008 => {
            CombatAction::Strike { target: m.u32()?, height: Height::numbered(m.u32()?)?, power: m.f32s::<1>()?[0] }
                .into()
        }
        0x000A => {
            CombatAction::Shoot { target: m.u32()?, height: Height::numbered(m.u32()?)?, power: m.f32s::<1>()?[0] }
                .into()
        }
        0x0048 => CombatAction::Cast(m.u32()?).into(),
        0x004A => CombatAction::CastAt { target: m.u32()?, spell: m.u32()? }.into(),
        0x0053 => CombatAction::SetMode(CombatMode::numbered(m.u32()?)?).into(),
        0x01B7 => CombatAction::StopAttacking.into(),
        0x01BF => CombatAction::WatchHealth(m.u32()?).into(),

        0x0044 => CharacterAction::RaiseVital { vital: Vital::numbered(m.u32()?)?, experience: m.u32()? }.into(),
        0x0045 => {
            CharacterAction::RaiseAttribute { attribute: Attribute::numbered(m.u32()?)?, experience: m.u32()? }.into()
        }
        0x0046 => CharacterAction::RaiseSkill { skill: m.u32()?, experience: m.u32()? }.into(),
        0x0047 => CharacterAction::Train { skill: m.u32()?, credits: m.u32()? }.into(),
        0x01A8 => CharacterAction::ForgetSpell(m.u32()?).into(),
        0x0279 => CharacterAction::Die.into(),

        0x0005 => OptionAction::Set { switch: Switch::numbered(m.u32()?)?, is_on: m.u32()? != 0 }.into(),
        0x019C => OptionAction::AddShortcut(Shortcut { index: m.u32()?, guid: m.u32()?, spell: m.u32()? }).into(),
        0x019D => OptionAction::RemoveShortcut(m.u32()?).into(),
        0x01E3 => OptionAction::AddToBar { spell: m.u32()?, place: m.u32()?, bar: m.u32()? }.into(),
        0x01E4 => OptionAction::RemoveFromBar { spell: m.u32()?, bar: m.u32()? }.into(),
        0x0224 => OptionAction::WantComponent { class: m.u32()?, amount: m.u32()? }.into(),
        0x0286 => OptionAction::FilterSpellbook(m.u32()?).into(),

        0x01F6 => TradeAction::Open(m.u32()?).into(),
        0x01F7 => TradeAction::Close.into(),
        0x01F8 => TradeAction::Offer { item: m.u32()?, index: m.u32()? }.into(),
        0x01FA => {
            let [partner, _, _, status, opener, first, second] = m.u32s(7)?.try_into().ok()?;
            TradeAction::Accept {
                partner,
                stamp: 0.0,
                status,
                opener,
                has_opener_accepted: first != 0,
                has_other_accepted: second != 0,
            }
            .into()
        }
        0x01FB => TradeAction::Withdraw.into(),
        0x0204 => TradeAction::Reset.into(),
        _ => return None,
    };
    Some((action, teleport))
}
