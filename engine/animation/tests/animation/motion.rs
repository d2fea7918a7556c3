use std::f32::consts::{FRAC_1_SQRT_2, PI};
use std::sync::Arc;

use storm_animation::command::*;
use storm_animation::{Animator, Command, Library, Motion};
use storm_dat::{AnimData, AnimFrame, Animation, Frame, Hook, HookKind, MotionData, MotionTable};
use storm_geometry::Pose;
use tempfile::TempDir;
use ultraviolet::Vec3;

use crate::{assert_near, library};

const TABLE: u32 = 0x0900_0001;
const FILM: u32 = 0x0300_0001;
const TWIST: u32 = 0x0300_0002;
const MISSING: u32 = 0x0300_0003;
const SWORD: u16 = 0x3E;
const BOW: u16 = 0x3F;
const SIT: u16 = 0x13;
const WAVE: u16 = 0x87;

fn at(x: f32, y: f32) -> Frame {
    Frame { origin: Vec3::new(x, y, 0.0), ..Frame::default() }
}

/// Frame n has its one part at x = n, moves the object n cm forwards, and has hooks that name it for each direction.
fn film() -> Animation {
    let hook = |direction: i32, id: u32| Hook { direction, kind: HookKind::Sound { id } };
    let frame = |n: u32| AnimFrame { frames: vec![at(n as f32, 0.0)], hooks: vec![hook(1, n), hook(-1, 1000 + n)] };
    let pos_frames = Some((0..100).map(|n| at(0.0, n as f32 / 100.0)).collect());
    Animation { id: FILM, flags: 2, num_parts: 1, pos_frames, part_frames: (0..100).map(frame).collect() }
}

/// Two parts. The second frame is a quarter turn to the left, stored with the far sign and twice too long.
fn twist() -> Animation {
    let turned =
        Frame { origin: Vec3::unit_z(), orientation: [-1.0, 0.0, 0.0, -1.0].map(|part| part * 2.0 * FRAC_1_SQRT_2) };
    let part_frames = [Frame::default(), turned].map(|frame| AnimFrame { frames: vec![frame; 2], hooks: Vec::new() });
    Animation { id: TWIST, flags: 0, num_parts: 2, pos_frames: None, part_frames: part_frames.into() }
}

/// At 10 frames a second.
fn clip(low_frame: i32, high_frame: i32) -> MotionData {
    MotionData { anims: vec![AnimData { anim_id: FILM, low_frame, high_frame, framerate: 10.0 }], ..Default::default() }
}

fn table() -> MotionTable {
    let key = |style: u16, command: u16| u32::from(style) << 16 | u32::from(command);
    let turning = MotionData { omega: Some(Vec3::new(0.0, 0.0, -1.5)), ..Default::default() };
    let mut run = clip(98, 500);
    run.anims.insert(0, AnimData { anim_id: MISSING, ..run.anims[0] });
    let from_peace = [
        (0x4500_0005, clip(20, 21)),
        (0x1300_0087, clip(40, 42)),
        (0x8000_003E, clip(50, 50)),
        (0x8000_003F, clip(52, 52)),
    ];
    MotionTable {
        id: TABLE,
        default_style: 0x8000_003D,
        style_defaults: [0x8000_003D, 0x8000_003E, 0x8000_003F].map(|style| (style, 0x4100_0003)).into(),
        cycles: vec![
            (key(PEACE, READY), clip(0, 0)),
            (key(PEACE, WALK), clip(10, 13)),
            (key(PEACE, RUN), MotionData { velocity: Some(Vec3::new(2.0, 0.0, 0.0)), ..run }),
            (key(PEACE, TURN_RIGHT), MotionData { bitfield: 2, anims: clip(70, 70).anims, ..turning.clone() }),
            (key(PEACE, SIT), MotionData { bitfield: 3, ..clip(80, 80) }),
            (key(SWORD, READY), clip(60, 60)),
            (key(BOW, READY), clip(62, 62)),
        ],
        modifiers: vec![(key(0, TURN_RIGHT), turning)],
        links: vec![
            (key(PEACE, READY), from_peace.into()),
            (key(PEACE, WALK), vec![(0x4100_0003, clip(30, 31))]),
            (key(SWORD, READY), vec![(0x8000_003D, clip(51, 51))]),
        ],
    }
}

