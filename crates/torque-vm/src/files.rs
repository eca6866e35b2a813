//! The files that scripts see: what they wrote, which stays in memory, over the host's.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::Host;

/// The state of a `FileObject`.
#[derive(Clone, Debug)]
pub enum OpenFile {
    Reading { content: Vec<u8>, position: usize },
    Writing { path: String },
}

impl OpenFile {
    pub fn memory(&self) -> usize {
        match self {
            Self::Reading { content, .. } => content.len(),
            Self::Writing { path } => path.len(),
        }
    }
}

#[derive(Clone, Debug)]
struct Written {
    path: String,
    content: Vec<u8>,
    /// Later than any file of the host, and than any earlier write.
    time: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Files {
    /// By lower-case path.
    written: BTreeMap<String, Written>,
    writes: u64,
    /// What `findNextFile` has still to give, last first.
    pub matches: Vec<String>,
}

impl Files {
    pub fn read(&self, host: &mut dyn Host, path: &str) -> Option<Vec<u8>> {
        let written = self.written.get(&path.to_lowercase());
        written.map(|file| file.content.clone()).or_else(|| host.read_file(path))
    }

    pub fn is_written(&self, path: &str) -> bool {
        self.written.contains_key(&path.to_lowercase())
    }

    pub fn time(&self, host: &mut dyn Host, path: &str) -> Option<Duration> {
        let written = self.written.get(&path.to_lowercase());
        written.map(|file| file.time).or_else(|| host.file_time(path))
    }

    /// The content of a file, to be changed. It starts as the host's if `keeps` is set.
    pub fn open(&mut self, host: &mut dyn Host, path: &str, keeps: bool) -> &mut Vec<u8> {
        let file = self.written.entry(path.to_lowercase()).or_insert_with(|| {
            let content = keeps.then(|| host.read_file(path)).flatten().unwrap_or_default();
            Written { path: path.to_owned(), content, time: Duration::ZERO }
        });
        self.writes += 1;
        file.time = Duration::from_secs(u64::MAX / 2 + self.writes);
        if !keeps {
            file.content.clear();
        }
        &mut file.content
    }

    /// The path and content of each file that scripts wrote.
    pub fn written(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.written.values().map(|file| (&*file.path, &*file.content))
    }

    /// Every path once, in order.
    pub fn paths(&self, host: &mut dyn Host) -> Vec<String> {
        let mut paths = host.file_paths();
        paths.extend(self.written().map(|(path, _)| path.to_owned()));
        paths.sort_by_cached_key(|path| path.to_lowercase());
        paths.dedup_by(|later, earlier| later.eq_ignore_ascii_case(earlier));
        paths
    }

    pub fn memory(&self) -> usize {
        self.written()
            .map(|(path, content)| 2 * path.len() + content.len() + size_of::<Written>())
            .sum()
    }
}

/// Whether a text fits a pattern in which `*` is any text and `?` any byte, in any letter case.
pub fn fits(pattern: &[u8], text: &[u8]) -> bool {
    let (mut at, mut done, mut retry) = (0, 0, None);
    while done < text.len() {
        match pattern.get(at) {
            Some(b'*') => (at, retry) = (at + 1, Some((at + 1, done))),
            Some(byte) if *byte == b'?' || byte.eq_ignore_ascii_case(&text[done]) => {
                (at, done) = (at + 1, done + 1);
            }
            _ => {
                let Some((after_star, skipped)) = retry else { return false };
                (at, done, retry) = (after_star, skipped + 1, Some((after_star, skipped + 1)));
            }
        }
    }
    pattern[at..].iter().all(|&byte| byte == b'*')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_take_any_text_for_a_star() {
        assert!(fits(b"scripts/*game.c?", b"scripts/a/CTFGame.cs"));
        assert!(fits(b"*a*b*", b"xaab"));
        assert!(!fits(b"*.cs", b"a.cs.dso"));
    }
}
