//! COB to BOS, proven by compiling the text.

mod function;
mod literals;
mod naming;
mod steps;
mod structure;

use std::ops::Range;

use bumpalo::Bump;
use opsmith_base::{Diagnostic, Outcome, SourceFile};

use self::literals::Literals;
use self::naming::Naming;
pub(crate) use self::naming::{LOCAL_PREFIX, STATIC_PREFIX};
use crate::check::{Rule, rules_by_script};
use crate::compile::compile;
use crate::format::{Cob, Region, directive};
use crate::isa::Op;
use crate::preprocess::NoIncludes;
use crate::syntax::lexer::Lexed;
use crate::syntax::print::SourcePrinter;
use crate::syntax::token::Place;
use crate::syntax::tree::{Declared, Expr, ExprKind, Name};
use crate::{Options, Scales, Settings, Target};

/// Source that compiles back to the same bytes, with no flag and no other file.
#[derive(Clone, Debug)]
pub struct Decompiled {
    /// The source.
    pub text: Vec<u8>,
    /// The engine that it is written for.
    pub target: Target,
    /// The functions that need `goto`.
    pub with_goto: usize,
    /// The functions that need `asm`.
    pub with_asm: usize,
}

/// The engine of a file that does not record one: Recoil if only that runs it, else by version.
pub fn assumed_target(cob: &Cob) -> Target {
    let recoils =
        [Op::Remainder, Op::LuaCall, Op::BatchLua, Op::SignatureLua, Op::Scale, Op::ScaleNow];
    let instructions =
        || cob.regions().into_iter().flat_map(|region| cob.instructions(region.code));
    let has_recoil_code =
        has_any(&cob.code, recoils) && instructions().any(|it| is_any(it.word, recoils));
    if has_recoil_code { Target::Recoil } else { Target::of_version(cob.version) }
}

/// Decompiles a file. Open scales are those under which its literals are shortest.
pub fn decompile(file: &[u8], settings: Settings) -> Outcome<Decompiled> {
    Outcome::from(Cob::read(file)).and_then(|cob| {
        let target = settings.target.unwrap_or_else(|| assumed_target(&cob));
        let scales = literals::likeliest_scales(&cob, settings, target);
        // Most files break no check, so the proof is left to find those that do.
        let mut allowed = Vec::new();
        loop {
            let Draft { text, with_goto, with_asm, .. } =
                Draft::write(&cob, target, scales, &allowed);
            let source = Lexed::new(SourceFile::new("decompiled source", text));
            let proof = compile(&source, &Options::default(), &NoIncludes);
            if !proof.findings.is_empty() && allowed.is_empty() {
                allowed = rules_by_script(&proof.findings, cob.scripts.len());
            } else if proof.outcome.value.as_deref() == Some(file) {
                let text = SourceFile::into_text(source.file);
                return Outcome::ok(Decompiled { text, target, with_goto, with_asm });
            } else {
                return Outcome::error(failed_proof(proof.outcome));
            }
        }
    })
}

fn failed_proof(proof: Outcome<Vec<u8>>) -> Diagnostic {
    let cause =
        match proof.diagnostics.iter().find(|it| it.severity == opsmith_base::Severity::Error) {
            Some(error) => format!("does not compile ({error})"),
            None => "compiles to other bytes".to_owned(),
        };
    Diagnostic::error("proof", format!("the decompiled source {cause}"))
        .help("this is a fault of opsmith; `disassemble` gives an exact listing")
}

/// Source that is not yet proven.
pub(crate) struct Draft {
    pub text: Vec<u8>,
    /// Where the text of each region is.
    pub regions: Vec<(Region, Range<usize>)>,
    with_goto: usize,
    with_asm: usize,
}

impl Draft {
    pub fn write(cob: &Cob, target: Target, scales: Scales, allowed: &[Vec<Rule>]) -> Self {
        let arena = Bump::with_capacity(4096 + cob.code.len() * 32);
        let regions = cob.regions();
        let naming = Naming::new(cob, &arena);
        let mut decompiler = Decompiler::new(cob, &arena, &naming, target, Literals::new(scales));
        let mut printer = SourcePrinter::new(512 + cob.code.len() * 9);
        let depends_on_target = decompiler.survey_file();
        directive::print_version(&mut printer.out, cob, target, depends_on_target);
        let Scales { linear, angular, rounding } = scales;
        printer.out.put(format!(".linear {linear}\n.angular {angular}\n.rounding {rounding}\n"));
        directive::print_tables(&mut printer.out, cob, &regions);
        printer.declarations("piece", naming.pieces.iter().copied());
        printer.declarations(
            "static-var",
            naming.statics.iter().map(|&name| Declared { name, stored: None }),
        );

        let (mut with_goto, mut with_asm, mut placed) = (0, 0, Vec::with_capacity(regions.len()));
        for region in regions {
            let start = printer.out.end_line().text().len();
            let rules = region.script.and_then(|script| allowed.get(script));
            directive::print_allowed(&mut printer.out, rules.map_or(&[], |rules| rules));
            let needs = decompiler.print_region(&region, &mut printer);
            directive::print_text(&mut printer.out, cob, &region);
            with_goto += usize::from(needs.goto);
            with_asm += usize::from(needs.asm);
            placed.push((region, start..printer.out.text().len()));
        }
        Self { text: printer.out.finish(), regions: placed, with_goto, with_asm }
    }
}

/// The state of decompiling one file.
struct Decompiler<'a> {
    cob: &'a Cob<'a>,
    arena: &'a Bump,
    naming: &'a Naming<'a>,
    target: Target,
    literals: Literals,
    /// The most arguments that any call gives each function.
    arguments: Vec<u32>,
    scratch: steps::Scratch<'a>,
}

impl<'a> Decompiler<'a> {
    fn new(
        cob: &'a Cob<'a>,
        arena: &'a Bump,
        naming: &'a Naming<'a>,
        target: Target,
        literals: Literals,
    ) -> Self {
        let arguments = vec![0; cob.scripts.len()];
        Self { cob, arena, naming, target, literals, arguments, scratch: steps::Scratch::default() }
    }
}

/// The fallbacks that a function needed.
#[derive(Clone, Copy, Default)]
struct Needs {
    goto: bool,
    asm: bool,
}

/// Whether a word is one of some opcodes. It does not branch, since most words are none of them.
#[inline]
fn is_any<const N: usize>(word: u32, ops: [Op; N]) -> bool {
    ops.iter().fold(false, |found, op| found | (op.word() == word))
}

#[inline]
fn has_any<const N: usize>(code: &[u32], ops: [Op; N]) -> bool {
    code.iter().fold(false, |found, &word| found | is_any(word, ops))
}

#[inline]
fn expr(kind: ExprKind) -> Expr {
    Expr { kind, place: Place::default() }
}

#[inline]
fn name(text: &[u8]) -> Name<'_> {
    Name { text, place: Place::default() }
}
