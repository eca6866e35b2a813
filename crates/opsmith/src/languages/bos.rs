//! BOS and COB.

mod formatter;
mod includes;
mod lint;
mod locate;
mod program;

use opsmith_base::lint::Rule;
use opsmith_base::outline::Part;
use opsmith_base::{Diagnostic, Diagnostics, Label, Outcome, Severity};
use opsmith_cob::compile::{Compiled, Front, SourceMap, compile_mapped};
use opsmith_cob::decompile::assumed_target;
use opsmith_cob::preprocess::Arena;
use opsmith_cob::{self as cob, Cob, Lexed, Options, Target, asm, inspect, like};
use serde_json::json;
use strum::VariantNames;

use self::formatter::BosFormatter;
pub(crate) use self::includes::Search;
use crate::format::Formatter;
use crate::job::foreign_target;
use crate::toolchain::{ASSUMED_TARGET, Earlier, ListingStyle, Stage, unsupported};
use crate::{Form, Job, Product, Settings, Toolchain};

/// The unit scripts of Total Annihilation, TA: Kingdoms and Spring/Recoil.
pub struct Bos;

impl Bos {
    /// What the flags, the settings file and the mod around it say about a job's file.
    pub fn options(job: &Job) -> Result<Options, Diagnostic> {
        let convert = |settings: &Settings| {
            let target = settings
                .target
                .as_deref()
                .map(|name| name.parse().map_err(|_| foreign_target(name, &Bos)));
            let Settings { dialect, version, linear, angular, rounding, .. } = *settings;
            Ok::<_, Diagnostic>(cob::Settings {
                target: target.transpose()?,
                dialect,
                version,
                linear,
                angular,
                rounding,
            })
        };
        let (stated, mut configured) = (convert(job.project.flags())?, convert(&job.configured)?);
        configured.target = configured.target.or(job.spring_mod().map(|_| Target::Recoil));
        let Settings { defines, optimize, .. } = job.settings();
        Ok(Options {
            stated,
            configured,
            defines: defines.into_iter().collect(),
            optimize: optimize == Some(true),
        })
    }

    /// Compiles a job's source, and tells where the code and the names come from.
    pub fn compile_mapped(job: &Job) -> Outcome<(Vec<u8>, Target, SourceMap)> {
        Outcome::from(Self::options(job)).and_then(|options| {
            let (Compiled { outcome, target, .. }, map) =
                compile_mapped(&Lexed::new(job.source()), &options, &Search(job));
            job.note_target(target.into());
            outcome.map(|file| (file, target, map))
        })
    }

    /// Reads a job's compiled file, and settles its target.
    pub fn load<'a>(job: &'a Job) -> Result<(Cob<'a>, Target), Diagnostic> {
        let cob = Cob::read(&job.bytes)?;
        let target = target_of_compiled(job, &cob)?;
        job.note_target(target.into());
        Ok((cob, target))
    }
}

fn target_of_compiled(job: &Job, cob: &Cob) -> Result<Target, Diagnostic> {
    Ok(settings_of_compiled(job)?.target.unwrap_or_else(|| assumed_target(cob)))
}

/// A file that was just built has the target that it was built for.
fn settings_of_compiled(job: &Job) -> Result<cob::Settings, Diagnostic> {
    let built_for = job.target().and_then(|name| name.parse().ok());
    Ok(Bos::options(job)?.around(cob::Settings { target: built_for, ..cob::Settings::default() }))
}

