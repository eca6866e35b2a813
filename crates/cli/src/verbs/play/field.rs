//! Draws the field: letters for ships, and Braille dots for what needs a finer grid.

use opsmith::bytewars::rules::{FIELD_HEIGHT, FIELD_WIDTH};
use opsmith::bytewars::{Enemy, EnemyKind, EventKind, Shooter, Vector, World};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::canvas::{Canvas, Circle, Context, Line, Points};

use super::session::Session;

pub const SHIP_COLOURS: [Color; 2] = [Color::LightCyan, Color::LightMagenta];
const STARS: u32 = 16;
const BLAST_TICKS: u32 = 14;
const FLASH_TICKS: u32 = 5;

pub fn draw(frame: &mut Frame, area: Rect, session: &Session) {
    let world = session.game.world();
    let canvas = Canvas::default()
        .background_color(Color::Black)
        .x_bounds([0.0, FIELD_WIDTH.into()])
        .y_bounds([0.0, FIELD_HEIGHT.into()])
        .paint(|context| {
            stars(context, world.tick);
            context.layer();
            blasts(context, session);
            shields_and_shots(context, world);
        });
    frame.render_widget(canvas, area);

    let mut put = |position, sprite: &[&str], colour| stamp(frame, area, position, sprite, colour);
    for bullet in &world.bullets {
        match bullet.shooter {
            Shooter::Enemy(_) => put(bullet.position, &["•"], Color::LightRed),
            Shooter::Storm => put(bullet.position, &["*"], Color::LightYellow),
            Shooter::Ship { .. } => {}
        }
    }
    world.repairs.iter().for_each(|repair| put(repair.position, &["+"], Color::LightGreen));
    for enemy in &world.enemies {
        let (sprite, colour) = look(enemy);
        let is_hurt = enemy.health * 2 < enemy.kind.info().health;
        put(enemy.position, sprite, if is_hurt { Color::Red } else { colour });
    }
    for (index, ship) in world.ships.iter().enumerate() {
        let is_flashing = session.recent.iter().any(|(tick, event)| {
            let is_hit = matches!(event.kind, EventKind::ShipHit(_)) && event.ship == Some(index);
            is_hit && world.tick - tick < FLASH_TICKS
        });
        let sprite = match ship.health {
            0 => "*#*",
            _ => ["/▲\\", "\\▼/"][index],
        };
        put(ship.position, &[sprite], if is_flashing { Color::Red } else { SHIP_COLOURS[index] });
    }
}

fn look(enemy: &Enemy) -> (&'static [&'static str], Color) {
    match enemy.kind {
        EnemyKind::Drone => (&["<o>"], Color::LightGreen),
        EnemyKind::Weaver => (&["«W»"], Color::LightYellow),
        EnemyKind::Sniper => (&["[Y]"], Color::LightMagenta),
        EnemyKind::Diver if enemy.is_diving() => (&["\\V/"], Color::LightRed),
        EnemyKind::Diver => (&["-v-"], Color::Yellow),
        EnemyKind::Bomber => (&["╔██╗", "╚╤╤╝"], Color::LightBlue),
        EnemyKind::Boss => (&[" ▄▟██▙▄ ", "▐█▪██▪█▌", " ▀╨▜▛╨▀ "], Color::Magenta),
    }
}

/// Writes a sprite centred on a point of the field, without what lies outside the field.
fn stamp(frame: &mut Frame, area: Rect, position: Vector, sprite: &[&str], colour: Color) {
    let first = |centre: f32, size: usize| (centre - size as f32 / 2.0).round() as i32;
    let top = first(position.y / FIELD_HEIGHT * f32::from(area.height), sprite.len());
    for (row, text) in (top..).zip(sprite) {
        let left = first(position.x / FIELD_WIDTH * f32::from(area.width), text.chars().count());
        for (column, glyph) in (left..).zip(text.chars()) {
            if (0..area.width.into()).contains(&column) && (0..area.height.into()).contains(&row) {
                let cell = &mut frame.buffer_mut()[(area.x + column as u16, area.y + row as u16)];
                cell.set_char(glyph).set_style(Style::new().fg(colour).bold());
            }
        }
    }
}

/// The canvas counts `y` upwards.
fn on_canvas(point: Vector) -> (f64, f64) {
    (point.x.into(), (FIELD_HEIGHT - point.y).into())
}

fn stars(context: &mut Context, tick: u32) {
    let star = |index: u32| {
        // Steps that share no factor with the field's size scatter the stars well enough.
        let fallen = index * index * 53 + tick * (1 + index % 3) / 4;
        let (x, y) = ((index * 197) as f32 % FIELD_WIDTH, fallen as f32 % FIELD_HEIGHT);
        on_canvas(Vector::new(x, y))
    };
    let coords: Vec<_> = (0..STARS).map(star).collect();
    context.draw(&Points { coords: &coords, color: Color::DarkGray });
}

fn ring(context: &mut Context, centre: Vector, radius: f32, color: Color) {
    let (x, y) = on_canvas(centre);
    context.draw(&Circle { x, y, radius: radius.into(), color });
}

fn blasts(context: &mut Context, session: &Session) {
    for (tick, event) in &session.recent {
        let (size, colour) = match event.kind {
            EventKind::Kill(kind) => (kind.info().radius * 2.0, Color::Yellow),
            EventKind::ShipHit(_) => (16.0, Color::Red),
            EventKind::EnemyHit | EventKind::Blocked => (8.0, Color::White),
            EventKind::Repaired => (24.0, Color::Green),
            _ => continue,
        };
        let age = session.game.world().tick - tick;
        if age < BLAST_TICKS {
            ring(context, event.position, size * (age + 1) as f32 / BLAST_TICKS as f32, colour);
        }
    }
}

fn shields_and_shots(context: &mut Context, world: &World) {
    for ship in world.ships.iter().filter(|ship| ship.shield_ticks > 0) {
        ring(context, ship.position, 30.0, Color::LightBlue);
    }
    for bullet in &world.bullets {
        let Some(ship) = bullet.ship() else { continue };
        let (x1, y1) = on_canvas(bullet.position);
        let (x2, y2) = on_canvas(bullet.position - bullet.velocity * 2.0);
        context.draw(&Line { x1, y1, x2, y2, color: SHIP_COLOURS[ship] });
    }
}
