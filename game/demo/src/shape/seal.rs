//! Turns faces of any flat shape, with holes, into convex polygons that meet edge to edge.
//!
//! Every corner of the whole surface that lies on a face becomes one of that face's vertices, so no T-junction is
//! left, and a hole gets no vertices but its own.

use storm_geometry::Bounds;
use ultraviolet::{DVec2, Vec3};

use super::mesh::{Face, axes};
use super::{TOLERANCE, edges, normal_of};

const NEAR: f64 = TOLERANCE as f64;
/// Vertices added for light keep this far from every edge.
const CLEARANCE: f64 = 0.7;

/// Cuts each hole out of the faces in whose plane it lies. With a `spacing`, faces gain inner vertices about that
/// far apart, since light is worked out only at vertices.
pub(crate) fn seal(faces: &[Face], holes: &[Vec<Vec3>], spacing: Option<f64>) -> Vec<Face> {
    let mut points: Vec<Vec3> = Vec::new();
    for point in holes.iter().flatten().copied().chain(faces.iter().flat_map(Face::outline)) {
        if points.iter().all(|&known| (known - point).mag() > TOLERANCE) {
            points.push(point);
        }
    }
    faces.iter().flat_map(|face| cut(face, holes, &points, spacing)).collect()
}

fn cut(face: &Face, holes: &[Vec<Vec3>], points: &[Vec3], spacing: Option<f64>) -> Vec<Face> {
    let outline = face.outline();
    let normal = normal_of(&outline);
    let (right, up) = axes(normal);
    let in_plane = |point: &Vec3| normal.dot(*point - outline[0]).abs() < TOLERANCE;
    let flatten = |&point: &Vec3| DVec2::new(point.dot(right).into(), point.dot(up).into());
    let reach = Bounds::around(outline.iter().copied()).grown(TOLERANCE);
    let cuts = |hole: &&Vec<Vec3>| hole.iter().all(in_plane) && Bounds::around(hole.iter().copied()).overlaps(&reach);
    let rings = [&outline].into_iter().chain(holes.iter().filter(cuts));
    let region = Region { rings: rings.map(|ring| ring.iter().map(flatten).collect()).collect() };

    let on_face = |point: &Vec3| in_plane(point) && region.touches(flatten(point));
    let mut vertices: Vec<Vec3> = points.iter().copied().filter(on_face).collect();
    if let Some(spacing) = spacing {
        let inner = region.grid(spacing).map(|spot| right * spot.x as f32 + up * spot.y as f32);
        vertices.extend(inner.map(|point| point + normal * normal.dot(outline[0])));
    }
    let flat: Vec<DVec2> = vertices.iter().map(flatten).collect();
    let piece = |ring: Vec<usize>| {
        let corners: Vec<_> = ring.into_iter().map(|index| vertices[index]).collect();
        Face::flat(&corners, face.material).shaded(|_| normal)
    };
    pair_up(triangulate(&flat, &region), &flat).into_iter().map(piece).collect()
}

/// What lies inside the first ring and outside the others.
struct Region {
    rings: Vec<Vec<DVec2>>,
}

