//! What one survey leaves to the next.

/// Farther objects have no name and no blip, and no key selects them.
pub(crate) const MOST_WATCHED: usize = 256;

pub(crate) struct Watched {
    pub(crate) guid: u32,
    pub(crate) metres: f32,
    pub(crate) may_have_name: bool,
    /// When it was last looked at.
    pub(crate) is_in_sight: bool,
}

pub(crate) struct Sightlines {
    /// Nearest first, as of the last round.
    pub(crate) near: Vec<Watched>,
    /// The guids of those that were in sight, while that list is made anew.
    pub(crate) were_in_sight: Vec<u32>,
    pub(crate) until_round: f32,
    /// The rays that are owed, and whose turn it is.
    pub(crate) rays: (f32, usize),
    /// Where the pointer was, what it was over, and how long ago.
    pub(crate) pointed: (Option<[f32; 2]>, Option<u32>, f32),
}

impl Default for Sightlines {
    fn default() -> Self {
        let (near, were_in_sight) = (Vec::with_capacity(MOST_WATCHED), Vec::with_capacity(MOST_WATCHED));
        Self { near, were_in_sight, until_round: 0.0, rays: (0.0, 0), pointed: (None, None, 0.0) }
    }
}
