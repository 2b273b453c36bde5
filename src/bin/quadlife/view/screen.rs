//! Taking over the terminal, and giving it back however the viewer ends.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{env, panic};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Size;
use ratatui::{Frame, Terminal};

use crate::report::failure::Failure;

/// Whether the terminal has yet to be given back. A panic on any thread may do that.
static TAKEN: AtomicBool = AtomicBool::new(false);

/// Refuses to go on without a terminal, before any time is spent on loading.
pub fn check() -> Result<(), Failure> {
    if !io::stdout().is_terminal() {
        Err(no_terminal("standard output is not one"))
    } else if env::var_os("TERM").is_some_and(|name| name == "dumb") {
        Err(no_terminal("TERM=dumb cannot move the cursor"))
    } else {
        Ok(())
    }
}

fn no_terminal(cause: impl std::fmt::Display) -> Failure {
    Failure::Usage(format!(
        "view needs a terminal, and {cause}; `quadlife info --show` prints a picture"
    ))
}

/// The whole terminal, until this is dropped.
// Ratatui's own `drop` panics if the terminal has gone, so it is never run.
pub struct Screen(ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>);

impl Screen {
    pub fn open() -> Result<Self, Failure> {
        let unusable = |error| no_terminal(format!("this one cannot be used: {error}"));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let screen = Self(ManuallyDrop::new(Terminal::new(backend).map_err(unusable)?));
        // The message of a panic has to come after this, or it vanishes with the screen.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |cause| {
            give_back();
            report(cause);
        }));
        terminal::enable_raw_mode().map_err(unusable)?;
        TAKEN.store(true, SeqCst);
        execute!(io::stdout(), EnterAlternateScreen, terminal::Clear(terminal::ClearType::All))
            .map_err(unusable)?;
        // The viewer works without these.
        let _ = execute!(io::stdout(), EnableMouseCapture, EnableBracketedPaste);
        Ok(screen)
    }

    pub fn size(&self) -> io::Result<Size> {
        self.0.size()
    }

    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.0.backend_mut(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Makes the next frame be drawn whole, on an empty screen.
    pub fn clear(&mut self) -> io::Result<()> {
        let size = self.0.size()?;
        self.0.resize(size.into())
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> io::Result<()> {
        let _whole_frame = io::stdout().lock();
        if TAKEN.load(SeqCst) { self.0.draw(paint).map(drop) } else { Ok(()) }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

/// Each part is tried even if another fails, and there is nowhere to report a failure.
fn give_back() {
    if TAKEN.swap(false, SeqCst) {
        let mut out = io::stdout().lock();
        let _ = execute!(out, DisableMouseCapture, DisableBracketedPaste);
        let _ = execute!(out, style::ResetColor, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}
