//! The verbs, one file each.

mod assemble;
mod compile;
mod convert;
mod decompile;
mod diff;
mod disassemble;
mod documents;
mod extract;
mod fmt;
mod info;
mod init;
mod inspect;
mod lint;
mod locate;
mod lsp;
mod pack;
mod play;
mod rewrite;
mod roundtrip;
mod run;
mod serve;
mod test;

use anyhow::Result;

use crate::arguments::Shared;
use crate::report::Status;

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Compile source
    Compile(compile::Compile),
    /// Write opsmith.toml, with the settings that rebuild a mod's binaries
    Init(init::Init),
    /// Turn compiled files into source, proven by compiling it
    Decompile(decompile::Decompile),
    /// List the instructions of compiled files or source
    Disassemble(disassemble::Disassemble),
    /// Turn listings into compiled files
    Assemble(assemble::Assemble),
    /// Check that source and listing both give back the same bytes; writes nothing
    Roundtrip(roundtrip::Roundtrip),
    /// Show what differs between two files or trees, or between sources and their compiled files
    Diff(diff::Diff),
    /// Show the header, tables and functions of compiled files
    Info(info::Info),
    /// Show one stage of compilation
    Inspect(inspect::Inspect),
    /// Find faults in source or compiled files
    Lint(lint::Lint),
    /// Format source in place
    Fmt(fmt::Fmt),
    /// Look up a function and offset from a game's log as a line of source
    Locate(locate::Locate),
    /// Run a script without its game
    Run(Box<run::Run>),
    /// Run scenario files: events in, expectations on state and output
    Test(test::Test),
    /// Unpack or list an HPI, zip or 7z archive
    Extract(extract::Extract),
    /// Pack a mod into an HPI or zip archive
    Pack(pack::Pack),
    /// Open the workbench to a browser on this computer
    Serve(serve::Serve),
    /// Serve an editor over standard input and output, as a language server
    Lsp(lsp::Lsp),
    /// Watch a Byte Wars match in the terminal, beside the machine that flies the ship
    Play(play::Play),
    /// Print the script that completes this command in a shell
    Completions(documents::Completions),
    /// Write the manual pages
    Man(documents::Man),
}

impl Verb {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        match self {
            Self::Compile(verb) => verb.run(shared),
            Self::Init(verb) => verb.run(shared),
            Self::Decompile(verb) => verb.run(shared),
            Self::Disassemble(verb) => verb.run(shared),
            Self::Assemble(verb) => verb.run(shared),
            Self::Roundtrip(verb) => verb.run(shared),
            Self::Diff(verb) => verb.run(shared),
            Self::Info(verb) => verb.run(shared),
            Self::Inspect(verb) => verb.run(shared),
            Self::Lint(verb) => verb.run(shared),
            Self::Fmt(verb) => verb.run(shared),
            Self::Locate(verb) => verb.run(shared),
            Self::Run(verb) => verb.run(shared),
            Self::Test(verb) => verb.run(shared),
            Self::Extract(verb) => verb.run(shared),
            Self::Pack(verb) => verb.run(shared),
            Self::Serve(verb) => verb.run(shared),
            Self::Lsp(verb) => verb.run(shared),
            Self::Play(verb) => verb.run(shared),
            Self::Completions(verb) => verb.run(),
            Self::Man(verb) => verb.run(),
        }
    }
}
