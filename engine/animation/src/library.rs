//! Decodes each record once, for as long as anything holds it.

use std::sync::Arc;

use storm_cache::{Cache, Warnings};
use storm_dat::{Dats, Record};

use crate::{Animation, MotionTable, Script, ScriptTable, Source};

/// Shares decoded records, and forgets each when its last user lets go.
///
/// A getter reads the dats, so it is for background jobs. It gives `None` for id 0, and with a warning for a record
/// that is missing or broken.
pub struct Library {
    dats: Arc<Dats>,
    animations: Cache<u32, Animation>,
    motion_tables: Cache<u32, MotionTable>,
    scripts: Cache<u32, Script>,
    script_tables: Cache<u32, ScriptTable>,
    sources: Cache<u32, Source>,
    warnings: Warnings,
}

impl Library {
    /// With nothing decoded.
    pub fn new(dats: Arc<Dats>) -> Self {
        Self {
            dats,
            animations: Cache::while_used(),
            motion_tables: Cache::while_used(),
            scripts: Cache::while_used(),
            script_tables: Cache::while_used(),
            sources: Cache::while_used(),
            warnings: Warnings::default(),
        }
    }

    fn get<R: Record, T>(&self, cache: &Cache<u32, T>, id: u32, make: impl FnOnce(R) -> T) -> Option<Arc<T>> {
        let read = || self.warnings.once(self.dats.get(id)).map(make);
        (id != 0).then(|| cache.get(id, read))?
    }

    /// An Animation.
    pub fn animation(&self, id: u32) -> Option<Arc<Animation>> {
        self.get(&self.animations, id, Animation::new)
    }

    /// A MotionTable with all its animations.
    pub fn motion_table(&self, id: u32) -> Option<Arc<MotionTable>> {
        self.get(&self.motion_tables, id, |record| MotionTable::new(&record, |id| self.animation(id)))
    }

    /// A PhysicsScript.
    pub fn script(&self, id: u32) -> Option<Arc<Script>> {
        self.get(&self.scripts, id, Script::new)
    }

    /// A PhysicsScriptTable.
    pub fn script_table(&self, id: u32) -> Option<Arc<ScriptTable>> {
        self.get(&self.script_tables, id, ScriptTable)
    }

    /// A ParticleEmitter.
    pub fn source(&self, id: u32) -> Option<Arc<Source>> {
        self.get(&self.sources, id, Source::new)
    }
}
