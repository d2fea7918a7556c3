//! Loads a GfxObj's detail levels.

use std::collections::BTreeSet;
use std::sync::Arc;

use storm_dat::{GfxObj, GfxObjDegradeInfo};
use storm_geometry::{Bounds, Polygon, by_key, corners_of};

use crate::appearance::Finish;
use crate::detail::Usage;
use crate::mesh::{Facing, Mesh, Opening, Source, check_corners};
use crate::model::{Level, Shape};
use crate::{AssetError, Assets};

impl Assets {
    pub(super) fn load_shape(&self, id: u32, is_shell: bool, finish: &Finish) -> Result<Shape, AssetError> {
        if id == GfxObj::FILLER {
            return Ok(Shape::new(Vec::new(), Default::default(), Bounds::EMPTY));
        }
        let named: GfxObj = self.dats.get(id)?;
        let degrade = named
            .did_degrade
            .filter(|&id| id != 0)
            .and_then(|id| self.warnings.once(self.dats.get::<GfxObjDegradeInfo>(id)));
        let is_editor_marker = degrade.as_ref().is_some_and(GfxObjDegradeInfo::is_editor_marker);
        let degrades = degrade.map(|record| record.degrades).unwrap_or_default();
        let level = |degrade: &storm_dat::Degrade| {
            let facing = if is_shell { Facing::Fixed } else { Facing::from_mode(degrade.degrade_mode) };
            let object =
                (degrade.id != 0 && !is_editor_marker).then(|| self.warnings.once(self.dats.get::<GfxObj>(degrade.id)));
            let mesh = object.flatten().map(|object| self.object_mesh(&object, facing, is_shell, finish));
            Ok(Level::new(degrade.max_dist, mesh.transpose()?))
        };
        let mut levels = degrades.iter().map(level).collect::<Result<Vec<Level>, AssetError>>()?;
        if levels.is_empty() {
            levels.push(Level::new(f32::INFINITY, Some(self.object_mesh(&named, Facing::Fixed, is_shell, finish)?)));
        }
        Ok(Shape::new(
            levels,
            named.sort_center,
            Bounds::around(named.vertex_array.vertices.iter().map(|vertex| vertex.1.origin)),
        ))
    }

    fn object_mesh(
        &self,
        object: &GfxObj,
        facing: Facing,
        is_shell: bool,
        finish: &Finish,
    ) -> Result<Arc<Mesh>, AssetError> {
        let (vertices, polygons) = (&object.vertex_array, object.polygons.as_deref().unwrap_or_default());
        self.warnings.once(check_corners(object.id, polygons, vertices));
        let (sort_centre, usage) = (object.sort_center, if is_shell { Usage::Shell } else { Usage::Object });
        let source = Source { model: object.id, vertices, polygons, facing, usage, room: None, sort_centre };
        let mut mesh = self.mesh(&source, &object.surfaces, finish)?;
        if let Some(tree) = object.drawing_bsp.as_ref().filter(|_| is_shell) {
            // A polygon that straddles a splitting plane can be listed on both sides of it.
            let portals = tree.nodes.iter().flat_map(|node| tree.portals(node));
            let pairs: BTreeSet<(u16, u16)> = portals.map(|portal| (portal.portal_index, portal.poly_id)).collect();
            let opening = |(portal, key): (u16, u16)| {
                let stored = by_key(polygons, key)?;
                let polygon = Polygon::new(corners_of(stored, vertices)?)?;
                Some(Opening { portal, polygon, is_glazed: mesh.glazes(stored) })
            };
            mesh.openings = pairs.into_iter().filter_map(opening).collect();
        }
        Ok(Arc::new(mesh))
    }
}
