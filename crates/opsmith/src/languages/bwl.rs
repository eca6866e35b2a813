//! BWL, the language of Byte Wars.

mod formatter;

use std::path::Path;

use opsmith_base::lint::Rule;
use opsmith_base::outline::Part;
use opsmith_base::{Diagnostic, Outcome, SourceFile};
use opsmith_bwl::decompile::decompile;
use opsmith_bwl::isa::Opcode;
use opsmith_bwl::vm::Fault;
use opsmith_bwl::{Locale, Options, Phase, Program, analyze, asm, format, inspect};
use opsmith_bytewars::replay::Player;
use serde_json::{Value, json};

use self::formatter::BwlFormatter;
use crate::format::Formatter;
use crate::toolchain::{Earlier, ListingStyle, Stage, unsupported};
use crate::{Form, Job, Product, Toolchain};

/// The BWL toolchain.
pub struct Bwl;

impl Bwl {
    /// A job's program, whatever its form.
    pub fn program(&self, job: &Job, form: Form) -> Outcome<Program> {
        match form {
            Form::Compiled => format::read(&job.bytes).into(),
            Form::Listing => asm::assemble(&job.source()),
            Form::Source => {
                let (file, (options, locale)) = (job.source(), settings(job));
                analyze(&file, options).into_outcome(&file, locale).map(|it| it.program)
            }
        }
    }

    /// A job's program, ready for a match and named after its file.
    pub fn player(&self, job: &Job, form: Form) -> Outcome<Player> {
        let name = job.path.file_stem().unwrap_or_default().to_string_lossy();
        let source = || String::from_utf8_lossy(job.source().text()).into_owned();
        self.program(job, form).map(|program| Player {
            name: name.replace(char::is_control, " "),
            program: program.into(),
            source: (form == Form::Source).then(source),
        })
    }
}

/// A run-time error of the program at `path`, at its place in the source.
pub fn fault_diagnostic(path: &Path, player: &Player, fault: Fault, locale: Locale) -> Diagnostic {
    let info = fault.kind.info();
    let mut message = format!("{} ({:04}", info.message.get(locale), fault.address);
    message += &if fault.line > 0 { format!(", line {})", fault.line) } else { ")".into() };
    let mut error = Diagnostic::error(info.code, message);
    if let (Some(spans), Some(source)) = (player.spans(), player.source.as_deref()) {
        error = error.at(&SourceFile::new(path.to_string_lossy(), source), spans[fault.address]);
    }
    error.help(info.hint.get(locale))
}

fn settings(job: &Job) -> (Options, Locale) {
    let settings = job.settings();
    (Options { optimize: settings.optimize == Some(true) }, settings.locale.unwrap_or_default())
}

impl Toolchain for Bwl {
    fn name(&self) -> &'static str {
        "bwl"
    }

    fn suffixes(&self) -> &'static [(&'static str, Form)] {
        &[(".bwl", Form::Source), (".bwc", Form::Compiled), (".bwa", Form::Listing)]
    }

    fn compile(&self, job: &Job, _earlier: Earlier) -> Outcome<Product> {
        let (file, (options, locale)) = (job.source(), settings(job));
        analyze(&file, options).into_outcome(&file, locale).map(|compiled| Product {
            counts: vec![("optimisations", compiled.changes.len())],
            ..format::write(&compiled.program).into()
        })
    }

    fn decompile(&self, job: &Job) -> Outcome<Product> {
        let source = self.program(job, Form::Compiled).and_then(|program| decompile(&program));
        source.map(|text| text.into_bytes().into())
    }

    fn disassemble(&self, job: &Job, style: ListingStyle) -> Outcome<Product> {
        if style.function.is_some() {
            return Outcome::error(Diagnostic::error("unsupported", "bwl has no functions"));
        }
        let program = self.program(job, Form::Compiled);
        program.map(|program| asm::disassemble(&program, style.arrows).into_bytes().into())
    }

    fn assemble(&self, job: &Job) -> Outcome<Product> {
        self.program(job, Form::Listing).map(|program| format::write(&program).into())
    }

    fn rules(&self) -> Vec<&'static Rule> {
        opsmith_bwl::lint::RULES.iter().collect()
    }

    /// A compiled program is checked as the source that it decompiles to, if there is one.
    fn lint(&self, job: &Job, form: Form) -> Vec<Diagnostic> {
        let Outcome { value, diagnostics } = self.program(job, form);
        let source = value.filter(|_| form == Form::Compiled).and_then(|it| decompile(&it).value);
        let Some(source) = source else { return diagnostics.into_iter().collect() };
        let findings = self.lint(&job.with_bytes(source.into_bytes()), Form::Source);
        findings
            .into_iter()
            .map(|finding| Diagnostic { labels: Vec::new(), fix: None, ..finding })
            .collect()
    }

    fn format(&self, job: &Job) -> Outcome<Vec<u8>> {
        BwlFormatter(settings(job).1).format(job)
    }

    fn info(&self, job: &Job) -> Outcome<Value> {
        self.program(job, Form::Compiled).map(|program| {
            let calls = program.code.iter().filter(|one| one.opcode == Opcode::Call);
            let mut builtins: Vec<_> = calls.map(|&call| program.operand_text(call)).collect();
            builtins.sort_unstable();
            builtins.dedup();
            json!({
                "version": format::VERSION,
                "bytes": job.bytes.len(),
                "instructions": program.code.len(),
                "last_line": program.code.iter().map(|one| one.line).max(),
                "variables": program.variables,
                "builtins": builtins,
            })
        })
    }

    /// A stage is shown unless it or an earlier one has an error.
    fn inspect(&self, job: &Job, stage: Stage) -> Outcome<Vec<u8>> {
        let (file, (options, locale)) = (job.source(), settings(job));
        let mut analysis = analyze(&file, options);
        let (phase, text) = match stage {
            Stage::Tokens => (Phase::Lexical, inspect::tokens(&file, &analysis.tokens, locale)),
            Stage::Ast => (Phase::Syntactic, inspect::tree(&file, &analysis.tree, locale)),
            Stage::Symbols => (Phase::Semantic, inspect::symbols(&file, &analysis.symbols, locale)),
            Stage::Bytecode => {
                let code = analysis.into_outcome(&file, locale);
                return code.map(|code| inspect::bytecode(&file, &code, locale).into_bytes());
            }
            _ => return unsupported(self.name(), &format!("stage `{stage}`")),
        };
        analysis.problems.retain(|problem| problem.phase() as u8 <= phase as u8);
        analysis.diagnostics(&file, locale).finish(text.into_bytes())
    }

    fn outline(&self, job: &Job) -> Outcome<Vec<Part>> {
        self.program(job, Form::Compiled).map(|mut program| {
            program.strip_lines();
            let source = decompile(&program).value;
            let source =
                source.map(|text| text.replace(opsmith_bwl::compile::NO_LINES_COMMENT, ""));
            let text = source.unwrap_or_else(|| asm::listing(&program));
            // Letter case does not count in a diff, and the slots still tell `a` from `A`.
            program.variables.iter_mut().for_each(|name| name.make_ascii_lowercase());
            let text = format!("{}\n", text.trim_end()).into_bytes();
            vec![Part { name: "program".into(), text, meaning: format::write(&program) }]
        })
    }
}
