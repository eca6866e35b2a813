//! The panels beside the field: ship, machine, bytecode and source.

use bstr::ByteSlice;
use opsmith::bwl::limits::BUDGET;
use opsmith::bwl::vm::{Machine, Status};
use opsmith::bwl::vocabulary::Reserved;
use opsmith::bwl::{Text, asm};
use opsmith::bytewars::rules::{MAX_ENERGY, MAX_HEALTH};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph};

use super::field::SHIP_COLOURS;
use super::session::{Session, Source};

/// The least width of a panel.
pub const WIDTH: u16 = 36;
const BAR_WIDTH: usize = 16;
const MARK: Style = Style::new().reversed();
const HEALTH: Text = Text::new("health", "salud");
const ENERGY: Text = Text::new("energy", "energía");
const SCORE: Text = Text::new("score", "puntos");
const MACHINE: Text = Text::new("machine", "máquina");
const BUDGET_USED: Text = Text::new("budget", "cupo");
const STEPS: Text = Text::new("{} steps", "{} pasos");
const SPENT: Text = Text::new(" {} budgets spent ", " {} cupos agotados ");
const STACK: Text = Text::new("stack", "pila");
const LOOPS: Text = Text::new("loops", "bucles");
const SOURCE: Text = Text::new("source", "fuente");

pub fn boxed(title: impl std::fmt::Display) -> Block<'static> {
    let title = format!(" {title} ").reset().bold();
    let border = Style::new().dark_gray();
    Block::bordered().border_type(BorderType::Rounded).border_style(border).title(title)
}

pub fn draw(frame: &mut Frame, area: Rect, session: &Session) {
    let machine = session.game.machine(session.ship);
    let width = usize::from(area.width - 2);
    let (ships, state) = (ship_lines(session), machine_lines(session, machine, width));
    let height = |lines: &[Line]| Constraint::Max(lines.len() as u16 + 2);
    let code = if session.hides_code { Constraint::Fill(1) } else { Constraint::Min(10) };
    let [top, middle, code] = Layout::vertical([height(&ships), height(&state), code]).areas(area);
    let name = session.replay.players().nth(session.ship).map(|player| &player.name[..]);
    frame.render_widget(Paragraph::new(ships).block(boxed(name.unwrap_or_default())), top);
    let spent = SPENT.fill(session.locale, &[machine.budgets_spent().to_string()]);
    let block = boxed(MACHINE.get(session.locale)).title_top(Line::from(spent).right_aligned());
    frame.render_widget(Paragraph::new(state).block(block), middle);

    if session.hides_code {
        return;
    }
    let Some(source) = &session.sources[session.ship] else {
        return draw_bytecode(frame, code, machine);
    };
    let [bytecode, text] = match code.width >= 2 * WIDTH {
        true => Layout::horizontal([Constraint::Length(WIDTH), Constraint::Fill(1)]).areas(code),
        false => Layout::vertical([Constraint::Fill(1); 2]).areas(code),
    };
    draw_bytecode(frame, bytecode, machine);
    let block = boxed(SOURCE.get(session.locale));
    let lines = source_lines(source, machine.program_counter(), block.inner(text));
    frame.render_widget(Paragraph::new(lines).block(block), text);
}

fn bar(label: &str, value: f32, most: f32, colour: Color) -> Line<'static> {
    let filled = (value / most * BAR_WIDTH as f32).ceil() as usize;
    Line::from(vec![
        format!("{label:<8}").into(),
        "█".repeat(filled).fg(colour),
        "░".repeat(BAR_WIDTH - filled).dark_gray(),
        format!(" {value:.0}").into(),
    ])
}

fn ship_lines(session: &Session) -> Vec<Line<'static>> {
    let (world, locale) = (session.game.world(), session.locale);
    let ship = &world.ships[session.ship];
    let health = |label, health: u32, colour| bar(label, health as f32, MAX_HEALTH as f32, colour);
    let mut lines = vec![
        health(HEALTH.get(locale), ship.health, SHIP_COLOURS[session.ship]),
        bar(ENERGY.get(locale), ship.energy, MAX_ENERGY, Color::Yellow),
        format!("{:<8}{}", SCORE.get(locale), ship.score).into(),
    ];
    let other = 1 - session.ship;
    lines.extend(world.ships.get(other).map(|it| health("rival", it.health, SHIP_COLOURS[other])));
    lines
}

