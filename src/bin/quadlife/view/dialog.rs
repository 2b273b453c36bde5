//! The questions that the viewer asks, and the typing of their answers.

use std::path::PathBuf;

use crossterm::event::{KeyCode, KeyEvent};
use quadlife::{parse_number, parse_offset};

use super::camera::Cell;
use super::events::Notice;
use super::keys;
use super::mailbox::Order;
use super::save::Saving;
use crate::args::output::Destination;

/// Something that takes the keys until it closes.
pub enum Dialog {
    Help,
    GoTo(String),
    Jump(String),
    Quit,
    SaveAs(String),
    Replace { existing: PathBuf, destination: Destination },
}

/// What a key leads to.
pub enum Reply {
    Open(Dialog),
    /// The answer will not do, and can be mended.
    Refused(Dialog, Notice),
    Closed(Option<Notice>),
    Ordered(Order),
    Jump(Cell),
    Save,
    Quit,
}

impl Dialog {
    /// Saves, after asking if that would replace a file.
    pub fn save(destination: Destination) -> Reply {
        match destination.paths().into_iter().find(|path| path.exists()) {
            Some(existing) => Reply::Open(Self::Replace { existing, destination }),
            None => Reply::Ordered(Order::Save(destination)),
        }
    }

    /// The question, and the answer so far.
    pub fn line(&self) -> Option<String> {
        match self {
            Self::Help => None,
            Self::GoTo(text) => Some(format!("Go to generation: {text}")),
            Self::Jump(text) => Some(format!("Go to x,y: {text}")),
            Self::Quit => Some("The edits are not saved. Quit anyway? (y/n, or s to save) ".into()),
            Self::SaveAs(text) => Some(format!("Save as: {text}")),
            Self::Replace { existing, .. } => {
                Some(format!("{} exists. Replace it? (y/n) ", existing.display()))
            }
        }
    }

    pub fn paste(&mut self, pasted: &str) {
        if let Self::GoTo(text) | Self::Jump(text) | Self::SaveAs(text) = self {
            *text += pasted.trim();
        }
    }

    pub fn press(mut self, key: KeyEvent, saving: &Saving) -> Reply {
        let text = match self {
            Self::Quit if matches!(key.code, KeyCode::Char('y' | 'Y')) => return Reply::Quit,
            Self::Quit if key.code == KeyCode::Char('s') => return Reply::Save,
            Self::Help | Self::Quit => return Reply::Closed(None),
            Self::Replace { destination, .. } if matches!(key.code, KeyCode::Char('y' | 'Y')) => {
                return Reply::Ordered(Order::Save(destination));
            }
            Self::Replace { .. } => return Reply::Closed(Some(Notice::news("not saved"))),
            Self::GoTo(ref mut text) | Self::Jump(ref mut text) | Self::SaveAs(ref mut text) => {
                text
            }
        };
        match key.code {
            KeyCode::Esc => return Reply::Closed(None),
            KeyCode::Enter if text.trim().is_empty() => return Reply::Closed(None),
            KeyCode::Enter => return self.submit(saving),
            _ if keys::is_ctrl(key, 'u') => text.clear(),
            _ if key.code == KeyCode::Backspace || keys::is_ctrl(key, 'h') => drop(text.pop()),
            KeyCode::Char(character) if !keys::is_chord(key) => text.push(character),
            _ => {}
        }
        Reply::Open(self)
    }

    fn submit(self, saving: &Saving) -> Reply {
        let reply = match &self {
            Self::GoTo(text) => parse_number(text)
                .map(|generation| Reply::Ordered(Order::GoTo(generation)))
                .map_err(Notice::trouble),
            Self::SaveAs(text) => {
                saving.named(text.trim()).map(Self::save).map_err(Notice::trouble)
            }
            Self::Jump(text) => {
                let with_comma = if text.contains(',') {
                    text.clone()
                } else {
                    text.trim().replacen(' ', ",", 1)
                };
                parse_offset(&with_comma)
                    .map(Reply::Jump)
                    .map_err(|_| Notice::trouble("expected x and y, such as -5,2^70"))
            }
            Self::Help | Self::Quit | Self::Replace { .. } => Ok(Reply::Closed(None)),
        };
        reply.unwrap_or_else(|notice| Reply::Refused(self, notice))
    }
}
