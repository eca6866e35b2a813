//! Works out the settings of an earlier build, which a source does not record.

use std::cmp::Reverse;

use foldhash::HashSet;
use opsmith_base::Diagnostic;
use strum::VariantArray;

use crate::compile::{Compiled, Literal, compile};
use crate::format::Cob;
use crate::isa::Op;
use crate::preprocess::Includes;
use crate::scale::{KNOWN_ANGULAR, KNOWN_LINEAR, Measure};
use crate::syntax::lexer::Lexed;
use crate::{Dialect, Options, Rounding, Scale, Scales, Settings};

/// Every choice of settings under which `source` gives `earlier`, or failing that comes nearest to
/// it, the most usual first. What flags and directives state stays as it is. With `all_dialects` off, the search
/// ends at the first dialect that is exact.
pub fn settings_like(
    source: &Lexed,
    options: &Options,
    includes: &dyn Includes,
    earlier: &Cob,
    all_dialects: bool,
) -> Vec<Settings> {
    let dialects = options.stated.dialect.as_ref().map_or(Dialect::VARIANTS, std::slice::from_ref);
    let (mut best, mut choices) = (None, Vec::new());
    for &dialect in dialects {
        let guess = Settings {
            dialect: Some(dialect),
            version: Some(earlier.version),
            ..Settings::default()
        };
        let mut trial = Options { stated: options.stated.over(guess), ..options.clone() };
        let usual = trial.stated.over(options.configured);
        // No scaling, so that no literal overflows.
        trial.configured =
            Settings { linear: Some(Scale::RAW), angular: Some(Scale::RAW), ..trial.configured };
        let compiled = compile(source, &trial, includes);
        let Some(Ok(built)) = compiled.outcome.value.as_deref().map(Cob::read) else { continue };
        let fixed = options.stated.over(Settings { target: None, ..compiled.recorded }).over(guess);
        let is_aligned = is_aligned(&built, earlier, &compiled.literals);
        let evidence = Evidence::new(earlier, &compiled.literals, dialect, is_aligned);
        let (scales, unexplained) = evidence.best_scales(usual.scales(compiled.target), fixed);
        let nearness = Nearness {
            is_aligned,
            equal_functions: if is_aligned {
                0
            } else {
                shapes(&built).intersection(&shapes(earlier)).count()
            },
            unexplained: Reverse(unexplained),
            is_same_layout: built.layout == earlier.layout,
        };
        let is_exact = is_aligned && unexplained == 0 && nearness.is_same_layout;
        if best < Some(nearness) {
            best = Some(nearness);
            choices.clear();
        } else if !is_exact {
            continue;
        }
        choices.extend(scales.into_iter().map(|scales| fixed.with_scales(scales)));
        if is_exact && !all_dialects {
            break;
        }
    }
    choices
}

/// How near a build comes to the earlier one; the first field counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nearness {
    is_aligned: bool,
    equal_functions: usize,
    unexplained: Reverse<usize>,
    is_same_layout: bool,
}

/// Whether two builds have the same code but for the values of scaled literals.
fn is_aligned(built: &Cob, earlier: &Cob, literals: &[Literal]) -> bool {
    let mut patched = built.code.clone();
    for literal in literals {
        let at = literal.address as usize;
        if let (Some(word), Some(wanted)) = (patched.get_mut(at), earlier.code.get(at)) {
            *word = *wanted;
        }
    }
    patched == earlier.code
}

/// Each function's name and opcodes.
fn shapes<'a>(cob: &'a Cob) -> HashSet<(&'a [u8], Vec<u32>)> {
    let shape = |region: crate::format::Region| {
        let name = &*cob.scripts[region.script?].name;
        Some((name, cob.instructions(region.code).map(|instruction| instruction.word).collect()))
    };
    cob.regions().into_iter().filter_map(shape).collect()
}

/// The constants of a build, each with every measure that its use leaves possible.
fn constants(cob: &Cob) -> HashSet<(Measure, u32)> {
    let (mut found, mut waiting) = (HashSet::default(), Vec::new());
    for instruction in cob.regions().into_iter().flat_map(|region| cob.instructions(region.code)) {
        if instruction.op == Some(Op::PushConst) {
            waiting.push(instruction.operands[0]);
            continue;
        }
        let known = instruction.op.and_then(Op::measure);
        let measures =
            known.as_ref().map_or(&[Measure::Length, Measure::Angle][..], std::slice::from_ref);
        found.extend(
            waiting
                .drain(..)
                .flat_map(|value| measures.iter().map(move |&measure| (measure, value))),
        );
    }
    found
}

/// What an earlier build shows of the values of a source's literals.
struct Evidence<'a> {
    earlier: &'a Cob<'a>,
    literals: Vec<Literal>,
    /// Whether a value that does not fit keeps its low bits, rather than being refused.
    wraps: bool,
    /// All its constants, if the literals' places in it are not known.
    constants: Option<HashSet<(Measure, u32)>>,
}

