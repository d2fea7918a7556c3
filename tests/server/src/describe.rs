//! Objects, and the messages that describe them.

use crate::bytes::{Out, words};
use crate::using::use_radius;
use crate::{Kind, Looks, Model, Prop, Site, Spot};

pub(crate) const HIDDEN: u32 = 0x4000;
pub(crate) const ETHEREAL: u32 = 0x4;
pub(crate) const OPEN: u16 = 0x0B;
pub(crate) const CLOSED: u16 = 0x0C;
const PEACE: u16 = 0x3D;
/// The holding location, and the placement of what is held there.
const RIGHT_HAND: u32 = 1;

pub(crate) struct Thing {
    pub(crate) guid: u32,
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) model: Model,
    pub(crate) looks: Looks,
    /// Its SoundTable and its PhysicsScriptTable.
    pub(crate) tables: Option<[u32; 2]>,
    pub(crate) site: Site,
    pub(crate) state: u32,
    pub(crate) scale: f32,
    /// Beyond those of its kind.
    pub(crate) behaviour: u32,
    /// If it is a house, the guid of its owner.
    pub(crate) owner: Option<u32>,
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
    visual: u16,
    pub(crate) instance: u16,
}

fn bump(count: &mut u16) -> u16 {
    *count = count.wrapping_add(1);
    *count
}

/// Of a house that is not open to all.
pub(crate) fn guest_list(guest: Option<u32>) -> Out {
    let entry = guest.map(|guest| [guest, 0]);
    words(&[0x1000_0002, 0, 0]).u16s(&[guest.is_some().into(), 768]).u32s(entry.as_slice().as_flattened())
}

impl Looks {
    pub(crate) fn description(&self) -> Out {
        let Self { base_palette, palettes, textures, parts } = self;
        let head = Out::default().raw(&[0x11, palettes.len() as u8, textures.len() as u8, parts.len() as u8]);
        let out = if palettes.is_empty() { head } else { head.packed(*base_palette) };
        let out =
            palettes.iter().fold(out, |out, &(palette, offset, length)| out.packed(palette).raw(&[offset, length]));
        let out = textures.iter().fold(out, |out, &(part, old, new)| out.raw(&[part]).packed(old).packed(new));
        parts.iter().fold(out, |out, &(part, model)| out.raw(&[part]).packed(model)).align()
    }
}

impl Thing {
    pub(crate) fn new(guid: u32, Prop { name, kind, model, site }: Prop) -> Self {
        let state = match kind {
            Kind::Player => 0x40_0408 | HIDDEN,
            Kind::Door => 0x1_0008,
            Kind::Portal(_) => 0xC0C,
            Kind::Person => 0x408,
            Kind::Item => 0x414,
        };
        // Close to wrapping, so that every test crosses it.
        let counts = Counts { position: 0xFFFD, movement: 0xFFFE, ..Counts::default() };
        Self {
            guid,
            name,
            kind,
            model,
            looks: Looks::default(),
            tables: None,
            site,
            state,
            scale: 1.0,
            behaviour: 0,
            owner: None,
            commands: [None; 3],
            counts,
        }
    }

    pub(crate) fn spot(&self) -> Option<Spot> {
        if let Site::At(spot) = self.site { Some(spot) } else { None }
    }

    pub(crate) fn create(&self) -> Out {
        self.describe(0xF745)
    }

    pub(crate) fn dress(&mut self, looks: Looks) -> Out {
        self.looks = looks;
        let out = words(&[0xF625, self.guid]).raw(&self.looks.description().0);
        out.u16s(&[self.counts.instance, bump(&mut self.counts.visual)])
    }

