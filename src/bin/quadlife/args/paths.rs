//! `-` in place of a path.

use std::path::Path;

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
