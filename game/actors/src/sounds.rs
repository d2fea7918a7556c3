//! Sounds on their way to whoever plays them.

use storm_geometry::Position;

use crate::SoundRequest;

/// Beyond this many sounds that have not been taken, only the nearest are kept.
const MOST_SOUNDS: usize = 64;

/// The sounds that are waiting to be taken.
pub(crate) struct Sounds {
    requests: Vec<SoundRequest>,
    pub(crate) listener: Position,
}

impl Sounds {
    pub(crate) fn new() -> Self {
        Self { requests: Vec::with_capacity(MOST_SOUNDS), listener: Position::default() }
    }

    pub(crate) fn take(&mut self) -> impl Iterator<Item = SoundRequest> {
        self.requests.drain(..)
    }

    pub(crate) fn offer(&mut self, request: SoundRequest) {
        if self.requests.len() < MOST_SOUNDS {
            return self.requests.push(request);
        }
        let Position { cell, point } = self.listener;
        let distance = |request: &SoundRequest| (request.position.seen_from(cell.landblock()) - point).mag_sq();
        let farthest = self.requests.iter_mut().max_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(farthest) = farthest.filter(|farthest| distance(farthest) > distance(&request)) {
            *farthest = request;
        }
    }
}
