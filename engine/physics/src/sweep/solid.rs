//! Testing the candidate against one cell: its terrain, cylinders and balls.

use std::ops::ControlFlow;

use storm_dat::Sphere;
use storm_geometry::{BLOCK_SIDE, EPSILON};
use ultraviolet::Vec3;

use super::{Answer, Mode, Sweep};
use crate::body::Contact;
use crate::cells::{Cell, Owner, Solid, bounds_of};
use crate::round::Round;
use crate::{FLOOR_Z, LANDING_Z, Role, direction_of};

/// How far a rest on terrain or something round may overdraw the budget.
const OVERDRAFT: f32 = 0.1;
/// A sphere is well inside something if this share of it still overlaps that.
const WELL_INSIDE: f32 = 0.9;

impl<'a> Sweep<'a> {
    pub(super) fn test_cell(&mut self, cell: Cell<'a>, mode: Mode) -> Answer {
        if mode == Mode::Move
            && let stopped @ (Answer::Slid | Answer::Collided) = self.test_barrier(cell)
        {
            return stopped;
        }
        let bounds = bounds_of(&self.placed_spheres()[..self.sphere_count()]);
        let flow = self.scope.each_solid(cell, bounds, !self.body.passes_creatures, |owner, solid| {
            match self.test_owned(owner, solid, mode) {
                Answer::Clear => ControlFlow::Continue(()),
                answer => ControlFlow::Break(answer),
            }
        });
        flow.break_value().unwrap_or(Answer::Clear)
    }

    fn test_owned(&mut self, owner: Owner<'a>, solid: Solid<'a>, mode: Mode) -> Answer {
        let obstacle = match owner {
            Owner::Static | Owner::Live(_) if mode == Mode::PushOut => return Answer::Clear,
            Owner::Live(obstacle) => obstacle,
            _ => return self.test(owner, solid, mode),
        };
        let is_passed = Some(obstacle.guid) == self.body.guid || self.body.role.passes_through(obstacle.role);
        let is_ethereal = obstacle.is_ethereal_to(self.body);
        if is_passed || (is_ethereal && mode != Mode::Move) || (obstacle.role.is_creature() && self.starts_in(solid)) {
            return Answer::Clear;
        }
        let answer = self.test(owner, solid, if is_ethereal { Mode::Overlap } else { mode });
        if answer != Answer::Clear && mode == Mode::Move {
            self.met.obstacle = Some(obstacle.guid);
        }
        if is_ethereal { Answer::Clear } else { answer }
    }

    /// Whether the body was well inside `solid` before this step. A server puts players into crowds, and creatures walk
    /// into players; either would otherwise hold the player for as long as it stayed.
    fn starts_in(&self, solid: Solid<'a>) -> bool {
        let Solid::Round(round) = solid else { return false };
        let shrunk = |sphere: &Sphere| Sphere {
            origin: sphere.origin + self.accepted.origin,
            radius: sphere.radius * WELL_INSIDE,
        };
        !self.is_placing && self.spheres[..self.sphere_count()].iter().any(|sphere| round.overlaps(shrunk(sphere)))
    }

    fn test(&mut self, owner: Owner<'a>, solid: Solid<'a>, mode: Mode) -> Answer {
        match solid {
            Solid::Terrain => self.test_terrain(mode),
            Solid::Tree(tree) => self.test_tree(owner, tree, mode),
            Solid::Round(round) => {
                let is_creature = matches!(owner, Owner::Live(obstacle) if obstacle.role.is_creature());
                self.test_round(round, is_creature && matches!(round, Round::Ball(_)), mode)
            }
        }
    }

