//! Finds which of many fixed boxes overlap another.

use std::ops::Range;

use crate::Bounds;

const LEAF_SIZE: usize = 4;

#[derive(Clone, Debug)]
struct Node {
    bounds: Bounds,
    /// Empty for an inner node, whose children follow it.
    items: Range<u32>,
    /// The first node that is not below this one.
    next: u32,
}

/// A bounding volume hierarchy over a list of boxes.
#[derive(Clone, Debug, Default)]
pub struct BoxTree {
    nodes: Vec<Node>,
    items: Vec<(Bounds, u32)>,
}

impl BoxTree {
    /// Over `boxes`, which queries name by their place in that list.
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut tree = Self { nodes: Vec::new(), items: boxes.into_iter().zip(0..).collect() };
        if !tree.items.is_empty() {
            tree.split(0..tree.items.len());
        }
        tree
    }

    fn split(&mut self, range: Range<usize>) {
        let items = &mut self.items[range.clone()];
        let bounds = items.iter().fold(Bounds::EMPTY, |all, (bounds, _)| all.union(bounds));
        let index = self.nodes.len();
        self.nodes.push(Node { bounds, items: 0..0, next: 0 });
        if items.len() <= LEAF_SIZE {
            self.nodes[index].items = range.start as u32..range.end as u32;
        } else {
            let size = bounds.half_size();
            let axis = (0..3).max_by(|&a, &b| size[a].total_cmp(&size[b])).unwrap_or(0);
            let half = items.len() / 2;
            items.select_nth_unstable_by(half, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
            self.split(range.start..range.start + half);
            self.split(range.start + half..range.end);
        }
        self.nodes[index].next = self.nodes.len() as u32;
    }

    /// The boxes that share a point with `bounds`. Allocates nothing.
    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let mut cursor = 0;
        let next_leaf = move || {
            loop {
                let node: &Node = self.nodes.get(cursor)?;
                let overlaps = node.bounds.overlaps(&bounds);
                cursor = if overlaps { cursor + 1 } else { node.next as usize };
                if overlaps && !node.items.is_empty() {
                    return Some(&self.items[node.items.start as usize..node.items.end as usize]);
                }
            }
        };
        std::iter::from_fn(next_leaf).flatten().filter(move |item| item.0.overlaps(&bounds)).map(|item| item.1 as usize)
    }
}
