//! BSP trees, held flat and read without recursion.

use super::{Plane, Sphere};
use crate::error::bail;
use crate::wire::{Reader, Writer};
use crate::{Fault, limits};
use smallvec::SmallVec;
use std::ops::Range;

/// What a tree is for, which decides what its nodes store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeKind {
    /// The volume of a cell: planes only.
    Cell,
    /// Collision: every node has a sphere, and leaves have polygons.
    Physics,
    /// Drawing order: splits have a sphere, polygons and perhaps portals.
    Drawing,
}

/// A BSP tree. Decoded, it has a root, every child follows its parent, and it is at most [`limits::TREE_DEPTH`] deep.
///
/// To build one, add the root first:
/// ```
/// # use storm_dat::*;
/// let mut tree = Tree::new(TreeKind::Physics);
/// let root = tree.add_split(Plane::default(), Sphere::default(), &[], &[]);
/// let air = tree.add_leaf(0, false, Sphere::default(), &[]);
/// let wall = tree.add_leaf(1, true, Sphere::default(), &[7]);
/// tree.link(root, Some(air), Some(wall));
/// assert_eq!(tree.polygons(&tree.nodes[wall as usize]), [7]);
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    /// What it is for.
    pub kind: TreeKind,
    /// The root is the first. A tree with no nodes is written as one empty leaf.
    pub nodes: Vec<Node>,
    polygons: Vec<u16>,
    portals: Vec<TreePortal>,
}

/// A split or leaf of a [`Tree`]. What its kind of tree does not store is zero.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Such as `*b"LEAF"` or `*b"BPnN"`.
    pub tag: [u8; 4],
    /// The splitting plane. That of a `BPOL` node is filler.
    pub plane: Plane,
    /// The index of the child in front of the plane.
    pub positive: Option<u32>,
    /// The index of the child behind it.
    pub negative: Option<u32>,
    /// Bounds the subtree. It is meaningless in a leaf that has no polygons.
    pub sphere: Sphere,
    /// The number of a leaf.
    pub leaf_index: i32,
    /// Not zero in a physics leaf that is inside matter.
    pub solid: i32,
    polygons: Range<u32>,
    portals: Range<u32>,
}

sequential_structs! {
    /// An opening that lies in the plane of a drawing node.
    #[derive(Copy, Default)]
    struct TreePortal {
        /// The key of its polygon.
        poly_id: u16,
        /// An index into the portals of the building or cell.
        portal_index: u16,
    }
}

const LEAF: [u8; 4] = *b"LEAF";
const PORT: [u8; 4] = *b"PORT";

/// What a node stores after its children.
pub(crate) struct Stored {
    pub(crate) sphere: bool,
    pub(crate) polygons: bool,
    pub(crate) portals: bool,
}

impl Node {
    /// Whether this is a leaf. A split can have no children and still not be one.
    pub fn is_leaf(&self) -> bool {
        self.tag == LEAF
    }

    /// Whether the tag announces a positive and a negative child. Single letters of it do not tell.
    fn announced_children(&self) -> [bool; 2] {
        match &self.tag {
            b"BPnn" | b"BPIn" => [true, false],
            b"BpIN" | b"BpnN" => [false, true],
            b"BPIN" | b"BPnN" | &PORT => [true, true],
            _ => [false, false],
        }
    }

    pub(crate) fn stored(&self, kind: TreeKind) -> Stored {
        let (sphere, polygons) = match (kind, self.tag) {
            (TreeKind::Physics, LEAF) => (true, true),
            (TreeKind::Cell, _) | (TreeKind::Drawing, LEAF) | (TreeKind::Physics, PORT) => (false, false),
            (TreeKind::Physics, _) => (true, false),
            (TreeKind::Drawing, _) => (true, true),
        };
        Stored { sphere, polygons, portals: polygons && self.tag == PORT }
    }
}

