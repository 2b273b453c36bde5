//! The lists that `objects` and `find` print, as CSV or as lines of JSON.
//!
//! No field can be taken for a formula: an object starts with a letter or a digit, and the
//! rest are numbers, rules and fixed names.

use std::io::{self, Write};

use quadlife::{Error, Object, Placement, Rule};
use serde::Serialize;

use super::failure::Failure;
use super::rows::json_line;
use super::{bar, terminal};

/// Rows are printed when there are this many bytes of them.
const BATCH_BYTES: usize = 32 << 10;

const PLACE_COLUMNS: [&str; 5] = ["object", "x", "y", "orientation", "phase"];
const NATURE_COLUMNS: [&str; 4] = ["name", "period", "dx", "dy"];

/// An object and where it is. Numbers are decimal strings, as everywhere in the JSON.
#[derive(Serialize)]
pub struct Location {
    object: String,
    x: String,
    y: String,
    orientation: String,
    phase: String,
}

#[derive(Serialize)]
struct Nature {
    name: Option<&'static str>,
    period: Option<String>,
    dx: Option<String>,
    dy: Option<String>,
}

#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    place: Location,
    #[serde(flatten)]
    nature: Option<Nature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
}

impl Row {
    pub fn of_copy(object: String, at: Placement) -> Row {
        let (x, y, orientation, phase) =
            (at.x.to_string(), at.y.to_string(), at.orientation_name(), at.phase.to_string());
        Row { place: Location { object, x, y, orientation, phase }, nature: None, rule: None }
    }

    pub fn of_object(Object { code, placement, name, period, displacement, .. }: Object) -> Row {
        let (dx, dy) = displacement.map(|(dx, dy)| (dx.to_string(), dy.to_string())).unzip();
        let nature = Nature { name, period: period.map(|it| it.to_string()), dx, dy };
        Row { nature: Some(nature), ..Row::of_copy(code, placement) }
    }

    fn fields(&self) -> impl Iterator<Item = &str> {
        let Location { object, x, y, orientation, phase } = &self.place;
        let nature = self
            .nature
            .iter()
            .flat_map(|it| [it.name, it.period.as_deref(), it.dx.as_deref(), it.dy.as_deref()]);
        [object, x, y, orientation, phase]
            .map(String::as_str)
            .into_iter()
            .chain(nature.map(Option::unwrap_or_default))
            .chain(self.rule.as_deref())
    }
}

/// How a list is printed.
#[derive(Clone, Copy)]
pub struct List<'a> {
    pub json: bool,
    pub has_natures: bool,
    /// It is the last column, unless it is Life.
    pub rule: &'a Rule,
}

impl List<'_> {
    /// Prints the rows as they come, and returns how many there were. Those before an error are
    /// printed too.
    pub fn print(self, rows: impl Iterator<Item = Result<Row, Error>>) -> Result<u64, Failure> {
        let rule = (*self.rule != Rule::default()).then(|| self.rule.to_string());
        let rows = rows.map(|row| Ok(Row { rule: rule.clone(), ..row? }));
        let mut out = io::BufWriter::with_capacity(BATCH_BYTES, BesideBar);
        let printed = if self.json {
            each(rows, |row| out.write_all(json_line(row).as_bytes()))
        } else {
            let mut table = csv::Writer::from_writer(&mut out);
            let natures = NATURE_COLUMNS.into_iter().filter(|_| self.has_natures);
            table
                .write_record(
                    PLACE_COLUMNS.into_iter().chain(natures).chain(rule.as_ref().map(|_| "rule")),
                )
                .expect("room for the header");
            each(rows, |row| table.write_record(row.fields()).map_err(plain_error))
                .and_then(|count| table.flush().map(|()| count).map_err(Failure::Print))
        };
        printed.and_then(|count| out.flush().map(|()| count).map_err(Failure::Print))
    }
}

fn each(
    rows: impl Iterator<Item = Result<Row, Error>>,
    mut print: impl FnMut(&Row) -> io::Result<()>,
) -> Result<u64, Failure> {
    let mut count = 0;
    for row in rows {
        print(&row?).map_err(Failure::Print)?;
        count += 1;
        bar::count(count);
    }
    Ok(count)
}

/// The system's own error, so that a closed pipe is known for one.
fn plain_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Standard output, with the progress bar out of the way.
struct BesideBar;

impl Write for BesideBar {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bar::suspend(|| io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        terminal::write(io::stdout(), "")
    }
}
