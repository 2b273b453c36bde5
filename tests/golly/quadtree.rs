//! A second reader for the macrocell that `bgolly` writes, which shares nothing with the library's.

/// The nodes in file order, after the empty one. The last is the root.
pub struct Quadtree(Vec<Node>);

struct Node {
    level: u32,
    population: u64,
    content: Content,
}

enum Content {
    /// The cells that are not in state 0, counted from the node's top-left corner, with their states.
    Cells(Vec<((i64, i64), u8)>),
    Children([usize; 4]),
}

const QUADRANTS: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

impl Quadtree {
    pub fn parse(text: &str) -> Quadtree {
        let leaf = |level, cells: Vec<_>| Node {
            level,
            population: cells.len() as u64,
            content: Content::Cells(cells),
        };
        let mut nodes = vec![leaf(1, Vec::new())];
        for line in text.lines().filter(|line| !line.starts_with(['[', '#'])) {
            if line.starts_with(['.', '*', '$']) {
                let cells = line.split('$').zip(0..).flat_map(|(row, y)| {
                    row.match_indices('*').map(move |(x, _)| ((x as i64, y), 1))
                });
                nodes.push(leaf(3, cells.collect()));
                continue;
            }
            let numbers: Vec<usize> = line.split(' ').map(|word| word.parse().unwrap()).collect();
            let (level, parts) = (numbers[0] as u32, <[_; 4]>::try_from(&numbers[1..]).unwrap());
            nodes.push(if level == 1 {
                leaf(
                    1,
                    (0..4)
                        .filter(|&i| parts[i] != 0)
                        .map(|i| (QUADRANTS[i], parts[i] as u8))
                        .collect(),
                )
            } else {
                let population = parts.iter().map(|&child| nodes[child].population).sum();
                Node { level, population, content: Content::Children(parts) }
            });
        }
        Quadtree(nodes)
    }

    pub fn population(&self) -> u64 {
        self.root().population
    }

    /// Where the cell with this index lies, and its state. Golly's root is off centre by one in y.
    pub fn cell(&self, mut index: u64) -> (i64, i64, u8) {
        let mut node = self.root();
        let radius = 1i64 << (node.level - 1);
        let (mut x, mut y) = (-radius, 1 - radius);
        loop {
            let children = match &node.content {
                Content::Cells(cells) => {
                    let ((right, down), state) = cells[index as usize];
                    return (x + right, y + down, state);
                }
                Content::Children(children) => children.map(|child| &self.0[child]),
            };
            let mut quadrant = 0;
            while index >= children[quadrant].population {
                index -= children[quadrant].population;
                quadrant += 1;
            }
            x += QUADRANTS[quadrant].0 << (node.level - 1);
            y += QUADRANTS[quadrant].1 << (node.level - 1);
            node = children[quadrant];
        }
    }

    fn root(&self) -> &Node {
        self.0.last().unwrap()
    }
}
