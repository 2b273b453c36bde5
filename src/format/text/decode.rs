//! From a file's bytes to its text: gzip is unpacked, and a byte order mark picks the encoding.

use std::io::{self, BufReader, Cursor, ErrorKind, Read, Take};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

/// A stream of any kind.
pub(super) type Stream<'a> = Box<dyn Read + 'a>;

/// Why a stream's content cannot be decoded, as opposed to a failure to fetch it. It travels
/// inside an [`io::Error`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Undecodable(String);

fn undecodable(cause: impl Into<String>) -> io::Error {
    io::Error::other(Undecodable(cause.into()))
}

/// The text in `input`. UTF-16 becomes UTF-8, and any other bytes pass through unchanged.
pub(crate) fn text<'a>(mut input: Stream<'a>) -> io::Result<Stream<'a>> {
    let mut magic = take_magic(&mut input)?;
    if magic.starts_with(b"\x1f\x8b") {
        input = Box::new(Gzip::new(Cursor::new(magic).chain(input), FREE_UNPACKED_BYTES));
        magic = take_magic(&mut input)?;
    }
    if magic == ZIP_MAGIC {
        return Err(undecodable("this is a zip archive; unpack it first"));
    }
    let bytes = Cursor::new(magic).chain(input);
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)))
}

pub const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// The first bytes, by which packed data is known.
pub fn take_magic(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut magic = Vec::new();
    input.take(4).read_to_end(&mut magic)?;
    Ok(magic)
}

/// Packed data may unpack to this much, and to [`UNPACKED_RATIO`] times its own size on top.
/// Real patterns shrink by far less than that, so none is refused however large it is.
pub const FREE_UNPACKED_BYTES: u64 = 2 << 30;
const UNPACKED_RATIO: u64 = 64;

/// Fails if this many packed bytes may not unpack to that many.
pub fn unpacking_limit(what: &str, packed: u64, unpacked: u64) -> io::Result<()> {
    check_growth(what, FREE_UNPACKED_BYTES, packed, unpacked)
}

fn check_growth(what: &str, free_bytes: u64, packed: u64, unpacked: u64) -> io::Result<()> {
    if unpacked <= packed.saturating_mul(UNPACKED_RATIO).saturating_add(free_bytes) {
        return Ok(());
    }
    Err(undecodable(format!(
        "{what} unpacks past the limit of {} GiB plus {UNPACKED_RATIO} times its own size; \
         if it is really a pattern, unpack it first",
        free_bytes >> 30
    )))
}

/// Unpacks gzip within the limit, and puts its failures in plain words.
struct Gzip<R> {
    /// The limit of the `Take` counts down the packed bytes.
    decoder: MultiGzDecoder<BufReader<Take<R>>>,
    free_bytes: u64,
    unpacked: u64,
}

impl<R: Read> Gzip<R> {
    fn new(packed: R, free_bytes: u64) -> Self {
        let decoder = MultiGzDecoder::new(BufReader::with_capacity(1 << 15, packed.take(u64::MAX)));
        Gzip { decoder, free_bytes, unpacked: 0 }
    }

    /// Whether only zeros follow the last member, as tapes and tar add them.
    fn is_at_padding(&mut self) -> bool {
        self.unpacked > 0
            && self.decoder.header().is_none()
            && self.decoder.get_mut().bytes().all(|it| matches!(it, Ok(0)))
    }
}

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).or_else(|error| match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::InvalidInput if self.is_at_padding() => Ok(0),
            ErrorKind::UnexpectedEof => Err(undecodable("the gzip data ends early")),
            ErrorKind::InvalidInput => {
                Err(undecodable(format!("the gzip data is damaged ({error})")))
            }
            _ => Err(error),
        })?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().get_ref().limit();
        check_growth("the gzip data", self.free_bytes, packed, self.unpacked)?;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::GzEncoder;

    use super::*;

    fn unpack(text: impl Read) -> io::Result<u64> {
        io::copy(
            &mut Gzip::new(GzEncoder::new(text, Compression::default()), 1 << 20),
            &mut io::sink(),
        )
    }

    #[test]
    fn only_text_that_shrinks_implausibly_is_limited() {
        let error = unpack(io::repeat(b' ').take(8 << 20)).unwrap_err();
        assert!(error.to_string().contains("past the limit"));
        let nodes: String = (0..200_000).map(|n| format!("5 {n} 0 0 0\n")).collect();
        assert_eq!(unpack(nodes.as_bytes()).unwrap(), nodes.len() as u64);
    }
}
