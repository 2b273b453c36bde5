//! A stream that fails once a handle is cancelled.

use std::io::{self, Read, Write};

use crate::CancelHandle;

pub(super) struct Cancellable<'a, S>(pub S, pub &'a CancelHandle);

impl<S> Cancellable<'_, S> {
    fn stream(&mut self) -> io::Result<&mut S> {
        if self.1.is_cancelled() { Err(io::Error::other("cancelled")) } else { Ok(&mut self.0) }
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
