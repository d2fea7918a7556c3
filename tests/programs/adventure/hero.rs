//! A bot that plays the adventure through with sword, bow and wand, by orders and events alone.

use serde_json::{Value, json};
use storm_demo::Lair;
use ultraviolet::Vec3;

/// It fights what it can see within so many metres.
const WARINESS: f64 = 15.0;

pub(super) struct Hero<'a> {
    send: &'a mut dyn FnMut(&str),
    next_line: &'a mut dyn FnMut() -> String,
    events: Vec<Value>,
    lair: Lair,
    fights: usize,
    has_died: bool,
    /// The guids of what it has killed or emptied. Word that they are gone may come late.
    finished: Vec<Value>,
}

fn point(it: &Value) -> Vec3 {
    storm_testkit::floats::<3>(&it["point"]).into()
}

impl<'a> Hero<'a> {
    /// Gives every event.
    pub(super) fn play(send: &'a mut dyn FnMut(&str), next_line: &'a mut dyn FnMut() -> String) -> Vec<Value> {
        let mut hero = Self {
            send,
            next_line,
            events: Vec::new(),
            lair: Lair::default(),
            fights: 0,
            has_died: false,
            finished: Vec::new(),
        };
        hero.prepare();
        let way = hero.lair.way();
        hero.descend(&way[..8]);
        hero.die_once();
        hero.descend(&way);
        hero.go_home();
        hero.obey(json!({"do": "give", "what": "Warden's Heart", "to": "Captain"}));
        hero.obey(json!({"do": "wield", "what": "Dawnblade"}));

        let own = hero.own();
        assert!(own["level"].as_u64() >= Some(14) && own["vitae"] == 1.0, "{own}");
        for kind in ["dealt", "taken", "missed", "evaded", "killed"] {
            assert!(hero.events.iter().any(|it| it["event"] == kind), "there was no event {kind}");
        }
        for words in [
            "with Flame Bolt",
            "You learn Frost Bolt",
            "put it on your bar",
            "You cast Sunder on Stone Warden",
            "You are now level",
        ] {
            assert!(
                hero.events.iter().any(|it| it["text"].as_str().is_some_and(|text| text.contains(words))),
                "nobody said {words:?}"
            );
        }
        let hints = Vec::from_iter(hero.events.iter().filter_map(|it| it["text"].as_str()?.strip_prefix("Hint: ")));
        let names_a_key = |hint: &&str| hint.to_lowercase().contains("press ") || hint.contains('`');
        assert!(hints.len() >= 7 && !hints.iter().any(names_a_key), "a player's keys may be others: {hints:?}");
        println!("{} fights in {} s", hero.fights, hero.events.last().unwrap()["time"]);
        hero.events
    }

    /// Gives the event that ends it.
    fn attempt(&mut self, order: &Value) -> Value {
        (self.send)(&order.to_string());
        loop {
            let event: Value = serde_json::from_str(&(self.next_line)()).unwrap();
            self.events.push(event.clone());
            if event["event"] == "done" || event["event"] == "error" {
                return event;
            }
        }
    }

    #[track_caller]
    fn obey(&mut self, order: Value) -> Value {
        let end = self.attempt(&order);
        let last = self.events.iter().rev().take(25).rev().map(|it| format!("{:.200}\n", it.to_string()));
        assert!(end["event"] == "done", "{order} has failed after\n{}", String::from_iter(last));
        end
    }

    fn own(&mut self) -> Value {
        self.obey(json!({"do": "look", "at": "self"}))["self"].take()
    }

    fn carries(&mut self, name: &str) -> bool {
        self.obey(json!({"do": "look", "at": "pack"}))["items"].as_array().unwrap().iter().any(|it| it["name"] == name)
    }

    fn wield(&mut self, names: &[&str]) {
        let pack = self.obey(json!({"do": "look", "at": "pack"}));
        let is_worn =
            |name: &str| pack["items"].as_array().unwrap().iter().any(|it| it["name"] == name && it["worn"] == true);
        names.iter().filter(|name| !is_worn(name)).for_each(|name| _ = self.obey(json!({"do": "wield", "what": name})));
    }

    fn cast(&mut self, spell: &str, at: &Value) {
        self.wield(&["Hazel Wand"]);
        while self.obey(json!({"do": "cast", "spell": spell, "at": at}))["fizzled"] == true {}
    }

    fn prepare(&mut self) {
        self.obey(json!({"do": "use", "what": "Captain"}));
        self.obey(json!({"do": "loot", "what": "Chest"}));
        self.wield(&["Watchman's Surcoat", "Ring of the Ox", "Arrow"]);
        self.obey(json!({"do": "use", "what": "Mirela"}));
        self.obey(json!({"do": "buy", "what": "Healing Draught", "amount": 6}));
        self.obey(json!({"do": "close"}));
        self.obey(json!({"do": "raise", "what": "Heavy Weapons", "ranks": 20}));
        self.obey(json!({"do": "walk", "via": [[111.7, 79.5]], "to": [111.7, 84.0]}));
    }

