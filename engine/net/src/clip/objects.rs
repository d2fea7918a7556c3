//! An object's three descriptions, and its motion, as a server writes them.

use crate::message::{GFX_OBJ, HAS_MORE_FLAGS, ICON, ObjectCounters, PALETTE, TEXTURE};
use crate::wire::{Sent, Writer};
use crate::{Appearance, Hold, HouseAccess, Motion, Movement, Physics, Weenie};

/// Writes a word of flags, and then fields, each of which sets its flag if it is there.
pub(super) struct Flagged<'a> {
    w: &'a mut Writer,
    at: usize,
    flags: u32,
}

impl<'a> Flagged<'a> {
    pub(super) fn new(w: &'a mut Writer) -> Self {
        Self { at: w.0.len(), w: w.words(&[0]), flags: 0 }
    }

    pub(super) fn always(&mut self) -> &mut Writer {
        self.w
    }

    pub(super) fn with<T>(&mut self, flag: u32, field: Option<T>, write: impl FnOnce(T, &mut Writer)) -> &mut Self {
        if let Some(field) = field {
            self.flags |= flag;
            self.w.patch(self.at, self.flags);
            write(field, self.w);
        }
        self
    }

    pub(super) fn put(&mut self, flag: u32, field: &Option<impl Sent>) -> &mut Self {
        self.with(flag, field.as_ref(), Sent::write)
    }
}

pub(super) fn write_appearance(
    Appearance { base_palette, sub_palettes, textures, parts }: &Appearance,
    w: &mut Writer,
) {
    let counts = [sub_palettes.len(), textures.len(), parts.len()].map(|count| count.min(255));
    w.bytes(&[0x11]).bytes(&counts.map(|count| count as u8));
    if counts[0] > 0 {
        w.id(PALETTE, *base_palette);
    }
    for sub in &sub_palettes[..counts[0]] {
        // All 2,048 colours wrap to the 0 that means all.
        w.id(PALETTE, sub.palette).bytes(&[(sub.colours.start / 8) as u8, (sub.colours.len() / 8) as u8]);
    }
    textures[..counts[1]].iter().for_each(|swap| _ = w.put(&swap.part).id(TEXTURE, swap.old).id(TEXTURE, swap.new));
    parts[..counts[2]].iter().for_each(|swap| _ = w.put(&swap.part).id(GFX_OBJ, swap.model));
    w.align();
}

pub(super) fn write_motion(motion: &Motion, w: &mut Writer) {
    let mut begin = |kind: u8, sticks: bool| {
        w.bytes(&[kind, u8::from(sticks) | u8::from(motion.long_jump) << 1]).halves(&[motion.stance]);
    };
    match motion.movement {
        Movement::State { forward, sidestep, turn, ref gestures, sticks_to } => {
            begin(0, sticks_to.is_some());
            let commands = [forward, sidestep, turn];
            let flags = commands.iter().zip([0x6, 0x18, 0x60]).filter_map(|(command, flags)| command.and(Some(flags)));
            w.words(&[flags.sum::<u32>() | 0x1 | (gestures.len() as u32) << 7]).halves(&[motion.stance]);
            commands.iter().flatten().for_each(|it| it.command.write(w));
            commands.iter().flatten().for_each(|it| it.speed.write(w));
            gestures.iter().for_each(|it| _ = w.halves(&[it.command, it.counter]).put(&it.speed));
            w.align().words(sticks_to.as_slice());
        }
        Movement::GoTo(it) => {
            begin(if it.target.is_some() { 6 } else { 7 }, false);
            w.words(it.target.as_slice()).words(&[it.position.cell.0]).put(&it.position.point).words(&[it.flags]);
            w.floats(&[it.stop_distance, it.min_distance, it.give_up_distance]);
            w.floats(&[it.speed, it.run_distance, it.heading, it.run_rate]);
        }
        Movement::Face { target, heading, speed } => {
            begin(if target.is_some() { 8 } else { 9 }, false);
            target.inspect(|target| _ = w.put(target).put(&heading));
            w.words(&[0]).floats(&[speed, heading]);
        }
        Movement::Other => begin(1, false),
    }
}

