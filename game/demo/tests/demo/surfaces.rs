//! Rooms and shells are closed, portals meet exactly, and no two faces fight over a pixel.

use std::collections::{BTreeSet, HashMap};

use storm_dat::{Building, GfxObj};
use storm_geometry::{Bounds, Place, Polygon, Pose, clip_to_front};
use ultraviolet::Vec3;

use crate::{DEMO, STRESS, World, assert_none, beside, both, edges, placed};

/// Adding zero makes -0 and 0 the same.
fn bits(point: Vec3) -> [u32; 3] {
    <[f32; 3]>::from(point).map(|value| (value + 0.0).to_bits())
}

/// Edges that no other polygon runs back along, between the very same vertices. A T-junction leaves three.
fn loose_edges(polygons: &[Polygon]) -> usize {
    let mut balance = HashMap::new();
    for (from, to) in polygons.iter().flat_map(edges) {
        *balance.entry((bits(from), bits(to))).or_insert(0) += 1;
        *balance.entry((bits(to), bits(from))).or_insert(0) -= 1;
    }
    balance.values().filter(|&&balance| balance > 0).count()
}

fn drawn(model: &GfxObj, pose: Pose) -> Vec<Polygon> {
    placed(model.polygons.as_ref().unwrap(), &model.vertex_array, pose)
}

/// Each of a building's portals, from its PORT nodes, facing the outdoors.
pub(crate) fn openings(world: &World, building: &Building, pose: Pose) -> Vec<Polygon> {
    let model = &world.models[&building.model_id];
    let (tree, polygons) = (model.drawing_bsp.as_ref().unwrap(), drawn(model, pose));
    let mut listed: Vec<_> = tree.nodes.iter().flat_map(|node| tree.portals(node)).collect();
    listed.sort_by_key(|portal| portal.portal_index);
    assert!(listed.iter().map(|portal| usize::from(portal.portal_index)).eq(0..building.portals.len()));
    let outward = |(listed, portal): (&&storm_dat::TreePortal, &storm_dat::BuildingPortal)| {
        let polygon = polygons[usize::from(listed.poly_id)].clone();
        if portal.flags & 2 == 0 { polygon.reversed() } else { polygon }
    };
    listed.iter().zip(&building.portals).map(outward).collect()
}

fn back_to_back(one: &Polygon, other: &Polygon) -> bool {
    loose_edges(&[one.clone(), other.clone()]) == 0
}

#[test]
fn rooms_are_watertight_without_t_junctions() {
    for (name, shape) in both().into_iter().flat_map(World::shapes) {
        let polygons = placed(&shape.polygons, &shape.vertex_array, Pose::default());
        assert_eq!(loose_edges(&polygons), 0, "{name}");
        assert!(loose_edges(&polygons[1..]) > 0, "{name}");
    }
}

#[test]
fn shells_are_closed_by_their_portals() {
    for (world, building) in both()
        .into_iter()
        .flat_map(|world| world.infos.values().flat_map(|info| &info.buildings).map(move |building| (world, building)))
    {
        let model = &world.models[&building.model_id];
        let stored = model.polygons.iter().flatten().map(|(_, polygon)| polygon);
        let walls = drawn(model, Pose::default()).into_iter().zip(stored).skip(building.portals.len());
        let mut polygons: Vec<_> = walls.filter(|(_, stored)| stored.sides_type == 0).map(|(wall, _)| wall).collect();
        polygons.extend(openings(world, building, Pose::default()));
        assert_eq!(loose_edges(&polygons), 0, "{:08X}", model.id);
    }
}

/// The landblocks that have a portal which is not answered by the same polygon facing the other way.
fn with_unpaired_portals(world: &World) -> BTreeSet<u32> {
    let mut outside = HashMap::new();
    for (info, building) in
        world.infos.values().flat_map(|info| info.buildings.iter().map(move |building| (info, building)))
    {
        for (polygon, portal) in
            openings(world, building, Pose::from_frame(&building.frame)).into_iter().zip(&building.portals)
        {
            outside.insert((beside(info.id, portal.other_cell_id), usize::from(portal.other_portal_id)), polygon);
        }
    }
    let mut unpaired = BTreeSet::new();
    for cell in world.cells.values() {
        for (index, (portal, own)) in cell.cell_portals.iter().zip(&world.rooms[&cell.id].portals).enumerate() {
            let (other, back) = (beside(cell.id, portal.other_cell_id), usize::from(portal.other_portal_id));
            let names_this = |answer: &storm_dat::CellPortal| {
                (answer.other_cell_id, usize::from(answer.other_portal_id)) == (cell.id as u16, index)
            };
            let answer = match world.cells.get(&other).and_then(|other| other.cell_portals.get(back)) {
                Some(answer) if names_this(answer) => Some(world.rooms[&other].portals[back].polygon.clone()),
                _ => outside.remove(&(cell.id, index)).filter(|_| portal.other_cell_id == 0xFFFF),
            };
            if !answer.is_some_and(|answer| back_to_back(&own.polygon, &answer)) {
                unpaired.insert(cell.id >> 16);
            }
        }
    }
    assert!(outside.is_empty());
    unpaired
}

#[test]
fn portals_are_paired_except_where_they_are_broken_on_purpose() {
    assert_eq!(with_unpaired_portals(&DEMO), BTreeSet::new());
    let broken = ["one-way-portal", "unmatched-portals", "missing-cell", "inexact-portals"];
    let scenes = STRESS.1.iter().filter(|scene| broken.contains(&scene.name));
    let expected: BTreeSet<_> = scenes.map(|scene| scene.place.parse::<Place>().unwrap().cell.0 >> 16).collect();
    assert_eq!((with_unpaired_portals(&STRESS.0), 4), (expected.clone(), expected.len()));
}

/// Whether two polygons face the same way within a millimetre of one plane, and share some area.
pub(crate) fn fight(one: &Polygon, other: &Polygon) -> bool {
    if one.normal.dot(other.normal) < 0.9999 || other.corners.iter().any(|&corner| one.distance(corner).abs() > 0.001) {
        return false;
    }
    let (mut shared, mut kept) = (other.corners.clone(), Vec::new());
    for (from, to) in edges(one) {
        let inward = one.normal.cross(to - from).normalized();
        clip_to_front(&shared, |point| inward.dot(point - from) - 0.0005, &mut kept);
        std::mem::swap(&mut shared, &mut kept);
    }
    !shared.is_empty()
}

#[test]
fn polygons_are_flat_and_convex_and_none_overlaps_another_in_its_plane() {
    let mut faults = Vec::new();
    for world in both() {
        let rooms =
            world.shapes().map(|(name, shape)| (name, placed(&shape.polygons, &shape.vertex_array, Pose::default())));
        for (name, polygons) in
            rooms.chain(world.models.values().map(|model| (format!("{:08X}", model.id), drawn(model, Pose::default()))))
        {
            for (index, polygon) in polygons.iter().enumerate() {
                let rounding =
                    1e-6 * Bounds::around(polygon.corners.iter().copied()).farthest_from(Vec3::zero()).max(100.0);
                if !polygon
                    .corners
                    .iter()
                    .all(|&corner| polygon.distance(corner).abs() < rounding && polygon.covers(corner, rounding))
                {
                    faults.push(format!("{name}: {:?} is bent", polygon.corners));
                }
                if let Some(other) = polygons[..index].iter().find(|other| fight(polygon, other)) {
                    faults.push(format!("{name}: {:?} overlaps {:?}", polygon.corners, other.corners));
                }
            }
        }
    }
    assert_none(&faults);
}
