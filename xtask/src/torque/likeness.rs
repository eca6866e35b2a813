//! How many decompiled functions have their author's tokens.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use opsmith::base::SourceFile;
use opsmith::torque::compile::{Options, compile};
use opsmith::torque::syntax::ast::Item;
use opsmith::torque::syntax::{Arena, Lexer, TokenKind, parse};
use opsmith::torque::{Dso, Target, decompile};

#[derive(clap::Args)]
pub struct Likeness {
    /// Folders of compiled files beside their sources. A pair counts if the source gives the bytes
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Print the first difference of each function that has one
    #[arg(long)]
    misses: bool,
}

impl Likeness {
    pub fn run(&self) -> Result<()> {
        println!(
            "| folder | pairs | rebuilt by `--like` | functions like the author's |\n|---|---|---|---|"
        );
        for folder in &self.folders {
            let mut compiled = super::files(folder, &["dso"])?;
            compiled.retain(|path| path.with_extension("").is_file());
            let mut tally = Tally { prints_misses: self.misses, ..Tally::default() };
            for path in &compiled {
                tally.add(&path.with_extension(""), path)?;
            }
            println!("| {} | {} | {} | {tally} |", folder.display(), compiled.len(), tally.rebuilt);
        }
        Ok(())
    }
}

/// Counts over pairs of a source and a compiled file.
#[derive(Default)]
pub struct Tally {
    /// The pairs whose source gives the compiled file's bytes under `--like`.
    pub rebuilt: usize,
    /// The functions of those pairs.
    pub functions: usize,
    /// The functions that decompile to the author's tokens.
    pub alike: usize,
    prints_misses: bool,
}

impl std::fmt::Display for Tally {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let share = 100.0 * self.alike as f64 / self.functions.max(1) as f64;
        write!(out, "{} of {} ({share:.1}%)", self.alike, self.functions)
    }
}

impl Tally {
    pub fn add(&mut self, source: &Path, compiled: &Path) -> Result<()> {
        let (source, bytes) = (
            SourceFile::from_saved(source.to_string_lossy(), &fs::read(source)?),
            fs::read(compiled)?,
        );
        let Ok((dso, code)) = Dso::read(&bytes) else { return Ok(()) };
        let like = decompile::like(&dso, &code);
        let rebuilt = compile(&source, &Options { like: Some(&like), ..Options::default() });
        if rebuilt.value.is_none_or(|rebuilt| rebuilt.to_bytes() != bytes) {
            return Ok(());
        }
        self.rebuilt += 1;
        let theirs = functions(source.text(), dso.target);
        let ours = functions(&decompile::decompile_read(&dso, &code)?, dso.target);
        self.functions += theirs.len();
        for (theirs, ours) in theirs.iter().zip(&ours) {
            self.alike += usize::from(theirs == ours);
            if self.prints_misses && theirs != ours {
                let at = theirs.iter().zip(ours).take_while(|(one, other)| one == other).count();
                let excerpt = |tokens: &[String]| tokens[at..tokens.len().min(at + 4)].join(" ");
                println!(
                    "{}\t{}\t{at}\t{}\t{}",
                    source.name(),
                    theirs[1..4.min(theirs.len())].join(" "),
                    excerpt(theirs),
                    excerpt(ours)
                );
            }
        }
        Ok(())
    }
}

/// Each function's tokens in lower case, without comments, parentheses and braces. All literals
/// read the same, since equal bytes already vouch for their values.
fn functions(text: &[u8], target: &'static Target) -> Vec<Vec<String>> {
    let (arena, source) = (Arena::new(), SourceFile::new("", text));
    let script = parse(&arena, &source, target).script;
    let functions = script.items.iter().flat_map(|item| match *item {
        Item::Function(function) => std::slice::from_ref(function),
        Item::Package(package) => package.functions,
        Item::Statement(_) => &[],
    });
    let tokens = |text: &[u8]| {
        use TokenKind::*;
        let tokens = Lexer::new(text, target.syntax).filter_map(|token| match token.kind {
            LineComment | BlockComment | OpenParen | CloseParen | OpenBrace | CloseBrace => None,
            Integer | Float | Text | Tag | True | False => Some("LITERAL".into()),
            _ => Some(String::from_utf8_lossy(&text[token.span.range()]).to_lowercase()),
        });
        tokens.collect()
    };
    functions.map(|function| tokens(&text[function.span.range()])).collect()
}
