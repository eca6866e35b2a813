//! `fmt` over real files, and its cost beside `compile`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use opsmith::base::SourceFile;
use opsmith::inputs::{Input, Selection};
use opsmith::settings::FILE_NAME;
use opsmith::toolchain::Earlier;
use opsmith::torque::Dso;
use opsmith::{Form, Job, Project, Settings};
use rayon::prelude::*;

use crate::measure::{cost, opsmith_binary, race};
use crate::sets::Set;
use crate::table::Table;

const SOURCES: Selection = Selection { language: None, searched: &[Form::Source], named: &[] };

#[derive(clap::Args)]
pub struct Task {
    /// The real files: a folder for each language, with a folder for each set
    corpus: PathBuf,
    /// What to put into the opsmith.toml of each BOS set, such as `dialect = "scriptor"`
    #[arg(long, default_value = "")]
    settings: String,
    /// How often to time each command; 0 only checks
    #[arg(long, default_value_t = 5)]
    rounds: usize,
}

/// How a source that compiles fared.
struct Verdict {
    has_same_code: bool,
    has_same_text: bool,
    is_stable: bool,
}

impl Task {
    pub fn run(&self) -> Result<()> {
        let (binary, mut table) = (opsmith_binary()?, Table::start());
        for language in ["bos", "torque"] {
            let mut sets = crate::sets::of(&self.corpus, language)?;
            sets.retain(|set| !SOURCES.find(std::slice::from_ref(&set.folder)).inputs.is_empty());
            let mut verdicts = Vec::new();
            for set in &sets {
                verdicts.extend(self.check_set(&binary, set)?);
            }
            let mut row = |what, holds: fn(&Verdict) -> bool| {
                let (good, all) = (verdicts.iter().filter(|it| holds(it)).count(), verdicts.len());
                table.row(
                    format!("{language}: {what}"),
                    format!("{good} of {all}"),
                    "all",
                    good == all,
                );
            };
            row("formatted, with the same code", |it| it.has_same_code);
            row("every byte but white space kept", |it| it.has_same_text);
            row("a second run changes nothing", |it| it.is_stable);
            if self.rounds > 0 {
                self.speeds(&binary, language, &sets, &mut table)?;
            }
        }
        table.finish()
    }

    /// Formats one copy of a set once, and another twice.
    fn check_set(&self, binary: &Path, set: &Set) -> Result<Vec<Verdict>> {
        let [original, once, twice] =
            [tempfile::tempdir()?, tempfile::tempdir()?, tempfile::tempdir()?];
        let (folder, target) = (original.path(), set.target);
        let retail = std::path::absolute(self.corpus.join(crate::sets::RETAIL_SCRIPTS))?;
        std::fs::write(
            folder.join(FILE_NAME),
            format!("include = [{retail:?}]\n{}", self.settings),
        )?;
        copy_text(&set.folder, folder)?;
        copy_text(folder, once.path())?;
        let report = opsmith(binary, "fmt", once.path(), target).arg("--json").output()?.stdout;
        copy_text(once.path(), twice.path())?;
        cost(&mut opsmith(binary, "fmt", twice.path(), target))?;

        let project =
            Project::on_disk(Settings { target: Some(target.into()), ..Settings::default() });
        let inputs = SOURCES.find(&[once.path().to_owned()]).inputs;
        ensure!(inputs.len() == report.lines().count(), "fmt did not report on every file");
        let reports: Vec<serde_json::Value> =
            report.lines().map(serde_json::from_slice).collect::<Result<_, _>>()?;
        let judge = |(input, report): (&Input, &serde_json::Value)| {
            let open = |root: &Path| project.open(&root.join(&input.relative)).ok();
            let (before, after) = (open(folder)?, open(once.path())?);
            let verdict = Verdict {
                has_same_code: Some(code(input, &before)?) == code(input, &after)
                    && report["ok"] == true,
                has_same_text: without_blanks(&before.source()) == without_blanks(&after.source()),
                is_stable: open(twice.path())?.bytes == after.bytes,
            };
            if !(verdict.has_same_code && verdict.has_same_text && verdict.is_stable) {
                eprintln!("failed: {}", before.path.display());
            }
            Some(verdict)
        };
        Ok(inputs.par_iter().zip(&reports).filter_map(judge).collect())
    }

    fn speeds(&self, binary: &Path, language: &str, sets: &[Set], table: &mut Table) -> Result<()> {
        let mut totals = [[0.0; 2]; 2];
        for set in sets {
            let command = |verb, folder: &Path| opsmith(binary, verb, folder, set.target);
            let compile = |out: &Path| {
                let mut command = command("compile", &set.folder);
                command.arg("-o").arg(out);
                command
            };
            let format = |out: &Path| {
                copy_text(&set.folder, out).expect("the set can be copied");
                command("fmt", out)
            };
            let costs = race(self.rounds, [&compile, &format])?;
            for (index, cost) in costs.into_iter().enumerate() {
                totals[0][index] += cost.cpu;
                totals[1][index] += cost.wall;
            }
        }
        for (clock, [compile, format]) in ["CPU time", "on the clock"].into_iter().zip(totals) {
            let result = format!("{:.2}x ({format:.3} s against {compile:.3} s)", format / compile);
            let measure = format!("{language}: `fmt` against `compile`, {clock}");
            table.row(measure, result, "3x", format <= compile * 3.0);
        }
        Ok(())
    }
}

fn opsmith(binary: &Path, verb: &str, folder: &Path, target: &str) -> Command {
    let mut command = Command::new(binary);
    command.args([verb, "-j", "1", "--target", target]).arg(folder);
    command
}

/// Copies the files that compiling may read.
fn copy_text(from: &Path, to: &Path) -> Result<()> {
    for path in Project::on_disk(Settings::default()).files_under(from) {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["bos", "h", "txt", "cs", "gui", "mis", "toml"].iter().any(|known| extension == **known)
        {
            let copy = to.join(path.strip_prefix(from)?);
            copy.parent().map(std::fs::create_dir_all).transpose()?;
            std::fs::copy(path, copy)?;
        }
    }
    Ok(())
}

/// What a source compiles to, without line pairs.
fn code(input: &Input, job: &Job) -> Option<Vec<u8>> {
    let bytes = input.language.compile(job, Earlier::default()).value?.bytes;
    Some(Dso::read(&bytes).map_or(bytes, |(dso, _)| Dso { lines: Vec::new(), ..dso }.to_bytes()))
}

fn without_blanks(file: &SourceFile) -> Vec<u8> {
    file.text().iter().copied().filter(|byte| !matches!(byte, b' ' | b'\t'..=b'\r')).collect()
}
