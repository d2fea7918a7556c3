//! What the player does with items, once it is near enough.

use storm_demo::{Good, Role};
use storm_geometry::{Place, Pose};
use storm_net::{Book, BookNews, Chat, ChatKind, ErrorCode, ItemAction, Page, Stowage, Vital, slot};
use ultraviolet::Vec3;

use crate::items::{Item, Site};
use crate::messages::said;
use crate::{CAPTAIN, Host, MERCHANT, PLAYER};

/// Metres from the feet, which is within the body and so never in a wall.
const DROPPING_REACH: f32 = 0.4;
/// Degrees from each thing that is dropped to the next: the golden angle, so that they spread evenly.
const DROPPING_TURN: f32 = 137.0;
/// The experience for bringing the merchant her letter.
const REWARD: i64 = 5000;

type Outcome = Result<(), ErrorCode>;

fn require(is_so: bool, otherwise: ErrorCode) -> Outcome {
    if is_so { Ok(()) } else { Err(otherwise) }
}

impl Host {
    /// Each a little further round, so that they do not hide each other.
    pub(crate) fn at_feet(&self) -> Site {
        let Some(feet) = self.viewer.or(self.start.map(|start| start.position())) else { return Site::In(PLAYER) };
        let heading =
            DROPPING_TURN * self.items.values().filter(|item| matches!(item.site, Site::Ground(_))).count() as f32;
        let point = Pose::from_heading(feet.point, heading).apply(Vec3::new(0.0, DROPPING_REACH, 0.03));
        let cell = if feet.cell.is_indoor() { feet.cell } else { feet.cell.landblock().land_cell(point) };
        Site::Ground(Place { cell, pose: Pose::from_heading(point, heading + 90.0), on_ground: false })
    }

    fn own(&self, guid: u32) -> Result<Item, ErrorCode> {
        require(self.root(guid) == PLAYER, ErrorCode::GONE).and(self.item(guid))
    }

    fn split(&mut self, stack: u32, amount: u32, site: Site, index: u32) -> Outcome {
        let old = self.item(stack)?;
        require((1..old.count).contains(&amount), ErrorCode::CANNOT_GO_THERE)?;
        self.create(Item { count: amount, site, ..old }, index);
        self.resize(stack, old.count - amount);
        Ok(())
    }

    pub(crate) fn handle(&mut self, action: &ItemAction) -> Outcome {
        match *action {
            ItemAction::Move { item, container, index } => {
                let (old, was_own) = (self.item(item)?, self.root(item) == PLAYER);
                let stowage = old.weenie().stowage();
                require(
                    old.site == Site::In(container) || self.has_room(container, stowage),
                    ErrorCode::CANNOT_GO_THERE,
                )?;
                self.put(item, Site::In(container), index);
                if stowage == Stowage::Pack && !was_own {
                    self.show_contents(item);
                }
            }
            ItemAction::Wear { item, slots } => {
                self.check_fit(item, slots)?;
                self.put(item, Site::Worn(slots), 0);
            }
            ItemAction::Drop(item) => self.own(item).map(|_| self.put(item, self.at_feet(), 0))?,
            ItemAction::DropPart { stack, amount } => {
                self.own(stack).and_then(|_| self.split(stack, amount, self.at_feet(), 0))?
            }
            ItemAction::Split { stack, container, index, amount } => {
                require(self.has_room(container, Stowage::Item), ErrorCode::CANNOT_GO_THERE)?;
                self.split(stack, amount, Site::In(container), index)?;
            }
            ItemAction::Merge { from, to, amount } => {
                let (source, target) = (self.item(from)?, self.item(to)?);
                let most = source.count.min(u32::from(target.good.make().largest_stack) - target.count);
                require(
                    from != to && source.good == target.good && (1..=most).contains(&amount),
                    ErrorCode::CANNOT_GO_THERE,
                )?;
                self.resize(from, source.count - amount);
                self.resize(to, target.count + amount);
            }
            ItemAction::Give { receiver: CAPTAIN, item, .. } if self.own(item)?.good == Good::Heart => {
                self.deliver(item)
            }
            ItemAction::Give { receiver, item, .. } => {
                require(self.own(item)?.good == Good::Letter && receiver == MERCHANT, ErrorCode::NOT_WANTED)?;
                self.resize(item, 0);
                self.hand_over(Good::Emerald, 1);
                self.reward(REWARD);
                let thanks = format!(
                    "Mirela reads the letter, and gives you an emerald.\n\nYou have earned {REWARD} experience."
                );
                self.messages.push_back(said(ChatKind::Popup, "", &thanks).into());
            }
            ItemAction::UseOn { item, target } => match self.own(item)?.good.make().role {
                Role::Bandage(amount) if target == PLAYER => self.consume(item, Vital::Health, amount)?,
                _ => self.messages.push_back(said(ChatKind::Notice, "", "Nobody there is hurt.").into()),
            },
            ItemAction::Buy { ref goods, .. } => self.sell_to_player(goods)?,
            ItemAction::Sell { ref goods, .. } => self.buy_from_player(goods)?,
            ItemAction::Close(_) => self.close_container(),
            ItemAction::Appraise(guid) => self.appraise(guid),
        }
        Ok(())
    }

