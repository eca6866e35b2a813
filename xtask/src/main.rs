//! Corpus runs, benchmarks and builds for opsmith's developers: `cargo xtask --help`.

mod archives;
mod bmcl;
mod bwl;
mod cob;
mod cob_vm;
mod format;
mod lint;
mod lsp;
mod measure;
mod models;
mod sets;
mod table;
mod torque;
mod torque_vm;
mod web;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Build the release binary and print its path
    Binary,
    /// Archives: the table of results on real files
    Archives(archives::Task),
    /// BOS and COB: the table of results on real files
    Cob(cob::Task),
    /// TorqueScript: runs over real files, and benchmarks
    #[command(subcommand)]
    Torque(torque::Task),
    /// Time the TorqueScript machine against V12
    TorqueVmSpeed(torque_vm::Bench),
    /// The COB machine: runs over real files, and benchmarks
    #[command(subcommand)]
    CobVm(cob_vm::Task),
    /// The noise and the speed of lint, in any language
    #[command(subcommand)]
    Lint(lint::Task),
    /// Models: a survey of real ones, and the making of our own
    #[command(subcommand)]
    Models(models::Task),
    /// Time the BMCL compiler on long scripts
    BmclSpeed(bmcl::Speed),
    /// Format every real source, check the results, and time it
    Fmt(format::Task),
    /// Time the language server on real files
    LspSpeed(lsp::Speed),
    /// Build the workbench
    #[command(subcommand)]
    Web(web::Web),
    /// Byte Wars: the examples' win rates, and the speed of headless play
    Bwl(bwl::Task),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Archives(task) => task.run()?,
        Task::BmclSpeed(speed) => speed.run()?,
        Task::Bwl(task) => task.run()?,
        Task::Binary => println!("{}", measure::opsmith_binary()?.display()),
        Task::CobVm(task) => task.run()?,
        Task::Fmt(task) => task.run()?,
        Task::Cob(task) => task.run()?,
        Task::Lint(task) => task.run()?,
        Task::LspSpeed(speed) => speed.run()?,
        Task::Models(task) => task.run()?,
        Task::Torque(task) => task.run()?,
        Task::TorqueVmSpeed(bench) => bench.run()?,
        Task::Web(task) => task.run()?,
    }
    Ok(())
}