fn fixture() -> (Library, TempDir) {
    library(|portal| {
        [film(), twist()].iter().for_each(|animation| portal.insert(animation));
        portal.insert(&table());
    })
}

fn forward(id: u16, speed: f32) -> Motion {
    Motion { forward: Some(Command { id, speed }), ..Motion::default() }
}

/// Already in the cycle of `motion`.
fn doing(motion: Motion) -> Animator {
    let mut animator = Animator::new(fixture().0.motion_table(TABLE).unwrap());
    animator.set_motion(&motion);
    animator.skip_links();
    animator
}

/// The frames that are shown from now on, at one every `seconds`.
fn frames<const N: usize>(animator: &mut Animator, seconds: f32) -> [i32; N] {
    animator.advance(seconds / 1000.0, |_| {});
    std::array::from_fn(|_| {
        let frame = animator.part(0).unwrap().origin.x.round() as i32;
        animator.advance(seconds, |_| {});
        frame
    })
}

#[test]
fn links_lead_to_cycles_and_back() {
    let mut animator = doing(Motion::default());
    animator.set_motion(&forward(WALK, 1.0));
    assert_eq!(frames(&mut animator, 0.1), [20, 21, 10, 11, 12, 13, 10]);
    animator.set_motion(&forward(WALK, 2.0));
    assert_eq!(frames(&mut animator, 0.05), [11, 12, 13, 10], "the same cycle only changes pace");
    animator.set_motion(&Motion::default());
    assert_eq!(frames(&mut animator, 0.1), [30, 31, 0, 0]);
}

#[test]
fn going_backwards_plays_the_opposite_links_backwards() {
    let mut animator = doing(Motion::default());
    animator.set_motion(&forward(0x06, 1.0));
    assert_eq!(frames(&mut animator, 0.1 / 0.65), [31, 30, 13, 12, 11, 10, 13]);
    animator.set_motion(&forward(WALK, 1.0));
    assert_eq!(frames(&mut animator, 0.1), [21, 20, 20, 21, 10], "by way of standing");
}

#[test]
fn without_a_link_it_goes_by_way_of_rest_and_frames_past_the_end_are_capped() {
    let mut animator = doing(forward(WALK, 1.0));
    animator.set_motion(&forward(RUN, 1.0));
    assert_eq!(frames(&mut animator, 0.1), [30, 31, 98, 99, 98]);
}

#[test]
fn actions_go_out_and_back() {
    let mut animator = doing(forward(WALK, 1.0));
    animator.act(Command::new(WAVE));
    assert_eq!(frames(&mut animator, 0.1), [30, 31, 40, 41, 42, 20, 21, 10]);
    let mut animator = doing(Motion::default());
    animator.act(Command::new(0x199));
    animator.set_motion(&forward(WAVE, 2.0));
    assert_eq!(frames(&mut animator, 0.05), [40, 41, 42, 0]);
}

#[test]
fn stances_change_by_way_of_the_default_and_borrow_its_cycles() {
    let mut animator = doing(Motion { style: SWORD, ..Motion::default() });
    animator.set_motion(&Motion { style: BOW, ..Motion::default() });
    assert_eq!(frames(&mut animator, 0.1), [51, 52, 62, 62]);
    animator.set_motion(&Motion { style: 0x44, ..forward(WALK, 1.0) });
    assert_eq!(frames(&mut animator, 0.1), [10, 11]);
}

