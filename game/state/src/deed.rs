//! What a player can set out to do.

use storm_net::{Height, Lot, Switch};

use crate::character::Statistic;

/// Things and people are named by their guids. An `amount` beyond the stack is the whole stack. Nothing changes until
/// the server says so; why a deed cannot be done is said in the chat.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Deed {
    /// What a double click does: puts on or takes off what is carried, picks up what lies about, starts
    /// [aiming](crate::State::aiming) what needs a target, trades with a player, and uses anything else.
    Use(u32),
    /// Uses a carried item on something.
    UseOn { item: u32, target: u32 },
    /// Stops aiming.
    StopAiming,
    /// Onto a stack of its kind if that has room, or else into the first pack that has. It also takes off.
    PickUp(u32),
    /// Picks up all that is in the open container.
    TakeAll,
    /// Into a container, which may be the player, at a place counted from 0. Less than the whole stack splits it.
    Move { item: u32, container: u32, index: u32, amount: u32 },
    /// Takes off what is in the way first. `slots` are those that it was dragged to, or 0 for any that suit.
    Wear { item: u32, slots: u32 },
    /// Onto the ground.
    Drop { item: u32, amount: u32 },
    /// Makes a new stack beside the old.
    Split { item: u32, amount: u32 },
    /// As many as fit.
    Merge { from: u32, to: u32, amount: u32 },
    /// To a person. What lies about is picked up first.
    Give { item: u32, to: u32, amount: u32 },
    /// Looks closely at something, and at what it would replace; `None` stops.
    Appraise(Option<u32>),
    /// From the open vendor.
    Buy(Vec<Lot>),
    /// To the open vendor.
    Sell(Vec<Lot>),
    /// With this player.
    OpenTrade(u32),
    /// Adds a carried item to the trade.
    Offer(u32),
    /// Accepts the trade as it stands, or takes that back.
    AcceptTrade(bool),
    /// Takes back all that both have offered.
    ResetTrade,
    /// Ends it.
    CloseTrade,
    /// The open chest or corpse.
    CloseContainer,
    /// The open vendor.
    CloseVendor,
    /// The open book or sign.
    CloseBook,
    /// The oldest pop-up.
    ClosePopup,
    /// Spends experience on so many ranks.
    Raise(Statistic, u32),
    /// Spends credits on the skill with this id.
    Train(u32),
    /// Puts an item on the shortcut bar, at a place counted from 0, or clears that place.
    SetShortcut { index: u32, item: Option<u32> },
    /// Uses the item at that place.
    UseShortcut(u32),
    /// Sets an option that the server keeps.
    SetOption(Switch, bool),
    /// Takes the stance that suits what the player holds, or goes back to peace.
    SetCombat(bool),
    /// Attacks the selection, taking the stance first if need be. With a caster in hand it does what the original's
    /// keys do: low chooses the previous spell on the bar, middle casts, and high chooses the next.
    Attack(Height),
    /// Ends a run of attacks.
    StopAttacking,
    /// From 0 to 1.
    SetPower(f32),
    /// So many sixths more power; with a caster in hand, so many spell bars on.
    Adjust(i8),
    /// At the selection if it takes a target, taking the stance first if need be. One spell can wait for another.
    Cast(u32),
    /// Likewise, at a creature or an item.
    CastAt { spell: u32, target: u32 },
    /// The spell at this place, from 0, of the bar that is shown.
    CastFromBar(usize),
    /// Shows one of the eight bars, from 0.
    ShowBar(usize),
    /// Puts a spell at a place of a bar, moves it there, or with `None` takes it off.
    PutOnBar { spell: u32, bar: u32, place: Option<u32> },
    /// Bits of [`School::filter_bit`](crate::School::filter_bit), and `0x10 << (level - 1)`.
    FilterSpellbook(u32),
    /// Takes the spell with this id out of the book, for good.
    ForgetSpell(u32),
    /// How many of a class of component to keep in stock.
    WantComponent { class: u32, amount: u32 },
    /// Buys from the open vendor what that stock lacks.
    FillComponents,
    /// By the player's own hand.
    Die,
    /// In the lobby.
    DeleteCharacter(u32),
    /// Answers the [warning](crate::State::warning): goes ahead with the deed that it is about, or does not.
    Confirm(bool),
}

impl Deed {
    /// As an amount: the whole stack.
    pub const ALL: u32 = u32::MAX;
}
