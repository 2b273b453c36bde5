//! Finding the file of a rule that has only a name.

use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::comments::decode;
use super::text::decoded_text;
use crate::rule::{Allowance, Fault, RuleFile};
use crate::{Error, Rule, RuleError};

/// Before Golly 3 a rule's table or tree had a file of its own.
pub(super) const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Where to look, in order, before `QUADLIFE_RULES` and Golly's folders.
#[derive(Clone)]
pub(super) struct RuleSearch {
    /// The names and texts of the rule files in the pattern's archive.
    pub archived: Vec<(String, String)>,
    pub folders: Vec<PathBuf>,
    /// The memory cap.
    pub cap: usize,
}

/// `refusal` says where the text is.
pub(super) fn check_length(
    bytes: usize,
    cap: usize,
    refusal: impl FnOnce(String) -> Error,
) -> Result<(), Error> {
    if bytes > RuleFile::MOST_BYTES {
        Err(refusal(format!(
            "a rule's text passes the limit of {} MiB",
            RuleFile::MOST_BYTES >> 20
        )))
    } else if bytes >= RuleFile::too_much_text(cap) {
        Err(Error::NO_ROOM)
    } else {
        Ok(())
    }
}

/// The text of a rule file, or too much of it.
pub(super) fn read_text(file: impl Read, cap: usize) -> io::Result<String> {
    let mut bytes = Vec::new();
    decoded_text(Box::new(file))?
        .take(RuleFile::too_much_text(cap) as u64)
        .read_to_end(&mut bytes)?;
    Ok(decode(&bytes))
}

/// Prepares a rule within a memory cap. `refusal` says where a fault is.
pub(super) fn prepare(
    name: &str,
    text: &str,
    cap: usize,
    refusal: impl Fn(Fault) -> Error,
) -> Result<RuleFile, Error> {
    check_length(text.len(), cap, |cause| refusal(Fault { line: 1, cause }))?;
    let mut allowance = Allowance::of(cap / RuleFile::PART_OF_CAP);
    RuleFile::parse(name, text, &mut allowance)
        .map_err(|fault| if allowance.is_spent() { Error::NO_ROOM } else { refusal(fault) })
}

/// Reads the rule file at `path`. With no name given, it has the one in its text, or else that of the file.
pub(super) fn load(path: &Path, name: Option<&str>, cap: usize) -> Result<RuleFile, Error> {
    let text = File::open(path).and_then(|file| read_text(file, cap));
    let text = text.map_err(|source| Error::Read { path: Some(path.into()), source })?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name =
        name.or_else(|| text.split(['\n', '\r']).find_map(RuleFile::name_in)).unwrap_or(&stem);
    // A saved pattern has only the name to go by.
    let is_free = name.parse::<Rule>().is_err() && !name.contains([':', '$', '!', '=']);
    let plain = name.replace(|it: char| !it.is_alphanumeric(), "_") + "-file";
    prepare(if is_free { name } else { &plain }, &text, cap, |Fault { line, cause }| Error::Parse {
        path: Some(path.into()),
        line,
        cause,
    })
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
            let rule = prepare(name, text, self.cap, |Fault { line, cause }| Error::Parse {
                path: None,
                line,
                cause: format!("in {file:?}, {cause}"),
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
                let mut rule = load(&path, Some(name), self.cap)?;
                rule.text.take_if(|_| *is_installed);
                return Ok(Ok(Rule::of_file(rule).on(grid)));
            }
        }
        if !refusal.is_unknown_name() {
            return Ok(Err(refusal));
        }
        let archive = (!self.archived.is_empty()).then(|| "the archive".to_owned());
        let named = |(folder, _): &(PathBuf, bool)| match folder.as_os_str().is_empty() {
            true => "the current folder".into(),
            false => folder.display().to_string(),
        };
        let places = Vec::from_iter(archive.into_iter().chain(folders.iter().map(named)));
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
