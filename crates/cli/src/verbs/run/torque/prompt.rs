//! The interactive console: statements and expressions from standard input.

use std::io::{self, BufRead, IsTerminal};

use bstr::ByteSlice;
use opsmith::base::Diagnostic;
use opsmith::languages::torque::run::Session;
use opsmith::torque_vm::{Host, Stop, Stream};

use super::terminal::Terminal;
use crate::console;

const GREETING: &str = "TorqueScript console. Type statements, or an expression with no `;` to see \
    its value.\n`:wait MILLISECONDS` moves the clock. `quit();` or the end of input leaves.";

/// Runs what is typed, and tells whether piped input met an error.
pub fn interact(session: &mut Session<Terminal>) -> io::Result<bool> {
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        session.host.console.note(GREETING);
    }
    let (mut entry, mut has_failed) = (Vec::new(), false);
    loop {
        session.host.console.flush();
        if is_typed {
            eprint!("{}", if entry.is_empty() { "% " } else { ". " });
        }
        let is_last = io::stdin().lock().read_until(b'\n', &mut entry)? == 0;
        let (open_brackets, last_byte) = scan(&entry);
        if open_brackets > 0 && !is_last {
            continue;
        }
        match last_byte.map_or(Ok(()), |last| run_entry(session, &entry.to_str_lossy(), last)) {
            Ok(()) => {}
            Err(Stop::Quit) => break,
            Err(Stop::Error(errors)) => {
                session.host.console.note(console::render("", &errors));
                has_failed = !is_typed;
            }
        }
        entry.clear();
        if is_last {
            break;
        }
    }
    Ok(has_failed)
}

fn run_entry(
    Session { machine, host }: &mut Session<Terminal>,
    entry: &str,
    last_byte: u8,
) -> Result<(), Stop> {
    if let Some(command) = entry.trim().strip_prefix(':') {
        let wait = command.strip_prefix("wait").and_then(|time| time.trim().parse().ok());
        let wrong = || Diagnostic::error("console", "the only command is `:wait MILLISECONDS`");
        return machine.advance(host, wait.ok_or_else(wrong)?);
    }
    if matches!(last_byte, b';' | b'}') {
        machine.execute(host, entry)?;
    } else {
        let value = machine.evaluate(host, entry)?;
        if !value.is_empty() {
            host.print(Stream::Output, &value);
        }
    }
    machine.advance(host, 0)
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
