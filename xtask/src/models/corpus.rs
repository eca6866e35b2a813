//! Loads real models, finds real scripts' models, and aims their weapons.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};
use opsmith::assets::model::Model;
use opsmith::languages::bos::Bos;
use opsmith::units::{DEFAULT_TEAM, Figure, find_models};
use opsmith::{Form, Project, Settings};
use rayon::prelude::*;

use super::aim::{self, Verdict};

#[derive(clap::Args)]
pub struct Corpus {
    /// Folders of mods and archives; each gets a column
    #[arg(required = true)]
    sets: Vec<PathBuf>,
    /// Also decode the textures of each script's model
    #[arg(long)]
    textures: bool,
    /// Print each file that falls short to standard error
    #[arg(long)]
    list: bool,
}

/// A row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    ModelLoads,
    ModelFails,
    LookupSure,
    LookupShared,
    LookupByName,
    LookupNamesAbsentModel,
    LookupFindsNothing,
    PiecesAllInModel,
    PiecesNotInModel,
    TexturesAllFound,
    TexturesMissing,
    TexturesUnreadable,
    Weapon(Verdict),
    MuzzleLeads,
    MuzzleTrails,
}

struct Survey<'a> {
    task: &'a Corpus,
    project: Project,
    counts: Mutex<BTreeMap<Row, usize>>,
}

impl Corpus {
    pub fn run(&self) -> Result<()> {
        let columns: Vec<_> = self.sets.iter().map(|set| self.survey(set)).collect();
        let mut totals = BTreeMap::new();
        for (&row, count) in columns.iter().flatten() {
            *totals.entry(row).or_insert(0) += count;
        }
        let titles: Vec<_> = self.sets.iter().map(|set| set.display().to_string()).collect();
        println!("| | {} | all |\n|---|{}---|", titles.join(" | "), "---|".repeat(titles.len()));
        for (row, total) in &totals {
            let cells = columns.iter().map(|column| column.get(row).unwrap_or(&0).to_string());
            println!("| {row:?} | {} | {total} |", cells.collect::<Vec<_>>().join(" | "));
        }
        ensure!(totals.contains_key(&Row::ModelLoads), "there are no models");
        ensure!(!totals.contains_key(&Row::ModelFails), "some models do not load");
        Ok(())
    }

    fn survey(&self, set: &Path) -> BTreeMap<Row, usize> {
        let project = Project::on_disk(Settings::default());
        let survey = Survey { task: self, project, counts: Mutex::default() };
        survey.project.files_through(set).par_iter().for_each(|path| {
            match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("3do" | "s3o") => survey.model(path),
                Some("cob") => _ = survey.script(path),
                _ => {}
            }
        });
        survey.counts.into_inner().expect("no count panics")
    }
}

impl Survey<'_> {
    fn count(&self, row: Row) {
        *self.counts.lock().expect("no count panics").entry(row).or_insert(0) += 1;
    }

    fn shortfall(&self, row: Row, path: &Path, detail: impl Display) {
        self.count(row);
        if self.task.list {
            eprintln!("{row:?} {}: {detail}", path.display());
        }
    }

    fn model(&self, path: &Path) {
        match self.project.read(path).and_then(|file| Ok(Model::read(&file)?)) {
            Ok(_) => self.count(Row::ModelLoads),
            Err(error) => self.shortfall(Row::ModelFails, path, error),
        }
    }

    fn script(&self, path: &Path) -> Option<()> {
        self.lookup(path);
        let program = Bos::program(&self.project.open(path).ok()?, Form::Compiled).value?;
        let figure = Figure::find(&self.project, path, &program).ok()??;
        match program.pieces().iter().find(|name| figure.model.piece(name).is_none()) {
            Some(name) => self.shortfall(Row::PiecesNotInModel, path, name),
            None => self.count(Row::PiecesAllInModel),
        }
        if self.task.textures {
            self.textures(path, &figure);
        }
        let aim = aim::check(&program, &figure.skeleton)?;
        match aim.verdict {
            Verdict::OnTarget => self.count(Row::Weapon(aim.verdict)),
            other => self.shortfall(Row::Weapon(other), path, format!("{:?}", aim.reached)),
        }
        match aim.muzzle_leads.filter(|_| aim.verdict <= Verdict::HeadingOnly)? {
            true => self.count(Row::MuzzleLeads),
            false => self.shortfall(Row::MuzzleTrails, path, ""),
        }
        Some(())
    }

    fn lookup(&self, path: &Path) {
        let lookup = find_models(&self.project, path);
        let row = match lookup.best() {
            Some(_) if lookup.is_sure() => return self.count(Row::LookupSure),
            Some(_) if lookup.is_shared() => Row::LookupShared,
            Some(_) => Row::LookupByName,
            None if lookup.matches.is_empty() => Row::LookupFindsNothing,
            None => Row::LookupNamesAbsentModel,
        };
        let names: Vec<_> = lookup.matches.iter().map(|found| &*found.name).collect();
        self.shortfall(row, path, names.join(", "));
    }

    fn textures(&self, path: &Path, figure: &Figure) {
        let coats = figure.coats_or_errors(&self.project, DEFAULT_TEAM).into_iter();
        match coats.filter_map(Result::err).min_by_key(|error| error.code == "missing-texture") {
            None => self.count(Row::TexturesAllFound),
            Some(it) if it.code == "missing-texture" => {
                self.shortfall(Row::TexturesMissing, path, it)
            }
            Some(error) => self.shortfall(Row::TexturesUnreadable, path, error),
        }
    }
}
