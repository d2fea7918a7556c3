use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use storm_audio::Source;

use crate::*;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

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
