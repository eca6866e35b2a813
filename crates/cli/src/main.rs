//! The `opsmith` command.

mod arguments;
mod console;
mod destination;
mod lineup;
mod report;
mod verbs;

use std::process::ExitCode;

use clap::Parser;

use crate::report::Status;

/// Compile, decompile and run the script bytecode of games.
#[derive(Parser)]
#[command(name = "opsmith", version, propagate_version = true)]
struct Command {
    #[command(subcommand)]
    verb: verbs::Verb,
    #[command(flatten)]
    shared: arguments::Shared,
}

fn main() -> ExitCode {
    let Command { verb, shared } = Command::parse();
    let status = verb.run(&shared).unwrap_or_else(|error| {
        if console::is_closed_pipe(&error) {
            return Status::Fine;
        }
        console::note(format_args!("error: {error:#}"));
        Status::WrongCall
    });
    ExitCode::from(status as u8)
}
