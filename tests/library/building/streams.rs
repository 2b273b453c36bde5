use proptest::prelude::*;

use super::parsed;
use crate::common::{self, GLIDER};

proptest! {
    #![proptest_config(common::seeded(32))]

    #[test]
    fn each_ship_arrives_after_its_gap(
        ship in prop::sample::select(&[GLIDER, "3o$o$bo!", "xq4_6frc"]),
        between in prop::collection::vec(30..500u64, 0..8),
    ) {
        let (ship, gaps) = (parsed(ship), [&[0], &between[..], &[0]].concat());
        let mut stream = ship.stream(&gaps).unwrap();
        prop_assert_eq!(&ship.destream(&stream.translate(3, -70).unwrap()).unwrap(), &gaps);
        for &gap in &gaps[..gaps.len() - 1] {
            stream = &stream.advance(gap).unwrap() ^ &ship;
        }
        prop_assert!(stream.is_empty());
    }
}

#[test]
fn the_first_gap_delays_and_the_last_adds_nothing() {
    let glider = parsed(GLIDER);
    // As lifelib gives them.
    let leader = [(-1, 0), (1, 0), (0, 1), (1, 1), (0, 2)];
    let second = [(-23, -23), (-22, -22), (-21, -22), (-23, -21), (-22, -21)];
    let expected = glider.engine().empty().with_all_alive(leader.into_iter().chain(second));
    assert_eq!(glider.stream(&[3, 90, 91]).unwrap(), expected);
    assert!(glider.stream(&[]).unwrap().is_empty() && glider.stream(&[5]).unwrap().is_empty());
    assert_eq!(glider.destream(&parsed("2o$2o!")).unwrap(), [0]);
    let vast = [0, u64::MAX, u64::MAX, 0];
    assert_eq!(glider.destream(&glider.stream(&vast).unwrap()).unwrap(), vast);
}

#[test]
fn only_ships_on_one_lane_make_a_stream() {
    for text in ["2o$2o!", "3o!", "o!"] {
        assert!(parsed(text).stream(&[0, 0]).unwrap_err().to_string().contains("spaceship"));
    }
    let glider = parsed(GLIDER);
    let salvo = &glider | &glider.translate(20, 21).unwrap();
    assert!(glider.destream(&salvo).unwrap_err().to_string().contains("one lane"));
}
