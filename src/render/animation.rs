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
use crate::{Error, Snapshot, Universe};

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
/// let mut pulsar = Universe::load("patterns/pulsar.rle")?;
/// let mut gif = Vec::new();
/// let drawing = Animation::new(Picture::new().within(200)).write_gif(&mut pulsar, &mut gif)?;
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
    pub fn check(&self, universe: &Universe) -> Result<(), Error> {
        let setting = |cause: String| Err(Error::Setting { cause });
        if self.motion.frames == Some(0) {
            return setting("an animation needs at least one frame".into());
        } else if self.motion.step == Some(BigUint::ZERO) {
            return setting("an animation's step must be at least one generation".into());
        } else if self.fps.is_some_and(|fps| !RATES.contains(&fps)) {
            let (least, most) = RATES.into_inner();
            return setting(format!("a GIF shows from {least} to {most} frames a second"));
        }
        memory_for(universe, &self.picture.layout(universe)?, self.motion.frames.unwrap_or(1))
            .map(drop)
    }

    /// Writes a GIF to `out`, and flushes it. It begins with the present generation, or for a gun
    /// with the present phase. Whatever happens, the universe is left as it was. Its settings
    /// apply, and the pixels count against its memory cap.
    ///
    /// # Errors
    ///
    /// Those of [`Animation::check`] and [`Universe::advance_big`], and [`Error::Write`].
    pub fn write_gif(
        &self,
        universe: &mut Universe,
        mut out: impl Write,
    ) -> Result<Drawing, Error> {
        self.check(universe)?;
        let start = universe.snapshot();
        let drawing = self.write_frames(universe, &start, &mut out);
        universe.restore(&start).and(drawing)
    }

    fn write_frames(
        &self,
        universe: &mut Universe,
        start: &Snapshot,
        out: &mut dyn Write,
    ) -> Result<Drawing, Error> {
        let framing = &self.picture.framing;
        let motion = Motion::plan(&self.motion, framing, universe, start)?;
        let (start, layout) = match &motion.gun {
            Some(gun) => (&gun.start, gun.layout.clone()),
            None => {
                (start, Layout::new(framing, motion.bounds(universe, start)?, universe.rule())?)
            }
        };
        let window = |frame| layout.moved(&motion.window.by_frame(frame), motion.window.steps);
        memory_for(universe, &layout, motion.frames)?.reserve_during(universe, |universe| {
            // One scale, from the last frame and the first, keeps the shades from flickering.
            let mut shading = self.picture.shading();
            if layout.scale.zoom > 0 {
                shading.learn(universe, &window(motion.frames - 1).viewport());
                universe.restore(start)?;
                shading.learn(universe, &layout.viewport());
            }
            let mut gif = Gif::begin(layout.size, &self.picture.colours(universe), out)?;
            motion.play(universe, start, |frame, report| {
                let inks = paint::frame(report.universe()?, &window(frame), &shading);
                gif.add(inks, self.delay(frame, motion.frames))
            })?;
            gif.finish()
        })?;
        Ok(Drawing { frames: motion.frames, step: motion.step, ..Drawing::of(&layout) })
    }

    /// In hundredths of a second, rounded so that the errors do not add up.
    fn delay(&self, frame: u32, frames: u32) -> u16 {
        let usual = frames.clamp(*USUAL_RATES.start(), *USUAL_RATES.end());
        let time = |frame| (f64::from(frame) * 100.0 / self.fps.unwrap_or(usual.into())).round();
        (time(frame + 1) - time(frame)) as u16
    }
}

fn memory_for(universe: &Universe, layout: &Layout, frames: u32) -> Result<PixelMemory, Error> {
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
        return PixelMemory::claim(universe, layout, COPIES);
    };
    Err(Error::TooLarge { cause })
}
