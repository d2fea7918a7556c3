//! Objects, and the messages that describe them.

use crate::bytes::{Out, words};
use crate::{DOOR, Model, Spot};

pub(crate) const HIDDEN: u32 = 0x4000;
pub(crate) const ETHEREAL: u32 = 0x4;
pub(crate) const OPEN: u16 = 0x0B;
pub(crate) const CLOSED: u16 = 0x0C;
const PEACE: u16 = 0x3D;

pub(crate) struct Thing {
    pub(crate) guid: u32,
    pub(crate) name: String,
    model: Model,
    behaviour: u32,
    pub(crate) spot: Spot,
    pub(crate) state: u32,
    /// The forward, sidestep and turn commands, with their speeds.
    pub(crate) commands: [Option<(u16, f32)>; 3],
    pub(crate) counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    position: u16,
    movement: u16,
    state: u16,
    vector: u16,
    pub(crate) teleport: u16,
    pub(crate) control: u16,
    pub(crate) force: u16,
    pub(crate) instance: u16,
}

fn bump(count: &mut u16) -> u16 {
    *count = count.wrapping_add(1);
    *count
}

impl Thing {
    pub(crate) fn door((model, spot): (Model, Spot)) -> Self {
        let (name, commands, counts) = ("Door".into(), [Some((CLOSED, 1.0)), None, None], Counts::default());
        Self { guid: DOOR, name, model, behaviour: 0x1004, spot, state: 0x1_0008, commands, counts }
    }

    pub(crate) fn player(guid: u32, name: String, model: Model, spot: Spot, instance: u16) -> Self {
        // Close to wrapping, so that every test crosses it.
        let counts = Counts { instance, position: 0xFFFD, movement: 0xFFFE, ..Counts::default() };
        Self { guid, name, model, behaviour: 0x1C, spot, state: 0x408 | HIDDEN, commands: [None; 3], counts }
    }

    pub(crate) fn create(&self) -> Out {
        let (body, c) = (self.movement(), self.counts);
        let item_type = if self.guid == DOOR { 0x80 } else { 0x10 };
        words(&[0xF745, self.guid, 0x11, 0x1_8003, self.state, body.0.len() as u32])
            .raw(&body.0)
            .u32s(&[0])
            .spot(self.spot)
            .u32s(&[self.model.motion_table, self.model.setup])
            .u16s(&[c.position, c.movement, c.state, c.vector, c.teleport, c.control, c.force, 0, c.instance])
            .align()
            .u32s(&[0x80_0030])
            .text(&self.name)
            .u16s(&[1, 0x1036])
            .u32s(&[item_type, self.behaviour, 0x20])
            .f32s(&[2.0])
            .raw(&[if self.guid == DOOR { 1 } else { 4 }])
            .align()
    }

    fn movement(&self) -> Out {
        let flags = self.commands.iter().zip([0x6, 0x18, 0x60]).filter_map(|(command, flags)| command.map(|_| flags));
        let (commands, speeds): (Vec<u16>, Vec<f32>) = self.commands.into_iter().flatten().unzip();
        Out::default()
            .u16s(&[0, PEACE])
            .u32s(&[1 + flags.sum::<u32>()])
            .u16s(&[PEACE])
            .u16s(&commands)
            .f32s(&speeds)
            .align()
    }

    fn motion_with(&mut self, autonomous: bool, body: &Out) -> Out {
        let c = &mut self.counts;
        let control = if autonomous { c.control } else { bump(&mut c.control) };
        words(&[0xF74C, self.guid]).u16s(&[c.instance, bump(&mut c.movement), control, autonomous.into()]).raw(&body.0)
    }

    pub(crate) fn motion(&mut self, autonomous: bool) -> Out {
        self.motion_with(autonomous, &self.movement())
    }

    pub(crate) fn face(&mut self, target: u32) -> Out {
        self.motion_with(false, &Out::default().u16s(&[8, PEACE]).u32s(&[target, 0, 0]).f32s(&[1.0, 0.0]))
    }

    pub(crate) fn position(&mut self, on_ground: bool) -> Out {
        let c = &mut self.counts;
        let absent = |index: usize| self.spot.rotation[index] == 0.0;
        let flags =
            (0..4).filter(|&index| absent(index)).map(|index| 8 << index).sum::<u32>() + 4 * u32::from(on_ground);
        let rotation: Vec<_> = self.spot.rotation.into_iter().filter(|&part| part != 0.0).collect();
        let out = words(&[0xF748, self.guid, flags, self.spot.cell]).f32s(&self.spot.point).f32s(&rotation);
        out.u16s(&[c.instance, bump(&mut c.position), c.teleport, c.force])
    }

    pub(crate) fn set_state(&mut self, state: u32) -> Out {
        self.state = state;
        words(&[0xF74B, self.guid, state]).u16s(&[self.counts.instance, bump(&mut self.counts.state)])
    }

    pub(crate) fn vector(&mut self, velocity: [f32; 3]) -> Out {
        let out = words(&[0xF74E, self.guid]).f32s(&velocity).f32s(&[0.0; 3]);
        out.u16s(&[self.counts.instance, bump(&mut self.counts.vector)])
    }
}

/// The body of event 0x0013: every attribute 100, a load of 1,500, and 100 ranks of run and jump.
pub(crate) fn statistics() -> Out {
    let out = words(&[0x1, 10]).u16s(&[1, 64]).u32s(&[5, 1500]).u32s(&[0x3, 1, 0x1FF]);
    let out = out.u32s(&[0, 100, 0].repeat(6)).u32s(&[0, 0, 0, 100].repeat(3)).u16s(&[2, 32]);
    let skill = |out: Out, id| out.u32s(&[id]).u16s(&[100, 1]).u32s(&[2, 0, 0, 0, 0, 0]);
    // The options and inventory that follow make the real one span many fragments.
    [22, 24].into_iter().fold(out, skill).raw(&[0; 2000])
}
