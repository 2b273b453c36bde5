//! What each key does, and the help that says so.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use quadlife::Orientation;

#[derive(Clone, Copy)]
pub enum Action {
    PlayOrPause,
    Step,
    /// Doubles the speed so many times.
    Speed(i32),
    Cancel,
    /// In eighths of the window.
    Pan([i32; 2]),
    /// Doubles the size of the cells so many times.
    Zoom(i32),
    ZoomToCells,
    Fit,
    /// By one character, or one cell if that is larger.
    MoveCursor([i32; 2]),
    /// Goes this far through the states that a click draws in.
    Pen(i32),
    Toggle,
    Select,
    Turn(Orientation),
    Copy,
    Paste,
    Erase,
    GoTo,
    Jump,
    Back,
    Reset,
    Save,
    SaveAs,
    Help,
    Quit,
}

pub const HELP: [(&str, &str); 21] = [
    ("Space", "play or pause"),
    ("n  Enter", "take one step"),
    ("]  [", "faster, slower"),
    ("Esc", "cancel a long step, and select nothing"),
    ("g  G", "go to a generation, to coordinates"),
    ("b  Backspace", "back: undo a step or an edit"),
    ("r", "reset to the start"),
    ("arrows  hjkl", "pan, further with Shift"),
    ("+  -", "zoom in, out"),
    ("z  f", "zoom to single cells, fit the pattern"),
    ("4 6 8 2", "move the cursor, as the mouse does"),
    ("v  right drag", "start or end a selection"),
    ("c  p", "copy it, paste at the cursor"),
    ("o O  m M", "turn it right, left; mirror x, y"),
    ("x  Delete", "erase it"),
    ("s  S", "save, save as"),
    ("drag  wheel", "pan, zoom"),
    ("t  click", "toggle a cell, from zoom 4:1"),
    ("d  D", "draw in the next, the previous state"),
    ("?", "this help"),
    ("q", "quit"),
];

pub fn action(key: KeyEvent) -> Option<Action> {
    let stride = if key.modifiers.contains(KeyModifiers::SHIFT) { 4 } else { 1 };
    Some(match key.code {
        _ if is_chord(key) => return None,
        KeyCode::Char(' ') => Action::PlayOrPause,
        KeyCode::Char('n') | KeyCode::Enter => Action::Step,
        KeyCode::Char(']' | '>') => Action::Speed(1),
        KeyCode::Char('[' | '<') => Action::Speed(-1),
        KeyCode::Esc => Action::Cancel,
        KeyCode::Char('h' | 'H') | KeyCode::Left => Action::Pan([-stride, 0]),
        KeyCode::Char('j' | 'J') | KeyCode::Down => Action::Pan([0, stride]),
        KeyCode::Char('k' | 'K') | KeyCode::Up => Action::Pan([0, -stride]),
        KeyCode::Char('l' | 'L') | KeyCode::Right => Action::Pan([stride, 0]),
        KeyCode::Char('+' | '=') => Action::Zoom(1),
        KeyCode::Char('-' | '_') => Action::Zoom(-1),
        KeyCode::Char('z') => Action::ZoomToCells,
        KeyCode::Char('f') => Action::Fit,
        KeyCode::Char('4') => Action::MoveCursor([-1, 0]),
        KeyCode::Char('6') => Action::MoveCursor([1, 0]),
        KeyCode::Char('8') => Action::MoveCursor([0, -1]),
        KeyCode::Char('2') => Action::MoveCursor([0, 1]),
        KeyCode::Char('d') => Action::Pen(1),
        KeyCode::Char('D') => Action::Pen(-1),
        KeyCode::Char('t') => Action::Toggle,
        KeyCode::Char('o') => Action::Turn(Orientation::RotateCw),
        KeyCode::Char('O') => Action::Turn(Orientation::RotateCcw),
        KeyCode::Char('m') => Action::Turn(Orientation::FlipX),
        KeyCode::Char('M') => Action::Turn(Orientation::FlipY),
        KeyCode::Char('G') => Action::Jump,
        KeyCode::Char('v') => Action::Select,
        KeyCode::Char('c') => Action::Copy,
        KeyCode::Char('p') => Action::Paste,
        KeyCode::Char('x') | KeyCode::Delete => Action::Erase,
        KeyCode::Char('g') => Action::GoTo,
        KeyCode::Char('b') | KeyCode::Backspace => Action::Back,
        KeyCode::Char('r') => Action::Reset,
        KeyCode::Char('s') => Action::Save,
        KeyCode::Char('S') => Action::SaveAs,
        KeyCode::Char('?') | KeyCode::F(1) => Action::Help,
        KeyCode::Char('q') => Action::Quit,
        _ => return None,
    })
}

/// Whether Ctrl or Alt is held. Both together are AltGr on Windows, which types plain characters.
pub fn is_chord(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) != key.modifiers.contains(KeyModifiers::ALT)
}

pub fn is_ctrl(key: KeyEvent, letter: char) -> bool {
    key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char(letter)
}
