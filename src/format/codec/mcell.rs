//! Reading MCell, in which every line has a keyword and the `#L` lines join into one body.
//!
//! ```text
//! #MCell 4.20
//! #GAME Life
//! #RULE 23/3
//! #L .A$..A$3A
//! ```

use num_bigint::BigInt;

use super::later_planes::LaterPlanes;
use super::limits::SIDE_LIMIT;
use super::shape::{is_prose, starts_pattern};
use super::signature::signature;
use super::tail;
use crate::format::errors::{lines_joined, parse_error};
use crate::format::header::Header;
use crate::format::rule_search::RuleSearch;
use crate::format::states::{StateCodes, lettered};
use crate::format::text::number::append_digit;
use crate::format::text::{Source, quote, quote_first, split_word};
use crate::store::Store;
use crate::tree::{Builder, Planes, Run, bounding_box, translate};
use crate::{Error, Rect};

/// Keywords that say only how MCell shows the pattern.
const DISPLAY_KEYWORDS: [&[u8]; 4] = [b"#SPEED", b"#CCOLORS", b"#COLORING", b"#PALETTE"];

/// The families whose rules are spelt as ours are.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

/// Reads an MCell file into `store`, from its first line.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
    rules: &RuleSearch,
) -> Result<Planes, Error> {
    let first = source.peek_line()?.map(|line| line.text).unwrap_or_default();
    if signature(&first).is_some_and(|(_, rest)| rest.contains(&b'#')) {
        return Err(source.error(lines_joined("MCell")));
    }
    let (mut setup, mut pen) = (Setup::default(), None::<Pen>);
    let mut builder = Builder::new(store, &BigInt::ZERO, &BigInt::ZERO);
    let mut later = LaterPlanes::new(Default::default());
    loop {
        source.skip_line()?;
        let Some(line) = source.peek_line()? else { break };
        let (text, number) = (&line.text[..], line.number);
        let (keyword, value) = split_word(text);
        let entry = || Some((String::from_utf8_lossy(value.trim_ascii()).into_owned(), number));
        match &keyword.to_ascii_uppercase()[..] {
            b"#L" if line.is_cut => return Err(line.error("the line is too long")),
            b"#L" => {
                if pen.is_none() {
                    setup.state_rule(header)?;
                    header.find_rule_now(rules)?;
                    pen =
                        Some(Pen { swaps_marks: setup.history() == Some(true), ..Pen::default() });
                }
                pen.get_or_insert_default().draw(
                    value,
                    (&mut builder, &mut later),
                    &mut header.states,
                    number,
                )?;
            }
            b"#GAME" => setup.game = entry(),
            b"#RULE" => setup.rule = setup.rule.or_else(entry),
            b"#GOLLY" => setup.golly_rule = setup.golly_rule.or_else(entry),
            b"#BOARD" => setup.board = Some(parse_board(value, number)?),
            b"#WRAP" => setup.wraps = parse_wrap(value, number)?,
            b"#DIV" => return Err(line.error("MCell's diversities (#DIV) are not supported")),
            keyword if DISPLAY_KEYWORDS.contains(&keyword) => {}
            _ if line.ends_pattern() || is_prose(text) || starts_pattern(text) => break,
            [] => {}
            [b'#', b'L', b'0'..=b'9' | b'.' | b'$', ..] => return Err(stray(text, number)),
            [b'#', ..] => header.comments.add_marked(line.comment()),
            _ => return Err(stray(text, number)),
        }
    }
    if let Some(pen) = pen.filter(|pen| pen.count.is_some() || pen.prefix.is_some()) {
        return Err(parse_error(pen.line, "the cells end in the middle of an item"));
    }
    setup.state_rule(header)?;
    tail::read(source, header, |line| split_word(line).0.eq_ignore_ascii_case(b"#L"))?;
    let first = builder.finish()?;
    let planes = later.finish(store, first)?;
    let extent = planes.iter().filter_map(|&it| bounding_box(store, it)).reduce(Rect::hull);
    match setup.board.zip(extent) {
        Some((([width, height], _), cells)) => {
            let start =
                |room: u32, side| (BigInt::from(room) + 1 - BigInt::from(side)) / 2 - room / 2;
            let offset = [start(width, cells.width), start(height, cells.height)];
            Ok(planes.try_map(|it| translate(store, it, &offset))?)
        }
        None => Ok(planes),
    }
}

fn stray(text: &[u8], line: u64) -> Error {
    parse_error(line, format!("expected a keyword such as \"#L \" but found {}", quote(text)))
}

/// The width and height of a `#BOARD` line, and the line's number.
fn parse_board(text: &[u8], line: u64) -> Result<([u32; 2], u64), Error> {
    let side = |text: &str| text.trim().parse::<u32>().ok();
    let sides = str::from_utf8(text).ok().and_then(|text| text.split_once(['x', 'X']));
    sides.and_then(|(width, height)| Some(([side(width)?, side(height)?], line))).ok_or_else(|| {
        let found = quote(text.trim_ascii());
        parse_error(line, format!("expected a board such as 300x200 but found {found}"))
    })
}

