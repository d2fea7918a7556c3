//! The messages about a player's attributes, skills, load and stamina.

use crate::bytes::{Out, words};

const JUMP_AND_RUN: [u32; 2] = [22, 24];
const LOAD: u32 = 5;
const STAMINA: u32 = 4;

/// The body of event 0x0013: every attribute 100, a load of 1,500, and 100 ranks of run and jump.
pub(crate) fn description() -> Out {
    let out = words(&[0x1, 10]).u16s(&[1, 64]).u32s(&[LOAD, 1500]).u32s(&[0x3, 1, 0x1FF]);
    let out = out.u32s(&[0, 100, 0].repeat(6)).u32s(&[0, 0, 0, 100].repeat(3)).u16s(&[2, 32]);
    // The options and inventory that follow make the real one span many fragments.
    JUMP_AND_RUN.into_iter().fold(out, |out, id| trained(out.u32s(&[id]), 100)).raw(&[0; 2000])
}

pub(crate) fn skills(ranks: u16) -> [Out; 2] {
    JUMP_AND_RUN.map(|id| trained(update(0x02DD, id), ranks))
}

pub(crate) fn load(load: u32) -> Out {
    update(0x02CD, LOAD).u32s(&[load])
}

pub(crate) fn stamina(left: u32) -> Out {
    update(0x02E9, STAMINA).u32s(&[left])
}

fn update(opcode: u32, id: u32) -> Out {
    words(&[opcode]).raw(&[0]).u32s(&[id])
}

fn trained(out: Out, ranks: u16) -> Out {
    out.u16s(&[ranks, 1]).u32s(&[2, 0, 0, 0, 0, 0])
}
