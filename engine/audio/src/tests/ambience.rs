use storm_dat::*;

use super::*;

const WIND: AmbientSound = AmbientSound { s_type: 70, volume: 0.8, base_chance: 0.0, min_rate: 1.0, max_rate: 1.0 };
const BIRD: AmbientSound = AmbientSound { s_type: 71, volume: 1.0, base_chance: 1.0, min_rate: 1.5, max_rate: 2.5 };

/// Wind at 500 Hz on the home landblock and west of it, and birds at 800 Hz from its eastern border on.
pub(super) fn coast() -> (Audio, Recorder, TempDir) {
    let (dats, folder) = dats(|portal, cell| {
        let node = |key, id| {
            let entries = vec![SoundEntry { id, priority: 0.0, probability: 1.0, volume: 1.0 }];
            SoundNode { key, entries, children: vec![] }
        };
        portal.insert(&SoundTable {
            id: TABLE,
            children: vec![node(70, TONE), node(71, TONE + 1)],
            ..Default::default()
        });
        portal.insert(&tone(TONE + 1, 800.0));
        for (east, north) in (-1..=2).flat_map(|east| (-1..=1).map(move |north| (east, north))) {
            let word = if east <= 0 { 0 } else { 1 << 2 | 2 << 11 };
            let id = HOME.step(east, north).unwrap().terrain_id();
            cell.insert(&LandBlock { id, has_objects: false, terrain: [word; 81], height: [0; 81] });
        }
    });
    let stb_desc = [BIRD, WIND].map(|sound| AmbientTable { stb_id: TABLE, ambient_sounds: vec![sound] }).into();
    let scene_types = [1, 0].map(|stb_index| SceneType { stb_index, scenes: vec![] }).into();
    let terrains = [vec![0], vec![u32::MAX, 9, 1]].map(|scene_types| TerrainType { scene_types, ..Default::default() });
    let region = Region {
        sound_info: Some(SoundInfo { stb_desc }),
        scene_info: Some(SceneInfo { scene_types }),
        terrain_info: TerrainInfo { terrain_types: terrains.into(), ..Default::default() },
        ..Default::default()
    };
    let (audio, recorder) = recorded(dats, &region);
    (audio, recorder, folder)
}

/// The samples of each tenth of a second.
fn stay(audio: &mut Audio, recorder: &mut Recorder, east: f32, underground: bool, tenths: usize) -> Vec<Vec<[f32; 2]>> {
    let tenth = |_| {
        audio.listen(at(east, 0.0), Vec3::unit_y(), underground, 0.1001);
        record(recorder, 0.1)
    };
    (0..tenths).map(tenth).collect()
}

#[test]
fn a_continuous_sound_has_its_share_of_the_land() {
    // At 84 m the listener is midway between the last windy row of vertices and the first with birds.
    for (east, wanted) in [(-50.0, 0.4), (84.0, 0.2), (260.0, 0.0)] {
        let (mut audio, mut recorder, _folder) = coast();
        for tenth in stay(&mut audio, &mut recorder, east, false, 35) {
            assert_near(level(&tenth[240..4560], 500.0).map(|ear| if ear < 0.002 { 0.0 } else { ear }), [wanted; 2]);
        }
    }
}

#[test]
fn an_occasional_sound_comes_from_its_terrain() {
    let calls = |east| {
        let (mut audio, mut recorder, _folder) = coast();
        let tenths = stay(&mut audio, &mut recorder, east, false, 2000);
        let levels: Vec<_> = tenths.iter().map(|tenth| level(&tenth[1920..2880], 800.0)).collect();
        let starts = levels.windows(2).filter(|pair| pair[0][1] < 0.0002 && pair[1][1] >= 0.0002);
        starts.map(|pair| pair[1]).collect::<Vec<_>>()
    };
    assert!(calls(-50.0).is_empty());
    // Of about 100 turns, half are taken on the border and all inland; a few calls are too far off to hear.
    let (border, inland) = (calls(84.0), calls(260.0));
    assert!((30..=60).contains(&border.len()) && (80..=105).contains(&inland.len()));
    assert!(border.iter().all(|[left, right]| right >= left) && inland.iter().any(|[left, right]| right < left));
}

#[test]
fn the_land_is_silent_underground() {
    let (mut audio, mut recorder, _folder) = coast();
    assert!(!is_silent(&stay(&mut audio, &mut recorder, 84.0, false, 1)[0]));
    assert!(stay(&mut audio, &mut recorder, 84.0, true, 40)[5..].iter().all(|tenth| is_silent(tenth)));
    assert_near(level(&stay(&mut audio, &mut recorder, 84.0, false, 1)[0], 500.0), [0.2; 2]);
}
