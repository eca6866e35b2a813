//! Whether the bytes come out right.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use opsmith::{Project, Settings};
use serde_json::Value;

use super::{Opsmith, Task};
use crate::measure::reports;
use crate::sets::RETAIL_SCRIPTS;
use crate::table::Table;

fn path_in(report: &Value, field: &str) -> PathBuf {
    report[field].as_str().unwrap_or_default().into()
}

fn is_same(one: &Path, other: &Path) -> bool {
    fs::read(one).is_ok_and(|one| fs::read(other).is_ok_and(|other| one == other))
}

impl Task {
    /// Each way is two runs with no flags, the second on a folder that holds nothing else.
    pub(super) fn round_trips(&self, opsmith: &Opsmith, table: &mut Table) -> Result<()> {
        for (forth, back) in [("decompile", "compile"), ("disassemble", "assemble")] {
            let (texts, rebuilt) = (tempfile::tempdir()?, tempfile::tempdir()?);
            let files =
                reports(&mut opsmith.command(forth, &self.corpus.join("bos"), texts.path()))?;
            let built = reports(&mut opsmith.command(back, texts.path(), rebuilt.path()))?;
            let built: BTreeMap<_, _> =
                built.iter().map(|it| (path_in(it, "path"), path_in(it, "output"))).collect();
            let returns = |file: &&Value| {
                built
                    .get(&path_in(file, "output"))
                    .is_some_and(|built| is_same(built, &path_in(file, "path")))
            };
            let (same, all) = (files.iter().filter(returns).count(), files.len());
            let measure = format!("`{forth}` then `{back}`, byte-identical");
            table.row(measure, format!("{same} of {all}"), "all", same == all && all > 0);
            if forth == "decompile" {
                let needs = |file: &&Value| {
                    file["functions_with_goto"] != 0 || file["functions_with_asm"] != 0
                };
                let count = files.iter().filter(needs).count();
                let share = 100.0 * count as f64 / all as f64;
                table.row(
                    "files that need `goto` or `asm`",
                    format!("{count} ({share:.2}%)"),
                    "0.5%",
                    share <= 0.5,
                );
            }
        }
        Ok(())
    }

    pub(super) fn known_pairs(&self, opsmith: &Opsmith, table: &mut Table) -> Result<()> {
        let list = fs::read_to_string(&self.pairs).context("cannot read the list of pairs")?;
        let (mut same, mut all) = (0, 0);
        for line in list.lines().filter(|line| line.starts_with("bos/")) {
            let mut paths =
                line.split('\t').filter(|cell| !cell.is_empty()).map(|cell| self.corpus.join(cell));
            let (source, compiled) =
                paths.next().zip(paths.next()).context("a pair needs two paths")?;
            let mut command = opsmith.command("compile", &source, Path::new("-"));
            command
                .arg("--like")
                .arg(&compiled)
                .args(paths.flat_map(|include| ["-I".into(), include]));
            same += usize::from(command.output()?.stdout == fs::read(&compiled)?);
            all += 1;
        }
        table.row(
            "known pairs with `--like`, byte-identical",
            format!("{same} of {all}"),
            "all",
            same == all && all > 0,
        );
        Ok(())
    }

    pub(super) fn retail(&self, opsmith: &Opsmith, table: &mut Table) -> Result<()> {
        let (out, project) = (tempfile::tempdir()?, Project::on_disk(Settings::default()));
        let files = reports(
            opsmith
                .command("compile", &self.corpus.join(RETAIL_SCRIPTS), out.path())
                .args(["--dialect", "cavedog"]),
        )?;
        let is_shipped = |file: &&Value| {
            let shipped = project.find_file(&path_in(file, "path").with_extension("cob"));
            shipped.is_some_and(|shipped| is_same(&shipped, &path_in(file, "output")))
        };
        let (same, compiled) = (
            files.iter().filter(is_shipped).count(),
            files.iter().filter(|it| it["ok"] == true).count(),
        );
        let result = format!("{same} of the {compiled} that have their includes");
        table.row(
            "retail sources with `--dialect cavedog`, byte-identical",
            result,
            72,
            same >= 72,
        );
        Ok(())
    }

    /// With no dialect, and then with Scriptor's for what that refuses.
    pub(super) fn all_sources(&self, opsmith: &Opsmith, table: &mut Table) -> Result<()> {
        for folder in [self.corpus.join("bos")].iter().chain(&self.sources) {
            let compile = |dialect: &str| {
                let out = tempfile::tempdir()?;
                let mut command = opsmith.command("compile", folder, out.path());
                reports(
                    command
                        .args(["--dialect", dialect, "-I"])
                        .arg(self.corpus.join(RETAIL_SCRIPTS)),
                )
            };
            let (plain, scriptors) = (compile("none")?, compile("scriptor")?);
            let mut causes: BTreeMap<String, [usize; 2]> = BTreeMap::new();
            for (file, again) in plain.iter().zip(&scriptors).filter(|(file, _)| file["ok"] != true)
            {
                let mut found = file["diagnostics"].as_array().into_iter().flatten();
                let error = found
                    .find(|it| it["severity"] == "error")
                    .context("a failure with no error")?;
                let counts =
                    causes.entry(error["code"].as_str().unwrap_or_default().into()).or_default();
                *counts = [counts[0] + 1, counts[1] + usize::from(again["ok"] == true)];
            }
            let refused: usize = causes.values().map(|counts| counts[0]).sum();
            let name = folder.file_name().unwrap_or_default().display();
            table.figure(
                format!("sources in `{name}` that compile"),
                format!("{} of {}", plain.len() - refused, plain.len()),
            );
            for (cause, [count, imitated]) in causes {
                table.figure(
                    format!("refused: `{cause}`"),
                    format!("{count}; {imitated} compile as Scriptor did"),
                );
            }
        }
        Ok(())
    }
}
