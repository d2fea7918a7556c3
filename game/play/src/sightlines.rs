//! What one survey leaves to the next.

/// Farther objects have no name and no blip.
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
    /// The rays that are yet to be cast.
    pub(crate) rays_owed: f32,
    /// Which of those that may have a name was looked at last.
    pub(crate) turn: usize,
    pub(crate) pointing: Pointing,
}

/// What the pointer was last found to be over.
#[derive(Default)]
pub(crate) struct Pointing {
    pub(crate) pointer: Option<[f32; 2]>,
    pub(crate) found: Option<u32>,
    /// In seconds.
    pub(crate) age: f32,
}

impl Default for Sightlines {
    fn default() -> Self {
        let (near, were_in_sight) = (Vec::with_capacity(MOST_WATCHED), Vec::with_capacity(MOST_WATCHED));
        Self { near, were_in_sight, until_round: 0.0, rays_owed: 0.0, turn: 0, pointing: Pointing::default() }
    }
}
