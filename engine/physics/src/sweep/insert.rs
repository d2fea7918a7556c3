//! Finding a spot for the candidate: sliding, stepping up and down, landing, and keeping from edges.

use storm_geometry::EPSILON;
use ultraviolet::Vec3;

use super::{Answer, Mode, Spot, Sweep};
use crate::cells::Cell;
use crate::{FLOOR_Z, LANDING_Z, Role, direction_of};

/// How far up or down a body steps when it is on a slope too steep to walk on.
const SLIPPING_STEP: f32 = 0.04;

impl<'a> Sweep<'a> {
    /// Tests the candidate until it is clear or refused, for at most so many rounds. Only [`Mode::Move`] starts
    /// further inserts, and none of those in that mode, so they nest one deep.
    pub(super) fn insert(&mut self, mode: Mode, rounds: u8) -> Answer {
        let mut answer = Answer::Collided;
        for _ in 0..rounds {
            answer = self.test_cells(mode, rounds);
            let graze = self.graze.take();
            match answer {
                Answer::Collided => break,
                Answer::Clear if mode != Mode::Move => break,
                Answer::Clear => {}
                Answer::Adjusted | Answer::Slid => continue,
            }
            if let Some(normal) = self.landing.take() {
                return self.land(normal, rounds);
            }
            answer = match graze {
                Some(graze) if graze.by_foot => self.step_up_or_slide(-graze.normal),
                Some(graze) => self.slide(-graze.normal),
                None if self.contact.is_some() || !self.in_contact || self.body.role == Role::Missile => break,
                None => self.follow_floor(),
            };
            // A graze is followed by another round even when it led to a step up.
            if answer == Answer::Collided || (answer == Answer::Clear && graze.is_none()) {
                break;
            }
        }
        answer
    }

    /// Tests the candidate's own cell up to `attempts` times and each other that it reaches once, then updates its cell.
    fn test_cells(&mut self, mode: Mode, attempts: u8) -> Answer {
        let (own, scope) = (self.candidate.cell, self.scope);
        let list = |sweep: &mut Self| {
            let cells = scope.reached(sweep.candidate.cell, &sweep.placed_spheres()[..sweep.sphere_count()]);
            sweep.reaches_room = cells.iter().any(|&cell| cell != Cell::Outdoors);
            cells
        };
        // Only the solid inside of a shell needs to know of rooms before they are tested.
        if own == Cell::Outdoors && matches!(mode, Mode::Overlap | Mode::PushOut) {
            list(self);
        }
        let mut answer = Answer::Adjusted;
        for _ in 0..attempts {
            if matches!(answer, Answer::Adjusted | Answer::Slid) {
                answer = self.test_cell(own, mode);
            }
        }
        if answer != Answer::Clear {
            return answer;
        }
        let cells = list(self);
        let mut others = cells.iter().filter(|&&cell| cell != own).map(|&cell| self.test_cell(cell, mode));
        if let Some(answer) = others.find(|&answer| answer != Answer::Clear) {
            return answer;
        }
        self.enter_holder(&cells, mode)
    }