/// A placement is left out if there is a motion, which takes its place.
pub(super) fn write_physics(it: &Physics, counters: ObjectCounters, w: &mut Writer) {
    let hold = |hold: &Hold, w: &mut Writer| _ = w.words(&[hold.guid, hold.location]);
    let mut fields = Flagged::new(w);
    fields.always().put(&it.state);
    fields.with(0x1_0000, it.motion.as_ref(), |motion, w| {
        let start = w.words(&[0]).0.len();
        write_motion(motion, w);
        w.patch(start - 4, (w.0.len() - start) as u32).put(&motion.autonomous);
    });
    fields.put(0x2_0000, &it.placement.filter(|_| it.motion.is_none()));
    fields.with(0x8000, it.location, |location, w| location.write(w));
    fields.put(0x2, &it.motion_table).put(0x800, &it.sound_table).put(0x1000, &it.script_table).put(0x1, &it.setup);
    fields.with(0x20, it.parent.as_ref(), hold);
    fields.with(0x40, Some(&it.children).filter(|all| !all.is_empty()), |all, w| w.counted(all, hold));
    fields.put(0x80, &it.scale).put(0x100, &it.friction).put(0x200, &it.elasticity).put(0x4_0000, &it.translucency);
    fields.put(0x4, &it.velocity).put(0x8, &it.acceleration).put(0x10, &it.angular_velocity);
    fields.put(0x2000, &it.default_script).put(0x4000, &it.default_script_intensity);
    let ObjectCounters { position, movement, state, vector, teleport, force_position, visual, .. } = counters;
    w.halves(&[position, movement, state, vector, teleport, 0, force_position, visual, 0]).align();
}

pub(super) fn write_access(access: &HouseAccess, w: &mut Writer) {
    w.words(&[0x1000_0002, access.is_open.into(), access.monarch]);
    w.table(&access.guests, |&guest, w| _ = w.words(&[guest, 0]));
}

pub(super) fn write_weenie(it: &Weenie, w: &mut Writer) {
    let rare =
        [it.icon_underlay.is_some(), it.cooldown_id.is_some(), it.cooldown_seconds.is_some(), it.pet_owner.is_some()];
    let more: u32 = (0..).zip(rare).map(|(bit, is_there)| u32::from(is_there) << bit).sum();
    let behaviour = it.behaviour | if more == 0 { 0 } else { HAS_MORE_FLAGS };
    let mut fields = Flagged::new(w);
    fields.always().text(&it.name).packed(it.class).id(ICON, it.icon).words(&[it.item_type, behaviour]).align();
    fields.always().words((behaviour & HAS_MORE_FLAGS != 0).then_some(more).as_slice());
    fields.put(0x1, &it.plural_name).put(0x2, &it.item_capacity).put(0x4, &it.container_capacity);
    fields.put(0x100, &it.ammunition_type).put(0x8, &it.value).put(0x10, &it.usability).put(0x20, &it.use_radius);
    fields.put(0x8_0000, &it.target_type).put(0x80, &it.icon_effects).put(0x200, &it.combat_use);
    fields.put(0x400, &it.uses_left).put(0x800, &it.most_uses).put(0x1000, &it.stack_size);
    fields.put(0x2000, &it.largest_stack).put(0x4000, &it.container).put(0x8000, &it.wielder);
    fields.put(0x1_0000, &it.valid_slots).put(0x2_0000, &it.slot).put(0x4_0000, &it.clothing_priority);
    fields.put(0x10_0000, &it.radar_colour).put(0x80_0000, &it.radar_behaviour).put(0x800_0000, &it.script);
    fields.put(0x100_0000, &it.workmanship).put(0x20_0000, &it.burden).put(0x40_0000, &it.spell);
    fields.put(0x200_0000, &it.house_owner).with(0x400_0000, it.house_access.as_ref(), write_access);
    fields.put(0x2000_0000, &it.hook_item_types).put(0x40, &it.monarch).put(0x1000_0000, &it.hook_type);
    let icon = |id: u32, w: &mut Writer| _ = w.id(ICON, id);
    fields.with(0x4000_0000, it.icon_overlay, icon).with(0, it.icon_underlay, icon).put(0x8000_0000, &it.material);
    fields.put(0, &it.cooldown_id).put(0, &it.cooldown_seconds).put(0, &it.pet_owner).always().align();
}
