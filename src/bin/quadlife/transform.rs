//! The options that crop, flip, rotate and move a pattern.

use clap::{Args, ValueEnum};
use quadlife::{BigInt, BigUint, Error, Orientation, Rect, Rule, Universe};

use crate::coordinates;

/// Changes to a pattern, in the order in which they apply.
#[derive(Args)]
#[command(next_help_heading = "Changes, applied in this order")]
pub struct Transform {
    /// Keep only the cells in this rectangle: its top-left cell, width and height
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = coordinates::rectangle)]
    crop: Option<Rect>,

    /// Negate this coordinate
    #[arg(long, value_name = "AXIS")]
    flip: Option<Flip>,

    /// Turn about the cell at 0,0; cw takes x,y to -y,x
    #[arg(long, value_name = "TURN")]
    rotate: Option<Turn>,

    /// Move right by DX and down by DY, such as -5,2^70
    #[arg(long, value_name = "DX,DY", allow_hyphen_values = true, value_parser = coordinates::offset)]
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

impl Transform {
    /// Makes the changes. Returns how many live cells ended outside a bounded grid.
    pub fn apply(&self, universe: &mut Universe) -> Result<BigUint, Error> {
        if let Some(rect) = &self.crop {
            universe.crop(rect)?;
        }
        if self.flip.is_none() && self.rotate.is_none() && self.translate.is_none() {
            return Ok(BigUint::ZERO);
        }
        // The grid is set aside, so that a move can bring back what a turn took off it.
        let rule = universe.rule().clone();
        universe.set_rule(Rule::default())?;
        if let Some(flip) = self.flip {
            universe.orient(match flip {
                Flip::X => Orientation::FlipX,
                Flip::Y => Orientation::FlipY,
            })?;
        }
        if let Some(turn) = self.rotate {
            universe.orient(match turn {
                Turn::Cw => Orientation::RotateCw,
                Turn::Ccw => Orientation::RotateCcw,
                Turn::Half => Orientation::Rotate180,
            })?;
        }
        if let Some([dx, dy]) = self.translate.clone() {
            universe.translate(dx, dy)?;
        }
        universe.set_rule(rule)
    }
}