    fn die_once(&mut self) {
        let coins = self.own()["coins"].as_u64().unwrap();
        self.obey(json!({"do": "say", "text": "/die"}));
        self.obey(json!({"do": "wait", "event": "teleported"}));
        self.obey(json!({"do": "wait", "seconds": 5}));
        let own = self.own();
        assert!(own["vitae"] == 0.95 && own["coins"] == coins - coins / 2 && own["health"] == json!([71, 95]), "{own}");
        self.obey(json!({"do": "use", "what": "Lifestone"}));
        assert_eq!(self.own()["health"], json!([95, 95]));
        self.has_died = true;
    }

    fn go_home(&mut self) {
        self.obey(json!({"do": "say", "text": "/lifestone"}));
        self.obey(json!({"do": "wait", "event": "teleported"}));
        self.obey(json!({"do": "wait", "seconds": 3}));
    }

    fn descend(&mut self, way: &[usize]) {
        self.obey(json!({"do": "use", "what": "Portal to the Dungeon"}));
        self.obey(json!({"do": "wait", "seconds": 3}));
        for (step, &room) in way.iter().enumerate().skip(1) {
            if self.has_died && step == way.len() - 3 {
                self.rest(60);
                self.cast("Stoneskin", &json!("self"));
            }
            let middle = self.lair.place(room, [0.0; 2], 0.0).to_string();
            let back = self.lair.place(way[step - 1], [0.0; 2], 0.0).to_string();
            // A monster may stand in the way, and a fight may lead off it.
            let mut walk = json!({"do": "walk", "to": middle, "within": 0.8});
            let has_arrived = (0..6).any(|_| {
                let is_there = self.attempt(&walk)["event"] == "done";
                walk["via"] = if is_there { json!([]) } else { json!([back]) };
                !self.clear_out() && is_there
            });
            assert!(
                has_arrived,
                "cannot get to {middle}: {:?}",
                self.obey(json!({"do": "look", "at": "self"}))["place"]
            );
        }
    }

    /// The nearest of a kind that no wall hides.
    fn sees(&mut self, kind: &str) -> Option<Value> {
        let here = point(&self.obey(json!({"do": "look", "at": "self"})));
        let near = self.obey(json!({"do": "look", "at": "near"}));
        let is_it = |it: &&Value| {
            it["kind"] == kind
                && !self.finished.contains(&it["guid"])
                && it["metres"].as_f64() < Some(WARINESS)
                && self.lair.is_clear(here, point(it), 0.3)
        };
        near["things"].as_array().unwrap().iter().find(is_it).cloned()
    }

    /// Kills and loots all in sight, and says whether there was anything.
    fn clear_out(&mut self) -> bool {
        let before = self.finished.len();
        while let Some(monster) = self.sees("monster") {
            self.fight(&monster);
            self.finished.push(monster["guid"].clone());
            self.obey(json!({"do": "wait", "seconds": 2}));
        }
        while let Some(corpse) = self.sees("corpse") {
            self.obey(json!({"do": "loot", "what": corpse["guid"]}));
            self.finished.push(corpse["guid"].clone());
            if self.carries("Scroll of Frost Bolt")
                && !self.events.iter().any(|it| it["text"] == "You learn Frost Bolt.")
            {
                self.obey(json!({"do": "use", "what": "Scroll of Frost Bolt"}));
            }
        }
        let has_acted = self.finished.len() > before;
        if has_acted && self.own()["health"][0].as_u64() < Some(70) {
            self.rest(20);
        }
        has_acted
    }

    fn rest(&mut self, seconds: u32) {
        self.obey(json!({"do": "wait", "seconds": seconds}));
    }

    fn fight(&mut self, monster: &Value) {
        self.fights += 1;
        match self.fights % 3 {
            _ if monster["name"] == "Stone Warden" => self.cast("Sunder", &monster["guid"]),
            1 => {
                self.wield(&["Short Bow"]);
                if self.obey(json!({"do": "attack", "what": monster["guid"], "seconds": 6}))["killed"] == true {
                    return;
                }
            }
            2 if self.own()["mana"][0].as_u64() > Some(30) => self.cast("Flame Bolt", &monster["guid"]),
            _ => {}
        }
        self.wield(&["Long Sword", "Round Shield"]);
        for _ in 0..40 {
            let end = self.attempt(
                &json!({"do": "attack", "what": monster["guid"], "height": "high", "power": 0.7, "seconds": 5}),
            );
            if end["killed"] != false {
                return;
            }
            if self.own()["health"][0].as_u64() < Some(55) && self.carries("Healing Draught") {
                self.obey(json!({"do": "use", "what": "Healing Draught"}));
            }
        }
        panic!("{monster} will not die");
    }
}
