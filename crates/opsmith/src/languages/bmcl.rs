//! BMCL, the language of Bad Mood's monsters.

mod events;
mod formatter;
mod inspect;

use std::sync::Arc;

use opsmith_base::lint::Rule;
use opsmith_base::{Diagnostic, Outcome, SourceFile};
use opsmith_bmcl::check::check;
use opsmith_bmcl::compile::{Tables, c_header, compile};
use opsmith_bmcl::interface::Interface;
use opsmith_bmcl::program::Program;

pub use self::events::recipients;
use self::formatter::BmclFormatter;
use crate::format::Formatter;
use crate::toolchain::{Earlier, Stage};
use crate::{Form, Job, Product, Toolchain};

/// The C header of `x.bmcl` is `x.bmcl.h`, because `x.h` may well be the game's own.
const HEADER_EXTENSION: &str = "bmcl.h";

/// The BMCL toolchain.
pub struct Bmcl;

impl Bmcl {
    /// The engine interface that a job's settings name, or else the built-in one.
    pub fn interface(&self, job: &Job) -> Outcome<Arc<Interface>> {
        let Some(path) = job.settings().interface else { return Outcome::ok(Interface::builtin()) };
        job.note_dependency(path.clone());
        Outcome::from(job.project.read(&path)).and_then(|saved| {
            Interface::parse(&SourceFile::from_saved(path.to_string_lossy(), &saved))
        })
    }

    /// A job's script, checked against its interface.
    pub fn program(&self, job: &Job) -> Outcome<Program> {
        self.interface(job).and_then(|interface| check(&job.source(), &interface))
    }
}

impl Toolchain for Bmcl {
    fn name(&self) -> &'static str {
        "bmcl"
    }

    fn suffixes(&self) -> &'static [(&'static str, Form)] {
        &[(".bmcl", Form::Source), (".s", Form::Compiled)]
    }

    fn compile(&self, job: &Job, _earlier: Earlier) -> Outcome<Product> {
        self.program(job).map(|program| {
            let compiled = compile(&program);
            let crowded =
                compiled.layouts.iter().filter(|layout| layout.tables == Tables::InInstance);
            Product {
                counts: vec![("objects with a table in each instance", crowded.count())],
                companions: vec![(HEADER_EXTENSION, c_header(&program, &compiled))],
                bytes: compiled.assembly,
            }
        })
    }

    fn line_comment(&self) -> &'static str {
        "#"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        opsmith_bmcl::lint::RULES.iter().collect()
    }

    /// Assembly has nothing to check.
    fn lint(&self, job: &Job, form: Form) -> Vec<Diagnostic> {
        let checked = (form == Form::Source).then(|| self.program(job).diagnostics);
        checked.into_iter().flatten().collect()
    }

    fn format(&self, job: &Job) -> Outcome<Vec<u8>> {
        self.interface(job).and_then(|interface| BmclFormatter(interface).format(job))
    }

    fn inspect(&self, job: &Job, stage: Stage) -> Outcome<Vec<u8>> {
        match stage {
            Stage::Tokens => Outcome::ok(inspect::tokens(&job.source())),
            Stage::Ast => inspect::tree(&job.source()),
            Stage::Symbols => self.program(job).map(|program| inspect::symbols(&program)),
            Stage::Bytecode => self.program(job).map(|program| compile(&program).assembly),
            Stage::Graph => self.program(job).map(|program| inspect::graphs(&program, false)),
            Stage::Dot => self.program(job).map(|program| inspect::graphs(&program, true)),
        }
    }
}
