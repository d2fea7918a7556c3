//! Models and rooms as glTF nodes. Each mesh is stored once, however often it is placed.

use super::gltf::{Document, y_up};
use super::material::Materials;
use super::mesh::Shape;
use crate::id::Id;
use crate::output::{note, or_warn};
use crate::rooms::Structures;
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::rc::Rc;
use storm_dat::{Dats, EnvCell, Frame, GfxObj, Setup};
use storm_geometry::Pose;
use ultraviolet::Vec3;

pub(super) struct Scene<'a> {
    pub(super) dats: &'a Dats,
    document: Document,
    materials: Materials<'a>,
    roots: Vec<usize>,
    /// By id and whether it is a shell: a node for each part that is drawn.
    models: HashMap<(u32, bool), Rc<[Value]>>,
    part_meshes: HashMap<(u32, bool), Option<usize>>,
    structures: Structures,
    /// By environment, structure and surfaces.
    room_meshes: HashMap<(u32, u16, Vec<u32>), Option<usize>>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(dats: &'a Dats) -> Self {
        let (document, roots, models, part_meshes, structures, room_meshes) = Default::default();
        Self { dats, document, materials: Materials::new(dats), roots, models, part_meshes, structures, room_meshes }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    pub(super) fn finish(mut self) -> Result<Document> {
        self.document.add("scenes", &json!({"nodes": self.roots}))?;
        Ok(self.document)
    }

    /// Exactly this record, whichever level of detail it is.
    pub(super) fn add_as_stored(&mut self, object: &GfxObj) -> Result<()> {
        let has_portals =
            object.drawing_bsp.iter().any(|tree| tree.nodes.iter().any(|node| !tree.portals(node).is_empty()));
        if let Some(mesh) = self.object_mesh(object, has_portals)? {
            self.roots.push(self.document.add("nodes", &json!({"name": Id(object.id), "mesh": mesh}))?);
        }
        Ok(())
    }

    /// A GfxObj or Setup at rest, as it looks from close by.
    pub(super) fn add_object(&mut self, id: u32, frame: &Frame, is_shell: bool) -> Result<()> {
        let Some(mut node) = node(id, Pose::from_frame(frame), Vec3::one()) else { return Ok(()) };
        let parts = self.parts(id, is_shell)?;
        if !parts.is_empty() {
            node["children"] = parts.iter().map(|part| self.document.add("nodes", part)).collect::<Result<_>>()?;
            self.roots.push(self.document.add("nodes", &node)?);
        }
        Ok(())
    }

    /// With its furniture, whose frames count from the landblock and not from the room.
    pub(super) fn add_room(&mut self, cell: &EnvCell) -> Result<()> {
        if let Some(mut node) = node(cell.id, Pose::from_frame(&cell.position), Vec3::one())
            && let Some(mesh) = self.room_mesh(cell)?
        {
            node["mesh"] = mesh.into();
            self.roots.push(self.document.add("nodes", &node)?);
        }
        cell.static_objects.iter().flatten().try_for_each(|stab| self.add_object(stab.id, &stab.frame, false))
    }

    fn parts(&mut self, id: u32, is_shell: bool) -> Result<Rc<[Value]>> {
        if let Some(parts) = self.models.get(&(id, is_shell)) {
            return Ok(parts.clone());
        }
        let setup = if Setup::is_id(id) {
            or_warn(self.dats.get(id)).unwrap_or_default()
        } else {
            Setup { parts: vec![id], ..Setup::default() }
        };
        let mut parts = Vec::new();
        for (part, frame, scale) in setup.parts_at_rest() {
            if let Some(mut node) = node(part, Pose::new(frame.origin, frame.orientation), scale)
                && let Some(mesh) = self.part_mesh(part, is_shell)?
            {
                node["mesh"] = mesh.into();
                parts.push(node);
            }
        }
        Ok(self.models.entry((id, is_shell)).or_insert(parts.into()).clone())
    }

    fn part_mesh(&mut self, id: u32, is_shell: bool) -> Result<Option<usize>> {
        if let Some(&mesh) = self.part_meshes.get(&(id, is_shell)) {
            return Ok(mesh);
        }
        let nearest = or_warn(self.dats.get(id).and_then(|named| self.dats.nearest_detail(named))).flatten();
        let mesh = nearest.map(|object| self.object_mesh(&object, is_shell)).transpose()?.flatten();
        self.part_meshes.insert((id, is_shell), mesh);
        Ok(mesh)
    }

    fn object_mesh(&mut self, object: &GfxObj, is_architecture: bool) -> Result<Option<usize>> {
        let GfxObj { id, surfaces, vertex_array: vertices, polygons, .. } = object;
        let shape =
            Shape { id: *id, vertices, polygons: polygons.as_deref().unwrap_or_default(), surfaces, is_architecture };
        shape.add_to(&mut self.document, &mut self.materials)
    }

    fn room_mesh(&mut self, cell: &EnvCell) -> Result<Option<usize>> {
        let (id, surfaces) = (cell.environment_id, &cell.surfaces);
        let key = (id, cell.cell_structure, surfaces.clone());
        if let Some(&mesh) = self.room_meshes.get(&key) {
            return Ok(mesh);
        }
        let mesh = match self.structures.of(self.dats, cell) {
            Some(structure) if structure.drawing_bsp.is_some() => {
                let (vertices, polygons) = (&structure.vertex_array, &structure.polygons);
                let shape = Shape { id, vertices, polygons, surfaces, is_architecture: true };
                shape.add_to(&mut self.document, &mut self.materials)?
            }
            _ => None,
        };
        self.room_meshes.insert(key, mesh);
        Ok(mesh)
    }
}

/// `None`, with a warning, for a place or scale that JSON cannot hold.
fn node(id: u32, pose: Pose, scale: Vec3) -> Option<Value> {
    if !(pose.origin.mag_sq() + scale.mag_sq()).is_finite() {
        note(format_args!("warning: {} is left out: its place or scale is not finite", Id(id)));
        return None;
    }
    let [w, x, y, z] = pose.quaternion();
    let [x, y, z] = y_up(Vec3::new(x, y, z));
    let rotation = [x, y, z, w].map(|part| part.clamp(-1.0, 1.0));
    Some(
        json!({"name": Id(id), "translation": y_up(pose.origin), "rotation": rotation, "scale": [scale.x, scale.z, scale.y]}),
    )
}
