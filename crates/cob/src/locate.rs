//! Reads the places that a game's log names, and finds them in another build of the script.

use std::ops::Range;

use bstr::ByteSlice;
use opsmith_base::suggest::nearest;
use opsmith_base::{Diagnostic, Diagnostics, Outcome};

use crate::Cob;

/// A word of code, as a log names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Logged<'a> {
    /// The function that the thread was in, if the text says.
    pub function: Option<&'a str>,
    /// The index of the word in the whole code. Recoil gives the last one that it has read, which
    /// may be an operand.
    pub address: u32,
}

impl<'a> Logged<'a> {
    /// Reads text that ends in a hexadecimal offset, perhaps after a function's name: Recoil's
    /// `(in scripts/unit.cob:Create at 1f)`, a finding's message, `Create:1f` or `0x1f`.
    pub fn parse(text: &'a str) -> Result<Self, Diagnostic> {
        let is_gap = |character: char| character.is_whitespace() || ":()`".contains(character);
        let mut words = text.rsplit(is_gap).filter(|word| !word.is_empty());
        let digits = words.next().map(|word| word.trim_start_matches("0x"));
        let address =
            digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).ok_or_else(|| {
                Diagnostic::error("place", format!("`{text}` does not end in a hexadecimal offset"))
                    .help("give the line of the log, or FUNCTION:OFFSET")
            })?;
        let function = words.find(|word| !["at", "word"].contains(word));
        Ok(Self { function: function.filter(|&word| word != "starts"), address })
    }

    /// The index of the function that holds the word.
    pub fn script(&self, cob: &Cob) -> Outcome<usize> {
        let (address, names) = (self.address, || cob.scripts.iter().map(|script| &*script.name));
        let logged = self.function.map(str::as_bytes);
        if let Some(name) = logged.filter(|&name| !names().any(|it| it.eq_ignore_ascii_case(name)))
        {
            let error =
                Diagnostic::error("place", format!("there is no function `{}`", name.as_bstr()));
            return Outcome::error(error.suggest(nearest(name, names())));
        }
        let Some((script, _)) = holder(cob, address) else {
            let words = cob.code.len();
            let message =
                format!("no function holds word {address:#x}; the code has {words:#x} words");
            return Outcome::error(Diagnostic::error("place", message));
        };
        let (mut diagnostics, name) = (Diagnostics::default(), cob.scripts[script].name.as_bstr());
        if let Some(logged) = logged.filter(|logged| !logged.eq_ignore_ascii_case(name)) {
            let message =
                format!("word {address:#x} is in `{name}`, and not in `{}`", logged.as_bstr());
            let advice =
                "either that function runs on into this one, or the game had another build";
            diagnostics.push(Diagnostic::warning("place", message).help(advice));
        }
        diagnostics.finish(script)
    }
}

fn holder(cob: &Cob, address: u32) -> Option<(usize, Range<u32>)> {
    let region = cob.regions().into_iter().find(|region| region.code.contains(&address))?;
    Some((region.script?, region.code))
}

/// The word of `built` that stands for one of `played`, if its function has the same opcodes in both.
pub fn counterpart(played: &Cob, address: u32, built: &Cob) -> Option<u32> {
    fn opcodes(cob: &Cob, code: &Range<u32>) -> impl Iterator<Item = u32> {
        cob.instructions(code.clone()).map(|instruction| instruction.word)
    }
    let (script, code) = holder(played, address)?;
    let name = &played.scripts[script].name;
    let namesakes = played.scripts[..script].iter().filter(|it| it.name == *name).count();
    let regions = built.regions().into_iter();
    let is_namesake = |script: usize| built.scripts[script].name == *name;
    let other = regions.filter(|it| it.script.is_some_and(is_namesake)).nth(namesakes)?.code;
    opcodes(played, &code).eq(opcodes(built, &other)).then(|| other.start + (address - code.start))
}
