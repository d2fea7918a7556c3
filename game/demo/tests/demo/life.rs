//! The people, doors, portals, particles and sounds fit the world and each other.

use std::collections::{BTreeSet, HashSet};

use storm_dat::*;
use storm_demo::{Door, Outfit, population};
use storm_geometry::{Polygon, Pose};
use ultraviolet::Vec3;

use crate::fit::{Obstacles, pierces};
use crate::{DEMO, all, assert_none, distance, edges, placed};

const READY: u32 = 0x4100_0003;
const ON: u32 = 0x4000_000B;
const OFF: u32 = 0x4000_000C;

fn get<T: Record>(id: u32) -> T {
    DEMO.dats.get(id).unwrap()
}

fn keyed<T>(entries: &[(u32, T)], command: u32) -> &T {
    &entries.iter().find(|entry| entry.0 == 0x003D_0000 | command & 0xFF_FFFF).unwrap().1
}

fn link(table: &MotionTable, from: u32, to: u32) -> AnimData {
    keyed(&table.links, from).iter().find(|link| link.0 == to).unwrap().1.anims[0]
}

fn has_sound(table: u32, key: u32) -> bool {
    let plays = |node: &SoundNode| node.entries.iter().all(|entry| !get::<Wave>(entry.id).data.is_empty());
    get::<SoundTable>(table).children.iter().any(|node| node.key == key && !node.entries.is_empty() && plays(node))
}

/// What a door collides with in one pose.
fn leaves(door: &Door, pose: &AnimFrame) -> Vec<Polygon> {
    let leaf = |(id, frame): (&u32, &Frame)| {
        let (model, pose) = (&DEMO.models[id], door.place.pose.compose(&Pose::from_frame(frame)));
        placed(model.physics_polygons.as_ref().unwrap(), &model.vertex_array, pose)
    };
    DEMO.setups[&door.body.setup].parts.iter().zip(&pose.frames).flat_map(leaf).collect()
}

fn shut_doors_between(doors: &[Door], from: Vec3, to: Vec3) -> Vec<usize> {
    // Off the middle, where two leaves meet.
    let line = (from + Vec3::new(0.1, 0.1, 1.0), to + Vec3::new(0.1, 0.1, 1.0));
    let blocks = |door| {
        leaves(door, &DEMO.setups[&door.body.setup].placement_frames[0].1).iter().any(|face| pierces(line, face))
    };
    (0..doors.len()).filter(|&index| blocks(&doors[index])).collect()
}

#[test]
fn townsfolk_can_walk_their_rounds_and_know_each_door_on_them() {
    let (population, mut faults, mut doors_used) = (population(), Vec::new(), 0);
    let town = population.doors[0].place.cell.landblock();
    let obstacles = Obstacles::of(&DEMO, town);
    for person in &population.townsfolk {
        for (stop, next) in person.route.iter().zip(person.route.iter().cycle().skip(1)) {
            let (from, to) = (stop.position.point, next.position.point);
            obstacles.check_leg(&person.name, from, to, &mut faults);
            assert_eq!(shut_doors_between(&population.doors, from, to), Vec::from_iter(stop.door), "{}", person.name);
            doors_used += usize::from(stop.door.is_some());
            let room = DEMO.rooms.range(town.room_ids()).find(|(_, room)| room.encloses(from + Vec3::unit_z()));
            assert_eq!(stop.position.cell.0, room.map_or(town.land_cell(from).0, |(&id, _)| id), "{}", person.name);
        }
    }
    assert_none(&faults);
    assert!(doors_used >= 10);
    for route in ["town", "inn", "cellar"].map(|name| storm_demo::route(name).unwrap()) {
        assert!(route.windows(2).all(|leg| shut_doors_between(&population.doors, leg[0], leg[1]).is_empty()));
    }
}

#[test]
fn portals_stand_clear_and_lead_beside_each_other() {
    let (portals, mut faults) = (population().portals, Vec::new());
    for (portal, back) in [(&portals[0], &portals[1]), (&portals[1], &portals[0])] {
        let obstacles = Obstacles::of(&DEMO, back.place.cell.landblock());
        let (arrival, side) = (portal.destination.pose.origin, |x| back.place.pose.apply(Vec3::unit_x() * x));
        obstacles.check_leg(&portal.name, arrival, back.place.pose.origin, &mut faults);
        obstacles.check_leg(&back.name, side(-1.0), side(1.0), &mut faults);
        assert!(portal.destination.cell == back.place.cell && (arrival - back.place.pose.origin).mag() > 2.0);
    }
    assert_none(&faults);
    assert!(DEMO.rooms[&portals[1].place.cell.0].encloses(portals[1].place.pose.origin + Vec3::unit_z()));
}

