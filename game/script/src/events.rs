//! What happens, as JSON.

use anyhow::{Result, bail};
use serde_json::{Value, json};
use storm_net::{Chat, ChatKind, CombatNews, ErrorCode, Event, Hit, News, Phase};
use storm_state::{Topic, Vital};

use crate::Bot;
use crate::bot::Over;
use crate::looking::{id, word};

fn of_combat(news: CombatNews) -> Option<(&'static str, Value)> {
    let hit = |it: Hit| json!({"name": it.name.as_str(), "damage": it.damage, "critical": it.is_critical});
    Some(match news {
        CombatNews::Dealt(it) => ("dealt", hit(it)),
        CombatNews::Taken(it) => ("taken", hit(it)),
        CombatNews::Missed(name) => ("missed", json!({"name": name.as_str()})),
        CombatNews::Evaded(name) => ("evaded", json!({"name": name.as_str()})),
        CombatNews::Killed(text) => ("killed", json!({"text": text})),
        _ => return None,
    })
}

impl Bot<'_> {
    /// All that a `wait` can wait for.
    pub(crate) const EVENTS: [&'static str; 18] = [
        "chat",
        "patching",
        "characters",
        "entered",
        "teleported",
        "appeared",
        "gone",
        "vitals",
        "mode",
        "dealt",
        "taken",
        "missed",
        "evaded",
        "killed",
        "died",
        "question",
        "trade",
        "fellowship",
    ];

    fn tell(&mut self, kind: &'static str, fields: Value) -> Result<()> {
        let text = fields["text"].as_str().or(fields["name"].as_str()).unwrap_or_default();
        self.watch.remember(kind, text);
        self.emit(kind, fields)
    }

    fn describe(&mut self, event: Event) -> Option<(&'static str, Value)> {
        Some(match event {
            Event::Characters(_) => ("characters", self.characters()),
            Event::Patching(it) if it.is_milestone() => ("patching", json!({"done": it.done, "total": it.total})),
            Event::Player(guid) => ("entered", json!({"guid": id(guid)})),
            Event::Placed { location, teleported: true } => {
                self.watch.teleports += 1;
                ("teleported", json!({"place": location.place().to_string()}))
            }
            Event::Create(it) if it.weenie.is_creature() && !self.watch.creatures.contains(&it.guid) => {
                self.watch.creatures.push(it.guid);
                ("appeared", json!({"guid": id(it.guid), "name": it.weenie.name}))
            }

            Event::Question(question) => ("question", json!({"text": question.to_string()})),
            Event::News(News::Combat(news)) => of_combat(news)?,
            Event::News(News::Trade(_)) => ("trade", self.trade()),
            Event::News(News::Fellowship(_)) => ("fellowship", self.fellowship()),
            _ => return None,
        })
    }

    pub(crate) fn tell_news(&mut self) -> Result<()> {
        self.tell_events()?;
        self.tell_departures()?;
        self.tell_chat()?;
        self.tell_condition()?;
        if self.state().lobby.phase == Phase::Ended {
            bail!(Over(self.state().lobby.trouble.clone().unwrap_or_default()));
        }
        Ok(())
    }

    fn tell_events(&mut self) -> Result<()> {
        let mut code = ErrorCode::NONE;
        for event in self.play.mirror.copies.replace(Vec::new()).unwrap_or_default() {
            let last_code = std::mem::take(&mut code);
            match event {
                Event::Chat(Chat { kind: ChatKind::Code(ErrorCode::FIZZLED), .. }) => self.watch.has_fizzled = true,
                Event::Chat(Chat { kind: ChatKind::Code(new), .. }) => code = new,
                Event::UseDone => self.watch.use_end = Some(last_code),
                Event::Phase(Phase::Choosing | Phase::Ended) => self.watch.creatures.clear(),
                Event::News(News::Appraisal(it)) => self.watch.appraised = Some(it.guid),
                Event::Refused(why) => self.watch.objection = Some(why),
                event => self.describe(event).map_or(Ok(()), |(kind, fields)| self.tell(kind, fields))?,
            }
        }
        Ok(())
    }

    /// A server says nothing of what it forgets as out of view, and later gives the guids to other things.
    fn tell_departures(&mut self) -> Result<()> {
        let is_gone = |guid: &u32| self.play.mirror.state.objects.get(*guid).is_none();
        self.looted.retain(|guid| !is_gone(guid));
        let gone = Vec::from_iter(self.watch.creatures.extract_if(.., |guid| is_gone(guid)));
        gone.into_iter().try_for_each(|guid| self.tell("gone", json!({"guid": id(guid)})))
    }

    fn tell_chat(&mut self) -> Result<()> {
        let lines = Vec::from_iter(self.state().chat.since(self.watch.lines).cloned());
        self.watch.lines = self.state().chat.added();
        for line in lines {
            self.tell("chat", json!({"topic": word(line.topic()), "text": line.text}))?;
            if line.topic() == Topic::Notice {
                self.watch.objection = Some(line.text);
            }
        }
        Ok(())
    }

    fn tell_condition(&mut self) -> Result<()> {
        let (vitals, mode) = (Vital::ALL.map(|it| self.state().character.current(it)), self.state().mode());
        if std::mem::replace(&mut self.watch.vitals, vitals) != vitals {
            self.tell("vitals", json!({"health": vitals[0], "stamina": vitals[1], "mana": vitals[2]}))?;
        }
        if std::mem::replace(&mut self.watch.mode, mode) != mode {
            self.tell("mode", json!({"name": word(mode)}))?;
        }
        // Not every death comes with words.
        let is_dead = self.state().own().is_some_and(|own| !self.state().is_alive(own.guid));
        if !std::mem::replace(&mut self.watch.is_dead, is_dead) && is_dead {
            self.tell("died", json!({}))?;
        }
        Ok(())
    }
}
