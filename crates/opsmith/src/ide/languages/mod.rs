//! What the services need from each language.

mod bmcl;
mod bos;
mod bwl;
mod torque;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use opsmith_base::SourceFile;

use super::index::{Index, Kind, Token, Word};
use super::rename::Renaming;
use super::text::{is_word_byte, run_start};
use crate::{Form, Job, Toolchain};

/// One language. Nothing here may fail on broken code.
pub(super) trait Language: Sync {
    fn toolchain(&self) -> &'static dyn Toolchain;

    /// The index of a job's source.
    fn index(&self, job: &Job, source: &Arc<SourceFile>) -> Index;

    /// The tokens of a file, with its comments.
    fn tokens(&self, source: &Arc<SourceFile>) -> Vec<Token>;

    /// The kinds of name that can come next, the likeliest first.
    fn expected(&self, before: &Before) -> &'static [Kind];

    /// What the engine means by a name of this kind.
    fn meaning(&self, index: &Index, kind: Kind, name: &str) -> Option<Word> {
        index.word(kind, name).filter(|word| word.name == name).cloned()
    }

    /// Where the word that ends `text` starts.
    fn word_start(&self, text: &[u8]) -> usize {
        run_start(text, is_word_byte)
    }

    /// The source that one of [`Index::links`] names, in the file `from` of a job's script.
    fn linked(&self, _job: &Job, _from: &SourceFile, _name: &[u8]) -> Option<PathBuf> {
        None
    }

    /// The extension of the files that scripts include.
    fn header_extension(&self) -> Option<&'static str> {
        None
    }

    /// Whether a script sees the names of the other scripts of its mod.
    fn shares_names(&self) -> bool {
        false
    }

    /// The sources that a job's script can see, where the language tells.
    fn peers(&self, _job: &Job) -> Peers {
        Peers::default()
    }

    /// Whether a file is in another language that has the same extension.
    fn is_foreign(&self, _source: &SourceFile) -> bool {
        false
    }

    /// A harm that a change of name would do, and that no index shows.
    fn objection(&self, _renaming: &Renaming) -> Option<String> {
        None
    }
}

/// The sources of a mod, and those beneath it.
#[derive(Default)]
pub(super) struct Peers {
    pub scripts: Vec<PathBuf>,
    /// Whether those are all. If not, every script of the workspace's folder counts too.
    pub is_complete: bool,
}

/// What stands before a cursor.
pub(super) struct Before<'a> {
    pub text: &'a [u8],
    /// The tokens before the word, without comments.
    pub tokens: &'a [Token],
    /// What there is of the word.
    pub typed: &'a [u8],
}

impl<'a> Before<'a> {
    /// The texts of the tokens, the nearest first.
    fn backwards(&self) -> impl Iterator<Item = &'a [u8]> {
        self.tokens.iter().rev().map(|token| &self.text[token.span.range()])
    }

    /// The text of the token just before the word.
    fn last(&self) -> &'a [u8] {
        self.backwards().next().unwrap_or_default()
    }

    /// How many braces are open.
    fn depth(&self) -> isize {
        self.backwards().map(|text| isize::from(text == b"{") - isize::from(text == b"}")).sum()
    }
}

pub(super) static ALL: &[&dyn Language] = &[&bos::Bos, &bmcl::Bmcl, &bwl::Bwl, &torque::Torque];

pub(super) fn of(toolchain: &dyn Toolchain) -> Option<&'static dyn Language> {
    ALL.iter().copied().find(|language| language.toolchain().name() == toolchain.name())
}

/// The language whose source has such a name.
pub(super) fn of_source(path: &Path) -> Option<&'static dyn Language> {
    crate::languages::of_path(path)
        .filter(|(_, form)| *form == Form::Source)
        .and_then(|(it, _)| of(it))
}

/// The language whose headers have such a name.
pub(super) fn of_header(path: &Path) -> Option<&'static dyn Language> {
    let extension = path.extension()?;
    let fits = |wanted| extension.eq_ignore_ascii_case(wanted);
    ALL.iter().copied().find(|language| language.header_extension().is_some_and(fits))
}