fn parse_wrap(text: &[u8], line: u64) -> Result<bool, Error> {
    match text.trim_ascii() {
        b"0" => Ok(false),
        b"1" => Ok(true),
        other => Err(parse_error(line, format!("#WRAP must be 0 or 1, not {}", quote(other)))),
    }
}

/// The lines that make up the rule, each with its number.
#[derive(Default)]
struct Setup {
    game: Option<(String, u64)>,
    rule: Option<(String, u64)>,
    golly_rule: Option<(String, u64)>,
    board: Option<([u32; 2], u64)>,
    wraps: bool,
}

impl Setup {
    fn state_rule(&self, header: &mut Header) -> Result<(), Error> {
        let shape = if self.wraps { 'T' } else { 'P' };
        let grid =
            self.board.map(|([width, height], line)| (format!("{shape}{width},{height}"), line));
        let is_known = |game: &str| {
            let names = if self.rule.is_some() { &GAMES[..] } else { &GAMES[..1] };
            names.iter().any(|it| it.eq_ignore_ascii_case(game)) || self.history().is_some()
        };
        if let (Some((game, line)), None) = (&self.game, &self.golly_rule)
            && !is_known(game)
        {
            header.state_grid(grid.as_ref().map_or("", |(grid, _)| grid));
            let game = quote(game.as_bytes());
            let cause = format!(
                "cannot run MCell's {game} family of rules, unless a #GOLLY line names the rule"
            );
            return header.refuse_rule(cause, *line);
        }
        let life = ("B3/S23".to_owned(), 1);
        let (rule, line) = self.golly_rule.as_ref().or(self.rule.as_ref()).unwrap_or(&life);
        let rule = if self.history().is_some() { "LifeHistory" } else { rule };
        header.state_rule(rule.as_bytes(), *line)?;
        match grid.filter(|_| !rule.contains(':')) {
            Some((grid, line)) => header.state_rule(format!("{rule}:{grid}").as_bytes(), line),
            None => Ok(()),
        }
    }

    /// If the rule is MCell's table for LifeHistory, whether it numbers the marks in its other way.
    fn history(&self) -> Option<bool> {
        const TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
        let (rule, _) = self.rule.as_ref().filter(|_| self.golly_rule.is_none())?;
        rule.strip_prefix(TABLE).map(|rest| rest.starts_with(','))
    }
}

/// Where the next run goes, what has been read of it, and the last line that had cells.
#[derive(Default)]
struct Pen {
    x: u64,
    y: u64,
    count: Option<u64>,
    prefix: Option<u8>,
    line: u64,
    swaps_marks: bool,
}

impl Pen {
    fn draw(
        &mut self,
        text: &[u8],
        (builder, later): (&mut Builder, &mut LaterPlanes),
        states: &mut StateCodes,
        line: u64,
    ) -> Result<(), Error> {
        self.line = line;
        let text = text.trim_ascii();
        for (index, &byte) in text.iter().enumerate() {
            match (self.prefix.take(), byte) {
                (None, b'0'..=b'9') => {
                    self.count = Some(append_digit(self.count.unwrap_or(0), byte))
                }
                (None, b'a'..=b'j') => self.prefix = Some(byte),
                (None, b' ') if self.count.is_none() => {}
                (None, b'$') => (self.x, self.y) = (0, self.advance(self.y)?),
                (None, b'.') => self.x = self.advance(self.x)?,
                (prefix, b'A'..=b'X') => {
                    let state = lettered(prefix.map_or(0, |prefix| prefix - b'a' + 1), byte);
                    let state = match state {
                        3 | 5 if self.swaps_marks => 8 - state,
                        8 if self.swaps_marks => 4,
                        // MCell shows live cells in other colours as states that the rule lacks.
                        _ if state >= states.states() as u64 => 1,
                        _ => state,
                    };
                    let code =
                        states.code(state, &[], line).map_err(|cause| parse_error(line, cause))?;
                    let start = self.x;
                    self.x = self.advance(start)?;
                    let run = Run { x: start, y: self.y, length: self.x - start };
                    if code % 2 == 1 {
                        builder.add_run(run.x, run.y, run.length)?;
                    }
                    later.add(builder.store(), run, code)?;
                }
                _ => {
                    let found = quote_first(&text[index..]);
                    return Err(parse_error(line, format!("expected ., A or $ but found {found}")));
                }
            }
        }
        Ok(())
    }

    /// Uses up the count, to move on from `from`.
    fn advance(&mut self, from: u64) -> Result<u64, Error> {
        match from.saturating_add(self.count.take().unwrap_or(1)) {
            SIDE_LIMIT.. => Err(parse_error(self.line, "the pattern reaches 2^63 cells a side")),
            to if to == from => Err(parse_error(self.line, "a count cannot be 0")),
            to => Ok(to),
        }
    }
}
