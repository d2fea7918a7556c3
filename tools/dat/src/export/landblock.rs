//! Which of a landblock's rooms, buildings and objects go into a scene.

use super::scene::Scene;
use crate::output::or_warn;
use crate::rooms::rooms_of;
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use storm_dat::{Building, CellPortal, Dats, EnvCell, LandBlockInfo};
use storm_geometry::{CellId, Landblock};

fn read(dats: &Dats, landblock: Landblock) -> (LandBlockInfo, Vec<EnvCell>) {
    let rooms = rooms_of(dats, landblock).collect();
    (or_warn(dats.find(landblock.info_id())).flatten().unwrap_or_default(), rooms)
}

/// All but the ground and its generated scenery.
pub(super) fn add_all(scene: &mut Scene, landblock: Landblock) -> Result<()> {
    let (info, rooms) = read(scene.dats, landblock);
    info.buildings.iter().try_for_each(|building| scene.add_object(building.model_id, &building.frame, true))?;
    info.objects.iter().try_for_each(|object| scene.add_object(object.id, &object.frame, false))?;
    rooms.iter().try_for_each(|room| scene.add_room(room))
}

/// The rooms that portals or a shell join to `start`, and those shells.
pub(super) fn add_connected(scene: &mut Scene, start: CellId) -> Result<()> {
    let (info, rooms) = read(scene.dats, start.landblock());
    let entries = |building: &Building| Vec::from_iter(building.portals.iter().map(|portal| portal.other_cell_id));
    let mut neighbours = HashMap::<u16, Vec<u16>>::new();
    // Both ways, because the game's files have portals that are not answered.
    let mut join = |a: u16, b: u16| [(a, b), (b, a)].map(|(from, to)| neighbours.entry(from).or_default().push(to));
    for room in &rooms {
        room.cell_portals.iter().for_each(|portal| _ = join(room.id as u16, portal.other_cell_id));
    }
    for building in &info.buildings {
        entries(building).windows(2).for_each(|pair| _ = join(pair[0], pair[1]));
    }
    let (mut reached, mut pending) = (HashSet::new(), vec![start.number()]);
    while let Some(number) = pending.pop() {
        if number != CellPortal::OUTDOORS && reached.insert(number) {
            pending.extend(neighbours.get(&number).into_iter().flatten());
        }
    }
    for building in info.buildings.iter().filter(|building| entries(building).iter().any(|it| reached.contains(it))) {
        scene.add_object(building.model_id, &building.frame, true)?;
    }
    rooms.iter().filter(|room| reached.contains(&(room.id as u16))).try_for_each(|room| scene.add_room(room))
}
