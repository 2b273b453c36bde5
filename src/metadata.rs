//! The words that go with a pattern.

/// What a pattern file says about its pattern. It is kept from loading to saving.
///
/// ```
/// let glider: quadlife::Universe = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider.metadata().name.as_deref(), Some("Glider"));
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Other remarks, a line each.
    pub comments: Vec<String>,
}
