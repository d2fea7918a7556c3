//! Decodes each record once, for as long as anything holds it.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use storm_dat::{Dats, Record};

use crate::{Animation, MotionTable, Script, ScriptTable, Source};

/// Its lock is held while the record is decoded, so that a crowd arriving together decodes its table once.
type Slot<T> = Arc<Mutex<Weak<T>>>;

struct Shelf<T>(Mutex<FxHashMap<u32, Slot<T>>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shelf<T> {
    fn get<R: Record>(&self, dats: &Dats, id: u32, make: impl FnOnce(R) -> T) -> Option<Arc<T>> {
        let slot = (id != 0).then(|| self.slot(id))?;
        let mut held = slot.lock();
        held.upgrade().or_else(|| {
            let made = Arc::new(make(dats.get(id).inspect_err(|error| tracing::warn!("{error}")).ok()?));
            *held = Arc::downgrade(&made);
            Some(made)
        })
    }

    fn slot(&self, id: u32) -> Slot<T> {
        let mut slots = self.0.lock();
        if slots.len() == slots.capacity() {
            slots.retain(|_, slot| Arc::strong_count(slot) > 1 || slot.lock().strong_count() > 0);
            // Otherwise a table that stays nearly full would be swept for every record.
            let kept = slots.len();
            slots.reserve(kept);
        }
        slots.entry(id).or_default().clone()
    }
}

/// Shares decoded records, and forgets each when its last user lets go.
///
/// A getter reads the dats, so it is for background jobs. It gives `None` for id 0, and with a warning for a record
/// that is missing or broken.
pub struct Library {
    dats: Arc<Dats>,
    animations: Shelf<Animation>,
    motion_tables: Shelf<MotionTable>,
    scripts: Shelf<Script>,
    script_tables: Shelf<ScriptTable>,
    sources: Shelf<Source>,
}

impl Library {
    /// With nothing decoded.
    pub fn new(dats: Arc<Dats>) -> Self {
        Self {
            dats,
            animations: Shelf::default(),
            motion_tables: Shelf::default(),
            scripts: Shelf::default(),
            script_tables: Shelf::default(),
            sources: Shelf::default(),
        }
    }

    /// An Animation.
    pub fn animation(&self, id: u32) -> Option<Arc<Animation>> {
        self.animations.get(&self.dats, id, Animation::new)
    }

    /// A MotionTable with all its animations.
    pub fn motion_table(&self, id: u32) -> Option<Arc<MotionTable>> {
        self.motion_tables.get(&self.dats, id, |record| MotionTable::new(&record, |id| self.animation(id)))
    }

    /// A PhysicsScript.
    pub fn script(&self, id: u32) -> Option<Arc<Script>> {
        self.scripts.get(&self.dats, id, Script::new)
    }

    /// A PhysicsScriptTable.
    pub fn script_table(&self, id: u32) -> Option<Arc<ScriptTable>> {
        self.script_tables.get(&self.dats, id, ScriptTable)
    }

    /// A ParticleEmitter.
    pub fn source(&self, id: u32) -> Option<Arc<Source>> {
        self.sources.get(&self.dats, id, Source::new)
    }
}
