//! Judges where a body is by brute force over the dats' own polygons, in f64, sharing no code with the sweep.

use std::collections::HashMap;

use storm_dat::{Dats, EnvCell, Environment, GfxObj, LandBlock, LandBlockInfo, Region, Setup, VertexArray};
use storm_geometry::{CellId, Landblock, Placement, Pose, Position, Terrain, by_key, corners_of};
use ultraviolet::{DVec3, Vec3};

const RADIUS: f64 = 0.48;
const FOOT: f64 = 0.475;
const HEAD: f64 = 1.35;
/// How deep a sphere may be in something.
const TOLERANCE: f64 = 0.002;

fn wide(point: Vec3) -> DVec3 {
    DVec3::new(point.x.into(), point.y.into(), point.z.into())
}

struct Triangle([DVec3; 3]);

impl Triangle {
    fn normal(&self) -> DVec3 {
        (self.0[1] - self.0[0]).cross(self.0[2] - self.0[0]).normalized()
    }

    fn edges(&self) -> [(DVec3, DVec3); 3] {
        [0, 1, 2].map(|corner| (self.0[corner], self.0[(corner + 1) % 3] - self.0[corner]))
    }

    fn is_over(&self, point: DVec3, margin: f64) -> bool {
        self.edges().iter().all(|&(from, along)| along.normalized().cross(point - from).dot(self.normal()) >= -margin)
    }

    fn is_within(&self, point: DVec3, reach: f64) -> bool {
        let is_far = |axis: usize| {
            self.0.iter().all(|corner| corner[axis] > point[axis] + reach)
                || self.0.iter().all(|corner| corner[axis] < point[axis] - reach)
        };
        let to_edge = |(from, along): (DVec3, DVec3)| {
            (from + along * ((point - from).dot(along) / along.mag_sq()).clamp(0.0, 1.0) - point).mag()
        };
        let over_face = || self.is_over(point, 0.0) && self.normal().dot(point - self.0[0]).abs() < reach;
        !(0..3).any(is_far) && (over_face() || self.edges().into_iter().any(|edge| to_edge(edge) < reach))
    }

    /// Whether the way from `from` to `to` goes in through the front.
    fn is_entered(&self, from: DVec3, to: DVec3) -> bool {
        let [before, after] = [from, to].map(|point| self.normal().dot(point - self.0[0]));
        before >= -TOLERANCE
            && after < -TOLERANCE
            && self.is_over(from + (to - from) * (before / (before - after)), TOLERANCE)
    }
}

fn triangles(
    polygons: &[(u16, storm_dat::Polygon)],
    points: &VertexArray,
    place: impl Fn(Vec3) -> Vec3,
) -> Vec<Triangle> {
    let mut all = Vec::new();
    for corners in polygons.iter().filter_map(|(_, polygon)| corners_of(polygon, points)) {
        let fan =
            (2..corners.len()).map(|last| Triangle([0, last - 1, last].map(|corner| wide(place(corners[corner])))));
        all.extend(fan.filter(|triangle| triangle.normal().x.is_finite()));
    }
    all
}

/// What is solid of one object or room.
#[derive(Default)]
struct Matter {
    triangles: Vec<Triangle>,
    /// Base, radius and height. A ball has no height.
    rounds: Vec<(DVec3, f64, Option<f64>)>,
    /// No point of it is farther from this than that.
    extent: (DVec3, f64),
}

impl Matter {
    fn new(triangles: Vec<Triangle>, rounds: Vec<(DVec3, f64, Option<f64>)>) -> Self {
        let corners = triangles.iter().flat_map(|triangle| triangle.0).map(|corner| (corner, 0.0));
        let points: Vec<_> =
            corners.chain(rounds.iter().map(|round| (round.0, round.1 + round.2.unwrap_or(0.0)))).collect();
        let middle = points.iter().map(|point| point.0).sum::<DVec3>() / points.len().max(1) as f64;
        let reach = points.iter().map(|point| (point.0 - middle).mag() + point.1).fold(0.0, f64::max);
        Self { triangles, rounds, extent: (middle, reach) }
    }

    fn of_model(dats: &Dats, Placement { model, pose, scale }: Placement) -> Self {
        let part = |id: u32, place: &dyn Fn(Vec3) -> Vec3| {
            let mesh: GfxObj = dats.get(id).unwrap();
            triangles(&mesh.physics_polygons.unwrap_or_default(), &mesh.vertex_array, |point| {
                pose.apply(place(point) * scale)
            })
        };
        if model >> 24 == 1 {
            return Self::new(part(model, &|point| point), Vec::new());
        }
        let setup: Setup = dats.get(model).unwrap();
        let rest = [0x65, 0].iter().find_map(|key| setup.placement_frames.iter().find(|pose| pose.0 == *key)).unwrap();
        let parts = setup.parts.iter().zip(&rest.1.frames).enumerate().flat_map(|(index, (&id, frame))| {
            let size = setup.default_scale.as_ref().map_or(1.0, |scales| scales[index].z);
            part(id, &|point| Pose::from_frame(frame).apply(point * size))
        });
        let (faces, size) = (parts.collect::<Vec<_>>(), |metres: f32| f64::from(metres * scale));
        let at = |point: Vec3| wide(pose.apply(point * scale));
        let rounds = match (faces.is_empty(), setup.cyl_spheres.is_empty()) {
            (false, _) => Vec::new(),
            (_, false) => {
                setup.cyl_spheres.iter().map(|it| (at(it.origin), size(it.radius), Some(size(it.height)))).collect()
            }
            _ => setup.spheres.iter().map(|it| (at(it.origin), size(it.radius), None)).collect(),
        };
        Self::new(faces, rounds)
    }

