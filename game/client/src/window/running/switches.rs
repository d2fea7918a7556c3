//! The performance overlay's figures and switches, from the engine and back.

use anyhow::Result;
use clap::ValueEnum;
use storm_render::KINDS_OF_DRAW;
use storm_ui::{Figures, Switches};

use super::Running;
use crate::device;
use crate::trace::Probe;

const VIEWS: [&str; 4] = ["portals", "stencil layers", "collision", "overdraw"];

/// Whether the debug view with this name is on.
pub(super) fn shows(switches: &Switches, view: &str) -> bool {
    switches.views.contains(&(view, true))
}

impl Running {
    pub(super) fn read_switches(&mut self) {
        let (engine, switches, probes) = (&mut self.engine, &mut self.game.switches, &self.game.common.probes);
        switches.culling = engine.culling.switches().map(|(name, is_on)| (name, *is_on)).into();
        switches.views = VIEWS.map(|name| (name, shows(switches, name))).into();
        switches.probes = Probe::value_variants().iter().map(|&probe| (probe.name(), probes.is_on(probe))).collect();
    }

    pub(super) fn apply_switches(&mut self) {
        let (engine, switches, probes) = (&mut self.engine, &self.game.switches, &self.game.common.probes);
        engine.culling.switches().into_iter().zip(&switches.culling).for_each(|((_, is_on), wanted)| *is_on = wanted.1);
        engine.renderer.tints_layers = shows(switches, "stencil layers");
        for (&probe, &(_, is_on)) in Probe::value_variants().iter().zip(&switches.probes) {
            if probes.is_on(probe) != is_on {
                probes.switch(probe, is_on);
            }
        }
    }

    /// Between frames, since it takes other pipelines.
    pub(super) fn show_overdraw_if_asked(&mut self) -> Result<()> {
        let (engine, game) = (&mut self.engine, &self.game);
        engine.takes_census = game.interface.shows_profiler;
        if shows(&game.switches, "overdraw") == engine.renderer.shows_overdraw() {
            return Ok(());
        }
        let mut options = device::options_from(&game.graphics, &game.common);
        options.shows_overdraw = !engine.renderer.shows_overdraw();
        Ok(engine.renderer.change_quality(&options, &engine.pool)?)
    }

    pub(super) fn figures(&self) -> Figures {
        let (pace, counts, census) = (&self.game.pace, self.engine.counts(), self.engine.renderer.census());
        let kinds = Vec::from_iter(KINDS_OF_DRAW.into_iter().zip(census.kinds_ms.into_iter().flatten()));
        let named = |on: &'static str, times: &[(&str, f64)]| -> Vec<_> {
            times.iter().map(|(name, ms)| (format!("{on} {name}"), *ms)).collect()
        };
        Figures {
            history: pace.history.clone().into(),
            low_fps: pace.low_fps(),
            latency_ms: pace.rates.latency_ms,
            holding: self.game.holder.describe(&self.game.preferences.settings.graphics, self.limit()),
            times: [named("CPU", &pace.rates.jobs), named("GPU", &pace.rates.passes), named("by kind:", &kinds)]
                .concat(),
            counts: vec![
                ("cells", counts.rooms as u64),
                ("layers", counts.layers as u64),
                ("flood steps", counts.flood_steps.into()),
                ("draw commands", counts.draw_commands.into()),
                ("draws", counts.draws),
                ("written kB", counts.written_kb),
                ("vertex runs", census.vertex_runs.unwrap_or(0)),
                ("overdraw %", (census.overdraw().unwrap_or(0.0) * 100.0) as u64),
                ("instances", counts.instances),
                ("triangles", counts.triangles),
                ("live entities", counts.live_entities as u64),
                ("blocks queued", counts.landblocks_queued as u64),
                ("memory MB", memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64 >> 20)),
                ("device MB", counts.device_mb),
                ("workers", self.game.launch.pool.workers() as u64),
            ],
        }
    }
}
