//! `opsmith play`: Byte Wars in the terminal, beside the machine that flies the ship.

mod banner;
mod field;
mod panels;
mod screen;
mod session;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use opsmith::Form;
use opsmith::bytewars::replay::Replay;
use opsmith::bytewars::rules::TICKS_PER_SECOND;
use opsmith::languages::bwl::Bwl;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};

use self::session::Session;
use crate::arguments::Shared;
use crate::console;
use crate::lineup::{self, Lineup};
use crate::report::{Report, Status};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

#[derive(clap::Args)]
pub struct Play {
    /// A BWL source, bytecode file, listing or replay [default: a demonstration]
    file: Option<PathBuf>,
    /// The seed of all chance [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    lineup: Lineup,
}

impl Play {
    pub fn run(&self, shared: &Shared) -> Result<Status> {
        let path = self.file.as_deref().unwrap_or(Path::new("demo.bwl"));
        let mut report = Report::new(path);
        let replay = self.load(shared, &mut report)?;
        if !report.diagnostics.is_empty() {
            console::note(console::render(&path.to_string_lossy(), &report.diagnostics));
        }
        let Some(replay) = replay else { return Ok(report.status()) };
        ensure!(
            io::stdout().is_terminal(),
            "play needs a terminal; `opsmith run` plays without one"
        );
        let mut session = Session::new(replay, shared.locale.unwrap_or_default());
        session.is_paused = self.paused;
        let shown = ratatui::try_init()
            .map_err(Into::into)
            .and_then(|mut terminal| self.show(&mut terminal, &mut session, shared));
        ratatui::restore();
        shown.map(|()| Status::Fine)
    }

    fn load(&self, shared: &Shared, report: &mut Report) -> Result<Option<Replay>> {
        if let Some(path) = &self.file {
            return self.lineup.load(path, self.seed, shared, report);
        }
        let project = self.lineup.project(shared);
        let job = project.job(&report.path, include_bytes!("demo.bwl").to_vec())?;
        let demo = Bwl.player(&job, Form::Source).into_result()?;
        self.lineup.adjust(lineup::first_match(demo), self.seed, shared, report)
    }

    fn show(
        &self,
        terminal: &mut DefaultTerminal,
        session: &mut Session,
        shared: &Shared,
    ) -> Result<()> {
        let mut next_frame = Instant::now();
        loop {
            terminal.draw(|frame| screen::draw(frame, session))?;
            let is_moving = session.is_moving();
            if is_moving && !event::poll(next_frame.saturating_duration_since(Instant::now()))? {
                // A slow terminal gets fewer frames, not a slower game; a long stall is forgiven.
                next_frame = next_frame.max(Instant::now() - FRAME * 10);
                while next_frame <= Instant::now() {
                    session.advance_frame();
                    next_frame += FRAME;
                }
                continue;
            }
            match event::read()?.as_key_press_event() {
                Some(key) if is_quit(key) => return Ok(()),
                Some(key) if key.code == KeyCode::Char('r') => self.reload(session, shared),
                Some(key) => session.press(key.code),
                None => {}
            }
            if !is_moving {
                next_frame = Instant::now();
            }
        }
    }

    /// Reads the files again, so that a student can edit in another window and try at once.
    fn reload(&self, session: &mut Session, shared: &Shared) {
        if self.file.as_deref() == Some(Path::new("-")) {
            return session.restart();
        }
        let mut report = Report::default();
        match self.load(shared, &mut report) {
            Ok(Some(replay)) => session.replace_programs(replay),
            Ok(None) => session.complain(report.diagnostics.to_string()),
            Err(error) => session.complain(error.to_string()),
        }
    }
}

fn is_quit(key: KeyEvent) -> bool {
    let is_interrupt = key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL;
    is_interrupt || matches!(key.code, KeyCode::Char('q') | KeyCode::Esc)
}
