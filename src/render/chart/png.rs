//! A chart's SVG as a PNG image, lettered in the embedded font.

use std::io;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

pub fn rasterise(svg: &str, (width, height): (u32, u32)) -> io::Result<Vec<u8>> {
    let mut options = Options::default();
    options.fontdb_mut().load_font_data(dejavu::sans::regular().into());
    let tree = Tree::from_str(svg, &options).map_err(io::Error::other)?;
    let mut pixels = Pixmap::new(width, height).expect("the size was checked");
    resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
    pixels.encode_png().map_err(io::Error::other)
}
