//! Detail textures, and clip maps that blend.

use storm_assets::Cover;
use storm_dat::{Region, RenderSurface, TexMerge};
use storm_geometry::ObjectId;
use storm_testkit::damage::edit;

use super::*;

/// A house with open doors in full light, with what each pixel shows, after `change` to the region's textures.
fn house(stress: &Studio, change: impl FnOnce(&mut TexMerge)) -> (Picture, Vec<Shown>) {
    let folder = tempfile::tempdir().unwrap();
    edit(&stress.land.dats, folder.path(), Region::ID, |region: &mut Region| {
        change(&mut region.terrain_info.land_surfaces.tex_merge)
    });
    let mut studio = Studio::open(folder.path());
    let (land, place) = (studio.land.clone(), stress.place("spanning-statics"));
    let camera = aim(&mut studio.engine, &place, None, 60.0, SIZE).unwrap();
    let referee = Referee::new(&land, &studio.engine).unwrap();
    studio.judge(&referee, camera);
    let Studio { engine, .. } = &mut studio;
    engine.sight.lists.atmosphere.ambient = Vec3::one();
    engine.begin().unwrap();
    engine.renderer.record(&engine.sight.lists, &engine.pool).unwrap();
    let picture = engine.renderer.read_back().unwrap();
    (picture.clone(), super::super::compare::drawn(engine, &picture).into_iter().map(|(shown, _)| shown).collect())
}

#[test]
fn the_second_ground_textures_detail_lies_on_shells_and_the_thirds_on_rooms() {
    let mut stress = Studio::stress();
    // In full light, red stays as it is, green is halved, and blue grows by a half.
    let detail = stress.land.region.terrain_info.land_surfaces.tex_merge.terrain_desc[0].terrain_tex.detail_texture_id;
    let (folder, image) =
        (tempfile::tempdir().unwrap(), stress.land.dats.image_of(&stress.land.dats.get(detail).unwrap()));
    edit(&stress.land.dats, folder.path(), image.unwrap().id, |image: &mut RenderSurface| {
        (image.width, image.height, image.source_data) = (1, 1, vec![255, 0, 128, 128]);
    });
    stress.land = Arc::new(Land::open(Arc::new(Dats::open(folder.path()).unwrap())).unwrap());
    let all_but = |lacking: &[usize]| {
        house(&stress, |textures| {
            lacking.iter().for_each(|&it| textures.terrain_desc[it].terrain_tex.detail_texture_id = 0)
        })
    };
    let (plain, shown) = all_but(&[1, 2]);
    for (lacking, is_on_shells) in [(2, true), (1, false)] {
        let (picture, mut counts) = (all_but(&[lacking]).0, [0; 2]);
        for (pixel, shown) in shown.iter().enumerate() {
            let is_detailed = match shown {
                Shown::Surface { object: ObjectId::Building(..), .. } => is_on_shells,
                Shown::Surface { object: ObjectId::Room(_), .. } => !is_on_shells,
                _ => false,
            };
            let [before, after] =
                [&plain, &picture].map(|it| Vec3::from([0, 1, 2].map(|at| f32::from(it.rgba[4 * pixel + at]))));
            let expected = (before * Vec3::new(1.0, 0.5, 1.5)).min_by_component(Vec3::broadcast(255.0));
            let is_right = if is_detailed { (after - expected).abs().component_max() <= 2.0 } else { after == before };
            assert!(is_right, "{shown:?}: {before:?} became {after:?}");
            counts[usize::from(is_detailed)] += 1;
        }
        assert!(counts.iter().all(|&pixels| pixels > 200), "{counts:?}");
    }
}

#[test]
fn a_clip_map_that_adds_shows_the_wall_behind_it_and_hides_a_pane() {
    let mut studio = Studio::stress();
    let (land, place) = (studio.land.clone(), studio.place("glowing-lattice"));
    let mut eye = studio.engine.arrive(&place).unwrap();
    eye.point += Vec3::new(2.75, 0.5, 1.5);
    let referee = Referee::new(&land, &studio.engine).unwrap();
    let picture = studio.judge(&referee, Camera::new(eye, Vec3::unit_y(), 0.6, SIZE));
    let (view, choices) = referee.view(&studio.engine);
    let panes = Vec::from_iter((0..SIZE[0] * SIZE[1]).map(|pixel| {
        let panes = referee.scene.blended_along(&view, &choices, pixel % SIZE[0], pixel / SIZE[0]);
        panes.iter().map(|pane| surface(&land.dats, pane.0).unwrap().color_value.unwrap() & 0xFF_FFFF).sum::<u32>()
    }));
    let ends = referee.scene.cast(&view, &choices, &studio.engine.pool);
    assert_eq!(studio.report.wrong_pixels, 0);

    // The same frame with fewer of its blended draws.
    let Studio { engine, .. } = &mut studio;
    let [unpaned, bare] = [Cover::Blended, Cover::BlendedCutOut].map(|dropped| {
        engine.sight.lists.views_mut()[0].commands.retain(|command| command.cover != dropped);
        engine.begin().unwrap();
        engine.renderer.record(&engine.sight.lists, &engine.pool).unwrap();
        engine.renderer.read_back().unwrap()
    });
    let (colour, mut counts) = (|of: &Picture, pixel: usize| of.rgba.as_chunks::<4>().0[pixel], [0; 3]);
    // At an edge the device may show a bar where the ray passes, or the other way round.
    for pixel in (0..ends.len()).filter(|&pixel| (picture.probes[pixel].depth - ends[pixel].1).abs() < 0.01) {
        let ([drawn, unpaned, bare], is_bar) =
            ([&picture, &unpaned, &bare].map(|it| colour(it, pixel)), ends[pixel].1 < 2.6);
        assert_eq!(unpaned != bare && (0..3).all(|at| unpaned[at] >= bare[at]), is_bar, "pixel {pixel}");
        assert_eq!(drawn != unpaned, panes[pixel] != 0, "pixel {pixel}");
        let case =
            [(true, 0), (true, 0xFF_0000), (false, 0x00_00FF)].iter().position(|&it| it == (is_bar, panes[pixel]));
        case.inspect(|&case| counts[case] += 1);
    }
    assert!(counts.iter().all(|&pixels| pixels > 200), "{counts:?}");
}