    /// Like ACE, it takes nothing off by itself.
    fn check_fit(&self, guid: u32, slots: u32) -> Outcome {
        let new = self.item(guid)?.weenie();
        let valid = new.valid_slots.map_or(0, |it| if it == slot::MELEE_WEAPON { it | slot::SHIELD } else { it });
        require(slots != 0 && slots & !valid == 0, ErrorCode::CANNOT_GO_THERE)?;
        let hands = |slots: u32| {
            if slots & (slot::TWO_HANDED | slot::MISSILE_WEAPON | slot::CASTER) != 0 {
                slot::MAIN_HAND | slot::SHIELD
            } else {
                slots
            }
        };
        let is_in_the_way =
            |(other, old): (u32, Item)| match (old.site, old.weenie().clothing_priority.zip(new.clothing_priority)) {
                (Site::Worn(_), Some((old, new))) => other != guid && old & new != 0,
                (Site::Worn(taken), None) => other != guid && hands(taken) & hands(slots) != 0,
                _ => false,
            };
        require(!self.carried().any(is_in_the_way), ErrorCode::SLOT_TAKEN)
    }

    pub(crate) fn use_item(&mut self, guid: u32) -> Outcome {
        match self.item(guid)?.good.make().role {
            Role::Food { vital, amount } => {
                Vital::numbered(vital).map_or(Ok(()), |vital| self.consume(guid, vital, amount))?
            }
            Role::Writing(_) => self.open_book(guid),
            Role::Scroll(spell) => self.learn(guid, spell),
            _ => {}
        }
        Ok(())
    }

    fn consume(&mut self, guid: u32, vital: Vital, amount: u32) -> Outcome {
        let (item, gain) = (self.item(guid)?, self.restore(vital, amount));
        let words = format!("The {} restores {gain} points of your {}.", item.good.make().name, vital.name());
        self.messages.push_back(Chat::unspoken(ChatKind::System(0), words).into());
        self.resize(guid, item.count - 1);
        Ok(())
    }

    fn pages(&self, book: u32) -> &'static [&'static str] {
        match self.item(book).map(|item| item.good.make().role) {
            Ok(Role::Writing(pages)) => pages,
            _ => crate::market::pages(book),
        }
    }

    /// As on a server, the pages come without their text.
    pub(crate) fn open_book(&mut self, guid: u32) {
        let pages = vec![Page::default(); self.pages(guid).len()];
        self.messages.push_back(BookNews::Opened(Box::new(Book { guid, pages, ..Book::default() })).into());
    }

    pub(crate) fn show_page(&mut self, book: u32, index: u32) {
        let page =
            self.pages(book).get(index as usize).map(|&text| Page { author: String::new(), text: Some(text.into()) });
        self.messages.extend(page.map(|page| BookNews::Page { book, index, page }.into()));
    }
}
