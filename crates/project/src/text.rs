//! Reading and writing text files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::FileError;

const LARGEST_MEGABYTES: u64 = 256;

/// Reads UTF-8, or UTF-16 with a byte order mark. The mark is not part of the text.
pub fn read(path: &Path) -> Result<String, FileError> {
    let bytes = read_bytes(path).map_err(|error| explain(path, &error))?;
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    let Some(offset) = text.find(|letter| letter == '\0' || is_malformed && letter == '\u{fffd}')
    else {
        return Ok(text.into_owned());
    };
    let line = text[..offset].matches('\n').count() + 1;
    let reason = format!(
        "line {line} has bytes that are not text in UTF-8 or UTF-16; if this is a text file, save it as UTF-8"
    );
    Err(FileError::new(path, reason))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Reading a pipe or a device might never end.
    if !metadata.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    if metadata.len() > LARGEST_MEGABYTES << 20 {
        return Err(io::Error::other(format!(
            "oclave reads files of up to {LARGEST_MEGABYTES} MB"
        )));
    }
    fs::read(path)
}

fn explain(path: &Path, error: &io::Error) -> FileError {
    match error.kind() {
        io::ErrorKind::NotFound => FileError::new(path, "no such file or folder; check the path"),
        _ => FileError::new(path, error),
    }
}

/// Writes all of the files, or none if one cannot be prepared. Each is replaced in one step, and keeps
/// its encoding, its permissions and the links that lead to it.
pub fn write<'a>(files: impl IntoIterator<Item = (&'a Path, &'a str)>) -> Result<(), FileError> {
    let mut prepared = Vec::new();
    for (path, text) in files {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let copy = prepare(&real, text)
            .map_err(|error| FileError::new(path, format!("cannot be written: {error}")))?;
        prepared.push((copy, real));
    }
    for (copy, path) in prepared {
        copy.persist(&path).map_err(|error| FileError::new(&path, error))?;
    }
    Ok(())
}

fn prepare(path: &Path, text: &str) -> io::Result<tempfile::TempPath> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where `tempfile` would give the owner's alone.
    let mut copy = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    let mut encoding = None;
    if let Ok(old) = fs::metadata(path) {
        encoding = Encoding::for_bom(&read_bytes(path)?).map(|(encoding, _)| encoding);
        copy.as_file().set_permissions(old.permissions())?;
    }
    copy.write_all(&encode(text, encoding))?;
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}

fn encode(text: &str, marked_as: Option<&Encoding>) -> Vec<u8> {
    let Some(encoding) = marked_as else { return text.into() };
    let text = format!("\u{feff}{text}");
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}
