//! The box in the middle of the field that tells of an error or of the end of the match.

use opsmith::bwl::Text;
use opsmith::bytewars::replay::Opponent;
use opsmith::bytewars::{EventKind, Level, Verdict};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Paragraph, Wrap};

use super::field::SHIP_COLOURS;
use super::session::Session;

const VICTORY: Text = Text::new("VICTORY", "VICTORIA");
const DEFEAT: Text = Text::new("DEFEAT", "DERROTA");
const OUT_OF_TIME: Text = Text::new("OUT OF TIME", "SE ACABÓ EL TIEMPO");
const DRAW: Text = Text::new("DRAW", "EMPATE");
const WINS: Text = Text::new("{} WINS", "GANA {}");
const NEXT_LEVEL: Text =
    Text::new("press {} for the next level", "pulsa {} para el siguiente nivel");
const ERROR_AT: Text = Text::new("error on line {}: {}", "error en la línea {}: {}");

pub fn draw(frame: &mut Frame, field: Rect, session: &Session) {
    if let Some((lines, colour)) = message(session) {
        let width = lines.iter().map(Line::width).max().unwrap_or(0).min(field.width as usize - 4);
        // One spare row for each long line, since words are not split.
        let rows = lines
            .iter()
            .map(|line| line.width().div_ceil(width) + usize::from(line.width() > width));
        let size = [width + 4, rows.sum::<usize>() + 2]
            .map(|cells| Constraint::Length(cells.min(999) as u16));
        let area = field.centered(size[0], size[1]);
        let text = Paragraph::new(lines).centered().wrap(Wrap { trim: true });
        frame.render_widget(Clear, area);
        frame.render_widget(text.block(Block::bordered().border_style(colour)), area);
    }
}

/// What to say in the middle of the field.
fn message(session: &Session) -> Option<(Vec<Line<'static>>, Color)> {
    let (world, locale) = (session.game.world(), session.locale);
    if let Some(complaint) = &session.complaint {
        return Some((
            complaint.lines().take(3).map(|line| line.to_owned().into()).collect(),
            Color::Red,
        ));
    }
    if let Some(verdict) = world.verdict {
        return Some(ending(session, verdict));
    }
    world.events.iter().find_map(|event| {
        let EventKind::Error(fault) = event.kind else { return None };
        let info = fault.kind.info();
        let details = [fault.line.to_string(), info.message.get(locale).into()];
        let lines =
            vec![ERROR_AT.fill(locale, &details).bold().into(), info.hint.get(locale).into()];
        Some((lines, Color::Red))
    })
}

fn ending(session: &Session, verdict: Verdict) -> (Vec<Line<'static>>, Color) {
    let (world, locale) = (session.game.world(), session.locale);
    let say = |phrase: Text| phrase.get(locale).to_owned();
    let (headline, colour, advice) = match (&session.replay.opponent, verdict) {
        (_, Verdict::Draw) => (say(DRAW), Color::Yellow, None),
        (Opponent::Rival(rival), _) => {
            let wfield = usize::from(verdict == Verdict::Defeat);
            let name = [&session.replay.player.name, &rival.name][wfield].clone();
            (WINS.fill(locale, &[name]), SHIP_COLOURS[wfield], None)
        }
        (Opponent::Level(level), Verdict::Victory) => {
            let next = Level::numbered(level.number + 1);
            let advice = next.map(|next| NEXT_LEVEL.fill(locale, &[next.number.to_string()]));
            (say(VICTORY), Color::Green, advice)
        }
        (Opponent::Level(level), Verdict::Defeat) => {
            let cause = if world.ships[0].health > 0 { OUT_OF_TIME } else { DEFEAT };
            (say(cause), Color::Red, Some(say(level.description)))
        }
    };
    let headline = Line::from(headline.fg(colour).bold());
    (std::iter::once(headline).chain(advice.map(Line::from)).collect(), colour)
}
