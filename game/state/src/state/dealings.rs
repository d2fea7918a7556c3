//! Appraisals, books and vendors, and where all other news goes.

use storm_net::chat_type::MAGIC;
use storm_net::{Action, Appraisal, BookAction, BookNews, CombatAction, ItemAction, MagicNews, News, Object};

use super::State;
use crate::chat::{one_line, paragraphs};
use crate::report::Report;

/// Past this many, all are forgotten.
const APPRAISALS: usize = 4096;

impl State {
    /// The share of its health that the selected creature has left, once the server has said.
    pub fn target_health(&self) -> Option<f32> {
        self.health.filter(|health| Some(health.0) == self.selection).map(|health| health.1)
    }

    /// The carried item at this place of the shortcut bar.
    pub fn shortcut(&self, index: u32) -> Option<&Object> {
        self.objects.get(self.options.shortcut(index).filter(|&guid| self.is_carried(guid))?)
    }

    /// The worn item that a piece of gear would replace, and is compared with.
    pub fn rival(&self, item: u32) -> Option<&Object> {
        let slots = self.slots_for(item, 0).filter(|_| self.worn_slots(item).is_none())?;
        let kind = self.weenie(item)?.item_type;
        self.in_the_way(item, slots).min_by_key(|worn| worn.weenie.item_type != kind)
    }

    /// All that is known of something: little, until it has been appraised. This allocates.
    pub fn report(&self, guid: u32) -> Option<Report> {
        let of = |guid: u32| {
            Some(Report::new(self.weenie(guid)?, self.appraisals.get(&guid), &self.tables, &self.character))
        };
        let mut report = of(guid)?;
        if let Some(rival) = self.rival(guid).and_then(|worn| of(worn.guid)) {
            report.compare(rival);
        }
        Some(report)
    }

    pub(super) fn hear(&mut self, news: News) {
        let now = self.now.as_secs_f64();
        match news {
            News::Description(description) => {
                // A recording may go on past a log-off.
                if let Some(earlier) = self.player.filter(|_| self.character.is_described()) {
                    self.forget_contents(earlier);
                }
                let player = *self.player.insert(description.player);
                description.belongings.iter().for_each(|belongings| self.take_stock(player, belongings));
                self.options = description.options.clone();
                self.character.describe(*description, now);
            }
            News::Appraisal(appraisal) => self.keep(*appraisal),
            News::Book(news) => self.read(news),
            News::Combat(news) => self.hear_of_combat(news),
            News::Fellowship(news) => self.hear_of_fellowship(news),
            News::Allegiance(news) => self.hear_of_allegiance(news),
            News::Social(news) => self.hear_of_friends(news),
            News::Item(news) => self.hear_of_items(news),
            News::Magic(news) => {
                if let MagicNews::Expired(ids) = &news {
                    for spell in self.character.enchantments().filter(|spell| ids.contains(&spell.id)) {
                        let name = self.tables.spell_name(spell.id.spell.into());
                        self.chat.tell(MAGIC, format!("{name} has worn off."));
                    }
                }
                if let MagicNews::Forgotten(spell) = news {
                    (0..self.options.spell_bars.len() as u32).for_each(|bar| self.put_on_bar(spell, bar, None));
                }
                self.character.hear(news, now);
            }
            News::Trade(news) => self.hear_of_trade(news),
            News::Vendor(mut vendor) => {
                vendor.currency_name = one_line(&vendor.currency_name);
                vendor.stock.iter_mut().for_each(|ware| crate::objects::tidy(&mut ware.weenie));
                self.vendor = Some(*vendor);
            }
            News::Rooms(_) => {}
        }
    }

    /// Follows what a recording's own client did.
    pub(super) fn watch(&mut self, action: Action) {
        match action {
            Action::Options(action) => self.options.apply(&action),
            Action::Item(ItemAction::Appraise(guid)) => self.examined = Some(guid).filter(|&guid| guid != 0),
            Action::Combat(CombatAction::WatchHealth(guid)) => {
                self.selection = self.objects.get(guid).map(|it| it.guid)
            }
            Action::Combat(
                CombatAction::Strike { target, height, power } | CombatAction::Shoot { target, height, power },
            ) => {
                (self.fight.target, self.fight.height, self.fight.power) =
                    (Some(target), height, power.clamp(0.0, 1.0));
                self.begin_swing();
            }
            Action::Combat(action) => self.note_casting(action),
            // The original tells nobody when it closes these.
            Action::Use(_) => (self.book, self.popups) = Default::default(),
            _ => {}
        }
    }

    fn keep(&mut self, appraisal: Appraisal) {
        if self.appraisals.len() >= APPRAISALS {
            self.appraisals.clear();
        }
        self.appraisals.insert(appraisal.guid, appraisal);
    }

    /// Pages that came without their text are asked for, one after another.
    fn read(&mut self, news: BookNews) {
        match (news, &mut self.book) {
            (BookNews::Opened(book), open) => {
                let book = open.insert(*book);
                (book.inscription, book.scribe_name) = (paragraphs(&book.inscription), one_line(&book.scribe_name));
                book.pages.iter_mut().for_each(tidy);
            }
            (BookNews::Page { book, index, mut page }, Some(open)) if open.guid == book => {
                let Some(old) = open.pages.get_mut(index as usize) else { return };
                page.text.get_or_insert_default();
                tidy(&mut page);
                *old = page;
            }
            _ => return,
        }
        let missing =
            self.book.as_ref().and_then(|it| Some((it.guid, it.pages.iter().position(|it| it.text.is_none())?)));
        missing.into_iter().for_each(|(book, page)| self.send(BookAction::ReadPage { book, page: page as u32 }));
    }
}

fn tidy(page: &mut storm_net::Page) {
    (page.author, page.text) = (one_line(&page.author), page.text.as_deref().map(paragraphs));
}
