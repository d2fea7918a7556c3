//! Into the world, and out of it.

use anyhow::{Context, Result, anyhow, ensure};
use storm_net::{Attribute, Phase, Request, Training};
use storm_state::{Draft, Source, Wish};

use crate::Bot;
use crate::bot::{REFUSED, UNANSWERED};
use crate::finding::named;
use crate::order::Creation;

/// For a server to answer in the lobby, or to end a teleport.
const PATIENCE: f32 = 60.0;

fn fill_in(draft: &mut Draft, wanted: Creation) -> Result<()> {
    draft.name = wanted.name;
    if let Some(name) = wanted.heritage {
        let heritage = named("heritage", &name, draft.heritages().into_iter().map(|it| (it.0, &it.1.name)))?;
        draft.set_people(heritage, draft.choices().gender);
    }
    let heritage = draft.heritage().cloned().unwrap_or_default();
    if let Some(name) = wanted.gender {
        let gender = named("gender", &name, heritage.genders.iter().map(|it| (it.0, &it.1.name)))?;
        draft.set_people(draft.choices().heritage, gender);
    }
    if let Some(name) = wanted.template {
        draft.set_template(named("template", &name, heritage.templates.iter().map(|it| &it.name).enumerate())?);
    }
    if let Some(name) = wanted.town {
        draft.set_start_area(named("town", &name, draft.start_areas())?);
    }
    if !wanted.attributes.is_empty() {
        Attribute::ALL.into_iter().for_each(|which| draft.set_attribute(which, 0));
    }
    for (name, level) in wanted.attributes {
        let which = named("attribute", &name, Attribute::ALL.map(|it| (it, it.name())))?;
        draft.set_attribute(which, level);
        ensure!(draft.attribute(which) == level, "{name} can be only {}, not {level}", draft.attribute(which));
    }
    for (names, training) in [(wanted.trained, Training::Trained), (wanted.specialised, Training::Specialised)] {
        for name in names {
            let skill = named("skill", &name, draft.skills().map(|it| (it.0, &it.1.name)))?;
            ensure!(draft.set_training(skill, training), "there are too few skill credits for {name}");
        }
    }
    Ok(())
}

impl Bot<'_> {
    fn phase(&self) -> Phase {
        self.state().lobby.phase
    }

    /// Waits until the server is either waiting for a choice or has let the player in.
    fn settle(&mut self) -> Result<()> {
        self.step()?;
        self.expect(PATIENCE, UNANSWERED, |bot| matches!(bot.phase(), Phase::Choosing | Phase::Playing))
    }

    /// Waits out a request, and fails if it is refused.
    fn ask(&mut self, request: Request, is_done: impl Fn(&Self) -> bool) -> Result<()> {
        self.play.mirror.state.lobby.trouble = None;
        self.wish(Wish::Request(request))?;
        self.expect(PATIENCE, UNANSWERED, |bot| is_done(bot) || bot.state().lobby.trouble.is_some())?;
        if is_done(self) { Ok(()) } else { Err(self.failure(REFUSED)) }
    }

    fn ensure_choosing(&mut self) -> Result<()> {
        ensure!(self.state().source == Source::Server, "the offline world has only one character");
        self.settle()?;
        ensure!(self.phase() == Phase::Choosing, "a character is in the world; log_off first");
        Ok(())
    }

    pub(crate) fn create(&mut self, wanted: Creation) -> Result<()> {
        self.ensure_choosing()?;
        let mut draft = Draft::new(&self.state().tables);
        fill_in(&mut draft, wanted)?;
        let count = |bot: &Self| bot.state().lobby.characters.characters.len();
        let before = count(self);
        self.ask(draft.request().map_err(|why| anyhow!(why))?, |bot| count(bot) > before)?;
        self.settle()
    }

    pub(crate) fn enter(&mut self, name: Option<&str>) -> Result<()> {
        self.ensure_choosing()?;
        let mut all = self.state().lobby.characters.characters.iter().filter(|it| !it.being_deleted);
        let guid = match name {
            Some(name) => named("character", name, all.map(|it| (it.guid, &it.name)))?,
            None => all.next().context("the account has no character; create one")?.guid,
        };
        self.ask(Request::Enter(guid), |bot| bot.phase() == Phase::Playing)?;
        self.arrive()
    }

    pub(crate) fn log_off(&mut self) -> Result<()> {
        ensure!(self.state().source == Source::Server, "there is no logging off from the offline world");
        self.settle()?;
        self.ask(Request::LogOff, |bot| bot.phase() == Phase::Choosing)
    }

    /// Before anything is done in the world. In the lobby, it enters as the first character.
    pub(crate) fn arrive(&mut self) -> Result<()> {
        if self.phase() != Phase::Playing {
            self.settle()?;
        }
        if self.phase() == Phase::Choosing {
            return self.enter(None);
        }
        self.until(PATIENCE, |bot| bot.play.has_arrived() || bot.play.refusal.is_some())?;
        let why = self.play.refusal.take().unwrap_or("the player has not arrived in the world".into());
        ensure!(self.play.has_arrived(), why);
        Ok(())
    }
}
