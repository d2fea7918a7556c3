//! Rooms joined by portals, with or without a shell round them.

pub(crate) mod house;
pub(crate) mod layout;
pub(crate) mod tiles;

use storm_geometry::Pose;
use ultraviolet::Vec3;

use crate::art::material::{Material, OPENING};
use crate::shape::mesh::{Face, Mesh, prism};
use crate::shape::{facing, moved, normal_of, reversed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Space {
    Outdoors,
    Room(usize),
}

/// What is in a portal.
#[derive(Clone, Copy)]
pub(crate) struct Filling {
    /// Drawn across it, unless it is [`OPENING`].
    pub(crate) pane: Material,
    pub(crate) solid: bool,
}

impl Filling {
    pub(crate) const OPEN: Self = Self { pane: OPENING, solid: false };
    /// Seen through, but not walked through.
    pub(crate) const BARRED: Self = Self { pane: OPENING, solid: true };
}

#[derive(Clone)]
pub(crate) struct Portal {
    /// Facing the space that owns it.
    pub(crate) outline: Vec<Vec3>,
    pub(crate) to: Space,
    /// Which of that space's portals leads back.
    pub(crate) back: usize,
    pub(crate) filling: Filling,
    /// Whether the portal that leads back has the same outline.
    pub(crate) exact: bool,
}

/// A closed surface and the portals in it. A room's faces look inward, and a shell's outward.
#[derive(Clone, Default)]
pub(crate) struct Enclosure {
    pub(crate) faces: Vec<Face>,
    /// Holes where other faces of the same enclosure join on.
    pub(crate) joins: Vec<Vec<Vec3>>,
    pub(crate) portals: Vec<Portal>,
    /// Model ids, placed in the structure's coordinates.
    pub(crate) statics: Vec<(u32, Pose)>,
}

/// The materials of a room.
#[derive(Clone, Copy)]
pub(crate) struct Lining {
    pub(crate) floor: Material,
    pub(crate) wall: Material,
    pub(crate) ceiling: Material,
}

impl Lining {
    pub(crate) const fn all(material: Material) -> Self {
        Self { floor: material, wall: material, ceiling: material }
    }

    /// The inside of a solid.
    pub(crate) fn line(self, solid: &[Vec<Vec3>]) -> Vec<Face> {
        let inward = |outline: &Vec<Vec3>| {
            let material = match normal_of(outline).z {
                ..-0.5 => self.floor,
                0.1.. => self.ceiling,
                _ => self.wall,
            };
            Face::flat(&reversed(outline), material)
        };
        solid.iter().map(inward).collect()
    }
}

/// A building; or, with a shell of no faces, rooms alone.
#[derive(Clone, Default)]
pub(crate) struct Structure {
    pub(crate) rooms: Vec<Enclosure>,
    pub(crate) shell: Enclosure,
    /// Closed solids set into the shell, which are only drawn.
    pub(crate) trim: Mesh,
    /// Those that also collide.
    pub(crate) solid_trim: Mesh,
}

impl Structure {
    pub(crate) fn room(&mut self, faces: Vec<Face>) -> Space {
        self.rooms.push(Enclosure { faces, ..Enclosure::default() });
        Space::Room(self.rooms.len() - 1)
    }

    pub(crate) fn enclosure(&mut self, space: Space) -> &mut Enclosure {
        match space {
            Space::Outdoors => &mut self.shell,
            Space::Room(index) => &mut self.rooms[index],
        }
    }

    /// Opens a pair of portals. `onward` points from the first space into the second.
    pub(crate) fn join(&mut self, [from, to]: [Space; 2], outline: &[Vec3], onward: Vec3, filling: Filling) {
        let [out, back] = [from, to].map(|space| self.enclosure(space).portals.len());
        let outline = facing(outline, onward);
        self.enclosure(from).portals.push(Portal { outline: reversed(&outline), to, back, filling, exact: true });
        self.enclosure(to).portals.push(Portal { outline, to: from, back: out, filling, exact: true });
    }

    /// Cuts through a wall or floor, from `outline` on the first space's side, and makes the cut a cell. The pane is
    /// on the second space's side.
    pub(crate) fn passage(
        &mut self,
        [from, to]: [Space; 2],
        outline: &[Vec3],
        through: Vec3,
        lining: Lining,
        filling: Filling,
    ) -> Space {
        let cut = self.room(lining.line(&prism(outline, through)));
        self.join([from, cut], outline, through, Filling { pane: OPENING, ..filling });
        self.join([cut, to], &moved(outline, through), through, filling);
        cut
    }

    pub(crate) fn furnish(&mut self, space: Space, model: u32, origin: Vec3, heading: f32) {
        self.enclosure(space).statics.push((model, Pose::from_heading(origin, heading)));
    }
}
