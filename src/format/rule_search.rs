//! Finding the file of a rule that has only a name.

use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::comments::decode;
use super::text::decoded_text;
use crate::rule::{Fault, RuleFile};
use crate::{Error, Rule, RuleError};

/// Before Golly 3 a rule's table or tree had a file of its own.
pub(super) const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Where to look, in order, before `QUADLIFE_RULES` and Golly's folders.
#[derive(Clone, Default)]
pub(super) struct RuleSearch {
    /// The names and texts of the rule files in the pattern's archive.
    pub archived: Vec<(String, String)>,
    pub folders: Vec<PathBuf>,
}

/// The text of a rule file.
pub(super) fn read_text(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    decoded_text(Box::new(file))?.take(RuleFile::MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > RuleFile::MOST_BYTES {
        Err(io::Error::other(too_long()))
    } else {
        Ok(decode(&bytes))
    }
}

pub(super) fn too_long() -> String {
    format!("a rule's text passes the limit of {} MiB", RuleFile::MOST_BYTES >> 20)
}

/// Reads the rule file at `path`. With no name given, it has the one in its text, or else that of the file.
pub(super) fn load(path: &Path, name: Option<&str>) -> Result<RuleFile, Error> {
    let text = File::open(path).and_then(read_text);
    let text = text.map_err(|source| Error::Read { path: Some(path.into()), source })?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name =
        name.or_else(|| text.split(['\n', '\r']).find_map(RuleFile::name_in)).unwrap_or(&stem);
    // A saved pattern has only the name to go by.
    let is_free = name.parse::<Rule>().is_err() && !name.contains([':', '$', '!', '=']);
    let plain = name.replace(|it: char| !it.is_alphanumeric(), "_") + "-file";
    RuleFile::parse(if is_free { name } else { &plain }, &text)
        .map_err(|Fault { line, cause }| Error::Parse { path: Some(path.into()), line, cause })
}

/// The user's folders come before those that Golly is installed with.
fn golly_folders() -> Vec<PathBuf> {
    let home = env::home_dir().into_iter();
    let own = home
        .flat_map(|home| [".golly", "Library/Application Support/Golly"].map(|it| home.join(it)));
    let own = own.chain(env::var_os("APPDATA").map(|it| Path::new(&it).join("Golly")));
    let installed = ["/usr/local/share/golly", "/usr/share/golly"].map(PathBuf::from);
    own.chain(installed).map(|it| it.join("Rules")).filter(|it| it.is_dir()).collect()
}

impl RuleSearch {
    /// The rule for some text that is no spelling, for the reason that `refusal` gives. If there is no such file,
    /// the inner error says where it was looked for.
    pub fn find(&self, text: &str, refusal: RuleError) -> Result<Result<Rule, RuleError>, Error> {
        let Ok((name, grid)) = Rule::split_grid(text) else { return Ok(Err(refusal)) };
        let stem = name.replace(['/', '\\'], "_");
        let files = EXTENSIONS.map(|extension| format!("{stem}.{extension}"));
        let in_archive = |file: &String| self.archived.iter().find(|it| it.0 == *file);
        if let Some((file, text)) = files.iter().find_map(in_archive) {
            let rule = RuleFile::parse(name, text).map_err(|Fault { line, cause }| {
                Error::Parse { path: None, line, cause: format!("in {file:?}, {cause}") }
            })?;
            return Ok(Ok(Rule::of_file(rule).on(grid)));
        }
        let variable = env::var_os("QUADLIFE_RULES").unwrap_or_default();
        let listed = env::split_paths(&variable).filter(|it| !it.as_os_str().is_empty());
        let ours = self.folders.iter().cloned().chain(listed).map(|folder| (folder, false));
        let folders =
            Vec::from_iter(ours.chain(golly_folders().into_iter().map(|folder| (folder, true))));
        for (folder, is_installed) in &folders {
            if let Some(path) =
                files.iter().map(|file| folder.join(file)).find(|path| path.is_file())
            {
                let mut rule = load(&path, Some(name))?;
                rule.text.take_if(|_| *is_installed);
                return Ok(Ok(Rule::of_file(rule).on(grid)));
            }
        }
        if !refusal.is_unknown_name() {
            return Ok(Err(refusal));
        }
        let archive = (!self.archived.is_empty()).then(|| "the archive".to_owned());
        let places = Vec::from_iter(
            archive.into_iter().chain(folders.iter().map(|it| it.0.display().to_string())),
        );
        let places = if places.is_empty() {
            "no folder to look in".into()
        } else {
            format!("none in {}", places.join(", "))
        };
        let cause = format!(
            "it is an unknown name, which needs a rule file, and there is {places}; \
             name that file's folder with --rules or QUADLIFE_RULES"
        );
        Ok(Err(RuleError::new(text, cause)))
    }
}