    fn overlaps(&self, centre: DVec3) -> bool {
        let reach = RADIUS - TOLERANCE;
        let in_round = |&(base, radius, height): &(DVec3, f64, Option<f64>)| match (centre - base, height) {
            (away, Some(height)) => away.xy().mag() < radius + reach && (-reach..height + reach).contains(&away.z),
            (away, None) => away.mag() < radius + reach,
        };
        self.triangles.iter().any(|triangle| triangle.is_within(centre, reach)) || self.rounds.iter().any(in_round)
    }
}

#[derive(Default)]
struct Place {
    matter: Vec<Matter>,
    /// A room's walls and openings.
    hull: Vec<Triangle>,
    /// Cell numbers; 0xFFFF is the outdoors.
    neighbours: Vec<u16>,
}

/// One landblock.
pub(crate) struct Oracle {
    terrain: Option<Terrain>,
    places: HashMap<u16, Place>,
    shells: Vec<Matter>,
}

const OUTDOORS: u16 = 0xFFFF;

impl Oracle {
    pub(crate) fn new(dats: &Dats, landblock: Landblock, scenery: &[Placement]) -> Self {
        let fixed =
            |model, frame| Matter::of_model(dats, Placement { model, pose: Pose::from_frame(&frame), scale: 1.0 });
        let info: LandBlockInfo = dats.find(landblock.info_id()).unwrap().unwrap_or_default();
        let plants = scenery.iter().map(|&plant| Matter::of_model(dats, plant));
        let matter = info.objects.iter().map(|stab| fixed(stab.id, stab.frame)).chain(plants).collect();
        let neighbours =
            info.buildings.iter().flat_map(|building| &building.portals).map(|portal| portal.other_cell_id).collect();
        let mut places = HashMap::from([(OUTDOORS, Place { matter, neighbours, ..Place::default() })]);
        let mut environments: HashMap<u32, Environment> = HashMap::new();
        for entry in dats.cell().entries(landblock.room_ids()) {
            let cell: EnvCell = dats.get(entry.unwrap().id).unwrap();
            let environment =
                environments.entry(cell.environment_id).or_insert_with(|| dats.get(cell.environment_id).unwrap());
            let shape = by_key(&environment.cells, cell.cell_structure.into()).unwrap();
            let placed = |polygons| {
                triangles(polygons, &shape.vertex_array, |point| Pose::from_frame(&cell.position).apply(point))
            };
            let furniture = cell.static_objects.iter().flatten().map(|stab| fixed(stab.id, stab.frame));
            let matter = furniture.chain([Matter::new(placed(&shape.physics_polygons), Vec::new())]).collect();
            let neighbours = cell.cell_portals.iter().map(|portal| portal.other_cell_id).collect();
            places.insert(cell.id as u16, Place { matter, hull: placed(&shape.polygons), neighbours });
        }
        let heights = dats.get::<Region>(Region::ID).unwrap().land_defs.land_height_table;
        let land: Option<LandBlock> = dats.find(landblock.terrain_id()).unwrap();
        let shells = info.buildings.iter().map(|building| fixed(building.model_id, building.frame)).collect();
        Self { terrain: land.map(|land| Terrain::new(landblock, &land, &heights)), places, shells }
    }

    /// What is wrong with a human whose feet went from `before` to `now` in a tick, if anything.
    pub(crate) fn fault(&self, before: Vec3, now: Position) -> Option<&'static str> {
        let [foot, head] = [FOOT, HEAD].map(|height| wide(now.point) + DVec3::unit_z() * height);
        let own = &self.places[&if now.cell.is_indoor() { now.cell.number() } else { OUTDOORS }];
        let places = own.neighbours.iter().filter_map(|number| self.places.get(number)).chain([own]);
        let shells = self.shells.iter().filter(|_| !now.cell.is_indoor());
        let matter = places.flat_map(|place| &place.matter).chain(shells);
        for matter in matter.filter(|matter| (matter.extent.0 - foot).mag() < matter.extent.1 + 3.0) {
            if matter.overlaps(foot) || matter.overlaps(head) {
                return Some("inside a wall");
            }
            let last_head = wide(before) + DVec3::unit_z() * HEAD;
            if matter
                .triangles
                .iter()
                .any(|triangle| triangle.is_within(head, 2.0) && triangle.is_entered(last_head, head))
            {
                return Some("through a wall");
            }
        }
        (!self.is_above_ground(now.cell, own, foot)).then_some("under the world")
    }

    fn is_above_ground(&self, cell: CellId, own: &Place, foot: DVec3) -> bool {
        if cell.is_indoor() {
            // A portal's polygon may face either way.
            let below = foot - DVec3::unit_z() * 1000.0;
            return own.hull.iter().any(|face| {
                face.is_entered(foot, below) || face.is_entered(below, foot + DVec3::unit_z() * 2.0 * TOLERANCE)
            });
        }
        self.terrain.as_ref().is_some_and(|terrain| {
            let (x, y) = (foot.x as f32, foot.y as f32);
            let ground = terrain.ground(x, y);
            foot.z - RADIUS + TOLERANCE >= f64::from(ground.height - terrain.water_depth(x, y) / ground.normal.z)
        })
    }
}
