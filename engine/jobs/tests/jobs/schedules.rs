use std::sync::atomic::AtomicUsize;
use std::thread::{self, ThreadId};
use std::time::Duration;

use storm_jobs::{Forks, Pool, Schedule, jobs};

use crate::{WORKER_COUNTS, meet, panic_message};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sums {
    seed: u64,
    left: u64,
    right: u64,
    total: u64,
    is_odd: bool,
}

jobs! {
    impl for Sums {
        "start" => mix(&total, &mut seed),
        "left" => mix(&seed, &mut left),
        "right" => mix(&seed, &mut right),
        "parity" => parity(&right, &mut is_odd),
        "odd" if is_odd => mix(&left, &mut total),
        "again" => mix(&seed, &mut r#left),
        "join" => mix(&right, &mut total),
    }
}

/// Another job has time to come between its reading and its writing.
fn mix(from: &u64, into: &mut u64) {
    let before = *into;
    thread::yield_now();
    *into = (before ^ from).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) + 1;
}

fn parity(number: &u64, is_odd: &mut bool) {
    *is_odd = number % 2 == 1;
}

#[test]
fn the_result_is_that_of_the_calls_in_order_however_it_forks() {
    for pool in WORKER_COUNTS.map(Pool::new) {
        let (mut schedule, [mut sums, mut plain]) = (Schedule::of::<Sums>(), [Sums::default(); 2]);
        for forks in [Forks::Always, Forks::Never, Forks::Always, Forks::WhenTheyPay].repeat(40) {
            let Sums { seed, left, right, total, is_odd } = &mut plain;
            mix(total, seed);
            mix(seed, left);
            mix(seed, right);
            parity(right, is_odd);
            if *is_odd {
                mix(left, total);
            }
            mix(seed, left);
            mix(right, total);
            schedule.forks = forks;
            schedule.run(&mut sums, &pool);
            assert_eq!(sums, plain);
            assert!(sums.is_odd || schedule.timings().any(|timing| timing == ("odd", Duration::ZERO)));
        }
    }
}

#[test]
fn edges_follow_from_the_data_and_none_is_implied_by_others() {
    let dot = Schedule::of::<Sums>().to_dot_with(&[Duration::ZERO; 7]).replace(", color=red, penwidth=2", "");
    let mut edges = Vec::from_iter(dot.lines().filter(|line| line.contains("->")).map(str::trim));
    edges.sort_unstable();
    let expected = [
        r#"0 -> 1 [label="seed"];"#,
        r#"0 -> 2 [label="seed"];"#,
        r#"1 -> 4 [label="left"];"#,
        r#"2 -> 3 [label="right"];"#,
        r#"3 -> 4 [label="is_odd"];"#,
        r#"4 -> 5 [label="left"];"#,
        r#"4 -> 6 [label="total"];"#,
    ];
    assert_eq!(edges, expected);
}

struct Meeting {
    arrived: AtomicUsize,
    expected: usize,
    first: Option<ThreadId>,
    second: Option<ThreadId>,
}

jobs! {
    impl for Meeting {
        "first" => attend(&arrived, &expected, &mut first),
        "second" => attend(&arrived, &expected, &mut second),
    }
}

fn attend(arrived: &AtomicUsize, expected: &usize, who: &mut Option<ThreadId>) {
    assert!(*expected > 0, "nobody is expected");
    meet(arrived, *expected);
    *who = Some(thread::current().id());
}

fn hold(schedule: &mut Schedule, expected: usize, pool: &Pool) -> [Option<ThreadId>; 2] {
    let mut meeting = Meeting { arrived: 0.into(), expected, first: None, second: None };
    schedule.run(&mut meeting, pool);
    [meeting.first, meeting.second]
}

#[test]
fn readers_of_one_field_stay_on_the_caller_until_it_forks_and_then_run_at_once() {
    let (mut schedule, pool) = (Schedule::of::<Meeting>(), Pool::new(2));
    assert_eq!((hold(&mut schedule, 1, &pool), schedule.has_forked()), ([Some(thread::current().id()); 2], false));
    schedule.forks = Forks::Always;
    assert_eq!(panic_message(|| _ = hold(&mut schedule, 0, &pool)), "nobody is expected");
    let [first, second] = hold(&mut schedule, 2, &pool);
    assert!(first != second && schedule.has_forked());
}

#[test]
fn a_schedule_refuses_the_jobs_of_another_struct() {
    let message = panic_message(|| _ = hold(&mut Schedule::of::<Sums>(), 1, &Pool::new(1)));
    assert_eq!(message, "this schedule is for other jobs");
}
