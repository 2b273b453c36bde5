//! `quadlife plot`: chart population against generation.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use quadlife::{Chart, Error, OutputFile, Theme, Universe};

use crate::args::goal::Goal;
use crate::args::input::Input;
use crate::args::number;
use crate::args::paths::{is_redirected_stdout, is_standard_stream};
use crate::args::rescue::rescue;
use crate::args::time_limit::TimeLimit;
use crate::report::failure::Failure;
use crate::report::rows::Report;
use crate::report::stream::Stream;
use crate::supervise::runner::Runner;

const EXAMPLES: &str = "\
Examples:
  quadlife plot acorn.rle -g 6000 -o acorn.svg               Every generation of a methuselah
  quadlife plot gun.rle -g 10^100 --log -o gun.png           Growth out to a googol
  quadlife plot big.mc -g 2^40 --time-limit 1m -o big.png    As far as a minute goes";

/// Chart population against generation, as SVG or PNG
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Plot {
    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    goal: Goal,

    /// Save the chart as .svg or .png; `-` is SVG on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// Make both axes logarithmic, and space the samples to match
    #[arg(long)]
    log: bool,

    /// Sample at up to N places [default: every generation of a short run, or else 400 to 1000]
    #[arg(long, value_name = "N", value_parser = samples, allow_negative_numbers = true)]
    samples: Option<u32>,

    /// Width and height in pixels [default: 1000x600]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,

    /// Colours: light or dark [default: light]
    #[arg(long)]
    theme: Option<Theme>,

    /// Show this title [default: the pattern's name, or else the file's]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    #[command(flatten)]
    time_limit: TimeLimit,

    /// Print the summary as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Plot {
    pub fn execute(&self) -> Result<(), Failure> {
        let mut runner = Runner::new(&self.time_limit, self.input.engine.cap());
        let chart = self.chart().map_err(|error| Failure::Usage(error.to_string()))?;
        let target = Target::new(&self.output)?;
        if self.input.is_at(&self.output) {
            let output = self.output.display();
            return Err(Failure::Usage(format!("{output} is the input; save under another name")));
        }
        if self.goal.goes_back() {
            return Err(Failure::Usage("a chart goes forward, so -g cannot be negative".into()));
        }
        let (mut universe, rule) = self.input.load_live_cells(self.json)?;
        let mut chart = chart.title(self.title_for(&universe));
        let distance = self.goal.distance_from(&universe.generation())?;
        let recorded = runner
            .advance(&mut universe, &distance, |pattern, _| Ok(chart.record(pattern, &distance)?));
        if let Err(failure @ Failure::Usage(_)) = recorded {
            return Err(failure);
        }
        let mut summary = runner.summary(&universe);
        summary.rule = rule;
        // The universe may have filled the memory cap, and drawing needs some too.
        drop(universe);

        let saved = target.save(&chart);
        let stream = Stream::stdout_unless(
            matches!(target, Target::Stdout) || is_redirected_stdout(&self.output),
        );
        let printed = recorded.and_then(|_| stream.print(&summary.render(self.json)));
        saved.and_then(|()| runner.finish(printed))
    }

    fn chart(&self) -> Result<Chart, Error> {
        let mut chart = Chart::new().log(self.log).theme(self.theme.unwrap_or_default());
        if let Some(samples) = self.samples {
            chart = chart.samples(samples)?;
        }
        if let Some((width, height)) = self.size {
            chart = chart.size(width, height)?;
        }
        Ok(chart)
    }

    fn title_for(&self, universe: &Universe) -> String {
        let name = || universe.metadata().name.clone();
        self.title.clone().or_else(name).or_else(|| self.input.file_name()).unwrap_or_default()
    }
}

/// Where the chart goes, and as what.
enum Target {
    Stdout,
    Svg(OutputFile),
    Png(OutputFile),
}

impl Target {
    /// Settles the format and checks the path, leaving any file there untouched.
    fn new(path: &Path) -> Result<Self, Failure> {
        if is_standard_stream(path) {
            return Ok(Self::Stdout);
        }
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let target = match extension.to_str() {
            Some("svg") => Self::Svg,
            Some("png") => Self::Png,
            _ => {
                let path = path.display();
                return Err(Failure::Usage(format!("{path}: a chart's name ends in .svg or .png")));
            }
        };
        let file = OutputFile::new(path);
        file.check()?;
        Ok(target(file))
    }

    fn save(&self, chart: &Chart) -> Result<(), Failure> {
        let (extension, target): (_, fn(OutputFile) -> Self) = match self {
            Self::Stdout | Self::Svg(_) => ("svg", Self::Svg),
            Self::Png(_) => ("png", Self::Png),
        };
        self.write(chart).map_err(|error| {
            rescue(error.into(), extension, |path| target(OutputFile::new(path)).write(chart))
        })
    }

    fn write(&self, chart: &Chart) -> Result<(), Error> {
        match self {
            Self::Stdout => chart.write_svg(io::stdout().lock()),
            Self::Svg(file) => file.replace(|out| chart.write_svg(out)),
            Self::Png(file) => file.replace(|out| chart.write_png(out)),
        }
    }
}

fn samples(text: &str) -> Result<u32, String> {
    let count = number::positive(text).map_err(|error| error.to_string())?;
    count.try_into().map_err(|_| "it is too many".into())
}

fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X']);
    sides
        .and_then(|(width, height)| Some((width.parse().ok()?, height.parse().ok()?)))
        .ok_or("expected a width and a height in pixels, such as 1000x600")
}
