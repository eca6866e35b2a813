//! Presses keys, and reads the screen.

use opsmith::base::SourceFile;
use opsmith::bwl::{Locale, Options, compile};
use opsmith::bytewars::replay::{Opponent, Player};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;

use super::screen;
use super::session::Session;
use crate::lineup::first_match;

const DEMO: &str = include_str!("demo.bwl");

fn player(source: &str) -> Player {
    let program = compile(&SourceFile::new("", source), Options::default()).value.unwrap().into();
    Player { name: "pilot".into(), program, source: Some(source.into()) }
}

fn session(source: &str) -> Session {
    Session::new(first_match(player(source)), Locale::English)
}

fn shown(session: &Session, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen::draw(frame, session)).unwrap();
    terminal.backend().to_string()
}

#[test]
fn each_step_back_undoes_a_step_forward_across_ticks_and_ships() {
    let mut duel = first_match(player(DEMO));
    duel.opponent = Opponent::Rival(player("SHOOT WAIT 2"));
    let mut session = Session::new(duel, Locale::English);
    let mut digests = Vec::new();
    for _ in 0..120 {
        digests.push(session.game.digest());
        session.press(KeyCode::Down);
    }
    assert!(session.game.world().tick >= 2);
    while let Some(digest) = digests.pop() {
        session.press(KeyCode::Up);
        assert_eq!(session.game.digest(), digest);
    }
}

#[test]
fn frames_follow_the_speed_and_stop_at_a_pause() {
    let mut session = session(DEMO);
    let mut ticks_after = |keys: &str| {
        keys.chars().for_each(|key| session.press(KeyCode::Char(key)));
        (0..8).for_each(|_| session.advance_frame());
        session.game.world().tick
    };
    assert_eq!(["", "+", "---", " ", "3"].map(&mut ticks_after), [8, 24, 26, 26, 2]);
    assert!(shown(&session, 80, 24).contains("3 Crosswind"));
}

#[test]
fn the_machine_shows_between_instructions() {
    let mut session = session("SET lap 7\nREPEAT 3 { WAIT lap + 25 }");
    (0..6).for_each(|_| session.press(KeyCode::Down));
    let screen = shown(&session, 80, 24);
    for wanted in ["stack   7 25", "loops   3", "lap            7", "►0006  ADD", "paused"] {
        assert!(screen.contains(wanted), "{wanted}\n{screen}");
    }
}

#[test]
fn an_error_pauses_the_match_and_names_its_line() {
    let mut session = session("WAIT 2\nWAIT 1 / score");
    (0..9).for_each(|_| session.advance_frame());
    assert_eq!((session.is_paused, session.game.world().tick), (true, 3));
    assert!(shown(&session, 80, 24).contains("error on line 2: division by zero"));
}

#[test]
fn the_ending_shows_in_any_window_that_is_large_enough() {
    let mut session = session(DEMO);
    while session.is_moving() {
        session.advance_frame();
    }
    for (width, height) in [(64, 18), (80, 24), (64, 90), (300, 18), (200, 60)] {
        assert!(shown(&session, width, height).contains("VICTORY"), "{width} by {height}");
    }
    assert!(shown(&session, 40, 10).contains("too small"));
}