    pub(crate) fn describe(&self, opcode: u32) -> Out {
        let (body, c, none) = (self.movement(), self.counts, Out::default);
        let (item_type, behaviour, radar) = match self.kind {
            Kind::Player => (0x10, 0x1C, 4),
            Kind::Door => (0x80, 0x1004, 1),
            Kind::Portal(_) => (0x1_0000, 0x4_0014, 4),
            Kind::Person => (0x10, 0x4, 4),
            Kind::Item => (0x1, 0x12, 1),
        };
        // Each is a flag and its field.
        let (place, parent, owner) = match self.site {
            Site::At(spot) => ((0x8000, none().spot(spot)), (0, none()), (0, none())),
            Site::HeldBy(holder) => ((0, none()), (0x20, words(&[holder, RIGHT_HAND])), (0x8000, words(&[holder]))),
            Site::In(container) => ((0, none()), (0, none()), (0x4000, words(&[container]))),
        };
        let tables = self.tables.map_or((0, none()), |tables| (0x1800, words(&tables)));
        words(&[opcode, self.guid])
            .raw(&self.looks.description().0)
            .u32s(&[0x1_0083 | place.0 | parent.0 | tables.0, self.state, body.0.len() as u32])
            .raw(&body.0)
            .u32s(&[0])
            .raw(&place.1.0)
            .u32s(&[self.model.motion_table])
            .raw(&tables.1.0)
            .u32s(&[self.model.setup])
            .raw(&parent.1.0)
            .f32s(&[self.scale])
            .u16s(&[c.position, c.movement, c.state, c.vector, c.teleport, c.control, c.force, c.visual, c.instance])
            .align()
            .u32s(&[0x80_0030 | owner.0 | self.owner.map_or(0, |_| 0x600_0000)])
            .text(&self.name)
            .u16s(&[1, 0x1036])
            .u32s(&[item_type, behaviour | self.behaviour, 0x20])
            .f32s(&[use_radius(self.kind)])
            .raw(&owner.1.0)
            .raw(&[radar])
            .raw(&self.owner.map_or(none(), |owner| words(&[owner]).raw(&guest_list(None).0)).0)
            .align()
    }

    pub(crate) fn delete(&self) -> Out {
        self.delete_life(self.counts.instance)
    }

    fn delete_life(&self, instance: u16) -> Out {
        words(&[0xF747, self.guid]).u16s(&[instance]).align()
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

    pub(crate) fn gesture(&mut self, command: u16) -> Out {
        let start = Out::default().u16s(&[0, PEACE]).u32s(&[0x81]).u16s(&[
            PEACE,
            command,
            self.counts.movement.wrapping_add(2) & 0x7FFF,
        ]);
        self.motion_with(false, &start.f32s(&[1.0]).align())
    }

    pub(crate) fn face(&mut self, target: u32) -> Out {
        self.motion_with(false, &Out::default().u16s(&[8, PEACE]).u32s(&[target, 0, 0]).f32s(&[1.0, 0.0]))
    }

    pub(crate) fn face_heading(&mut self, heading: f32) -> Out {
        self.motion_with(false, &Out::default().u16s(&[9, PEACE]).u32s(&[0]).f32s(&[1.0, heading]))
    }

    /// With ACE's flags and distances.
    pub(crate) fn go_to(&mut self, target: Option<u32>, spot: Spot, stop_within: f32, charges: bool) -> Out {
        let start = Out::default().u16s(&[if target.is_some() { 6 } else { 7 }, PEACE]).u32s(target.as_slice());
        let way = start.u32s(&[spot.cell]).f32s(&spot.point).u32s(&[0x1_EE0F | u32::from(charges) << 4]);
        self.motion_with(false, &way.f32s(&[stop_within, 0.0, f32::MAX, 1.0, 15.0, 0.0, 0.0]))
    }

    pub(crate) fn position(&mut self, spot: Spot, on_ground: bool) -> Out {
        self.site = Site::At(spot);
        bump(&mut self.counts.position);
        self.position_as_of(spot, on_ground, self.counts)
    }

    fn position_as_of(&self, spot: Spot, on_ground: bool, c: Counts) -> Out {
        let absent = |index: usize| spot.rotation[index] == 0.0;
        let flags =
            (0..4).filter(|&index| absent(index)).map(|index| 8 << index).sum::<u32>() + 4 * u32::from(on_ground);
        let rotation: Vec<_> = spot.rotation.into_iter().filter(|&part| part != 0.0).collect();
        let out = words(&[0xF748, self.guid, flags, spot.cell]).f32s(&spot.point).f32s(&rotation);
        out.u16s(&[c.instance, c.position, c.teleport, c.force])
    }

    pub(crate) fn go(&mut self, site: Site, holder_instance: u16) -> Out {
        self.site = site;
        let (start, instance) = match site {
            Site::At(spot) => return self.position(spot, true),
            Site::HeldBy(holder) => (words(&[0xF749, holder, self.guid, RIGHT_HAND, RIGHT_HAND]), holder_instance),
            Site::In(_) => (words(&[0xF74A, self.guid]), self.counts.instance),
        };
        start.u16s(&[instance, bump(&mut self.counts.position)])
    }

    /// A position from before the last, and a deletion from an earlier life.
    pub(crate) fn echoes(&self, spot: Spot) -> [Out; 2] {
        let before = Counts { position: self.counts.position.wrapping_sub(1), ..self.counts };
        [self.position_as_of(spot, true, before), self.delete_life(self.counts.instance.wrapping_sub(1))]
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
