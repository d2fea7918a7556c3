//! A real window, under a driver that misbehaves as real ones do.

mod desk;
mod driver;
mod painting;

use ash::vk;
use storm_testkit::heap;

use self::desk::{BACKGROUND, Desk};
use self::driver::{driver, seen};
use crate::RenderError;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

#[test]
fn the_window_is_only_drawn_to_and_every_target_has_its_own_memory() {
    let mut desk = Desk::new();
    desk.expect([([0, 0], BACKGROUND), ([63, 47], BACKGROUND)]);
    // Colour and depth, of one pixel at the start and then at the window's size.
    assert_eq!((seen().swapchain_usage, seen().dedicated_allocations), (vk::ImageUsageFlags::COLOR_ATTACHMENT, 4));
    desk.close();
}

#[test]
fn frames_go_on_while_the_window_has_no_image() {
    let mut desk = Desk::new();
    driver(|it| it.has_no_image = true);
    (0..10).for_each(|_| assert!(!desk.frame().unwrap()));
    assert_eq!(seen().image_wait, 1_000_000_000);
    driver(|it| it.has_no_image = false);
    desk.show(3);
    assert_eq!(seen().swapchains, 1);
    desk.close();
}

#[test]
fn suboptimal_is_believed_once_and_out_of_date_always() {
    let mut desk = Desk::new();
    let mut swapchains_after = |frames: u32, outcome: vk::Result| {
        driver(|it| it.presenting = Some(outcome));
        desk.show(frames);
        seen().swapchains
    };
    assert_eq!(swapchains_after(150, vk::Result::SUBOPTIMAL_KHR), 2);
    assert_eq!([vk::Result::SUCCESS, vk::Result::SUBOPTIMAL_KHR].map(|outcome| swapchains_after(3, outcome)), [2; 2]);
    assert_eq!(swapchains_after(150, vk::Result::SUCCESS), 2);
    assert_eq!(swapchains_after(3, vk::Result::SUBOPTIMAL_KHR), 3);
    assert_eq!(swapchains_after(3, vk::Result::ERROR_OUT_OF_DATE_KHR), 5);
    desk.close();
}

#[test]
fn a_lost_surface_is_made_anew_until_that_is_hopeless() {
    let mut desk = Desk::new();
    driver(|it| it.lost_surfaces = 1);
    desk.show(1);
    driver(|it| it.presenting = Some(vk::Result::ERROR_SURFACE_LOST_KHR));
    desk.show(1);
    driver(|it| it.presenting = None);
    desk.show(1);
    assert_eq!(seen().surfaces, 3);

    driver(|it| it.lost_surfaces = 6);
    assert!(!desk.frame().unwrap() && (0..6).any(|_| desk.frame().unwrap()));
    desk.expect([([9, 9], BACKGROUND)]);

    driver(|it| it.lost_surfaces = u32::MAX);
    assert!(matches!((0..1000).find_map(|_| desk.frame().err()), Some(RenderError::WindowLost)));
    desk.close();
}

#[test]
fn a_lost_device_says_so_and_another_renderer_can_take_over_its_window() {
    let mut desk = Desk::new();
    driver(|it| it.is_lost = true);
    assert!(matches!(desk.frame(), Err(RenderError::DeviceLost)));
    desk.close();
    assert_eq!((seen().devices_destroyed, seen().images), (1, 0));
    driver(|it| it.is_lost = false);
    desk.open();
    desk.close();
}

#[test]
fn a_device_that_never_answers_counts_as_lost_and_is_not_touched_again() {
    let mut desk = Desk::new();
    let before = seen();
    driver(|it| it.is_hung = true);
    (0..3).for_each(|_| assert!(matches!(desk.frame(), Err(RenderError::DeviceLost))));
    desk.close();
    assert_eq!(seen(), before);
}
