//! Pattern files, through the public API.

mod awkward_files;
mod dblife;
mod dialects;
mod extremes;
mod other_formats;
mod pasting;
mod reading;
mod round_trips;
mod saving;
mod several;
mod states;
mod warnings;

use quadlife::{BigInt, BigUint, Error, Format, Loaded, Loader, Universe};

/// The formats that hold everything.
const FORMATS: [Format; 2] = [Format::Rle, Format::Macrocell];

fn read(text: impl AsRef<[u8]>) -> Loaded {
    Loader::new().read(text.as_ref()).unwrap()
}

fn parse(text: impl AsRef<[u8]>) -> Universe {
    read(text).universe
}

/// The line and the cause of the error that `text` must give.
fn refusal(text: impl AsRef<[u8]>) -> (u64, String) {
    match Loader::new().read(text.as_ref()) {
        Err(Error::Parse { line, cause, .. }) => (line, cause),
        other => panic!("{}: {other:?}", text.as_ref().escape_ascii()),
    }
}

fn written(universe: &Universe, format: Format) -> String {
    let mut bytes = Vec::new();
    universe.write(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// A universe made without the readers.
fn with_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Universe {
    let mut universe = Universe::new();
    for (x, y) in cells {
        universe.set_alive(x, y);
    }
    universe
}

fn glider() -> Universe {
    with_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

/// The bounding box as `x,y,width,height`, or `-`.
fn bounds(universe: &Universe) -> String {
    universe
        .bounding_box()
        .map_or("-".into(), |rect| format!("{},{},{},{}", rect.x, rect.y, rect.width, rect.height))
}

fn power_of_two(exponent: u32) -> BigUint {
    BigUint::from(1u8) << exponent
}

fn signed(value: BigUint) -> BigInt {
    value.into()
}