#[test]
fn tapping_a_key_does_not_pile_up_links() {
    let mut animator = doing(Motion::default());
    for _ in 0..10 {
        [Motion::default(), forward(WALK, 1.0)].iter().for_each(|motion| animator.set_motion(motion));
    }
    assert_eq!(frames(&mut animator, 0.1), [20, 21, 10, 11]);
}

#[test]
fn a_cycle_travels_as_far_as_in_the_original_at_any_frame_rate() {
    for steps in [1, 3, 100] {
        let travel = |motion: Motion| {
            let mut animator = doing(motion);
            (0..steps).fold(Pose::default(), |all, _| all.compose(&animator.advance(0.8 / steps as f32, |_| {}))).origin
        };
        // Twice round. Forwards, frames 10, 11 and 12 are left behind and 10 is started on: 43 cm.
        assert_near(travel(forward(WALK, 1.0)), [0.0, 0.86, 0.0]);
        // Backwards, 13, 12 and 11 are left behind and 10 is ended on: 46 cm.
        assert_near(travel(forward(WALK, -1.0)), [0.0, -0.92, 0.0]);
        // 12 frames of 98 cm, and 2 m/s times 1.5 sideways.
        assert_near(travel(forward(RUN, 1.5)), [2.4, 11.76, 0.0]);
    }
}

#[test]
fn hooks_fire_for_their_direction_and_never_on_the_last_frame() {
    let fired = |speed: f32| {
        let mut ids = Vec::new();
        doing(forward(WALK, speed))
            .advance(0.55, |hook| ids.extend(if let HookKind::Sound { id } = hook { Some(*id) } else { None }));
        ids
    };
    assert_eq!(fired(1.0), [10, 11, 12, 10]);
    assert_eq!(fired(-1.0), [1013, 1012, 1011, 1013]);
}

#[test]
fn turning_is_a_cycle_when_standing_and_a_modifier_when_walking() {
    let turned = |motion: Motion, id: u16| {
        let mut animator = doing(Motion { turn: Some(Command::new(id)), ..motion });
        (frames::<1>(&mut animator, 0.1)[0], animator.advance(PI / 3.0, |_| {}).heading().round() as i32)
    };
    // 1.5 radians a second for a third of pi seconds is a right angle.
    assert_eq!(turned(Motion::default(), TURN_RIGHT), (70, 90));
    assert_eq!(turned(forward(WALK, 1.0), 0x0E), (10, 270));
    assert_eq!(turned(forward(SIT, 1.0), TURN_RIGHT), (80, 0), "this cycle forbids modifiers");
}

#[test]
fn some_cycles_are_entered_only_from_rest() {
    let mut animator = doing(forward(WALK, 1.0));
    animator.set_motion(&forward(SIT, 1.0));
    assert_eq!(frames(&mut animator, 0.1), [10, 11]);
}

#[test]
fn poses_are_blended_the_short_way_and_surplus_parts_are_left_alone() {
    let mut animator = Animator::looping(fixture().0.animation(TWIST).unwrap());
    for (frames, height, heading) in [(0.5, 0.5, 315.0), (0.5, 1.0, 270.0), (0.5, 0.5, 315.0)] {
        animator.advance(frames / 30.0, |_| {});
        let pose = animator.part(1).unwrap();
        assert_near(pose.origin, [0.0, 0.0, height]);
        assert!((pose.heading() - heading).abs() < 0.01, "{}", pose.heading());
        assert_eq!(animator.part(2), None);
    }
}

#[test]
fn records_are_shared_while_held_and_freed_after() {
    let (library, _folder) = fixture();
    let table = library.motion_table(TABLE).unwrap();
    let film = Arc::downgrade(&library.animation(FILM).unwrap());
    assert!(Arc::ptr_eq(&table, &library.motion_table(TABLE).unwrap()) && film.upgrade().is_some());
    drop(table);
    assert!(film.upgrade().is_none() && library.animation(MISSING).is_none());
}
