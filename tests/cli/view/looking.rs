//! What is drawn, and moving the camera.

use super::session::Session;
use super::{Dots, dots, shape, shape_of};
use crate::Sandbox;

/// The pixels of a cell that is two characters wide.
fn block(column: i64, row: i64) -> Dots {
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (column + x, 2 * row + y)).into()
}

#[test]
fn each_scale_shows_exactly_the_live_cells() {
    let sandbox = Sandbox::new();
    let gun = shape_of("gosper-gun", 0);
    let doubled = shape(gun.iter().flat_map(|&(x, y)| block(2 * x, y)).collect());
    let mut viewer = Session::start(&sandbox, "gosper-gun.rle");
    viewer.see("gen 0  pop 36  step 1  zoom 4:1  B3/S23");
    viewer.until("blocks", |text| shape(dots(text)) == doubled);
    viewer.press("-").see("zoom 2:1").until("half blocks", |text| shape(dots(text)) == gun);
    viewer.press("-").see("zoom 1:1").until("braille", |text| shape(dots(text)) == gun);
    let later = shape_of("gosper-gun", 100);
    viewer.press("g100\r").until("gliders", |text| shape(dots(text)) == later);
}

#[test]
fn keys_and_the_mouse_move_the_camera() {
    let sandbox = Sandbox::new();
    sandbox.write("cell.rle", "o!");
    let mut viewer = Session::start(&sandbox, "cell.rle");
    let at = |column, row| move |text: &str| dots(text) == block(column, row);
    viewer.until("the centre", at(40, 11));
    viewer.press("l\x1b[C").until("a pan right", at(32, 11));
    viewer.press("k").until("a pan up", at(32, 13));
    viewer.drag((5, 5), (45, 1)).until("a drag", at(72, 9));
    viewer
        .wheel(false, (72, 9))
        .see("zoom 2:1")
        .until("a held cell", |text| dots(text) == [(72, 18)].into());
    viewer.wheel(true, (72, 9)).until("a zoom about the pointer", at(72, 9));
    viewer.press("f").until("a fit", at(40, 11));
    viewer
        .click((44, 12))
        .see("pop 2 ")
        .until("a new cell", |text| dots(text).is_superset(&block(44, 12)));
    viewer.click((41, 11)).until("a dead cell", at(44, 12));
    viewer.press("bb").see("pop 1 ").until("undone edits", at(40, 11));
    viewer.press("-").click((3, 3)).see("zoom in to 4:1");
}

#[test]
fn a_googol_of_generations_can_be_fitted_and_followed() {
    let sandbox = Sandbox::new();
    let mut gun = Session::start(&sandbox, "gosper-gun.rle");
    gun.press("g10^100\r").see("gen 1.000e100  pop 1.666e99 ");
    gun.press("f").see("zoom 1:2^324").until("a stream of gliders", |text| dots(text).len() > 40);

    let mut glider = Session::start(&sandbox, "glider.rle");
    glider.press("g10^100\r").see("gen 1.000e100").press("f");
    glider.until("the glider", |text| dots(text).len() == 5 * 4);
    glider.click((3, 3)).see("cannot be edited");
}

#[test]
fn zooming_in_keeps_live_cells_in_view() {
    let sandbox = Sandbox::new();
    sandbox.write("apart.rle", "2o$2o99999$99999b2o$99999b2o!");
    let mut viewer = Session::start(&sandbox, "apart.rle");
    let shows_a_block = |text: &str| text.contains("zoom 4:1") && dots(text).len() == 4 * 4;
    viewer.see("zoom 1:2").press("z").until("a block", shows_a_block);
    viewer.press("f").see("zoom 1:2").press(&"+".repeat(13)).until("a block", shows_a_block);

    let mut gun = Session::start(&sandbox, "gosper-gun.rle");
    gun.press("g10^100\r").see("gen 1.000e100").press("f").see("zoom 1:2^324");
    gun.press("llz").see("zoom 4:1").see("glider (");
}

#[test]
fn warnings_from_loading_are_shown_at_the_start() {
    let sandbox = Sandbox::new();
    sandbox.write("wide.rle", "x = 9, y = 1, rule = B3/S23:P4,4\n9o!");
    let printed = sandbox.run("info wide.rle").success().stderr;
    let warning = &printed[printed.find("warning: ").unwrap()..][..30];
    let mut viewer = Session::start(&sandbox, "wide.rle");
    viewer.see(warning).press("n").until("no warning", |text| !text.contains(warning));
}

#[test]
fn a_bounded_grid_has_an_edge_that_cannot_be_drawn_past() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "glider.rle --rule B3/S23:T10,8");
    viewer.until("an edge", |text| text.matches('░').count() == 80 * 22 - 20 * 8);
    viewer.click((0, 0)).see("outside the grid").press("b").see("nothing further back");
}

/// As columns and rows.
const TINY_WINDOWS: [(u16, u16); 5] = [(1, 1), (1, 5), (9, 1), (2, 2), (0, 0)];

#[test]
fn every_dialog_survives_tiny_windows() {
    let sandbox = Sandbox::new();
    let mut viewer = Session::start(&sandbox, "glider.rle");
    for (open, shown, close) in [("?", " Keys ", "x"), ("g生命\r", "expected a whole", "\x15\r")]
    {
        viewer.press(open).see(shown);
        for (columns, rows) in TINY_WINDOWS {
            viewer.resize(columns, rows).resize(80, 24).see(shown);
        }
        viewer.press(close).until("no dialog", |text| !text.contains(shown));
    }
    viewer.press("q").ends_with(0);
}

#[test]
fn keys_work_in_tiny_windows() {
    for (columns, rows) in TINY_WINDOWS {
        let sandbox = Sandbox::new();
        let mut viewer = Session::start(&sandbox, "glider.rle -o out.rle");
        viewer.press("n").see("gen 1  pop 5 ");
        viewer.resize(columns, rows).press("f+-lv62cxpnbrsq").ends_with(0);
        assert_eq!(sandbox.json("info out.rle")["generation"], "0");
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("loud.rle", "#N a\x1b]0;b\x07\nx = 1, y = 1\no!");
    let mut viewer = Session::start(&sandbox, "loud.rle");
    viewer.see(r"a\u001b]0;b\u0007").press("q").ends_with(0);
    assert!(!viewer.printed.contains(&7));
}

#[test]
fn info_shows_a_picture_at_the_closest_scale_that_fits() {
    let sandbox = Sandbox::new();
    let picture = |generation: &str| {
        sandbox.run(&format!("run gosper-gun.rle -g {generation} -o later.mc")).success();
        let text = sandbox.run("info later.mc --show").success().stdout;
        text.split_once("\n\n").unwrap().1.to_owned()
    };
    for (generation, is_blocks) in [(0, true), (200, false)] {
        let text = picture(&generation.to_string());
        assert_eq!(shape(dots(&text)), shape_of("gosper-gun", generation));
        assert_eq!(text.contains('█'), is_blocks);
    }
    let huge = picture("10^100");
    assert!(huge.lines().count() <= 21 && huge.ends_with("2^324 by 2^324 cells.\n"), "{huge}");
    sandbox.run("info later.mc --show --json").failure(2, &["--json"]);
}
