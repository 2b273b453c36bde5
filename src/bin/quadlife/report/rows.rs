//! The two forms of a result: JSON for scripts, and labelled rows for people.

use serde::Serialize;

use super::terminal::escape_controls;

/// Facts that can be printed in either form.
pub trait Report: Serialize + Sized {
    /// The label and value of each row of the plain form.
    fn rows(&self) -> Vec<(&'static str, String)>;

    /// The text to print, safe for a terminal.
    fn render(&self, json: bool) -> String {
        if json {
            return json_line(self);
        }
        self.rows().iter().map(|(label, value)| row(label, value)).collect()
    }
}

/// One line of the plain form, safe for a terminal.
pub fn row(label: &str, value: &str) -> String {
    format!("{label:<14}{}", escape_controls(value)).trim_end().to_owned() + "\n"
}

/// One line of JSON, safe for a terminal.
pub fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("plain structs always serialise");
    escape_controls(&json) + "\n"
}
