//! The scheduler on made-up costs, with no cells at all.
