//! How fields are serialised: vectors and planes as arrays, byte strings as hex, absent sections left out.

use crate::{Node, Plane, Tree, TreeKind};
use serde::ser::{Serialize, SerializeMap, Serializer};
use smallvec::SmallVec;
use ultraviolet::Vec3;

/// Stands in for `Serialize`, which cannot be given to another crate's types.
pub(crate) trait Show: Sized {
    fn show<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;

    fn show_list<S: Serializer>(items: &[Self], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(items.iter().map(Shown))
    }

    fn is_absent(&self) -> bool {
        false
    }
}

struct Shown<'a, T>(&'a T);

impl<T: Show> Serialize for Shown<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.show(serializer)
    }
}

macro_rules! as_serialized {
    ($($type:ty),*) => {$(
        impl crate::show::Show for $type {
            fn show<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(self, serializer)
            }
        }
    )*};
}
pub(crate) use as_serialized;
as_serialized!(bool, u16, u32, u64, i16, i32, f32, f64, String, Plane, Tree, crate::Hook);

impl Show for u8 {
    fn show<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn show_list<S: Serializer>(items: &[Self], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&hex::encode(items))
    }
}

impl Show for Vec3 {
    fn show<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_array().serialize(serializer)
    }
}

impl<T: Show> Show for Vec<T> {
    fn show<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::show_list(self, serializer)
    }
}

impl<T: Show, const N: usize> Show for [T; N] {
    fn show<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Shown))
    }
}

impl<T: Show, const N: usize> Show for SmallVec<[T; N]> {
    fn show<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Shown))
    }
}

impl<K: Show, T: Show> Show for (K, T) {
    fn show<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (Shown(&self.0), Shown(&self.1)).serialize(serializer)
    }
}

impl<T: Show> Show for Option<T> {
    fn show<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(Shown).serialize(serializer)
    }

    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

pub(crate) fn low_half<S: Serializer>(id: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u16(*id as u16)
}

pub(crate) fn low_halves<S: Serializer>(ids: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(ids.iter().map(|&id| id as u16))
}

impl Serialize for Plane {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.normal.x, self.normal.y, self.normal.z, self.d].serialize(serializer)
    }
}

/// Nested as it is stored, so this recurses as deep as the tree goes.
impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.nodes.first().map(|root| Subtree(self, root)).serialize(serializer)
    }
}

struct Subtree<'a>(&'a Tree, &'a Node);

impl Serialize for Subtree<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(tree, node) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("Tag", &String::from_utf8_lossy(&node.tag))?;
        if node.is_leaf() {
            map.serialize_entry("LeafIndex", &node.leaf_index)?;
            if tree.kind == TreeKind::Physics {
                map.serialize_entry("Solid", &node.solid)?;
            }
        } else {
            map.serialize_entry("SplittingPlane", &node.plane)?;
        }
        for (name, child) in [("PosNode", node.positive), ("NegNode", node.negative)] {
            if let Some(child) = child {
                map.serialize_entry(name, &Subtree(tree, &tree.nodes[child as usize]))?;
            }
        }
        let stored = node.stored(tree.kind);
        if stored.sphere {
            map.serialize_entry("BoundingSphere", &node.sphere)?;
        }
        if stored.polygons {
            map.serialize_entry("Polygons", tree.polygons(node))?;
        }
        if stored.portals {
            map.serialize_entry("Portals", tree.portals(node))?;
        }
        map.end()
    }
}
