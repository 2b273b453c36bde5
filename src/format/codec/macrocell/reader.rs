//! Reading macrocell. Each line becomes a node of the store at once, after its references have
//! been checked against a table of the lines before it.

use bytemuck::{Pod, Zeroable};

use super::lines::NUMBERING;
use super::square::{SQUARE_LEVEL, Square};
use crate::Error;
use crate::format::codec::shape::{is_prose, names_rule, resembles_rule, starts_pattern};
use crate::format::codec::tail;
use crate::format::comments::split_mark;
use crate::format::errors::lines_joined;
use crate::format::header::Header;
use crate::format::states::StateCodes;
use crate::format::text::{Line, Source, number, quote};
use crate::store::{Array, CapacityError, Id, LEAF_LEVEL, Level, MAX_LEVEL, Store, Tree};
use crate::tree::Planes;

/// Reads a macrocell file into `store`, from its `[M2]` line.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    header: &mut Header,
) -> Result<Planes, Error> {
    let mut table = NodeList { nodes: store.array(), later: Vec::new(), store };
    let mut has_timeline = false;
    if source.peek_line()?.is_some_and(|line| has_joined_lines(&line.text)) {
        return Err(source.error(lines_joined("macrocell")));
    }
    source.skip_line()?;
    while let Some(line) = source.peek_line()? {
        match line.text.trim_ascii_start() {
            node @ [b'0'..=b'9' | b'.' | b'*' | b'$', ..] if !line.is_cut => {
                table.add(node, &mut header.states, line.number).map_err(|fault| match fault {
                    Fault::Invalid(cause) => line.error(cause),
                    Fault::Capacity(full) => full.into(),
                })?;
            }
            [] if line.ends_pattern() => break,
            [] => {
                source.advance()?;
                continue;
            }
            text if text.starts_with(b"#FRAME") => has_timeline = true,
            [b'#', ..] => read_marked(&line, header)?,
            text if !table.nodes.is_empty() && (is_prose(text) || starts_pattern(text)) => break,
            _ if line.is_cut => return Err(line.error("the line is too long to be a node")),
            text => return Err(line.error(malformed(text))),
        }
        source.skip_line()?;
    }
    let count = table.unused();
    if count > 0 && !has_timeline {
        return Err(source.error(format!(
            "the last node leaves {count} of the others unused; the file has been cut short"
        )));
    }
    tail::read(source, header, |line| parse_numbers(line).is_ok())?;
    let Some(&Node { content, level }) = table.nodes.last() else { return Ok(Planes::empty(1)) };
    let mut planes = Planes::empty(0);
    for content in
        Vec::from_iter([content].into_iter().chain(table.later.iter().map(|it| it[it.len() - 1])))
    {
        planes.push(table.root(content, level)?);
    }
    Ok(planes)
}

/// Whether the first line runs on into a directive or a node.
fn has_joined_lines(line: &[u8]) -> bool {
    line.windows(2).any(|pair| matches!(pair, b"#R" | b"#G" | b"*$" | b"$*" | b".*"))
        || line
            .rsplit(|&byte| byte == b' ')
            .take_while(|word| number::leading(word).is_some())
            .count()
            > 3
}

/// Takes in a line that starts with `#`.
fn read_marked(line: &Line, header: &mut Header) -> Result<(), Error> {
    let (text, number) = (&line.text[..], line.number);
    if let Some(rule) = text.strip_prefix(b"#R") {
        header.state_rule(rule, number)?;
    } else if let Some(rule) = text
        .strip_prefix(b"#r")
        .filter(|it| resembles_rule(it) || it.starts_with(b" ") && names_rule(it))
    {
        header.state_rule(rule, number)?;
    } else if let (Some(b'G' | b'g'), text) = split_mark(text) {
        header.generation =
            number::generation(text.trim_ascii()).map_err(|cause| line.error(cause))?;
    } else if let Some(whose) = text.strip_prefix(NUMBERING.as_bytes()) {
        if header.states.highest.0 > 1 {
            return Err(line.error("the numbering of the states must come before the cells"));
        }
        header.states.are_lifelibs = whose.trim_ascii() == b"lifelib";
    } else {
        header.comments.add_marked(line.comment());
    }
    Ok(())
}

/// A node of the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Node {
    /// A [`Square`] up to [`SQUARE_LEVEL`], and above that an [`Id`]. Either way 0 is empty.
    content: u64,
    level: Level,
}

impl Node {
    /// Set in `level` once another node has used this one.
    const USED: Level = 1 << 31;
}

fn id_of(content: u64) -> Id {
    bytemuck::cast(content as u32)
}

fn content_of(id: Id) -> u64 {
    id.index() as u64
}

/// Why a line could not be added.
enum Fault {
    Invalid(String),
    Capacity(CapacityError),
}

impl From<String> for Fault {
    fn from(cause: String) -> Fault {
        Fault::Invalid(cause)
    }
}

impl From<CapacityError> for Fault {
    fn from(full: CapacityError) -> Fault {
        Fault::Capacity(full)
    }
}