/// Appends `items` to `pool`, and says where they went.
fn append<T>(pool: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<u32> {
    let start = pool.len() as u32;
    pool.extend(items);
    start..pool.len() as u32
}

impl Tree {
    /// A tree with no nodes yet.
    pub fn new(kind: TreeKind) -> Self {
        Self { kind, nodes: Vec::new(), polygons: Vec::new(), portals: Vec::new() }
    }

    /// The keys of the polygons that one of this tree's nodes lists.
    #[inline]
    pub fn polygons(&self, node: &Node) -> &[u16] {
        &self.polygons[node.polygons.start as usize..node.polygons.end as usize]
    }

    /// The portals that one of this tree's nodes lists.
    #[inline]
    pub fn portals(&self, node: &Node) -> &[TreePortal] {
        &self.portals[node.portals.start as usize..node.portals.end as usize]
    }

    /// Adds a leaf and returns its index.
    pub fn add_leaf(&mut self, leaf_index: i32, solid: bool, sphere: Sphere, polygons: &[u16]) -> u32 {
        let polygons = append(&mut self.polygons, polygons.iter().copied());
        self.add(Node { tag: LEAF, leaf_index, solid: solid.into(), sphere, polygons, ..Node::default() })
    }

    /// Adds a split with no children and returns its index. One that has portals must then be [linked](Self::link).
    pub fn add_split(&mut self, plane: Plane, sphere: Sphere, polygons: &[u16], portals: &[TreePortal]) -> u32 {
        let tag = if polygons.is_empty() { *b"BPFL" } else { *b"BpIn" };
        let polygons = append(&mut self.polygons, polygons.iter().copied());
        let tag = if portals.is_empty() { tag } else { PORT };
        let portals = append(&mut self.portals, portals.iter().copied());
        self.add(Node { tag, plane, sphere, polygons, portals, ..Node::default() })
    }

    /// Gives a split its children, and the tag for that shape. A split with portals always stores both, so it gets an
    /// empty leaf for each that is missing.
    pub fn link(&mut self, split: u32, positive: Option<u32>, negative: Option<u32>) {
        let Node { tag, ref polygons, .. } = self.nodes[split as usize];
        let tag = match (positive.is_some(), negative.is_some(), !polygons.is_empty()) {
            _ if tag == PORT => PORT,
            (true, true, true) => *b"BPIN",
            (true, true, false) => *b"BPnN",
            (true, false, true) => *b"BPIn",
            (true, false, false) => *b"BPnn",
            (false, true, true) => *b"BpIN",
            (false, true, false) => *b"BpnN",
            (false, false, true) => *b"BpIn",
            (false, false, false) => *b"BPFL",
        };
        let children = [positive, negative]
            .map(|child| child.or_else(|| (tag == PORT).then(|| self.add_leaf(0, false, Sphere::default(), &[]))));
        let node = &mut self.nodes[split as usize];
        node.tag = tag;
        [node.positive, node.negative] = children;
    }

    fn add(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    pub(crate) fn read(r: &mut Reader, kind: TreeKind) -> Result<Self, Fault> {
        let mut tree = Self { nodes: Vec::with_capacity(8), ..Self::new(kind) };
        // The nodes from the root to the one being read.
        let mut path = SmallVec::<[u32; 64]>::new();
        path.push(tree.read_head(r)?);
        while let Some(&index) = path.last() {
            let next = tree.nodes.len() as u32;
            let node = &mut tree.nodes[index as usize];
            match node.announced_children() {
                [true, _] if node.positive.is_none() => node.positive = Some(next),
                [_, true] if node.negative.is_none() => node.negative = Some(next),
                _ => {
                    tree.read_tail(r, index)?;
                    path.pop();
                    continue;
                }
            }
            if path.len() == limits::TREE_DEPTH {
                bail!("a BSP tree is deeper than the limit of {} levels", limits::TREE_DEPTH);
            }
            path.push(tree.read_head(r)?);
        }
        Ok(tree)
    }

    /// Adds a node from what it stores before its children.
    #[inline]
    fn read_head(&mut self, r: &mut Reader) -> Result<u32, Fault> {
        let mut node = Node { tag: r.read::<u32>()?.to_be_bytes(), ..Node::default() };
        if node.is_leaf() {
            node.leaf_index = r.read()?;
            node.solid = r.read_if(self.kind == TreeKind::Physics)?.unwrap_or(0);
        } else {
            node.plane = r.read()?;
        }
        Ok(self.add(node))
    }

    #[inline]
    fn read_tail(&mut self, r: &mut Reader, index: u32) -> Result<(), Fault> {
        let node = &mut self.nodes[index as usize];
        let stored = node.stored(self.kind);
        if stored.sphere {
            node.sphere = r.read()?;
        }
        if stored.polygons {
            let (polygon_count, portal_count) = (r.count()?, r.read_if::<u32>(stored.portals)?);
            let polygons = r.chunks(polygon_count)?.iter().copied().map(u16::from_le_bytes);
            node.polygons = append(&mut self.polygons, polygons);
            if let Some(count) = portal_count {
                node.portals = append(&mut self.portals, r.many(count)?.into_iter());
            }
        }
        Ok(())
    }

    /// Writes the tree as one of the `kind` that its owner stores here.
    pub(crate) fn write(&self, w: &mut Writer, kind: TreeKind) {
        assert_eq!(self.kind, kind, "a tree is in the wrong field");
        let empty = Node { tag: LEAF, ..Node::default() };
        let mut pending = vec![(self.nodes.first().unwrap_or(&empty), false)];
        while let Some((node, children_written)) = pending.pop() {
            if children_written {
                self.write_tail(w, node);
                continue;
            }
            let children = [node.positive, node.negative];
            assert_eq!(children.map(|child| child.is_some()), node.announced_children(), "a tag must fit its children");
            w.put(&u32::from_be_bytes(node.tag));
            if node.is_leaf() {
                w.put(&node.leaf_index).put_some(&(kind == TreeKind::Physics).then_some(node.solid));
            } else {
                w.put(&node.plane);
            }
            pending.push((node, true));
            pending.extend(children.into_iter().rev().flatten().map(|child| (&self.nodes[child as usize], false)));
        }
    }

    fn write_tail(&self, w: &mut Writer, node: &Node) {
        let stored = node.stored(self.kind);
        let (polygons, portals) = (self.polygons(node), self.portals(node));
        if stored.sphere {
            w.put(&node.sphere);
        }
        if stored.portals {
            w.count::<u32>(polygons.len()).count::<u32>(portals.len()).many(polygons).many(portals);
        } else if stored.polygons {
            w.count::<u32>(polygons.len()).many(polygons);
        }
    }
}

/// Trees are equal when they are stored alike, in whatever order their nodes were added.
impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        let stored = |tree: &Self| {
            let mut w = Writer::default();
            tree.write(&mut w, tree.kind);
            (tree.kind, w.0)
        };
        stored(self) == stored(other)
    }
}
