//! A physics tree, laid out so that a query is one forward pass with no stack.

use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashMap;
use storm_dat::{Sphere, VertexArray};
use storm_geometry::{Bounds, EPSILON, Plane, Polygon, Pose, corners_of};
use ultraviolet::Vec3;

use crate::face::Face;

/// A plane that every point is in front of.
const OPEN: Plane = Plane { normal: Vec3::new(0.0, 0.0, 0.0), d: 1.0 };

#[derive(Debug)]
struct Node {
    /// The parent's splitting plane, facing this node's side.
    gate: Plane,
    /// A point exactly on a splitting plane belongs to the front.
    owns_gate: bool,
    solid: bool,
    sphere: Sphere,
    /// The first node that is not below this one.
    next: u32,
    /// Into the tree's `listed`; empty for a split.
    faces: Range<u32>,
}

/// Nodes in depth-first order, front before back, less the leaves that have no polygons.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    listed: Vec<u32>,
    pub(crate) faces: Vec<Face>,
}

fn overlap(a: Sphere, b: Sphere) -> bool {
    (a.origin - b.origin).mag_sq() < (a.radius + b.radius) * (a.radius + b.radius)
}

impl Tree {
    pub(crate) fn new(stored: &storm_dat::Tree, polygons: &[(u16, storm_dat::Polygon)], points: &VertexArray) -> Self {
        enum Task {
            Open(u32, Plane, bool),
            Close(usize),
        }
        let mut tree = Self::default();
        let mut index_of = FxHashMap::default();
        for (key, polygon) in polygons {
            if let Some(polygon) = corners_of(polygon, points).and_then(Polygon::new) {
                index_of.insert(*key, tree.faces.len() as u32);
                tree.faces.push(Face::new(polygon));
            }
        }
        let mut tasks = vec![Task::Open(0, OPEN, true)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Close(index) => tree.nodes[index].next = tree.nodes.len() as u32,
                Task::Open(index, gate, owns_gate) => {
                    let Some(node) = stored.nodes.get(index as usize) else { continue };
                    let start = tree.listed.len() as u32;
                    tree.listed.extend(stored.polygons(node).iter().filter_map(|key| index_of.get(key)));
                    let faces = start..tree.listed.len() as u32;
                    if node.is_leaf() && faces.is_empty() {
                        continue;
                    }
                    tasks.push(Task::Close(tree.nodes.len()));
                    tree.nodes.push(Node {
                        gate,
                        owns_gate,
                        solid: node.solid != 0,
                        sphere: node.sphere,
                        next: 0,
                        faces,
                    });
                    let front = Plane::from(node.plane);
                    let back = Plane { normal: -front.normal, d: -front.d };
                    tasks.extend(node.negative.map(|child| Task::Open(child, back, false)));
                    tasks.extend(node.positive.map(|child| Task::Open(child, front, true)));
                }
            }
        }
        tree
    }

    /// One leaf of polygons with nothing solid behind them.
    pub(crate) fn loose(polygons: Vec<Polygon>) -> Self {
        let faces: Vec<Face> = polygons.into_iter().map(Face::new).collect();
        let mut tree = Self { nodes: Vec::new(), listed: (0..faces.len() as u32).collect(), faces };
        let bounds = tree.bounds();
        let sphere = Sphere { origin: bounds.centre(), radius: bounds.half_size().mag() };
        tree.nodes.push(Node {
            gate: OPEN,
            owns_gate: true,
            solid: false,
            sphere,
            next: 1,
            faces: 0..tree.faces.len() as u32,
        });
        tree
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.faces.iter().flat_map(|face| face.corners.iter().copied()))
    }

    /// Offers each face that the sphere touches. The visitor may move the sphere, and the search follows it.
    pub(crate) fn each_touched<'a, B>(
        &'a self,
        sphere: &mut Sphere,
        mut visit: impl FnMut(&'a Face, &mut Sphere) -> ControlFlow<B>,
    ) -> Option<B> {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if node.gate.distance(sphere.origin) <= EPSILON - sphere.radius || !overlap(node.sphere, *sphere) {
                index = node.next as usize;
                continue;
            }
            for &face in &self.listed[node.faces.start as usize..node.faces.end as usize] {
                let face = &self.faces[face as usize];
                if face.touches(*sphere)
                    && let ControlFlow::Break(found) = visit(face, sphere)
                {
                    return Some(found);
                }
            }
            index += 1;
        }
        None
    }

    /// The first touched face that is `wanted`.
    pub(crate) fn find<'a>(&'a self, mut sphere: Sphere, mut wanted: impl FnMut(&'a Face) -> bool) -> Option<&'a Face> {
        self.each_touched(
            &mut sphere,
            |face, _| if wanted(face) { ControlFlow::Break(face) } else { ControlFlow::Continue(()) },
        )
    }

    /// Whether the sphere's centre is in a solid leaf.
    pub(crate) fn buries(&self, sphere: Sphere) -> bool {
        let (mut index, mut end) = (0, self.nodes.len());
        while index < end {
            let node = &self.nodes[index];
            let side = node.gate.distance(sphere.origin);
            if side < 0.0 || (side == 0.0 && !node.owns_gate) {
                index = node.next as usize;
            } else if !node.faces.is_empty() {
                return node.solid;
            } else if overlap(node.sphere, sphere) {
                (index, end) = (index + 1, node.next as usize);
            } else {
                break;
            }
        }
        false
    }
}

/// A tree standing somewhere.
#[derive(Clone, Copy)]
pub(crate) struct PlacedTree<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) pose: Pose,
    pub(crate) scale: f32,
}

impl PlacedTree<'_> {
    pub(crate) fn sphere_in(&self, sphere: Sphere) -> Sphere {
        Sphere { origin: self.pose.undo(sphere.origin) / self.scale, radius: sphere.radius / self.scale }
    }

    pub(crate) fn touches(&self, sphere: Sphere) -> bool {
        self.tree.find(self.sphere_in(sphere), |_| true).is_some()
    }

    pub(crate) fn direction_in(&self, direction: Vec3) -> Vec3 {
        self.pose.rotation.reversed() * direction
    }

    pub(crate) fn direction_out(&self, direction: Vec3) -> Vec3 {
        self.pose.rotation * direction
    }

    pub(crate) fn point_out(&self, point: Vec3) -> Vec3 {
        self.pose.apply(point * self.scale)
    }
}
