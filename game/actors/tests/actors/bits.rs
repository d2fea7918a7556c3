//! The bits that a server sets on an object, whatever has loaded yet.

use storm_actors::{Creation, Event, Sound};
use storm_geometry::{behaviour, state};
use storm_physics::{Role, Stance};
use ultraviolet::Vec3;

use crate::records::{Effect, FIRST_SCRIPT, PROBE};
use crate::scene::{PLAYER, Scene, assert_near, beside, town};

const IT: u32 = 0x8000_1000;

fn probe(state: u32) -> Creation {
    Creation {
        state,
        default_script: Some((Effect::Noise as u32, 1.0)),
        ..Creation::new(PROBE, Some(beside([0.0, 0.0, 1.5])))
    }
}

/// A scene in which `creation` has waited for its model for so many frames of 1/15 s.
fn after_waiting(creation: Creation, linear: Vec3, frames: usize) -> Scene {
    let mut scene = Scene::new(1);
    scene.actors.apply(IT, Event::Create(Box::new(creation)));
    scene.actors.apply(IT, Event::Velocity { linear, angular: Vec3::zero() });
    (0..frames).for_each(|_| scene.frame(1.0 / 15.0));
    assert!(scene.live.get(IT).is_none(), "it must not have loaded");
    scene.run(0.0);
    scene
}

fn offset(scene: &Scene) -> Vec3 {
    scene.entity(IT).position.point - town().pose.origin
}

/// Less the town's own.
fn waves(scene: &mut Scene) -> Vec<u32> {
    let here = scene.entity(IT).position.point;
    scene
        .actors
        .take_sounds()
        .filter(|it| (it.position.point - here).mag() < 2.0)
        .filter_map(|it| if let Sound::Wave(id) = it.sound { Some(id) } else { None })
        .collect()
}

#[test]
fn only_what_has_gravity_and_is_free_falls_however_long_its_model_takes() {
    let held = [state::STATIC, state::FROZEN, state::HIDDEN].map(|bit| (state::GRAVITY | bit, 1.5));
    for (state, height) in [(0, 1.5), (state::GRAVITY, 0.0)].into_iter().chain(held) {
        for frames in [0, 1, 10] {
            let mut scene = after_waiting(probe(state), Vec3::zero(), frames);
            scene.run(2.0);
            assert_near(offset(&scene), Vec3::unit_z() * height, 0.02);
            scene.actors.apply(IT, Event::State(state::GRAVITY));
            scene.run(2.0);
            assert_near(offset(&scene), Vec3::zero(), 0.02);
        }
    }
}

#[test]
fn a_bolt_is_as_far_along_as_if_its_model_had_been_there() {
    let [prompt, late] = [0, 6].map(|frames| {
        let mut scene = after_waiting(probe(state::MISSILE), Vec3::unit_x() * 5.0, frames);
        scene.run(1.0 - frames as f32 / 15.0);
        offset(&scene)
    });
    // It is shown up to one sweep behind.
    assert_near(prompt, Vec3::new(5.0, 0.0, 1.5), 5.0 / 15.0);
    assert_near(late, prompt, 0.05);
}

#[test]
fn a_scripted_collision_plays_the_default_script_once() {
    for (bit, sounds) in [(0, vec![]), (state::SCRIPTED_COLLISION, vec![0x0A00_0007, 0x0A00_0008])] {
        let mut scene = after_waiting(probe(state::MISSILE | bit), Vec3::new(5.0, 0.0, -5.0), 0);
        scene.run(0.1);
        assert_eq!(waves(&mut scene), [0; 0]);
        scene.run(2.0);
        assert_eq!(waves(&mut scene), sounds);
    }
}

#[test]
fn hiding_and_unhiding_play_their_scripts_and_a_script_by_id_waits_for_the_model() {
    let mut scene = Scene::new(1);
    scene.actors.apply(IT, Event::Create(Box::new(probe(state::HIDDEN))));
    scene.actors.apply(IT, Event::ScriptById(FIRST_SCRIPT + Effect::Noise as u32));
    scene.frame(0.1);
    scene.run(0.1);
    assert_eq!(waves(&mut scene), [0x76, 0x0A00_0007, 0x0A00_0008]);
    for (state, sounds) in [(state::HIDDEN | state::LIT, vec![]), (0, vec![0x75])] {
        scene.actors.apply(IT, Event::State(state));
        scene.run(0.1);
        assert_eq!(waves(&mut scene), sounds);
    }
}

#[test]
fn hooks_do_not_fade_what_is_cloaked_but_a_server_does() {
    for (state, is_faded) in [(0, true), (state::CLOAKED, false)] {
        let mut scene = after_waiting(probe(state), Vec3::zero(), 0);
        scene.actors.apply(IT, Event::Script { effect: Effect::Fade as u32, intensity: 1.0 });
        scene.run(3.0);
        assert_eq!(scene.entity(IT).parts[0].look.opacity == 0, is_faded);
    }
    let mut scene = after_waiting(probe(0), Vec3::zero(), 0);
    scene.actors.apply(IT, Event::Resize { scale: 2.0, translucency: 0.8 });
    scene.run(0.1);
    assert_eq!((scene.entity(IT).scale, scene.entity(IT).parts[0].look.opacity), (2.0, 51));
}

#[test]
fn the_players_body_has_the_size_and_status_that_it_was_described_with() {
    let gap = |own: Creation, others_bits: u32| {
        let mut scene = Scene::new(1);
        scene.create(PLAYER, own);
        scene.create(IT, Creation::player(town()));
        scene.run(0.1);
        scene.actors.apply(IT, Event::Behaviour(behaviour::PLAYER | others_bits));
        (scene.intent.forward, scene.intent.walk) = (1.0, true);
        scene.run(3.0);
        (town().pose.origin.x - scene.viewer().point.x, scene.player.body().role)
    };
    let human = Creation::player(town());
    let killer = Creation { behaviour: behaviour::PLAYER | behaviour::KILLER, ..human.clone() };
    assert!(gap(human.clone(), behaviour::KILLER).0 < -1.0 && gap(killer.clone(), 0).0 < -1.0);
    let (metres, role) = gap(killer.clone(), behaviour::KILLER);
    assert!((0.95..1.0).contains(&metres) && role == Role::Player(Stance::Killer), "{metres}");
    let (metres, _) = gap(Creation { scale: 0.5, ..killer.clone() }, behaviour::KILLER);
    assert!((0.65..0.75).contains(&metres), "{metres}");
    assert!(gap(Creation { state: state::CREATURE | state::ETHEREAL, ..killer }, behaviour::KILLER).0 < -1.0);
    assert_eq!(gap(Creation { state: state::CREATURE | state::FROZEN, ..human }, 0).0, 3.0);
}
