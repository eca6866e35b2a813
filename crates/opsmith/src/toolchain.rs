//! The jobs that a language offers.

use std::path::{Path, PathBuf};

use opsmith_base::lint::Rule;
use opsmith_base::outline::Part;
use opsmith_base::{Diagnostic, Label, Outcome};

use crate::{Job, Settings};

/// The code of [`Toolchain::assumption`].
pub const ASSUMED_TARGET: &str = "assumed-target";

/// The forms that a script takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Form {
    /// What people write.
    Source,
    /// What the game loads.
    Compiled,
    /// The compiled form as text.
    Listing,
}

/// A stage of compilation that `inspect` shows.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Stage {
    /// The tokens that the parser reads.
    Tokens,
    /// The syntax tree.
    Ast,
    /// The names and what they stand for.
    Symbols,
    /// The generated code.
    Bytecode,
    /// States and the events between them.
    Graph,
    /// The same graph, for Graphviz.
    Dot,
}

/// What a job made.
#[derive(Clone, Debug, Default)]
pub struct Product {
    /// The content of the output file.
    pub bytes: Vec<u8>,
    /// Further files that go beside it, each with its extension.
    pub companions: Vec<(&'static str, Vec<u8>)>,
    /// Figures to add up over a batch, such as the functions that needed `goto`.
    pub counts: Vec<(&'static str, usize)>,
}

impl From<Vec<u8>> for Product {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }
}

/// Earlier builds of a source that is being compiled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Earlier<'a> {
    /// The compiled file to take settings from.
    pub like: Option<&'a [u8]>,
    /// The existing file that the result will replace.
    pub replaced: Option<&'a Path>,
}

/// How to lay out a listing.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListingStyle<'a> {
    /// Draws an arrow for each jump.
    pub arrows: bool,
    /// Lists only the function of this name.
    pub function: Option<&'a str>,
}

/// One language. A job that the language lacks gives an error that says so.
pub trait Toolchain: Sync {
    /// The name that `--lang` takes.
    fn name(&self) -> &'static str;

    /// The endings of this language's file names, in lower case. The first of each form is the
    /// one that outputs get.
    fn suffixes(&self) -> &'static [(&'static str, Form)];

    /// The name of the same script in another form, or `None` if it has no such form.
    fn path_as(&self, path: &Path, form: Form) -> Option<PathBuf> {
        let (suffix, _) = self.suffixes().iter().find(|(_, of)| *of == form)?;
        Some(path.with_extension(suffix.trim_start_matches('.')))
    }

    /// What decompiled source starts with, if its name may have none of the suffixes.
    fn signature(&self) -> Option<&'static str> {
        None
    }

    /// The names that `--target` takes.
    fn targets(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// Source to compiled form.
    fn compile(&self, job: &Job, earlier: Earlier) -> Outcome<Product>;

    /// Compiled form to source, proven by compiling it.
    fn decompile(&self, _job: &Job) -> Outcome<Product> {
        unsupported(self.name(), "decompiler")
    }

    /// Compiled form to listing.
    fn disassemble(&self, _job: &Job, _style: ListingStyle) -> Outcome<Product> {
        unsupported(self.name(), "listing")
    }

    /// Listing to compiled form.
    fn assemble(&self, _job: &Job) -> Outcome<Product> {
        unsupported(self.name(), "listing")
    }

    /// Facts about a compiled file, as a JSON object of values, lists, and lists of flat objects.
    fn info(&self, _job: &Job) -> Outcome<serde_json::Value> {
        unsupported(self.name(), "tables to show")
    }

    /// One stage of a source's compilation, as text.
    fn inspect(&self, job: &Job, stage: Stage) -> Outcome<Vec<u8>>;

    /// A compiled file as parts to compare.
    fn outline(&self, _job: &Job) -> Outcome<Vec<Part>> {
        unsupported(self.name(), "decompiler")
    }

    /// What starts a comment that runs to the end of its line.
    fn line_comment(&self) -> &'static str {
        "//"
    }

    /// What tells this language's rules from those of the others.
    fn rule_prefix(&self) -> &'static str {
        self.name()
    }

    /// The rules that [`Self::lint`] checks.
    fn rules(&self) -> Vec<&'static Rule> {
        Vec::new()
    }

    /// All that is wrong with a source or compiled file: the compiler's errors and warnings, and
    /// the findings of every rule, whatever its level. [`crate::lint`] applies the user's choices.
    fn lint(&self, job: &Job, form: Form) -> Vec<Diagnostic> {
        let checked = match form {
            Form::Source => self.compile(job, Earlier::default()).diagnostics,
            Form::Compiled => self.decompile(job).diagnostics,
            Form::Listing => self.assemble(job).diagnostics,
        };
        checked.into_iter().collect()
    }

    /// The text of [`Job::source`] in the standard layout, proven to mean the same.
    fn format(&self, job: &Job) -> Outcome<Vec<u8>>;

    /// A note for the user, if the target of a job on a compiled file was only a guess.
    fn assumption(&self, _job: &Job) -> Option<Diagnostic> {
        None
    }

    /// Where the code is written that a game's log or a finding names as `place`. The label's
    /// message is the function.
    fn locate(&self, _job: &Job, _form: Form, _place: &str) -> Outcome<Label> {
        unsupported(self.name(), "offsets to look up")
    }

    /// The target that a compiled file, or the mod around it, shows.
    fn target_shown(&self, _job: &Job) -> Option<&'static str> {
        None
    }

    /// Every choice of settings under which a source gives `compiled`, or failing that comes
    /// nearest to it, the most usual first. Empty if settings make no difference.
    fn settings_like(&self, _job: &Job, _compiled: &[u8]) -> Vec<Settings> {
        Vec::new()
    }
}

/// The failure of a job that a language lacks.
pub fn unsupported<T>(language: &str, what: &str) -> Outcome<T> {
    Outcome::error(Diagnostic::error("unsupported", format!("{language} has no {what}")))
}
