//! `quadlife._core`: the library's calls as Python sees them. The package around it adds lifelib's
//! names, NumPy and the documentation, and `_core.pyi` gives the types.

mod call;
mod census;
mod engine;
mod errors;
mod integers;
mod records;
mod value;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::call::{after_fork_in_child, after_fork_in_parent, before_fork};
    #[pymodule_export]
    use crate::census::Census;
    #[pymodule_export]
    use crate::engine::{Options, Patterns, Rule};
    #[pymodule_export]
    use crate::value::Value;
}
