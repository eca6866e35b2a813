//! Draws the jumps of a listing as arrows in its left margin.

use std::collections::BTreeMap;

/// The most arrows side by side. A jump that finds no lane is not drawn.
const MAX_LANES: usize = 12;

/// A jump from one line of a listing to another, both counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    /// The line that jumps.
    pub from: usize,
    /// The line jumped to.
    pub to: usize,
}

/// Whether a character belongs to a margin, and so means nothing to an assembler.
pub fn is_margin(character: char) -> bool {
    matches!(character, '\u{2190}'..='\u{21FF}' | '\u{2500}'..='\u{25FF}')
}

/// Puts a margin with an arrow for each jump before every line of `text`.
pub fn with_arrows(text: &[u8], jumps: &[Jump]) -> Vec<u8> {
    let lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
    let lanes = assign_lanes(jumps);
    let width = lanes.iter().map(|&(_, lane)| lane + 1).max().unwrap_or(0);
    if width == 0 {
        return text.to_vec();
    }
    let mut margins = vec![[' '; MAX_LANES + 1]; lines.len()];
    for (jump, lane) in lanes {
        draw(&mut margins, jump, width - 1 - lane, width);
    }
    let mut out = Vec::with_capacity(text.len() * 2);
    for (margin, line) in margins.iter().zip(lines) {
        let margin: String = margin[..=width].iter().chain(&[' ']).collect();
        out.extend_from_slice([margin.as_bytes(), line].concat().trim_ascii_end());
        out.push(b'\n');
    }
    out
}

/// Gives each jump the innermost lane that is free over its whole length, shortest jumps first.
pub fn assign_lanes(jumps: &[Jump]) -> Vec<(Jump, usize)> {
    let ends = |jump: &Jump| (jump.from.min(jump.to), jump.from.max(jump.to));
    let mut sorted = jumps.to_vec();
    sorted.sort_by_key(|jump| jump.from.abs_diff(jump.to));
    let mut taken = vec![BTreeMap::new(); MAX_LANES];
    let place = |jump: Jump| {
        let (top, bottom) = ends(&jump);
        let is_free = |lane: &BTreeMap<usize, usize>| {
            lane.range(..=bottom).next_back().is_none_or(|(_, &end)| end < top)
        };
        let lane = taken.iter().position(is_free)?;
        taken[lane].insert(top, bottom);
        Some((jump, lane))
    };
    sorted.into_iter().filter_map(place).collect()
}

fn draw(margins: &mut [[char; MAX_LANES + 1]], jump: Jump, column: usize, tip: usize) {
    let (top, bottom) = (jump.from.min(jump.to), jump.from.max(jump.to));
    for margin in &mut margins[top..=bottom] {
        margin[column] = if margin[column] == '─' { '┼' } else { '│' };
    }
    for (line, corner) in [(top, '┌'), (bottom, '└')] {
        margins[line][column] = corner;
        for cell in &mut margins[line][column + 1..=tip] {
            *cell = match *cell {
                ' ' => '─',
                '│' => '┼',
                '┌' => '┬',
                '└' => '┴',
                other => other,
            };
        }
    }
    margins[jump.to][tip] = '►';
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inner_jump_gets_the_inner_lane() {
        let jumps = [Jump { from: 3, to: 0 }, Jump { from: 1, to: 2 }];
        let drawn = String::from_utf8(with_arrows(b"a\nb\nc\nd\ne\n", &jumps)).unwrap();
        assert_eq!(drawn, "┌─► a\n│┌─ b\n│└► c\n└── d\n    e\n");
    }
}
