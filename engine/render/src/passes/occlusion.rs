//! Shades corners, and the floor under figures in rooms, from the depths that the layers have left.

use super::Encoder;
use super::encoder::{attachment, whole};
use crate::commands::Use;
use crate::descriptors::Group;
use crate::pipelines::Aside;
use crate::targets::Scratch;

pub(super) fn record(encoder: &mut Encoder<'_>, _: usize) {
    let scene = encoder.scene;
    let (targets, [depths, layers]) = (scene.targets, scene.sets.aspects());
    encoder.to.barrier(Some((Use::COLOUR, Use::COLOUR)), &[targets.depth.goes(Use::DEPTH, Use::SAMPLED)]);
    encoder.bind_set(Group::Entries, depths);
    encoder.bind_set(Group::SecondImage, layers);
    encoder.fill(Scratch::Ranges, Aside::Ranges);
    encoder.read(Group::Image, Scratch::Ranges);
    encoder.fill(Scratch::Shade, Aside::Shade);
    encoder.read(Group::Image, Scratch::Shade);
    encoder.aside(attachment(scene.colour().0, Use::COLOUR, None), targets.extent, whole(targets.extent), |encoder| {
        encoder.bind_aside(Aside::Darken);
        encoder.draw_bare(3);
        if !scene.lists.contacts.is_empty() {
            encoder.bind_aside(Aside::Contact);
            encoder.draw_bare(6 * scene.lists.contacts.len() as u32);
        }
    });
    encoder.to.barrier(None, &[targets.depth.goes(Use::SAMPLED, Use::DEPTH)]);
}
