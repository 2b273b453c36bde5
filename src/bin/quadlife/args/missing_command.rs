//! A pattern in the place of the command, as in `quadlife acorn.rle`.

use std::path::Path;

use clap::error::{ContextKind, ContextValue};
use quadlife::Loader;

/// Suggests the commands that show a pattern, instead of those that are spelt a little like it.
pub fn suggest(error: &mut clap::Error) {
    if error.kind() == clap::error::ErrorKind::InvalidSubcommand
        && let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
        && is_pattern(word)
    {
        let needs_quotes = word.contains(|c: char| !c.is_alphanumeric() && !"./_-".contains(c));
        let file = if needs_quotes { "FILE" } else { word };
        let tip =
            format!("a command comes first: 'quadlife view {file}' or 'quadlife info {file}'");
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
}

/// Whether a word is a path, or a pattern that needs no file.
fn is_pattern(word: &str) -> bool {
    word.contains(['.', '/']) || Path::new(word).exists() || Loader::new().load_object(word).is_ok()
}
