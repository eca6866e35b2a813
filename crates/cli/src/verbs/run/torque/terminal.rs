//! Where a running script's lines and warnings go.

use std::io::{self, BufWriter, IsTerminal, Write};

use bstr::ByteSlice;
use opsmith::base::Diagnostic;
use opsmith::base::limits::MAX_DIAGNOSTICS;
use opsmith::torque_vm::{Host, Stream, Transcript};

use crate::arguments::Shared;
use crate::console::{self, Output};
use crate::report::Status;

pub struct Terminal {
    output: BufWriter<Output>,
    is_watched: bool,
    is_quiet: bool,
    /// Keeps everything instead, for `--json`.
    pub kept: Option<Transcript>,
    pub warnings: usize,
}

impl Terminal {
    /// A run that `saves_files` goes on when nobody reads its output.
    pub fn new(shared: &Shared, saves_files: bool) -> Self {
        Self {
            output: BufWriter::new(Output::new(saves_files)),
            is_watched: io::stdout().is_terminal(),
            is_quiet: shared.quiet,
            kept: shared.json.then(Transcript::default),
            warnings: 0,
        }
    }

    pub fn flush(&mut self) {
        check(self.output.flush());
    }

    /// Writes to standard error, after all that standard output has been given.
    pub fn note(&mut self, line: impl std::fmt::Display) {
        self.flush();
        console::note(line);
    }
}

/// A script cannot be told that nobody is reading, so the run ends here.
fn check(written: io::Result<()>) {
    let Err(error) = written else { return };
    if error.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(Status::Fine as i32);
    }
    console::note(format_args!("error: {error}"));
    std::process::exit(Status::WrongCall as i32);
}

impl Host for Terminal {
    fn print(&mut self, stream: Stream, line: &[u8]) {
        match (stream, &mut self.kept) {
            (_, Some(kept)) => kept.print(stream, line),
            (Stream::Warning | Stream::Error, _) => self.note(line.as_bstr()),
            _ if self.is_quiet => {}
            (Stream::Output | Stream::Trace, _) => {
                check(self.output.write_all(line).and_then(|()| self.output.write_all(b"\n")));
                if self.is_watched {
                    self.flush();
                }
            }
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.warnings += 1;
        match &mut self.kept {
            Some(kept) => kept.warn(warning),
            None if self.warnings <= MAX_DIAGNOSTICS => self.note(console::render("", &[warning])),
            None if self.warnings == MAX_DIAGNOSTICS + 1 => {
                self.note("further warnings are only counted")
            }
            None => {}
        }
    }
}
