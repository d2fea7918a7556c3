use storm_animation::ScriptQueue;
use storm_dat::{Hook, HookKind, PhysicsScript, PhysicsScriptTable, ScriptChoice, ScriptStep};

use crate::library;

#[test]
fn scripts_play_in_order_of_time_and_one_after_another() {
    let step = |(start_time, id)| ScriptStep { start_time, hook: Hook { direction: 0, kind: HookKind::Sound { id } } };
    let script = PhysicsScript { id: 0x3300_0001, script_data: [(1.0, 3), (0.0, 1), (0.5, 2)].map(step).into() };
    let (library, _folder) = library(|portal| portal.insert(&script));
    let mut queue = ScriptQueue::default();
    (0..2).for_each(|_| queue.push(library.script(script.id).unwrap()));
    let fired = [0.0, 0.4, 0.8, 0.4, 0.5].map(|seconds| {
        let mut ids = Vec::new();
        queue.advance(seconds, |hook| ids.extend(if let HookKind::Sound { id } = hook { Some(*id) } else { None }));
        ids
    });
    assert_eq!(fired, [&[1][..], &[], &[2, 3, 1], &[2], &[3]]);
    assert!(queue.is_empty());
}

#[test]
fn a_table_gives_the_first_script_that_is_strong_enough() {
    let choices =
        |all: &[(f32, u32)]| all.iter().map(|&(r#mod, script_id)| ScriptChoice { r#mod, script_id }).collect();
    let script_table = vec![(4, choices(&[(0.5, 1), (1.0, 2)])), (4, choices(&[(9.0, 3)]))];
    let (library, _folder) = library(|portal| portal.insert(&PhysicsScriptTable { id: 0x3400_0001, script_table }));
    let table = library.script_table(0x3400_0001).unwrap();
    let chosen = [(4, 0.0), (4, 0.5), (4, 1.0), (4, 1.1), (5, 0.0)].map(|(effect, mod_)| table.choose(effect, mod_));
    assert_eq!(chosen, [Some(1), Some(1), Some(2), None, None]);
}
