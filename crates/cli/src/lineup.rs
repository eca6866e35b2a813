//! Who meets whom in a Byte Wars match: the flags and the loading that `run` and `play` share.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use opsmith::base::{Diagnostic, SourceFile};
use opsmith::bytewars::replay::{self, Opponent, Player, Replay};
use opsmith::bytewars::{LEVELS, Level, Tally};
use opsmith::inputs::{Input, Selection};
use opsmith::languages::bwl::{Bwl, fault_diagnostic};
use opsmith::{Form, Project, Settings};

use crate::arguments::Shared;
use crate::report::Report;

pub const DEFAULT_SEED: u64 = 1;

#[derive(clap::Args)]
#[command(next_help_heading = "For Byte Wars")]
pub struct Lineup {
    /// The level to play, from 1 to 6 [default: 1; over many seeds, all]
    #[arg(long, value_name = "N", value_parser = parse_level)]
    pub level: Option<&'static Level>,
    /// Fight this program in place of a level
    #[arg(long, value_name = "FILE", conflicts_with = "level")]
    pub duel: Option<PathBuf>,
    /// Run the optimised code
    #[arg(long)]
    optimize: bool,
}

fn parse_level(text: &str) -> Result<&'static Level, String> {
    let level = text.parse().ok().and_then(Level::numbered);
    level.ok_or_else(|| format!("the levels are 1 to {}", LEVELS.len()))
}

pub fn is_replay(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(replay::EXTENSION))
}

impl Lineup {
    pub fn project(&self, shared: &Shared) -> Project {
        Project::on_disk(Settings { optimize: self.optimize.then_some(true), ..shared.settings() })
    }

    /// The match of a program or a replay; `None` if `report` got an error instead. Flags win over
    /// what a replay says.
    pub fn load(
        &self,
        path: &Path,
        seed: Option<u64>,
        shared: &Shared,
        report: &mut Report,
    ) -> Result<Option<Replay>> {
        let project = self.project(shared);
        let replay = if is_replay(path) {
            let saved = report.absorb(project.read(path));
            let file = saved.map(|saved| SourceFile::from_saved(path.to_string_lossy(), &saved));
            file.and_then(|file| report.absorb(Replay::read(&file)))
        } else {
            open(path, &project, report)?.map(first_match)
        };
        replay.map_or(Ok(None), |replay| self.adjust(replay, seed, shared, report))
    }

    /// A match with the level, rival and seed that the flags give.
    pub fn adjust(
        &self,
        replay: Replay,
        seed: Option<u64>,
        shared: &Shared,
        report: &mut Report,
    ) -> Result<Option<Replay>> {
        let opponent = match &self.duel {
            Some(rival) => open(rival, &self.project(shared), report)?.map(Opponent::Rival),
            None => Some(self.level.map_or(replay.opponent, Opponent::Level)),
        };
        let (player, seed) = (replay.player, seed.unwrap_or(replay.seed));
        Ok(opponent.map(|opponent| Replay { player, opponent, seed }))
    }
}

/// The match that a player gets when no flag says otherwise.
pub fn first_match(player: Player) -> Replay {
    Replay { player, opponent: Opponent::Level(&LEVELS[0]), seed: DEFAULT_SEED }
}

fn open(path: &Path, project: &Project, report: &mut Report) -> Result<Option<Player>> {
    ensure!(
        !project.is_folder(path),
        "{} is a folder, but a match takes a program",
        path.display()
    );
    let named = &[Form::Compiled, Form::Listing];
    let selection = Selection { language: Some(&Bwl), searched: &[Form::Source], named };
    let found = selection.find_in(project, &[path.to_owned()]);
    report.diagnostics.extend(found.problems.into_iter().map(|(_, problem)| problem));
    Ok(found.inputs.first().and_then(|input| player(input, project, report)))
}

/// The program in a file; `None` if `report` got an error instead.
pub fn player(input: &Input, project: &Project, report: &mut Report) -> Option<Player> {
    let job = report.absorb(input.open(project))?;
    report.absorb(Bwl.player(&job, input.form))
}

/// The first run-time error of the program at `path`, with the flags that bring it about again.
pub fn fault(path: &Path, player: &Player, tally: &Tally, shared: &Shared) -> Option<Diagnostic> {
    let (fault, seed, level) = tally.fault?;
    let error = fault_diagnostic(path, player, fault, shared.locale.unwrap_or_default());
    let place = level.map_or("in a duel with".into(), |level| format!("with --level {level}"));
    Some(error.help(format!("it happens {place} --seed {seed}")))
}