impl Toolchain for Bos {
    fn name(&self) -> &'static str {
        "bos"
    }

    fn suffixes(&self) -> &'static [(&'static str, Form)] {
        &[(".bos", Form::Source), (".cob", Form::Compiled), (".coba", Form::Listing)]
    }

    fn targets(&self) -> Vec<&'static str> {
        Target::VARIANTS.to_vec()
    }

    fn compile(&self, job: &Job, earlier: Earlier) -> Outcome<Product> {
        let source = Lexed::new(job.source());
        let options = Self::options(job).and_then(|mut options| {
            if let Some(model) = earlier.like {
                let model = Cob::read(model).map_err(|error| {
                    Diagnostic::error(
                        "malformed-file",
                        format!("the earlier build cannot be read: {error}"),
                    )
                })?;
                let choices = like::settings_like(&source, &options, &Search(job), &model, false);
                options.stated = choices.first().copied().unwrap_or(options.stated);
            }
            Ok(options)
        });
        Outcome::from(options).and_then(|options| {
            let compiled = cob::compile(&source, &options, &Search(job));
            job.note_target(compiled.target.into());
            let replaced = earlier
                .replaced
                .filter(|_| compiled.outcome.value.is_some() && earlier.like.is_none());
            let conflict = replaced.and_then(|path| {
                like::conflict(&compiled, &job.project.read(path).ok()?, &path.to_string_lossy())
            });
            compiled.outcome.and_then(|file| conflict.map_or(Ok(file.into()), Err).into())
        })
    }

    fn decompile(&self, job: &Job) -> Outcome<Product> {
        let source =
            Outcome::from(settings_of_compiled(job)).and_then(|it| cob::decompile(&job.bytes, it));
        source.map(|source| {
            job.note_target(source.target.into());
            let counts = vec![
                ("functions with goto", source.with_goto),
                ("functions with asm", source.with_asm),
            ];
            Product { counts, ..source.text.into() }
        })
    }

    fn disassemble(
        &self,
        job: &Job,
        ListingStyle { arrows, function }: ListingStyle,
    ) -> Outcome<Product> {
        let list = |(cob, target)| asm::disassemble(&cob, target, asm::Style { arrows, function });
        Self::load(job).and_then(list).map(Product::from).into()
    }

    fn assemble(&self, job: &Job) -> Outcome<Product> {
        Outcome::from(Self::options(job)).and_then(|options| {
            let assembled = asm::assemble(&job.source(), &options);
            job.note_target(assembled.target.into());
            assembled.outcome.map(Product::from)
        })
    }

    fn info(&self, job: &Job) -> Outcome<serde_json::Value> {
        Self::load(job).map(|(cob, _)| facts(&cob, job.bytes.len())).into()
    }

    fn inspect(&self, job: &Job, stage: Stage) -> Outcome<Vec<u8>> {
        let show: fn(&Front) -> Vec<u8> = match stage {
            Stage::Tokens => inspect::tokens,
            Stage::Ast => inspect::tree,
            Stage::Symbols => {
                return Self::compile_mapped(job).map(|(_, _, map)| inspect::symbols(&map.symbols));
            }
            Stage::Bytecode => {
                let list = |built: Product| {
                    self.disassemble(&job.with_bytes(built.bytes), ListingStyle::default())
                };
                return self
                    .compile(job, Earlier::default())
                    .and_then(list)
                    .map(|listing| listing.bytes);
            }
            Stage::Graph | Stage::Dot => return unsupported(self.name(), "graph of states"),
        };
        Outcome::from(Self::options(job)).and_then(|options| {
            let (source, arena, mut diagnostics) =
                (Lexed::new(job.source()), Arena::default(), Diagnostics::default());
            let front = Front::read(&source, &options, &Search(job), &arena, &mut diagnostics);
            diagnostics.finish(show(&front))
        })
    }

    fn outline(&self, job: &Job) -> Outcome<Vec<Part>> {
        let parts =
            |(cob, target)| Ok(cob::outline::outline(&cob, settings_of_compiled(job)?, target));
        Self::load(job).and_then(parts).into()
    }

    fn settings_like(&self, job: &Job, compiled: &[u8]) -> Vec<Settings> {
        let (Ok(options), Ok(model)) = (Self::options(job), Cob::read(compiled)) else {
            return Vec::new();
        };
        let choices =
            like::settings_like(&Lexed::new(job.source()), &options, &Search(job), &model, true);
        let convert = |cob::Settings { dialect, version, linear, angular, rounding, .. }| {
            Settings { dialect, version, linear, angular, rounding, ..Settings::default() }
        };
        choices.into_iter().map(convert).collect()
    }

    fn rule_prefix(&self) -> &'static str {
        "cob"
    }

    fn rules(&self) -> Vec<&'static Rule> {
        cob::lint::RULES.iter().copied().flatten().collect()
    }

    fn lint(&self, job: &Job, form: Form) -> Vec<Diagnostic> {
        lint::lint(job, form).unwrap_or_else(|error| vec![error])
    }

    fn locate(&self, job: &Job, form: Form, place: &str) -> Outcome<Label> {
        locate::locate(job, form, place)
    }

    fn format(&self, job: &Job) -> Outcome<Vec<u8>> {
        Outcome::from(Self::options(job)).and_then(|options| BosFormatter(job, options).format(job))
    }

    fn assumption(&self, job: &Job) -> Option<Diagnostic> {
        let is_known = job.settings().target.is_some() || job.spring_mod().is_some();
        let target = job.target().filter(|_| !is_known)?;
        let message = format!("a compiled file does not name its engine; assuming `{target}`");
        let help = "name it with `--target ta|tak|recoil`, or with `target` in opsmith.toml";
        Some(Diagnostic::new(Severity::Info, ASSUMED_TARGET, message).help(help))
    }

    fn target_shown(&self, job: &Job) -> Option<&'static str> {
        Self::load(job).ok().map(|(_, target)| target.into())
    }
}

fn facts(cob: &Cob, size: usize) -> serde_json::Value {
    let texts = |names: &[cob::format::Name]| -> Vec<String> {
        names.iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect()
    };
    let function = |region: cob::format::Region| {
        let script = &cob.scripts[region.script?];
        Some(json!({
            "index": region.script,
            "name": String::from_utf8_lossy(&script.name),
            "entry": script.entry,
            "words": region.code.len() + region.text.len(),
            "instructions": cob.instructions(region.code).count(),
        }))
    };
    json!({
        "version": cob.version,
        "bytes": size,
        "code_words": cob.code.len(),
        "statics": cob.statics,
        "pieces": texts(&cob.pieces),
        "sounds": texts(&cob.sounds),
        "functions": cob.regions().into_iter().filter_map(function).collect::<Vec<_>>(),
    })
}
