//! The three kinds of BSP tree. Polygons are never cut: one that crosses a plane is listed on both sides.

use std::f32::consts::PI;

use storm_dat::{Sphere, Tree, TreeKind, TreePortal};
use storm_geometry::{Bounds, Plane, clip_to_front};
use ultraviolet::Vec3;

use super::{TOLERANCE, middle_of, normal_of};

/// A drawing tree stops dividing at this many polygons.
const DRAWN_TOGETHER: usize = 24;
/// It also stops this deep, so that models of many crossing leaves stay small.
const DRAWING_DEPTH: u32 = 4;
/// How many planes are tried at each node.
const CANDIDATES: usize = 8;
/// What the game's files hold in place of the plane of a node that only lists polygons.
const FILLER: f32 = f32::from_bits(0xCDCD_CDCD);

/// The part of a polygon that lies in one node's region.
#[derive(Clone)]
struct Piece {
    key: usize,
    outline: Vec<Vec3>,
    plane: Plane,
    /// Set once its plane has been used.
    spent: bool,
}

fn plane_of(outline: &[Vec3]) -> Plane {
    Plane::through(outline[0], normal_of(outline))
}

fn stored(plane: Plane) -> storm_dat::Plane {
    storm_dat::Plane { normal: plane.normal, d: plane.d }
}

fn pieces_of(polygons: &[Vec<Vec3>]) -> Vec<Piece> {
    let whole = |(key, outline): (usize, &Vec<Vec3>)| Piece {
        key,
        plane: plane_of(outline),
        outline: outline.clone(),
        spent: false,
    };
    polygons.iter().enumerate().map(whole).collect()
}

/// Whether some of the outline is in front of the plane, and whether some is behind it.
fn sides(outline: &[Vec3], plane: Plane) -> [bool; 2] {
    [1.0, -1.0].map(|sign| outline.iter().any(|&point| sign * plane.distance(point) > TOLERANCE))
}

/// Those in front of the plane, behind it and in it.
fn divide(pieces: Vec<Piece>, plane: Plane) -> [Vec<Piece>; 3] {
    let [mut front, mut back, mut level] = [const { Vec::new() }; 3];
    for piece in pieces {
        match sides(&piece.outline, plane) {
            [true, false] => front.push(piece),
            [false, true] => back.push(piece),
            [false, false] => level.push(piece),
            [true, true] => {
                for (sign, side) in [(1.0, &mut front), (-1.0, &mut back)] {
                    let mut outline = Vec::new();
                    clip_to_front(&piece.outline, |point| sign * plane.distance(point), &mut outline);
                    side.push(Piece { outline, ..piece });
                }
            }
        }
    }
    [front, back, level]
}

/// A piece whose plane cuts few others and parts them evenly.
fn splitter(pieces: &[Piece]) -> Option<Piece> {
    let fresh: Vec<_> = pieces.iter().filter(|piece| !piece.spent).collect();
    let cost = |candidate: &&&Piece| {
        let (mut cuts, mut lean) = (0, 0i32);
        for [front, back] in pieces.iter().map(|piece| sides(&piece.outline, candidate.plane)) {
            cuts += i32::from(front && back);
            lean += i32::from(front) - i32::from(back);
        }
        4 * cuts + lean.abs()
    };
    fresh.iter().step_by(fresh.len().div_ceil(CANDIDATES).max(1)).min_by_key(cost).map(|&piece| piece.clone())
}

pub(crate) fn sphere_round(points: impl Iterator<Item = Vec3> + Clone) -> Sphere {
    let bounds = Bounds::around(points.clone());
    if bounds.is_empty() {
        return Sphere::default();
    }
    let origin = bounds.centre();
    Sphere { origin, radius: points.fold(0.0, |radius: f32, point| radius.max((point - origin).mag())) + TOLERANCE }
}

/// A chain of the planes that have all of a room's inward-facing `outlines` in front. A concave room gets its
/// bounding box as well.
pub(super) fn cell_tree(outlines: &[Vec<Vec3>]) -> Tree {
    let bounds = Bounds::around(outlines.iter().flatten().copied());
    let axes = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()];
    let of_box =
        axes.into_iter().flat_map(|axis| [Plane::through(bounds.min, axis), Plane::through(bounds.max, -axis)]);
    let supports = |plane: &Plane| outlines.iter().all(|outline| !sides(outline, *plane)[1]);
    let mut planes: Vec<_> = outlines.iter().map(|outline| plane_of(outline)).filter(supports).collect();
    if planes.len() < outlines.len() {
        planes.extend(of_box);
    }
    let mut tree = Tree::new(TreeKind::Cell);
    for plane in planes {
        if tree.nodes.iter().all(|node| (node.plane.normal - plane.normal).mag() > TOLERANCE) {
            let node = tree.add_split(stored(plane), Sphere::default(), &[], &[]);
            if node > 0 {
                tree.link(node - 1, Some(node), None);
            }
        }
    }
    tree
}

