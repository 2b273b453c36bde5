//! The options that shape a picture and time an animation.

use clap::Args;
use num_traits::ToPrimitive;
use quadlife::{Animation, BigUint, Picture, Rect, Theme};

use super::number;

#[derive(Args)]
pub struct PictureOptions {
    /// At most N pixels a side, or exactly WxH [default: about 1000]
    #[arg(long, value_name = "N|WxH", value_parser = size, allow_hyphen_values = true)]
    size: Option<Size>,

    /// Draw only the W by H cells whose top left is at X,Y
    #[arg(long, value_name = "X,Y,W,H", value_parser = str::parse::<Rect>)]
    #[arg(allow_hyphen_values = true)]
    region: Option<Rect>,

    /// Draw each cell N pixels wide [default: as large as fits]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    cell_size: Option<u32>,

    /// The colours: light or dark
    #[arg(long, default_value = "light")]
    theme: Theme,

    /// When zoomed out, do not enlarge isolated pixels to dots
    #[arg(long)]
    no_dots: bool,
}

#[derive(Clone, Copy)]
enum Size {
    Within(u32),
    Exact(u32, u32),
}

impl PictureOptions {
    pub fn picture(&self) -> Picture {
        let mut picture = Picture::new().theme(self.theme).dots(!self.no_dots);
        if let Some(region) = &self.region {
            picture = picture.region(region.clone());
        }
        if let Some(pixels) = self.cell_size {
            picture = picture.cell_size(pixels);
        }
        match self.size {
            Some(Size::Within(side)) => picture.within(side),
            Some(Size::Exact(width, height)) => picture.size(width, height),
            None => picture,
        }
    }
}

#[derive(Args)]
pub struct AnimationOptions {
    /// GIF: draw N frames [default: one period if the pattern repeats or is a gun, or else 100]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    frames: Option<u32>,

    /// GIF: advance N generations between frames [default: 1, or more for a long period]
    #[arg(long, value_name = "N", value_parser = number::positive, allow_negative_numbers = true)]
    step: Option<BigUint>,

    /// GIF: show N frames a second, up to 50 [default: 20, or fewer for a short loop]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fps: Option<f64>,

    /// GIF: move with the pattern [default for a spaceship, without --frames or --region]
    #[arg(long)]
    follow: bool,
}

impl AnimationOptions {
    pub fn animation(&self, picture: Picture) -> Animation {
        let mut animation = Animation::new(picture).follow(self.follow);
        if let Some(frames) = self.frames {
            animation = animation.frames(frames);
        }
        if let Some(step) = &self.step {
            animation = animation.step(step.clone());
        }
        if let Some(fps) = self.fps {
            animation = animation.fps(fps);
        }
        animation
    }

    /// The name of one of these options, if any was given.
    pub fn first_given(&self) -> Option<&'static str> {
        let given = [self.frames.is_some(), self.step.is_some(), self.fps.is_some(), self.follow];
        let names = ["--frames", "--step", "--fps", "--follow"];
        names.into_iter().zip(given).find_map(|(name, given)| given.then_some(name))
    }

    /// The generations from the first frame to the last, as far as the options tell.
    pub fn generations(&self) -> BigUint {
        self.step.clone().unwrap_or(1u8.into()) * self.frames.map_or(0, |frames| frames - 1)
    }
}

fn size(text: &str) -> Result<Size, String> {
    match text.split_once(['x', 'X']) {
        Some((width, height)) => Ok(Size::Exact(count(width)?, count(height)?)),
        // `800,600` would otherwise be read as one number.
        None if text.contains(',') => Err("expected N or WxH, such as 800 or 800x600".into()),
        None => count(text).map(Size::Within),
    }
}

fn count(text: &str) -> Result<u32, String> {
    let number = number::positive(text).map_err(|error| error.to_string())?;
    number.to_u32().ok_or_else(|| "it is too large for a picture".into())
}
