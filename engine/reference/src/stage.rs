//! A scene as one frame has it: the camera, the levels of detail and the live objects.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use storm_geometry::{ObjectId, Pose};

use crate::cutout::Cover;
use crate::library::Usage;
use crate::mesh::{Role, ScreenPlane, widen};
use crate::part::{Part, Space, Stance};
use crate::rooms::{Reach, holders};
use crate::scene::{Contents, Held};
use crate::tree::Ray;
use crate::{Details, LiveObject, Scene, Shown, View};

const COARSE: usize = 1;

pub(crate) struct Stage<'a> {
    pub(crate) scene: &'a Scene<'a>,
    /// Where the eye is.
    pub(crate) home: Space,
    details: &'a dyn Details,
    live: Contents,
    /// For each of the scene's parts, one more than its level, or 0 until a ray has come near it.
    levels: Vec<AtomicU16>,
    /// That of the top left pixel.
    first_ray: Ray,
    is_two_sided: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Opaque,
    Blended,
    Portal(Space),
}

/// A polygon or portal that a ray meets from its front.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) kind: Kind,
    /// A portal is named as its polygon is.
    pub(crate) shown: Shown,
    pub(crate) depth: f64,
    pub(crate) cover: Cover,
    /// Whether an edge passes within the ray's blur.
    pub(crate) grazes: bool,
    /// The same for the edges between its triangles too.
    pub(crate) skirts: bool,
    pub(crate) plane: ScreenPlane,
    /// How many metres the ray closes on the plane for each metre of depth.
    pub(crate) closing: f64,
    pub(crate) is_coarse_ground: bool,
    /// Whether it is on a card that turns towards the eye.
    pub(crate) turns: bool,
}

impl<'a> Stage<'a> {
    pub(crate) fn new(scene: &'a Scene<'a>, view: &View, details: &'a dyn Details) -> Self {
        let [width, height] = view.size.map(f64::from);
        let pixel = 2.0 * (f64::from(view.vertical_fov) / 2.0).tan() / height;
        let steps = [widen(view.right) * pixel, widen(view.up) * -pixel];
        let direction = widen(view.forward) - steps[0] * ((width - 1.0) / 2.0) - steps[1] * ((height - 1.0) / 2.0);
        let origin = widen(view.eye.point) + widen(view.eye.cell.landblock().offset_from(scene.centre));
        Self {
            scene,
            home: Some(view.eye.cell).filter(|cell| cell.is_indoor()),
            details,
            live: Contents::new(details.live().iter().flat_map(|object| live_parts(scene, object))),
            levels: scene.contents.parts.iter().map(|_| AtomicU16::new(0)).collect(),
            first_ray: Ray { origin, direction, steps, blur: 0.0 },
            is_two_sided: false,
        }
    }

    /// Its polygons are also met from behind.
    pub(crate) fn two_sided(self) -> Self {
        Self { is_two_sided: true, ..self }
    }

    /// The ray of a pixel, which may be outside the picture.
    pub(crate) fn ray(&self, [x, y]: [f64; 2]) -> Ray {
        let Ray { direction, steps, .. } = self.first_ray;
        Ray { direction: direction + steps[0] * x + steps[1] * y, ..self.first_ray }
    }

    /// Reports what `ray` meets in one space between two depths, in no order. A report may bring `far` nearer.
    pub(crate) fn meet(&self, space: Space, ray: &Ray, near: f64, mut far: f64, mut report: impl FnMut(Hit, &mut f64)) {
        for (contents, is_live) in [(&self.live, true), (&self.scene.contents, false)] {
            let Some(tree) = contents.trees.get(&space) else { continue };
            tree.visit(ray, near, &mut far, |index, far| {
                let part = &contents.parts[index];
                let level = if is_live { 0 } else { self.level(index, part) };
                if level < part.levels.len() {
                    meet_part(part, level, ray, (near, far), 1.0, &mut report);
                    if self.is_two_sided {
                        meet_part(part, level, ray, (near, far), -1.0, &mut report);
                    }
                }
            });
        }
    }

    /// Past its last if it is left out.
    fn level(&self, index: usize, part: &Part) -> usize {
        if let Some(known) = self.levels[index].load(Relaxed).checked_sub(1) {
            return known.into();
        }
        let level = match part.object {
            ObjectId::Ground(cell) => usize::from(self.details.ground_is_coarse(cell.landblock())) * COARSE,
            object if self.details.is_lost(object, part.index) => part.levels.len(),
            object => self.details.level(object, part.index).min(part.levels.len() - 1),
        };
        self.levels[index].store(u16::try_from(level + 1).unwrap_or(0), Relaxed);
        level
    }
}

/// `side` is 1 for the fronts of its polygons, and -1 for their backs.
#[inline]
fn meet_part(
    part: &Part,
    level: usize,
    ray: &Ray,
    (near, far): (f64, &mut f64),
    side: f64,
    report: &mut impl FnMut(Hit, &mut f64),
) {
    let drawn = &part.levels[level];
    let Some(mesh) = &drawn.mesh else { return };
    let (ray, handedness) = (part.take_in(ray, drawn.mode), part.handedness() * side);
    mesh.tree.visit(&ray, near, far, |index, far| {
        let triangle = &mesh.triangles[index];
        let Some(met) = triangle.meet(&ray, handedness).filter(|met| (near..=*far).contains(&met.depth)) else {
            return;
        };
        let kind = match triangle.face.role {
            Role::Opaque => Kind::Opaque,
            Role::Blended => Kind::Blended,
            Role::Portal { index, is_front } => match part.doors.get(usize::from(index)) {
                Some(door) if door.owner_is_in_front == is_front => Kind::Portal(door.to),
                _ => return,
            },
        };
        let (object, polygon) = match part.object {
            ObjectId::Ground(cell) => (ObjectId::Ground(cell.landblock().cell(triangle.face.key)), 0),
            object => (object, triangle.face.key),
        };
        let hit = Hit {
            kind,
            shown: Shown::Surface { object, part: part.index, model: drawn.model, polygon },
            depth: met.depth,
            cover: met.cover,
            grazes: met.grazes,
            skirts: met.skirts,
            plane: met.plane,
            closing: part.closing(&ray, triangle.normal),
            is_coarse_ground: matches!(object, ObjectId::Ground(_)) && level == COARSE,
            turns: (2..=5).contains(&drawn.mode),
        };
        report(hit, far);
    });
}

fn live_parts(scene: &Scene, object: &LiveObject) -> Vec<Held> {
    let (cell, landblock) = (object.position.cell, object.position.cell.landblock());
    let reach = Reach { pose: Pose { origin: object.position.point, rotation: object.rotation }, bounds: object.reach };
    let spaces = holders(cell.is_indoor().then_some(cell), landblock, reach, &scene.rooms);
    let corner = widen(landblock.offset_from(scene.centre));
    let parts = object.parts.iter().map(|part| {
        let level = Arc::new([scene.library.level(part.model, part.mode, Usage::Object)]);
        let stance = Stance::at(corner).then(&part.pose);
        (Part::new(ObjectId::Live(object.guid), part.index, stance, widen(part.scale), level), spaces.clone())
    });
    parts.collect()
}
