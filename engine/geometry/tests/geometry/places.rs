use storm_geometry::{CellId, Place, PlaceError, Pose};
use storm_testkit::outside_json;
use ultraviolet::Vec3;

#[test]
fn lines_printed_by_the_game_come_back_unchanged() {
    let Some(vectors) = outside_json("vectors/terrain.json") else { return };
    for line in vectors["real"]["loc_lines"]["lines"].as_array().unwrap() {
        let line = line.as_str().unwrap();
        let place: Place = line.parse().unwrap();
        assert!(line.contains(place.to_string().split(']').next().unwrap()), "{line}");
        let printed = line.rsplit(' ').take(4).map(|word| word.parse::<f32>().unwrap());
        assert!(printed.zip(place.pose.quaternion().iter().rev()).all(|(a, b)| (a - b).abs() < 1e-5), "{line}");
    }
}

#[test]
fn a_place_is_taken_as_people_paste_it() {
    let clean: Place = "0xA9B40171 [155.4 -12 94.005] 1 0 0 0".parse().unwrap();
    for pasted in [
        "Your location is: 0xA9B40171 [155.400000 -12.000000 94.005000] 1.000000 0.000000 0.000000 0.000000\r\n",
        "@teleloc 0xa9b40171 155.4 -12 94.005",
        "  A9B40171\t[155.4, \u{2212}12, 94.005]",
        "\"0XA9B40171[155.4\u{a0}-12 94.005]\"",
    ] {
        assert_eq!(pasted.parse(), Ok(clean), "{pasted}");
    }
    for pasted in ["42.1N, 33.6E", "42.1n 33.6e", "33.6 E,42.1 N", "42.1N33.6E", "-42.1S, -33.6W"] {
        let place: Place = pasted.parse().unwrap();
        assert_eq!((place.cell, place.on_ground), (CellId(0xA9B4_0019), true), "{pasted}");
        assert_eq!(place.position().map_coordinates().unwrap(), "42.1N, 33.6E");
    }
    assert_eq!("0.0, 3.2W".parse::<Place>().unwrap().position().map_coordinates().unwrap(), "0.0, 3.2W");
}

#[test]
fn outdoor_places_move_to_their_true_cell_and_rooms_stay() {
    let place: Place = "0xA9B40001 [-10 200 5]".parse().unwrap();
    assert_eq!((place.cell, place.pose.origin), (CellId(0xA8B5_0039), Vec3::new(182.0, 8.0, 5.0)));
    assert_eq!("0x01D90100 [20 -600 0]".parse::<Place>().unwrap().pose.origin.y, -600.0);
}

#[test]
fn a_bad_place_names_its_cause() {
    let error = |text: &str| text.parse::<Place>().unwrap_err();
    assert_eq!(error("0xA9B40171 [1 2]"), PlaceError::Count(2));
    assert_eq!(error("0xA9B40171 [155,4 12,0 94,005]"), PlaceError::Count(6));
    assert_eq!(error("0xA9B40171 [1 nan 3]"), PlaceError::Number("nan".into()));
    assert_eq!(
        [error("200N, 3E"), error("0x00000001 [-1 0 0]"), error("0xFF000100 [0 0 0]")],
        [const { PlaceError::OffTheMap }; 3]
    );
    assert_eq!(
        [error(""), error("town"), error("4N, 5S"), error("42.1, 33.6")],
        [const { PlaceError::Unrecognised }; 4]
    );
}

#[test]
fn headings_run_clockwise_and_poses_compose() {
    let east = Pose::from_heading(Vec3::unit_z(), 90.0);
    assert!((east.apply(Vec3::unit_y()) - Vec3::new(1.0, 0.0, 1.0)).mag() < 1e-6);
    let nose_up = Pose::new(Vec3::unit_y(), [1.0, 1.0, 0.0, 0.0]);
    assert!((east.compose(&nose_up).apply(Vec3::unit_y()) - Vec3::new(1.0, 0.0, 2.0)).mag() < 1e-6);
    assert!((east.compose(&east).heading() - 180.0).abs() < 1e-3);
}
