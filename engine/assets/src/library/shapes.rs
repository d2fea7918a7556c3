//! Loads a GfxObj's detail levels: once as a form, which has the triangles, and as a shape for each finish.

use std::collections::BTreeSet;
use std::sync::Arc;

use storm_dat::{Degrade, GfxObj, GfxObjDegradeInfo};
use storm_geometry::{Bounds, Polygon, by_key, corners_of};
use ultraviolet::Vec3;

use super::surfaces::Slots;
use crate::appearance::Finish;
use crate::detail::Usage;
use crate::mesh::{Facade, Facing, Geometry, Mesh, Opening, Source, Triangles, check_corners};
use crate::model::{Level, Shape};
use crate::{AssetError, Assets, Cover};

/// One detail level of a form.
struct Figure {
    model: u32,
    facing: Facing,
    sort_centre: Vec3,
    geometry: Arc<Geometry>,
    facade: Arc<Facade>,
}

/// What a GfxObj is in any colours.
pub(crate) struct Form {
    /// With the stored greatest distance of each.
    levels: Vec<(f32, Option<Figure>)>,
    slots: Slots,
    sort_centre: Vec3,
    named_bounds: Bounds,
}

impl Assets {
    pub(super) fn load_shape(&self, id: u32, is_shell: bool, finish: &Finish) -> Option<Shape> {
        if id == GfxObj::FILLER {
            return Some(Shape::new(Vec::new(), 0, Vec3::zero(), Bounds::EMPTY, None));
        }
        let usage = if is_shell { Usage::Shell } else { Usage::Object };
        // Another image may show where the stored one does not.
        let trims = !is_shell && !finish.swapped().any(|texture| self.is_clip_map_of(id, texture));
        let form =
            self.forms.get((id, usage, trims), || self.warnings.once(self.load_form(id, Slots::new(usage, trims))))?;
        let table = self.table(&form.slots, finish)?;
        let mesh = |it: &Figure| {
            let mesh = Mesh::new(it.geometry.clone(), table.clone(), Some(it.sort_centre));
            Arc::new(mesh.of_model(it.model, it.facing, it.facade.clone()))
        };
        let levels = form.levels.iter().map(|(until, figure)| Level::new(*until, figure.as_ref().map(mesh))).collect();
        Some(Shape::new(levels, table.start(), form.sort_centre, form.named_bounds, Some(form)))
    }

    fn load_form(&self, id: u32, mut slots: Slots) -> Result<Form, AssetError> {
        let named: GfxObj = self.dats.get(id)?;
        let degrade = named
            .did_degrade
            .filter(|&id| id != 0)
            .and_then(|id| self.warnings.once(self.dats.get::<GfxObjDegradeInfo>(id)));
        let is_editor_marker = degrade.as_ref().is_some_and(GfxObjDegradeInfo::is_editor_marker);
        let degrades = degrade.map(|record| record.degrades).unwrap_or_default();
        let level = |(index, degrade): (usize, &Degrade)| {
            let facing =
                if slots.usage == Usage::Shell { Facing::Fixed } else { Facing::from_mode(degrade.degrade_mode) };
            let object =
                (degrade.id != 0 && !is_editor_marker).then(|| self.warnings.once(self.dats.get::<GfxObj>(degrade.id)));
            Ok((
                degrade.max_dist,
                object.flatten().map(|object| self.figure(&object, facing, index == 0, &mut slots)).transpose()?,
            ))
        };
        let mut levels = degrades.iter().enumerate().map(level).collect::<Result<Vec<_>, AssetError>>()?;
        if levels.is_empty() {
            levels.push((f32::INFINITY, Some(self.figure(&named, Facing::Fixed, true, &mut slots)?)));
        }
        let named_bounds = Bounds::around(named.vertex_array.vertices.iter().map(|vertex| vertex.1.origin));
        Ok(Form { levels, slots, sort_centre: named.sort_center, named_bounds })
    }

    /// Also says which of the object's surfaces are drawn.
    pub(super) fn triangles(&self, object: &GfxObj, facing: Facing, slots: &mut Slots) -> (Triangles, Vec<bool>) {
        let (vertices, polygons) = (&object.vertex_array, object.polygons.as_deref().unwrap_or_default());
        self.warnings.once(check_corners(object.id, polygons, vertices));
        let source = Source { vertices, polygons, facing, room: None };
        let coats = self.coats(&source, &object.surfaces, slots);
        (Triangles::new(&source, &coats), coats.iter().map(Option::is_some).collect())
    }

    /// Only a first level shares its geometry with others that are the same, so that a vertex says which level it is of.
    fn figure(&self, object: &GfxObj, facing: Facing, is_first: bool, slots: &mut Slots) -> Result<Figure, AssetError> {
        let (triangles, is_drawn) = self.triangles(object, facing, slots);
        let make = || Geometry::new(&self.store, &triangles, None);
        let geometry = match triangles
            .fingerprint()
            .filter(|_| is_first)
            .and_then(|key| self.tiny_geometries.get(key, || make().ok()))
        {
            Some(shared) => shared,
            None => Arc::new(make()?),
        };
        let mut facade = Facade::default();
        if slots.usage == Usage::Shell {
            let opaque = triangles.corners(|cover| cover <= Cover::Opaque);
            facade = Facade {
                openings: openings(object, &is_drawn),
                opaque: opaque.map(|it| it.map(|it| it.position)).collect(),
            };
        }
        Ok(Figure { model: object.id, facing, sort_centre: object.sort_center, geometry, facade: Arc::new(facade) })
    }
}

fn openings(shell: &GfxObj, is_drawn: &[bool]) -> Vec<Opening> {
    // A polygon that straddles a splitting plane can be listed on both sides of it.
    let portals = shell.drawing_bsp.iter().flat_map(|tree| tree.nodes.iter().flat_map(|node| tree.portals(node)));
    let pairs: BTreeSet<(u16, u16)> = portals.map(|portal| (portal.portal_index, portal.poly_id)).collect();
    let opening = |(portal, key): (u16, u16)| {
        let stored = by_key(shell.polygons.as_deref()?, key)?;
        let polygon = Polygon::new(corners_of(stored, &shell.vertex_array)?)?;
        Some(Opening { portal, polygon, is_glazed: is_drawn.get(stored.pos_surface as usize) == Some(&true) })
    };
    pairs.into_iter().filter_map(opening).collect()
}