/// Whether closed, outward-facing surfaces hold the point: then they fill its whole view at least once.
fn encloses(polygons: &[Vec<Vec3>], point: Vec3) -> bool {
    let half_solid_angle = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalized());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    let fans = polygons.iter().flat_map(|ring| ring[1..].windows(2).map(|pair| [ring[0], pair[0], pair[1]]));
    fans.map(half_solid_angle).sum::<f32>() > PI
}

/// Lists the first `listed` polygons; the rest only close openings. Leaves are solid only if `closed`: behind a
/// room's walls lie its neighbours, which are not.
pub(super) fn physics_tree(polygons: &[Vec<Vec3>], listed: usize, closed: bool) -> Tree {
    let mut builder = Builder { polygons, tree: Tree::new(TreeKind::Physics), leaves: 0 };
    builder.physics_node(pieces_of(polygons), None, listed, closed);
    builder.tree
}

/// The first `portals` polygons go in PORT nodes, each as the portal of the same index.
pub(super) fn drawing_tree(polygons: &[Vec<Vec3>], portals: usize) -> Tree {
    let mut builder = Builder { polygons, tree: Tree::new(TreeKind::Drawing), leaves: 0 };
    let mut pieces = pieces_of(polygons);
    let drawn = pieces.split_off(portals);
    builder.drawing_node(drawn, pieces, 0);
    builder.tree
}

struct Builder<'a> {
    polygons: &'a [Vec<Vec3>],
    tree: Tree,
    leaves: i32,
}

impl Builder<'_> {
    fn sphere<'p>(&self, pieces: impl Iterator<Item = &'p Piece> + Clone) -> Sphere {
        sphere_round(pieces.flat_map(|piece| &self.polygons[piece.key]).copied())
    }

    fn leaf(&mut self, solid: bool, sphere: Sphere, keys: &[u16]) -> u32 {
        self.leaves += 1;
        self.tree.add_leaf(self.leaves - 1, solid, sphere, keys)
    }

    /// `border` is a piece on the region's boundary, with the side of it that the region is on.
    fn physics_node(
        &mut self,
        mut pieces: Vec<Piece>,
        border: Option<(&Piece, f32)>,
        listed: usize,
        closed: bool,
    ) -> u32 {
        let Some(splitter) = splitter(&pieces) else {
            let within = |(piece, side): (&Piece, f32)| {
                encloses(self.polygons, middle_of(&piece.outline) + piece.plane.normal * side * 2.0 * TOLERANCE)
            };
            let solid = closed && border.is_some_and(within);
            if solid && pieces.is_empty() {
                // The game takes a solid leaf without polygons for empty.
                pieces.extend(border.map(|(piece, _)| piece.clone()));
            }
            pieces.retain(|piece| piece.key < listed);
            return self.leaf(solid, self.sphere(pieces.iter()), &keys(&pieces));
        };
        let node = self.tree.add_split(stored(splitter.plane), self.sphere(pieces.iter()), &[], &[]);
        let [mut front, mut back, level] = divide(pieces, splitter.plane);
        for piece in level {
            let behind_it = if piece.plane.normal.dot(splitter.plane.normal) > 0.0 { &mut back } else { &mut front };
            behind_it.push(Piece { spent: true, ..piece });
        }
        let [positive, negative] = [(front, 1.0), (back, -1.0)]
            .map(|(pieces, side)| self.physics_node(pieces, Some((&splitter, side)), listed, closed));
        self.tree.link(node, Some(positive), Some(negative));
        node
    }

    fn drawing_node(&mut self, pieces: Vec<Piece>, portals: Vec<Piece>, depth: u32) -> Option<u32> {
        let sphere = self.sphere(pieces.iter().chain(&portals));
        let plane = match portals.get(portals.len() / 2) {
            Some(portal) => portal.plane,
            None if pieces.is_empty() => return None,
            None if pieces.len() > DRAWN_TOGETHER && depth < DRAWING_DEPTH => splitter(&pieces)?.plane,
            None => {
                let filler = storm_dat::Plane { normal: Vec3::broadcast(FILLER), d: FILLER };
                let node = self.tree.add_split(filler, sphere, &keys(&pieces), &[]);
                self.tree.nodes[node as usize].tag = *b"BPOL";
                return Some(node);
            }
        };
        // A portal is listed once, so it goes whole to one side.
        let (here, elsewhere): (Vec<_>, Vec<_>) =
            portals.into_iter().partition(|portal| sides(&portal.outline, plane) == [false; 2]);
        let (ahead, behind) = elsewhere.into_iter().partition(|portal| sides(&portal.outline, plane)[0]);
        let here: Vec<_> = keys(&here).into_iter().map(|key| TreePortal { poly_id: key, portal_index: key }).collect();
        let [front, back, level] = divide(pieces, plane);
        let node = self.tree.add_split(stored(plane), sphere, &keys(&level), &here);
        let [positive, negative] = [(front, ahead), (back, behind)].map(|(pieces, portals)| {
            let child = self.drawing_node(pieces, portals, depth + 1);
            child.or_else(|| (!here.is_empty()).then(|| self.leaf(false, Sphere::default(), &[])))
        });
        self.tree.link(node, positive, negative);
        Some(node)
    }
}

fn keys(pieces: &[Piece]) -> Vec<u16> {
    pieces.iter().map(|piece| piece.key as u16).collect()
}
