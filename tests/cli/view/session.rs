//! The viewer in a pseudo-terminal, with an emulator to read its screen.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use pty_process::Size;
use pty_process::blocking::{self, Pty};

use crate::Sandbox;

/// Only turns a hang into a failure. Nothing is timed.
const GIVE_UP: Duration = Duration::from_secs(300);

pub struct Session {
    child: Child,
    pty: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    modes_before: Vec<u8>,
    /// Every byte that was printed.
    pub printed: Vec<u8>,
}

impl Session {
    /// Starts the viewer at 80 by 24, and waits for its first frame. `arguments` go to a shell.
    pub fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut session = Self::launch(sandbox, "", arguments);
        session.until("a frame", |text| text.contains("zoom") && !text.contains("pop …"));
        session
    }

    /// Starts it with these variables set, and does not wait.
    pub fn launch(sandbox: &Sandbox, variables: &str, arguments: &str) -> Self {
        let (pty, pts) = blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let modes_before = modes(&pty);
        let setup = format!(
            "unset TERM_PROGRAM LC_TERMINAL QUADLIFE_PIXELS; export TERM=xterm {variables}"
        );
        let command = sandbox.command_after(&setup, &format!("view {arguments}"));
        let child = blocking::Command::from(command).spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let reader = Arc::clone(&pty);
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let emulator = emulator(24, 80);
        Self { child, pty, output, emulator, modes_before, printed: Vec::new() }
    }

    /// Waits until these bytes have been printed.
    #[track_caller]
    pub fn prints(&mut self, sequence: &str) -> &mut Self {
        let deadline = Instant::now() + GIVE_UP;
        while !String::from_utf8_lossy(&self.printed).contains(sequence) {
            assert!(self.read(deadline), "ended without {sequence:?}:\n{}", self.text());
        }
        self
    }

    /// Sends text as a terminal does when it is pasted.
    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.press(&format!("\x1b[200~{text}\x1b[201~"))
    }

    /// How many different colours the braille characters have.
    pub fn colours_of_dots(&self) -> usize {
        let places = (0..22).flat_map(|row| (0..80).map(move |column| (row, column)));
        let cells = places.filter_map(|(row, column)| self.emulator.screen().cell(row, column));
        let dots = cells.filter(|it| it.contents().starts_with(|it| ('⠁'..='⣿').contains(&it)));
        BTreeSet::from_iter(dots.map(|it| format!("{:?}", it.fgcolor()))).len()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Presses the left button at one place and releases it at another, as column and row.
    pub fn drag(&mut self, from: (u16, u16), to: (u16, u16)) -> &mut Self {
        self.mouse(0, from, 'M').mouse(32, to, 'M').mouse(0, to, 'm')
    }

    pub fn click(&mut self, place: (u16, u16)) -> &mut Self {
        self.mouse(0, place, 'M').mouse(0, place, 'm')
    }

    pub fn hover(&mut self, place: (u16, u16)) -> &mut Self {
        self.mouse(35, place, 'M')
    }

    /// Drags with the right button.
    pub fn select(&mut self, from: (u16, u16), to: (u16, u16)) -> &mut Self {
        self.mouse(2, from, 'M').mouse(34, to, 'M').mouse(2, to, 'm')
    }

    pub fn wheel(&mut self, up: bool, place: (u16, u16)) -> &mut Self {
        self.mouse(if up { 64 } else { 65 }, place, 'M')
    }

    fn mouse(&mut self, button: u8, (column, row): (u16, u16), end: char) -> &mut Self {
        self.press(&format!("\x1b[<{button};{};{}{end}", column + 1, row + 1))
    }

    /// Waits until the viewer clears the screen, which it does just before it paints at a new size.
    /// The emulator keeps its size, so the viewer draws in its corner.
    #[track_caller]
    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        const CLEAR: &[u8] = b"\x1b[2J";
        let (before, deadline) = (self.printed.len(), Instant::now() + GIVE_UP);
        self.pty.resize(Size::new(rows, columns)).unwrap();
        while !self.printed[before..].windows(CLEAR.len()).any(|bytes| bytes == CLEAR) {
            assert!(self.read(deadline), "ended at {columns} by {rows}:\n{}", self.text());
        }
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let script = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
        self
    }

    /// Whether any character has this colour, before or behind it.
    pub fn shows_colour(&self, [red, green, blue]: [u8; 3]) -> bool {
        let (screen, colour) = (self.emulator.screen(), vt100::Color::Rgb(red, green, blue));
        let places = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
        places
            .filter_map(|(row, column)| screen.cell(row, column))
            .any(|it| it.fgcolor() == colour || it.bgcolor() == colour)
    }

    pub fn text(&self) -> String {
        self.emulator.screen().rows(0, 80).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn see(&mut self, phrase: &str) -> &mut Self {
        self.until(phrase, |text| text.contains(phrase))
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, ready: impl Fn(&str) -> bool) -> &mut Self {
        let deadline = Instant::now() + GIVE_UP;
        while !ready(&self.text()) {
            assert!(self.read(deadline), "ended without {what:?}:\n{}", self.text());
        }
        self
    }

    /// Takes in more output, unless there will be none.
    #[track_caller]
    fn read(&mut self, deadline: Instant) -> bool {
        match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(bytes) => {
                self.emulator.process(&bytes);
                self.printed.extend(bytes);
                true
            }
            Err(RecvTimeoutError::Disconnected) => false,
            Err(RecvTimeoutError::Timeout) => panic!("stuck at:\n{}", self.text()),
        }
    }

    pub fn peak_memory_kib(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse().unwrap()
    }

    /// Waits for the end, and checks the exit code and that the terminal is as it was.
    #[track_caller]
    pub fn ends_with(&mut self, code: i32) {
        let deadline = Instant::now() + GIVE_UP;
        while self.read(deadline) {}
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.text());
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(modes(&self.pty), self.modes_before);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn emulator(rows: u16, columns: u16) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
}

/// Echo, line editing and the rest of the terminal's settings.
fn modes(pty: &Pty) -> Vec<u8> {
    let terminal = pty.as_fd().try_clone_to_owned().unwrap();
    let output = Command::new("stty").arg("-g").stdin(terminal).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}
