//! A model as the dats store it.

use storm_dat::{AnimFrame, CylSphere, Degrade, Light, Setup, Sphere};
use storm_geometry::Pose;

use super::card::card;
use super::{Detail, Model};
use crate::art::encode::Format;
use crate::art::material::{Finish, Material};
use crate::records::{FIXED, HAS_PHYSICS_TREE, OPAQUE, Records, frame, gfx_obj_id, setup_id};
use crate::shape::store::gfx_obj;
use crate::shape::trees::sphere_round;

/// Between the ids of a model's levels of detail. Every number is less.
const LEVEL_STRIDE: usize = 0x4000;
const TURNS_TO_VIEWER: u32 = 5;

impl Model {
    /// Adds a Setup of one part, and that part at each level of detail.
    pub(crate) fn store(&self, number: u16, records: &mut Records) {
        let mut part = gfx_obj(gfx_obj_id(number), &self.drawn.faces, 0, &self.solid.faces, &[]);
        part.did_degrade = (!self.details.is_empty()).then(|| self.store_details(number, records));
        records.add(&part);
        let (bounds, sphere) =
            (self.drawn.bounds(), sphere_round(part.vertex_array.vertices.iter().map(|(_, vertex)| vertex.origin)));
        let light = |light: &super::Light| Light {
            view_space_location: frame(Pose::from_heading(light.at, 0.0)),
            color: OPAQUE | light.colour,
            intensity: light.intensity,
            falloff: light.falloff,
            cone_angle: 0.0,
        };
        let cylinder = |[radius, height]: [f32; 2]| CylSphere { radius, height, ..CylSphere::default() };
        records.add(&Setup {
            id: setup_id(number),
            flags: if part.physics_bsp.is_some() { HAS_PHYSICS_TREE } else { 0 },
            parts: vec![part.id],
            placement_frames: vec![(0, AnimFrame { frames: vec![frame(Pose::default())], hooks: Vec::new() })],
            cyl_spheres: self.cylinder.map(cylinder).into_iter().collect(),
            spheres: self.ball.map(|radius| Sphere { radius, ..Sphere::default() }).into_iter().collect(),
            height: bounds.max.z,
            radius: bounds.half_size().xy().mag(),
            sorting_sphere: sphere,
            selection_sphere: sphere,
            lights: self.light.iter().map(|source| (0, light(source))).collect(),
            default_script: self.script.map_or(0, |script| script.id()),
            ..Setup::default()
        });
    }

    fn store_details(&self, number: u16, records: &mut Records) -> u32 {
        let mut degrades = Vec::new();
        for (id, (detail, max_dist)) in (gfx_obj_id(number)..).step_by(LEVEL_STRIDE).zip(&self.details) {
            match detail {
                Detail::Full => {}
                Detail::Coarse(mesh) => records.add(&gfx_obj(id, &mesh.faces, 0, &[], &[])),
                Detail::Card => {
                    let (mesh, picture) = card(&self.drawn, Material { number, metres: [1.0; 2] });
                    records.add_texture(number, &picture, Format::Index16);
                    records.add_surface(number, Finish::CutOut, None);
                    records.add(&gfx_obj(id, &mesh.faces, 0, &[], &[]));
                }
            }
            let degrade_mode = if matches!(detail, Detail::Card) { TURNS_TO_VIEWER } else { FIXED };
            degrades.push(Degrade {
                id,
                degrade_mode,
                min_dist: 0.5 * max_dist,
                ideal_dist: 0.75 * max_dist,
                max_dist: *max_dist,
            });
        }
        records.add_levels(number, degrades)
    }
}
