//! The formats that can be read, and the first lines that announce them.

use crate::format::text::strip_prefix;

/// A format that can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputFormat {
    Rle(RleStart),
    Macrocell,
    Plaintext,
    Dblife,
    Life105,
    Life106,
    MCell,
    Apgcode,
}

/// Where the comments above an RLE pattern end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RleStart {
    /// At a header that starts a line.
    Header,
    /// At a header inside this line.
    Joined { line: u64 },
    /// At this line, which starts a body that has no header.
    Body { line: u64 },
    /// Beyond the lookahead, if anywhere.
    Unseen,
}

/// The format that a line announces, and the rest of that line.
pub fn signature(line: &[u8]) -> Option<(InputFormat, &[u8])> {
    let line = line.trim_ascii_start();
    let version = |number| strip_prefix(strip_prefix(line, "#Life")?.trim_ascii_start(), number);
    [
        (InputFormat::Macrocell, strip_prefix(line, "[M2]")),
        (InputFormat::Life105, version("1.05")),
        (InputFormat::Life106, version("1.06")),
        (InputFormat::MCell, strip_prefix(line, "#MCell")),
        (InputFormat::Plaintext, strip_prefix(line, "!Name:")),
    ]
    .into_iter()
    .find_map(|(format, rest)| Some((format, rest?)))
}