    /// Terrain is one plane: that of the triangle under the foot's lowest point.
    fn test_terrain(&mut self, mode: Mode) -> Answer {
        let foot = self.foot();
        let soil = self.scope.soil(foot.origin).filter(|soil| !soil.is_sea || self.body.role == Role::Missile);
        let Some(soil) = soil else { return self.stop_at_border(mode) };
        let normal = soil.ground.normal;
        let clearance = (foot.origin.z - foot.radius - soil.ground.height) * normal.z + soil.water_depth;
        let is_sunk = clearance < -EPSILON;
        if clearance > EPSILON {
            return Answer::Clear;
        } else if is_sunk && mode == Mode::Support {
            return Answer::Collided;
        }
        let is_resting = matches!(mode, Mode::Rest(_));
        if !is_resting && self.is_walking() && normal.z < FLOOR_Z {
            // With no contact plane, the step down finds this slope and the walker slides along its foot.
            return Answer::Clear;
        }
        let point = Vec3::new(foot.origin.x, foot.origin.y, soil.ground.height);
        self.contact = Some(Contact { point, normal, soft: soil.water_depth > 0.0 });
        if !is_resting && !self.in_contact {
            self.met.normal = Some(normal);
        }
        if !is_sunk {
            return Answer::Clear;
        }
        let rise = -clearance / normal.z;
        if let Mode::Rest(height) = mode {
            self.budget -= rise / height;
            if self.budget < -OVERDRAFT {
                return Answer::Collided;
            }
        }
        self.candidate.origin.z += rise;
        Answer::Adjusted
    }

    /// The edge of a landblock that is not loaded, off the map or all sea acts as a wall.
    fn stop_at_border(&mut self, mode: Mode) -> Answer {
        let block = |point: Vec3| point.xy().map(|metres| (metres / BLOCK_SIDE).floor());
        let foot = self.foot().origin;
        match direction_of((block(foot - self.travel()) - block(foot)).xyz()).filter(|_| mode == Mode::Move) {
            Some(wall) if self.in_contact => self.slide(wall),
            wall => {
                self.met.normal = wall.or(self.met.normal);
                Answer::Collided
            }
        }
    }

    /// `slippery` is for a creature's spheres, which cannot be stood on.
    fn test_round(&mut self, round: Round, slippery: bool, mode: Mode) -> Answer {
        let foot = self.foot();
        let by_foot = round.overlaps(foot);
        let touching = if by_foot { Some(foot) } else { self.head().filter(|&head| round.overlaps(head)) };
        let Some(sphere) = touching else { return Answer::Clear };
        match mode {
            Mode::Overlap | Mode::Support | Mode::PushOut => Answer::Collided,
            Mode::Rest(_) if slippery => Answer::Clear,
            Mode::Rest(height) => self.rest_on_round(round, Vec3::unit_z() * height, 1.0).unwrap_or(Answer::Collided),
            Mode::Move if self.landing.is_some() && slippery => Answer::Clear,
            // A landing that finds no top is refused later, with the normal that began it.
            Mode::Move if self.landing.is_some() => {
                self.rest_on_round(round, -self.travel(), self.budget).unwrap_or(Answer::Clear)
            }
            Mode::Move => match round.normal(sphere.origin - self.travel(), sphere) {
                None => Answer::Collided,
                Some(normal) if !self.in_contact => self.hit_in_air(normal, by_foot),
                Some(normal) if by_foot && round.rise_to_clear(foot) <= self.body.step_up => {
                    self.step_up_or_slide(normal)
                }
                Some(normal) => self.slide(normal),
            },
        }
    }

    /// Backs the foot out through the top, each whole `back` spending `cost` of the budget. `None` if that is too far.
    fn rest_on_round(&mut self, round: Round, back: Vec3, cost: f32) -> Option<Answer> {
        let foot = self.foot();
        let (times, normal) = round.way_out(foot, back)?;
        let budget = self.budget - times * cost;
        if !(-OVERDRAFT..self.budget).contains(&budget) {
            return None;
        } else if normal.z <= self.slope_limit {
            return Some(Answer::Clear);
        }
        self.budget = budget;
        self.candidate.origin += back * times;
        let Sphere { origin, radius } = self.foot();
        self.contact = Some(Contact { point: origin - normal * radius, normal, soft: true });
        Some(Answer::Adjusted)
    }

    /// A foot tries to land on what it touches. A head or a missile is stopped.
    pub(super) fn hit_in_air(&mut self, normal: Vec3, by_foot: bool) -> Answer {
        if by_foot && self.body.role != Role::Missile {
            (self.landing, self.budget, self.slope_limit) = (Some(normal), 1.0, LANDING_Z);
            Answer::Adjusted
        } else {
            self.met.normal = Some(normal);
            Answer::Collided
        }
    }
}
