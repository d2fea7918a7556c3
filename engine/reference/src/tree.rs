//! A bounding tree with four children to a node. Its tests are in `f32`, and err only towards a visit.

use ultraviolet::{DVec3, f32x4};

/// Anything with a larger coordinate is left out, so that the tests cannot overflow.
const LARGEST: f64 = 1e7;
/// Several times the relative error of a test.
const ROUNDING: f64 = 1e-6;
const LEAF: u32 = 1 << 31;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
}

impl Extent {
    pub(crate) const EMPTY: Self = Self { min: DVec3::broadcast(f64::MAX), max: DVec3::broadcast(f64::MIN) };

    /// Empty if a point is absurd.
    pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let add = |all: Self, point: DVec3| (point.mag() < LARGEST).then(|| all.union(Self { min: point, max: point }));
        points.into_iter().try_fold(Self::EMPTY, add).unwrap_or(Self::EMPTY)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min_by_component(other.min), max: self.max.max_by_component(other.max) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub(crate) fn corners(&self) -> [DVec3; 8] {
        let side = |corner: usize, axis: usize| if corner >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] };
        std::array::from_fn(|corner| DVec3::new(side(corner, 0), side(corner, 1), side(corner, 2)))
    }

    pub(crate) fn farthest_from(&self, point: DVec3) -> f64 {
        (point - self.min).max_by_component(self.max - point).mag()
    }

    fn area(&self) -> f64 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// A pixel's ray. Its parameter is depth along the view axis, in whatever frame it is given.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub(crate) origin: DVec3,
    pub(crate) direction: DVec3,
    /// What one pixel to the right and one down add to the direction.
    pub(crate) steps: [DVec3; 2],
    /// In pixels. A polygon whose edge passes this near may or may not be met.
    pub(crate) blur: f64,
}

struct Node {
    /// The least and the greatest coordinates of the children, for each axis.
    sides: [[f32x4; 2]; 3],
    children: [u32; 4],
    /// A bit for each child that there is.
    present: i32,
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    pub(crate) extent: Extent,
}

type Item = (Extent, u32);

/// A ray as the box tests take it.
struct Probe {
    /// For each axis, the side that is met first.
    first: [usize; 3],
    /// The origin, moved so that boxes grow, for the side met first and the other.
    origin: [[f32x4; 2]; 3],
    inverse: [f32x4; 3],
    near: f32x4,
}

impl Tree {
    /// Over items that are named by these numbers. Those with empty boxes are never visited.
    pub(crate) fn new(items: impl IntoIterator<Item = Item>) -> Self {
        let mut items: Vec<Item> = items.into_iter().filter(|item| !item.0.is_empty()).collect();
        let mut tree = Self { nodes: Vec::new(), extent: around(&items) };
        if !items.is_empty() {
            tree.add(&mut items);
        }
        tree
    }

    fn add(&mut self, items: &mut [Item]) -> u32 {
        let mut groups = vec![items];
        while groups.len() < 4 {
            let divisible = groups.iter().enumerate().filter(|(_, group)| group.len() > 1);
            let Some((largest, _)) = divisible.max_by_key(|(_, group)| group.len()) else { break };
            let (low, high) = divide(groups.swap_remove(largest));
            groups.extend([low, high]);
        }
        let extents: Vec<Extent> = groups.iter().map(|group| around(group)).collect();
        let lanes =
            |side: &dyn Fn(&Extent) -> f32| f32x4::from([0, 1, 2, 3].map(|at| extents.get(at).map_or(0., side)));
        let sides = [0, 1, 2].map(|axis| {
            [
                lanes(&|extent| (extent.min[axis] as f32).next_down()),
                lanes(&|extent| (extent.max[axis] as f32).next_up()),
            ]
        });
        let index = self.nodes.len();
        self.nodes.push(Node { sides, children: [0; 4], present: (1 << groups.len()) - 1 });
        for (lane, group) in groups.into_iter().enumerate() {
            self.nodes[index].children[lane] = if let [only] = group { only.1 | LEAF } else { self.add(group) };
        }
        index as u32
    }