#[test]
fn doors_swing_clear_of_their_walls_and_let_a_human_by() {
    for door in population().doors {
        let table: MotionTable = get(door.body.motion_table);
        let (opening, closing) = (link(&table, OFF, ON), link(&table, ON, OFF));
        assert!(opening.anim_id == closing.anim_id && opening.framerate > 0.0 && closing.framerate < 0.0);
        let (poses, room) = (get::<Animation>(opening.anim_id).part_frames, &DEMO.rooms[&door.place.cell.0]);
        let middle = door.place.pose.origin + Vec3::unit_z();
        assert!(room.encloses(middle));
        for pose in &poses {
            assert!(
                !leaves(&door, pose)
                    .iter()
                    .flat_map(edges)
                    .any(|edge| room.walls.iter().any(|wall| pierces(edge, wall)))
            );
        }
        let clearance = |command| {
            let pose = &poses[keyed(&table.cycles, command).anims[0].low_frame as usize];
            leaves(&door, pose).iter().map(|face| distance(face, middle)).fold(f32::MAX, f32::min)
        };
        assert!(clearance(OFF) < 0.01 && clearance(ON) > 0.75);

        // The frame that a clip ends on fires nothing.
        for (direction, fired, sound_type) in [(1, &poses[..poses.len() - 1], 0x42), (-1, &poses[1..], 0x43)] {
            let hooks = fired.iter().flat_map(|pose| &pose.hooks).filter(|hook| hook.direction != -direction);
            let kinds: Vec<_> = hooks.map(|hook| &hook.kind).collect();
            assert!(kinds.len() == 2 && kinds.contains(&&HookKind::Ethereal { ethereal: direction == 1 }));
            assert!(
                kinds.contains(&&HookKind::SoundTable { sound_type }) && has_sound(door.body.sound_table, sound_type)
            );
        }
    }
}

#[test]
fn the_human_moves_at_the_games_speeds_with_its_feet_on_the_ground() {
    let human = population().human;
    let (setup, table) = (&DEMO.setups[&0x0200_0001], get::<MotionTable>(0x0900_0001));
    assert!(setup.parts.len() == 34 && setup.parts[17..].iter().all(|&part| part == 0x0100_01EC));
    for (command, velocity) in [(0x4500_0005, [0.0, 2.54]), (0x4400_0007, [0.0, 4.0]), (0x6500_000F, [1.25, 0.0])] {
        let clip = keyed(&table.cycles, command).anims[0];
        let Animation { pos_frames, part_frames: poses, .. } = get(clip.anim_id);
        let step = pos_frames.unwrap().iter().map(|frame| frame.origin).sum::<Vec3>() / poses.len() as f32;
        assert!((step.xy() * clip.framerate - velocity.into()).mag() < 0.001);

        let lowest = |pose: &AnimFrame, part: usize| {
            let (pose, vertices) =
                (Pose::from_frame(&pose.frames[part]), &DEMO.models[&setup.parts[part]].vertex_array.vertices);
            vertices.iter().map(|(_, vertex)| pose.apply(vertex.origin).z).fold(f32::MAX, f32::min)
        };
        assert!(poses.iter().all(|pose| (0..17).all(|part| lowest(pose, part) > -0.04)), "{command:08X} sinks");
        let left_foot = |index: usize| poses[index].frames[3].origin;
        assert!(lowest(&poses[0], 3).abs() < 0.005 && (left_foot(1) + step - left_foot(0)).xy().mag() < 0.005);

        let hooks: Vec<_> =
            poses[..poses.len() - 1].iter().flat_map(|pose| &pose.hooks).map(|hook| &hook.kind).collect();
        assert!(hooks == [&HookKind::SoundTable { sound_type: 0x37 }; 2] && has_sound(human.sound_table, 0x37));
        assert_ne!(link(&table, READY, command).anim_id, link(&table, command, READY).anim_id);
    }
    let wave: Animation = get(link(&table, READY, 0x1300_0087).anim_id);
    assert!(wave.part_frames.iter().any(|pose| pose.frames[15].origin.z > 1.7 && pose.frames[15].origin.x > 0.3));
}

