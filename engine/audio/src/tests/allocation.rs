use storm_testkit::heap::{self, allocations};

use super::*;
use crate::Source;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

#[test]
fn the_caller_never_allocates_and_the_mixer_only_to_start_a_sound() {
    let (mut audio, mut recorder, _folder) = ambience::coast();
    let (mut samples, mut allocating_frames) = ([[0.0; 2]; 480], 0);
    for frame in 0..300 {
        let asked = allocations(|| {
            audio.listen(at(frame as f32 * -0.1 - 30.0, 0.0), Vec3::unit_y(), false, 0.01);
            if frame == 150 {
                audio.play(Source::Wave(TONE), at(-40.0, 0.0), 1.0, 1.0);
                audio.set_volume(0.5);
            }
        });
        assert_eq!(asked, 0);
        allocating_frames += usize::from(allocations(|| recorder.record(&mut samples)) > 0);
    }
    // Three gusts of wind and the tone.
    assert_eq!(allocating_frames, 4);
}
