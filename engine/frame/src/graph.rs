//! The jobs of a frame, with what each reads (`&`) and writes (`&mut`). The graph's edges follow from that.

use storm_assets::Upload;
use storm_effects::Effects;
use storm_jobs::{Pool, jobs};
use storm_render::{MostLayers, RenderError, Renderer};
use storm_visibility::{Culling, DrawLists, Flood, LiveDraws};
use storm_world::{Live, SkyTime, World};

use crate::{Animation, Director, Panels, Shot};

jobs! {
    impl['a, D: Director] for Frame<'a, D> {
        "simulate" => simulate(&world, &mut director, &mut shot, &mut animation, &mut state, &pool),
        "stream" => stream(&terms, &shot, &renderer, &mut world, &mut uploads, &mut has_uploads, &pool),
        "upload" if has_uploads => upload(&mut uploads, &mut renderer, &mut outcome),
        "animate" => animate(&world, &mut animation, &mut live, &pool),
        "survey" if has_panels => survey(&world, &state, &mut animation, &mut panels),
        "relist" => relist(&world, &mut live, &pool),
        "flood" => run_flood(&terms, &shot, &world, &mut flood, &mut lists),
        "partition" => partition(&terms, &world, &flood, &mut lists, &pool),
        "find live" => find_live(&world, &live, &flood, &lists, &mut live_draws),
        "pose" => pose(&live_draws, &mut animation, &mut live, &pool),
        "list live" => list_live(&terms, &shot, &world, &live, &mut live_draws, &mut lists, &pool),
        "record" => record(&terms, &shot, &mut lists, &mut renderer, &mut outcome, &pool),
        "interface" if has_panels => lay_out(&state, &mut panels),
    }
}

/// All that one frame's jobs work on.
pub(crate) struct Frame<'a, D: Director> {
    pub(crate) pool: &'a Pool,
    pub(crate) terms: Terms,
    /// `simulate` takes it, and leaves its parts in `animation` and `state`.
    pub(crate) director: Option<&'a mut D>,
    pub(crate) animation: Option<D::Animation<'a>>,
    pub(crate) state: Option<&'a D::State>,
    pub(crate) has_panels: bool,
    pub(crate) panels: Option<&'a mut dyn Panels<D>>,
    pub(crate) shot: &'a mut Shot,
    pub(crate) world: &'a mut World,
    pub(crate) live: &'a mut Live,
    pub(crate) has_uploads: bool,
    pub(crate) uploads: &'a mut Vec<Upload>,
    pub(crate) flood: &'a mut Flood,
    pub(crate) live_draws: &'a mut LiveDraws,
    pub(crate) lists: &'a mut DrawLists,
    pub(crate) renderer: &'a mut Renderer,
    pub(crate) outcome: Outcome,
}

/// What is settled before a frame starts.
pub(crate) struct Terms {
    pub(crate) radius: u32,
    pub(crate) upload_bytes: usize,
    pub(crate) culling: Culling,
    pub(crate) effects: Effects,
    pub(crate) frozen: Option<Shot>,
    pub(crate) time: SkyTime,
    pub(crate) is_multisampled: bool,
    pub(crate) most_layers: MostLayers,
}

/// The number of draw commands.
type Outcome = Result<u32, RenderError>;

fn simulate<'a, D: Director>(
    world: &World,
    director: &mut Option<&'a mut D>,
    shot: &mut Shot,
    animation: &mut Option<D::Animation<'a>>,
    state: &mut Option<&'a D::State>,
    pool: &Pool,
) {
    if let Some(director) = director.take() {
        let parts = director.simulate(world, pool);
        (*shot, *animation, *state) = (parts.0, Some(parts.1), Some(parts.2));
    }
}

fn stream(
    terms: &Terms,
    shot: &Shot,
    renderer: &Renderer,
    world: &mut World,
    uploads: &mut Vec<Upload>,
    has_uploads: &mut bool,
    pool: &Pool,
) {
    let viewer = terms.frozen.as_ref().unwrap_or(shot).camera.eye.cell;
    world.stream(viewer, terms.radius, terms.upload_bytes, uploads, pool);
    *has_uploads = renderer.must_upload(uploads);
}

