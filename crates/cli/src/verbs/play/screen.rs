//! Lays out the screen: the field on the left, panels beside it, and the keys below.

use opsmith::bwl::Text;
use opsmith::bytewars::replay::Opponent;
use opsmith::bytewars::rules::{TICKS_PER_SECOND, TIME_LIMIT, WAVES};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;

use super::panels::{self, boxed};
use super::session::Session;
use super::{banner, field};

const SMALLEST: (u16, u16) = (64, 18);
const KEYS: Text = Text::new(
    "space pause  ←→ tick  ↑↓ step  +- speed  v view  r reload  n seed  {}  q quit",
    "espacio pausa ←→ tick ↑↓ paso +- ritmo v vista r recargar n semilla {} q salir",
);
const TOO_SMALL: Text = Text::new("The window is too small.", "La ventana es muy pequeña.");
const PAUSED: Text = Text::new("paused", "en pausa");
const WAVE: Text = Text::new("wave", "oleada");
const SEED: Text = Text::new("seed", "semilla");

pub fn draw(frame: &mut Frame, session: &Session) {
    let (whole, locale) = (frame.area(), session.locale);
    if whole.width < SMALLEST.0 || whole.height < SMALLEST.1 {
        return frame.render_widget(TOO_SMALL.get(locale), whole);
    }
    let [main, keys] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(whole);
    // A cell is about twice as tall as it is wide, and the field is square.
    let field_width = ((main.height - 2).saturating_mul(2) + 2).min(main.width - panels::WIDTH);
    let [field, side] =
        Layout::horizontal([Constraint::Length(field_width), Constraint::Fill(1)]).areas(main);
    draw_field(frame, field, session);
    panels::draw(frame, side, session);
    let choice = if session.game.world().level.is_some() { "1-6" } else { "tab" };
    frame.render_widget(KEYS.fill(locale, &[choice.into()]).dark_gray(), keys);
}

fn draw_field(frame: &mut Frame, area: Rect, session: &Session) {
    let (world, locale) = (session.game.world(), session.locale);
    let title = match &session.replay.opponent {
        Opponent::Rival(rival) => format!("{} - {}", session.replay.player.name, rival.name),
        Opponent::Level(level) => {
            let (name, wave) = (level.name.get(locale), WAVE.get(locale));
            format!("{} {name}, {wave} {}/{WAVES}", level.number, world.wave)
        }
    };
    let pace = match session.is_paused {
        true => PAUSED.get(locale).to_owned(),
        false => format!("{}x", session.speed()),
    };
    let seconds = (TIME_LIMIT - world.tick).div_ceil(TICKS_PER_SECOND);
    let (clock, seed) = (format!("{}:{:02}", seconds / 60, seconds % 60), session.replay.seed);
    let footer = format!(" {clock}  tick {}  {} {seed}  {pace} ", world.tick, SEED.get(locale));
    let block = boxed(title).title_bottom(footer.reset());
    let inner = block.inner(area);
    frame.render_widget(block, area);
    field::draw(frame, inner, session);
    banner::draw(frame, inner, session);
}
