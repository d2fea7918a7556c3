//! Testing the candidate against a physics tree.

use std::ops::ControlFlow;

use storm_dat::Sphere;
use storm_geometry::EPSILON;
use ultraviolet::Vec3;

use super::{Answer, Graze, Mode, Sweep};
use crate::body::Contact;
use crate::cells::Owner;
use crate::tree::PlacedTree;

/// How far a rest on a polygon may overdraw the budget: a step up can reach one and a half times its height.
const OVERDRAFT: f32 = 0.5;
/// A body that is not clear of a tree after so many pushes cannot be placed there.
const MOST_PUSHES: usize = 20;

/// A polygon that a moving sphere touches.
#[derive(Clone, Copy)]
struct Touch {
    normal: Vec3,
    /// Whether the sphere moves against it.
    is_hit: bool,
}

impl<'a> Sweep<'a> {
    pub(super) fn test_tree(&mut self, owner: Owner<'a>, tree: PlacedTree<'a>, mode: Mode) -> Answer {
        let collided_if = |is_so: bool| if is_so { Answer::Collided } else { Answer::Clear };
        match mode {
            Mode::PushOut => self.push_out(owner, tree),
            Mode::Overlap => collided_if(
                self.placed_spheres()[..self.sphere_count()]
                    .iter()
                    .any(|&sphere| tree.touches(sphere) || self.is_buried(owner, tree, sphere)),
            ),
            Mode::Support => {
                let (foot, up) = self.foot_in(tree);
                let floor = tree
                    .tree
                    .find(foot, |face| face.plane.normal.dot(up) > self.slope_limit && face.supports(foot, up));
                collided_if(floor.is_some())
            }
            Mode::Rest(height) => self.rest_on_tree(tree, |budget| Vec3::unit_z() * (-height * budget)),
            Mode::Move if self.landing.is_some() => {
                let travel = self.travel();
                self.rest_on_tree(tree, |_| travel)
            }
            Mode::Move if self.in_contact => self.walk_into(tree),
            Mode::Move => {
                let by_head = || Some((self.touch(tree, self.head()?)?, false));
                let touch = self.touch(tree, self.foot()).map(|touch| (touch, true)).or_else(by_head);
                touch.map_or(Answer::Clear, |(touch, by_foot)| self.hit_in_air(touch.normal, by_foot))
            }
        }
    }

    /// Whether a sphere's centre is inside matter.
    fn is_buried(&self, owner: Owner<'a>, tree: PlacedTree, sphere: Sphere) -> bool {
        let counts = match owner {
            // What a room's tree says of the space beyond the room is not to be relied on.
            Owner::Cell(cell) => self.scope.within(cell, sphere.origin).is_some_and(|(room, point)| room.holds(point)),
            Owner::Building => !self.reaches_room,
            Owner::Static | Owner::Live(_) => true,
        };
        counts && tree.tree.buries(tree.sphere_in(sphere))
    }

    /// The first polygon hit, or else the last one touched.
    fn touch(&self, tree: PlacedTree, sphere: Sphere) -> Option<Touch> {
        let mut last = None;
        tree.tree.find(tree.sphere_in(sphere), |face| {
            let normal = tree.direction_out(face.plane.normal);
            last.insert(Touch { normal, is_hit: normal.dot(self.travel()) < 0.0 }).is_hit
        });
        last
    }

    fn walk_into(&mut self, tree: PlacedTree<'a>) -> Answer {
        let foot = self.touch(tree, self.foot());
        if let Some(Touch { normal, is_hit: true }) = foot {
            return self.step_up_or_slide(normal);
        }
        let Some(head) = self.head() else { return Answer::Clear };
        match (self.touch(tree, head), foot) {
            (Some(Touch { normal, is_hit: true }), _) => return self.slide(normal),
            (Some(Touch { normal, .. }), _) => self.graze = Some(Graze { normal, by_foot: false }),
            (None, Some(Touch { normal, .. })) => self.graze = Some(Graze { normal, by_foot: true }),
            (None, None) => {}
        }
        Answer::Clear
    }

    /// Backs the foot along its way until it rests on each floor that it touches. `way` gives that way from the budget.
    fn rest_on_tree(&mut self, tree: PlacedTree<'a>, way: impl Fn(f32) -> Vec3) -> Answer {
        let (mut foot, up) = self.foot_in(tree);
        let way = way(self.budget);
        let local_way = tree.direction_in(way) / tree.scale;
        let (mut backed, mut floor) = (0.0, None);
        tree.tree.each_touched(&mut foot, |face, foot| {
            let approach = local_way.dot(face.plane.normal);
            let clear_at = if approach < 0.0 { foot.radius } else { -foot.radius };
            let times = (face.plane.distance(foot.origin) - clear_at) / approach;
            let budget = (1.0 - times) * self.budget;
            let is_floor = face.plane.normal.dot(up) > self.slope_limit && approach.abs() > EPSILON;
            if is_floor && (-OVERDRAFT..self.budget).contains(&budget) {
                foot.origin -= local_way * times;
                (self.budget, backed, floor) = (budget, backed + times, Some(face));
            }
            ControlFlow::<()>::Continue(())
        });
        let Some(face) = floor else { return Answer::Clear };
        self.candidate.origin -= way * backed;
        let point = tree.point_out(foot.origin - face.plane.normal * face.plane.distance(foot.origin));
        self.contact = Some(Contact { point, normal: tree.direction_out(face.plane.normal), soft: false });
        self.floor = Some((face, tree));
        Answer::Adjusted
    }

    fn push_out(&mut self, owner: Owner<'a>, tree: PlacedTree<'a>) -> Answer {
        let (mut search, mut answer) = (1.0, Answer::Clear);
        for _ in 0..MOST_PUSHES {
            let trouble = self.placed_spheres()[..self.sphere_count()].iter().find_map(|&sphere| {
                let (local, is_buried) = (tree.sphere_in(sphere), self.is_buried(owner, tree, sphere));
                let radius = local.radius * if is_buried { search } else { 1.0 };
                let face = tree.tree.find(Sphere { radius, ..local }, |_| true);
                (is_buried || face.is_some()).then_some((local, is_buried, face))
            });
            match trouble {
                None => return answer,
                Some((_, _, None)) => search *= 2.0,
                Some((sphere, is_buried, Some(face))) => {
                    let height = face.plane.distance(sphere.origin);
                    let clear_at = if is_buried || height >= 0.0 { sphere.radius } else { -sphere.radius };
                    self.candidate.origin += tree.direction_out(face.plane.normal) * ((clear_at - height) * tree.scale);
                    answer = Answer::Adjusted;
                }
            }
        }
        Answer::Collided
    }
}