impl Region {
    fn holds(&self, point: DVec2) -> bool {
        let inside = |ring: &Vec<DVec2>| {
            let crosses = |&(a, b): &(DVec2, DVec2)| {
                (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
            };
            edges(ring).filter(crosses).count() % 2 == 1
        };
        inside(&self.rings[0]) && !self.rings[1..].iter().any(inside)
    }

    fn touches(&self, point: DVec2) -> bool {
        self.holds(point) || self.borders().any(|(a, b)| distance_to_segment(point, a, b) < NEAR)
    }

    fn borders(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.rings.iter().flat_map(|ring| edges(ring))
    }

    fn grid(&self, spacing: f64) -> impl Iterator<Item = DVec2> {
        let span = Bounds::around(self.rings[0].iter().map(|point| Vec3::new(point.x as f32, point.y as f32, 0.0)));
        let steps = move |axis: usize| {
            let (least, size) = (f64::from(span.min[axis]), f64::from(span.max[axis] - span.min[axis]));
            let count = (size / spacing).round().max(1.0);
            (0..count as u32).map(move |step| least + size * (f64::from(step) + 0.5) / count)
        };
        steps(0).flat_map(move |x| steps(1).map(move |y| DVec2::new(x, y))).filter(|&point| {
            self.holds(point) && self.borders().all(|(a, b)| distance_to_segment(point, a, b) > CLEARANCE)
        })
    }
}

fn distance_to_segment(point: DVec2, a: DVec2, b: DVec2) -> f64 {
    (point - a - (b - a) * ((point - a).dot(b - a) / (b - a).mag_sq()).clamp(0.0, 1.0)).mag()
}

/// How far `point` is to the left of the line from `a` to `b`.
fn left_of(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    (b - a).wedge(point - a).xy / (b - a).mag()
}

/// Takes the borders, then the shortest other edges that cross none taken so far.
fn triangulate(points: &[DVec2], region: &Region) -> Vec<Vec<usize>> {
    let count = points.len();
    let pairs = || (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
    let mut candidates: Vec<_> = pairs()
        .filter(|&(a, b)| {
            (0..count).all(|c| c == a || c == b || distance_to_segment(points[c], points[a], points[b]) > NEAR)
        })
        .map(|(a, b)| {
            let along = |(from, to)| [a, b].iter().all(|&end| distance_to_segment(points[end], from, to) < NEAR);
            (if region.borders().any(along) { 0.0 } else { (points[a] - points[b]).mag() }, a, b)
        })
        .collect();
    candidates.sort_by(|one, other| one.0.total_cmp(&other.0));

    let straddles = |(a, b): (usize, usize), (c, d): (usize, usize)| {
        let [one, other] = [c, d].map(|end| left_of(points[a], points[b], points[end]));
        one.min(other) < -NEAR && one.max(other) > NEAR
    };
    let (mut taken, mut joined) = (Vec::new(), vec![false; count * count]);
    for (_, a, b) in candidates {
        if !taken.iter().any(|&edge| straddles(edge, (a, b)) && straddles((a, b), edge)) {
            taken.push((a, b));
            joined[a * count + b] = true;
        }
    }

    let triples = taken.iter().flat_map(|&(a, b)| (b + 1..count).map(move |c| (a, b, c)));
    triples
        .filter(|&(a, b, c)| joined[a * count + c] && joined[b * count + c])
        .map(|(a, b, c)| if left_of(points[a], points[b], points[c]) > 0.0 { vec![a, b, c] } else { vec![a, c, b] })
        .filter(|ring| {
            let within = |&point: &DVec2| edges(ring).all(|(a, b)| left_of(points[a], points[b], point) > NEAR);
            !points.iter().any(within) && region.holds(ring.iter().map(|&index| points[index]).sum::<DVec2>() / 3.0)
        })
        .collect()
}

/// Joins neighbouring triangles into quadrilaterals where those are clearly convex.
fn pair_up(mut triangles: Vec<Vec<usize>>, points: &[DVec2]) -> Vec<Vec<usize>> {
    const LEAST_BULGE: f64 = 0.01;
    let mut polygons = Vec::new();
    while let Some(one) = triangles.pop() {
        let join = |other: &Vec<usize>| {
            let (a, b) = edges(&one).find(|&(a, b)| edges(other).any(|edge| edge == (b, a)))?;
            let [c, d] = [&one, other].map(|ring| ring.iter().sum::<usize>() - a - b);
            let side = |end: usize| left_of(points[c], points[d], points[end]);
            (side(a) < -LEAST_BULGE && side(b) > LEAST_BULGE).then(|| vec![a, d, b, c])
        };
        match triangles.iter().enumerate().find_map(|(index, other)| Some((index, join(other)?))) {
            Some((index, quadrilateral)) => {
                triangles.swap_remove(index);
                polygons.push(quadrilateral);
            }
            None => polygons.push(one),
        }
    }
    polygons
}
