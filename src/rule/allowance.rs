//! The memory that preparing a rule may take, before there is an engine to count it.

/// The bytes that are left, or `None` once too many have been asked for.
pub(crate) struct Allowance(Option<usize>);

impl Allowance {
    pub fn of(bytes: usize) -> Allowance {
        Allowance(Some(bytes))
    }

    pub fn unlimited() -> Allowance {
        Allowance::of(usize::MAX)
    }

    /// Nothing is ever given back.
    pub fn take(&mut self, bytes: usize) -> Result<(), String> {
        self.0 = self.0.and_then(|left| left.checked_sub(bytes));
        self.0.map(drop).ok_or_else(|| "the rule does not fit in the memory cap".into())
    }

    pub fn is_spent(&self) -> bool {
        self.0.is_none()
    }
}
