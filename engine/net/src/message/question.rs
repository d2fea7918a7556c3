//! Questions that a server puts to the player.

use std::fmt;

use crate::wire::{Parsed, Reader};

const ALLEGIANCE: u32 = 1;
const FELLOWSHIP: u32 = 4;

/// Which question is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuestionId {
    /// 1 allegiance, 2 skill, 3 attribute, 4 fellowship, 5 crafting, 6 augmentation, 7 any other. A server has one of
    /// each kind open at a time.
    pub kind: u32,
    /// Tells it from earlier ones of its kind.
    pub context: u32,
}

/// Something to answer with yes or no. It displays as a whole sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// To answer it by.
    pub id: QuestionId,
    /// For an allegiance or a fellowship, only the name of who asks.
    pub text: String,
}

impl QuestionId {
    pub(super) fn read(r: &mut Reader) -> Parsed<Self> {
        Ok(Self { kind: r.u32()?, context: r.u32()? })
    }

    /// Whether ACE, having withdrawn it, still waits for an answer, and asks no other of its kind meanwhile.
    pub(crate) fn outlives_withdrawal(self) -> bool {
        ![ALLEGIANCE, FELLOWSHIP].contains(&self.kind)
    }
}

impl fmt::Display for Question {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.id.kind {
            ALLEGIANCE => write!(formatter, "{} would swear allegiance to you. Do you accept?", self.text),
            FELLOWSHIP => write!(formatter, "{} invites you to a fellowship. Do you accept?", self.text),
            _ => formatter.write_str(&self.text),
        }
    }
}
