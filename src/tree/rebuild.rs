//! Makes a tree from a recursive description, visiting each distinct part of it once.

use bytemuck::Pod;

use crate::store::{CapacityError, Id, LEAF_LEVEL, Leaf, Level, Memo, Store, Tree, Vacancy};

/// Describes the nodes of a new tree. Equal parts at one level must describe the same cells.
pub(crate) trait TreeOp {
    /// At most 16 bytes.
    type Part: Pod;

    /// The node for this part, if one is at hand without looking inside.
    fn ready(&self, level: Level, part: Self::Part) -> Option<Id>;
    fn quarters(&self, store: &Store, level: Level, part: Self::Part) -> [Self::Part; 4];
    fn leaf(&self, store: &Store, part: Self::Part) -> Leaf;
}

enum RebuildStep<Part> {
    /// Leave this part's node on the stack of finished ones.
    Make(Level, Part),
    /// Replace the last four finished nodes by their parent.
    Join(Level, Vacancy),
}

pub(crate) fn rebuild<R: TreeOp>(
    store: &mut Store,
    op: &R,
    level: Level,
    root: R::Part,
) -> Result<Tree, CapacityError> {
    let mut made = Memo::new(store)?;
    let mut tasks = vec![RebuildStep::Make(level, root)];
    let mut finished = Vec::new();
    while let Some(task) = tasks.pop() {
        match task {
            RebuildStep::Make(level, part) => {
                if let Some(id) = op.ready(level, part) {
                    finished.push(id);
                } else if level == LEAF_LEVEL {
                    finished.push(store.intern_leaf(op.leaf(store, part))?);
                } else {
                    match made.get(level, part)? {
                        Ok(id) => finished.push(id),
                        Err(vacancy) => {
                            tasks.push(RebuildStep::Join(level, vacancy));
                            let quarters = op.quarters(store, level, part).into_iter();
                            tasks.extend(
                                quarters.rev().map(|part| RebuildStep::Make(level - 1, part)),
                            );
                        }
                    }
                }
            }
            RebuildStep::Join(level, vacancy) => {
                let id = store.intern(level, *finished.last_chunk().expect("four children"))?;
                finished.truncate(finished.len() - 4);
                finished.push(id);
                made.fill(vacancy, id);
            }
        }
    }
    Ok(Tree { level, id: finished[0] })
}
