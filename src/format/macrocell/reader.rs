//! Reading macrocell. Each line becomes a node of the store at once, after its references have
//! been checked against a table of the lines before it.

use bytemuck::{Pod, Zeroable};

use super::block::{BLOCK_LEVEL, Block};
use crate::Error;
use crate::engine::{Array, Full, Id, LEAF_LEVEL, Level, MAX_LEVEL, Store, Tree};
use crate::format::comments::split_mark;
use crate::format::loader::Facts;
use crate::format::pasted::{bare, content, is_closing_line};
use crate::format::recognise::{is_prose, lines_joined, resembles_rule};
use crate::format::source::{LOOKAHEAD, Source, parse_error, quote};
use crate::format::states::Reducer;
use crate::format::{Warning, number, tail};

/// Reads a macrocell file into `store`, from its `[M2]` line.
pub(in crate::format) fn read(
    source: &mut Source,
    store: &mut Store,
    facts: &mut Facts,
) -> Result<Tree, Error> {
    let mut table = Table { nodes: store.array(), store };
    let mut has_timeline = false;
    if source.peek_line()?.is_some_and(has_joined_lines) {
        return Err(source.error(lines_joined("macrocell")));
    }
    source.skip_line()?;
    loop {
        source.skip_space()?;
        let Some(line) = source.peek_line()? else { break };
        let (length, text) = (line.len(), bare(line));
        match text.trim_ascii_start() {
            node @ [b'0'..=b'9' | b'.' | b'*' | b'$', ..] if length < LOOKAHEAD => {
                table.add(node, &mut facts.reducer).map_err(|fault| match fault {
                    Fault::Invalid(cause) => source.error(cause),
                    Fault::Full(full) => full.into(),
                })?;
                source.consume(length);
                continue;
            }
            _ if is_closing_line(line) => break,
            text if !table.nodes.is_empty()
                && !text.starts_with(b"#")
                && (is_prose(text) || tail::starts_pattern(text)) =>
            {
                break;
            }
            text if text.starts_with(b"#FRAME") => has_timeline = true,
            [b'#', ..] => read_marked(source, facts)?,
            _ if length == LOOKAHEAD => {
                return Err(source.error("the line is too long to be a node"));
            }
            [] => {}
            text => {
                let cause = malformed(text);
                return Err(source.error(cause));
            }
        }
        source.skip_line()?;
    }
    tail::read(source, facts, |line| parse_numbers(line).is_ok())?;
    let count = table.unused();
    if count > 0 && !has_timeline {
        facts.warnings.push(Warning::UnusedNodes { count });
    }
    Ok(table.root()?)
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

/// Takes in the current line, which starts with `#`.
fn read_marked(source: &mut Source, facts: &mut Facts) -> Result<(), Error> {
    let number = source.line_number();
    let line = source.peek_line()?.unwrap_or_default();
    let text = bare(line);
    if let Some(rule) = text.strip_prefix(b"#R") {
        facts.state_rule(rule, number)?;
    } else if let Some(rule) = text.strip_prefix(b"#r").filter(|text| resembles_rule(text)) {
        facts.state_rule(rule, number)?;
    } else if let (Some(b'G' | b'g'), text) = split_mark(&text) {
        facts.generation =
            number::generation(text.trim_ascii()).map_err(|cause| parse_error(number, cause))?;
    } else {
        facts.comments.add_marked(content(line));
    }
    Ok(())
}

/// A node of the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Node {
    /// A [`Block`] up to [`BLOCK_LEVEL`], and above that an [`Id`]. Either way 0 is empty.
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
    Full(Full),
}

impl From<String> for Fault {
    fn from(cause: String) -> Fault {
        Fault::Invalid(cause)
    }
}

impl From<Full> for Fault {
    fn from(full: Full) -> Fault {
        Fault::Full(full)
    }
}

/// The nodes read so far. Node n of the file is at index n - 1.
struct Table<'s> {
    store: &'s mut Store,
    nodes: Array<Node>,
}

impl Table<'_> {
    fn add(&mut self, line: &[u8], reducer: &mut Reducer) -> Result<(), Fault> {
        let node = match line {
            cells @ [b'.' | b'*' | b'$', ..] => {
                Node { content: Block::parse(cells)?.0, level: BLOCK_LEVEL }
            }
            numbers => self.join(parse_numbers(numbers)?, reducer)?,
        };
        Ok(self.nodes.push(node)?)
    }

    /// The node that a line of five numbers describes.
    fn join(
        &mut self,
        [level, mut quarters @ ..]: [u64; 5],
        reducer: &mut Reducer,
    ) -> Result<Node, Fault> {
        let level = check_level(level)?;
        for quarter in &mut quarters {
            *quarter = match level {
                1 => reducer.is_alive(*quarter, &[])?.into(),
                _ => self.content(*quarter, level)?,
            };
        }
        let content = match level {
            ..=BLOCK_LEVEL => Block::join(level, quarters.map(Block)).0,
            LEAF_LEVEL => {
                content_of(self.store.intern_leaf(Block::join_leaf(quarters.map(Block)))?)
            }
            _ => content_of(self.store.intern(level, quarters.map(id_of))?),
        };
        Ok(Node { content, level })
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

    /// How many nodes with live cells no other node uses, apart from the root.
    fn unused(&self) -> u64 {
        let others = self.nodes.iter().rev().skip(1);
        others.filter(|node| node.level & Node::USED == 0 && node.content != 0).count() as u64
    }

    /// The last node, as a tree.
    fn root(self) -> Result<Tree, Full> {
        let (level, id) = match self.nodes.last().copied() {
            None => (LEAF_LEVEL, Id::EMPTY),
            Some(Node { content, level: level @ LEAF_LEVEL.. }) => (level, id_of(content)),
            Some(Node { content, level }) => {
                (LEAF_LEVEL, self.store.intern_leaf(Block(content).centred(level))?)
            }
        };
        Ok(Tree { level, id })
    }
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