    /// Visits the items that `ray` may meet between two depths, roughly near to far. A visit may bring `far` nearer.
    #[inline]
    pub(crate) fn visit(&self, ray: &Ray, near: f64, far: &mut f64, mut visit: impl FnMut(usize, &mut f64)) {
        if self.nodes.is_empty() {
            return;
        }
        let mut margin = ROUNDING * ray.origin.abs().component_max();
        if ray.blur > 0.0 {
            let deepest = 2.0 * self.extent.farthest_from(ray.origin) / ray.direction.mag();
            margin += ray.blur * (ray.steps[0].mag() + ray.steps[1].mag()) * deepest;
        }
        let lanes = |value: f64| f32x4::splat(value as f32);
        let (origin, direction) = (ray.origin, ray.direction);
        let moved = |origin: f64, direction: f64| {
            let margin = margin.copysign(direction);
            [lanes(origin + margin), lanes(origin - margin)]
        };
        let inverse = |direction: f64| lanes(direction.recip().clamp(-1e20, 1e20));
        let first = |direction: f64| usize::from(direction.is_sign_negative());
        let probe = Probe {
            first: [first(direction.x), first(direction.y), first(direction.z)],
            origin: [moved(origin.x, direction.x), moved(origin.y, direction.y), moved(origin.z, direction.z)],
            inverse: [inverse(direction.x), inverse(direction.y), inverse(direction.z)],
            near: lanes(near),
        };
        self.descend(0, &probe, far, &mut visit);
    }

    fn descend(&self, node: u32, probe: &Probe, far: &mut f64, visit: &mut impl FnMut(usize, &mut f64)) {
        let node = &self.nodes[node as usize];
        let (mut enter, mut leave) = (probe.near, f32x4::splat(*far as f32));
        for axis in 0..3 {
            let depth = |side: usize| {
                (node.sides[axis][(probe.first[axis] ^ side) & 1] - probe.origin[axis][side]) * probe.inverse[axis]
            };
            (enter, leave) = (enter.fast_max(depth(0)), leave.fast_min(depth(1)));
        }
        enter *= f32x4::splat((1.0 - ROUNDING) as f32);
        let mut met = !(leave - enter).move_mask() & node.present;
        let enter = enter.to_array();
        while met != 0 {
            let mut lane = met.trailing_zeros() as usize & 3;
            let mut others = met & (met - 1);
            while others != 0 {
                let other = others.trailing_zeros() as usize & 3;
                lane = if enter[other] < enter[lane] { other } else { lane };
                others &= others - 1;
            }
            met &= !(1 << lane);
            match node.children[lane] {
                _ if f64::from(enter[lane]) > *far => return,
                child if child & LEAF != 0 => visit((child & !LEAF) as usize, far),
                child => self.descend(child, probe, far, visit),
            }
        }
    }
}

fn around(items: &[Item]) -> Extent {
    items.iter().fold(Extent::EMPTY, |all, item| all.union(item.0))
}

/// Cuts across the widest spread, where area times count is least. Each side gets an eighth, which bounds the depth.
fn divide(items: &mut [Item]) -> (&mut [Item], &mut [Item]) {
    let middle = |item: &Item| (item.0.min + item.0.max) * 0.5;
    let spread = Extent::around(items.iter().map(middle));
    let size = spread.max - spread.min;
    let axis = (0..3).max_by(|&a, &b| size[a].total_cmp(&size[b])).unwrap_or(0);
    items.sort_unstable_by(|a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
    let grow = |all: &mut Extent, item: &Item| {
        *all = all.union(item.0);
        Some(all.area())
    };
    let before: Vec<f64> = items.iter().scan(Extent::EMPTY, grow).collect();
    let after: Vec<f64> = items.iter().rev().scan(Extent::EMPTY, grow).collect();
    let (count, least) = (items.len(), items.len().div_ceil(8));
    let cost = |at: usize| before[at - 1] * at as f64 + after[count - at - 1] * (count - at) as f64;
    let best = (least..=count - least).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    items.split_at_mut(best.unwrap_or(count / 2))
}