#[test]
fn outfits_differ_and_fit_the_human() {
    let colourings: HashSet<_> = (0..20_000).map(|number| Outfit::numbered(number).sub_palettes).collect();
    assert_eq!(colourings.len(), 20_000);
    let mut swaps = HashSet::new();
    for outfit in (0..60).map(Outfit::numbered) {
        let mut parts = DEMO.setups[&0x0200_0001].parts.clone();
        outfit.part_swaps.iter().for_each(|swap| parts[usize::from(swap.part)] = swap.model);
        let textures =
            |part: u32| DEMO.models[&part].surfaces.iter().filter_map(|&id| get::<Surface>(id).orig_texture_id);
        for swap in &outfit.texture_swaps {
            assert!(textures(parts[usize::from(swap.part)]).any(|texture| texture == swap.old));
            swaps.insert(swap.new);
        }
        let mut indices = BTreeSet::new();
        for texture in
            parts.iter().flat_map(|&part| textures(part)).chain(outfit.texture_swaps.iter().map(|swap| swap.new))
        {
            let image = DEMO.dats.image_of(&get(texture)).unwrap();
            assert_eq!((image.format, image.default_palette_id), (RenderSurface::INDEX16, Some(outfit.base_palette)));
            indices.extend(image.source_data.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair) / 8));
        }
        let shows = |sub: &&storm_dat::SubPalette| {
            indices
                .range(u16::from(sub.offset)..)
                .next()
                .is_some_and(|&eighth| eighth < u16::from(sub.offset + sub.length))
        };
        // All but the hat's.
        assert!(outfit.sub_palettes.iter().filter(shows).count() >= outfit.sub_palettes.len() - 1);
        assert!(outfit.sub_palettes.iter().all(|sub| get::<Palette>(sub.palette).colors.len() == 2048));
    }
    assert_eq!(swaps.len(), 3);
}

#[test]
fn every_kind_of_particle_runs_in_the_town() {
    let population = population();
    let town = population.portals[0].place.cell.landblock();
    let indoors = DEMO.cells.range(town.room_ids()).flat_map(|(_, cell)| cell.static_objects.iter().flatten());
    let setups = DEMO.infos[&town.info_id()]
        .objects
        .iter()
        .chain(indoors)
        .map(|stab| stab.id)
        .chain([population.portals[0].body.setup]);
    let mut pending: Vec<_> = setups.map(|id| DEMO.setups[&id].default_script).collect();
    let (mut seen, mut kinds) = (BTreeSet::from([0]), BTreeSet::new());
    while let Some(script) = pending.pop() {
        let steps = if seen.insert(script) { get::<PhysicsScript>(script).script_data } else { Vec::new() };
        for step in steps {
            match step.hook.kind {
                HookKind::CreateParticle { emitter_info_id, .. } => {
                    let emitter: ParticleEmitter = get(emitter_info_id);
                    assert!(DEMO.models.contains_key(&emitter.hw_gfx_obj_id));
                    kinds.insert(emitter.particle_type);
                }
                HookKind::CallScript { pes, .. } if pes != script || step.start_time > 0.0 => pending.push(pes),
                HookKind::SoundTweaked { sound_id, .. } => drop(get::<Wave>(sound_id)),
                other => panic!("{script:08X} has {other:?}"),
            }
        }
    }
    assert!(kinds.into_iter().eq(1..=12));
    assert!(population.emitters.iter().map(|&id| get::<ParticleEmitter>(id).particle_type).eq(1..=12));
}

#[test]
fn all_ground_has_ambience_and_every_wave_is_clean() {
    let region: Region = get(Region::ID);
    let (tables, kinds) = (region.sound_info.unwrap().stb_desc, region.scene_info.unwrap().scene_types);
    for table in kinds.iter().map(|kind| &tables[kind.stb_index as usize]) {
        assert!(table.ambient_sounds.iter().all(|sound| has_sound(table.stb_id, sound.s_type)));
    }
    assert!(region.terrain_info.terrain_types.iter().all(|terrain| (terrain.scene_types[0] as usize) < kinds.len()));
    for wave in all::<Wave>(DEMO.dats.portal(), |id| id >> 24 == 0x0A).values() {
        let samples: Vec<_> =
            wave.data.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 32768.0).collect();
        let power = samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32;
        let would_click = samples[0].abs().max(samples[samples.len() - 1].abs()) > 0.01;
        assert!(power.sqrt() > 0.02 && !would_click, "{:08X}", wave.id);
    }
}

#[test]
fn sharper_images_come_only_from_the_high_resolution_file() {
    let textures = all::<SurfaceTexture>(DEMO.dats.portal(), |id| id >> 24 == 0x05);
    let doubled: Vec<_> = textures.values().filter(|texture| texture.textures.len() == 2).collect();
    assert_eq!(doubled.len(), 3);
    for texture in doubled {
        assert!(DEMO.dats.portal().bytes(texture.textures[0]).unwrap().is_none());
        assert_eq!(DEMO.dats.image_of(texture).unwrap().width, 2 * get::<RenderSurface>(texture.textures[1]).width);
    }
}
