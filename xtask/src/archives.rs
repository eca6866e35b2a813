//! Archives: the table of results on real files, all through the command.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use opsmith::assets::archive::Format;
use opsmith::files::{Disk, Files};
use opsmith::layers::is_game_archive;
use opsmith::{Project, Settings};

use crate::measure::{self, peer, race, reports};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Task {
    /// The folder of real files, which is searched for archives
    corpus: PathBuf,
    /// A command that unpacks the HPI archive {in} into {out} with kbot-io's reader
    #[arg(long, value_name = "COMMAND")]
    kbot: String,
    /// A command that unpacks the zip archive {in} into {out}
    #[arg(long, value_name = "COMMAND", default_value = "unzip -q {in} -d {out}")]
    unzip: String,
    /// A large mod, which is packed in each format for the race
    #[arg(long, value_name = "DIR")]
    large: Option<PathBuf>,
    /// How often each timed command runs
    #[arg(long, default_value = "5")]
    rounds: usize,
}

/// The content of each file under a folder, by its path from there.
type Tree = BTreeMap<PathBuf, Vec<u8>>;

const FORMATS: [&str; 3] = ["hpi1", "hpi2", "zip"];

/// For each measure, how many cases are right, and how many there are.
#[derive(Default)]
struct Tallies(IndexMap<String, [usize; 2]>);

impl Tallies {
    fn add(&mut self, measure: &str, is_right: bool) {
        let [right, all] = self.0.entry(measure.to_owned()).or_default();
        (*right, *all) = (*right + usize::from(is_right), *all + 1);
    }
}

struct Run<'a> {
    task: &'a Task,
    opsmith: PathBuf,
    table: Table,
}

impl Task {
    pub fn run(&self) -> Result<()> {
        let mut archives = Project::on_disk(Settings::default()).files_under(&self.corpus);
        archives.retain(|path| is_game_archive(path));
        ensure!(!archives.is_empty(), "found no archive in {}", self.corpus.display());
        let mut run =
            Run { task: self, opsmith: measure::opsmith_binary()?, table: Table::start() };
        let mut tallies = Tallies::default();
        archives.iter().try_for_each(|archive| run.check(archive, &mut tallies))?;
        for (measure, [right, all]) in tallies.0 {
            run.table.row(measure, format!("{right} of {all}"), "all", right == all);
        }
        archives.retain(|path| Format::of_path(path) != Some(Format::Zip));
        run.race("the real HPI archives, a process each", &archives)?;
        if let Some(large) = &self.large {
            run.race_on_packed(large)?;
        }
        run.table.finish()
    }
}

impl Run<'_> {
    fn command(&self, verb: &str, input: &Path) -> Command {
        let mut command = Command::new(&self.opsmith);
        command.arg(verb).arg(input).args(["-j", "1"]);
        command
    }

    fn ours(&self, archive: &Path, out: &Path) -> Command {
        let mut command = self.command("extract", archive);
        command.arg("-o").arg(out);
        command
    }

    fn theirs(&self, archive: &Path, out: &Path) -> Command {
        let is_zip = Format::of_path(archive) == Some(Format::Zip);
        peer(if is_zip { &self.task.unzip } else { &self.task.kbot }, archive, out)
    }

    /// Packs a folder or an archive, and gives the new archive, which lies in `scratch`.
    fn pack(&self, input: &Path, format: &str, scratch: &Path) -> Result<PathBuf> {
        let packed = scratch.join(if format == "zip" { "packed.sdz" } else { "packed.hpi" });
        let mut command = self.command("pack", input);
        command.args(["-q", "--force", "--format", format, "-o"]).arg(&packed);
        ensure!(command.status()?.success(), "cannot pack {}", input.display());
        Ok(packed)
    }

    fn check(&self, archive: &Path, tallies: &mut Tallies) -> Result<()> {
        let (scratch, folder) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let extracted = reports(&mut self.ours(archive, folder.path()))?;
        let listed = reports(self.command("extract", archive).arg("--list"))?;
        let ours = tree_of(folder.path())?;
        let is_whole =
            ours.len() == listed.len() && extracted.iter().all(|file| file["ok"] == true);
        tallies.add("archives that list and extract, with checksums right", is_whole);
        let theirs = written(|out| self.theirs(archive, out))?;
        for path in BTreeSet::from_iter(ours.keys().chain(theirs.keys())) {
            tallies.add(
                "their files, the same as from the other reader",
                ours.get(path) == theirs.get(path),
            );
        }
        for script in reports(&mut self.command("roundtrip", archive))? {
            tallies.add("their compiled scripts, which round-trip in place", script["ok"] == true);
        }
        let [in_place, loose] = ["in-place", "loose"].map(|name| scratch.path().join(name));
        reports(self.command("compile", archive).arg("-o").arg(&in_place))?;
        reports(self.command("compile", folder.path()).arg("-o").arg(&loose))?;
        let in_place = tree_of(&in_place)?;
        for (path, built) in tree_of(&loose)? {
            let measure = "their sources that compile once extracted, the same in place";
            tallies.add(measure, in_place.get(&path) == Some(&built));
        }
        for format in FORMATS {
            let packed = self.pack(archive, format, scratch.path())?;
            let again = [
                written(|out| self.ours(&packed, out))?,
                written(|out| self.theirs(&packed, out))?,
            ];
            let measure = format!("packed again as `{format}`, and read back by both readers");
            tallies.add(&measure, again.iter().all(|tree| *tree == ours));
        }
        Ok(())
    }

    fn race_on_packed(&mut self, folder: &Path) -> Result<()> {
        let (scratch, tree) = (tempfile::tempdir()?, tree_of(folder)?);
        let megabytes = tree.values().map(Vec::len).sum::<usize>() as f64 / 1e6;
        for format in FORMATS {
            let packed = self.pack(folder, format, scratch.path())?;
            let theirs = written(|out| self.theirs(&packed, out))?;
            ensure!(theirs == tree, "the peer does not read back {format}");
            self.race(
                &format!("{} files of {megabytes:.0} MB as `{format}`", tree.len()),
                &[packed],
            )?;
        }
        Ok(())
    }

    fn race(&mut self, what: &str, archives: &[PathBuf]) -> Result<()> {
        let (mut ours, mut theirs) = (0.0, 0.0);
        for archive in archives {
            let costs = race(
                self.task.rounds,
                [&|out| self.ours(archive, out), &|out| self.theirs(archive, out)],
            )?;
            (ours, theirs) = (ours + costs[0].cpu, theirs + costs[1].cpu);
        }
        let result = format!("{:.2}x ({ours:.3} s against {theirs:.3} s)", theirs / ours);
        if archives.iter().any(|path| Format::of_path(path) == Some(Format::Zip)) {
            self.table.figure(format!("`extract` of {what}, against unzip"), result);
        } else {
            self.table.row(
                format!("`extract` of {what}, against kbot-io"),
                result,
                "1x",
                ours <= theirs,
            );
        }
        Ok(())
    }
}

/// What a command writes into a new folder. Its exit status may be 1, as unzip's is after a warning.
fn written(command: impl FnOnce(&Path) -> Command) -> Result<Tree> {
    let out = tempfile::tempdir()?;
    measure::cost(&mut command(out.path()))?;
    tree_of(out.path())
}

fn tree_of(folder: &Path) -> Result<Tree> {
    let file = |path: PathBuf| Ok((path.strip_prefix(folder)?.to_owned(), fs::read(&path)?));
    Disk.files_under(folder).into_iter().flatten().map(file).collect()
}
