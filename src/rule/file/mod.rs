//! Golly's rule files, which define a rule of up to 256 states by a table or by a tree.

mod lines;
mod sections;
mod table;
mod transitions;
mod tree;

pub(crate) use lines::Fault;
pub(crate) use sections::RuleFile;