    fn enter_holder(&mut self, cells: &[Cell<'a>], mode: Mode) -> Answer {
        let foot = self.foot();
        // A step up in another cell's test may have carried the foot beyond all that were listed.
        let relisted = || self.scope.holder(&self.scope.reached(self.candidate.cell, &[foot]), foot.origin);
        if let Some(cell) = self.scope.holder(cells, foot.origin).or_else(relisted) {
            self.candidate.cell = cell;
            return Answer::Clear;
        }
        // A move may cross a crack between rooms, but not leave them behind.
        let room = self.scope.within(self.candidate.cell, foot.origin);
        let is_near = room.is_some_and(|(chamber, origin)| chamber.is_reached_by(storm_dat::Sphere { origin, ..foot }));
        if mode == Mode::Support || (mode == Mode::Move && is_near) { Answer::Clear } else { Answer::Collided }
    }

    /// Ends a step in which a foot in the air touched something with this normal.
    fn land(&mut self, normal: Vec3, rounds: u8) -> Answer {
        if self.contact.is_some() && self.insert(Mode::Overlap, rounds) == Answer::Clear {
            return Answer::Clear;
        }
        self.contact = None;
        if self.last_contact.take().is_some() {
            self.stopped = true;
        } else {
            self.met.normal = Some(normal);
        }
        Answer::Collided
    }

    /// Keeps what is left of the step along a wall.
    pub(super) fn slide(&mut self, wall: Vec3) -> Answer {
        self.met.normal = Some(wall);
        let travel = self.travel();
        let floor = self.contact.or(self.last_contact).map_or(Vec3::zero(), |floor| floor.normal);
        let crease = wall.cross(floor);
        let kept = if crease.mag_sq() >= EPSILON {
            Some(crease * (crease.dot(travel) / crease.mag_sq())).filter(|kept| kept.mag_sq() >= EPSILON)
        } else if wall.dot(floor) >= 0.0 {
            Some(travel - wall * wall.dot(travel))
        } else {
            self.met.normal = direction_of(-travel).or(self.met.normal);
            None
        };
        let Some(kept) = kept else { return Answer::Collided };
        (self.candidate.origin, self.contact) = (self.accepted.origin + kept, None);
        Answer::Slid
    }

    /// How far a probe goes, and the steepest floor that it takes.
    fn reach_of(&self, height: f32) -> (f32, f32) {
        if self.is_walking() { (height, FLOOR_Z) } else { (SLIPPING_STEP, LANDING_Z) }
    }

    pub(super) fn step_up_or_slide(&mut self, wall: Vec3) -> Answer {
        let (start, (height, limit)) = (self.candidate, self.reach_of(self.body.step_up));
        self.contact = None;
        let stepped = self.rest(height, limit) && self.insert(Mode::Overlap, 1) == Answer::Clear;
        self.floor = None;
        if stepped {
            return Answer::Clear;
        }
        (self.candidate, self.contact) = (start, None);
        self.slide(wall)
    }

    /// Lifts the foot onto the floor that it is sunk into, and says whether there is one.
    fn rest(&mut self, height: f32, limit: f32) -> bool {
        (self.budget, self.slope_limit) = (1.0, limit);
        self.insert(Mode::Rest(height), 5) == Answer::Clear && self.contact.is_some_and(|floor| floor.normal.z >= limit)
    }

    /// A drop of more than the foot's width could pass through a floor: the height of each probe, and their number.
    fn probes_for(&self, height: f32) -> (f32, u8) {
        let radius = self.spheres[0].radius;
        match self.head() {
            _ if height <= 2.0 * radius => (height, 1),
            Some(_) => (height / 2.0, 2),
            None => (radius / 2.0, 1),
        }
    }

    /// Looks for a floor up to `height` below and stands on it. On failure the candidate is left wherever it got to.
    pub(super) fn step_down(&mut self, height: f32, limit: f32) -> bool {
        let (height, probes) = self.probes_for(height);
        (0..probes).any(|_| self.probe(height, limit))
    }

    fn probe(&mut self, height: f32, limit: f32) -> bool {
        self.candidate.origin.z -= height;
        if !self.rest(height, limit) || (self.body.keeps_from_edges && !self.is_supported()) {
            return false;
        }
        let fits = self.insert(Mode::Overlap, 1) == Answer::Clear;
        self.cramped |= !fits;
        fits
    }

    /// Whether a walker that rests on a polygon is well over it, on its way there, or over another floor just below.
    fn is_supported(&mut self) -> bool {
        let Some((face, tree)) = self.floor.filter(|_| self.is_walking()) else { return true };
        let (foot, up) = self.foot_in(tree);
        // A step up or a landing can leave the foot farther out than support reaches, and short steps must get it in.
        let before = foot.origin - tree.direction_in(self.travel()) / tree.scale;
        if face.supports(foot, up) || face.overhang(foot.origin, up) < face.overhang(before, up) - EPSILON {
            return true;
        }
        let (start, contact) = (self.candidate, self.contact);
        self.candidate.origin.z -= self.probes_for(self.body.step_down).0;
        let supported = self.insert(Mode::Support, 1) != Answer::Clear;
        (self.candidate, self.contact) = (start, contact);
        supported
    }

    /// Finds the floor for a body that was on one. Without any, a walker keeps to the brink.
    fn follow_floor(&mut self) -> Answer {
        let (start, (height, limit)) = (self.candidate, self.reach_of(self.body.step_down));
        if self.step_down(height, limit) {
            return Answer::Clear;
        }
        self.candidate = start;
        let found = self.contact.take();
        match found {
            _ if !self.is_walking() || !self.body.keeps_from_edges => Answer::Clear,
            Some(slope) if slope.normal.z < limit => self.slide_along_slope(slope.normal),
            _ if self.floor.is_some() => self.slide_along_brink(),
            Some(_) => Answer::Clear,
            None => {
                self.find_own_floor(start, height, limit);
                self.slide_along_brink()
            }
        }
    }

    fn find_own_floor(&mut self, start: Spot<'a>, height: f32, limit: f32) {
        self.candidate = self.accepted;
        self.probe(self.probes_for(height).0, limit);
        (self.candidate, self.contact) = (start, None);
    }

    fn against_travel(&self, normal: Vec3) -> Vec3 {
        if normal.dot(self.travel()) > 0.0 { -normal } else { normal }
    }

    /// Follows the line where the floor meets ground that is too steep.
    fn slide_along_slope(&mut self, slope: Vec3) -> Answer {
        self.floor = None;
        let line = slope.cross(self.last_contact.map_or(Vec3::zero(), |floor| floor.normal));
        let Some(across) = direction_of(Vec3::new(-line.y, line.x, 0.0)) else { return Answer::Clear };
        self.met.normal = Some(self.against_travel(across));
        self.candidate.origin -= across * across.dot(self.travel());
        Answer::Adjusted
    }

    fn slide_along_brink(&mut self) -> Answer {
        let edge = self.floor.take().and_then(|(face, tree)| {
            let (foot, up) = self.foot_in(tree);
            let edge = face.crossed_edge(foot.origin, up)?;
            Some(self.against_travel(tree.direction_out(edge)))
        });
        edge.map_or(Answer::Collided, |edge| self.slide(edge))
    }
}
