//! Which names of entries are safe to use as paths, on every system.

use std::fmt;

use super::limits::MAX_DEPTH;

/// Why an entry has no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameFault {
    /// It is absolute, or has a `..`.
    Escapes,
    /// Windows would take it for a drive, a device, a stream or another name.
    NotPortable,
    /// It has no part, or too many.
    Depth,
    /// An earlier entry has the same path, if letter case does not count.
    Clash,
    /// The entry is a symbolic link.
    Link,
}

impl fmt::Display for NameFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Escapes => write!(out, "its name leads outside the archive"),
            Self::NotPortable => write!(out, "its name is not that of a plain file on Windows"),
            Self::Depth => write!(out, "its name is empty, or more than {MAX_DEPTH} folders deep"),
            Self::Clash => write!(out, "another entry has this name, in some letter case"),
            Self::Link => write!(out, "it is a symbolic link"),
        }
    }
}

impl std::error::Error for NameFault {}

/// The parts of a relative path with either slash, if each is a plain name on every system.
pub fn safe_parts(name: &str) -> Result<Vec<&str>, NameFault> {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let parts: Vec<_> = parts.take(MAX_DEPTH + 2).collect();
    if name.starts_with(['/', '\\']) || parts.contains(&"..") {
        Err(NameFault::Escapes)
    } else if parts.is_empty() || parts.len() > MAX_DEPTH + 1 {
        Err(NameFault::Depth)
    } else if parts.iter().all(|part| is_portable(part)) {
        Ok(parts)
    } else {
        Err(NameFault::NotPortable)
    }
}

/// Windows drops a final dot or space, so that such a name stands for another.
fn is_portable(part: &str) -> bool {
    let is_reserved = |letter: char| letter.is_ascii_control() || r#"<>:"|?*"#.contains(letter);
    !part.contains(is_reserved) && !part.ends_with(['.', ' ']) && !is_device(part)
}

fn is_device(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or(part).trim_end_matches(' ');
    let is_one_of =
        |text: &str, names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(text));
    let is_port = |(kind, number): (&str, &str)| {
        is_one_of(kind, &["com", "lpt"])
            && number.parse().is_ok_and(|digit: char| "0123456789¹²³".contains(digit))
    };
    is_one_of(stem, &["con", "prn", "aux", "nul", "conin$", "conout$"])
        || stem.split_at_checked(3).is_some_and(is_port)
}
