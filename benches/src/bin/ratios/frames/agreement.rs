//! Checks that two designs draw the same, and counts what each submits.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use storm_render::Delivery;
use storm_visibility::{Camera, FIRST_LIVE_INSTANCE};

use super::stage::{Design, Stage};

/// Of the frames, every so many have their lists compared.
const LISTS_EVERY: usize = 8;
/// How many times the baseline's triangles we may submit, in any frame.
const MOST_TRIANGLES: f64 = 1.5;
/// Fog and sky alone have no more.
const FEWEST_COLOURS: usize = 1000;

/// The designs number their live instances differently, so those are told by their contents.
#[derive(PartialEq, Eq, Hash)]
enum Placement {
    Static(u32),
    Live(Vec<u8>),
}

/// A view, a run of triangles, and what places it.
type Drawn = (usize, [u32; 3], Placement);

fn drawn(design: &dyn Design) -> HashSet<Drawn> {
    let mut all = HashSet::new();
    for (view, draw) in design.contents() {
        all.extend((draw.first_instance..).take(draw.instance_count as usize).map(|instance| {
            let placement = match instance.checked_sub(FIRST_LIVE_INSTANCE) {
                Some(index) => Placement::Live(bytemuck::bytes_of(&design.lists().live[index as usize]).to_vec()),
                None => Placement::Static(instance),
            };
            (view, [draw.first_index, draw.index_count, draw.first_vertex], placement)
        }));
    }
    all
}

/// Means over the frames: ours, then the baseline's.
#[derive(Default)]
pub(super) struct Counts {
    pub(super) draw_commands: [u64; 2],
    pub(super) instances: [u64; 2],
    pub(super) triangles: [u64; 2],
}

/// Without the skyline we must draw every part that the baseline does, at the same detail level. The pictures show
/// that what the skyline leaves out is hidden.
pub(super) fn compare_lists(stage: &mut Stage, mut designs: [&mut dyn Design; 2]) -> Result<Counts> {
    let (mut counts, frames) = (Counts::default(), stage.cameras.len());
    for (frame, camera) in stage.cameras.clone().iter().enumerate() {
        stage.simulate(designs[0].pool())?;
        let mut triangles = [0; 2];
        for (side, design) in designs.iter_mut().enumerate() {
            stage.renderer.begin()?;
            counts.draw_commands[side] += u64::from(design.record(stage, camera)?);
            stage.renderer.deliver(Delivery::Discard)?;
            triangles[side] = design.lists().totals().1;
            counts.instances[side] +=
                design.contents().iter().map(|(_, draw)| u64::from(draw.instance_count)).sum::<u64>();
            counts.triangles[side] += triangles[side];
        }
        let [ours, theirs] = triangles;
        ensure!(ours as f64 <= theirs as f64 * MOST_TRIANGLES, "frame {frame} has {ours} triangles against {theirs}");
        if frame % LISTS_EVERY == 0 {
            designs[0].set_skyline(false);
            stage.renderer.begin()?;
            designs[0].record(stage, camera)?;
            stage.renderer.deliver(Delivery::Discard)?;
            designs[0].set_skyline(true);
            let [ours, theirs] = designs.each_ref().map(|design| drawn(&**design));
            let missing = theirs.difference(&ours).count();
            ensure!(missing == 0, "frame {frame} lacks {missing} of the baseline's {} draws", theirs.len());
        }
    }
    let Counts { draw_commands, instances, triangles } = &mut counts;
    [draw_commands, instances, triangles].into_iter().flatten().for_each(|sum| *sum /= frames as u64);
    Ok(counts)
}

/// Reads back both pictures. They must be equal to the byte. Where two surfaces have the same depth the later one shows,
/// and instancing changes which that is, so the baseline draws in both orders.
pub(super) fn compare_pictures(stage: &mut Stage, designs: [&mut dyn Design; 2], camera: &Camera) -> Result<()> {
    let [ours, backwards, theirs] = [(0, false), (1, true), (1, false)].map(|(side, is_backwards)| -> Result<_> {
        designs[side].set_backwards(is_backwards);
        stage.renderer.begin()?;
        designs[side].record(stage, camera)?;
        Ok(stage.renderer.read_back()?.rgba)
    });
    let (pictures, eye) = ([ours?, backwards?, theirs?], camera.eye);
    let [ours, backwards, theirs] = pictures.each_ref().map(|picture| picture.as_chunks::<4>().0);
    let different = (0..ours.len()).filter(|&at| ours[at] != theirs[at] && ours[at] != backwards[at]).count();
    ensure!(different == 0, "the pictures from {eye:?} differ in {different} pixels");
    ensure!(ours.iter().collect::<HashSet<_>>().len() > FEWEST_COLOURS, "the pictures from {eye:?} are blank");
    Ok(())
}
