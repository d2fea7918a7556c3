//! Buying from the merchant, and selling to her.

use storm_demo::Good;
use storm_net::key::integer;
use storm_net::{ErrorCode, Lot, Vendor, Ware, item_type};

use crate::{Host, MERCHANT, PLAYER, wares};

const FIRST_WARE: u32 = 0x7300_0000;
#[rustfmt::skip]
const STOCK: [Good; 28] = {
    use Good::*;
    [
        Sword, Staff, Dagger, Shield, Surcoat, Jerkin, Boots, Tunic, Hat, WizardsHat,
        Bread, Apple, HealingPotion, ManaPotion, Bandage, Backpack, Bow, Arrow, Wand,
        LeadScarab, IronScarab, Sage, Nettle, Chalk, Sulphur, OakCharm, AshCharm, ThornCharm,
    ]
};

fn vendor() -> Vendor {
    let ware = |(guid, good)| Ware { guid, amount: None, weenie: wares::weenie(good, 1) };
    let stock = (FIRST_WARE..).zip(STOCK).map(ware).collect();
    Vendor {
        guid: MERCHANT,
        types_bought: !item_type::MONEY,
        paying_rate: 0.9,
        charging_rate: 1.35,
        stock,
        ..Vendor::default()
    }
}

pub(crate) fn ware(guid: u32) -> Option<Good> {
    STOCK.get(guid.wrapping_sub(FIRST_WARE) as usize).copied()
}

impl Host {
    pub(crate) fn show_stock(&mut self) {
        self.messages.push_back(vendor().into());
    }

    /// From the player's coins.
    pub(crate) fn pay(&mut self, mut owed: u32) {
        for (guid, coins) in Vec::from_iter(self.carried().filter(|(_, item)| item.good == Good::Coin)) {
            let paid = owed.min(coins.count);
            owed -= paid;
            self.resize(guid, coins.count - paid);
        }
    }

    pub(crate) fn sell_to_player(&mut self, lots: &[Lot]) -> Result<(), ErrorCode> {
        let goods = lots
            .iter()
            .map(|lot| Some((ware(lot.guid)?, lot.amount)))
            .collect::<Option<Vec<_>>>()
            .ok_or(ErrorCode::GONE)?;
        let price: u64 = goods.iter().map(|&(good, amount)| vendor().price(&wares::weenie(good, 1), amount)).sum();
        if price > self.character.properties.integer(integer::COINS) as u64 {
            return Err(ErrorCode::CANCELLED);
        }
        self.pay(price as u32);
        goods.into_iter().for_each(|(good, amount)| self.hand_over(good, amount));
        self.show_stock();
        Ok(())
    }

    /// Like ACE, it takes whole stacks, and no pack that holds anything.
    pub(crate) fn buy_from_player(&mut self, lots: &[Lot]) -> Result<(), ErrorCode> {
        for &Lot { guid, .. } in lots {
            let item = self.item(guid)?;
            let is_for_sale = self.root(guid) == PLAYER && self.contents(guid).is_empty();
            let offer =
                vendor().offer(&item.weenie(), item.count).filter(|_| is_for_sale).ok_or(ErrorCode::NOT_WANTED)?;
            self.resize(guid, 0);
            self.hand_over(Good::Coin, offer as u32);
        }
        self.show_stock();
        Ok(())
    }
}
