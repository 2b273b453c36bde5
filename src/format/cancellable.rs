//! A stream that fails once a control says to stop.

use std::io::{self, Read, Write};

use crate::{Control, Error};

pub(super) struct Cancellable<'a, S>(S, &'a Control);

impl<S> Cancellable<'_, S> {
    /// Runs `work` on such a stream. If that fails after a stop, the stop is the error.
    pub fn run<T>(
        stream: S,
        control: &Control,
        work: impl FnOnce(&mut Cancellable<S>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        work(&mut Cancellable(stream, control))
            .map_err(|error| control.check().err().unwrap_or(error))
    }

    fn stream(&mut self) -> io::Result<&mut S> {
        self.1.check().map(|()| &mut self.0).map_err(io::Error::other)
    }
}

impl<S: Read> Read for Cancellable<'_, S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream()?.read(bytes)
    }
}

impl<S: Write> Write for Cancellable<'_, S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
