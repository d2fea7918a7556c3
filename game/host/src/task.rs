//! The captain's task, and the hints that lead through it.

use serde::{Deserialize, Serialize};
use storm_demo::Good;
use storm_demo::command::{AT_PEACE, BOW_DEEP, CHEER, NOD};
use storm_net::{Chat, ChatKind, Question, QuestionId};

use crate::items::{Item, Site};
use crate::messages::said;
use crate::{CAPTAIN, Host};

const REWARD: i64 = 45_000;
const BOUNTY: u32 = 2000;
/// A question of yes or no, with a context of our own.
pub(crate) const RESTART: QuestionId = QuestionId { kind: 7, context: 1 };
/// The chat type of advice.
const ADVICE: u32 = 0x0D;

const TASK: &str = "\"Something has woken under the hills: a Warden of stone, and it is raising the dead. Go through the portal, \
    follow the arrows that my scouts left on the floor, and bring me its heart.\n\nTake this bow, this wand and this sack of \
    components. Put on your jerkin, sword and shield, and look in the chest before you go.\"";
pub(crate) const RUMOURS: [&str; 5] = [
    "They say that Sunder opens the Warden's stone like an egg.",
    "A wisp's fire flies straight. Step aside, and it misses.",
    "Mirela pays well for spider silk, and sells arrows and draughts.",
    "Cast Stoneskin before a hard fight, not in the middle of one.",
    "The captain's scouts saw emeralds in the side passages.",
];

/// How far the task has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// The player has not spoken to the captain.
    #[default]
    Unheard,
    /// The captain waits for the Warden's heart.
    Given,
    /// The player has had the reward.
    Done,
}

/// Each is given once. None names a key: only the client knows those, and its panels show them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hint {
    Gear,
    Dungeon,
    Fight,
    Loot,
    Hurt,
    Level,
    Warden,
    Heart,
    Death,
    Spell,
}

impl Hint {
    fn words(self) -> &'static str {
        match self {
            Self::Gear => {
                "Open your inventory, and double-click a thing to wear or hold it. A bow needs its arrows worn too, and spells need the wand in hand."
            }
            Self::Dungeon => "Follow the arrows on the floor. Type /lifestone to return to the town.",
            Self::Fight => {
                "Click the monster, and then the button at the top or the key shown beneath it. With the wand in hand, that casts a spell."
            }
            Self::Loot => {
                "Double-click the corpse to see what it has. Standing still after a fight brings your health and mana back."
            }
            Self::Hurt => {
                "You are badly hurt. Drink a Healing Draught, cast Mend Wounds, or run: monsters do not follow far."
            }
            Self::Level => "You have experience to spend on attributes and skills, in the character panel.",
            Self::Warden => {
                "The Warden's stone turns blades and arrows. Sunder opens it, and bolts pass through it. It is slow."
            }
            Self::Heart => "You have the Warden's heart. Type /lifestone, and take it to Captain Aldis.",
            Self::Spell => "Open the spellbook, and double-click a new spell to put it on your bar.",
            Self::Death => "Death has weakened you until you earn some experience. Your corpse lies where you fell.",
        }
    }
}

impl Host {
    pub(crate) fn hint(&mut self, hint: Hint) {
        if !self.hints.contains(&hint) {
            self.hints.push(hint);
            self.advise(hint.words());
        }
    }

    fn advise(&mut self, words: &str) {
        self.messages.push_back(Chat::unspoken(ChatKind::System(ADVICE), format!("Hint: {words}")).into());
    }

    /// Tells a player with a character what to do next.
    pub fn welcome(&mut self) {
        self.advise(match self.task {
            _ if self.market.is_none() => return,
            _ if self.heart().is_some() => Hint::Heart.words(),
            Task::Unheard => {
                "Captain Aldis, by the blue lifestone in the town, has a task for you. Double-click to talk."
            }
            Task::Given => {
                "Captain Aldis is waiting for the Warden's heart. The portal in the town leads to the dungeon."
            }
            Task::Done => {
                "You have done the captain's task, and the dungeon has filled again. Type /restart to begin anew."
            }
        });
    }

    pub(crate) fn ask_about_restart(&mut self) {
        let text = "Start the adventure afresh, with a new character?".into();
        self.messages.push_back(storm_net::WorldMessage::Question(Question { id: RESTART, text }));
    }

    pub(crate) fn heart(&self) -> Option<u32> {
        self.carried().find(|(_, item)| item.good == Good::Heart).map(|it| it.0)
    }

    /// One that lies on the ground counts as lost: it may be anywhere, and out of reach.
    pub(crate) fn is_every_heart_lost(&self) -> bool {
        let mut hearts = self.items.iter().filter(|(_, item)| item.good == Good::Heart);
        hearts.all(|(&guid, _)| self.items.contains_key(&self.root(guid)))
    }

    fn captain_says(&mut self, kind: ChatKind, words: &str, motion: u32) {
        let speaker = self.market.as_ref().filter(|_| kind == ChatKind::Tell).map_or("", |market| market.captain.name);
        self.make_gesture(CAPTAIN, AT_PEACE, motion);
        self.messages.push_back(said(kind, speaker, words).into());
    }

    pub(crate) fn talk_to_captain(&mut self) {
        match (self.task, self.heart()) {
            (_, Some(heart)) => self.deliver(heart),
            (Task::Unheard, None) => {
                self.task = Task::Given;
                self.captain_says(ChatKind::Popup, TASK, NOD);
                self.equip_for_task();
                self.hint(Hint::Gear);
            }
            (Task::Given, None) => {
                self.captain_says(ChatKind::Tell, "Follow the arrows, and bring me the Warden's heart.", NOD)
            }
            (Task::Done, None) => {
                self.captain_says(ChatKind::Tell, "The town is in your debt. I will pay for another heart.", BOW_DEEP)
            }
        }
    }

    fn equip_for_task(&mut self) {
        use Good::*;
        [(Bow, 1), (Arrow, 80), (Wand, 1)].into_iter().for_each(|(good, count)| self.hand_over(good, count));
        let sack = self.pack_for(Sack).map(|pack| self.create(Item { good: Sack, count: 1, site: Site::In(pack) }, 0));
        let used_up = [LeadScarab, IronScarab, Sage, Nettle, Chalk, Sulphur].map(|good| (good, 20));
        for (good, count) in used_up.into_iter().chain([OakCharm, AshCharm, ThornCharm].map(|good| (good, 1))) {
            match sack {
                Some(sack) => _ = self.create(Item { good, count, site: Site::In(sack) }, 0),
                None => self.hand_over(good, count),
            }
        }
    }

    pub(crate) fn deliver(&mut self, heart: u32) {
        self.resize(heart, 0);
        self.hand_over(Good::Coin, BOUNTY);
        if std::mem::replace(&mut self.task, Task::Done) == Task::Done {
            return self.captain_says(ChatKind::Tell, "Another! Here is your bounty.", CHEER);
        }
        self.hand_over(Good::Dawnblade, 1);
        let thanks = format!(
            "\"It is still! The town will sleep tonight.\"\n\nCaptain Aldis gives you the Dawnblade, {BOUNTY} pyreals and {REWARD} experience. You have \
            finished the adventure.\n\nThe dungeon will fill again. Type /restart to begin anew."
        );
        self.captain_says(ChatKind::Popup, &thanks, CHEER);
        self.reward(REWARD);
    }
}
