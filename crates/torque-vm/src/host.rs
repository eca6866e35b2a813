//! What the machine asks of the game that it runs in.

use std::sync::Arc;
use std::time::Duration;

use bstr::{BStr, BString, ByteVec};
use opsmith_base::limits::MAX_FILE_BYTES;
use opsmith_base::{Diagnostic, SourceFile};

use crate::Machine;

/// Where a line that a script prints belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// `echo`, and the listings of `dump`, `export` and the like.
    Output,
    /// `warn`.
    Warning,
    /// `error`.
    Error,
    /// Calls and returns, while tracing is on.
    Trace,
}

/// A call of a function or method that neither a script nor the console defines.
#[derive(Clone, Copy, Debug)]
pub struct GameCall<'a> {
    /// The function's name. Letter case does not count.
    pub name: &'a BStr,
    /// For a method, the id and the class of its object.
    pub object: Option<(u32, &'a BStr)>,
    /// The arguments, without a method's object.
    pub arguments: &'a [BString],
    /// The simulated time, in milliseconds.
    pub time: u64,
}

/// The game. Paths come as [`game_path`](crate::game_path) gives them: relative, with `/`, and
/// with no `..`. Their letter case should not count.
pub trait Host {
    /// Takes a printed line, without its line end.
    fn print(&mut self, stream: Stream, line: &[u8]);

    /// Takes a warning. The machine gives each kind once for each line of a script.
    fn warn(&mut self, warning: Diagnostic);

    /// Runs a function of the game. With `None`, the machine stands in for it or warns.
    fn call(&mut self, _call: &GameCall) -> Option<BString> {
        None
    }

    /// The content of a file.
    fn read_file(&mut self, _path: &str) -> Option<Vec<u8>> {
        None
    }

    /// When a file was last changed, from any fixed moment; `None` if there is no such file.
    fn file_time(&mut self, path: &str) -> Option<Duration> {
        self.read_file(path).map(|_| Duration::ZERO)
    }

    /// The path of every file.
    fn file_paths(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// The source that a debugger shows for a script or a `.dso`. A [recording] runs it in place of
    /// the file, and names places by it.
    ///
    /// [recording]: crate::debug::Recording
    fn shown_source(&mut self, path: &str) -> Option<Arc<SourceFile>> {
        let saved = self.read_file(path).filter(|_| !path.ends_with(".dso"))?;
        Some(SourceFile::from_saved(path, &saved))
    }

    /// Hears that a statement of a shown source is about to run. Only the machine of a recording
    /// tells, so other runs pay nothing for it.
    fn before_statement(&mut self, _machine: &mut Machine) {}
}

/// A host that keeps the first 64 MiB of what scripts print, and has its files in memory.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    /// The lines of [`Stream::Output`].
    pub output: BString,
    /// The lines of the other streams.
    pub log: BString,
    /// The machine's warnings.
    pub warnings: Vec<Diagnostic>,
    /// The files that scripts can read: path and content.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Host for Transcript {
    fn print(&mut self, stream: Stream, line: &[u8]) {
        let lines = if stream == Stream::Output { &mut self.output } else { &mut self.log };
        if lines.len() < MAX_FILE_BYTES {
            lines.push_str(line);
            lines.push(b'\n');
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning);
    }

    fn read_file(&mut self, path: &str) -> Option<Vec<u8>> {
        let (_, content) = self.files.iter().find(|(name, _)| name.eq_ignore_ascii_case(path))?;
        Some(content.clone())
    }

    fn file_paths(&mut self) -> Vec<String> {
        self.files.iter().map(|(path, _)| path.clone()).collect()
    }
}
