//! The options that crop, flip, rotate and move a pattern.

use clap::{Args, ValueEnum};
use quadlife::{BigInt, Orientation, Rect, Transform};

/// Changes to a pattern, in the order in which they apply.
#[derive(Args)]
#[command(next_help_heading = "Changes, applied in this order")]
pub struct TransformOptions {
    /// Keep only the cells in this rectangle: its top-left cell, width and height
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = str::parse::<Rect>)]
    pub crop: Option<Rect>,

    /// Negate this coordinate
    #[arg(long, value_name = "AXIS")]
    flip: Option<Flip>,

    /// Turn about the cell at 0,0; cw takes x,y to -y,x
    #[arg(long, value_name = "TURN")]
    rotate: Option<Turn>,

    /// Move right by DX and down by DY, such as -5,2^70
    #[arg(long, value_name = "DX,DY", allow_hyphen_values = true, value_parser = quadlife::parse_offset)]
    translate: Option<[BigInt; 2]>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Flip {
    X,
    Y,
}

#[derive(Clone, Copy, ValueEnum)]
enum Turn {
    Cw,
    Ccw,
    #[value(name = "180")]
    Half,
}

impl TransformOptions {
    pub fn transform(&self) -> Transform {
        let flip = self.flip.map(|flip| match flip {
            Flip::X => Orientation::FlipX,
            Flip::Y => Orientation::FlipY,
        });
        let turn = self.rotate.map(|turn| match turn {
            Turn::Cw => Orientation::RotateCw,
            Turn::Ccw => Orientation::RotateCcw,
            Turn::Half => Orientation::Rotate180,
        });
        let mut transform = flip.into_iter().chain(turn).fold(Transform::new(), Transform::orient);
        if let Some(rect) = self.crop.clone() {
            transform = transform.crop(rect);
        }
        if let Some([dx, dy]) = self.translate.clone() {
            transform = transform.translate(dx, dy);
        }
        transform
    }
}
