//! The options that crop, flip, rotate and move a pattern.

use clap::Args;
use quadlife::{BigInt, Orientation, Rect, Transform};

/// Changes to a pattern, in the order in which they apply.
#[derive(Args)]
#[command(next_help_heading = "Changes, applied in this order")]
pub struct TransformOptions {
    /// Keep only the cells in this rectangle: its top-left cell, width and height
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = str::parse::<Rect>)]
    pub crop: Option<Rect>,

    /// Negate this coordinate, x or y; any other orientation works too
    #[arg(long, value_name = "AXIS", value_parser = str::parse::<Orientation>)]
    flip: Option<Orientation>,

    /// Turn about the cell at 0,0: cw, ccw, 180 or any other orientation; cw takes x,y to -y,x
    #[arg(long, value_name = "TURN", value_parser = str::parse::<Orientation>)]
    rotate: Option<Orientation>,

    /// Move right by DX and down by DY, such as -5,2^70
    #[arg(long, value_name = "DX,DY", allow_hyphen_values = true, value_parser = quadlife::parse_offset)]
    translate: Option<[BigInt; 2]>,
}

impl TransformOptions {
    pub fn transform(&self) -> Transform {
        let mut transform =
            self.flip.into_iter().chain(self.rotate).fold(Transform::new(), Transform::orient);
        if let Some(rect) = self.crop.clone() {
            transform = transform.crop(rect);
        }
        if let Some([dx, dy]) = self.translate.clone() {
            transform = transform.translate(dx, dy);
        }
        transform
    }
}