/// The nodes read so far. Node n of the file is at index n - 1.
struct NodeList<'s> {
    store: &'s mut Store,
    nodes: Array<Node>,
    /// Their contents in each plane after the first, as far as the states so far need.
    later: Vec<Array<u64>>,
}

impl NodeList<'_> {
    fn add(&mut self, text: &[u8], states: &mut StateCodes, line: u64) -> Result<(), Fault> {
        let node = match text {
            cells @ [b'.' | b'*' | b'$', ..] => {
                self.later.iter_mut().try_for_each(|plane| plane.push(0))?;
                Node { content: Square::parse(cells)?.0, level: SQUARE_LEVEL }
            }
            numbers => self.join(parse_numbers(numbers)?, states, line)?,
        };
        Ok(self.nodes.push(node)?)
    }

    /// The node that a line of five numbers describes. Its later planes are listed too.
    fn join(
        &mut self,
        [level, mut numbers @ ..]: [u64; 5],
        states: &mut StateCodes,
        line: u64,
    ) -> Result<Node, Fault> {
        let (level, mut quarters) = (check_level(level)?, [0; 4]);
        for (quarter, number) in quarters.iter_mut().zip(&mut numbers) {
            *quarter = if level == 1 {
                *number = states.code(states.state(*number)?, &[], line)?.into();
                while *number >> self.later.len() > 1 {
                    let mut plane = self.store.array();
                    plane.pad_to(self.nodes.len(), 0)?;
                    self.later.push(plane);
                }
                *number % 2
            } else {
                self.content(*number, level)?
            };
        }
        for (plane, bit) in self.later.iter_mut().zip(1..) {
            let quarters = numbers.map(|number| match (level, number) {
                (1, code) => code >> bit & 1,
                (_, 0) => 0,
                _ => plane[number as usize - 1],
            });
            plane.push(if quarters == [0; 4] {
                0
            } else {
                joined(self.store, level, quarters)?
            })?;
        }
        Ok(Node { content: joined(self.store, level, quarters)?, level })
    }

    /// The earlier node that `number` stands for in a node of level `parent`.
    #[inline]
    fn content(&mut self, number: u64, parent: Level) -> Result<u64, String> {
        if number == 0 {
            return Ok(0);
        }
        let index = usize::try_from(number - 1).ok();
        let Some(node) = index.and_then(|index| self.nodes.get_mut(index)) else {
            return Err(match number {
                u64::MAX => "a node number is too large to exist".into(),
                _ => format!("node {number} does not exist: it is not defined above this line"),
            });
        };
        let (level, needed) = (node.level & !Node::USED, parent - 1);
        if level != needed {
            return Err(format!(
                "a level-{parent} node needs level-{needed} children, \
                 but node {number} has level {level}"
            ));
        }
        node.level |= Node::USED;
        Ok(node.content)
    }

    /// How many nodes with live cells or marks no other node uses, apart from the root.
    fn unused(&self) -> u64 {
        let has_marks = |at: usize| self.later.iter().any(|plane| plane[at] != 0);
        let others = self.nodes.iter().enumerate().rev().skip(1);
        let unused = others.filter(|(_, node)| node.level & Node::USED == 0);
        unused.filter(|&(at, node)| node.content != 0 || has_marks(at)).count() as u64
    }

    /// The content of a node, as a tree.
    fn root(&mut self, content: u64, level: Level) -> Result<Tree, CapacityError> {
        let id = match level {
            LEAF_LEVEL.. => id_of(content),
            _ => self.store.intern_leaf(Square(content).centred(level))?,
        };
        Ok(Tree { level: level.max(LEAF_LEVEL), id })
    }
}

/// The content of a node of `level`, from that of its quarters.
#[inline(always)]
fn joined(store: &mut Store, level: Level, quarters: [u64; 4]) -> Result<u64, CapacityError> {
    Ok(match level {
        ..=SQUARE_LEVEL => Square::join(level, quarters.map(Square)).0,
        LEAF_LEVEL => content_of(store.intern_leaf(Square::join_leaf(quarters.map(Square)))?),
        _ => content_of(store.intern(level, quarters.map(id_of))?),
    })
}

fn malformed(line: &[u8]) -> String {
    format!("expected a level and four node numbers but found {}", quote(line))
}

fn parse_numbers(line: &[u8]) -> Result<[u64; 5], String> {
    let (mut numbers, mut rest) = ([0; 5], line);
    for slot in &mut numbers {
        (*slot, rest) = number::leading(rest.trim_ascii_start()).ok_or_else(|| malformed(line))?;
    }
    match rest.trim_ascii_start() {
        [] => Ok(numbers),
        _ => Err(malformed(line)),
    }
}

fn check_level(level: u64) -> Result<Level, String> {
    match Level::try_from(level) {
        Ok(0) => Err("a node cannot have level 0".into()),
        Ok(level @ ..=MAX_LEVEL) => Ok(level),
        _ => Err(format!("the node is deeper than the limit of {MAX_LEVEL} levels")),
    }
}
