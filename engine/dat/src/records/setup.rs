//! Models of several parts.

use super::{AnimFrame, Frame, Sphere};
use crate::wire::{Reader, Wire, Writer, with_presence};
use crate::{DatKind, Fault, Kind};
use ultraviolet::Vec3;

structs! {
    /// A model made of GfxObjs, with its poses, collision shapes and lights. A default id of 0 means none.
    #[derive(Default)]
    struct Setup {
        id: u32,
        /// 1: has parents; 2: has scales; 4: may take any heading; 8: hints that a part has a physics tree.
        flags: u32,
        parts: Vec<u32>,
        /// One for each part; `u32::MAX` is no parent.
        parent_index: Option<Vec<u32>>,
        /// One for each part.
        default_scale: Option<Vec<Vec3>>,
        holding_locations: Vec<(u32, Location)>,
        connection_points: Vec<(u32, Location)>,
        /// Static poses. A missing one falls back to key 0.
        placement_frames: Vec<(u32, AnimFrame)>,
        cyl_spheres: Vec<CylSphere>,
        spheres: Vec<Sphere>,
        height: f32,
        radius: f32,
        step_up_height: f32,
        step_down_height: f32,
        sorting_sphere: Sphere,
        selection_sphere: Sphere,
        lights: Vec<(u32, Light)>,
        default_animation: u32,
        default_script: u32,
        default_motion_table: u32,
        default_sound_table: u32,
        default_script_table: u32,
    }
}

sequential_structs! {
    /// Where something attaches to a part.
    #[derive(Copy, Default)]
    struct Location { part_id: i32, frame: Frame }

    /// An upright cylinder, from the centre of its base.
    #[derive(Copy, Default)]
    struct CylSphere { origin: Vec3, radius: f32, height: f32 }

    /// A point light.
    #[derive(Copy, Default)]
    struct Light {
        view_space_location: Frame,
        /// 0xAARRGGBB.
        color: u32,
        intensity: f32,
        falloff: f32,
        /// Filler in the game's files.
        cone_angle: f32,
    }
}

/// The keys of the placement that a model rests in, in order of preference.
const AT_REST: [u32; 2] = [0x65, 0];

impl Setup {
    /// Whether a model's id is that of a Setup. Any other is taken for a GfxObj's.
    pub fn is_id(id: u32) -> bool {
        Kind::of(DatKind::Portal, id) == Some(Kind::Setup)
    }

    /// Each part's GfxObj, its frame at rest relative to the object, and its scale.
    pub fn parts_at_rest(&self) -> impl Iterator<Item = (u32, Frame, Vec3)> {
        let rest = AT_REST.iter().find_map(|key| self.placement_frames.iter().find(|placement| placement.0 == *key));
        self.parts.iter().enumerate().map(move |(index, &id)| {
            let frame = rest.and_then(|(_, pose)| pose.frames.get(index));
            let scale = self.default_scale.as_ref().and_then(|scales| scales.get(index));
            (id, frame.copied().unwrap_or_default(), scale.copied().unwrap_or(Vec3::one()))
        })
    }
}

const HAS_PARENTS: u32 = 1;
const HAS_SCALES: u32 = 2;

impl Wire for Setup {
    const MIN_SIZE: usize = 104;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [id, flags, parts]: [u32; 3] = r.read()?;
        Ok(Self {
            id,
            flags,
            parts: r.many(parts)?,
            parent_index: (flags & HAS_PARENTS != 0).then(|| r.many(parts)).transpose()?,
            default_scale: (flags & HAS_SCALES != 0).then(|| r.many(parts)).transpose()?,
            holding_locations: r.read()?,
            connection_points: r.read()?,
            placement_frames: {
                let count = r.count()?;
                r.repeat(count, 8, |r| Ok((r.read()?, AnimFrame::read(r, parts)?)))?
            },
            cyl_spheres: r.read()?,
            spheres: r.read()?,
            height: r.read()?,
            radius: r.read()?,
            step_up_height: r.read()?,
            step_down_height: r.read()?,
            sorting_sphere: r.read()?,
            selection_sphere: r.read()?,
            lights: r.read()?,
            default_animation: r.read()?,
            default_script: r.read()?,
            default_motion_table: r.read()?,
            default_sound_table: r.read()?,
            default_script_table: r.read()?,
        })
    }

    fn write(&self, w: &mut Writer) {
        let sections = [(HAS_PARENTS, self.parent_index.is_some()), (HAS_SCALES, self.default_scale.is_some())];
        w.put(&[self.id, with_presence(self.flags, sections)]).put(&self.parts);
        if let Some(parents) = &self.parent_index {
            assert_eq!(parents.len(), self.parts.len(), "a setup needs one parent for each part");
            w.many(parents);
        }
        if let Some(scales) = &self.default_scale {
            assert_eq!(scales.len(), self.parts.len(), "a setup needs one scale for each part");
            w.many(scales);
        }
        w.put(&self.holding_locations).put(&self.connection_points).count::<u32>(self.placement_frames.len());
        for (key, pose) in &self.placement_frames {
            pose.write(w.put(key), self.parts.len());
        }
        w.put(&self.cyl_spheres).put(&self.spheres);
        w.put(&[self.height, self.radius, self.step_up_height, self.step_down_height]);
        w.put(&self.sorting_sphere).put(&self.selection_sphere).put(&self.lights);
        w.put(&[self.default_animation, self.default_script]);
        w.put(&[self.default_motion_table, self.default_sound_table, self.default_script_table]);
    }
}