fn machine_lines(session: &Session, machine: &Machine, width: usize) -> Vec<Line<'static>> {
    let locale = session.locale;
    let mut status = machine.status().label().get(locale).to_owned();
    if let Status::Waiting(ticks) | Status::Halted(ticks) = machine.status() {
        status += &format!(" {ticks}");
    }
    let steps = STEPS.fill(locale, &[machine.steps().to_string()]);
    let colour = if machine.budget_used() == BUDGET { Color::Red } else { Color::Green };
    let stack = machine.stack().iter().map(|&value| number(value)).collect::<Vec<_>>();
    let loops = machine.loops().iter().map(|open| open.remaining.to_string()).collect::<Vec<_>>();
    let row = |label: Text, values: Vec<String>| {
        // The top of a stack matters most, so it is the bottom that is cut off.
        let text = values.join(" ");
        let shown = &text[text.len().saturating_sub(width - 8)..];
        Line::from(format!("{:<8}{shown}", label.get(locale)))
    };
    let mut lines = vec![
        Line::from(vec![format!("{status:<13} ").bold(), steps.into()]),
        bar(BUDGET_USED.get(locale), machine.budget_used() as f32, BUDGET as f32, colour),
        row(STACK, stack),
        row(LOOPS, loops),
    ];
    lines.extend(variable_lines(session, machine, width));
    lines
}

/// The program's variables and then the reserved ones, in columns.
fn variable_lines(session: &Session, machine: &Machine, width: usize) -> Vec<Line<'static>> {
    const COLUMN: usize = 17;
    let cell = |name: &str, value: String| {
        let room = (COLUMN - 2).saturating_sub(value.len());
        Span::from(format!("{name:<room$.room$} {value} "))
    };
    let own = machine.program().variables.iter().zip(machine.variables());
    let own = own.map(|(name, value)| cell(name, value.map_or("-".into(), number)));
    let reserved = Reserved::ALL.iter().map(|&variable| {
        cell(variable.name(), number(session.game.reserved(session.ship, variable))).dark_gray()
    });
    let cells: Vec<_> = own.chain(reserved).collect();
    cells.chunks(width / COLUMN).map(|row| row.to_vec().into()).collect()
}

fn number(value: f64) -> String {
    match value.abs() < 1e9 {
        true => ((value * 100.0).round() / 100.0).to_string(),
        false => format!("{value:.2e}"),
    }
}

/// The `height` rows, of `total`, that have `focus` as near to their middle as can be.
fn window(focus: usize, total: usize, height: u16) -> std::ops::Range<usize> {
    let height = usize::from(height);
    let first = focus.saturating_sub(height / 2).min(total.saturating_sub(height));
    first..(first + height).min(total)
}

fn draw_bytecode(frame: &mut Frame, area: Rect, machine: &Machine) {
    let (program, counter) = (machine.program(), machine.program_counter());
    let line = |address| match asm::line(program, address) {
        text if address == counter => Line::styled(format!("►{text}"), MARK),
        text => Line::from(format!(" {text}")),
    };
    let shown = window(counter, program.code.len(), area.height.saturating_sub(2));
    let lines: Vec<_> = shown.map(line).collect();
    frame.render_widget(Paragraph::new(lines).block(boxed("bytecode")), area);
}

/// The lines around an instruction's text, with that text marked.
fn source_lines(source: &Source, address: usize, area: Rect) -> Vec<Line<'static>> {
    let (file, marked) = (&source.file, source.spans[address]);
    let focus = file.line(marked.start);
    let indent = marked.start - file.line_span(focus).start;
    // Lines move left only as far as it takes to show the number and the start of the mark.
    let scroll =
        (4 + indent + (marked.end - marked.start).min(12)).saturating_sub(area.width.into());
    let line = |index: usize| {
        let mut whole = file.line_span(index as u32 + 1);
        whole.start = whole.end.min(whole.start + scroll);
        whole.end = whole.end.min(whole.start + 4 * u32::from(area.width));
        let [start, end] = [marked.start, marked.end].map(|at| at.clamp(whole.start, whole.end));
        let piece = |from: u32, to: u32| {
            file.text()[from as usize..to as usize].to_str_lossy().replace(char::is_control, " ")
        };
        Line::from(vec![
            format!("{:>3} ", index + 1).dark_gray(),
            piece(whole.start, start).into(),
            Span::styled(piece(start, end), MARK),
            piece(end, whole.end).into(),
        ])
    };
    window(focus as usize - 1, file.line_count() as usize, area.height).map(line).collect()
}
