//! The heap's measurements, on which the tests of several crates rest.

use std::hint::black_box;
use storm_testkit::heap::{self, capped};

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

#[test]
fn allocations_are_counted() {
    let (_kept, used) = heap::measure(|| {
        assert_eq!(heap::allocations(|| drop(black_box(vec![1_u8; 100]))), 1);
        black_box(vec![1_u8; 10])
    });
    assert_eq!((used.allocations, used.bytes, used.held, used.peak), (2, 110, 10, 100));
}

#[test]
#[should_panic(expected = "over the cap")]
fn the_cap_is_enforced() {
    capped(1000, || black_box(vec![1_u8; 1001]));
}
