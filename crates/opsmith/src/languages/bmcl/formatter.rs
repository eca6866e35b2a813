//! What formatting needs from BMCL.

use std::sync::Arc;

use bstr::ByteSlice;
use opsmith_base::layout::Style;
use opsmith_base::{Diagnostics, Outcome, SourceFile};
use opsmith_bmcl::check::check;
use opsmith_bmcl::compile::compile;
use opsmith_bmcl::interface::Interface;
use opsmith_bmcl::syntax::{layout, parse};

use crate::format::{Formatter, Reading};

pub(super) struct BmclFormatter(pub Arc<Interface>);

impl Formatter for BmclFormatter {
    const STYLE: Style = layout::STYLE;

    type Code = Vec<u8>;

    fn read(&self, source: &Arc<SourceFile>) -> Outcome<Reading<Self::Code>> {
        let program = check(source, &self.0).value;
        let code = program.map(|program| without_comments(&compile(&program).assembly));
        let diagnostics = if code.is_none() { parse(source).1 } else { Diagnostics::default() };
        diagnostics.finish(Reading { words: layout::words(source.text()), code })
    }
}

/// The comments of compiled text quote the source and its line numbers.
fn without_comments(assembly: &[u8]) -> Vec<u8> {
    let code = assembly.lines().map(|line| &line[..line.find_byte(b';').unwrap_or(line.len())]);
    bstr::join("\n", code.filter(|code| !code.is_empty()))
}
