//! Standard error and standard output.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use opsmith::base::Diagnostic;

static HAS_COLOUR: LazyLock<bool> =
    LazyLock::new(|| anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never);

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn note(line: impl Display) {
    let line = format!("{line}\n");
    let _ = match *HAS_COLOUR {
        true => anstream::stderr().write_all(line.as_bytes()),
        false => io::stderr().write_all(line.as_bytes()),
    };
}

/// Diagnostics about the file at `path`, as standard error shows them.
pub fn render(path: &str, diagnostics: &[Diagnostic]) -> String {
    let shown = diagnostics.iter().map(|diagnostic| diagnostic.render(path, *HAS_COLOUR) + "\n");
    shown.collect::<Vec<_>>().join("\n")
}

/// Whether an error only means that the reader of standard output has had enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Standard output, which its errors name.
#[derive(Default)]
pub struct Output {
    /// Whether the run must go on when the reader has had enough, to write files or give a verdict.
    outlives_reader: bool,
    is_closed: bool,
}

impl Output {
    pub fn new(outlives_reader: bool) -> Self {
        Self { outlives_reader, is_closed: false }
    }

    /// Writes and flushes.
    pub fn print(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes).and_then(|()| self.flush())
    }

    fn attempt(&mut self, action: impl FnOnce(io::Stdout) -> io::Result<()>) -> io::Result<()> {
        if !self.is_closed
            && let Err(cause) = action(io::stdout())
        {
            self.is_closed = self.outlives_reader && cause.kind() == io::ErrorKind::BrokenPipe;
            if !self.is_closed {
                let message = format!("cannot write to standard output: {cause}");
                return Err(io::Error::new(cause.kind(), message));
            }
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|mut out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|mut out| out.flush())
    }
}
