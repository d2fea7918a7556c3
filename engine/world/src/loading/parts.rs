//! Lays the parts of a landblock's statics out in its columns and groups.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use storm_assets::{Instance, Level, Shape, Transform};
use storm_dat::{BuildingPortal, LandBlockInfo};
use storm_geometry::{Bounds, Landblock, ObjectId};
use ultraviolet::Vec3;

use super::Object;
use crate::reach::Extent;
use crate::walls::{stoppers, walls_of};
use crate::{Block, Building, Group, Interior, Leads, Parts};

/// A flag of a building's portal.
const OUTDOORS_IN_FRONT: u16 = 2;
/// A part that reaches farther is damaged and is left out: its box would ruin the culling of its whole landblock.
const FARTHEST_METRES: f32 = 100_000.0;

/// A part on its way into the columns.
pub(super) struct Row {
    pub(super) instance: Instance,
    owner: (ObjectId, u16),
    shape: Arc<Shape>,
    scale: Vec3,
    is_outdoors: bool,
    rooms: Vec<u32>,
}

impl Row {
    /// Those of its shape's box, in the landblock.
    fn corners(&self) -> [Vec3; 8] {
        self.shape.bounds.corners().map(|corner| self.instance.transform.apply(corner))
    }

    fn sort_centre(&self) -> Vec3 {
        self.instance.transform.apply(self.shape.sort_centre)
    }

    fn inverse_scale(&self) -> f32 {
        self.scale.z.abs().recip().min(f32::MAX)
    }
}

/// Every part that draws something: the outdoor ones first, and those of one shape together, largest first.
pub(super) fn rows(objects: &[Object], interior: &Interior, landblock: Landblock) -> Vec<Row> {
    let (mut rows, mut nowhere) = (Vec::new(), None);
    for object in objects {
        let (first, lighting) = (rows.len(), interior.lighting(object.home));
        for (index, part) in (0..).zip(&object.model.parts).filter(|(_, part)| !part.shape.bounds.is_empty()) {
            let ((pose, scale), shape) = (part.placed(&object.pose, object.scale), part.shape.clone());
            let instance = Instance::new(Transform::new(&pose, scale), landblock, shape.materials, lighting);
            let row = Row { instance, owner: (object.id, index), shape, scale, is_outdoors: true, rooms: Vec::new() };
            if row.corners().iter().all(|corner| corner.mag() < FARTHEST_METRES) {
                rows.push(row);
            } else {
                nowhere = nowhere.or(Some(row.owner));
            }
        }
        if matches!(object.id, ObjectId::Fixture(..) | ObjectId::Furniture(..)) {
            list_in_rooms(object, &mut rows[first..], interior);
        }
    }
    if let Some((id, part)) = nowhere {
        tracing::warn!("part {part} of {id:?}, and any like it, is left out: it lies nowhere on the map");
    }
    sort(&mut rows);
    rows
}

/// All of an object's `rows` are listed wherever any of it reaches.
fn list_in_rooms(object: &Object, rows: &mut [Row], interior: &Interior) {
    let (drawn, mut rooms) = (Bounds::around(rows.iter().flat_map(Row::corners)), Vec::new());
    let extent = Extent { pose: object.pose, reach: object.model.reach, drawn };
    let is_outdoors = extent.list(interior, object.home, &mut rooms);
    rows.iter_mut().for_each(|row| (row.is_outdoors, row.rooms) = (is_outdoors, rooms.clone()));
}

/// Shapes rank by first use, never by address, so the order is the same on every run.
fn sort(rows: &mut [Row]) {
    let mut ranks: FxHashMap<*const Shape, usize> = FxHashMap::default();
    for row in rows.iter() {
        let next = ranks.len();
        ranks.entry(Arc::as_ptr(&row.shape)).or_insert(next);
    }
    rows.sort_by_cached_key(|row| {
        (!row.is_outdoors, ranks[&Arc::as_ptr(&row.shape)], Reverse(row.scale.z.abs().to_bits()))
    });
}

/// Gives a block that has no parts yet those of `rows`.
pub(super) fn fill(block: &mut Block, rows: Vec<Row>, info: &LandBlockInfo) {
    for (part, row) in (0..).zip(rows) {
        if row.is_outdoors {
            add_outdoors(block, part, &row);
        }
        row.rooms.iter().for_each(|&room| block.interior.cells[room as usize].parts.push(part));
        if let (ObjectId::Building(_, index), _) = row.owner {
            add_building(block, part, &row, &info.buildings[index as usize].portals);
        }
        push(&mut block.parts, row);
    }
    block.parts.bounds.pad();
    block.parts.cylinders.iter_mut().for_each(|column| column.resize(block.parts.bounds.x.len(), 0.0));
}

fn add_outdoors(block: &mut Block, part: u32, row: &Row) {
    block.bounds = block.bounds.union(&Bounds::around(row.corners()));
    block.ranging_bounds = block.ranging_bounds.union(&Bounds::around([row.sort_centre()]));
    let inverse_scale = row.inverse_scale();
    match block.groups.last_mut().filter(|group| Arc::ptr_eq(&group.shape, &row.shape)) {
        Some(Group { parts, inverse_scales: (least, most), .. }) => {
            (parts.end, *least, *most) = (part + 1, least.min(inverse_scale), most.max(inverse_scale));
        }
        None => block.groups.push(Group {
            shape: row.shape.clone(),
            parts: part..part + 1,
            inverse_scales: (inverse_scale, inverse_scale),
        }),
    }
}

/// A shell without portals is no way in, and is only a part.
fn add_building(block: &mut Block, part: u32, row: &Row, stored: &[BuildingPortal]) {
    if stored.is_empty() {
        return;
    }
    let portal = |portal: &BuildingPortal| {
        let leads = block.interior.index_of(portal.other_cell_id).map_or(Leads::Nowhere, Leads::Room);
        (leads, portal.flags & OUTDOORS_IN_FRONT != 0)
    };
    let portals: Vec<_> = stored.iter().map(portal).collect();
    let place = |triangle: [Vec3; 3]| triangle.map(|corner| row.instance.transform.apply(corner));
    let walls_at = |level: &Level| {
        let (mesh, ground) = level.mesh.as_ref().zip(block.ground.as_ref())?;
        Some(walls_of(stoppers(&mesh.facade, &portals).map(place), &ground.terrain))
    };
    let walls = row.shape.levels.iter().map(|level| walls_at(level).unwrap_or_default()).collect();
    block.buildings.push(Building { part, portals, walls });
}

fn push(parts: &mut Parts, row: Row) {
    let ((centre, radius), corners) = (row.shape.sphere(&row.instance.transform, row.scale), row.corners());
    let [tops, widths] = &mut parts.cylinders;
    tops.push(corners.iter().map(|corner| corner.z).fold(f32::MIN, f32::max));
    widths.push(corners.iter().map(|&corner| (corner - centre).xy().mag()).fold(0.0, f32::max));
    parts.bounds.push(centre, radius);
    parts.ranging.push(row.sort_centre(), row.inverse_scale());
    parts.transforms.push(row.instance.transform);
    parts.shapes.push(row.shape);
    parts.owners.push(row.owner);
}
