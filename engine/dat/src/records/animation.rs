//! Animations, and the tables that choose between them.

use super::{Frame, Hook};
use crate::Fault;
use crate::wire::{Reader, Wire, Writer, with_presence};
use ultraviolet::Vec3;

structs! {
    /// A pose of a model's parts, and what happens on reaching it.
    #[derive(Default)]
    struct AnimFrame { frames: Vec<Frame>, hooks: Vec<Hook> }

    /// A sequence of poses.
    #[derive(Default)]
    struct Animation {
        id: u32,
        /// 1: has `pos_frames`; 2: some pose has hooks.
        flags: u32,
        num_parts: u32,
        /// The movement of the whole object at each pose.
        pos_frames: Option<Vec<Frame>>,
        part_frames: Vec<AnimFrame>,
    }

    /// The animations and movement of one motion.
    #[derive(Default)]
    struct MotionData {
        /// 1: clears active modifiers; 2: may be entered only from the stance's resting command.
        bitfield: u8,
        /// 1: has a velocity; 2: has a spin.
        flags: u8,
        anims: Vec<AnimData>,
        velocity: Option<Vec3>,
        omega: Option<Vec3>,
    }
}

sequential_structs! {
    /// A stretch of an animation. A `high_frame` of −1 is the last; a negative rate plays backwards.
    #[derive(Copy, Default)]
    struct AnimData { anim_id: u32, low_frame: i32, high_frame: i32, framerate: f32 }

    /// A creature's motions, keyed by `stance << 16 | command & 0xFFFFFF`.
    #[derive(Default)]
    struct MotionTable {
        id: u32,
        default_style: u32,
        /// Each stance's resting command.
        style_defaults: Vec<(u32, u32)>,
        cycles: Vec<(u32, MotionData)>,
        modifiers: Vec<(u32, MotionData)>,
        /// Transitions, by the whole next command within the current key. Of a repeated outer key, the last counts.
        links: Vec<(u32, Vec<(u32, MotionData)>)>,
    }
}

impl AnimFrame {
    pub(super) fn read(r: &mut Reader, parts: u32) -> Result<Self, Fault> {
        Ok(Self { frames: r.many(parts)?, hooks: r.read()? })
    }

    pub(super) fn write(&self, w: &mut Writer, parts: usize) {
        assert_eq!(self.frames.len(), parts, "a pose needs one frame for each part");
        w.many(&self.frames).put(&self.hooks);
    }
}

const HAS_POS_FRAMES: u32 = 1;

impl Wire for Animation {
    const MIN_SIZE: usize = 16;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [id, flags, num_parts, poses]: [u32; 4] = r.read()?;
        let pos_frames = (flags & HAS_POS_FRAMES != 0).then(|| r.many(poses)).transpose()?;
        let part_frames = r.repeat(poses as usize, 4, |r| AnimFrame::read(r, num_parts))?;
        Ok(Self { id, flags, num_parts, pos_frames, part_frames })
    }

    fn write(&self, w: &mut Writer) {
        let flags = with_presence(self.flags, [(HAS_POS_FRAMES, self.pos_frames.is_some())]);
        w.put(&[self.id, flags, self.num_parts]).count::<u32>(self.part_frames.len());
        if let Some(frames) = &self.pos_frames {
            assert_eq!(frames.len(), self.part_frames.len(), "an animation needs one position for each pose");
            w.many(frames);
        }
        self.part_frames.iter().for_each(|pose| pose.write(w, self.num_parts as usize));
    }
}

const HAS_VELOCITY: u32 = 1;
const HAS_OMEGA: u32 = 2;

impl Wire for MotionData {
    const MIN_SIZE: usize = 4;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [count, bitfield, flags]: [u8; 3] = r.read()?;
        r.align()?;
        Ok(Self {
            bitfield,
            flags,
            anims: r.many(count)?,
            velocity: r.read_if(u32::from(flags) & HAS_VELOCITY != 0)?,
            omega: r.read_if(u32::from(flags) & HAS_OMEGA != 0)?,
        })
    }

    fn write(&self, w: &mut Writer) {
        let sections = [(HAS_VELOCITY, self.velocity.is_some()), (HAS_OMEGA, self.omega.is_some())];
        let flags = with_presence(self.flags.into(), sections) as u8;
        w.count::<u8>(self.anims.len()).put(&[self.bitfield, flags]).align();
        w.many(&self.anims).put_some(&self.velocity).put_some(&self.omega);
    }
}
