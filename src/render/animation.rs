//! A moving picture.
//!
//! The generations are run twice: to find the room that they take, and then to draw them. No frame
//! is kept, so memory does not grow with the length.

use std::io::Write;
use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::encode::Gif;
use super::layout::Layout;
use super::memory::PixelMemory;
use super::motion::{Motion, MotionOptions};
use super::paint;
use super::picture::{Drawing, Picture};
use crate::{Error, Pattern};

const MOST_FRAMES: u32 = 10_000;
const MOST_PIXELS: u64 = 20_000_000_000;

/// Browsers slow down any GIF that is faster.
const RATES: RangeInclusive<f64> = 0.01..=50.0;

/// By default a loop takes a second, within these rates.
const USUAL_RATES: RangeInclusive<u32> = 4..=20;

/// A frame, the one before, their difference, and that compressed.
const COPIES: u64 = 4;

/// How to draw a pattern in motion, as a GIF that repeats for ever.
///
/// By default an oscillator or a spaceship gets one period, so that it loops seamlessly, and the
/// window moves with the spaceship. Any other pattern, or one too large to search quickly for a
/// period, gets 100 frames. The window holds the whole motion unless the picture has a region.
///
/// A gun also gets one period, in a window that holds it and the start of its stream. That begins
/// a whole number of periods later, when the stream has left the window.
///
/// ```
/// use quadlife::{Animation, Picture, Universe};
///
/// let pulsar = Universe::load("patterns/pulsar.rle")?;
/// let mut gif = Vec::new();
/// let drawing = Animation::new(Picture::new().within(200)).write_gif(&pulsar, &mut gif)?;
/// assert_eq!(drawing.frames, 3);
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Animation {
    picture: Picture,
    motion: MotionOptions,
    fps: Option<f64>,
}

impl Animation {
    /// An animation whose frames are drawn like `picture`.
    pub fn new(picture: Picture) -> Animation {
        Animation { picture, ..Animation::default() }
    }

    /// Draws this many frames, from 1 to 10,000. The window then stays still unless it is told
    /// to [follow](Animation::follow).
    #[must_use]
    pub fn frames(self, frames: u32) -> Animation {
        Animation { motion: MotionOptions { frames: Some(frames), ..self.motion }, ..self }
    }

    /// Advances this many generations from one frame to the next. The default is 1, or for a loop
    /// of over 300 generations a divisor of its period.
    #[must_use]
    pub fn step(self, generations: impl Into<BigUint>) -> Animation {
        Animation {
            motion: MotionOptions { step: Some(generations.into()), ..self.motion },
            ..self
        }
    }

    /// Shows this many frames a second, from 0.01 to 50. The default is the number of frames, but
    /// at least 4 and at most 20.
    #[must_use]
    pub fn fps(self, frames_per_second: f64) -> Animation {
        Animation { fps: Some(frames_per_second), ..self }
    }

    /// Moves the window steadily with the pattern, even when frames or a region are set. It never
    /// moves along a finite side of a grid.
    #[must_use]
    pub fn follow(self, follow: bool) -> Animation {
        Animation { motion: MotionOptions { follow, ..self.motion }, ..self }
    }

    /// Checks what can be known without advancing.
    ///
    /// # Errors
    ///
    /// Those of [`Picture::check`]. [`Error::Setting`] for no frames, a step of 0 or a rate out of
    /// range, and [`Error::TooLarge`] for over 10,000 frames or 20 billion pixels in all.
    pub fn check(&self, pattern: &Pattern) -> Result<(), Error> {
        let setting = |cause: String| Err(Error::Setting { cause });
        if self.motion.frames == Some(0) {
            return setting("an animation needs at least one frame".into());
        } else if self.motion.step == Some(BigUint::ZERO) {
            return setting("an animation's step must be at least one generation".into());
        } else if self.fps.is_some_and(|fps| !RATES.contains(&fps)) {
            let (least, most) = RATES.into_inner();
            return setting(format!("a GIF shows from {least} to {most} frames a second"));
        }
        memory_for(pattern, &self.picture.layout(pattern)?, self.motion.frames.unwrap_or(1))
            .map(drop)
    }

    /// Writes a GIF to `out`, and flushes it. It begins with the present generation, or for a gun
    /// with the present phase. The pixels count against the memory cap.
    ///
    /// # Errors
    ///
    /// Those of [`Animation::check`] and [`Pattern::advance_big`], and [`Error::Write`].
    pub fn write_gif(&self, pattern: &Pattern, mut out: impl Write) -> Result<Drawing, Error> {
        self.check(pattern)?;
        let framing = &self.picture.framing;
        let motion = Motion::plan(&self.motion, framing, pattern)?;
        let (start, last, layout) = match &motion.gun {
            Some(gun) => (&gun.start, gun.start.clone(), gun.layout.clone()),
            None => {
                let (bounds, last) = motion.bounds(pattern)?;
                (pattern, last, Layout::new(framing, bounds, pattern.rule())?)
            }
        };
        let window = |frame| layout.moved(&motion.window.by_frame(frame), motion.window.steps);
        let _pixels = memory_for(pattern, &layout, motion.frames)?.reserve(pattern)?;
        // One scale, from the last frame and the first, keeps the shades from flickering.
        let mut shading = self.picture.shading();
        if layout.scale.zoom > 0 {
            shading.learn(&last, &window(motion.frames - 1).viewport());
            shading.learn(start, &layout.viewport());
        }
        drop(last);
        let mut gif =
            Gif::begin(layout.size, &self.picture.colours(pattern), &mut out as &mut dyn Write)?;
        let _last = motion.play(start, |frame, now| {
            now.try_tree_state()?;
            gif.add(paint::frame(now, &window(frame), &shading)?, self.delay(frame, motion.frames))
        })?;
        gif.finish()?;
        Ok(Drawing { frames: motion.frames, step: motion.step, ..Drawing::of(&layout) })
    }

    /// In hundredths of a second, rounded so that the errors do not add up.
    fn delay(&self, frame: u32, frames: u32) -> u16 {
        let usual = frames.clamp(*USUAL_RATES.start(), *USUAL_RATES.end());
        let time = |frame| (f64::from(frame) * 100.0 / self.fps.unwrap_or(usual.into())).round();
        (time(frame + 1) - time(frame)) as u16
    }
}

fn memory_for(pattern: &Pattern, layout: &Layout, frames: u32) -> Result<PixelMemory, Error> {
    let [width, height] = layout.size;
    let cause = if frames > MOST_FRAMES {
        format!("an animation of over {MOST_FRAMES} frames is too large")
    } else if layout.pixel_count() * u64::from(frames) > MOST_PIXELS {
        format!(
            "an animation of {frames} frames of {width} by {height} pixels is too large: \
             the most is {} billion pixels in all",
            MOST_PIXELS / 1_000_000_000
        )
    } else {
        return PixelMemory::claim(pattern, layout, COPIES);
    };
    Err(Error::TooLarge { cause })
}
