//! Signals, turned into flags or messages. The handlers do nothing else, so they are safe at any moment.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::{fmt, io};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

#[cfg(unix)]
const STOPS: &[c_int] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const STOPS: &[c_int] = &[SIGINT, SIGTERM];

/// A signal that asks the process to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal(c_int);

impl Signal {
    pub const CTRL_C: Self = Self(SIGINT);

    /// What a shell reports for a process that this signal ended.
    pub fn exit_code(self) -> u8 {
        128 + self.0 as u8
    }

    /// Ends the process now, waiting for no lock and no buffer.
    pub fn leave(self) -> ! {
        low_level::exit(self.exit_code().into())
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(low_level::signal_name(self.0).unwrap_or("a signal"))
    }
}

/// The signals that have arrived.
#[derive(Default)]
pub struct Signals {
    latest: Arc<AtomicUsize>,
    ctrl_c: Arc<AtomicBool>,
}

impl Signals {
    /// From now on Ctrl-C, SIGTERM and SIGHUP are recorded, and no longer end the process. One
    /// that the process was started with ignored, as by `nohup` or a script's `&`, stays ignored.
    pub fn catch(&self) {
        // Registering fails only for a signal that cannot be caught, which then acts as usual.
        for &signal in STOPS.iter().filter(|&&signal| !is_ignored(signal)) {
            let _ = flag::register_usize(signal, Arc::clone(&self.latest), signal as usize);
            if signal == SIGINT {
                let _ = flag::register(SIGINT, Arc::clone(&self.ctrl_c));
            }
        }
    }

    pub fn latest(&self) -> Option<Signal> {
        Some(Signal(self.latest.load(SeqCst) as c_int)).filter(|signal| signal.0 != 0)
    }

    /// Whether Ctrl-C has come since this was last asked.
    pub fn take_ctrl_c(&self) -> bool {
        self.ctrl_c.swap(false, SeqCst)
    }
}

/// From now on the signals that ask for a stop go to `receive`, on a thread that sleeps until
/// then. This is for work that needs its terminal, so SIGHUP counts even under `nohup`.
/// Any other that is ignored stays so.
#[cfg(unix)]
pub fn forward(receive: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGQUIT};

    let heeded = [SIGINT, SIGTERM, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded.chain([SIGHUP]))?;
    let wait = move || signals.forever().map(Signal).for_each(receive);
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(not(unix))]
pub fn forward(_: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library does not wrap `sigaction`")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// Makes a write past `ulimit -f` fail like any other, instead of ending the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::<AtomicBool>::default());
}
