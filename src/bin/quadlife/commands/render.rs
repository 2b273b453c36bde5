//! `quadlife render`: draw a pattern as a PNG or an animated GIF.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use quadlife::{Animation, Drawing, Error, Format, OutputFile, Pattern, Picture};

use crate::args::engine::expect_history;
use crate::args::goal::Goal;
use crate::args::input::Input;
use crate::args::output::Destination;
use crate::args::paths::{is_redirected_stdout, is_standard_stream};
use crate::args::picture::{AnimationOptions, PictureOptions};
use crate::args::rescue::rescue;
use crate::args::time_limit::TimeLimit;
use crate::report::failure::Failure;
use crate::report::picture::PictureReport;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::report::terminal;
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
Examples:
  quadlife render acorn.rle -g 5206 -o acorn.png           Fit it into about 1000 pixels
  quadlife render gun.rle --region 0,0,36,9 --cell-size 8 -o gun.png
  quadlife render pulsar.rle --theme dark -o pulsar.gif    Loop one period
  quadlife render acorn.rle -g 999 --envelope -o trail.png Show where it has been
  quadlife render acorn.rle --frames 200 --step 10 -o acorn.gif";

/// Draw a pattern as a PNG or an animated GIF
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_group("Goal", |goal| goal.required(false)))]
pub struct Render {
    #[command(flatten)]
    input: Input,

    /// Write the picture to this .png or .gif file; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// Write this format, whatever the extension of OUT
    #[arg(long, ignore_case = true)]
    format: Option<ImageFormat>,

    #[command(flatten)]
    goal: Goal,

    /// Draw every cell that has been alive during the run, under the live ones
    #[arg(long)]
    envelope: bool,

    #[command(flatten)]
    picture: PictureOptions,

    #[command(flatten)]
    animation: AnimationOptions,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Print the summary as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ImageFormat {
    Png,
    Gif,
}

/// What is to be drawn.
enum Image {
    Png(Picture),
    Gif(Animation),
}

impl Image {
    fn check(&self, universe: &Pattern) -> Result<(), Error> {
        match self {
            Self::Png(picture) => picture.check(universe),
            Self::Gif(animation) => animation.check(universe),
        }
    }

    fn extension(&self) -> &'static str {
        match self {
            Self::Png(_) => "png",
            Self::Gif(_) => "gif",
        }
    }

    fn write(&self, universe: &Pattern, out: &mut dyn Write) -> Result<Drawing, Error> {
        match self {
            Self::Png(picture) => picture.write_png(universe, out),
            Self::Gif(animation) => animation.write_gif(universe, out),
        }
    }
}

impl Render {
    pub fn execute(&self) -> Result<(), Failure> {
        let mut runner = Runner::new(&self.time_limit, self.input.engine.cap());
        let (image, file) = (self.image()?, self.file()?);
        let mut universe = self.input.load()?;
        if self.envelope {
            expect_history("--envelope", universe.rule())?;
            universe.keep_history(true);
        }
        let distance = self.goal.prepare(&mut universe, &mut runner)?;
        image.check(&universe).map_err(as_failure)?;

        let whole_distance = &distance + self.animation.generations();
        let picture = runner.advance(&mut universe, &whole_distance, |pattern, _| {
            let drawn = pattern.advance_in_place(&distance).and_then(|()| match &file {
                Some(file) => file.replace(|out| image.write(pattern, out)),
                None => image.write(pattern, &mut io::stdout().lock()),
            });
            drawn.map_err(|error| {
                rescue(as_failure(error), image.extension(), |path| {
                    OutputFile::new(path).replace(|out| image.write(pattern, out)).map(drop)
                })
            })
        })?;
        if picture.is_none() && file.is_some() {
            terminal::note(&format!("{} was not written", self.output.display()));
        }
        let report = PictureReport { summary: runner.summary(&universe), picture };
        let printed = Stream::stdout_unless(file.is_none() || is_redirected_stdout(&self.output))
            .print(&report.render(self.json));
        runner.finish(printed)
    }

    fn image(&self) -> Result<Image, Failure> {
        let picture = self.picture.picture();
        match (self.image_format()?, self.animation.first_given()) {
            (ImageFormat::Gif, _) => Ok(Image::Gif(self.animation.animation(picture))),
            (ImageFormat::Png, None) => Ok(Image::Png(picture)),
            (ImageFormat::Png, Some(option)) => {
                Err(Failure::Usage(format!("{option} is for animations; write a .gif, not a PNG")))
            }
        }
    }

    fn image_format(&self) -> Result<ImageFormat, Failure> {
        let implied = if is_standard_stream(&self.output) {
            Some(if self.animation.first_given().is_some() {
                ImageFormat::Gif
            } else {
                ImageFormat::Png
            })
        } else {
            self.output.extension().and_then(|it| ImageFormat::from_str(it.to_str()?, true).ok())
        };
        self.format.or(implied).ok_or_else(|| {
            Failure::Usage(format!(
                "{}: the extension names no kind of picture; use .png or .gif, or give --format",
                self.output.display()
            ))
        })
    }

    /// The file to replace, once it is known to be writable, or `None` for standard output.
    fn file(&self) -> Result<Option<OutputFile>, Failure> {
        if !is_standard_stream(&self.output) {
            // Macrocell is the format whose destination is this one path, with no fallback.
            self.input.protect_from(&Destination::new(&self.output, Some(Format::Macrocell))?)?;
            Ok(Some(OutputFile::new(&self.output)))
        } else if io::stdout().is_terminal() {
            Err(Failure::Usage(
                "a terminal cannot show a picture's bytes; give -o a file name".into(),
            ))
        } else {
            Ok(None)
        }
    }
}

/// Tells what the options asked too much of from trouble with files.
fn as_failure(error: Error) -> Failure {
    match error {
        Error::Setting { .. } | Error::TooLarge { .. } => Failure::Usage(error.to_string()),
        Error::TooDeep { .. } | Error::TooManyDigits { .. } => {
            Failure::Usage(format!("too many generations: {error}"))
        }
        _ => error.into(),
    }
}
