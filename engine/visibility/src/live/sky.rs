//! The sky's draws, in as few layers as give the same picture.

use smallvec::SmallVec;
use storm_assets::{Instance, Lighting, Part, Transform};
use storm_geometry::Bounds;
use storm_world::{SkyPiece, SkyTime, World};

use crate::lists::FIRST_LIVE_INSTANCE;
use crate::{Camera, Draw, DrawLists, Frustum, Rect, SkyDraw, View};

pub(super) fn add_sky(world: &World, time: SkyTime, saves_layers: bool, lists: &mut DrawLists) {
    lists.sky.clear();
    lists.sky.reserve(32);
    let (screen, is_seen) = (lists.camera.screen(), lists.views().iter().any(View::is_outdoors));
    let mut behind: SmallVec<[SkyPiece<'_>; 16]> = SmallVec::new();
    for piece in world.sky.pieces(time, lists.camera.eye.point).take_while(|_| is_seen) {
        if piece.is_in_front {
            add_weather(&piece, lists);
            continue;
        }
        if piece.hides_all && saves_layers {
            behind.clear();
        }
        behind.push(piece);
    }

    lists.mirrored_sky.clear();
    lists.mirrored_sky.reserve(32);
    if lists.views().iter().any(|view| !view.water.is_empty()) {
        behind.iter().for_each(|piece| add_layer(piece, screen, lists));
        std::mem::swap(&mut lists.sky, &mut lists.mirrored_sky);
    }

    let mut rest = &behind[..];
    while let Some((lower, above)) = rest.split_first() {
        let pair =
            above.iter().enumerate().rev().find_map(|(index, upper)| Some((index, world.sky.veiled(lower, upper)?)));
        // Where the sun or a moon lies between the two, each is drawn by itself.
        let pair = pair.filter(|_| saves_layers).map(|(index, veiled)| {
            (index, veiled, above[..index].iter().filter_map(|it| pixels_of(it, &lists.camera)).reduce(Rect::union))
        });
        let Some((index, veiled, apart)) = pair.filter(|&(.., apart)| apart != Some(screen)) else {
            add_layer(lower, screen, lists);
            rest = above;
            continue;
        };
        let [instance, _] = [lower, &above[index]].map(|piece| add_instance(piece, &piece.model.parts[0], lists));
        let (page, upper_page, draw) =
            (veiled.run.page(), Some(veiled.upper_page), Draw::new(&veiled.run, instance..instance + 1));
        lists.sky.extend(screen.without(apart.unwrap_or_default()).map(|rect| SkyDraw {
            page,
            upper_page,
            rect,
            draw,
        }));
        apart.inspect(|&rect| rest[..index + 2].iter().for_each(|piece| add_layer(piece, rect, lists)));
        rest = &above[index + 1..];
    }
}

/// Round the pixels that `piece` may cover, if any.
fn pixels_of(piece: &SkyPiece<'_>, camera: &Camera) -> Option<Rect> {
    let corners = piece.model.parts.iter().filter(|part| !part.shape.bounds.is_empty()).flat_map(|part| {
        let (pose, scale) = part.placed(&piece.pose, 1.0);
        part.shape.bounds.corners().map(|corner| pose.apply(corner * scale) - camera.eye.point)
    });
    let (axes, frustum) = (camera.pixel_axes(), Frustum::new(camera, camera.screen(), 0.0));
    if frustum.planes.iter().any(|plane| corners.clone().all(|corner| plane.distance(corner) < 0.0)) {
        return None;
    }
    let projected = corners
        .map(|corner| axes.map(|axis| axis.dot(corner)))
        .map(|[x, y, depth]| [x / depth, y / depth, depth].into());
    let Bounds { min, max } = Bounds::around(projected);
    let [left, top, right, bottom] = [min.x - 2.0, min.y - 2.0, max.x + 2.0, max.y + 2.0].map(|pixels| pixels as i32);
    if min.z > 0.0 { Rect { left, top, right, bottom }.intersection(camera.screen()) } else { Some(camera.screen()) }
}

fn add_instance(piece: &SkyPiece<'_>, part: &Part, lists: &mut DrawLists) -> u32 {
    let ((pose, scale), landblock) = (part.placed(&piece.pose, 1.0), lists.camera.eye.cell.landblock());
    let plain = Instance::new(Transform::new(&pose, scale), landblock, part.shape.materials, Lighting::OUTDOORS);
    lists.live.push(Instance { look: piece.look, ..plain });
    FIRST_LIVE_INSTANCE + lists.live.len() as u32 - 1
}

fn add_layer(piece: &SkyPiece<'_>, rect: Rect, lists: &mut DrawLists) {
    for part in &piece.model.parts {
        let instance = add_instance(piece, part, lists);
        let runs = part.shape.mesh_at(0.0).into_iter().flat_map(|mesh| mesh.runs());
        lists.sky.extend(runs.map(|run| SkyDraw {
            page: run.page(),
            upper_page: None,
            rect,
            draw: Draw::new(&run, instance..instance + 1),
        }));
    }
}

/// Rain and snow go over the landscape, after all else that blends.
fn add_weather(piece: &SkyPiece<'_>, lists: &mut DrawLists) {
    for part in &piece.model.parts {
        let instance = add_instance(piece, part, lists);
        for view in lists.views_mut().iter_mut().filter(|view| view.is_outdoors()) {
            let runs = part.shape.mesh_at(0.0).into_iter().flat_map(|mesh| mesh.runs());
            runs.for_each(|run| view.blended.add(&run.without_depth(), instance, 0.0));
        }
    }
}
