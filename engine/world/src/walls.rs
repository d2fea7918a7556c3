//! The walls of a building that hide what is behind them.

use storm_assets::Facade;
use storm_geometry::{Plane, Terrain};
use ultraviolet::{Vec2, Vec3};

use crate::Leads;

/// Polygons that are this near to each other meet, and one this near to the ground stands on it.
const TOLERANCE: f32 = 0.001;
/// In square metres. A smaller wall hides too little to be worth looking at.
const LEAST_AREA: f32 = 5.0;
/// Of one plane, only the largest are kept.
const MOST_IN_A_PLANE: usize = 2;
/// A shell with more upright triangles would take long to go through, so the rest hide nothing.
const MOST_TRIANGLES: usize = 2000;

/// An upright rectangle that is covered from the ground up. From its front, its first end is on the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// In its landblock.
    pub ends: [Vec2; 2],
    /// Its height above the sea.
    pub top: f32,
}

/// Triangles of one upright plane, by their distance along it and their height.
struct Sheet {
    plane: Plane,
    triangles: Vec<[Vec2; 3]>,
}

/// The heights between which a triangle lies at each of two distances, if it spans them.
fn cut(triangle: &[Vec2; 3], ends: [f32; 2]) -> Option<[Vec2; 2]> {
    let middle = (ends[0] + ends[1]) / 2.0;
    let edges = [0, 1, 2].map(|index| (triangle[index], triangle[(index + 1) % 3]));
    let mut crossing = edges.into_iter().filter(|(a, b)| (a.x < middle) != (b.x < middle));
    let mut heights =
        || crossing.next().map(|(a, b)| Vec2::from(ends.map(|x| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x))));
    let (one, other) = (heights()?, heights()?);
    Some([one.min_by_component(other), one.max_by_component(other)])
}

impl Sheet {
    fn along(&self) -> Vec3 {
        Vec3::unit_z().cross(self.plane.normal)
    }

    fn point(&self, distance: f32, height: f32) -> Vec3 {
        self.along() * distance - self.plane.normal * self.plane.d + Vec3::unit_z() * height
    }

    /// How high it is covered without a gap, all the way between two distances that have no corner between them.
    fn covered_to(&self, ends: [f32; 2], terrain: &Terrain) -> Option<f32> {
        let mut cuts: Vec<[Vec2; 2]> = self.triangles.iter().filter_map(|triangle| cut(triangle, ends)).collect();
        cuts.sort_by(|a, b| (a[0].x + a[0].y).total_cmp(&(b[0].x + b[0].y)));
        let is_grounded = |low: Vec2| {
            let clearance = terrain.clearance_of(self.point(ends[0], low.x), self.point(ends[1], low.y));
            clearance.is_some_and(|[_, most]| most <= TOLERANCE)
        };
        let mut top: Option<Vec2> = None;
        for [low, high] in cuts {
            if top.is_some_and(|top| (low - top).component_max() <= TOLERANCE) || is_grounded(low) {
                top = top.filter(|top| top.x + top.y > high.x + high.y).or(Some(high));
            }
        }
        top.map(|top| top.component_min())
    }

    fn walls(&self, terrain: &Terrain) -> Vec<Wall> {
        let mut stops: Vec<f32> = self.triangles.iter().flatten().map(|corner| corner.x).collect();
        stops.sort_by(f32::total_cmp);
        stops.dedup_by(|next, last| *next - *last < TOLERANCE);
        let top = |pair: &[f32]| self.covered_to([pair[0], pair[1]], terrain).unwrap_or(f32::NEG_INFINITY);
        let tops: Vec<f32> = stops.windows(2).map(top).collect();
        // Each stretch gives the widest rectangle that is as high as itself.
        let widest = |(index, &top): (usize, &f32)| {
            let first = tops[..index].iter().rposition(|&other| other < top - TOLERANCE).map_or(0, |before| before + 1);
            let end =
                tops[index..].iter().position(|&other| other < top - TOLERANCE).map_or(tops.len(), |it| index + it);
            let ends = [first, end].map(|stop| self.point(stops[stop], top));
            let area = terrain.clearance_of(ends[0], ends[1])?[0] * (stops[end] - stops[first]);
            (area >= LEAST_AREA).then_some((
                area,
                first..end,
                Wall { ends: ends.map(|it| it.xy()), top: top - TOLERANCE },
            ))
        };
        let mut found: Vec<_> = tops.iter().enumerate().filter(|(_, top)| top.is_finite()).filter_map(widest).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.start.cmp(&b.1.start)));
        found.dedup_by(|next, last| next.1 == last.1);
        found.into_iter().take(MOST_IN_A_PLANE).map(|(.., wall)| wall).collect()
    }
}