impl<'a> Evidence<'a> {
    fn new(earlier: &'a Cob<'a>, literals: &[Literal], dialect: Dialect, is_aligned: bool) -> Self {
        let mut seen = HashSet::default();
        let tells = |it: &&Literal| it.number.digits != 0 && seen.insert((it.measure, it.number));
        let constants = (!is_aligned).then(|| constants(earlier));
        Self {
            earlier,
            literals: literals.iter().filter(tells).copied().collect(),
            wraps: dialect != Dialect::None,
            constants,
        }
    }

    /// How many literals of a measure have, under these settings, a value that the build has.
    fn explained(&self, measure: Measure, scale: Scale, rounding: Rounding) -> usize {
        let is_there = |literal: &&Literal| {
            let product = rounding.product(literal.number, scale);
            (self.wraps || i32::try_from(product).is_ok())
                && match &self.constants {
                    Some(constants) => constants.contains(&(measure, product as u32)),
                    None => {
                        self.earlier.code.get(literal.address as usize) == Some(&(product as u32))
                    }
                }
        };
        self.literals.iter().filter(|literal| literal.measure == measure).filter(is_there).count()
    }

    /// The scales that explain the most, `usual` ones first, among those that are not `fixed`,
    /// and how many literals they leave unexplained.
    fn best_scales(&self, usual: Scales, fixed: Settings) -> (Vec<Scales>, usize) {
        fn candidates<T: Copy + PartialEq>(fixed: Option<T>, usual: T, known: &[T]) -> Vec<T> {
            let others = known.iter().copied().filter(|&other| other != usual);
            fixed.map_or_else(|| [usual].into_iter().chain(others).collect(), |fixed| vec![fixed])
        }
        let mut scored = Vec::new();
        for rounding in candidates(fixed.rounding, usual.rounding, Rounding::VARIANTS) {
            let score = |measure, scales: Vec<Scale>| -> Vec<_> {
                scales
                    .into_iter()
                    .map(|scale| (scale, self.explained(measure, scale, rounding)))
                    .collect()
            };
            let angulars =
                score(Measure::Angle, candidates(fixed.angular, usual.angular, &KNOWN_ANGULAR));
            for (linear, lengths) in
                score(Measure::Length, candidates(fixed.linear, usual.linear, &KNOWN_LINEAR))
            {
                let with =
                    |&(angular, angles)| (Scales { linear, angular, rounding }, lengths + angles);
                scored.extend(angulars.iter().map(with));
            }
        }
        let most = scored.iter().map(|&(_, score)| score).max().unwrap_or(0);
        let best = scored.into_iter().filter(|&(_, score)| score == most).map(|(scales, _)| scales);
        (best.collect(), self.literals.len() - most)
    }
}

/// The refusal to replace a build that was evidently made with another version or scale than the
/// defaults which `compiled` fell back on.
pub fn conflict(compiled: &Compiled, replaced: &[u8], name: &str) -> Option<Diagnostic> {
    let built = compiled.outcome.value.as_deref().filter(|&built| built != replaced)?;
    let (built, earlier) = (Cob::read(built).ok()?, Cob::read(replaced).ok()?);
    let (used, mut open) = (compiled.scales, compiled.stated);
    // A dialect states its scales, and any rounding will do to recognise one.
    if open.dialect != Some(Dialect::None) {
        open = open.with_scales(used);
    }
    let is_aligned = is_aligned(&built, &earlier, &compiled.literals);
    let evidence = Evidence::new(&earlier, &compiled.literals, Dialect::None, is_aligned);
    let best = *evidence.best_scales(used, Settings { rounding: None, ..open }).0.first()?;
    let gains = |measure| {
        let under = |scales: Scales| evidence.explained(measure, scales.of(measure), best.rounding);
        under(best) > under(used)
    };
    let mut flags = Vec::new();
    if open.version.is_none() && built.version != earlier.version {
        flags.push(format!("--cob-version {}", earlier.version));
    }
    flags.extend(gains(Measure::Length).then(|| format!("--linear {}", best.linear)));
    flags.extend(gains(Measure::Angle).then(|| format!("--angular {}", best.angular)));
    let flags = Some(flags.join(" ")).filter(|flags| !flags.is_empty())?;
    let Scales { linear, angular, .. } = used;
    let defaults = format!("--cob-version {} --linear {linear} --angular {angular}", built.version);
    let error =
        Diagnostic::error("settings-differ", format!("{name} was evidently built with {flags}"));
    Some(
        error
            .help(format!(
                "to keep that, state it, or pass --like {name}, or run `opsmith init` in the mod"
            ))
            .help(format!("to change it, state the defaults: {defaults}")),
    )
}
