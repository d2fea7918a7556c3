//! Who lives in the home town, and where its doors and portals are.

use storm_geometry::{CellId, Place, Pose, Position, heading_of};
use strum::VariantArray;
use ultraviolet::Vec3;

use super::door::DOOR;
use super::effects::Emitter;
use super::human::HUMAN;
use super::props::{PORTAL, SPARKLER};
use super::{Door, Outfit, Population, Portal, Stop, Townsperson};
use crate::build::Space;
use crate::build::house::house;
use crate::build::layout::FIRST_ROOM;
use crate::dungeon;
use crate::map::{HOME, TOWN_LEVEL};
use crate::places::FEET;
use crate::records::setup_id;
use crate::shape::{at, middle_of};
use crate::town::HOUSES;

/// The inn and the cottage come first among the houses. They have no door, because the scripted walks go through them.
const OPEN_HOUSES: usize = 2;

enum Errand {
    Pass(f32, f32),
    Linger(f32, f32),
    Greet(f32, f32),
    /// Goes into the house with this index, and comes out again.
    Visit(usize),
}
use Errand::*;

#[rustfmt::skip]
const ROUNDS: [(&str, &[Errand]); 10] = [
    ("Orla the Innkeeper", &[Pass(83.0, 90.0), Greet(98.0, 87.5), Pass(83.0, 90.0), Visit(0)]),
    ("Tobin the Chandler", &[Pass(104.5, 79.0), Visit(6), Pass(104.0, 78.0), Pass(103.0, 90.0), Visit(2), Linger(108.0, 91.0)]),
    ("Sister Maren", &[Greet(121.0, 94.5), Visit(3), Pass(121.5, 95.0), Visit(4)]),
    ("Wenna the Weaver", &[Linger(87.3, 80.2), Linger(80.4, 80.8), Pass(83.4, 80.5), Visit(5), Pass(83.6, 80.5)]),
    ("Hadric the Smith", &[Linger(132.3, 68.3), Visit(7), Pass(124.0, 72.0), Greet(118.0, 72.5)]),
    ("Corvin of the Watch", &[
        Greet(109.0, 81.0), Pass(103.0, 89.0), Pass(84.0, 91.0), Linger(70.0, 88.0), Pass(73.0, 82.0), Pass(94.0, 81.5),
        Pass(101.0, 79.0),
    ]),
    ("Old Pell", &[Pass(56.0, 89.0), Linger(50.0, 88.0), Linger(56.0, 80.5), Pass(58.0, 88.0), Visit(1)]),
    ("Isaude the Herbalist", &[Greet(117.5, 83.0), Pass(118.5, 100.0), Pass(119.0, 120.0), Visit(9), Pass(118.0, 118.0)]),
    ("Bram the Carter", &[Linger(100.0, 81.0), Pass(111.0, 73.0), Pass(140.0, 73.5), Visit(8), Pass(140.0, 74.5), Pass(111.0, 73.5)]),
    ("Young Nils", &[Greet(92.0, 85.2), Pass(90.5, 88.3), Pass(85.5, 88.3), Linger(84.0, 85.2), Pass(85.5, 82.3), Pass(90.5, 82.3)]),
];

/// A house's front doorway.
struct Entrance {
    /// In the middle of the wall, facing out.
    threshold: Place,
    /// The room behind it.
    room: CellId,
}

/// Cells are numbered in the order of the houses, and a house's first opening is its front door.
fn entrances() -> Vec<Entrance> {
    let mut first_cell = FIRST_ROOM;
    let entrance = |(plan, style, [x, y], heading): (_, _, [f32; 2], _)| {
        let (structure, pose) = (house(plan, style), Pose::from_heading(at(x, y, TOWN_LEVEL), heading));
        let index =
            |space| if let Space::Room(index) = space { index } else { unreachable!("a doorway leads to a room") };
        let passage = index(structure.shell.portals[0].to);
        let portals = &structure.rooms[passage].portals;
        let [inner, outer] = [0, 1].map(|end| pose.apply(middle_of(&portals[end].outline) * at(1.0, 1.0, 0.0)));
        let [cell, room] = [passage, index(portals[0].to)].map(|index| HOME.cell(first_cell + index as u16));
        first_cell += structure.rooms.len() as u16;
        Entrance { threshold: place(cell, (inner + outer) / 2.0, heading_of(outer - inner)), room }
    };
    HOUSES.map(entrance).into()
}

fn place(cell: CellId, origin: Vec3, heading: f32) -> Place {
    Place { cell, pose: Pose::from_heading(origin, heading), on_ground: false }
}

fn stops(errand: &Errand, entrances: &[Entrance]) -> Vec<Stop> {
    let outdoors = |x, y| {
        let point = at(x, y, TOWN_LEVEL) + FEET;
        Stop { position: Position { cell: HOME.land_cell(point), point }, pause: 0.0, waves: false, door: None }
    };
    match *errand {
        Pass(x, y) => vec![outdoors(x, y)],
        Linger(x, y) => vec![Stop { pause: 5.0, ..outdoors(x, y) }],
        Greet(x, y) => vec![Stop { pause: 3.0, waves: true, ..outdoors(x, y) }],
        Visit(house) => {
            let (Entrance { threshold, room }, door) = (&entrances[house], house.checked_sub(OPEN_HOUSES));
            let out = |metres| threshold.pose.apply(at(0.0, metres, 0.0));
            let porch = outdoors(out(1.8).x, out(1.8).y);
            let inside = |metres| Stop { position: Position { cell: *room, point: out(metres) + FEET }, ..porch };
            vec![
                Stop { door, ..porch },
                inside(-1.8),
                Stop { pause: 6.0, ..inside(-3.2) },
                Stop { door, ..inside(-1.8) },
                porch,
            ]
        }
    }
}

fn portals() -> Vec<Portal> {
    let in_town = |x, y, heading| place(HOME.land_cell(at(x, y, 0.0)), at(x, y, TOWN_LEVEL) + FEET, heading);
    let below = |x, heading| place(dungeon::SMALL.landblock.cell(FIRST_ROOM), at(x, 0.0, 0.0) + FEET, heading);
    let portal = |name: &str, place, destination| Portal { name: name.into(), body: PORTAL, place, destination };
    vec![
        portal("Portal to the Dungeon", in_town(112.5, 87.5, 165.0), below(0.5, 180.0)),
        portal("Portal to the Town", below(-2.2, 90.0), in_town(113.3, 84.0, 250.0)),
    ]
}

/// The townsfolk, doors and portals of the demo world. Everyone lives in the landblock of the place `town`.
pub fn population() -> Population {
    let entrances = entrances();
    let person = |(number, (name, errands)): (u32, (&str, &[Errand]))| Townsperson {
        name: name.into(),
        body: HUMAN,
        outfit: Outfit::numbered(number),
        route: errands.iter().flat_map(|errand| stops(errand, &entrances)).collect(),
    };
    let door = |entrance: &Entrance| Door { name: "Door".into(), body: DOOR, place: entrance.threshold };
    Population {
        townsfolk: (1..).zip(ROUNDS).map(person).collect(),
        doors: entrances[OPEN_HOUSES..].iter().map(door).collect(),
        portals: portals(),
        human: HUMAN,
        emitters: Emitter::VARIANTS[..12].iter().map(|emitter| emitter.id()).collect(),
        sparkler: setup_id(SPARKLER),
    }
}
