//! `-` in place of a path.

use std::path::{self, Path};

/// What messages call a pattern's source.
pub fn name_of(file: &Path) -> String {
    if is_standard_stream(file) { "standard input".into() } else { file.display().to_string() }
}

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether a path names the file that standard output has been sent to, which a summary would spoil.
pub fn is_redirected_stdout(path: &Path) -> bool {
    quadlife::OutputFile::new(path).descriptor() == Some(1) && path.is_file()
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn is_same_place(a: &Path, b: &Path) -> bool {
    let resolved = |file: &Path| {
        let file = path::absolute(file).ok()?;
        let in_folder = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
        file.canonicalize().ok().or_else(in_folder)
    };
    resolved(a).is_some_and(|a| Some(a) == resolved(b))
}
