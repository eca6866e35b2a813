//! The state of `play`, and what the keys do to it.

use std::sync::Arc;

use opsmith::base::{SourceFile, Span};
use opsmith::bwl::Locale;
use opsmith::bytewars::replay::{Opponent, Player, Replay};
use opsmith::bytewars::{Event, EventKind, Level, Match};
use ratatui::crossterm::event::KeyCode;

/// Speeds are counted in eighths of real time.
const REAL_TIME: u32 = 8;
const FASTEST: u32 = 8 * REAL_TIME;
/// How long an event stays in [`Session::recent`].
const EFFECT_TICKS: u32 = 60;

/// A program's source, with the text of each instruction.
pub struct Source {
    pub file: Arc<SourceFile>,
    pub spans: Vec<Span>,
}

pub struct Session {
    pub replay: Replay,
    pub game: Match,
    pub locale: Locale,
    pub is_paused: bool,
    /// Whether the variables get the room of the code.
    pub hides_code: bool,
    /// The ship whose machine is shown.
    pub ship: usize,
    pub sources: Vec<Option<Source>>,
    /// The events that are still being drawn, each with the tick that it ended.
    pub recent: Vec<(u32, Event)>,
    /// Why the last reload failed.
    pub complaint: Option<String>,
    /// The single steps taken in the present tick.
    steps: u32,
    pace: u32,
    /// The eighths of a tick that frames have earned and not yet run.
    credit: u32,
}

fn sources(replay: &Replay) -> Vec<Option<Source>> {
    let source = |player: &Player| {
        Some(Source { spans: player.spans()?, file: SourceFile::new("", player.source.clone()?) })
    };
    replay.players().map(source).collect()
}

impl Session {
    pub fn new(replay: Replay, locale: Locale) -> Self {
        Self {
            game: replay.start(),
            sources: sources(&replay),
            replay,
            locale,
            is_paused: false,
            hides_code: false,
            ship: 0,
            recent: Vec::new(),
            complaint: None,
            steps: 0,
            pace: REAL_TIME,
            credit: 0,
        }
    }

    pub fn is_moving(&self) -> bool {
        !self.is_paused && self.game.world().verdict.is_none()
    }

    /// The speed, as a multiple of real time.
    pub fn speed(&self) -> f64 {
        f64::from(self.pace) / f64::from(REAL_TIME)
    }

    /// Lets a sixtieth of a second pass. A run-time error pauses the match, to be looked at.
    pub fn advance_frame(&mut self) {
        self.credit += self.pace;
        while self.credit >= REAL_TIME && self.is_moving() {
            self.credit -= REAL_TIME;
            self.tick();
            let mut events = self.game.world().events.iter();
            if let Some(error) = events.find(|event| matches!(event.kind, EventKind::Error(_))) {
                (self.is_paused, self.ship) = (true, error.ship.unwrap_or(self.ship));
            }
        }
        self.credit %= REAL_TIME;
    }

    pub fn press(&mut self, key: KeyCode) {
        self.complaint = None;
        self.is_paused |=
            matches!(key, KeyCode::Left | KeyCode::Right | KeyCode::Up | KeyCode::Down);
        let tick = self.game.world().tick;
        match key {
            KeyCode::Char(' ' | 'p') => self.is_paused = !self.is_paused,
            KeyCode::Right => self.tick(),
            KeyCode::Left => self.seek(tick.saturating_sub(u32::from(self.steps == 0)), 0),
            KeyCode::Down => self.step(),
            KeyCode::Up => self.step_back(),
            KeyCode::Char('+' | '=') => self.pace = (self.pace * 2).min(FASTEST),
            KeyCode::Char('-') => self.pace = (self.pace / 2).max(1),
            KeyCode::Char('v') => self.hides_code = !self.hides_code,
            KeyCode::Tab => self.ship = (self.ship + 1) % self.game.world().ships.len(),
            KeyCode::Char('n') => {
                self.replay.seed = self.replay.seed.wrapping_add(1);
                self.restart();
            }
            KeyCode::Char(digit) => {
                let level = digit.to_digit(10).and_then(Level::numbered);
                if let (Some(level), Opponent::Level(present)) = (level, &mut self.replay.opponent)
                {
                    *present = level;
                    self.restart();
                }
            }
            _ => {}
        }
    }

    pub fn restart(&mut self) {
        self.seek(0, 0);
        (self.is_paused, self.complaint) = (false, None);
    }

    /// Starts again with new programs, on the level and seed that the keys have chosen.
    pub fn replace_programs(&mut self, loaded: Replay) {
        self.replay.player = loaded.player;
        if let Opponent::Rival(_) = loaded.opponent {
            self.replay.opponent = loaded.opponent;
        }
        self.sources = sources(&self.replay);
        self.restart();
    }

    pub fn complain(&mut self, complaint: String) {
        (self.is_paused, self.complaint) = (true, Some(complaint));
    }

    fn tick(&mut self) {
        if self.game.world().verdict.is_none() {
            self.game.tick();
            self.note_tick();
        }
    }

    fn step(&mut self) {
        match self.game.step() {
            Some(step) if step.ends_tick => self.note_tick(),
            Some(_) => self.steps += 1,
            None => {}
        }
        self.ship = self.game.turn();
    }

    fn note_tick(&mut self) {
        let world = self.game.world();
        self.steps = 0;
        self.recent.retain(|&(tick, _)| world.tick - tick < EFFECT_TICKS);
        self.recent.extend(world.events.iter().map(|&event| (world.tick, event)));
    }

    fn step_back(&mut self) {
        let tick = self.game.world().tick;
        if self.steps > 0 {
            self.seek(tick, self.steps - 1);
        } else if tick > 0 {
            self.seek(tick - 1, 0);
            let mut ahead = self.game.clone();
            while ahead.step().is_some_and(|step| !step.ends_tick) {
                self.step();
            }
        }
    }

    /// The longest match plays in a few milliseconds, so going back is playing again.
    fn seek(&mut self, tick: u32, steps: u32) {
        (self.game, self.steps) = (self.replay.start(), 0);
        self.recent.clear();
        (0..tick).for_each(|_| self.tick());
        (0..steps).for_each(|_| self.step());
    }
}
