//! Reads FBI files: `[UNITINFO] { UnitName=...; Objectname=...; }`.

use super::{Definition, after, after_line, name};

/// The unit that a text defines, if it has a `[UNITINFO]` section.
pub fn read(mut text: &[u8]) -> Option<Definition> {
    let mut unit: Option<Definition> = None;
    let (mut depth, mut is_in_unit) = (0_usize, false);
    loop {
        text = match text.trim_ascii_start() {
            [] => return unit,
            [b'/', b'/', rest @ ..] => after_line(rest),
            [b'/', b'*', rest @ ..] => after(rest, b"*/"),
            [b'[', rest @ ..] => {
                let (title, rest) = split(rest, b']');
                if depth == 0 {
                    is_in_unit = title.trim_ascii().eq_ignore_ascii_case(b"unitinfo");
                }
                rest
            }
            [b'{', rest @ ..] => {
                depth += 1;
                rest
            }
            [b'}', rest @ ..] => {
                depth = depth.saturating_sub(1);
                rest
            }
            [b';', rest @ ..] => rest,
            [_, rest @ ..] if depth == 0 => rest,
            assignment => {
                // To the games, a value that lacks its `;` runs on to the next one.
                let (key, rest) = split(assignment, b'=');
                let (value, rest) = split(rest, b';');
                if is_in_unit
                    && depth == 1
                    && let Some(field) = unit.get_or_insert_default().field(key.trim_ascii())
                {
                    *field = name(value);
                }
                rest
            }
        };
    }
}

/// What is before and after the first `end`.
fn split(text: &[u8], end: u8) -> (&[u8], &[u8]) {
    memchr::memchr(end, text).map_or((text, &[]), |index| (&text[..index], &text[index + 1..]))
}
