//! Finding out whether the terminal can show real pixels, and how many it has for a character.
//!
//! `ratatui-image` asks on standard input, which may hold the pattern, and keeps the next key if no answer comes. So the
//! terminal is asked here, and only what a late answer could not turn into keys.

use std::env;

use crossterm::terminal;

/// A guess at the pixels of a character, for a terminal that stretches images to fit.
const USUAL_CHARACTER: [u32; 2] = [8, 16];

#[derive(Clone, Copy, PartialEq)]
pub enum ImageProtocol {
    Kitty,
    Iterm2,
    Sixel,
}

pub struct Probe {
    pub protocol: Option<ImageProtocol>,
    /// Its width and height in pixels.
    pub character: [u32; 2],
    /// Keys that were pressed before the answer came.
    pub typed: String,
}

/// What the environment says, if it settles the matter.
fn named() -> Option<Option<ImageProtocol>> {
    let has =
        |variable, word| env::var(variable).is_ok_and(|it| it.to_ascii_lowercase().contains(word));
    let chosen = [
        ("kitty", ImageProtocol::Kitty),
        ("iterm2", ImageProtocol::Iterm2),
        ("sixel", ImageProtocol::Sixel),
    ];
    if env::var_os("QUADLIFE_PIXELS").is_some_and(|it| !it.is_empty()) {
        Some(chosen.into_iter().find(|it| has("QUADLIFE_PIXELS", it.0)).map(|it| it.1))
    } else if has("TERM", "tmux") || has("TERM", "screen") {
        Some(None)
    } else if has("TERM", "kitty") || has("TERM", "ghostty") {
        Some(Some(ImageProtocol::Kitty))
    } else {
        (has("TERM_PROGRAM", "iterm")
            || has("LC_TERMINAL", "iterm")
            || has("TERM_PROGRAM", "wezterm"))
        .then_some(Some(ImageProtocol::Iterm2))
    }
}

/// The terminal must be in raw mode, and nothing else may be reading it.
pub fn probe() -> Probe {
    let (named, window) = (named(), terminal::window_size().ok());
    let answer = if named.is_none() { ask().unwrap_or_default() } else { String::new() };
    let numbers = |start: &str, end: char| {
        let (numbers, _) = answer.split_once(start)?.1.split_once(end)?;
        numbers.split(';').map(|it| it.parse().ok()).collect::<Option<Vec<u32>>>()
    };
    let has_sixel = numbers("\x1b[?", 'c').is_some_and(|features| features[1..].contains(&4));
    let answered = numbers("\x1b[6;", 't').and_then(|sides| Some([*sides.get(1)?, sides[0]]));
    let measured = window.and_then(|it| {
        Some([it.width.checked_div(it.columns)?, it.height.checked_div(it.rows)?].map(u32::from))
    });
    let character = [measured, answered]
        .into_iter()
        .flatten()
        .find(|sides| sides.iter().all(|side| (2..200).contains(side)));
    Probe {
        protocol: named.unwrap_or(has_sixel.then_some(ImageProtocol::Sixel)),
        character: character.unwrap_or(USUAL_CHARACTER),
        typed: answer.split('\x1b').next().unwrap_or_default().into(),
    }
}

/// Asks for the size of a character, and then for the terminal's features, which every terminal gives.
#[cfg(unix)]
fn ask() -> Option<String> {
    use std::io::{Read, Write};
    use std::time::{Duration, Instant};

    use rustix::event::{PollFd, PollFlags, poll};

    const PATIENCE: Duration = Duration::from_millis(200);

    // macOS cannot wait for `/dev/tty`, so this is the terminal by its own name.
    let name = rustix::termios::ttyname(std::io::stdout(), Vec::new()).ok()?;
    let mut terminal =
        std::fs::File::options().read(true).write(true).open(name.to_str().ok()?).ok()?;
    let deadline = Instant::now() + PATIENCE;
    let has_input = |terminal: &std::fs::File, wait: Duration| {
        let mut waiting = [PollFd::new(terminal, PollFlags::IN)];
        let is_ready = poll(&mut waiting, wait.try_into().ok().as_ref()).is_ok();
        is_ready && waiting[0].revents().contains(PollFlags::IN)
    };
    // Keys that are waiting already are left where they are.
    if has_input(&terminal, Duration::ZERO) {
        return None;
    }
    terminal.write_all(b"\x1b[16t\x1b[c").ok()?;
    let (mut answer, mut byte) = (Vec::new(), [0]);
    while has_input(&terminal, deadline.saturating_duration_since(Instant::now()))
        && terminal.read_exact(&mut byte).is_ok()
    {
        answer.extend(byte);
        if answer[0] != 0x1b || byte == *b"c" || answer.len() > 256 {
            break;
        }
    }
    Some(String::from_utf8_lossy(&answer).into())
}

#[cfg(not(unix))]
fn ask() -> Option<String> {
    None
}
