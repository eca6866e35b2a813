//! What a user types at a console.

use bstr::ByteSlice;
use opsmith_base::Diagnostic;

use crate::{Host, Machine, Stop, Stream};

/// One whole input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Only space and comments.
    Blank,
    /// `:wait MILLISECONDS`, which moves the clock.
    Wait(u64),
    /// Code that ends in `;` or `}`.
    Statements(String),
    /// Any other code. Its value is printed.
    Expression(String),
}

impl Entry {
    /// Tells what kind of entry a text is. Errors in code show when it is run.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        if let Some(command) = text.trim().strip_prefix(':') {
            let wait = command.strip_prefix("wait").and_then(|time| time.trim().parse().ok());
            let wrong = || Diagnostic::error("console", "the only command is `:wait MILLISECONDS`");
            return wait.map(Self::Wait).ok_or_else(wrong);
        }
        Ok(match scan(text.as_bytes()).1 {
            None => Self::Blank,
            Some(b';' | b'}') => Self::Statements(text.to_owned()),
            Some(_) => Self::Expression(text.to_owned()),
        })
    }

    /// Runs the entry, and then the events that are due, unless a call is paused.
    pub fn run(&self, machine: &mut Machine, host: &mut dyn Host) -> Result<(), Stop> {
        match self {
            Self::Blank => return Ok(()),
            Self::Wait(milliseconds) => return machine.advance(host, *milliseconds),
            Self::Statements(code) => _ = machine.execute(host, code)?,
            Self::Expression(code) => {
                // The line end keeps a final comment from swallowing what closes the statement.
                let closer = if code.contains("//") { "\n" } else { "" };
                let value = machine.evaluate(host, &format!("{code}{closer}"))?;
                if !value.is_empty() {
                    host.print(Stream::Output, &value);
                }
            }
        }
        if machine.depth() == 0 { machine.advance(host, 0) } else { Ok(()) }
    }
}

/// Whether an entry needs further lines.
pub fn is_unfinished(entry: &[u8]) -> bool {
    scan(entry).0 > 0
}

/// How many brackets are still open, and the last byte of code. A heading such as `function f()`
/// counts as open, since its body may start on the next line.
fn scan(entry: &[u8]) -> (isize, Option<u8>) {
    let (mut open, mut last) = (0, None);
    for line in ByteSlice::lines(entry) {
        let (mut bytes, mut quote) = (line.iter().copied().peekable(), None);
        while let Some(byte) = bytes.next() {
            match (quote, byte) {
                (Some(_), b'\\') => _ = bytes.next(),
                (Some(_), _) => quote = quote.filter(|&quote| quote != byte),
                (None, b'/') if bytes.peek() == Some(&b'/') => break,
                (None, b'"' | b'\'') => quote = Some(byte),
                (None, b'(' | b'[' | b'{') => open += 1,
                (None, b')' | b']' | b'}') => open -= 1,
                (None, _) => {}
            }
            last = Some(byte).filter(|byte| !byte.is_ascii_whitespace()).or(last);
        }
    }
    let first_word =
        entry.trim_start().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next();
    let headings = ["function", "package", "datablock", "if", "for", "while", "switch"];
    let is_heading = headings.iter().any(|heading| first_word == Some(heading.as_bytes()));
    (open + isize::from(is_heading && !matches!(last, Some(b';' | b'}'))), last)
}