fn upload(uploads: &mut Vec<Upload>, renderer: &mut Renderer, outcome: &mut Outcome) {
    *outcome = renderer.upload(uploads).map(|()| 0);
    uploads.clear();
}

fn animate(world: &World, animation: &mut Option<impl Animation>, live: &mut Live, pool: &Pool) {
    animation.iter_mut().for_each(|animation| animation.animate(world, live, pool));
}

fn survey<D: Director>(
    world: &World,
    state: &Option<&D::State>,
    animation: &mut Option<D::Animation<'_>>,
    panels: &mut Option<&mut dyn Panels<D>>,
) {
    if let (Some(state), Some(animation), Some(panels)) = (state, animation, panels) {
        panels.survey(animation, state, world);
    }
}

fn relist(world: &World, live: &mut Live, pool: &Pool) {
    live.relist(world, pool);
}

fn run_flood(terms: &Terms, shot: &Shot, world: &World, flood: &mut Flood, lists: &mut DrawLists) {
    let mut camera = terms.frozen.as_ref().unwrap_or(shot).camera;
    (camera.eye, camera.is_multisampled) = (world.clear_of_portals(camera.eye), terms.is_multisampled);
    let culling = terms.culling.within(terms.most_layers.of(camera.size));
    (lists.effects, lists.portal_space) = (terms.effects, shot.portal_space);
    flood.run(world, &camera, world.atmosphere(terms.time, camera.eye, terms.radius), culling, lists);
}

fn partition(terms: &Terms, world: &World, flood: &Flood, lists: &mut DrawLists, pool: &Pool) {
    storm_visibility::partition(world, flood, terms.culling, lists, pool);
}

fn find_live(world: &World, live: &Live, flood: &Flood, lists: &DrawLists, live_draws: &mut LiveDraws) {
    live_draws.find(world, live, flood, lists);
}

fn pose(live_draws: &LiveDraws, animation: &mut Option<impl Animation>, live: &mut Live, pool: &Pool) {
    animation.iter_mut().for_each(|animation| animation.pose(live, live_draws.seen(), pool));
}

fn list_live(
    terms: &Terms,
    shot: &Shot,
    world: &World,
    live: &Live,
    live_draws: &mut LiveDraws,
    lists: &mut DrawLists,
    pool: &Pool,
) {
    live_draws.emit(world, live, terms.time, shot.light, lists, pool);
}

fn record(
    terms: &Terms,
    shot: &Shot,
    lists: &mut DrawLists,
    renderer: &mut Renderer,
    outcome: &mut Outcome,
    pool: &Pool,
) {
    if terms.frozen.is_some() {
        lists.see_from(&shot.camera);
    }
    if outcome.is_ok() {
        *outcome = renderer.record(lists, pool);
    }
}

fn lay_out<D: Director>(state: &Option<&D::State>, panels: &mut Option<&mut dyn Panels<D>>) {
    if let (Some(state), Some(panels)) = (state, panels) {
        panels.lay_out(state);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use storm_jobs::Schedule;

    use super::*;

    /// One more field in a job's line can close a fork, and nothing else would show it.
    #[test]
    fn each_job_waits_only_for_what_the_architecture_page_draws() {
        let schedule = Schedule::of::<Frame<'_, Shot>>();
        let names = Vec::from_iter(schedule.timings().map(|(name, _)| name));
        let dot = schedule.to_dot_with(&vec![Duration::ZERO; names.len()]);
        let waits = |job: usize| {
            let earlier = (0..job).filter(|earlier| dot.contains(&format!(" {earlier} -> {job} ")));
            format!("| {} | {} |", names[job], Vec::from_iter(earlier.map(|job| names[job])).join(", "))
        };
        let page = include_str!("../../../docs/architecture.md");
        let missing = Vec::from_iter((0..names.len()).map(waits).filter(|row| !page.contains(&row.replace("  ", " "))));
        assert!(missing.is_empty(), "{missing:#?}");
    }
}
