//! Every tree gives the answers that brute force gives.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use storm_dat::{Node, Tree};
use storm_geometry::{Bounds, EPSILON, Plane, Polygon, Pose};
use ultraviolet::Vec3;

use crate::{World, both, distance, placed};

const SAMPLES: usize = 300;

fn points_about(polygons: &[Polygon], seed: u64) -> impl Iterator<Item = Vec3> {
    let bounds = Bounds::around(polygons.iter().flat_map(|polygon| polygon.corners.clone())).grown(0.5);
    let mut random = Pcg32::seed_from_u64(seed);
    (0..SAMPLES).map(move |_| [0, 1, 2].map(|axis| random.random_range(bounds.min[axis]..bounds.max[axis])).into())
}

/// How many more times a ray from the point meets the back of a polygon than a front.
fn winding(polygons: &[Polygon], point: Vec3) -> i32 {
    let ray = Vec3::new(0.3171, 0.5313, 0.7857);
    let crossing = |polygon: &Polygon| {
        let along = -polygon.distance(point) / polygon.normal.dot(ray);
        if along > 0.0 && polygon.covers(point + ray * along, 0.0) {
            polygon.normal.dot(ray).signum() as i32
        } else {
            0
        }
    };
    polygons.iter().map(crossing).sum()
}

fn child(tree: &Tree, index: Option<u32>) -> Option<&Node> {
    index.map(|index| &tree.nodes[index as usize])
}

/// The polygons that the game's descent offers to a sphere.
fn offered(tree: &Tree, node: &Node, centre: Vec3, radius: f32, found: &mut BTreeSet<u16>) {
    if (node.sphere.origin - centre).mag() > node.sphere.radius + radius {
        return;
    }
    found.extend(tree.polygons(node));
    let distance = Plane::from(node.plane).distance(centre);
    for (side, reached) in [(node.positive, distance > EPSILON - radius), (node.negative, distance < radius - EPSILON)]
    {
        if let Some(side) = child(tree, side).filter(|_| reached) {
            offered(tree, side, centre, radius, found);
        }
    }
}

fn leaf_at(tree: &Tree, point: Vec3) -> &Node {
    let side = |node: &&Node| {
        child(tree, if Plane::from(node.plane).distance(point) >= 0.0 { node.positive } else { node.negative })
    };
    std::iter::successors(tree.nodes.first(), side).last().unwrap()
}

#[test]
fn physics_and_drawing_trees_offer_every_polygon_that_a_sphere_touches() {
    let mut touches = 0;
    let mut check = |name: &str, tree: &Tree, polygons: Vec<Polygon>| {
        let portals: Vec<_> =
            tree.nodes.iter().flat_map(|node| tree.portals(node)).map(|portal| portal.poly_id).collect();
        for (point, radius) in points_about(&polygons, 1).zip([0.1, 0.48, 1.0].into_iter().cycle()) {
            let mut found = portals.iter().copied().collect();
            offered(tree, &tree.nodes[0], point, radius, &mut found);
            let near = (0..).zip(&polygons).filter(|(_, polygon)| polygon.distance(point).abs() < radius);
            for (key, _) in near.filter(|(_, polygon)| distance(polygon, point) < radius - 2.0 * EPSILON) {
                assert!(found.contains(&key), "{name}: {:?} tree hides polygon {key} at {point:?}", tree.kind);
                touches += 1;
            }
        }
    };
    for (name, shape) in both().into_iter().flat_map(World::shapes) {
        check(&name, &shape.physics_bsp, placed(&shape.physics_polygons, &shape.vertex_array, Pose::default()));
        check(
            &name,
            shape.drawing_bsp.as_ref().unwrap(),
            placed(&shape.polygons, &shape.vertex_array, Pose::default()),
        );
    }
    for model in both().into_iter().flat_map(|world| world.models.values()) {
        for (tree, polygons) in [(&model.physics_bsp, &model.physics_polygons), (&model.drawing_bsp, &model.polygons)] {
            if let (Some(tree), Some(polygons)) = (tree, polygons) {
                check(&format!("{:08X}", model.id), tree, placed(polygons, &model.vertex_array, Pose::default()));
            }
        }
    }
    assert!(touches > 100_000, "{touches}");
}

#[test]
fn solid_leaves_are_the_inside_of_a_model() {
    for world in both() {
        let buildings = || world.infos.values().flat_map(|info| &info.buildings);
        for model in world.models.values() {
            let (Some(tree), Some(solid)) = (&model.physics_bsp, &model.physics_polygons) else { continue };
            let mut polygons = placed(solid, &model.vertex_array, Pose::default());
            if let Some(building) = buildings().find(|building| building.model_id == model.id) {
                let openings = crate::surfaces::openings(world, building, Pose::default()).into_iter();
                let gaps: Vec<_> =
                    openings.filter(|gap| !polygons.iter().any(|wall| crate::surfaces::fight(gap, wall))).collect();
                polygons.extend(gaps);
            }
            for point in points_about(&polygons, 2) {
                let leaf = leaf_at(tree, point);
                assert_eq!(leaf.solid != 0, winding(&polygons, point) > 0, "{:08X} at {point:?}", model.id);
            }
        }
    }
}

#[test]
fn a_cell_tree_holds_all_of_its_room_and_of_a_convex_one_no_more() {
    let mut concave = 0;
    for (name, shape) in both().into_iter().flat_map(World::shapes) {
        let (tree, polygons) = (&shape.cell_bsp, placed(&shape.polygons, &shape.vertex_array, Pose::default()));
        let corners = || polygons.iter().flat_map(|polygon| &polygon.corners);
        let convex = polygons.iter().all(|polygon| corners().all(|&corner| polygon.distance(corner) > -EPSILON));
        let chain: Vec<_> = std::iter::successors(tree.nodes.first(), |node| child(tree, node.positive)).collect();
        assert_eq!(&chain.last().unwrap().tag, b"BPFL");
        for point in points_about(&polygons, 3) {
            let held = chain.iter().all(|node| Plane::from(node.plane).distance(point) >= 0.0);
            let inside = winding(&polygons, point) < 0;
            assert!(held == inside || held && !convex, "{name} at {point:?}");
        }
        concave += usize::from(!convex);
    }
    assert!(concave > 10);
}
