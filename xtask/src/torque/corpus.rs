//! Checks against real files. The round trips and `diff` go through the command, as a user's do.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use opsmith::base::SourceFile;
use opsmith::torque::compile::{Options, compile};
use sha2::{Digest, Sha256};

use super::likeness::Tally;
use crate::measure;
use crate::table::Table;

/// The pairs of `t2-rpg` whose compiled file is older than its source.
const STALE: [&str; 4] = [
    "gui/RPGloadingScreen.gui",
    "missions/T2RPG_Worldmap/night.cs",
    "scripts/RPGLoadscreen.cs",
    "scripts/serverDefaults.cs",
];

#[derive(clap::Args)]
pub struct Corpus {
    /// The folder that holds `torque/`
    corpus: PathBuf,
    /// The folder that holds pairs.tsv and t2-hashes.tsv; without it only round trips are run
    lists: Option<PathBuf>,
}

impl Corpus {
    pub fn run(&self) -> Result<()> {
        let (binary, mut table) = (measure::opsmith_binary()?, Table::start());
        let Some(lists) = &self.lists else {
            round_trips(&binary, &self.corpus, &mut table)?;
            return table.finish();
        };
        round_trips(&binary, &self.corpus.join("torque"), &mut table)?;
        let pairs = rows(&lists.join("pairs.tsv"))?;
        let mut tally = Tally::default();
        for (source, compiled) in &pairs {
            tally.add(&self.corpus.join(source), &self.corpus.join(compiled))?;
        }
        table.row(
            "pairs rebuilt with `--like`",
            format!("{} of {}", tally.rebuilt, pairs.len()),
            "all",
            tally.rebuilt == pairs.len(),
        );
        table.row(
            "functions like the author's",
            &tally,
            "90%",
            10 * tally.alike >= 9 * tally.functions,
        );
        self.hashes(&rows(&lists.join("t2-hashes.tsv"))?, &mut table)?;
        self.stale(&binary, &pairs, &mut table)?;
        table.finish()
    }

    fn hashes(&self, rows: &[(String, String)], table: &mut Table) -> Result<()> {
        let mut agreed = 0;
        for (path, expected) in rows {
            let source = SourceFile::from_saved(path, &fs::read(self.corpus.join(path))?);
            let hash = compile(&source, &Options::default()).value.map_or("error".into(), |dso| {
                Sha256::digest(dso.to_bytes())[..8]
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect::<String>()
            });
            match hash == *expected {
                true => agreed += 1,
                false => eprintln!("{path}: {hash}, not {expected}"),
            }
        }
        table.row(
            "hashes of V12's output",
            format!("{agreed} of {}", rows.len()),
            "all",
            agreed == rows.len(),
        );
        Ok(())
    }

    fn stale(&self, binary: &Path, pairs: &[(String, String)], table: &mut Table) -> Result<()> {
        let output = Command::new(binary)
            .current_dir(&self.corpus)
            .args(["diff", "--json", "torque/t2-rpg"])
            .output()?;
        let mut named = BTreeSet::new();
        for report in
            serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>()
        {
            let report = report?;
            if report["ok"] == false {
                named.insert(report["path"].as_str().context("a report has no path")?.to_owned());
            }
        }
        let found =
            STALE.iter().filter(|path| named.contains(&format!("torque/t2-rpg/{path}"))).count();
        let wronged = pairs.iter().filter(|(source, _)| named.contains(source)).count();
        let result = format!("{found} stale, {wronged} sound, {} named in all", named.len());
        table.row(
            "pairs that `diff` names in `t2-rpg`",
            result,
            "4 stale, 0 sound",
            found == STALE.len() && wronged == 0,
        );
        Ok(())
    }
}

/// The first two columns of a list's TorqueScript rows.
fn rows(list: &Path) -> Result<Vec<(String, String)>> {
    let text =
        fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
    let rows = text.lines().filter(|line| line.starts_with("torque/")).filter_map(|line| {
        let mut columns = line.split('\t').map(str::to_owned);
        Some((columns.next()?, columns.next()?))
    });
    Ok(rows.collect())
}

fn round_trips(binary: &Path, folder: &Path, table: &mut Table) -> Result<()> {
    let files = super::files(folder, &["dso"])?;
    for (way, verbs) in
        [("source", ["decompile", "compile"]), ("listing", ["disassemble", "assemble"])]
    {
        let scratch = tempfile::tempdir()?;
        let (text, rebuilt) = (scratch.path().join("text"), scratch.path().join("rebuilt"));
        measure::cost(Command::new(binary).arg(verbs[0]).arg(folder).arg("-o").arg(&text))?;
        measure::cost(Command::new(binary).arg(verbs[1]).arg(&text).arg("-o").arg(&rebuilt))?;
        let mut versions: BTreeMap<u32, (usize, usize)> = BTreeMap::new();
        for path in &files {
            let original = fs::read(path)?;
            let (same, all) = versions
                .entry(original.first_chunk().copied().map_or(0, u32::from_le_bytes))
                .or_default();
            *same += usize::from(
                fs::read(rebuilt.join(path.strip_prefix(folder)?))
                    .is_ok_and(|bytes| bytes == original),
            );
            *all += 1;
        }
        for (version, (same, all)) in versions {
            let percent = if version == 174 || way == "listing" { 100 } else { 99 };
            let measure = format!("version {version} through {way}");
            table.row(
                measure,
                format!("{same} of {all}"),
                format!("{percent}%"),
                100 * same >= percent * all,
            );
        }
    }
    Ok(())
}
