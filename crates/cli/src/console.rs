//! Standard error, and the end of standard output.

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
