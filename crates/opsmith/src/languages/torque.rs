//! TorqueScript and DSO.

mod formatter;
mod lint;
pub mod mods;
pub mod run;
pub mod sandbox;

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use opsmith_base::lint::Rule;
use opsmith_base::outline::Part;
use opsmith_base::{Diagnostic, Diagnostics, Outcome};
use opsmith_torque::compile::{Options, compile};
use opsmith_torque::format::{Code, Instruction, Scope};
use opsmith_torque::record::{self, Record};
use opsmith_torque::syntax::Lexer;
use opsmith_torque::target::{Syntax, TARGETS};
use opsmith_torque::{Dso, Target, asm, decompile, inspect};
use serde_json::{Value, json};

use self::formatter::TorqueFormatter;
use crate::format::Formatter;
use crate::job::foreign_target;
use crate::toolchain::{Earlier, ListingStyle, Stage, unsupported};
use crate::{Form, Job, Product, Toolchain};

/// The TorqueScript toolchain.
pub struct Torque;

impl Toolchain for Torque {
    fn name(&self) -> &'static str {
        "torque"
    }

    fn suffixes(&self) -> &'static [(&'static str, Form)] {
        &[
            (".cs", Form::Source),
            (".gui", Form::Source),
            (".mis", Form::Source),
            (".dso", Form::Compiled),
            (".dsoa", Form::Listing),
        ]
    }

    /// The ending of a compiled file or a listing comes after the source's whole name.
    fn path_as(&self, path: &Path, form: Form) -> Option<PathBuf> {
        let is_built = has_extension(path, "dso") || has_extension(path, "dsoa");
        let source = if is_built { path.with_extension("") } else { path.to_owned() };
        match form {
            Form::Source if source.extension().is_none() => Some(source.with_extension("cs")),
            Form::Source => Some(source),
            // The game compiles a mission each time that it loads it.
            Form::Compiled if has_extension(path, "mis") => None,
            Form::Compiled => Some(source.with_added_extension("dso")),
            Form::Listing => Some(source.with_added_extension("dsoa")),
        }
    }

    /// The game compiles a file of any name, so a decompiled one may have any ending.
    fn signature(&self) -> Option<&'static str> {
        Some(record::MARKER)
    }

    fn targets(&self) -> Vec<&'static str> {
        TARGETS.iter().map(|target| target.name).collect()
    }

    fn compile(&self, job: &Job, earlier: Earlier) -> Outcome<Product> {
        build(job, earlier).map(|dso| dso.to_bytes().into())
    }

    fn decompile(&self, job: &Job) -> Outcome<Product> {
        read(job)
            .and_then(|(dso, code)| decompile::decompile_read(&dso, &code))
            .map(Product::from)
            .into()
    }

    fn disassemble(
        &self,
        job: &Job,
        ListingStyle { arrows, function }: ListingStyle,
    ) -> Outcome<Product> {
        let listing = read(job)
            .and_then(|(dso, code)| asm::disassemble(&dso, &code, asm::Style { arrows, function }));
        listing.map(Product::from).into()
    }

    fn assemble(&self, job: &Job) -> Outcome<Product> {
        let stated = Outcome::from(stated_target(job));
        stated
            .and_then(|target| asm::assemble(&job.source(), target.unwrap_or(Target::DEFAULT)))
            .map(|dso| {
                job.note_target(dso.target.name);
                dso.to_bytes().into()
            })
    }

    fn format(&self, job: &Job) -> Outcome<Vec<u8>> {
        Outcome::from(options(job)).and_then(|options| TorqueFormatter(job, options).format(job))
    }

    fn info(&self, job: &Job) -> Outcome<Value> {
        read(job).map(|(dso, code)| facts(&dso, &code, job.bytes.len())).into()
    }

    fn inspect(&self, job: &Job, stage: Stage) -> Outcome<Vec<u8>> {
        let decoded = |show: fn(&Dso, &Code) -> Result<Vec<u8>, Diagnostic>| {
            build(job, Earlier::default()).and_then(|dso| {
                dso.decode().map_err(Into::into).and_then(|code| show(&dso, &code)).into()
            })
        };
        match stage {
            Stage::Tokens => Outcome::from(source_target(job))
                .map(|target| inspect::tokens(&job.source(), target)),
            Stage::Ast => Outcome::from(source_target(job))
                .and_then(|target| inspect::ast(&job.source(), target)),
            Stage::Symbols => decoded(|dso, code| Ok(inspect::symbols(dso, code))),
            Stage::Bytecode => {
                decoded(|dso, code| asm::disassemble(dso, code, asm::Style::default()))
            }
            _ => unsupported(self.name(), &format!("{stage} stage")),
        }
    }

    fn outline(&self, job: &Job) -> Outcome<Vec<Part>> {
        read(job).map(|(dso, code)| decompile::outline(&dso, &code)).into()
    }

    fn rules(&self) -> Vec<&'static Rule> {
        opsmith_torque::lint::rules::all()
    }

    fn lint(&self, job: &Job, form: Form) -> Vec<Diagnostic> {
        let found = match form {
            Form::Source => lint::source(job),
            Form::Compiled => lint::compiled(job),
            Form::Listing => Ok(self.assemble(job).diagnostics.into_iter().collect()),
        };
        found.unwrap_or_else(|error| vec![error])
    }

    fn target_shown(&self, job: &Job) -> Option<&'static str> {
        read(job).ok().map(|(dso, _)| dso.target.name)
    }
}