/// The triangles of a shell at which the outdoors ends: its opaque ones, and its doorways as seen from outside.
pub(crate) fn stoppers<'a>(facade: &'a Facade, portals: &'a [(Leads, bool)]) -> impl Iterator<Item = [Vec3; 3]> {
    let openings =
        facade.openings.iter().filter_map(|it| Some((&it.polygon.corners, portals.get(usize::from(it.portal))?.1)));
    let doorways = openings.flat_map(|(corners, faces_out)| {
        corners[1..]
            .windows(2)
            .map(move |pair| [corners[0], pair[usize::from(!faces_out)], pair[usize::from(faces_out)]])
    });
    facade.opaque.iter().copied().chain(doorways)
}

/// `triangles` are in the landblock's coordinates, and each stops whatever meets it from the front.
pub(crate) fn walls_of(triangles: impl Iterator<Item = [Vec3; 3]>, terrain: &Terrain) -> Vec<Wall> {
    let (mut sheets, mut count): (Vec<Sheet>, usize) = Default::default();
    for triangle @ [a, b, c] in triangles {
        let normal = (b - a).cross(c - a).normalized();
        let upright = Plane::through(a, normal.xy().normalized().xyz());
        let holds = |plane: &Plane| {
            plane.normal.dot(normal) > 0.99 && triangle.iter().all(|&it| plane.distance(it).abs() < TOLERANCE)
        };
        if !holds(&upright) || count == MOST_TRIANGLES {
            continue;
        }
        let index = sheets.iter().position(|sheet| holds(&sheet.plane)).unwrap_or(sheets.len());
        sheets.extend((index == sheets.len()).then(|| Sheet { plane: upright, triangles: Vec::new() }));
        let along = sheets[index].along();
        sheets[index].triangles.push(triangle.map(|corner| Vec2::new(corner.dot(along), corner.z)));
        count += 1;
    }
    sheets.iter().flat_map(|sheet| sheet.walls(terrain)).collect()
}

#[cfg(test)]
mod tests {
    use storm_dat::LandBlock;

    use super::*;

    /// Each is left, right, bottom and top, and faces south.
    fn walls(panels: &[[f32; 4]]) -> Vec<[f32; 3]> {
        let record = LandBlock { id: 0, has_objects: false, terrain: [0; 81], height: [0; 81] };
        let triangles = panels.iter().flat_map(|&[left, right, bottom, top]| {
            let [a, b, c, d] =
                [(left, bottom), (right, bottom), (right, top), (left, top)].map(|(x, z)| Vec3::new(x, 50.0, z));
            [[a, b, c], [a, c, d]]
        });
        let found = walls_of(triangles, &Terrain::new(Default::default(), &record, &[10.0]));
        found.iter().map(|wall| [wall.ends[0].x, wall.ends[1].x, wall.top.round()]).collect()
    }

    #[test]
    fn a_wall_is_what_is_covered_from_the_ground_without_a_gap() {
        let round_a_window = [[20., 23., 10., 14.], [25., 30., 9., 14.], [23., 25., 10., 11.], [23., 25., 13., 14.]];
        assert_eq!(walls(&round_a_window), [[25., 30., 14.], [20., 23., 14.]]);
        assert_eq!(walls(&[&round_a_window[..], &[[23., 25., 11., 13.]]].concat()), [[20., 30., 14.]]);
        assert!(walls(&[[20., 30., 10.1, 14.]]).is_empty());
        assert!(walls(&[[30., 20., 10., 14.]]) == [[30., 20., 14.]]);
    }
}
