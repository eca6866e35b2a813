//! From `file:` URIs to paths, and back.

use std::path::{Path, PathBuf};

use opsmith::project::normal;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_PATH: &AsciiSet = &IN_NAME.remove(b'/');

/// How a system writes paths.
#[derive(Clone, Copy, PartialEq)]
enum System {
    Unix,
    Windows,
}

const THIS_SYSTEM: System = if cfg!(windows) { System::Windows } else { System::Unix };

pub fn to_path(uri: &str) -> Option<PathBuf> {
    path_on(THIS_SYSTEM, uri).map(|path| normal(Path::new(&path)))
}

pub fn of_path(path: &str) -> String {
    uri_on(THIS_SYSTEM, &normal(Path::new(path)).to_string_lossy())
}

/// A file name of its own for any URI, with the same extension.
pub fn hidden_name(uri: &str) -> String {
    format!(".{}", utf8_percent_encode(uri, IN_NAME))
}

fn path_on(system: System, uri: &str) -> Option<String> {
    let (_, rest) =
        uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let (host, path) = rest
        .strip_prefix("//")
        .map_or(("", rest), |it| it.split_at(it.find('/').unwrap_or(it.len())));
    let path = percent_decode_str(path).decode_utf8_lossy();
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    let path = match (system, path.as_bytes()) {
        (System::Unix, [b'/', ..]) => return is_local.then(|| path.into_owned()),
        (System::Windows, [b'/', drive, b':', ..]) if is_local => {
            format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..])
        }
        (System::Windows, _) if !is_local => format!("//{host}{path}"),
        _ => return None,
    };
    Some(path.replace('/', "\\"))
}

fn uri_on(system: System, path: &str) -> String {
    let path = if system == System::Windows { path.replace('\\', "/") } else { path.to_owned() };
    let (start, rest) = match (system, path.as_bytes()) {
        (System::Windows, [_, b':', ..]) => (format!("file:///{}", &path[..2]), &path[2..]),
        (System::Windows, [b'/', b'/', ..]) => ("file:".to_owned(), &*path),
        _ => ("file://".to_owned(), &*path),
    };
    format!("{start}{}", utf8_percent_encode(rest, IN_PATH))
}

#[cfg(test)]
mod tests {
    use super::System::{Unix, Windows};
    use super::*;

    #[test]
    fn paths_survive_both_ways() {
        for (system, uri, path) in [
            (Unix, "file:///My%20Mod/caf%C3%A9%20%231%25.bos", "/My Mod/café #1%.bos"),
            (Unix, "file:///a%5Cb.cs", "/a\\b.cs"),
            (Windows, "file:///C:/Program%20Files/a.cs", r"C:\Program Files\a.cs"),
            (Windows, "file://server/share/a.cs", r"\\server\share\a.cs"),
        ] {
            assert_eq!(path_on(system, uri).as_deref(), Some(path));
            assert_eq!(uri_on(system, path), uri);
        }
    }

    #[test]
    fn every_spelling_of_a_path_is_read() {
        for uri in ["file:///c%3A/mod/a.cs", "FILE:/c:/mod/a.cs", "file://localhost/C:/mod/a.cs"] {
            assert_eq!(path_on(Windows, uri).as_deref(), Some(r"C:\mod\a.cs"));
        }
        for uri in ["untitled:Untitled-1", "git:/mod/a.cs", "file:", "file://elsewhere/a.cs"] {
            assert_eq!(path_on(Unix, uri), None);
        }
    }
}
