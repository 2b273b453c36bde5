//! Pixels at any zoom, against counts of the cells in each.

use crate::common;
use crate::common::{placed_soup, universe_of};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use quadlife::{BigUint, Rect, Universe, Viewport};

proptest! {
    #![proptest_config(common::seeded(256))]

    #[test]
    fn each_pixel_holds_its_cells(
        cells in prop_oneof![placed_soup(70), common::soup(6)],
        zoom in prop_oneof![3 => 0..7u32, 1 => 7..70u32],
        (left, top, width, height) in (-40..40i128, -40..40i128, 0..50u32, 0..50u32),
    ) {
        let (x, y) = cells.first().copied().unwrap_or_default();
        let view = Viewport::new(x + left, y + top, zoom, width, height);
        let (left, top) = (view.area().x.to_i128().unwrap(), view.area().y.to_i128().unwrap());
        let mut counts = vec![0u32; (width * height) as usize];
        for (x, y) in cells.iter().map(|(x, y)| ((x - left) >> zoom, (y - top) >> zoom)) {
            if (0..width.into()).contains(&x) && (0..height.into()).contains(&y) {
                counts[(y * i128::from(width) + x) as usize] += 1;
            }
        }
        let universe = universe_of(&cells);
        prop_assert_eq!(universe.occupancy(&view), counts.iter().map(|&it| it > 0).collect::<Vec<_>>());
        for (density, count) in universe.density(&view).into_iter().zip(counts) {
            prop_assert_eq!(density > 0.0, count > 0);
            prop_assert!(zoom > 60 || density == count as f32 / 4f32.powi(zoom as i32));
        }
    }

    #[test]
    fn a_covering_is_as_close_as_it_can_be(x: i32, y: i32, width in 1..5000u32, height in 1..5000u32, most in 2..300u32) {
        let view = Viewport::covering(&Rect::new(x, y, width, height), most, most);
        let span = |first: i32, side: u32, zoom: u32, shift: i64| {
            ((i64::from(first) + i64::from(side) - 1 - shift) >> zoom) - ((i64::from(first) - shift) >> zoom) + 1
        };
        let size = |zoom| [span(x, width, zoom, 0), span(y, height, zoom, 1)];
        let zoom = (0..).find(|&zoom| size(zoom).iter().all(|&side| side <= most.into())).unwrap();
        prop_assert_eq!(view, Viewport::new(x, y, zoom, size(zoom)[0] as u32, size(zoom)[1] as u32));
    }
}

#[test]
fn a_lone_glider_shows_from_any_distance() {
    let mut glider: Universe = common::GLIDER.parse().unwrap();
    glider.advance_big(&BigUint::from(10u8).pow(300)).unwrap();
    glider.set_alive(0, 0);
    let view = Viewport::covering(&glider.bounding_box().unwrap(), 100, 100);
    let density = glider.density(&view);
    assert!(density.last() > Some(&0.0) && density.iter().filter(|&&it| it > 0.0).count() == 2);
}
