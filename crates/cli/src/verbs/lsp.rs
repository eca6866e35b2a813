//! `opsmith lsp`.

use anyhow::Result;
use opsmith_lsp::Ending;

use crate::arguments::Shared;
use crate::report::Status;

#[derive(clap::Args)]
pub struct Lsp {
    /// Changes nothing; some editors pass it
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let flags = shared.settings();
        Ok(match opsmith_lsp::serve(std::io::stdin(), std::io::stdout(), flags)? {
            Ending::Orderly => Status::Fine,
            Ending::Abrupt => Status::Problems,
        })
    }
}
