//! The interactive console: statements and expressions from standard input.

use std::io::{self, BufRead, IsTerminal};

use bstr::ByteSlice;
use opsmith::languages::torque::run::Session;
use opsmith::torque_vm::Stop;
use opsmith::torque_vm::console::{Entry, is_unfinished};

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
        if is_unfinished(&entry) && !is_last {
            continue;
        }
        let parsed = Entry::parse(&entry.to_str_lossy()).map_err(Stop::from);
        match parsed.and_then(|entry| entry.run(&mut session.machine, &mut session.host)) {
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