/// Whether a `.cs` file starts as only C# can.
pub fn is_csharp(text: &[u8]) -> bool {
    const FIRST_WORDS: &str = "using namespace global extern public internal private static sealed \
        abstract partial class struct interface enum record var await";
    let tokens = Lexer::new(text, Syntax::Tribes).filter(|token| !token.kind.is_comment());
    match tokens.take(2).map(|token| &text[token.span.range()]).collect::<Vec<_>>()[..] {
        [b"#", b"region" | b"if" | b"pragma" | b"nullable" | b"define"] | [b"[", _] => true,
        [first, [next, ..]] => {
            next.is_ascii_alphabetic() && FIRST_WORDS.split(' ').any(|it| it.as_bytes() == first)
        }
        _ => false,
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// The target that a flag or `opsmith.toml` names.
fn stated_target(job: &Job) -> Result<Option<&'static Target>, Diagnostic> {
    let name = job.project.flags().target.as_ref().or(job.configured.target.as_ref());
    name.map(|name| Target::named(name.as_bytes()).ok_or_else(|| foreign_target(name, &Torque)))
        .transpose()
}

/// The options of a source: a flag overrules its `//@dso target` comment, and `opsmith.toml` does not.
pub fn options(job: &Job) -> Result<Options<'static>, Diagnostic> {
    let stated = stated_target(job)?;
    let is_flag = job.project.flags().target.is_some();
    Ok(Options { target: stated.filter(|_| is_flag), default_target: stated, ..Options::default() })
}

/// The target that a source is for.
pub fn source_target(job: &Job) -> Result<&'static Target, Diagnostic> {
    let target =
        options(job)?.target_for(&Record::read(&job.source(), &mut Diagnostics::default()));
    job.note_target(target.name);
    Ok(target)
}

fn read(job: &Job) -> Result<(Dso, Code), Diagnostic> {
    Dso::read(&job.bytes).inspect(|(dso, _)| job.note_target(dso.target.name))
}

fn build(job: &Job, earlier: Earlier) -> Outcome<Dso> {
    let like = earlier
        .like
        .map(|bytes| Dso::read(bytes).map(|(dso, code)| decompile::like(&dso, &code)))
        .transpose();
    Outcome::from(like.and_then(|like| Ok((like, options(job)?)))).and_then(|(like, options)| {
        let (source, options) = (job.source(), Options { like: like.as_ref(), ..options });
        let record = || Record::read(&source, &mut Diagnostics::default());
        let is_stated = options.default_target.is_some() || like.is_some();
        if let Some(replaced) = earlier.replaced.filter(|_| !is_stated)
            && let Err(refusal) = keep_version(job, replaced)
            && record().target.is_none()
        {
            return Outcome::error(refusal);
        }
        let built = compile(&source, &options);
        job.note_target(
            built
                .value
                .as_ref()
                .map_or_else(|| options.target_for(&record()), |dso| dso.target)
                .name,
        );
        built
    })
}

/// Refuses to put a file of the default version in place of one that another game loads.
fn keep_version(job: &Job, replaced: &Path) -> Result<(), Diagnostic> {
    let Ok(bytes) = job.project.read(replaced) else { return Ok(()) };
    if bytes.starts_with(&Target::DEFAULT.version.to_le_bytes()) {
        return Ok(());
    }
    let help = match Dso::read(&bytes) {
        Ok((dso, _)) => format!(
            "pass `--target {0}`, or put `target = \"{0}\"` in opsmith.toml",
            dso.target.name
        ),
        Err(error) if error.code == "unknown-version" => {
            format!("{}; to replace it anyway, pass `--target`", error.message)
        }
        Err(_) => return Ok(()),
    };
    let message = format!(
        "{} was built for another game than Tribes 2, and no target is stated",
        replaced.display()
    );
    Err(Diagnostic::error("other-settings", message).help(help))
}

fn facts(dso: &Dso, code: &Code, size: usize) -> Value {
    let table = |scope: Scope| {
        let (entries, tables) = (dso.string_entries(code, scope), dso.tables(scope));
        let tags = entries.iter().filter(|entry| entry.padding.is_some()).count();
        json!({
            "scope": scope.name(),
            "strings": entries.len() - tags,
            "tags": tags,
            "string_bytes": tables.strings.len(),
            "floats": tables.floats.len(),
        })
    };
    let function = |instructions: &[Instruction]| {
        let (declaration, last) = (instructions[0], instructions[instructions.len() - 1]);
        let parameter = |&offset: &u32| {
            if dso.is_lost(offset) { "?".into() } else { dso.global.string(offset).to_str_lossy() }
        };
        let first_pair = dso.pairs_in(declaration.end..last.end).first();
        json!({
            "name": dso.function_name(code, declaration).to_str_lossy(),
            "address": declaration.address,
            "words": last.end - declaration.address,
            "line": first_pair.map(|pair| pair.line),
            "parameters": code.parameters(declaration).iter().map(parameter).collect::<Vec<_>>(),
        })
    };
    json!({
        "version": dso.target.version,
        "target": dso.target.name,
        "game": dso.target.games,
        "bytes": size,
        "code_words": dso.code.len(),
        "instructions": code.instructions.len(),
        "line_pairs": dso.lines.len(),
        "names": dso.names.entries().len(),
        "lost_parameters": dso.names.entries().filter(|&(offset, _)| dso.is_lost(offset)).count(),
        "tables": Scope::ALL.map(table),
        "functions": code.functions().map(function).collect::<Vec<_>>(),
    })
}
