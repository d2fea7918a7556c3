//! What an actor's cues and hooks do.

use std::task::{Poll, ready};

use rand::Rng;
use storm_dat::HookKind;
use storm_geometry::state;

use crate::actor::{Actor, sensible_scale};
use crate::cues::Cue;
use crate::shared::Shared;
use crate::tints::Ramp;
use crate::{Sound, SoundRequest};

impl Actor {
    /// Carries out its cues, as far as their records are there.
    pub(super) fn take_cues(&mut self, shared: &mut Shared<'_>) {
        if self.cues.is_empty() || self.records.is_none() {
            return;
        }
        self.cues.ripen(shared.now);
        while let Some(cue) = self.cues.pop() {
            if self.take_cue(&cue, shared).is_pending() {
                self.cues.push_first(cue);
                // Asked for now, a script's emitters load together instead of in turn.
                for cue in self.cues.due() {
                    if let Cue::Hook(HookKind::CreateParticle { emitter_info_id, .. }) = cue {
                        _ = shared.loader.spray(*emitter_info_id);
                    }
                }
                return;
            }
        }
    }

    fn take_cue(&mut self, cue: &Cue, shared: &mut Shared<'_>) -> Poll<()> {
        match *cue {
            Cue::Hook(ref hook) => return self.take_hook(hook, shared),
            Cue::Script(id) => {
                ready!(shared.loader.script(id)).into_iter().for_each(|script| self.scripts.push(script));
                self.scripts.advance(0.0, |hook| self.cues.push_hook(hook));
            }
            Cue::Effect { effect, intensity } => {
                let table = self.records.as_ref().and_then(|records| records.scripts.as_ref());
                if let Some(id) = table.and_then(|table| table.choose(effect, intensity)) {
                    self.cues.push_first(Cue::Script(id));
                }
            }
            Cue::Sound { key, volume } => self.sound_from_table(key, volume, shared),
            Cue::Action(action) => self.animator.iter_mut().for_each(|animator| animator.act(action)),
        }
        Poll::Ready(())
    }

    fn take_hook(&mut self, hook: &HookKind, shared: &mut Shared<'_>) -> Poll<()> {
        use HookKind as Hook;
        match *hook {
            Hook::Sound { id } => self.sound(Sound::Wave(id), 1.0, 1.0, shared),
            Hook::SoundTable { sound_type } => self.sound_from_table(sound_type, 1.0, shared),
            Hook::SoundTweaked { sound_id, probability, volume, .. } => {
                self.sound(Sound::Wave(sound_id), volume, probability, shared);
            }
            Hook::ReplacePart { part_index, part_id } => self.swap_part(part_index, part_id),
            Hook::Ethereal { ethereal } => self.set_state(state::ETHEREAL, ethereal),
            Hook::NoDraw { no_draw } => self.set_state(state::NOT_DRAWN, no_draw),
            Hook::SetLight { lights_on } => self.set_state(state::LIT, lights_on),
            Hook::Scale { end, time } => {
                self.scale = Ramp::new(self.facts.scale, sensible_scale(end), shared.now, time)
            }
            Hook::SetOmega { axis } => self.set_spin(axis),
            Hook::CreateBlockingParticle { emitter_id, .. } if self.emitter(emitter_id).is_some() => {}
            Hook::CreateParticle { emitter_info_id, part_index, offset, emitter_id }
            | Hook::CreateBlockingParticle { emitter_info_id, part_index, offset, emitter_id } => {
                let spray = ready!(shared.loader.spray(emitter_info_id));
                self.destroy_emitter(emitter_id, shared);
                spray.inspect(|spray| self.start_emitter(emitter_id, spray, part_index, offset.origin, shared));
            }
            Hook::DestroyParticle { emitter_id } => self.destroy_emitter(emitter_id, shared),
            Hook::StopParticle { emitter_id } => {
                self.emitter(emitter_id).inspect(|&at| shared.effects.stop(self.emitters[at].1, shared.now));
            }
            Hook::Transparent { .. } | Hook::TransparentPart { .. } if self.has(state::CLOAKED) => {}
            Hook::DefaultScript => self.play_default_script(shared.now),
            Hook::DefaultScriptPart { part_index } => shared.prompts.push((self.guid, part_index)),
            Hook::CallScript { pes, pause } => {
                self.cues.put_off(Cue::Script(pes), shared.now, pause * self.random.random::<f32>());
            }
            _ => {
                let parts = self
                    .records
                    .as_ref()
                    .and_then(|records| records.model.as_ref())
                    .map_or(0, |model| model.parts.len());
                self.tints.apply(hook, parts, shared.now);
            }
        }
        Poll::Ready(())
    }

    pub(crate) fn play_default_script(&mut self, now: f64) {
        if let Some((effect, intensity)) = self.facts.default_script {
            self.cues.put_off(Cue::Effect { effect, intensity }, now, 0.0);
        }
    }

    fn set_state(&mut self, bit: u32, is_set: bool) {
        self.facts.state = self.facts.state & !bit | if is_set { bit } else { 0 };
    }

    /// As a change of appearance, so that the new part takes the object's colours.
    fn swap_part(&mut self, index: u8, model: u32) {
        let swaps = &mut self.facts.appearance.parts;
        if swaps.iter().rfind(|swap| swap.0 == index) != Some(&(index, model)) {
            swaps.retain(|swap| swap.0 != index);
            swaps.push((index, model));
            self.needs_records = true;
        }
    }

    fn sound_from_table(&self, key: u32, volume: f32, shared: &mut Shared<'_>) {
        if let Some(table) = self.records.as_ref().map(|records| records.sound_table).filter(|&table| table != 0) {
            self.sound(Sound::Table { table, key }, volume, 1.0, shared);
        }
    }

    fn sound(&self, sound: Sound, volume: f32, probability: f32, shared: &mut Shared<'_>) {
        if self.is_in_scene {
            shared.sounds.offer(SoundRequest {
                sound,
                position: self.trajectory.shown().position(),
                volume,
                probability,
            });
        }
    }
}
