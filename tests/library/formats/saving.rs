//! Saving to files and streams, and what a failure leaves behind.

use std::fs;
use std::io::{self, Write};

use quadlife::Saver;
use tempfile::{TempDir, tempdir};

use super::*;

fn file_count(directory: &TempDir) -> usize {
    fs::read_dir(directory).unwrap().count()
}

#[test]
fn the_extension_picks_the_format_and_the_compression() {
    let directory = tempdir().unwrap();
    for (name, chosen, format, start) in [
        ("a.rle", None, Format::Rle, &b"#CXRLE"[..]),
        ("a.b.MC", None, Format::Macrocell, b"[M2]"),
        ("a.mc.gz", None, Format::Macrocell, b"\x1f\x8b"),
        ("a.gz", Some(Format::Rle), Format::Rle, b"\x1f\x8b"),
        ("b.rle", Some(Format::Macrocell), Format::Macrocell, b"[M2]"),
    ] {
        let path = directory.path().join(name);
        let saver = chosen
            .map_or_else(|| Saver::new(&path).unwrap(), |format| Saver::with_format(&path, format));
        assert_eq!(saver.format(), format);
        saver.save(&glider()).unwrap();
        assert!(fs::read(&path).unwrap().starts_with(start), "{name}");
        assert_eq!(Universe::load(&path).unwrap(), glider());
    }
    for name in ["a", "a.txt", "a.gz", "rle", ""] {
        assert!(matches!(Saver::new(name), Err(Error::UnknownFormat { .. })));
    }
}

#[test]
fn a_failure_at_any_byte_or_in_the_flush_is_an_error() {
    struct Unflushable;
    impl Write for Unflushable {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Err(io::ErrorKind::StorageFull.into())
        }
    }
    for format in FORMATS {
        for room in 0..written(&glider(), format).len() {
            let result = glider().write(&mut vec![0; room][..], format);
            assert!(matches!(result, Err(Error::Write { .. })), "{room}");
        }
        assert!(matches!(glider().write(Unflushable, format), Err(Error::Write { .. })));
    }
}

#[test]
fn a_check_or_a_failed_save_leaves_everything_as_it_was() {
    let directory = tempdir().unwrap();
    let old = directory.path().join("old.rle");
    fs::write(&old, "3o!").unwrap();
    for path in [&old, &directory.path().join("new.rle.gz")] {
        let saver = Saver::new(path).unwrap();
        saver.check().unwrap();
        assert!(matches!(saver.save(&parse("9999999999o!")), Err(Error::TooLarge { .. })));
    }
    assert_eq!(fs::read_to_string(&old).unwrap(), "3o!");
    assert_eq!(file_count(&directory), 1);
}

#[test]
fn a_check_finds_the_paths_that_a_save_would_fail_on() {
    let directory = tempdir().unwrap();
    fs::create_dir(directory.path().join("folder")).unwrap();
    fs::write(directory.path().join("file"), "").unwrap();
    for name in
        ["folder", "absent/a", "absent/", "absent/.", "absent/..", "file/a", &"a".repeat(5000)]
    {
        let saver = Saver::with_format(directory.path().join(name), Format::Rle);
        for error in [saver.check().unwrap_err(), saver.save(&glider()).unwrap_err()] {
            assert!(matches!(error, Error::Write { path: Some(_), .. }), "{error}");
            assert!(!error.to_string().contains(".quadlife-"), "{error}");
        }
    }
    assert!(Saver::with_format("", Format::Rle).check().is_err());
    assert_eq!(file_count(&directory), 2);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::path::Path;
    use std::process::Command;
    use std::thread;

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_file_is_replaced_whole_and_keeps_its_permissions() {
        let directory = tempdir().unwrap();
        let [ordinary, path] = ["ordinary", "a.rle"].map(|name| directory.path().join(name));
        fs::write(&ordinary, "").unwrap();
        glider().save(&path).unwrap();
        assert_eq!(mode(&path), mode(&ordinary));

        fs::set_permissions(&path, fs::Permissions::from_mode(0o660)).unwrap();
        let opened_before = fs::File::open(&path).unwrap();
        Universe::new().save(&path).unwrap();
        assert_eq!(mode(&path), 0o660);
        assert_eq!(Universe::load(&path).unwrap(), Universe::new());
        assert_eq!(Loader::new().read(opened_before).unwrap().universe, glider());
    }

    #[test]
    fn links_are_followed_whether_or_not_their_target_exists() {
        let directory = tempdir().unwrap();
        let [link, target] = ["link.rle", "target"].map(|name| directory.path().join(name));
        symlink("target", &link).unwrap();
        for universe in [glider(), Universe::new()] {
            universe.save(&link).unwrap();
            assert!(link.is_symlink());
            assert_eq!(Universe::load(&target).unwrap(), universe);
        }
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let directory = tempdir().unwrap();
        let path = directory.path().join("pipe.rle");
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        let saver = Saver::new(&path).unwrap();
        saver.check().unwrap();
        thread::scope(|scope| {
            let reader = scope.spawn(|| Universe::load(&path).unwrap());
            saver.save(&glider()).unwrap();
            assert_eq!(reader.join().unwrap(), glider());
        });
        assert!(fs::metadata(&path).unwrap().file_type().is_fifo());
    }
}
